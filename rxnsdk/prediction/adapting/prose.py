"""A procedure's steps as a paragraph in the style of a patent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rxnsdk.chemistry import substances_from
from rxnsdk.prediction.adapting.phrases import conditions, listed, predicate
from rxnsdk.prediction.steps import HOLDS
from rxnsdk_actions import (
    Action,
    Add,
    Chemical,
    CollectLayer,
    Concentrate,
    Extract,
    Filter,
    MakeSolution,
    Mixture,
    Partition,
    PhaseSeparation,
    Purify,
    Recrystallize,
    SetTemperature,
    Yield,
)

_MIXTURE = "the reaction mixture"
_ORGANIC = "the organic layer"
_EXTRACTS = "the combined organic layers"


@dataclass
class _Clause:
    subject: str
    predicates: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if not self.predicates:
            return self.subject
        verb = "were" if self.subject.endswith("layers") else "was"
        return f"{self.subject} {verb} {listed(self.predicates)}"


def describe(actions: Sequence[Action]) -> str:
    """Say what the steps say, and nothing more."""
    return _Writer(actions).write()


class _Writer:
    def __init__(self, actions: Sequence[Action]) -> None:
        added = {
            action.material.label
            for action in actions
            if isinstance(action, Add) and isinstance(action.material, Mixture)
        }
        # A solution that is only made and added is described where it is added.
        added -= {action.on for action in actions}
        self.solutions = {
            a.label: a for a in actions if isinstance(a, MakeSolution) and a.label in added
        }
        self.actions = [
            a for a in actions if not (isinstance(a, MakeSolution) and a.label in added)
        ]
        self.sentences: list[str] = []
        self.clauses: list[_Clause] = []
        self.subject = _MIXTURE

    def write(self) -> str:
        for adds, run in groupby(self.actions, lambda a: isinstance(a, Add) and not a.reverse):
            steps = list(run)
            if adds:
                self._charge([step for step in steps if isinstance(step, Add)])
                continue
            for step in steps:
                self._step(step)
        self._stop()
        return " ".join(self.sentences)

    def _charge(self, adds: list[Add]) -> None:
        if not self.sentences and not self.clauses:
            self._start(adds)
            return
        for how, group in groupby(adds, conditions):
            materials = [add.material for add in group]
            words = listed([self._material(material) for material in materials])
            if all(map(_is_solvent, materials)) and not how and self._may_dilute():
                verb = "dissolved in" if self.subject == "the residue" else "diluted with"
                self._say(f"{verb} {words}")
                continue
            self._stop()
            verb = "were" if len(materials) > 1 else "was"
            self.clauses.append(_Clause(f"{words} {verb} added{how}"))
            self.subject = "the mixture"

    def _may_dilute(self) -> bool:
        return bool(self.sentences) and self.subject in ("the residue", _MIXTURE, "the filtrate")

    def _start(self, adds: list[Add]) -> None:
        """The first charge: a mixture, or a solution to which the rest is added."""
        plain = [isinstance(add.material, Chemical) and not add.dropwise for add in adds]
        plain = [ok and not add.duration for ok, add in zip(plain, adds, strict=True)]
        count = max(1, [*plain, False].index(False))
        first, rest = adds[:count], adds[count:]
        materials = [add.material for add in first]
        held = self._together(materials) if count > 1 else self._material(materials[0])
        held += next(filter(None, map(conditions, first)), "")
        if not rest:
            self.subject = held
            self.clauses.append(_Clause(held))
            return
        groups = [
            listed([self._material(add.material) for add in group]) + how
            for how, group in groupby(rest, conditions)
        ]
        self.clauses.append(_Clause(f"to {held} was added {', followed by '.join(groups)}"))
        self.subject = "the mixture"

    def _step(self, action: Action) -> None:
        if isinstance(action, Yield):
            self._give(action)
        elif isinstance(action, CollectLayer):
            self._collect(action.layer)
        elif isinstance(action, PhaseSeparation):
            self.subject = "the layers"
            self._say("separated")
            self.subject = _ORGANIC
        elif isinstance(action, MakeSolution):
            self._stop()
            self.clauses.append(_Clause(self._solution(action), [f"prepared ({action.label})"]))
        elif words := predicate(action, self._material):
            if action.on:
                self.subject = f"the {action.on}".replace("the solution ", "solution ")
            self._say(words)
            self._move_on(action)

    def _move_on(self, action: Action) -> None:
        """What the next step works on."""
        if isinstance(action, HOLDS) and action.duration:
            self._stop()
            self.subject = _MIXTURE if self._is_charge() else self.subject
        elif isinstance(action, SetTemperature):
            self.subject = "the mixture" if self._is_charge() else self.subject
        elif isinstance(action, Extract | Partition):
            self._stop()
            repeated = isinstance(action, Extract) and action.repetitions > 1
            self.subject = _EXTRACTS if repeated else _ORGANIC
        elif isinstance(action, Concentrate):
            self.subject = "the concentrate" if action.to_volume else "the residue"
        elif isinstance(action, Filter) and action.keep == "precipitate":
            self.subject = "the solid"
        elif isinstance(action, Filter) and self.subject not in (_ORGANIC, _EXTRACTS):
            self.subject = "the filtrate"
        elif isinstance(action, Purify | Recrystallize):
            self.subject = "the product"

    def _is_charge(self) -> bool:
        return self.subject == "the mixture" or not self.subject.startswith("the ")

    def _collect(self, layer: str) -> None:
        if layer == "aqueous" or self.subject != _EXTRACTS:
            known = self.subject == _ORGANIC
            self._stop()
            self.subject = f"the {layer} layer"
            if not known:
                self._say("separated")

    def _say(self, words: str) -> None:
        if self.clauses and self.clauses[-1].subject == self.subject:
            self.clauses[-1].predicates.append(words)
            return
        if len(self.clauses) > 1 or (self.clauses and len(self.clauses[0].predicates) > 1):
            self._stop()
        self.clauses.append(_Clause(self.subject, [words]))

    def _give(self, action: Yield) -> None:
        product = str(action.material or "the product")
        if self.clauses:
            self._stop(f" to give {product}")
        else:
            self.sentences.append(f"This gave {product}.")
        self.subject = "the product"

    def _stop(self, ending: str = "") -> None:
        if self.clauses and self.clauses[0].subject == self.subject and self._is_unsaid():
            self.clauses[0].predicates.append("prepared")
            self.subject = "the mixture"
        if words := ", and ".join(map(str, self.clauses)):
            # A name keeps its case: "n-butanol" and a SMILES mean something else in capitals.
            opening = words.split()[0]
            words = words[0].upper() + words[1:] if self._is_word(opening) else words
            self.sentences.append(f"{words}{ending}".removesuffix(".") + ".")
        self.clauses = []

    def _is_unsaid(self) -> bool:
        return not self.clauses[0].predicates

    @staticmethod
    def _is_word(word: str) -> bool:
        return word.isalpha() and word.islower()

    def _material(self, material: Chemical | Mixture | None) -> str:
        if isinstance(material, Mixture):
            if made := self.solutions.get(material.label):
                return self._solution(made)
            return str(material) if material.label[-1].isdigit() else f"the {material}"
        return str(material or "an unnamed reagent")

    def _solution(self, made: MakeSolution) -> str:
        kind = "suspension" if made.suspension else "solution"
        cooled = f" at {made.temperature}" if made.temperature else ""
        return self._together(made.materials, kind) + cooled

    def _together(self, materials: Sequence[Chemical | Mixture | None], kind: str = "") -> str:
        solvents = [self._material(item) for item in materials if _is_solvent(item)]
        solutes = [self._material(item) for item in materials if not _is_solvent(item)]
        if not (solvents and solutes):
            return f"a mixture of {listed([self._material(item) for item in materials])}"
        kind = kind or ("solution" if len(solutes) == 1 else "mixture")
        return f"a {kind} of {listed(solutes)} in {listed(solvents)}"


def _is_solvent(material: Chemical | Mixture | None) -> bool:
    if not isinstance(material, Chemical) or material.quantity("mmol"):
        return False
    return substances_from(None).resolve(material).is_solvent
