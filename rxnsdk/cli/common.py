"""Options and output that several commands share."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnsdk.errors import InputError
from rxnsdk.files import write_text

if TYPE_CHECKING:
    from rxnsdk.llm import LLM
    from rxnsdk_actions import Action, Finding


def add_llm_options(parser: ArgumentParser) -> None:
    """Add `--llm` and the client's settings; `llm_from` reads them."""
    add = parser.add_argument_group("language model").add_argument
    add("--llm", metavar="MODEL", help="use this model; the key is read from OPENAI_API_KEY")
    add("--base-url", metavar="URL", help="its server (default: OPENAI_BASE_URL, or OpenAI)")
    add("--llm-cache", metavar="DIR", help="keep replies here and use them again")
    add("--llm-timeout", type=float, metavar="SECONDS", help="the longest wait for one reply")
    add("--context-tokens", type=int, metavar="N", help="the model's context (default: 8192)")
    add("--max-reply-tokens", type=int, metavar="N", help="default: a quarter of the context")
    add("--no-grammar", action="store_true", help="do not ask the server to enforce a grammar")


def llm_from(args: Namespace) -> LLM | None:
    """The client that the options describe, or None without `--llm`."""
    settings = {
        "base_url": args.base_url,
        "cache": args.llm_cache,
        "timeout": args.llm_timeout,
        "context_tokens": args.context_tokens,
        "max_reply_tokens": args.max_reply_tokens,
        "grammar": False if args.no_grammar else None,
    }
    given = {name: value for name, value in settings.items() if value is not None}
    if args.llm is None:
        if given:
            raise InputError("The language model's options need --llm MODEL.")
        return None
    from rxnsdk.llm import LLM

    return LLM(args.llm, **given)


def add_extraction_options(parser: ArgumentParser) -> None:
    """Add the options of `rxnsdk.extract`; `extraction_options` reads them."""
    add = parser.add_argument_group("reading the text").add_argument
    add("--actions", metavar="MODULE", action="append", help="a module or .py file of your actions")
    add("--patterns", metavar="FILE", help="a pattern file, as `rxnsdk mine` writes")
    add("--no-rephrase", action="store_true", help="with --llm: skip the rephrasing stage")
    add("--compare", action="store_true", help="with --llm: show where the offline engine differs")
    add_llm_options(parser)


def extraction_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments for `rxnsdk.extract`. Those left at their defaults are left out."""
    options: dict[str, Any] = {}
    if llm := llm_from(args):
        options["llm"] = llm
    elif args.no_rephrase or args.compare:
        raise InputError("--no-rephrase and --compare need --llm MODEL.")
    if args.no_rephrase:
        options["rephrase"] = False
    if args.compare:
        options["compare"] = True
    if args.patterns:
        options["patterns"] = args.patterns
    if args.actions:
        options["extra_actions"] = actions_from(args)
    return options


def actions_from(args: Namespace) -> list[type[Action]]:
    """The classes of every `--actions` module."""
    return [cls for name in args.actions or () for cls in _actions_in(name)]


def _actions_in(name: str) -> list[type[Action]]:
    """The action classes of a user's module, which is imported so that workers can import it."""
    from rxnsdk_actions import Action

    path = Path(name)
    is_file = path.suffix == ".py"
    sys.path.insert(0, str(path.resolve().parent if is_file else Path.cwd()))
    try:
        module = import_module(path.stem if is_file else name)
    except Exception as error:  # the user's own code may raise anything
        raise InputError(f"--actions {name} cannot be imported: {error!r}.") from error
    classes = [
        member
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Action)
        and not member.__module__.startswith("rxnsdk_actions.")
    ]
    if not classes:
        raise InputError(f"--actions {name} defines no subclass of Action.")
    return classes


def write_output(output: str | None, text: str) -> None:
    """Write data to the `-o` file, whole or not at all, or else to standard output."""
    text = text if text.endswith("\n") or not text else text + "\n"
    if output in (None, "-"):
        sys.stdout.write(text)
    else:
        write_text(str(output), text)


def print_findings(findings: Iterable[Finding], *, heading: str | None = None) -> None:
    """List findings on standard error, the gravest first."""
    if listed := list(findings):
        from rxnsdk.reporting.findings import findings_as_text

        sys.stdout.flush()
        if heading:
            print(f"# {heading}", file=sys.stderr)
        print(findings_as_text(listed), file=sys.stderr)


def exit_code(findings: Iterable[Finding], *, strict: bool = False) -> int:
    """1 if there is an error or, when strict, a warning; otherwise 0."""
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))
