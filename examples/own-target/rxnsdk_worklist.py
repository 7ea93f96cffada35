"""A target from another package: the whole plan as a worklist of moves, holds and pauses."""

import json

import rxnsdk
from rxnsdk.targets import Adapter


def write(plan: rxnsdk.Plan) -> str:
    lines: list[dict[str, object]] = []
    for number, step in enumerate(plan.steps):
        if step.by != "robot":
            lines.append({"step": number, "pause": step.instruction})
            continue
        for command in step.commands:
            if command.type == "transfer":
                lines += [
                    {
                        "step": number,
                        "from": str(plan.vessel(move.source).place),
                        "to": str(plan.vessel(move.destination).place),
                        "ml": move.volume_ml,
                    }
                    for move in command.moves
                ]
            else:  # Pass on what you do not translate: a target must never drop a command.
                lines.append({"step": number, "command": command.model_dump(mode="json")})
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


ADAPTER = Adapter(write=write, suffix=".jsonl", lab_kind="pylabrobot")
