"""The user's answers: missing values, other assumptions, actual weights and steps taken over."""

import hashlib
import json
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rxnsdk.errors import InputError, explain
from rxnsdk.files import read_text
from rxnsdk.planning.edits import KEY, edited, given_quantity
from rxnsdk.plans import Lab, Plan, Weighing
from rxnsdk.plans.amounts import mass_text
from rxnsdk_actions import Procedure

Given = Mapping[str, object] | str | Path

VERSION = 1
MAX_BYTES = 2_000_000
_KEY = re.compile(rf"(?:(?P<reaction>\w+)/)?(?P<own>{KEY.pattern})")
_HEAD = """\
# Fill in what you know, and hand this file back with --overrides. An empty value changes nothing.
# Amounts are at the text's scale, such as "140 mg", "0.5 mL", "1.2 mmol" or "1.1 equiv".
# To take a step over, add a line such as "3.by" = "operator".
"""


@dataclass
class Overrides:
    """Values by key. "3.amount" holds for every reaction, and "B2/3.amount" for one."""

    values: dict[tuple[str | None, str], str] = field(default_factory=dict)
    defaults: dict[str, object] = field(default_factory=dict)
    workup_scale: float | None = None
    procedure: str | None = None
    """The fingerprint of the procedure whose actions the keys count."""

    @classmethod
    def read(cls, given: Given | None) -> "Overrides":
        """Take a dict, or the path of a TOML file."""
        found = cls()
        for key, value in _flat(_loaded(given)):
            if value == "":
                continue
            if key == "version" and value != VERSION:
                raise InputError(f"The overrides are of version {value!r}. Upgrade rxnsdk.")
            if key == "procedure":
                found.procedure = str(value)
            elif key == "workup_scale":
                if not isinstance(value, int | float) or not 1e-9 < value < 1e9:
                    raise InputError(f"workup_scale is a factor above zero, not {value!r}.")
                found.workup_scale = float(value)
            elif key.startswith("defaults."):
                found.defaults[key.removeprefix("defaults.")] = value
            elif match := _KEY.fullmatch(key):
                found.values[match["reaction"], match["own"]] = str(value).strip()
            elif key != "version":
                raise InputError(
                    f"The override {key!r} is not understood. A key is an action's index and one "
                    'of amount, duration, temperature, keep, weighed or by, such as "3.amount"; '
                    'or "defaults.NAME"; or "workup_scale".'
                )
        return found

    def check_belongs_to(self, procedure: Procedure) -> None:
        """Keys count actions, so answers for another text would land on the wrong ones."""
        if self.procedure not in (None, fingerprint(procedure)):
            raise InputError(
                "The overrides were written for another procedure, or an earlier text of this one. "
                "Write the questions again, or check the keys and delete the `procedure` line."
            )

    def check_reactions(self, names: Collection[str]) -> None:
        for reaction, key in self.values:
            if reaction and reaction not in names:
                raise InputError(f'The override "{reaction}/{key}" names no reaction of this plan.')
            if not reaction and ".weighed" in key and len(names) > 1:
                raise InputError(f'On a plate a weight names its well, as in "A1/{key}".')

    def check_weighed(self, weighings: Iterable[Weighing]) -> None:
        known = {(owner, w.key) for w in weighings for owner in (w.reaction, None)}
        for reaction, key in self.values:
            if ".weighed" in key and (reaction, key) not in known:
                raise InputError(f'The override "{key}" names no weighing of this plan.')

    def lab(self, lab: Lab) -> Lab:
        """The lab with the defaults that are given."""
        if not self.defaults:
            return lab
        try:
            return lab.model_copy(update={"defaults": lab.defaults.replace(**self.defaults)})
        except ValidationError as error:
            raise InputError(f"The overrides' defaults are not valid: {explain(error)}.") from None

    def apply(self, procedure: Procedure, reaction: str) -> Procedure:
        """The procedure with the values that are given."""
        for key, value in self._of(reaction).items():
            procedure = edited(procedure, key, value)
        return procedure

    def taken_over(self, reaction: str) -> dict[int, str]:
        keys = (key for key in self._of(reaction) if key.endswith(".by"))
        return {int(key.split(".")[0]): "you took it over" for key in keys}

    def weights(self, reaction: str) -> dict[str, float]:
        """Each actual weight in grams, by its key."""
        return {
            key: given_quantity(key, value, ("g",)).value or 0
            for key, value in self._of(reaction).items()
            if ".weighed" in key
        }

    def _of(self, reaction: str) -> dict[str, str]:
        return {
            key: value
            for owner in (None, reaction)
            for (whose, key), value in self.values.items()
            if whose == owner
        }


def fingerprint(procedure: Procedure) -> str:
    """What stays the same when values are given, and changes when the actions' order does."""
    outline = [procedure.text.split(), [action.type for action in procedure.actions]]
    return hashlib.sha256(json.dumps(outline).encode()).hexdigest()[:12]


def questions_file(plan: Plan) -> str:
    """Every open question, assumption and weighing of a plan, as TOML to fill in."""
    procedure = plan.reactions[0].procedure
    lines = [_HEAD, f"version = {VERSION}", f'procedure = "{fingerprint(procedure)}"']
    asked: dict[str, tuple[bool, str]] = {}
    for question in plan.questions:
        taken = f"Taken as {question.assumed}" if question.assumed else "NEEDED"
        about = f"{taken}: {question.about.rstrip(',')}"
        asked.setdefault(question.key, (question.assumed is not None, about))
    for weighing in plan.weighings:
        well = f"{weighing.reaction}/" * (len(plan.reactions) > 1)
        planned = f", planned as {mass_text(weighing.mass_g)}" if weighing.mass_g else ""
        asked[well + weighing.key] = (True, f"The actual weight of {weighing.name}{planned}")
    for key, (_, about) in sorted(asked.items(), key=lambda pair: pair[1][0]):
        printable = "".join(letter if letter.isprintable() else " " for letter in about)
        lines += ["", f"# {printable}.", f'"{key}" = ""']
    return "\n".join(lines) + "\n"


def _loaded(given: Given | None) -> Mapping[str, Any]:
    if given is None or isinstance(given, Mapping):
        return given or {}
    if not isinstance(given, str | Path):
        raise InputError(f"overrides is a dict or a TOML file, not a {type(given).__name__}.")
    try:
        return tomllib.loads(read_text(given, limit=MAX_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'Each line reads like "3.amount" = "140 mg", with the quotes.'
        raise InputError(f"The overrides in {given} cannot be read: {error}. {hint}") from None


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping) and prefix.count(".") < 3:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
