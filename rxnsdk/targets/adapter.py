"""What a target must supply, and what emitting gives back."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from rxnsdk.files import write_text

if TYPE_CHECKING:
    from rxnsdk.plans import Plan
    from rxnsdk_actions import Finding


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """Translates plans into one robot's language.

    A package offers one under the entry point group `rxnsdk.adapters`, and the entry point's name
    is the target's name.

    Attributes:
        write: Returns the protocol's text. It sees only plans that passed every check, and
            `plan.findings` is fresh. Its keyword-only parameters are the target's options.
        suffix: The usual ending of the protocol's file name.
        lab: The TOML file of the built-in lab, which takes the target's name.
        lab_kind: The `kind` of lab that a plan must be for. None takes any.
        check: Yields findings on what this target cannot express. An error stops `emit`.
    """

    write: Callable[..., str]
    suffix: str = ".txt"
    lab: Path | None = None
    lab_kind: str | None = None
    check: Callable[[Plan], Iterable[Finding]] | None = None


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """A plan in one robot's language.

    Attributes:
        target: The name of the target that wrote it.
        text: The whole file.
        suffix: The usual ending of the file's name.
        findings: The warnings and notes to read before running it.
    """

    target: str
    text: str = field(repr=False)
    suffix: str
    findings: tuple[Finding, ...] = field(default=(), repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the text as UTF-8. The file appears whole or not at all."""
        write_text(os.fspath(path), self.text)

    def __str__(self) -> str:
        return self.text
