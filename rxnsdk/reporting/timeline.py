"""The geometry of the run's timeline, and of the vessels' contents step by step."""

import math
from dataclasses import dataclass

from rxnsdk.plans import Run
from rxnsdk.plans.run import VesselState
from rxnsdk.reporting import figures
from rxnsdk.reporting.commands import describe_portion

LEFT, RIGHT = 70, 990
_COLDEST_Y, _HOTTEST_Y = 84, 20
_LABEL_WIDTH = 72


@dataclass(frozen=True)
class Bar:
    """One step, from `x` for `width`."""

    step: int
    action: int | None
    by: str
    x: float
    width: float
    title: str


@dataclass(frozen=True)
class Timeline:
    """Steps in lanes, under the temperature of the first reaction."""

    bars: list[Bar]
    temperature_points: str
    temperature_ticks: list[tuple[float, str]]
    clock_ticks: list[tuple[float, str]]
    visits: list[tuple[str, list[int], bool]]
    """When the operator is needed, for which steps, and whether it cannot wait."""


def timeline_of(run: Run) -> Timeline | None:
    """Widths follow the logarithm of time, or a night's stirring would hide every other step."""
    if not run.timeline:
        return None
    steps = run.plan.steps
    weights = [1 + math.log10(1 + (m.end_s - m.start_s) / 30) for m in run.timeline]
    unit = (RIGHT - LEFT) / sum(weights)
    bars: list[Bar] = []
    ticks: list[tuple[float, str]] = []
    x: float = LEFT
    for moment, weight in zip(run.timeline, weights, strict=True):
        step = steps[moment.step]
        title = f"Step {moment.step}, {figures.duration(moment.end_s - moment.start_s)}"
        bars.append(Bar(moment.step, step.action, step.by, x, weight * unit, title))
        clock = figures.duration(moment.start_s)
        has_room = not ticks or (x - ticks[-1][0] > _LABEL_WIDTH and clock != ticks[-1][1])
        if has_room and x < RIGHT - _LABEL_WIDTH:
            ticks.append((x, clock))
        x += weight * unit

    starts = {moment.step: figures.duration(moment.start_s) for moment in run.timeline}
    visits = [
        (starts[visit[0]], visit, any(steps[index].urgent for index in visit))
        for visit in run.plan.visits()
        if visit[0] in starts
    ]
    return Timeline(bars, *_temperature_line(run, bars), ticks, visits)


def _temperature_line(run: Run, bars: list[Bar]) -> tuple[str, list[tuple[float, str]]]:
    ambient = run.plan.lab.defaults.room_temperature_c
    followed = _followed(run)
    held, degrees = dict.fromkeys(followed, ambient), []
    for moment in run.timeline:
        held |= {v: state.temperature_c for v, state in moment.vessels.items() if v in followed}
        degrees.append(max(held.values(), key=lambda c: abs(c - ambient), default=ambient))
    low, high = min(ambient, *degrees), max(ambient, *degrees)

    def height(celsius: float) -> float:
        share = (celsius - low) / (high - low) if high > low else 0.3
        return _COLDEST_Y + share * (_HOTTEST_Y - _COLDEST_Y)

    points = [f"{LEFT},{height(ambient):.1f}"]
    for bar, celsius in zip(bars, degrees, strict=True):
        points += [f"{bar.x + bar.width * part:.1f},{height(celsius):.1f}" for part in (0.25, 1)]
    return " ".join(points), [(height(c), figures.temperature(c)) for c in sorted({low, high})]


def _followed(run: Run) -> dict[str, float | None]:
    """The first reaction's own vessels, and the capacity of each that is on the deck."""
    plan = run.plan
    first = plan.reactions[0].id if plan.reactions else None
    return {
        vessel.id: plan.lab.rack(vessel.place.labware).capacity_ml if vessel.place else None
        for vessel in plan.vessels
        if vessel.role != "stock" and vessel.reaction == first
    }


@dataclass(frozen=True)
class Vial:
    """One vessel after one step."""

    label: str
    state: VesselState
    layers: list[tuple[str, float, float]]
    """Each phase's kind, and its top and its height as shares of the vial, from the rim."""
    caption: str
    contents: str


def contents_by_step(run: Run) -> list[tuple[int, list[Vial]]]:
    """The first reaction's vessels, after each step that changes them."""
    followed = _followed(run)
    labels = {vessel.id: vessel.label for vessel in run.plan.vessels}
    fullest = dict.fromkeys(followed, 1e-9)
    for moment in run.timeline:
        for vessel in moment.vessels.keys() & followed.keys():
            fullest[vessel] = max(fullest[vessel], moment.vessels[vessel].volume_ml)
    frames = []
    shown: dict[str, VesselState] = {}
    for moment in run.timeline:
        changed = {v: s for v, s in moment.vessels.items() if v in followed and shown.get(v) != s}
        shown |= changed
        vials = [
            _vial(labels[vessel], state, max(followed[vessel] or 0, fullest[vessel] * 1.15))
            for vessel, state in changed.items()
            if state.volume_ml > 0
        ]
        if vials:
            frames.append((moment.step, vials))
    return frames


def _vial(label: str, state: VesselState, capacity_ml: float) -> Vial:
    layers: list[tuple[str, float, float]] = []
    top = 1.0
    for phase in reversed(state.phases):
        height = min(top, max(phase.volume_ml / capacity_ml, 0.03))  # a trace must still show
        top -= height
        layers.append((phase.kind, top, height))
    amount = ("" if state.volume_known else "≈ ") + figures.volume(state.volume_ml)
    caption = f"{amount}, {figures.temperature(round(state.temperature_c))}"
    return Vial(label, state, layers, caption, ", ".join(map(describe_portion, state.contents)))
