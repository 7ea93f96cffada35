"""What is known of one procedure before any scale is chosen: its doses, and what lies ahead."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median

import rxnsdk_actions as act
from rxnsdk.chemistry import Reagent, Stage, Substances, follow, limiting_reactant
from rxnsdk.planning.doses import Dose, Part, measured_part
from rxnsdk.plans import Lab
from rxnsdk_actions import Action, Chemical, Procedure

_ENDS_THE_LAYERS = (act.Filter, act.Isolation, act.Yield)


@dataclass(frozen=True)
class Item:
    """One chemical that an action names. It has no dose if nothing measures it."""

    chemical: Chemical
    reagent: Reagent
    key: str
    dose: Dose | None
    default: str | None = None
    """The lab default that gave its volume."""
    missing: bool = False
    """Whether it needs an amount that only the user can give."""


@dataclass(frozen=True)
class Operation:
    """An action, or one of those that a user's action expands to."""

    position: int
    index: int
    action: Action
    stage: Stage
    items: dict[int, Item] = field(default_factory=dict)
    """By the material's place among the action's own."""


def materials_of(action: Action) -> list[act.Chemical | act.Mixture | None]:
    """What an action puts in, in the order that `overrides` counts it."""
    if isinstance(action, act.MakeSolution):
        return list(action.materials)
    if isinstance(action, act.Partition):
        return [action.first, action.second]
    takes_one = act.Addition | act.Extract | act.Wash | act.Recrystallize | act.Triturate
    return [action.material] if isinstance(action, takes_one) else []


def usable_layer_ml(lab: Lab) -> float:
    """The volume of the shallowest layer that a tip can part in the lab's reaction vessels."""
    racks = lab.racks("reaction")
    return racks[0].ml_per_mm * lab.defaults.layer_mm if racks else 0


