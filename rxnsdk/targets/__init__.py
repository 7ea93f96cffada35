"""The adapter interface: what a package needs to add a target of its own."""

from rxnsdk.targets.adapter import Adapter, Protocol

__all__ = ["Adapter", "Protocol"]
