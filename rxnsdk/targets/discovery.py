"""Finds the installed targets, and their built-in labs, by entry point."""

from __future__ import annotations

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from rxnsdk.errors import InputError
from rxnsdk.targets.adapter import Adapter

if TYPE_CHECKING:
    from rxnsdk.plans import Lab

ENTRY_POINT_GROUP = "rxnsdk.adapters"


def target_names() -> list[str]:
    """The name of every installed target. Nothing is imported to list them."""
    return sorted(_offers())


@cache
def find_adapter(target: str) -> Adapter:
    """Load one target's adapter, so that a broken package harms only its own target."""
    offers = _offers().get(target)
    if not offers:
        raise InputError(f"There is no target {target!r}. Choose from {', '.join(target_names())}.")
    if len(offers) > 1:
        rivals = " and ".join(sorted(offer.value for offer in offers))
        raise InputError(f"The target {target!r} is offered by {rivals}. Uninstall one of them.")
    (offer,) = offers
    try:
        adapter = offer.load()
    except Exception as error:
        raise InputError(
            f"The target {target!r} cannot be loaded from {offer.value}: {error}"
        ) from error
    if not isinstance(adapter, Adapter):
        raise InputError(f"The target {target!r} names {offer.value}, which is not an Adapter.")
    return adapter


def lab_names() -> list[str]:
    """The name of every built-in lab."""
    return [name for name in target_names() if _has_lab(name)]


@cache
def builtin_lab(name: str) -> Lab:
    """The lab that comes with the target of this name."""
    from rxnsdk.plans import Lab

    path = find_adapter(name).lab if name in _offers() else None
    if path is None:
        raise InputError(
            f"There is no built-in lab {name!r}. "
            f"Choose from {', '.join(lab_names())}, or give the path of a TOML file."
        )
    return Lab.load(path)


def default_lab(target: str) -> str:
    """The name of the lab to plan for when the user names only a target."""
    adapter = find_adapter(target)
    return target if adapter.lab else adapter.lab_kind or "pylabrobot"


def _has_lab(target: str) -> bool:
    try:
        return find_adapter(target).lab is not None
    except InputError:
        return False


@cache
def _offers() -> dict[str, set[EntryPoint]]:
    offers: dict[str, set[EntryPoint]] = {}
    for offer in entry_points(group=ENTRY_POINT_GROUP):
        offers.setdefault(offer.name, set()).add(offer)
    return offers
