"""Values that users save as JSON and load again."""

from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import ValidationError, model_validator

from rxnsdk_actions.errors import InputError, explain
from rxnsdk_actions.values import Value
from rxnsdk_actions.vocabulary import ActionClasses, vocabulary


class Stored(Value):
    """A versioned value that holds actions. Its `schema_version` defaults to the newest."""

    view: ClassVar[str] = "rxnsdk.reporting.display"
    """The module that draws it. Reading files and drawing are looked up late, in the SDK, so
    that importing the vocabulary needs pydantic alone."""

    schema_version: int = 1

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer(cls, data: Any) -> Any:
        newest = cls.model_fields["schema_version"].default
        version = data.get("schema_version", newest) if isinstance(data, dict) else newest
        if version not in range(1, newest + 1):
            raise ValueError(
                f"its schema_version is {version!r}, and this rxnsdk reads up to {newest}; "
                "upgrade rxnsdk"
            )
        return data

    def to_json(self) -> str:
        """The lossless form."""
        return self.model_dump_json(indent=2) + "\n"

    @classmethod
    def from_json(cls, data: str | bytes, *, extra_actions: ActionClasses = ()) -> Self:
        """Read the lossless form. An action of a class not supplied becomes `UnknownAction`."""
        context = {"extra_actions": tuple(vocabulary(extra_actions).values())}
        try:
            return cls.model_validate_json(data, context=context)
        except ValidationError as error:
            raise InputError(f"Not a valid {cls.__name__}: {explain(error)}") from error

    def save(self, path: str | Path) -> None:
        """Write it as JSON, whole or not at all."""
        import_module("rxnsdk.files").write_text(path, self.to_json())

    @classmethod
    def load(cls, path: str | Path, *, extra_actions: ActionClasses = ()) -> Self:
        """Read a file that `save` wrote."""
        text = import_module("rxnsdk.files").read_text(path)
        return cls.from_json(text, extra_actions=extra_actions)

    def __str__(self) -> str:
        return str(import_module(self.view).as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module(self.view).as_html(self))
