"""A progress bar on standard error."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], description: str, *, total: int | None = None) -> Iterator[T]:
    """Yield the items. Work that lasts over a second shows a bar; in a log it updates seldom."""
    import sys

    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 30
    yield from tqdm(items, description, total=total, delay=1, mininterval=interval, maxinterval=60)
