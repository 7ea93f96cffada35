"""The output while it grows, and taking it up again after a kill."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from rxnsdk.errors import InputError
from rxnsdk.extraction.corpus.rows import Outcome, Row
from rxnsdk.extraction.corpus.sources import Item
from rxnsdk.extraction.corpus.summary import Summary
from rxnsdk.files import write_text

SETTINGS_VERSION = 1
Inputs = Iterator[tuple[int, Item]]


class PartialOutput:
    """`OUT.partial`, open and locked. Its rows are the only record of how far a run came."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self._file = file

    def write(self, outcome: Outcome) -> None:
        self._file.write("".join(row.line for row in outcome.rows).encode())
        self._file.flush()

    def resume(self, inputs: Inputs, summary: Summary, *, document: bool) -> Inputs:
        """Count the rows that stand, cut off what follows them, and give the inputs still to do."""
        if document:
            end, inputs = self._resume_documents(inputs, summary)
        else:
            end = self._resume_rows(inputs, summary)
        self._file.truncate(end)
        self._file.seek(end)
        summary.resumed = summary.rows
        return inputs

    def _resume_rows(self, inputs: Inputs, summary: Summary) -> int:
        end = 0
        for number, (row_end, data, row) in enumerate(self._whole_rows(), start=1):
            _, item = next(inputs, (0, None))
            if item is None or item.id != data["id"] or _text_differs(item, data):
                raise self.stale(f"its row {number} ({data['id']!r}) is not that of this input")
            summary.count(Outcome((row,)))
            end = row_end
        return end

    def _resume_documents(self, inputs: Inputs, summary: Summary) -> tuple[int, Inputs]:
        """The last document may have been cut short between its rows, so it is read again."""
        end = last_end = 0
        last: list[tuple[int, Item]] = []
        rows: list[Row] = []
        for row_end, data, row in self._whole_rows():
            if not last or data.get("input") != last[0][0]:
                summary.count(Outcome(tuple(rows)))
                end, rows = last_end, []
                match = next((pair for pair in inputs if pair[0] == data.get("input")), None)
                if match is None or match[1].id != data.get("source"):
                    raise self.stale(f"its row {data['id']!r} is not that of this input")
                last = [match]
            rows.append(row)
            last_end = row_end
        return end, chain(last, inputs)

    def _whole_rows(self) -> Iterator[tuple[int, dict[str, Any], Row]]:
        """Each row and its end, up to the first that was torn."""
        self._file.seek(0)
        end = 0
        for line in self._file:
            try:
                data = json.loads(line)
                row = Row.of(data)
            except (ValueError, LookupError, TypeError, AttributeError):
                return
            if not line.endswith(b"\n") or "id" not in data:
                return
            end += len(line)
            yield end, data, row

    def stale(self, reason: str) -> InputError:
        return InputError(
            f"{self.path} is from another run: {reason}. Run that command again to finish it, "
            "or add --restart to discard it."
        )


def _text_differs(item: Item, data: Mapping[str, Any]) -> bool:
    known = item.text is not None and "procedure" in data
    return known and data["procedure"].get("text") != item.text


@contextmanager
def partial_output(
    output: Path, settings: Mapping[str, Any], *, restart: bool
) -> Iterator[PartialOutput]:
    """Open `OUT.partial`, and rename it to `OUT` if the block ends without an error."""
    if output.exists() and not output.is_file():
        raise InputError(f"Cannot write {output}: it is not a plain file.")
    path = output.with_name(f"{output.name}.partial")
    record = output.with_name(f".{output.name}.settings")
    try:
        with path.open("a+b") as file:
            _lock(file, path)
            partial = PartialOutput(path, file)
            if restart:
                file.truncate(0)
            if path.stat().st_size and record.exists():
                _check_settings(partial, record, settings)
            write_text(record, json.dumps({"schema_version": SETTINGS_VERSION, **settings}))
            try:
                yield partial
            except BaseException:
                if not path.stat().st_size:
                    record.unlink()
                    file.close()
                    path.unlink()
                raise
            os.fsync(file.fileno())
        path.replace(output)
        record.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _lock(file: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing {path}.") from None
        except OSError:
            pass  # Some network file systems have no locks.


def _check_settings(partial: PartialOutput, record: Path, settings: Mapping[str, Any]) -> None:
    try:
        before = dict(json.loads(record.read_bytes()))
    except (ValueError, TypeError):
        raise partial.stale(f"{record} is damaged") from None
    if before.get("schema_version") != SETTINGS_VERSION:
        raise partial.stale("another version of rxnsdk wrote it")
    if changed := [name for name, value in settings.items() if before.get(name) != value]:
        raise partial.stale(f"it differs in {' and '.join(changed)}")
