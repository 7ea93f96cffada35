"""The root of every exception that rxnsdk raises."""

from pydantic import ValidationError


class Error(Exception):
    """Work cannot go on. The message names the cause."""


class InputError(Error, ValueError):
    """A text, file or argument cannot be read."""


def explain(error: ValidationError, most: int = 3) -> str:
    """A validation error on one line: the place and cause of its first few faults."""
    faults = []
    for fault in error.errors(include_url=False, include_input=False)[:most]:
        place = ".".join(str(part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "unknown field"
        faults.append(f"{place}: {cause}" if place else cause)
    if error.error_count() > most:
        faults.append(f"and {error.error_count() - most} more")
    return "; ".join(faults)
