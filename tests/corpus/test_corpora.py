import json
import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from rxnsdk.extraction.corpus.frames import load_actions
from tests.prediction.rows import amide_rows, write_rows
from tests.support import AMIDE, needs

ROWS = [
    {"id": "a", "text": "Water (1 mL) was added."},
    {"id": "b", "text": ""},
    {"id": "c", "text": "It was stirred for 2 h, then filtered."},
]
PROGRAM = [sys.executable, "-m", "rxnsdk"]


def rows_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_each_row_gives_one_row_in_order_and_a_bad_one_does_not_stop_the_run(cli, tmp_path):
    write_rows(tmp_path / "in.jsonl", ROWS)
    code, _, summary = cli("extract", "in.jsonl", "-o", "out.jsonl")
    rows = rows_in(tmp_path / "out.jsonl")
    assert [(row["id"], "error" in row) for row in rows] == [
        ("a", False),
        ("b", True),
        ("c", False),
    ]
    assert (code, "Filter" in summary) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_csv_parquet_and_two_jobs_give_the_same_rows(cli, tmp_path):
    needs(find_spec("pandas") and find_spec("pyarrow"), "the corpus extra")
    import pandas

    frame = pandas.DataFrame(ROWS[::2]).rename(columns={"text": "Procedure"})
    frame.to_csv(tmp_path / "in.csv", sep=";", index=False)
    frame.to_parquet(tmp_path / "in.parquet")
    cli("extract", write_rows(tmp_path / "in.jsonl", ROWS[::2]), "-o", "plain.jsonl")
    cli("extract", "in.csv", "--text-column", "procedure", "-o", "csv.jsonl")
    cli("extract", "in.parquet", "--text-column", "Procedure", "--jobs", 2, "-o", "parquet.jsonl")
    plain = rows_in(tmp_path / "plain.jsonl")
    assert rows_in(tmp_path / "csv.jsonl") == rows_in(tmp_path / "parquet.jsonl") == plain
    actions = load_actions(tmp_path / "plain.jsonl")
    assert list(actions["type"]) == ["Add", "Stir", "Filter"]
    assert actions["duration_s"][1] == 7200


def test_a_folder_of_documents_gives_a_row_for_each_procedure(cli, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "one.txt").write_text(
        f"Example 1\n\n{AMIDE}\nExample 2\n\n{AMIDE}", "utf-8"
    )
    (tmp_path / "papers" / "two.pdf").write_bytes(b"not a PDF")
    cli("extract", "papers", "--document", "-o", "out.jsonl")
    first, second, broken = rows_in(tmp_path / "out.jsonl")
    assert (first["title"], second["title"], "error" in broken) == ("Example 1", "Example 2", True)


def test_a_killed_run_goes_on_with_no_row_lost_or_doubled(tmp_path):
    write_rows(tmp_path / "in.jsonl", [{"id": n, "text": AMIDE} for n in range(400)])
    command, partial = (
        [*PROGRAM, "extract", "in.jsonl", "-o", "out.jsonl"],
        tmp_path / "out.jsonl.partial",
    )
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (partial.exists() and partial.stat().st_size > 50_000):
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "out.jsonl").exists()
    partial.write_bytes(partial.read_bytes()[:-9])  # as if it died in the middle of a row
    resumed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Resumed after" in resumed.stderr
    assert [row["id"] for row in rows_in(tmp_path / "out.jsonl")] == list(range(400))


@pytest.fixture
def without_network(tmp_path):
    """A command prefix and an environment in which Ray can reach nothing but loopback."""
    needs(find_spec("ray"), "the ray extra")
    prefix = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    prefix += ["sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    usable = shutil.which("unshare") and not subprocess.run([*prefix, "true"]).returncode
    needs(usable, "a network namespace: unshare and iproute2")
    home = tmp_path / "home"
    home.mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    return prefix, os.environ | settings | {"HOME": str(home)}


def test_two_ray_workers_give_what_the_local_run_gives(cli, tmp_path, without_network):
    prefix, environment = without_network
    write_rows(tmp_path / "in.jsonl", [{"id": n, "text": ROWS[n % 3]["text"]} for n in range(100)])
    write_rows(tmp_path / "reactions.jsonl", amide_rows())
    for command, output in (
        (["extract", "in.jsonl"], "{}.jsonl"),
        (["index", "reactions.jsonl"], "{}"),
    ):
        status = cli(*command, "-o", output.format("local"))[0]
        on_ray = [*command, "--ray", "local", "--jobs", "2", "-o", output.format("ray")]
        ran = subprocess.run([*prefix, *PROGRAM, *on_ray], env=environment, timeout=300)
        assert ran.returncode == status
    assert rows_in(tmp_path / "ray.jsonl") == rows_in(tmp_path / "local.jsonl")
    reaction = amide_rows()[0]["reaction"]
    assert cli("predict", reaction, "--library", "ray") == cli(
        "predict", reaction, "--library", "local"
    )
