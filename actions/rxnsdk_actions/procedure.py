"""A procedure: what the chemist did, and the words that say so."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, model_validator

from rxnsdk_actions.action import Action
from rxnsdk_actions.code_reader import read_code
from rxnsdk_actions.code_writer import write_code
from rxnsdk_actions.findings import Finding
from rxnsdk_actions.notation_reader import read_notation
from rxnsdk_actions.notation_writer import write_notation
from rxnsdk_actions.stored import Stored
from rxnsdk_actions.values import Span
from rxnsdk_actions.vocabulary import ActionClasses, load_action, vocabulary


def _by_type(data: Any, info: ValidationInfo) -> Action:
    if isinstance(data, Action):
        return data
    return load_action(data, vocabulary((info.context or {}).get("extra_actions", ())))


# Without SerializeAsAny, pydantic would save only the base class's fields.
AnyAction = Annotated[SerializeAsAny[Action], BeforeValidator(_by_type)]


class Procedure(Stored):
    """The actions of one written procedure, in the order performed.

    >>> Procedure.from_notation("STIR for 2 h at 60 °C.").actions[0].duration.value
    7200.0
    """

    text: str = Field(default="", description="The source, exactly as it was given.")
    actions: tuple[AnyAction, ...] = Field(default=(), description="In the order performed.")
    findings: tuple[Finding, ...] = Field(default=(), description="What could not be read.")
    sentences: tuple[Span, ...] = Field(
        default=(), description="The span of each sentence, indexed by an action's `sentence`."
    )

    @model_validator(mode="after")
    def _spans_lie_in_text(self) -> Self:
        for index, action in enumerate(self.actions):
            if self.text and action.span and action.span[1] > len(self.text):
                raise ValueError(f"the span of action {index} runs past the end of the text")
        return self

    def words(self, span: Span | None) -> str:
        """The text of a span, on one line."""
        return " ".join(self.text[span[0] : span[1]].split()) if span else ""

    def sentence_of(self, action: Action) -> str:
        """The source sentence of an action, on one line; empty where it has none."""
        known = action.span and action.sentence < len(self.sentences)
        return self.words(self.sentences[action.sentence] if known else action.span)

    def to_notation(self) -> str:
        """The field's common notation, one line for each sentence. It is a lossy view."""
        return write_notation(self.actions)

    def to_code(self) -> str:
        """The actions as Python source, with everything but their spans."""
        return write_code(self.actions)

    @classmethod
    def from_notation(cls, notation: str, *, extra_actions: ActionClasses = ()) -> Self:
        """Read one or more lines of the notation."""
        return cls(actions=tuple(read_notation(notation, vocabulary(extra_actions))))

    @classmethod
    def from_code(cls, source: str, *, extra_actions: ActionClasses = ()) -> Self:
        """Read `procedure = [...]`. The source is parsed, never executed."""
        return cls(actions=tuple(read_code(source, vocabulary(extra_actions))))
