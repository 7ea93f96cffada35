import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rxnsdk
from rxnsdk.evaluation import Equivalence, graphs, metrics
from rxnsdk.evaluation.equivalences import BUILT_IN, read_equivalences
from rxnsdk.evaluation.lines import paragraph_line, sentence_line, split_steps
from tests.support import needs

STEPS = st.lists(
    st.sampled_from(["ADD water", "ADD THF (2 mL)", "STIR for 1 h", "FILTER", "WASH with brine"]),
    min_size=1,
    max_size=6,
)


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("ADD water; FILTER.", ["ADD water", "FILTER"]),
        ("ADD water ; FILTER .", ["ADD water", "FILTER"]),
        ("ADD NaH (2 g; 60%); STIR at r.t..", ["ADD NaH (2 g; 60%)", "STIR at r.t."]),
        ("ADD salt (2 g; TFA form); FILTER.", ["ADD salt (2 g; TFA form)", "FILTER"]),
        ("ADD oil (2 g; STIR; FILTER.", ["ADD oil (2 g", "STIR", "FILTER"]),
        ("", []),
    ],
)
def test_lines_split_into_steps(line, steps):
    assert split_steps(line) == steps


def test_non_steps_collapse():
    assert sentence_line("ADD water; INVALIDACTION.") == "INVALIDACTION."
    assert sentence_line("NOACTION.\nFILTER.") == "FILTER."
    assert sentence_line("") == "NOACTION."
    assert paragraph_line(["NOACTION.", "FILTER.", "INVALIDACTION."]) == "FILTER; INVALIDACTION."
    assert paragraph_line(["NOACTION.", "NOACTION."]) == "NOACTION."


def test_levenshtein_similarity_is_over_the_longer_line():
    assert metrics.levenshtein_similarity("ADD ice.", "ADD ice water.") == pytest.approx(8 / 14)


def test_bleu_pads_short_lines():
    assert metrics.modified_bleu(["FILTER."], ["FILTER."]) == 1
    assert metrics.modified_bleu(["FILTER."], ["PURIFY."]) == 0


def test_bleu_by_hand():
    score = metrics.modified_bleu(["a b c d e f"], ["a b c d x"])
    assert score == pytest.approx(math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)


def test_operations_are_compared_as_sets():
    scores = metrics.operation_scores(["ADD a", "ADD b", "STIR"], ["ADD c"])
    assert scores == pytest.approx((1, 0.5, 2 / 3))


def test_sequence_match_weighs_the_best_alignment():
    sm_o, sm_a = metrics.sequence_match(["ADD abcd", "ADD wxyz", "FILTER"], ["ADD wxyy", "FILTER"])
    assert (sm_o, sm_a) == pytest.approx((4 / 5, 2 * 1.75 / 5))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(STEPS, STEPS)
def test_sequence_match_is_bounded_and_symmetric(left, right):
    sm_o, sm_a = metrics.sequence_match(left, right)
    assert 0 <= sm_a <= sm_o <= 1
    assert (sm_o, sm_a) == pytest.approx(metrics.sequence_match(right, left))
    assert metrics.sequence_match(left, left) == (1, 1)


@pytest.fixture
def similarity():
    needs(graphs.graph_kernel_installed(), "GraKeL is not installed")
    return lambda left, right, table=BUILT_IN: graphs.graph_similarity(
        split_steps(left), split_steps(right), table
    )


def test_graph_similarity_rewards_equivalent_steps(similarity):
    pair = "MAKESOLUTION with urea and water; ADD SLN; STIR.", "ADD urea; ADD water; STIR."
    assert similarity(*pair) == pytest.approx(1)
    assert similarity(*pair, table=()) < 0.2


def test_graph_similarity_sees_order_and_single_steps(similarity):
    assert 0 < similarity("FILTER; PURIFY.", "PURIFY; FILTER.") < 1
    assert similarity("FILTER.", "PURIFY.") == 0
    assert similarity("FILTER.", "") == 0


def test_users_extend_the_equivalences(similarity, tmp_path):
    file = tmp_path / "same.txt"
    file.write_text("# ours\r\n\r\nQUENCH with {x} == ADD {x}\r\n", encoding="utf-16")
    assert similarity("QUENCH with ice.", "ADD ice.") == 0
    assert similarity("QUENCH with ice.", "ADD ice.", read_equivalences(file)) == pytest.approx(1)


def test_a_one_way_equivalence_is_refused(tmp_path):
    with pytest.raises(rxnsdk.Error, match="same placeholders"):
        Equivalence("QUENCH with {x}", "ADD water")
    (tmp_path / "same.txt").write_text("FILTER = PURIFY")
    with pytest.raises(rxnsdk.Error, match="line 1"):
        read_equivalences(tmp_path / "same.txt")
