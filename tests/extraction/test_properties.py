from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

import rxnsdk
from tests.support import AMIDE

PIECES = [
    *AMIDE.split(), *"()[]{},;:.\n", "of", "in", "after", "not", "0 °C", "pH 3", "2×", "0×",
    "1/0 h",
    "-5 g", "{x}", "<sup>", "&amp;", "filtered", "centrifuged", "In a separate flask,", "residue",
    "according to Example 2", "partitioned between", "quenched", "until", "gave", "each", "50%",
]  # fmt: skip


def check(text):
    with suppress(rxnsdk.Error):
        procedure = rxnsdk.extract(text)
        parts = [*procedure.actions, *procedure.findings]
        for action in procedure.actions:
            assert action.span
            parts += [*action.all_chemicals(), *action.all_quantities()]
        assert all(0 <= p.span[0] <= p.span[1] <= len(text) for p in parts if p.span)
        assert rxnsdk.Procedure.from_json(procedure.to_json()) == procedure
        rxnsdk.simulate(rxnsdk.plan(procedure))


@settings(max_examples=300)
@given(st.text())
@example("(" * 5000 + "1 g" + ")" * 5000)
def test_no_string_raises_anything_but_our_error(text):
    check(text)


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_shuffled_chemistry_keeps_every_span_in_the_text(pieces):
    check(" ".join(pieces))
