import pytest

from rxnsdk import Library
from tests.prediction.rows import amide_rows, write_rows


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return Library.build(write_rows(tmp_path_factory.mktemp("rows") / "amides.jsonl", amide_rows()))
