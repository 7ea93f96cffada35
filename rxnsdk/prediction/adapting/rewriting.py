"""A precedent's steps, with the query's compounds in place of its own."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rxnsdk.prediction.adapting.consensus import Candidate
from rxnsdk.prediction.adapting.dosing import Doser, is_liquor, share_of
from rxnsdk.prediction.linking import PARTICULAR
from rxnsdk.prediction.molecules import molar_mass
from rxnsdk.prediction.outlines import is_current_mixture, is_late, is_reusable
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.steps import used_chemicals, with_chemicals
from rxnsdk_actions import (
    Action,
    Add,
    Addition,
    Chemical,
    Concentrate,
    DrySolid,
    InvalidAction,
    MakeSolution,
    Mixture,
    NonStep,
    Partition,
    Purify,
    Yield,
)

CHROMATOGRAPHY = Purify(method="column chromatography", sorbent=Chemical("silica gel"))
MAX_DISTILLED_MOLAR_MASS = 280


class Rewriter:
    """Gives the steps of the reaction and of the work-up, and keeps note of what it changed."""

    def __init__(self, actions: Sequence[Action], candidate: Candidate, doser: Doser) -> None:
        self.actions, self.end, self.doser = actions, candidate.outline.end, doser
        match = candidate.match
        self._ours = {(t.smiles, t.late): (ours, t) for ours, t in match.pairs}
        self._ours |= {(t.smiles, t.late): (t, t) for t in match.borrowed}
        self._late = {
            p.smiles for p in candidate.outline.parts if p.late and p not in match.dropped
        }
        self._dropped = {(part.smiles, part.late) for part in match.dropped}
        self._borrowed = match.borrowed
        self._additions: dict[str, list[Chemical]] = defaultdict(list)
        for index, chemical in used_chemicals(actions):
            if chemical.smiles and not is_late(actions[index], index, self.end):
                self._additions[chemical.smiles].append(chemical)
        self.unplaced = list(match.unplaced)
        self.borrowed: list[str] = []
        self.left_out: list[str] = []
        """Reagents and operations of the precedent that are not carried over."""

    def rewrite(self) -> tuple[list[Action], list[Action]]:
        steps = [self._step(index, action) for index, action in enumerate(self.actions)]
        early, late = steps[: self.end], steps[self.end :]
        return [step for step in early if step], [step for step in late if step]

    def _step(self, index: int, action: Action) -> Action | None:
        if isinstance(action, InvalidAction):
            self.left_out.append("an operation that could not be read")
        if isinstance(action, NonStep | Yield):
            return None
        late = is_late(action, index, self.end)
        changed = with_chemicals(action, lambda chemical: self._chemical(chemical, late=late))
        needed = ("first", "second") if isinstance(action, Partition) else ("material",)
        if any(getattr(action, f, None) and not getattr(changed, f) for f in needed):
            return None
        if isinstance(action, Add) and not action.material:
            return None
        return self._impersonal(changed)

    def _chemical(self, chemical: Chemical, *, late: bool) -> Chemical | None:
        if not chemical.smiles:
            return self._stranger(chemical, late=late)
        ours, theirs = self._ours.get((chemical.smiles, late), (None, None))
        if late and chemical.smiles in self._late:
            reagent = self.doser.table.resolve(chemical)
            if reagent.known or not PARTICULAR.search(chemical.name):
                return self.doser.carried(chemical, ours or self._own(chemical.smiles))
        if late or ours is None or theirs is None:
            if (chemical.smiles, late) in self._dropped and self._is_reagent(chemical):
                self.left_out.append(chemical.name)
            return None
        additions = self._additions[chemical.smiles]
        share = 1 / len(additions) if is_liquor(ours) else share_of(chemical, additions)
        if not share:
            return None
        if is_liquor(ours) and not is_liquor(theirs) and chemical is not additions[0]:
            return None
        dosed = self.doser.in_place_of(chemical, ours, theirs, share)
        if ours in self._borrowed:
            self.borrowed.append(dosed.name)
        return dosed

    def _own(self, smiles: str) -> Part | None:
        return next((part for part in self.doser.query.parts if part.smiles == smiles), None)

    def _is_reagent(self, chemical: Chemical) -> bool:
        reagent = self.doser.table.resolve(chemical)
        return reagent.known and not reagent.is_solvent

    def _stranger(self, chemical: Chemical, *, late: bool) -> Chemical | None:
        """A chemical with no structure: an everyday one, or a substrate that was not recognised."""
        if is_reusable(chemical, late=late):
            return self.doser.carried(chemical)
        waiting = [p for p in self.unplaced if p.function == SUBSTRATE and not is_liquor(p)]
        if waiting and not late:
            self.unplaced.remove(waiting[0])
            return self.doser.fresh(waiting[0])
        if not is_current_mixture(chemical):
            self.left_out.append("a chemical that could not be identified")
        return None

    def _impersonal(self, action: Action) -> Action:
        """Without what was observed of the precedent's own product, such as its boiling point."""
        update: dict[str, Any] = {"sentence": 0, "span": None}
        update |= {name: None for name in ("until", "vessel") if name in action.__dict__}
        if isinstance(action, Purify):
            heavy = molar_mass(self.doser.query.product) > MAX_DISTILLED_MOLAR_MASS
            if heavy and "distil" in (action.method or ""):
                return CHROMATOGRAPHY
            update |= {"temperature": None, "pressure": None}
        elif isinstance(action, DrySolid):
            update["temperature"] = None  # This product may melt lower.
        elif isinstance(action, Concentrate) and action.to_volume and self.doser.factor != 1:
            update["to_volume"] = None
        elif isinstance(action, Addition) and isinstance(action.material, Mixture):
            update["material"] = Mixture(action.material.label)  # It now holds just one dose.
        return action.model_copy(update=update)


def mend_labels(actions: Sequence[Action]) -> list[Action]:
    """Take out solutions that lost their contents, and what refers to a mixture that is gone."""
    worked_on = {action.on for action in actions}
    made: set[str] = set()
    lone: dict[str, Chemical | Mixture] = {}
    mended = []
    for action in actions:
        if action.on and action.on not in made:
            action = action.model_copy(update={"on": None})
        if isinstance(action, MakeSolution):
            kept = [
                lone.get(item.label, item) if isinstance(item, Mixture) else item
                for item in action.materials
                if isinstance(item, Chemical) or item.label in made or item.label in lone
            ]
            if len(kept) == 1 and action.label not in worked_on:
                lone[action.label] = kept[0]
            if not kept or action.label in lone:
                continue
            action = action.model_copy(update={"materials": tuple(kept)})
        elif isinstance(material := getattr(action, "material", None), Mixture):
            if material.label in lone:
                action = action.model_copy(update={"material": lone[material.label]})
            elif material.label not in made:
                continue
        made.update(action.makes())
        mended.append(action)
    return mended
