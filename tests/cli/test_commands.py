import json
import subprocess
import sys

import pytest

from tests.support import AMIDE, EXAMPLES

EXAMPLE = EXAMPLES / "benzylamide.txt"
BLOCKED = "Phenol (94 mg) was dissolved in DMF (2 mL). Benzyl bromide was added."


@pytest.mark.parametrize("form", ["json", "notation", "code"])
def test_what_extract_writes_is_read_again(cli, form):
    assert cli("extract", EXAMPLE, "--format", form, "-o", "saved")[0] == 0
    again = cli("extract", "saved", "--format", "notation")
    assert again[:2] == cli("extract", EXAMPLE, "--format", "notation")[:2]


def test_data_goes_to_standard_output_and_findings_to_standard_error(cli):
    code, output, findings = cli("compile", EXAMPLE, "--target", "json")
    assert (code, json.loads(output)["schema_version"]) == (0, 1)
    assert "assumed-value" in findings


def test_a_saved_plan_compiles_to_the_same_protocol(cli):
    cli("simulate", EXAMPLE, "--save-plan", "plan.json")
    from_plan = cli("compile", "plan.json", "--target", "pylabrobot")
    assert from_plan[:2] == cli("compile", EXAMPLE, "--target", "pylabrobot")[:2]


@pytest.mark.parametrize(
    "command", [["check"], ["simulate"], ["compile", "--target", "xdl", "-o", "out"]]
)
def test_an_error_finding_exits_1_and_writes_nothing(cli, tmp_path, command):
    (tmp_path / "p.txt").write_text(BLOCKED)
    code, _, findings = cli(command[0], "p.txt", *command[1:])
    assert (code, "missing-amount" in findings) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["p.txt"]


def test_strict_makes_a_warning_an_error(cli):
    arguments = ["compile", EXAMPLE, "--target", "opentrons-flex"]
    assert (cli(*arguments)[0], cli(*arguments, "--strict")[0]) == (0, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\x89PNG\0\1\2", "binary"),
        (b"Stir. " * 20_000, "100,000"),
    ],
    ids=["missing", "empty", "binary", "long"],
)
def test_unreadable_input_gets_one_message(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "p.txt").write_bytes(content)
    code, output, message = cli("extract", "p.txt")
    assert (code, output, message.count("\n")) == (2, "", 1)
    assert cause in message
    assert "p.txt" in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_reads_alike(cli, tmp_path, encoding):
    (tmp_path / "p.txt").write_bytes(AMIDE.replace("\n", "\r\n").encode(encoding))
    assert cli("extract", "p.txt", "--format", "code") == cli(
        "extract", EXAMPLE, "--format", "code"
    )


def test_an_unknown_target_lists_the_known_ones(cli):
    code, _, message = cli("compile", EXAMPLE, "--target", "tecan")
    assert (code, "opentrons-flex" in message) == (2, True)


def test_extraction_imports_nothing_heavy():
    program = (
        "import sys, rxnsdk; rxnsdk.extract('Water was added.');"
        "print({'rdkit', 'torch', 'numpy', 'pylabrobot', 'openai'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
