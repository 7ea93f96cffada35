"""Imports of optional packages."""

from importlib import import_module
from typing import Any

from rxnsdk.errors import MissingExtra


def require(module: str, *, extra: str) -> Any:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtra(
            f"This needs the '{extra}' extra, rxnsdk[{extra}] ({error}). "
            f'In your clone of rxnsdk, run: pip install ".[{extra}]"'
        ) from error
