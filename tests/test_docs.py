"""Every snippet of the manual and every example runs.

The blocks of one page run in order, in a scratch folder that holds a copy of `examples/`.
A comment on the line above a block changes that:

    <!-- file: NAME -->        the block is saved under that name
    <!-- exit: 1 -->           its commands end with that code
    <!-- too long: WHY -->     it takes a GPU or many minutes; its commands are only parsed
"""

import re
import runpy
import shlex
import shutil
from importlib.util import find_spec

import pytest

from rxnsdk.cli.main import build_parser
from tests.model_server import scripted_server
from tests.support import EXAMPLES, ROOT, needs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([a-z ]+): (.*) -->\n)?```(\w*)\n((?s:.*?))^```", re.MULTILINE)
REPLY = 'procedure = [Add(material=Chemical("Water", "2 mL"))]'


@pytest.fixture
def model(monkeypatch):
    needs(find_spec("openai"), "the llm extra")
    with scripted_server(REPLY) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_and_links(page, cli, tmp_path, model, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.syspath_prepend(tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "snippet"}
    for mark, detail, language, code in BLOCK.findall(text):
        if mark == "file":
            (tmp_path / detail).write_text(code, encoding="utf-8")
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        for line in re.findall(r"^\$ rxnsdk (.*)", code.replace("\\\n", ""), re.MULTILINE):
            arguments = shlex.split(line, comments=True)
            if mark == "too long":
                assert build_parser().parse_args(arguments).run
            else:
                status, _, said = cli(*arguments)
                assert status == (int(detail) if mark == "exit" else 0), f"{line}\n{said}"
    for test in (value for name, value in namespace.items() if name.startswith("test_")):
        test()
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link


def test_the_centrifuge_example_uses_both_engines(model, monkeypatch, capsys):
    monkeypatch.setenv("MODEL", "scripted")
    runpy.run_path(str(EXAMPLES / "centrifuge.py"), run_name="__main__")
    assert "CENTRIFUGE at 4000 rpm for 10 min" in capsys.readouterr().out
    assert "class Centrifuge" in model.requests[-1]["messages"][0]["content"]


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.txt")))
@pytest.mark.parametrize("lab", ["xdl", EXAMPLES / "labs" / "vial-deck.toml"], ids=["xdl", "own"])
def test_every_example_procedure_compiles(cli, name, lab):
    assert cli("compile", EXAMPLES / name, "--target", "json", "--lab", lab)[0] == 0