class Outline:
    """One reaction's operations in order, each with its doses at the written scale."""

    def __init__(self, name: str, procedure: Procedure, table: Substances, lab: Lab) -> None:
        self.name, self.procedure, self.table, self.lab = name, procedure, table, lab
        pairs = [
            (index, part)
            for index, action in enumerate(procedure.actions)
            for part in action.expand() or (action,)
            if not isinstance(part, act.NoAction)
        ]
        flat = procedure.model_copy(update={"actions": tuple(action for _, action in pairs)})
        self.limiting = limiting_reactant(flat, table)
        self.operations = [
            Operation(position, *pair, stage)
            for position, (pair, stage) in enumerate(zip(pairs, follow(flat, table), strict=True))
        ]
        self.reaction_ml = 0.0
        self.solvent: Part | None = None
        """The first plain solvent of the reaction, which can dilute a dose that is too small."""
        for operation in self.operations:
            self._measure(operation)

    @property
    def stays_in_reactor(self) -> bool:
        """Whether all that is dosed before the work-up ends up together, in the first vessel."""
        charging = (op.action for op in self.operations if not op.stage.workup)
        return not any(
            isinstance(action, act.Separation | act.Isolation)
            or getattr(action, "reverse", False)
            or action.on
            for action in charging
        )

    def after(self, operation: Operation) -> list[Operation]:
        """The operations that follow one."""
        return self.operations[operation.position + 1 :]

    def layers_ahead(self, operation: Operation) -> bool:
        """Whether layers are parted next, with only additions and waits in between."""
        for later in self.operations[operation.position :]:
            if isinstance(later.action, _ENDS_THE_LAYERS):
                return False
            if isinstance(later.action, act.LayerSeparation):
                return not self._rinses_a_solid(later)
        return False

    def is_workup_volume(self, operation: Operation, item: Item) -> bool:
        """Whether a dose is bulk liquid for a separation, whose share of the whole may shrink."""
        if not (item.dose and item.dose.liquid and self.layers_ahead(operation)):
            return False
        if isinstance(operation.action, act.LayerSeparation):
            return True
        # Acid, base or reducer that is used up, and a small quench, must keep their equivalents.
        bulk = item.default or item.dose.volume_ml >= self.reaction_ml
        reacts = item.reagent.acidity or item.reagent.tags & {"sulfite", "reducer"}
        plain = item.reagent.is_solvent or (item.reagent.is_wash and not reacts)
        adds = isinstance(operation.action, act.Add | act.Quench)
        return bool(adds and operation.stage.workup and bulk and plain)

    def typical_workup_ml(self) -> float | None:
        """The median of the work-up's bulk volumes, of those that the text gives."""
        volumes = [
            item.dose.volume_ml
            for operation, item in self.items()
            if item.dose and not item.default and self.is_workup_volume(operation, item)
        ]
        return median(volumes) if volumes else None

    def items(self) -> Iterator[tuple[Operation, Item]]:
        """Every chemical that goes in, with its operation."""
        return ((op, item) for op in self.operations for item in op.items.values())

    def _rinses_a_solid(self, operation: Operation) -> bool:
        earlier = (op.action for op in reversed(self.operations[: operation.position]))
        before = next((action for action in earlier if not isinstance(action, act.Wash)), None)
        return isinstance(operation.action, act.Wash) and isinstance(before, _ENDS_THE_LAYERS)

    def _measure(self, operation: Operation) -> None:
        materials = materials_of(operation.action)
        for place, chemical in enumerate(materials):
            if not isinstance(chemical, Chemical):
                continue
            key = f"{operation.index}.amount" + (f".{place}" if len(materials) > 1 else "")
            item = operation.items[place] = self._item(operation, chemical, key)
            if item.dose and not operation.stage.workup:
                self.reaction_ml += item.dose.volume_ml
                if self.solvent is None and item.reagent.is_solvent and item.dose.liquid:
                    self.solvent = item.dose.carrier

    def _item(self, operation: Operation, chemical: Chemical, key: str) -> Item:
        reagent = self.table.resolve(chemical)
        amounts = self.table.amounts(
            chemical,
            limiting_mmol=self.limiting.mmol if self.limiting else None,
            drop_ml=self.lab.defaults.drop_ml,
        )
        ml, g, mmol = (q.value if q else None for q in (amounts.ml, amounts.g, amounts.mmol))
        if amounts.ml and reagent.state == "solid" and amounts.ml.origin == "derived":
            ml = None
        default = "drop_ml" if ml and chemical.quantity("drop") else None
        missing = chemical in operation.stage.unmeasured
        written = any(q.dimension in ("equivalents", "parts") for q in chemical.quantities)
        if not (ml or g or mmol or missing or written) and self._takes_a_default(
            operation, reagent
        ):
            default, ml = self._default_volume(operation)
        part = measured_part(reagent, self.table.describe(chemical), key, ml=ml, g=g, mmol=mmol)
        dose = Dose((part,)) if part else None
        return Item(chemical, reagent, key, dose, default, missing or (written and not dose))

    def _takes_a_default(self, operation: Operation, reagent: Reagent) -> bool:
        action = operation.action
        by_eye = isinstance(action, act.PH | act.Recrystallize) or getattr(action, "until", None)
        rinse = isinstance(action, act.LayerSeparation | act.Triturate) and reagent.state != "solid"
        return not by_eye and (reagent.is_wash or reagent.is_solvent or rinse)

    def _default_volume(self, operation: Operation) -> tuple[str, float]:
        defaults, action = self.lab.defaults, operation.action
        if isinstance(action, act.Wash | act.Triturate):
            return "wash_volumes", defaults.wash_volumes * self.workup_ml()
        if isinstance(action, act.LayerSeparation):
            return "extraction_volumes", defaults.extraction_volumes * self.workup_ml()
        if operation.stage.workup:
            return "dilution_volumes", defaults.dilution_volumes * self.workup_ml()
        if self.limiting and self.limiting.mmol:
            return "concentration_mol_l", self.limiting.mmol / defaults.concentration_mol_l
        return "solvent_ml", defaults.solvent_ml

    def workup_ml(self) -> float:
        """The reaction's volume or, if that is too shallow to draw from, that of a usable layer."""
        return max(self.reaction_ml, usable_layer_ml(self.lab)) or self.lab.defaults.solvent_ml
