"""Filling what the precedent leaves open: places for other compounds, a time, a work-up."""

from collections.abc import Iterable

from rxnsdk.prediction.adapting import doses
from rxnsdk.prediction.adapting.consensus import Custom
from rxnsdk.prediction.adapting.dosing import Doser, is_liquor
from rxnsdk.prediction.adapting.matching import may_be_workup
from rxnsdk.prediction.adapting.rewriting import CHROMATOGRAPHY
from rxnsdk.prediction.parts import SUBSTRATE, Part
from rxnsdk.prediction.steps import CHARGES, HOLDS, used_chemicals
from rxnsdk_actions import (
    Action,
    Add,
    Chemical,
    CollectLayer,
    Concentrate,
    Conditioning,
    DrySolution,
    Duration,
    Extract,
    Filter,
    Isolation,
    LayerSeparation,
    MakeSolution,
    Mixture,
    Quench,
    Recrystallize,
    Reflux,
    Separation,
    SetTemperature,
    Stir,
    Temperature,
    Triturate,
    Wash,
)

ROOM = Temperature("room temperature")
WORKUP_ML_PER_MMOL = 5.0

_EXTRACTANTS = ("solvent/chlorinated", "solvent/hydrocarbon")
_OTHER_EXTRACTANTS = ("CCOC(C)=O", "CCOCC", "COC(C)(C)C", "CC(=O)OC(C)C", "CC(C)OC(C)C")
_DESICCANTS = ("O=S(=O)([O-])[O-].[Na+].[Na+]", "O=S(=O)([O-])[O-].[Mg+2]")
_USUAL_WASHES = ("O=C([O-])O.[Na+]", "[Cl-].[NH4+]", "O=C(O)CC(O)(CC(=O)O)C(=O)O")


