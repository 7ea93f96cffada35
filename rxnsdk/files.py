"""Reading text, and writing files whole or not at all."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rxnsdk.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
_BLOCK_BYTES = 2**20


def decode(data: bytes, *, name: str = "The input") -> str:
    """Turn UTF-8, UTF-16 or Windows-1252 bytes into text, and refuse what is not text."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name} holds binary data, not text. Save it as UTF-8 text.")
    return text


def read_bytes(path: str | Path, *, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a file, or standard input for `-`, of at most `limit` bytes."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit:,} bytes.")
    return data


def read_text(path: str | Path, *, limit: int = MAX_FILE_BYTES) -> str:
    """Read a text file, or standard input for `-`."""
    return decode(read_bytes(path, limit=limit), name="The input" if path == "-" else str(path))


def read_lines(path: str | Path) -> Iterator[str]:
    """Stream the lines of a text file of any size, gzipped or not, with their line ends."""
    from bs4.dammit import EncodingDetector

    try:
        with (gzip.open if str(path).lower().endswith(".gz") else open)(path, "rb") as file:
            _, marked = EncodingDetector.strip_byte_order_mark(file.peek(4)[:4])
            if marked and marked.startswith("utf-16"):  # its bytes cannot be cut at line ends
                yield from io.TextIOWrapper(file, "utf-16", newline="")
                return
            while block := file.read(_BLOCK_BYTES) + file.readline(MAX_FILE_BYTES):
                if len(block) >= _BLOCK_BYTES + MAX_FILE_BYTES:
                    raise InputError(f"{path} has a line of over {MAX_FILE_BYTES:,} bytes.")
                yield from io.StringIO(decode(block, name=str(path)), newline="")
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}.") from error


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a scratch file's path, which replaces `path` when the block ends without an error."""
    target = Path(path).resolve()
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    if Path(path).is_char_device() or Path(path).is_fifo():  # /dev/null must not be replaced
        Path(path).write_text(text, encoding="utf-8")
        return
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
