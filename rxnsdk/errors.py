"""Why work could not go on. What is wrong with the chemistry is a `Finding` instead."""

from rxnsdk_actions.errors import Error, InputError, explain

__all__ = ["Error", "InputError", "MissingExtra", "explain"]


class MissingExtra(Error, ImportError):
    """An optional part of rxnsdk is not installed."""
