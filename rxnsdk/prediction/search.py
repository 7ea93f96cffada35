"""Shortlists of the nearest vectors: NumPy when small, FAISS when larger, compressed when large.

The library ranks every shortlist again from the stored vectors, so that all three agree.
"""

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rxnsdk.extras import require

Matrix = NDArray[np.float32]

FAISS_FROM_ROWS = 2_000
COMPRESS_FROM_ROWS = 50_000
TRAINING_ROWS = 10_000
# How far past the wanted rows an index is read: for ties, and to make up for coarse scores.
EXACT_MARGIN = 8
COMPRESSED_MARGIN = 300


class Index(Protocol):
    def nearest(self, vector: Matrix, count: int) -> NDArray[np.int64]:
        """Positions of at most `count` rows, in any order."""


class NumpyIndex:
    def __init__(self, batches: Iterable[Matrix]) -> None:
        self.batches = list(batches)

    def nearest(self, vector: Matrix, count: int) -> NDArray[np.int64]:
        scores = np.concatenate([batch @ vector for batch in self.batches])
        if count >= len(scores):
            return np.arange(len(scores))
        return np.argpartition(-scores, count)[:count]


class FaissIndex:
    def __init__(self, index: Any) -> None:
        self.index = index

    def nearest(self, vector: Matrix, count: int) -> NDArray[np.int64]:
        positions = self.index.search(vector[None], min(count, self.index.ntotal))[1][0]
        return np.asarray(positions[positions >= 0])


def has_faiss() -> bool:
    return find_spec("faiss") is not None


def faiss_needs_own_process() -> bool:
    """On macOS the OpenMP runtimes of FAISS and torch crash a process that loads both.

    Torch may be imported at any later time, so there FAISS is never loaded beside the user's code.
    """
    return sys.platform == "darwin"


def exact_index(batches: Iterable[Matrix], *, rows: int, width: int) -> Index:
    if rows < FAISS_FROM_ROWS or faiss_needs_own_process() or not has_faiss():
        return NumpyIndex(batches)
    index = require("faiss", extra="predict").IndexFlatIP(width)
    for batch in batches:
        index.add(batch)
    return FaissIndex(index)


def compress(start: Matrix | bytes, batches: Iterable[Matrix]) -> bytes:
    """Add vectors to a stored compressed index, or to a new one that is trained on a sample."""
    compressor = _compressor()
    if isinstance(start, bytes):
        compressor.load(np.frombuffer(start, np.uint8))
    else:
        compressor.train(start)
    for batch in batches:
        compressor.add(batch)
    return bytes(compressor.dump().tobytes())


def compressed_index(stored: bytes) -> Index:
    compressor = _compressor()
    compressor.load(np.frombuffer(stored, np.uint8))
    index: Index = compressor
    return index


def _compressor() -> Any:
    from rxnsdk.prediction.compressed import CompressedIndex, RemoteIndex

    return RemoteIndex() if faiss_needs_own_process() else CompressedIndex()
