"""From a model's reply to validated actions. The code is parsed, never executed."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping

from rxnsdk.errors import InputError
from rxnsdk.extraction.generative.shapes import GROUNDED_FIELDS, written_fields
from rxnsdk.llm import Reply, UnusableReply
from rxnsdk_actions import Action
from rxnsdk_actions.code_reader import read_code

MAX_REPLY_LENGTH = 200_000
MAX_ACTIONS = 500

_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)
_START = re.compile(
    r"\bprocedure\s?(?::[\w\[\] ]{1,30})?=\s*(?=\[)|^[ \t]*(?=\[\s*(?:\]|#|[A-Z]\w*\())",
    re.MULTILINE,
)
_PIECE = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|```|[\[\]]""")
_CONTINUED = re.compile(r"\A[ \t]*[+*]|^[ \t]*procedure\s?(?:\+=|\.(?:append|extend|insert))", re.M)
_REFUSAL = re.compile(
    r"\b(?:sorry|can['’]?t|cannot|can not|unable to|not able to|won['’]t|will not)\b", re.IGNORECASE
)


def read_reply(reply: Reply, classes: Mapping[str, type[Action]]) -> list[Action]:
    """The actions of a whole reply. `UnusableReply` completes the words "The reply ..."."""
    if reply.fault:
        raise UnusableReply(reply.fault)
    if len(reply.text) > MAX_REPLY_LENGTH:
        raise UnusableReply(f"was over {MAX_REPLY_LENGTH:,} characters long")
    code = _find_code(_THOUGHTS.sub("", reply.text))
    try:
        actions = list(read_code(_without_claims(code, classes), classes))
    except InputError as error:
        raise UnusableReply(f"was not valid ({str(error)[:600].rstrip('.')})") from error
    if not actions:
        raise UnusableReply("was an empty list; a text without steps is [NoAction()]")
    if len(actions) > MAX_ACTIONS:
        raise UnusableReply(f"held over {MAX_ACTIONS} actions")
    return actions


def read_rephrasing(reply: Reply, original: str) -> str:
    """The rephrased text, or nothing. It is only an aid, so a poor one is left out."""
    text = " ".join(_THOUGHTS.sub("", reply.text).split())
    fits = len(original) // 2 <= len(text) <= 2 * len(original) + 100
    if (
        reply.fault
        or not fits
        or text == original
        or _START.search(text)
        or _REFUSAL.search(text[:60])
    ):
        return ""
    return text


def _find_code(text: str) -> str:
    lists = {"".join(code.split()): code for code in _lists_in(text)}
    # Chatter may quote the task, as in "here is procedure = [...]".
    filled = [code for bare, code in lists.items() if bare not in ("[]", "[...]", "[…]")]
    if len(filled) > 1:  # Taking one of them could lose the steps of the others.
        raise UnusableReply("held more than one list; write one `procedure = [...]`")
    if filled or "[]" in lists:
        return f"procedure = {filled[0] if filled else '[]'}"
    said = " ".join(text.split())[:200]
    if not said.strip("`python "):
        raise UnusableReply("was empty")
    if _REFUSAL.search(said):
        raise UnusableReply(f"was refused ({said})")
    raise UnusableReply(f"held no `procedure = [...]` ({said!r})")


def _lists_in(text: str) -> Iterator[str]:
    position = 0
    while start := _START.search(text, position):
        depth = 0
        for piece in _PIECE.finditer(text, start.end()):
            depth += {"[": 1, "]": -1}.get(piece[0], 0)
            if depth == 0 or piece[0] == "```":
                break
        if depth:
            raise UnusableReply("was cut off or is not valid Python (its list is never closed)")
        position = piece.end()
        yield text[start.end() : position]
    if position and _CONTINUED.search(text[position:]):
        raise UnusableReply("added to its list afterwards; write one `procedure = [...]`")


def _without_claims(code: str, classes: Mapping[str, type[Action]]) -> str:
    """Drop spans, origins and structures unread, so that even senseless ones do no harm."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        changed = False
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                if call.func.id == "UnknownAction":
                    raise UnusableReply("used UnknownAction, which is not one of the classes")
                own = written_fields(classes[call.func.id]) if call.func.id in classes else {}
                kept = [k for k in call.keywords if k.arg not in GROUNDED_FIELDS or k.arg in own]
                changed = changed or len(kept) < len(call.keywords)
                call.keywords = kept
        return ast.unparse(tree) if changed else code
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code  # The reader explains what is wrong with it.
