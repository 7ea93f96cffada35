"""Problems reported as data."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from rxnsdk_actions.values import Span, Value

Severity = Literal["error", "warning", "note"]


class Finding(Value):
    """Something that a person should know before the procedure runs. An error stops `emit`."""

    code: str = Field(description='A stable name to filter on, such as "missing-amount".')
    severity: Severity
    message: str = Field(description="What is wrong, with the values.")
    remedy: str | None = Field(default=None, description="What to do about it.")
    reaction: str | None = Field(default=None, description="The reaction's id, in a plan.")
    action: NonNegativeInt | None = Field(default=None, description="The action's index.")
    span: Span | None = Field(default=None, description="The words that it is about.")

    def __str__(self) -> str:
        return f"{self.severity} [{self.code}] {self.message} {self.remedy or ''}".rstrip()
