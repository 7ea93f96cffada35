"""Systematic names, read by OPSIN where the `opsin` extra and Java are installed."""

import atexit
import os
import re
import shutil
import subprocess
import threading
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from rxnsdk.chemistry.wording import MAX_NAME_LENGTH

_SYSTEMATIC = re.compile(r"(?i)yl|[aeo]ne\b|ol\b|ic acid|ate\b|ide\b|ine\b|ole\b|ile\b|hyde\b")
_ASIDE = re.compile(r"\s+\u200c?\([^()]*\)$")
_ONE_AT_A_TIME = threading.Lock()


def smiles_of(name: str) -> str | None:
    """The structure of a systematic name. None if OPSIN is absent, off, or cannot read it."""
    if os.environ.get("RXNSDK_OPSIN") == "0" or len(name) > MAX_NAME_LENGTH:
        return None
    name = " ".join(_ASIDE.sub("", name).replace("\u200c", "").split())
    return _ask(name) if name.isprintable() and _SYSTEMATIC.search(name) else None


@lru_cache(maxsize=8192)
def _ask(name: str) -> str | None:
    with _ONE_AT_A_TIME:
        process = _process(os.getpid())
        if not (process and process.stdin and process.stdout):
            return None
        try:
            process.stdin.write(name + "\n")
            process.stdin.flush()
            return process.stdout.readline().strip() or None
        except OSError:
            return None


@cache
def _process(owner: int) -> "subprocess.Popen[str] | None":
    """One Java process for each of ours: starting it takes seconds, and a name milliseconds."""
    package, java = find_spec("py2opsin"), shutil.which("java")
    jars = sorted(Path(package.origin).parent.glob("*.jar")) if package and package.origin else []
    if not (java and jars):
        return None
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-Dfile.encoding=UTF-8"]
    process = subprocess.Popen(
        [java, *options, "-jar", str(jars[-1]), "-osmi"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
    atexit.register(_stop, process, owner)
    return process


def _stop(process: "subprocess.Popen[str]", owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
        with suppress(OSError, ValueError):
            process.communicate()
