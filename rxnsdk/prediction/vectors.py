"""Search over the fingerprints in a store."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rxnsdk.errors import InputError
from rxnsdk.prediction import search
from rxnsdk.prediction.search import Index, Matrix
from rxnsdk.prediction.store import Store

STORED_TYPE = "<f2"
_BATCH_ROWS = 10_000


class Hit(NamedTuple):
    position: int
    similarity: float
    patent: str | None


class Vectors:
    """The first `rows` fingerprints of a store. The index is made when it is first needed."""

    def __init__(self, store: Store, rows: int, width: int) -> None:
        self.store, self.rows, self.width = store, rows, width
        self.compressed = rows >= search.COMPRESS_FROM_ROWS and search.has_faiss()

    def nearest(
        self, vector: Matrix, count: int, *, exclude_id: str | None, exclude_patent: str | None
    ) -> list[Hit]:
        """The most similar rows; of equals, the earlier comes first."""
        margin = search.COMPRESSED_MARGIN if self.compressed else search.EXACT_MARGIN
        reach = count + margin
        while self.rows:
            positions = self._index.nearest(vector, min(reach, self.rows)).tolist()
            found = self.store.select(
                "SELECT position, patent, vector FROM vectors "
                "WHERE position IN (SELECT value FROM json_each(?)) "
                "AND id IS NOT ? AND (patent IS NULL OR patent IS NOT ?) ORDER BY position",
                (json.dumps(positions), exclude_id, exclude_patent),
            )
            if len(found) >= count + margin // 2 or reach >= self.rows:
                scores = (self._matrix([row[2] for row in found]) @ vector).round(4).clip(-1, 1)
                best = np.argsort(-scores, kind="stable")[:count]
                return [Hit(found[n][0], round(float(scores[n]), 4), found[n][1]) for n in best]
            reach *= 3
        return []

    def compressed_bytes(self) -> bytes:
        """The compressed index, brought up to date with the rows and kept in the store."""
        stored = self.store.select("SELECT rows, checksum, data FROM compressed")
        done, checksum, data = stored[0] if stored else (0, 0, b"")
        if not isinstance(data, bytes) or zlib.crc32(data) != checksum:
            raise InputError("The library's search index is damaged. Build the library again.")
        if done != self.rows:
            data = search.compress(data or self._sample(), self._batches(done))
            with self.store.transaction() as db:
                db.execute("DELETE FROM compressed")
                db.execute(
                    "INSERT INTO compressed VALUES (?, ?, ?)", (self.rows, zlib.crc32(data), data)
                )
        return data

    @cached_property
    def _index(self) -> Index:
        if self.compressed:
            return search.compressed_index(self.compressed_bytes())
        return search.exact_index(self._batches(0), rows=self.rows, width=self.width)

    def _sample(self) -> Matrix:
        stride = max(1, self.rows // search.TRAINING_ROWS)
        found = self.store.select("SELECT vector FROM vectors WHERE position % ? = 0", (stride,))
        return self._matrix([row[0] for row in found])

    def _batches(self, start: int) -> Iterator[Matrix]:
        for first in range(start, self.rows, _BATCH_ROWS):
            found = self.store.select(
                "SELECT vector FROM vectors WHERE position >= ? ORDER BY position LIMIT ?",
                (first, _BATCH_ROWS),
            )
            yield self._matrix([row[0] for row in found])

    def _matrix(self, blobs: Sequence[bytes]) -> Matrix:
        try:
            halves = np.frombuffer(b"".join(blobs), STORED_TYPE).reshape(len(blobs), self.width)
        except (ValueError, TypeError):
            raise InputError("The library's fingerprints are damaged. Build it again.") from None
        matrix = halves.astype(np.float32)
        lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
        return np.asarray(matrix / np.maximum(lengths, 1e-9)[:, None])