class Completer:
    """Edits the reaction's steps and the work-up's, and lists each gap that it filled."""

    def __init__(self, early: list[Action], late: list[Action], doser: Doser, custom: Custom):
        self.early, self.late, self.doser, self.custom = early, late, doser, custom
        self.filled: list[str] = []

    def complete(self, unplaced: Iterable[Part]) -> list[Action]:
        for_workup = []
        for part in sorted(unplaced, key=lambda part: not is_liquor(part)):
            self.filled.append(f"the place and amount of {self.doser.query.name(part.smiles)}")
            if self._belongs_to_workup(part):
                for_workup.append(part)
            elif part.function != "hydrogen" and part.function != "gas":
                self._charge(part)
            else:
                self._hold_under(part)
        self._ensure_hold()
        self._respect_boiling()
        if not any(isinstance(step, Separation | Isolation) for step in self.late):
            self.filled.append("the work-up")
            self.late += [self._water(), *self._extraction(), CHROMATOGRAPHY]
        for part in for_workup:
            self._work_up_with(part)
        return self.early + self.late

    def _belongs_to_workup(self, part: Part) -> bool:
        if not may_be_workup(part):
            return False
        if is_liquor(part) and part.function != "water" and not self._solvents():
            return False
        if (usual := self.custom.in_workup(part)) is not None:
            return usual
        # A second solvent does no harm in the work-up, and may destroy a reagent before it.
        second = is_liquor(part) and (part.function == "water" or bool(self._solvents()))
        return second or part.function == "salt" or part.smiles in _USUAL_WASHES

    def _solvents(self) -> list[Chemical]:
        chemicals = (chemical for _, chemical in used_chemicals(self.early))
        return [
            c
            for c in chemicals
            if self.doser.table.resolve(c).is_solvent and not c.quantity("mmol")
        ]

    def _charge(self, part: Part) -> None:
        add = Add(material=self.doser.fresh(part))
        charges = [n for n, step in enumerate(self.early) if isinstance(step, Add)]
        if not charges:
            self.early.insert(0, add)
        elif is_liquor(part):
            self.early.insert(charges[0] + 1, add)
        elif part.function == SUBSTRATE and self.doser.substrates[:1] == [part]:
            self.early.insert(self._after_first_charge(), add)
        else:
            last = max(n for n, step in enumerate(self.early) if isinstance(step, CHARGES))
            self.early.insert(last + 1, add)

    def _after_first_charge(self) -> int:
        first = next(n for n, step in enumerate(self.early) if isinstance(step, Add))
        return first + isinstance(getattr(self.early[first], "material", None), Mixture)

    def _hold_under(self, part: Part) -> None:
        gas = self.doser.table.name_of(part.smiles) or self.doser.query.name(part.smiles)
        self._ensure_hold()
        for index, step in enumerate(self.early):
            if isinstance(step, HOLDS):
                self.early[index] = step.model_copy(update={"atmosphere": gas})

    def _ensure_hold(self) -> None:
        """The mixture is held for a time once everything is in, at a temperature that is known."""
        steps = self.early
        charged = max((n for n, step in enumerate(steps) if isinstance(step, CHARGES)), default=-1)
        holds = [n for n in range(charged + 1, len(steps)) if isinstance(steps[n], HOLDS)]
        if not holds:
            holds = [len(steps)]
            steps.append(Stir())
        if not any(getattr(steps[n], "duration", None) for n in holds):
            self.filled.append("the reaction time")
            time = Duration("16 hours" if self.custom.takes_long() else "2 hours")
            steps[holds[-1]] = steps[holds[-1]].model_copy(update={"duration": time})
        if not any(isinstance(s, Reflux) or getattr(s, "temperature", None) for s in steps):
            self.filled.append("the temperature")
            steps[holds[-1]] = steps[holds[-1]].model_copy(update={"temperature": ROOM})

    def _respect_boiling(self) -> None:
        """An open vessel of this reaction's solvent may not reach the precedent's temperature."""
        points = [self.doser.table.resolve(solvent).boiling_c for solvent in self._solvents()]
        boiling = max((point for point in points if point is not None), default=None)
        for index, step in enumerate(self.early):
            if not isinstance(step, Stir | SetTemperature) or boiling is None or _is_closed(step):
                continue
            if step.temperature and (step.temperature.value or 0) > boiling:
                self.filled.append(
                    f"reflux in place of {step.temperature}, which the solvent cannot reach"
                )
                self.early[index] = Reflux(duration=step.duration, atmosphere=step.atmosphere)

    def _work_up_with(self, part: Part) -> None:
        name = self.doser.query.name(part.smiles)
        chemical = Chemical(name, smiles=part.smiles)
        if part.smiles in _DESICCANTS:
            self._ensure_extraction()
            if not self._swap(DrySolution, "desiccant", chemical):
                self._wash(DrySolution(desiccant=chemical), Filter(keep="filtrate"))
        elif part.smiles == "O" or not is_liquor(part):
            self._ensure_extraction()
            words = name if part.smiles == "O" or "aq" in name else f"aqueous {name}"
            self._wash(Wash(material=Chemical(words, self._portion(), smiles=part.smiles)))
        else:
            extracts = part.function in _EXTRACTANTS or part.smiles in _OTHER_EXTRACTANTS
            if not (extracts and self._swap(Extract, "material", chemical)) and not self._swap(
                Recrystallize | Triturate, "material", chemical
            ):
                self.late.append(Recrystallize(material=chemical))

    def _swap(self, kind: object, field: str, chemical: Chemical) -> bool:
        """Put a chemical into the first such step that does not use one of the query's own."""
        own = {part.smiles for part in self.doser.query.parts}
        for index, step in enumerate(self.late):
            old = getattr(step, field, None)
            if isinstance(step, kind) and getattr(old, "smiles", None) not in own:  # type: ignore[arg-type]
                volumes = doses.in_units(old.quantities, "mL") if old else ()
                new = chemical.model_copy(update={"quantities": volumes})
                self.late[index] = step.model_copy(update={field: new})
                return True
        return False

    def _ensure_extraction(self) -> None:
        if not any(_leaves_a_solution(step) for step in self.late):
            at = next(
                (n for n, s in enumerate(self.late) if isinstance(s, Isolation)), len(self.late)
            )
            at += at < len(self.late) and isinstance(self.late[at], Concentrate)
            self.late[at:at] = [self._water(), *self._extraction()]

    def _wash(self, *steps: Action) -> None:
        last = max(n for n, step in enumerate(self.late) if _leaves_a_solution(step))
        at = last + (not isinstance(self.late[last], DrySolution))
        self.late[at:at] = steps

    def _water(self) -> Action:
        return Quench(material=Chemical("water", self._portion(), smiles="O"), dropwise=True)

    def _extraction(self) -> list[Action]:
        solvent = Chemical("ethyl acetate", self._portion(), smiles="CCOC(C)=O")
        return [
            Extract(material=solvent, repetitions=2),
            CollectLayer(layer="organic"),
            DrySolution(desiccant=Chemical("magnesium sulfate", smiles=_DESICCANTS[1])),
            Filter(keep="filtrate"),
            Concentrate(),
        ]

    def _portion(self) -> str:
        return doses.volume(self.doser.mmol * WORKUP_ML_PER_MMOL, 1).text


def _leaves_a_solution(step: Action) -> bool:
    separates = isinstance(step, LayerSeparation) and not isinstance(step, Wash | MakeSolution)
    return separates or isinstance(step, DrySolution)


def _is_closed(step: Conditioning) -> bool:
    return step.sealed or step.pressure is not None
