"""Following a procedure: what each action meets in its vessel, and what it leaves there."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from rxnsdk.chemistry.amounts import equivalents_of
from rxnsdk.chemistry.phases import (
    charged,
    is_earlier_material,
    is_hold,
    limiting_reactant,
    workup_flags,
)
from rxnsdk.chemistry.pot import DESTROYED_BY_REDUCER, DESTROYED_BY_WATER, Meeting, Pot
from rxnsdk.chemistry.reagent import Reagent
from rxnsdk.chemistry.substance import Substance
from rxnsdk.chemistry.table import Substances
from rxnsdk_actions import (
    PH,
    Action,
    Addition,
    Chemical,
    Concentrate,
    Conditioning,
    Degas,
    DrySolid,
    DrySolution,
    Filter,
    Isolation,
    LayerSeparation,
    MakeSolution,
    Microwave,
    Mixture,
    NoAction,
    Procedure,
    Purify,
    Quantity,
    Quench,
    Recrystallize,
    Reflux,
    Separation,
    Yield,
)
from rxnsdk_actions.values import parts_of

_ABOVE_AMBIENT_BAR = 1.3
_INERT = re.compile(r"(?i)nitrogen|argon|helium|inert|\bN2\b|\bAr\b")
_NO_GAS = re.compile(r"(?i)\bair\b|vacu|reduced")
_SAME = re.compile(r"(?i)\b(?:same|this|that)\b")
_COLD_WORDS = re.compile(r"(?i)\bice\b|cold|cool|chill|freez|refrigerat|fridge|liquid nitrogen")
_A_LITTLE = re.compile(r"(?i)\bcat(?:alytic|\b)|drop|trace")


@dataclass(frozen=True)
class Stage:
    """The state of the vessel at one action."""

    hazards: frozenset[str] = frozenset()
    """What a lab must be fit for to do this step."""
    lasting: frozenset[str] = frozenset()
    """What is still in the vessel after it."""
    meetings: tuple[Meeting, ...] = ()
    forms_gas: bool = False
    temperature_c: float | None = None
    """None at room temperature, or where there is no figure."""
    solvents: tuple[Substance, ...] = ()
    """Those that make up much of the volume."""
    refluxing: bool = False
    atmosphere: str | None = None
    sealed: bool = False
    workup: bool = False
    quenches: bool = False
    product_in: Literal["organic", "aqueous"] | None = "organic"
    unmeasured: tuple[Chemical, ...] = ()
    """Reactants, reagents and catalysts that have no amount."""

    @property
    def boiling_c(self) -> float | None:
        """The lowest boiling point among the solvents."""
        return min((s.boiling_c for s in self.solvents if s.boiling_c is not None), default=None)


def follow(procedure: Procedure, table: Substances) -> tuple[Stage, ...]:
    """One stage for each action. A hazard stays with its vessel until something removes it."""
    bench = _Bench(procedure, table)
    flags = workup_flags(procedure.actions, table)
    return tuple(map(bench.stage, procedure.actions, flags))


class _Bench:
    def __init__(self, procedure: Procedure, table: Substances) -> None:
        self.procedure, self.table = procedure, table
        self.main = Pot()
        self.labelled: dict[str, Pot] = {}
        self.product_in: Literal["organic", "aqueous"] | None = "organic"

    def stage(self, action: Action, workup: bool) -> Stage:
        parts = [self._step(part, workup) for part in action.expand() or (action,)]
        if len(parts) == 1:
            return parts[0]
        return replace(
            parts[-1],
            hazards=frozenset().union(*(part.hazards for part in parts)),
            meetings=tuple(meeting for part in parts for meeting in part.meetings),
            forms_gas=any(part.forms_gas for part in parts),
            unmeasured=tuple(chemical for part in parts for chemical in part.unmeasured),
        )

    def _step(self, action: Action, workup: bool) -> Stage:
        if isinstance(action, NoAction | Yield):
            return Stage(lasting=self.main.lasting(), workup=workup, product_in=self.product_in)
        pot = self._pot_for(action)
        hazards, was_used = set(pot.lasting()), pot.used
        reactive = pot.hazards & (DESTROYED_BY_WATER | DESTROYED_BY_REDUCER)
        self._set_conditions(action, pot)
        meetings = self._put_in(action, pot, hazards, workup)
        refluxing = isinstance(action, Reflux) or "reflux" in _temperature_words(action)
        stage = Stage(
            meetings=tuple(meetings),
            forms_gas=pot.gassing,
            temperature_c=pot.temperature_c,
            solvents=pot.bulk_solvents(),
            refluxing=refluxing,
            atmosphere=pot.atmosphere,
            sealed=pot.sealed,
            workup=workup,
            quenches=isinstance(action, Quench) or bool(workup and reactive - pot.hazards),
            unmeasured=tuple(
                c for c in charged(action) if self._lacks(c, action, workup, was_used)
            ),
        )
        boiling, temperature = stage.boiling_c, pot.temperature_c
        if pot.sealed and (refluxing or (boiling and temperature and temperature > boiling)):
            pot.pressurised = True
        hazards |= pot.lasting()
        self._take_out(action, pot)
        if isinstance(action, PH):
            self.product_in = None
        return replace(
            stage, hazards=frozenset(hazards), lasting=pot.lasting(), product_in=self.product_in
        )

    def _pot_for(self, action: Action) -> Pot:
        if isinstance(action, MakeSolution):
            self.labelled[action.label] = Pot()
            return self.labelled[action.label]
        pot = self.labelled.get(action.on or "", self.main)
        if not self.main.used or isinstance(action, Separation | Isolation):
            self.main = pot
        self.labelled |= dict.fromkeys(action.makes(), pot)
        return pot

    def _set_conditions(self, action: Action, pot: Pot) -> None:
        if isinstance(action, Addition):
            pot.sealed = False
        if not isinstance(action, Addition | MakeSolution | Conditioning):
            return
        words = _temperature_words(action)
        if isinstance(action, Reflux):
            pot.temperature_c = None
        if action.temperature and action.temperature.value is not None:
            ends = (action.temperature.value, action.temperature.upper or action.temperature.value)
            pot.temperature_c = min(ends) if min(ends) < 15 else max(ends)
        elif words and not _SAME.search(words):
            pot.temperature_c = 0 if _COLD_WORDS.search(words) else None
        gas = action.atmosphere or ("inert gas" if isinstance(action, Degas) else None)
        if gas and not _NO_GAS.search(gas):
            pot.atmosphere = gas
            if not _INERT.search(gas):
                pot.hazards |= self.table.resolve(gas).hazards | {"reactive-gas"}
            pot.gas_hazard = "inert-gas" if _INERT.search(gas) else "reactive-gas"
        if isinstance(action, Conditioning):
            bar = action.pressure.value if action.pressure else None
            pot.sealed |= action.sealed or isinstance(action, Microwave)
            if words and (pot.temperature_c or 0) < 35:
                pot.pressurised = False
            pot.pressurised |= isinstance(action, Microwave) or (bar or 0) > _ABOVE_AMBIENT_BAR
            pot.held |= is_hold(action)

    def _put_in(self, action: Action, pot: Pot, hazards: set[str], workup: bool) -> list[Meeting]:
        meetings = []
        for mixture in parts_of(action, Mixture):
            other = self.labelled.get(mixture.label, pot)
            if other is not pot:
                hazards |= other.lasting()
                wet = any(s.name == "water" for s in other.solvents) and not other.hazards
                meetings += pot.pour_in(other)
                if wet and workup:
                    pot.destroy(DESTROYED_BY_WATER)
                if other is self.main:
                    self.main = pot
                if not mixture.quantities:
                    self.labelled[mixture.label] = pot
        if isinstance(action, Purify):  # its eluent never meets the reaction
            return meetings
        for chemical in action.all_chemicals():
            reagent, ml = self.table.resolve(chemical), self.table.amounts(chemical).ml
            destroyed = _destroyed_by(reagent, action, settled=workup or pot.held)
            stays = not isinstance(action, Separation | DrySolution) or reagent.is_solvent
            meetings += pot.add(reagent, ml.value if ml else None, stays=stays)
            hazards |= reagent.hazards | pot.hazards
            pot.destroy(destroyed - reagent.hazards)
            if "cold" in reagent.tags:
                pot.temperature_c = -78
            if "inert-gas" in reagent.hazards:
                pot.gas_hazard = "inert-gas"
            elif workup and reagent.is_aqueous and pot.gas_hazard == "inert-gas":
                pot.atmosphere = pot.gas_hazard = None
        return meetings

    def _take_out(self, action: Action, pot: Pot) -> None:
        if isinstance(action, Separation | Isolation):
            pot.open()
            pot.hazards.discard("reactive-gas")
        if isinstance(action, LayerSeparation) and any(action.all_chemicals()):
            pot.wash_out()
        kept_solid = isinstance(action, Filter) and action.keep == "precipitate"
        if isinstance(action, Concentrate | DrySolid | Purify) or kept_solid:
            if not (isinstance(action, Concentrate) and action.to_volume):
                pot.evaporate()
        elif isinstance(action, DrySolution):
            pot.solvents = {s: ml for s, ml in pot.solvents.items() if s.name != "water"}
        if isinstance(action, Purify | Recrystallize | DrySolution):
            pot.purify()

    def _lacks(self, chemical: Chemical, action: Action, workup: bool, used: bool) -> bool:
        reagent = self.table.resolve(chemical)
        if any(chemical.quantity(unit) for unit in ("g", "mL", "mmol", "drop")):
            return False
        if equivalents_of(chemical) and self._has_limiting:
            return False
        if isinstance(action, PH) or getattr(action, "until", None) or reagent.state == "gas":
            return False
        if is_earlier_material(chemical) and (used or self.main.used):
            return False
        if reagent.is_solvent:
            words = " ".join([chemical.name, *(q.text for q in chemical.quantities)])
            return not workup and bool(_A_LITTLE.search(words) or equivalents_of(chemical))
        # In a work-up, the operator adds what has no amount by eye.
        return not (workup or reagent.is_aid)

    @cached_property
    def _has_limiting(self) -> bool:
        return limiting_reactant(self.procedure, self.table) is not None


def _temperature_words(action: Action) -> str:
    temperature = getattr(action, "temperature", None)
    return temperature.text.casefold() if isinstance(temperature, Quantity) else ""


def _destroyed_by(reagent: Reagent, action: Action, *, settled: bool) -> frozenset[str]:
    """Water that only dissolves a reagent, before the reaction, does not quench it."""
    if not (settled or isinstance(action, Quench)):
        return frozenset()
    destroyed: frozenset[str] = frozenset()
    if reagent.is_aqueous or (isinstance(action, Quench) and "protic" in reagent.tags):
        destroyed |= DESTROYED_BY_WATER
    return destroyed | DESTROYED_BY_REDUCER if "sulfite" in reagent.tags else destroyed
