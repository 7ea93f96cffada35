import os

import pytest
from hypothesis import HealthCheck, settings

from rxnsdk.cli.main import main
from tests.model_server import llama_server  # noqa: F401 (a fixture)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Results must not depend on whether Java is installed. The test of OPSIN switches it on.
os.environ["RXNSDK_OPSIN"] = "0"
# No test may reach a model server but one that it started.
for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(name, None)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the program in a scratch folder. Gives its exit code, output and error output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
