"""The record of a run: one JSON object for each event, on disk as soon as it happens."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rxnsdk.errors import InputError
from rxnsdk.files import read_lines
from rxnsdk.plans import Plan

VERSION = 1


class RunRecord:
    """What a run did. Give a later run the same file, and it adds to it.

    Attributes:
        plan_hash: The SHA-256 of the plan's JSON, without its findings.
        events: Each has an `event`: "start", "command", "dispensed", "answer", "failed" or "end".
    """

    def __init__(self, plan: Plan, path: str | Path | None = None) -> None:
        self.plan_hash = hashlib.sha256(
            plan.model_dump_json(exclude={"findings"}).encode()
        ).hexdigest()
        self.path = None if path is None else Path(path)
        self.events: list[dict[str, Any]] = []
        if self.path and self.path.exists():
            self.events = _read(self.path, self.plan_hash)

    def add(self, event: str, **details: object) -> None:
        """Note an event."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {"event": event, "time": now, **details}
        if event == "start":
            entry |= {"version": VERSION, "plan_hash": self.plan_hash}
        self.events.append(entry)
        if self.path:
            try:
                with self.path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(entry, ensure_ascii=False) + "\n")
            except OSError as error:
                raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error

    @property
    def last_finished(self) -> dict[str, Any] | None:
        """The event of the last command that was carried out in full."""
        return next((e for e in reversed(self.events) if e["event"] == "command"), None)

    def dispensed_since(self, step: int) -> list[str]:
        """What has been dispensed from this step on, since the last run from the beginning."""
        moves: list[str] = []
        for entry in self.events:
            if entry["event"] == "start" and entry["start_at"] is None:
                moves = []
            elif entry["event"] == "dispensed" and entry["step"] >= step:
                moves += entry["moves"]
        return moves


def _read(path: Path, plan_hash: str) -> list[dict[str, Any]]:
    try:
        events = [json.loads(line) for line in read_lines(path) if line.strip()]
        starts = [(e["version"], e["plan_hash"]) for e in events if e["event"] == "start"]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a run record. Name a new file.") from None
    if any(start != (VERSION, plan_hash) for start in starts):
        raise InputError(f"{path} is the record of another plan or version. Name a new file.")
    return events
