"""The vendor-neutral plan as JSON, for software of your own to carry out."""

import json
from functools import cache
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.plans import Plan
from rxnsdk.targets import Adapter

__all__ = ["ADAPTER", "schema", "validate"]


def _write(plan: Plan) -> str:
    return plan.to_json()


ADAPTER = Adapter(write=_write, suffix=".json")


def schema() -> dict[str, Any]:
    """The JSON Schema of a plan. An action of a user's own class needs only its `type`."""
    from pydantic import BaseModel
    from pydantic.json_schema import models_json_schema

    from rxnsdk_actions.vocabulary import vocabulary

    classes = vocabulary(())
    models: list[type[BaseModel]] = [Plan, *classes.values()]
    references, document = models_json_schema([(model, "validation") for model in models])
    definitions = document["$defs"]
    definitions["Action"] = {
        "description": "One thing that the chemist did. Its `type` decides its other fields.",
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"type": "string"}},
        "allOf": [
            {
                "if": {"properties": {"type": {"const": name}}},
                "then": references[model, "validation"],
            }
            for name, model in classes.items()
        ],
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {**dialect, **definitions.pop("Plan"), "$defs": definitions}


def validate(document: str | bytes | dict[str, Any]) -> None:
    """Check a plan's JSON against the schema, and raise `rxnsdk.Error` on the first fault."""
    from jsonschema.exceptions import best_match

    try:
        data = document if isinstance(document, dict) else json.loads(document)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Not JSON: {error}.") from None
    if fault := best_match(_validator().iter_errors(data)):
        raise InputError(f"Not a valid plan at {fault.json_path}: {fault.message[:200]}")


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(schema())
