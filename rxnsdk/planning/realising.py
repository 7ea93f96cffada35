"""From drafted steps to a plan's own: stocks get vessels, and pours become commands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from rxnsdk.chemistry import Substances
from rxnsdk.planning.doses import Dose, listed
from rxnsdk.planning.drafts import Draft, Drafted, Pour
from rxnsdk.planning.liquids import Liquids
from rxnsdk.planning.merging import Joint
from rxnsdk.planning.stocks import Stocks
from rxnsdk.planning.strokes import Strokes, equal_parts
from rxnsdk.plans import Lab, Return, Step
from rxnsdk.plans import commands as do

_MIXING_STROKES = 10
_MIXING_STROKE_S = 4

Round = list[Drafted]
"""Commands of one kind that several reactions take side by side."""


class Realiser:
    """Shares the deck's stocks and tips among all reactions."""

    def __init__(self, lab: Lab, table: Substances, drafts: Sequence[Draft]) -> None:
        self._lab = lab
        self.vessels = {vessel.id: vessel for draft in drafts for vessel in draft.vessels}
        self._liquids = Liquids(lab, table)
        self.stocks = Stocks(self._liquids, self.vessels)
        self._strokes = Strokes(self._liquids, self.stocks, self.vessels)

    def lab(self) -> Lab:
        """The lab, with a class for every liquid that the steps pipette."""
        return self._lab.model_copy(update={"liquid_classes": self._liquids.classes})

    def steps(self, joints: Sequence[Joint]) -> list[Step]:
        """The plan's steps, and one more wherever stocks that waited capped are opened."""
        rounds = [list(self._rounds(joint)) for joint in joints]
        for joint, own, opened_at in zip(joints, rounds, self._openings(joints), strict=True):
            for pours in filter(None, map(_pours, own)):
                gang = self._strokes.gang_for(pours) if self._pipettes(joint) else None
                for pour in (pour for pour in pours if isinstance(pour.source, Dose)):
                    pipette = self._liquids.pipette_for(pour) if self._pipettes(joint) else None
                    self.stocks.note(pour, gang or pipette, opened_at)
        self.stocks.place()
        steps = []
        for index, (joint, own) in enumerate(zip(joints, rounds, strict=True)):
            if capped := self.stocks.capped_until.get(index):
                steps.append(self._opening(joint, capped))
            first = joint.first
            steps.append(
                Step(
                    reactions=tuple(joint.members),
                    action=first.action,
                    by=first.by,
                    instruction=joint.instruction,
                    commands=tuple(c for each in own for c in self._commands(each, joint)),
                    reason=first.reason,
                    remedy=first.remedy,
                    code=first.code,
                    returns=tuple(b for step in joint.members.values() for b in step.returns),
                    ahead=first.ahead,
                    urgent=any(step.urgent for step in joint.members.values()),
                )
            )
        return steps

    def _pipettes(self, joint: Joint) -> bool:
        return joint.first.by == "robot" and self._lab.deck is not None

    def _openings(self, joints: Sequence[Joint]) -> Iterator[int]:
        """For each step, the one before which its stocks are opened.

        A stock that stood open through a long hold would have evaporated, so the visit that
        follows one opens fresh stocks.
        """
        opened_at, open_s, started, visited = 0, 0.0, False, False
        for index, joint in enumerate(joints):
            step = joint.first
            if step.by == "robot" and visited and open_s > self._lab.limits.open_hold_s:
                opened_at, open_s = index, 0
            yield opened_at
            started |= step.by == "robot"
            if started and not step.ahead:
                visited = step.by == "operator"
                open_s += sum(getattr(c, "duration_s", None) or 0 for c in step.commands)

    def _opening(self, before: Joint, stocks: list[str]) -> Step:
        vessels = [self.vessels[name] for name in stocks]
        room_c = self._lab.defaults.room_temperature_c
        return Step(
            reactions=tuple(before.members),
            action=None,
            by="operator",
            instruction=f"Take the caps off {listed([f'{v.label} ({v.place})' for v in vessels])}.",
            commands=(do.Cap(vessels=tuple(stocks), state="open"),),
            reason="these stocks waited capped",
            returns=tuple(
                Return(
                    vessel=v.id,
                    place=v.place,
                    volume_ml=v.load_ml,
                    temperature_c=room_c,
                    cap="open",
                )
                for v in vessels
            ),
        )

    def _rounds(self, joint: Joint) -> Iterator[Round]:
        for commands in joint.rounds():
            pours = _pours(commands)
            if self._pipettes(joint) and any(pour.slow_s for pour in pours):
                yield from self._metered(pours)
            else:
                yield commands

    def _metered(self, pours: list[Pour]) -> Iterator[Round]:
        """A slow addition as portions, with shaking between them: no tip enters a moving vial."""
        portions = [
            [
                replace(pour, volume_ml=volume_ml)
                for volume_ml in equal_parts(pour.volume_ml, self._liquids.portions(pour))
            ]
            for pour in pours
        ]
        rounds = [[pour for pour in each if pour] for each in zip_longest(*portions)]
        gap_s = round(max(pour.slow_s or 0 for pour in pours) / max(len(rounds) - 1, 1), 1)
        rack = self._strokes.rack_of(pours[0].destination)
        module = self._lab.module_under(rack) if rack and "mix" in self._lab.commands else None
        gap: Drafted = do.Wait(duration_s=gap_s)
        if module and module.shakes(None):
            vessels = tuple(pour.destination for pour in pours)
            rpm = module.nearest_rpm(self._lab.defaults.shake_rpm)
            gap = do.Mix(vessels=vessels, duration_s=gap_s, module=module.id, rpm=rpm)
        for number, each in enumerate(rounds):
            yield from [[gap], list(each)] if number else [list(each)]

    def _commands(self, commands: Round, joint: Joint) -> Iterator[do.Command]:
        pours = _pours(commands)
        if pours and self._pipettes(joint):
            yield from self._pipetted(pours)
        elif pours:
            yield from map(self._poured, pours)
        else:
            plain = [command for command in commands if not isinstance(command, Pour)]
            yield from _joined(plain, as_one=joint.first.by == "robot")

    def _pipetted(self, pours: list[Pour]) -> Iterator[do.Command]:
        for side in dict.fromkeys((pour.layer, pour.position) for pour in pours):
            alike = [pour for pour in pours if (pour.layer, pour.position) == side]
            for moves in self._strokes.moves(alike):
                if isinstance(moves, do.ReplaceTips):
                    yield moves
                elif alike[0].kind == "mix":
                    yield do.Mix(
                        vessels=tuple(move.source for move in moves),
                        duration_s=_MIXING_STROKES * _MIXING_STROKE_S,
                        moves=moves,
                        repetitions=_MIXING_STROKES,
                    )
                elif layer := alike[0].layer:
                    yield do.Separate(moves=moves, layer=layer, position=alike[0].position)
                else:
                    yield do.Transfer(moves=moves, dropwise=alike[0].dropwise)

    def _poured(self, pour: Pour) -> do.Command:
        source, volume_ml = self.stocks.source_of(pour), pour.volume_ml
        if pour.solid:
            return do.WashSolid(
                vessel=pour.solid, source=source, volume_ml=volume_ml, filtrate=pour.destination
            )
        move = do.Move(source=source, destination=pour.destination, volume_ml=volume_ml)
        return do.Transfer(moves=(move,), dropwise=pour.dropwise, duration_s=pour.slow_s)


def _pours(commands: Round) -> list[Pour]:
    return [command for command in commands if isinstance(command, Pour)]


def _joined(commands: list[do.Command], *, as_one: bool) -> Iterator[do.Command]:
    """Commands that differ only in their vessels, as one. The wells of a rack wait together."""
    if len(commands) == 1:
        yield commands[0]
        return
    joined: dict[object, list[do.Command]] = {}
    for number, command in enumerate(commands):
        shared = isinstance(command, do.Heat | do.Mix | do.Cap | do.Confirm | do.Wait)
        ignored = ("vessels", "ramp_s") if as_one else ("vessels",)
        key = tuple(v for k, v in command if k not in ignored) if shared else number
        joined.setdefault(key, []).append(command)
    for first, *others in joined.values():
        if others and not isinstance(first, do.Wait):
            vessels = (name for each in (first, *others) for name in do.vessels_of(each))
            first = first.model_copy(update={"vessels": tuple(dict.fromkeys(vessels))})
        yield first
