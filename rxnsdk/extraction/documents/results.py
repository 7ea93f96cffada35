"""What a document holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from pydantic import Field

from rxnsdk_actions import Finding, Procedure
from rxnsdk_actions.values import Value


class FoundProcedure(Value):
    """One procedure of a document, with its place there."""

    number: int = Field(description="Its position in the document, from 1.")
    title: str | None = Field(default=None, description="Its heading, which is never a step.")
    product: str | None = Field(default=None, description="What it makes, where that is named.")
    page: int | None = Field(default=None, description="The page that it starts on, from 1.")
    section: tuple[str, ...] = Field(default=(), description="The headings above its own.")
    refers_to: int | None = Field(
        default=None, description="The number of the procedure that it leans on."
    )
    procedure: Procedure


@dataclass(frozen=True)
class Document(Sequence[FoundProcedure]):
    """The procedures of a document, in order, and findings about the document as a whole."""

    procedures: tuple[FoundProcedure, ...]
    findings: tuple[Finding, ...] = ()

    @overload
    def __getitem__(self, index: int) -> FoundProcedure: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[FoundProcedure]: ...
    def __getitem__(self, index: int | slice) -> FoundProcedure | Sequence[FoundProcedure]:
        return self.procedures[index]

    def __len__(self) -> int:
        return len(self.procedures)

    def __iter__(self) -> Iterator[FoundProcedure]:
        return iter(self.procedures)

    def __str__(self) -> str:
        lines = [
            f"{found.number:>3}  {found.title or found.product or '(no title)'}"
            + (f" (page {found.page})" if found.page else "")
            for found in self
        ]
        return "\n".join([*lines, *map(str, self.findings)])
