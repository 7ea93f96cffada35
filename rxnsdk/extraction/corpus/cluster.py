"""The ordered map on Ray Data, and a local Ray that stays off the network."""

import logging
import os
import pickle
import secrets
import site
import tempfile
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from rxnsdk.errors import Error, InputError
from rxnsdk.extras import require

Item = TypeVar("Item")
Result = TypeVar("Result")

# Input is fed in windows, so that it may be any stream and memory does not grow with it.
BATCHES_PER_CPU_IN_WINDOW = 32


def map_on_ray(
    function: Callable[[Item], Result], batches: Iterator[list[Item]], *, address: str, jobs: int
) -> Generator[Result, None, None]:
    """Yield the function's result for every item of every batch, in order."""

    # Rows are pickles, since Arrow would coerce the types of items and results.
    def apply(row: dict[str, bytes]) -> dict[str, bytes]:
        try:
            outcome: object = [function(item) for item in pickle.loads(row["batch"])]
        except Error as error:  # Ray would bury the message under its own traceback.
            outcome = error
        return {"outcome": pickle.dumps(outcome)}

    with _connected(address, jobs) as ray:
        while window := [
            {"batch": pickle.dumps(batch)} for batch in islice(batches, _window_size(ray))
        ]:
            dataset = ray.data.from_items(window, override_num_blocks=len(window))
            dataset.context.execution_options.preserve_order = True
            dataset.context.enable_progress_bars = False
            for row in dataset.map(apply).iter_rows():
                outcome = pickle.loads(row["outcome"])
                if isinstance(outcome, Error):
                    raise outcome
                yield from outcome


def _window_size(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 1))) * BATCHES_PER_CPU_IN_WINDOW


@contextmanager
def _connected(address: str, jobs: int) -> Iterator[Any]:
    """Ray, connected. A session that the caller opened is used as it is and left open."""
    if address.startswith("ray://"):
        raise InputError(
            "Ray Data does not run through a ray:// client. Run the command on a node of the "
            "cluster, or with `ray job submit`, and give the address 'auto'."
        )
    settings = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == "local":
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Loopback only; read at import.
    with _environment(settings), tempfile.TemporaryDirectory(prefix="rxnsdk-ray-") as home:
        ray = require("ray", extra="ray")
        require("ray.data", extra="ray")
        if ray.is_initialized():
            yield ray
            return
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            if address == "local":
                _start_local(ray, jobs, Path(home))
            else:
                _join(ray, address)
            yield ray
        finally:
            ray.shutdown()


def _start_local(ray: Any, jobs: int, home: Path) -> None:
    # Even with statistics off, Ray asks the cloud providers' metadata addresses where it is
    # running, unless it finds this file in the home folder.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n", encoding="utf-8")
    real_home = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))
    stand_in = dict.fromkeys(real_home, str(home)) | {"PYTHONUSERBASE": site.getuserbase()}
    if not os.environ.keys() & {"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"}:
        # Ray would save its own token in the stand-in home, where the workers do not look.
        stand_in["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
    with _environment(stand_in):
        ray.init(
            address="local",
            num_cpus=jobs,
            resources={"TPU": 0},  # Describing a TPU is another metadata query.
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            runtime_env={"env_vars": real_home},  # Workers need the user's caches.
            logging_level=logging.ERROR,
            log_to_driver=False,
        )


def _join(ray: Any, address: str) -> None:
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at '{address}': {error}") from None


@contextmanager
def _environment(settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
