import json

import pytest

import rxnsdk
from rxnsdk.actions import Add, Chemical, Filter, MakeSolution, Mixture
from rxnsdk.cli.main import main
from rxnsdk.evaluation import evaluate, graphs
from tests.model_server import scripted_server

TEXT = "Urea was dissolved in water. The solution was added. The solid was collected."
LINES = ["MAKESOLUTION with Urea and water.", "ADD SLN.", "FILTER keep precipitate."]
SPANS = [(0, 28), (29, 52), (53, 77)]
PARAGRAPH = {
    "id": "urea",
    "text": TEXT,
    "sentences": [{"span": s, "actions": a} for s, a in zip(SPANS, LINES, strict=True)],
}
SENTENCE = {"id": 7, "text": "Water (5 mL) was added.", "actions": "ADD Water (5 mL)."}


def write_rows(path, *rows, **options):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), **options)
    return path


@pytest.fixture
def labels(tmp_path):
    return write_rows(tmp_path / "labels.jsonl", PARAGRAPH, SENTENCE)


def test_actions_go_to_the_sentence_where_they_start(tmp_path):
    actions = (
        MakeSolution(materials=(Chemical("Urea"), Chemical("water")), label="urea", span=(0, 27)),
        Add(material=Mixture("urea"), span=(29, 51)),
        Filter(span=(53, 76)),
    )
    result = evaluate(
        write_rows(tmp_path / "one.jsonl", PARAGRAPH),
        engine=lambda text: rxnsdk.Procedure(text=text, actions=actions),
    )
    assert (result.sentences.exact, result.sentences.f1) == pytest.approx((2 / 3, 1))
    assert (result.paragraphs.count, result.paragraphs.exact) == (1, 0)
    assert (result.by_type["FILTER"].f1, result.by_type["FILTER"].exact) == (1, 0)
    [error] = result.errors
    assert (error.sentence, error.text) == (2, "The solid was collected.")
    assert (error.missing, error.extra) == (("FILTER keep precipitate",), ("FILTER",))


def test_sentences_are_read_alone_up_to_the_limit(labels):
    seen = []
    evaluate(labels, engine=lambda text: seen.append(text) or "FILTER.", alone=True, limit=2)
    assert seen == ["Urea was dissolved in water.", "The solution was added."]


def test_a_failure_is_wrong_even_where_nothing_happens(tmp_path):
    heading = {"id": "a", "text": "Example 4", "actions": "NOACTION."}
    result = evaluate(write_rows(tmp_path / "a.jsonl", heading), engine=lambda text: None)
    assert result.sentences.exact == result.sentences.f1 == 0
    assert "no prediction" in result.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_notation_is_matched_by_line(labels, tmp_path, encoding):
    file = tmp_path / "lines.txt"
    file.write_bytes("\r\n".join([*LINES, "", "ADD Water (5 mL)."]).encode(encoding))
    assert evaluate(labels, predictions=file).sentences.exact == 1


def test_rows_are_matched_by_id_and_an_absent_one_is_wrong(labels, tmp_path):
    file = write_rows(tmp_path / "out.jsonl", {"id": "urea", "actions": "\n".join(LINES)})
    assert evaluate(labels, predictions=file).sentences.exact == 0.75


def test_the_rest_is_scored_without_the_graph_kernel(labels, monkeypatch):
    monkeypatch.setattr(graphs, "find_spec", lambda name: None)
    result = evaluate(labels, predictions=labels)
    assert (result.sentences.exact, result.sentences.graph) == (1, None)
    assert "GraKeL" in result.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no labelled paragraph"),
        ("id,text", "line 1 is not JSON"),
        ("[1]", "not a JSON object"),
        ('{"id": "a", "text": "x"}', "sentences"),
        ('{"id": "a", "text": "x", "sentences": [{"span": [0, 9], "actions": "X."}]}', "outside"),
        (2 * (json.dumps(SENTENCE) + "\n"), "repeats the id"),
        (json.dumps(SENTENCE | {"schema_version": 2}), "Upgrade"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.jsonl").write_text(content)
    with pytest.raises(rxnsdk.Error, match=cause):
        evaluate(tmp_path / "bad.jsonl", engine=lambda text: "FILTER.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("FILTER.\n", "1 lines, for 4"),
        ('{"id": "other", "actions": "FILTER."}', "No id"),
        ('{"id": "urea", "actions": "FILTER."}', "3 labelled sentences"),
        ('{"id": "urea"}', "A row needs"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(labels, tmp_path, content, cause):
    (tmp_path / "out.txt").write_text(content)
    with pytest.raises(rxnsdk.Error, match=cause):
        evaluate(labels, predictions=tmp_path / "out.txt")


def test_the_command_lists_errors_of_one_type(labels, tmp_path, capsys):
    file = tmp_path / "lines.txt"
    file.write_text("\n".join([*LINES[:2], "FILTER.", "ADD Water."]))
    assert main(["evaluate", str(labels), "--predictions", str(file), "--type", "filter"]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[2].split() == ["Exact", "match", "0.500", "0.000"]
    assert "- FILTER keep precipitate" in printed
    assert "ADD Water" not in printed


def test_the_command_scores_the_offline_engine(tmp_path, capsys):
    assert main(["evaluate", str(write_rows(tmp_path / "a.jsonl", SENTENCE)), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sentences"]["exact"] == 1


def run_with_model(tmp_path, server, *options):
    labels = write_rows(tmp_path / "a.jsonl", SENTENCE)
    return main(["evaluate", str(labels), "--llm", "m", "--base-url", server.url, *options])


def test_ablations_change_what_the_model_is_sent(tmp_path, capsys):
    def reply(request):
        wants_code = "procedure = [" in json.dumps(request["messages"])
        code = 'procedure = [Add(material=Chemical("Water", "5 mL"))]'
        return code if wants_code else SENTENCE["text"]

    with scripted_server(reply) as server:
        assert run_with_model(tmp_path, server, "--ablations", "--json") == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["Full", "No patterns", "No rephrasing"]
    assert [result["sentences"]["exact"] for result in results.values()] == [1, 1, 1]
    sizes = [len(json.dumps(request["messages"])) for request in server.requests]
    assert len(sizes) == 5
    assert sizes[2] < sizes[0]


def test_an_unusable_reply_is_scored_as_wrong(tmp_path, capsys):
    with scripted_server("I cannot say.") as server:
        assert run_with_model(tmp_path, server, "--no-rephrase", "--json") == 0
    assert json.loads(capsys.readouterr().out)["sentences"]["exact"] == 0


def test_ablations_need_a_model(labels, capsys):
    assert main(["evaluate", str(labels), "--ablations"]) == 2
    assert "--llm" in capsys.readouterr().err
