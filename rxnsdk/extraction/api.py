"""`rxnsdk.extract`: from a written procedure to actions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rxnsdk.errors import InputError
from rxnsdk.extraction.offline.engine import read_procedure
from rxnsdk.extraction.offline.verbs import lexicon_for
from rxnsdk.extraction.patterns import PatternSource, as_patterns
from rxnsdk_actions import Procedure
from rxnsdk_actions.vocabulary import ActionClasses, built_in_actions, vocabulary

if TYPE_CHECKING:
    from rxnsdk.llm import LLM

MAX_TEXT_LENGTH = 100_000
"""In characters. The longest real procedures have a tenth of this."""

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\ufffd]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def extract(
    text: str,
    *,
    llm: LLM | None = None,
    extra_actions: ActionClasses = (),
    patterns: PatternSource | None = None,
    rephrase: bool = True,
    compare: bool = False,
) -> Procedure:
    """Read a written procedure into actions, in the order performed.

    >>> extract("Methanol (5 mL) was added and the mixture was left for 2 h.").to_notation()
    'ADD Methanol (5 mL); WAIT for 2 h.'

    Args:
        text: One procedure in English, as typed or as pasted from a PDF or a web page.
        llm: Read with this language model. Without one, nothing leaves the machine.
        extra_actions: Your own action classes, found by their `cues`.
        patterns: More cues by class name: a mapping, or a file that `rxnsdk mine` wrote.
        rephrase: With `llm`, have the model simplify the text first.
        compare: With `llm`, add a note wherever the offline engine disagrees.

    Raises:
        InputError: The text is empty, binary or longer than `MAX_TEXT_LENGTH`.
    """
    _refuse_unreadable(text)
    own = tuple(cls for cls in vocabulary(extra_actions).values() if cls not in built_in_actions())
    cues = None if patterns is None else as_patterns(patterns)
    if llm is not None:
        from rxnsdk.extraction.generative.api import extract_with_llm

        return extract_with_llm(
            text, llm=llm, extra_actions=own, patterns=cues, rephrase=rephrase, compare=compare
        )
    if compare:
        raise InputError("compare=True needs llm=, the engine to compare with the offline one.")
    return read_procedure(text, lexicon_for(own, cues))


def _refuse_unreadable(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(
            f"extract takes the procedure's text as a str, not {type(text).__name__}. "
            "For a file, use rxnsdk.extract_document."
        )
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"The text has {len(text):,} characters, and one procedure may have "
            f"{MAX_TEXT_LENGTH:,}. Read a whole document with extract_document or --document."
        )
    if not text.strip("\ufeff\u200b").strip():
        raise InputError("The text is empty.")
    if "\0" in text or len(_NOT_TEXT.findall(text)) > max(3, len(text) // 20):
        raise InputError("This is binary data, not text.")
    if broken := _SURROGATE.search(text):
        raise InputError(f"The text is not valid Unicode at character {broken.start()}.")


def offline_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those options of `extract` that the offline engine takes."""
    return {name: options[name] for name in ("extra_actions", "patterns") if name in options}


def check_options(options: Mapping[str, Any]) -> None:
    """Raise now, once, what a bad option would raise for every text. No model is called."""
    has_model = options.get("llm") is not None
    extract("Water was added.", **offline_options(options) if has_model else options)
