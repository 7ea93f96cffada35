"""The rxnfp fingerprint (Schwaller et al., 2021): its makers' BERT weights, run in NumPy.

Their package no longer installs, so only its data is used. Torch is needed once, to convert the
weights; encoding does without it.
"""

import hashlib
import io
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rxnsdk.errors import Error, InputError
from rxnsdk.extras import require
from rxnsdk.files import atomic_path

Array = NDArray[np.float32]

RELEASE = "rxnfp==0.1.0"
WHEEL_SHA256 = "c5c1e818add6f34539a6b29bc680c47c9e7311e9383d1b34ce901481e34b58cf"
MODEL_FOLDER = "rxnfp/models/transformers/bert_ft/"
LAYERS, HEADS, MAX_TOKENS = 12, 4, 512

REFERENCE_REACTION = (
    "Nc1cccc2cnccc12.O=C(O)c1cc([N+](=O)[O-])c(Sc2c(Cl)cncc2Cl)s1"
    ">>O=C(Nc1cccc2cnccc12)c1cc([N+](=O)[O-])c(Sc2c(Cl)cncc2Cl)s1"
)
REFERENCE_START = (-2.0174954, 1.7602034, -1.3323537)

_TOKEN = re.compile(r"%\(\d{3}\)|\[[^\]]+\]|Br|Cl|>>|%\d\d|.")


class WeightsError(Error):
    """The rxnfp weights are absent, or could not be fetched."""


def weights_path() -> Path:
    home = os.environ.get("RXNSDK_CACHE") or Path.home() / ".cache" / "rxnsdk"
    return Path(home) / "rxnfp-0.1.0.npz"


def fetch_weights(*, wheel: str | Path | None = None) -> Path:
    """Download the makers' wheel with pip (or take `wheel`), verify it and keep its weights."""
    torch = require("torch", extra="rxnfp")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(wheel) if wheel else _download(Path(scratch))
        try:
            with source.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from None
        if digest != WHEEL_SHA256:
            raise InputError(f"{source} is not the wheel of {RELEASE}: its SHA-256 differs.")
        with zipfile.ZipFile(source) as archive:
            vocabulary = archive.read(MODEL_FOLDER + "vocab.txt").decode().splitlines()
            pickled = io.BytesIO(archive.read(MODEL_FOLDER + "pytorch_model.bin"))
    tensors = torch.load(pickled, weights_only=True, map_location="cpu")
    arrays = {name.removeprefix("bert."): tensor.numpy() for name, tensor in tensors.items()}
    start = _Encoder(arrays, vocabulary).encode(REFERENCE_REACTION)[: len(REFERENCE_START)]
    if not np.allclose(start, REFERENCE_START, atol=1e-4):
        raise WeightsError(f"The weights give {start}, not the makers' reference vector.")
    target = weights_path()
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(target) as partial, partial.open("wb") as output:
        np.savez(output, vocabulary=np.array(vocabulary), **arrays)
    return target


def _download(folder: Path) -> Path:
    requirements = folder / "requirements.txt"
    requirements.write_text(f"{RELEASE} --hash=sha256:{WHEEL_SHA256}\n")
    options = ["--no-deps", "--require-hashes", "--only-binary=:all:", "--dest", str(folder)]
    command = [sys.executable, "-m", "pip", "download", *options, "-r", str(requirements)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = (result.stderr.strip().splitlines() or ["no message"])[-1]
        raise WeightsError(
            f"pip could not download {RELEASE} ({cause}). Get its wheel another way and run "
            "`rxnsdk fetch rxnfp --wheel FILE`."
        )
    return next(folder.glob("*.whl"))


def rxnfp_fingerprint(smiles: str) -> Array:
    """The 256 values for an unmapped `A.B>>C`, not scaled to unit length."""
    return load_encoder(weights_path()).encode(smiles)


@cache
def load_encoder(path: Path) -> "_Encoder":
    try:
        with np.load(path, allow_pickle=False) as stored:
            return _Encoder(dict(stored), stored["vocabulary"].tolist())
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise WeightsError(
            f"The rxnfp weights at {path} are missing or damaged. Run `rxnsdk fetch rxnfp` "
            "(a 75 MB download)."
        ) from None


class _Encoder:
    def __init__(self, weights: dict[str, Array], vocabulary: list[str]) -> None:
        self.weights = weights
        self.ids = {token: number for number, token in enumerate(vocabulary)}

    def encode(self, smiles: str) -> Array:
        tokens = ["[CLS]", *_TOKEN.findall(smiles)[: MAX_TOKENS - 2], "[SEP]"]
        ids = [self.ids.get(token, self.ids["[UNK]"]) for token in tokens]
        state = self._normalise(
            "embeddings",
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][: len(ids)]
            + self.weights["embeddings.token_type_embeddings.weight"][0],
        )
        for number in range(LAYERS):
            # Only the first position is the fingerprint, so the last layer computes no other.
            wanted = state[:1] if number == LAYERS - 1 else state
            state = self._layer(f"encoder.layer.{number}.", wanted, state)
        return np.asarray(state[0])

    def _layer(self, name: str, wanted: Array, state: Array) -> Array:
        query, key, value = (
            self._linear(f"{name}attention.self.{part}", rows)
            .reshape(len(rows), HEADS, -1)
            .swapaxes(0, 1)
            for part, rows in (("query", wanted), ("key", state), ("value", state))
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        scores = np.exp(scores - scores.max(axis=-1, keepdims=True))
        context = (scores @ value / scores.sum(axis=-1, keepdims=True)).swapaxes(0, 1)
        attended = self._linear(f"{name}attention.output.dense", context.reshape(wanted.shape))
        state = self._normalise(f"{name}attention.output", wanted + attended)
        inner = _gelu(self._linear(f"{name}intermediate.dense", state))
        return self._normalise(f"{name}output", state + self._linear(f"{name}output.dense", inner))

    def _linear(self, name: str, rows: Array) -> Array:
        return np.asarray(rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"])

    def _normalise(self, name: str, rows: Array) -> Array:
        centred = rows - rows.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(scaled * gain + bias)


def _gelu(x: Array) -> Array:
    """NumPy has no erf; this is Abramowitz and Stegun's 7.1.26, good to 1.5e-7."""
    t = 1 / (1 + 0.3275911 / 2**0.5 * np.abs(x))
    series = t * (
        0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)))
    )
    return np.asarray(np.maximum(x, 0) - 0.5 * np.abs(x) * series * np.exp(-0.5 * x * x))
