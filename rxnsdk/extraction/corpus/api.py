"""Extraction over a corpus, into a JSON Lines file."""

import hashlib
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import rxnsdk
from rxnsdk.extraction.api import check_options
from rxnsdk.extraction.corpus.parallel import parallel_map
from rxnsdk.extraction.corpus.partial import Inputs, partial_output
from rxnsdk.extraction.corpus.rows import Outcome, Reader
from rxnsdk.extraction.corpus.sources import (
    Columns,
    Source,
    check_tables,
    count_items,
    is_table,
    list_sources,
    read_items,
)
from rxnsdk.extraction.corpus.summary import Summary
from rxnsdk.files import read_bytes
from rxnsdk.progress import track
from rxnsdk_actions.vocabulary import vocabulary

Paths = str | Path | Iterable[str | Path]
QUICK_ROWS_PER_BATCH = 32


def extract_corpus(
    paths: Paths,
    output: str | Path,
    *,
    document: bool = False,
    jobs: int = 1,
    ray: str | None = None,
    id_column: str | None = None,
    text_column: str = "text",
    restart: bool = False,
    **options: Any,
) -> Summary:
    """Read every row or file, and write a JSON line for each: its `id`, and `procedure` or `error`.

    Rows go to `OUTPUT.partial`, which is renamed at the end. The same call, made after a kill,
    goes on where the first stopped.

    Args:
        paths: Folders, text files, documents, and JSON Lines, CSV, Excel or Parquet tables.
        output: The JSON Lines file to write.
        document: Search each input for procedures, and write one row for each that is found.
        jobs: The number of processes.
        ray: "local", "auto" or a cluster's address, to run on Ray Data.
        id_column: By default `id`; a row with no id is known by its file and line.
        text_column: The column that holds the text.
        restart: Discard what an interrupted run left.
        options: Those of `rxnsdk.extract`.
    """
    run = Run(paths, Path(output), Columns(id_column, text_column), Reader(document, options))
    with partial_output(Path(output), run.settings(), restart=restart) as partial:
        inputs = partial.resume(run.inputs(), run.summary, document=document)
        with closing(run.outcomes(inputs, jobs=jobs, ray=ray)) as outcomes:
            for outcome in outcomes:
                partial.write(outcome)
    return run.summary


class Run:
    """The inputs of one run, checked, and the summary of what they have given so far."""

    def __init__(self, paths: Paths, output: Path | None, columns: Columns, reader: Reader) -> None:
        listed = [paths] if isinstance(paths, str | Path) else paths
        self.sources, ignored = list_sources(listed, output=output)
        self.summary = Summary(ignored_files=ignored)
        self._columns = columns
        self._reader = reader
        self._inputs_taken = 0
        check_tables(self.sources, columns)
        check_options(reader.options)

    def inputs(self) -> Inputs:
        for position, item in enumerate(read_items(self.sources, self._columns)):
            self._inputs_taken = position + 1
            yield position, item

    def outcomes(
        self, inputs: Inputs, *, jobs: int, ray: str | None
    ) -> Generator[Outcome, None, None]:
        """Read the inputs in order, counting them and showing progress."""
        reader = self._reader
        total = count_items(self.sources)
        remaining = total and max(0, total - self._inputs_taken)
        quick = not reader.document and reader.options.get("llm") is None
        mapped = parallel_map(
            reader,
            inputs,
            jobs=jobs,
            ray=ray,
            batch_size=QUICK_ROWS_PER_BATCH if quick else 1,
            on_crash=reader.crashed,
        )
        with closing(mapped):
            for outcome in track(mapped, "Extracting", total=remaining):
                self.summary.count(outcome)
                yield outcome

    def settings(self) -> dict[str, Any]:
        """What must stay the same for a second run to go on from the first."""
        options = dict(self._reader.options)
        llm, patterns = options.pop("llm", None), options.pop("patterns", None)
        classes = vocabulary(options.pop("extra_actions", ())).values()
        if isinstance(patterns, str | Path):
            patterns = read_bytes(patterns)
        document = self._reader.document
        # A table's rows are compared one by one on resuming, so its later rows may be mended.
        files = (source for source in self.sources if document or not is_table(source.path))
        return {
            "the version of rxnsdk": rxnsdk.__version__,
            "the model": llm and llm.model,
            "the action classes": _digest((cls.__name__, cls.cues) for cls in classes),
            "the patterns": _digest([getattr(patterns, "__dict__", patterns)]),
            "the options": _digest([document, *sorted(options.items())]),
            "the input files": _digest(map(_stamp, files)),
        }


def _stamp(source: Source) -> tuple[str, int, int] | str:
    if not source.path.is_file():
        return source.label
    status = source.path.stat()
    return source.label, status.st_size, status.st_mtime_ns


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.hexdigest()
