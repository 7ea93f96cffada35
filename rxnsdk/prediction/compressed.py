"""The compressed FAISS index, in this process or, where FAISS cannot share it, in a child."""

import io
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from importlib.util import find_spec
from math import ceil
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from rxnsdk.errors import Error, InputError
from rxnsdk.extras import require
from rxnsdk.prediction.search import FaissIndex, Matrix

DIMENSIONS_PER_CODE = 4
MOST_CLUSTERS = 128
ROWS_TO_TRAIN_A_CLUSTER = 40
SHARE_SCANNED = 0.25


class CompressedIndex(FaissIndex):
    """Four-bit product quantisation, one bit a dimension, scanned in the nearest clusters."""

    def __init__(self) -> None:
        self.faiss = require("faiss", extra="predict")

    def train(self, sample: Matrix) -> None:
        width = sample.shape[1]
        # A rotation spreads each of a fingerprint's few strong features over all the codes.
        clusters = min(MOST_CLUSTERS, max(1, len(sample) // ROWS_TO_TRAIN_A_CLUSTER))
        layout = f"RR{width},IVF{clusters},PQ{width // DIMENSIONS_PER_CODE}x4fs"
        self.index = self.faiss.index_factory(width, layout, self.faiss.METRIC_INNER_PRODUCT)
        self.index.train(sample)
        self.faiss.extract_index_ivf(self.index).nprobe = ceil(clusters * SHARE_SCANNED)

    def add(self, vectors: Matrix) -> None:
        self.index.add(vectors)

    def dump(self) -> NDArray[np.uint8]:
        return np.asarray(self.faiss.serialize_index(self.index))

    def load(self, stored: NDArray[np.uint8]) -> None:
        try:
            self.index = self.faiss.deserialize_index(stored)
        except RuntimeError:
            raise InputError("The library's search index is damaged. Build it again.") from None


class RemoteIndex:
    """A `CompressedIndex` in a child that imports no torch; arrays pass over its pipes."""

    def __init__(self) -> None:
        if not find_spec("faiss"):
            require("faiss", extra="predict")
        command = [sys.executable, "-P", "-m", __name__]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._turn = threading.Lock()
        weakref.finalize(self, self._child.communicate)  # Closing its input ends it.

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            assert self._child.stdin
            assert self._child.stdout
            with self._turn:
                try:
                    _send(self._child.stdin, method, *arguments)
                    return _receive(self._child.stdout)[0]
                except (EOFError, OSError):
                    raise Error("The search process ended; is the library damaged?") from None

        return call


def _send(pipe: IO[bytes], *values: Any) -> None:
    message = io.BytesIO()
    np.savez(message, *values)
    pipe.write(message.tell().to_bytes(8) + message.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> list[Any]:
    size = int.from_bytes(pipe.read(8))
    if not size:
        raise EOFError
    with np.load(io.BytesIO(pipe.read(size)), allow_pickle=False) as message:
        return [value if value.ndim else value.item() for value in message.values()]


def _serve() -> None:
    index = CompressedIndex()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        method, *arguments = _receive(sys.stdin.buffer)
        result = getattr(index, method)(*arguments)
        _send(sys.stdout.buffer, 0 if result is None else result)


if __name__ == "__main__":
    _serve()
