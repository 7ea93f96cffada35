"""How often grounding flags a right value, and how often it catches a wrong one.

    python -m benchmarks.grounding LABELS.jsonl [--show]

Each paragraph's labels go through the engine's own reader and grounding as if a model had
replied with them, with no blank lines to tell the sentences apart. Then, in each labelled
sentence, one value of an unflagged action is altered and the paragraph is grounded again.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from rxnsdk.evaluation.labels import read_labels
from rxnsdk.extraction.generative.api import cues_for
from rxnsdk.extraction.generative.grounding.api import Grounded, ground
from rxnsdk.extraction.generative.grounding.source import Source
from rxnsdk.extraction.generative.grounding.verbs import Lexicon
from rxnsdk.extraction.generative.passages import split_passages
from rxnsdk.extraction.generative.replies import read_reply
from rxnsdk.llm import Reply
from rxnsdk.progress import track
from rxnsdk_actions import Action, Chemical, Procedure, Quantity
from rxnsdk_actions.code_writer import write_code, write_value
from rxnsdk_actions.vocabulary import vocabulary

CLASSES = vocabulary()
LEXICON = Lexicon(CLASSES, cues_for(CLASSES, None))
Value = Chemical | Quantity
Change = Callable[[Value], str | None]


def values_of(action: Action) -> list[Value]:
    return [*action.all_chemicals(), *action.all_quantities()]


def words_of(value: Value) -> str:
    return value.name if isinstance(value, Chemical) else value.text


def ground_code(source: Source, code: str) -> Grounded:
    return ground(source, read_reply(Reply(text=code, finish_reason="stop"), CLASSES))


def flagged(grounded: Grounded) -> set[int | None]:
    return {f.action for f in grounded.findings if f.code == "ungrounded-value"}


def change_a_digit(words: str, random: Random) -> str | None:
    digits = [match.start() for match in re.finditer(r"\d", words)]
    if not digits:
        return None
    at = random.choice(digits)
    return words[:at] + random.choice([d for d in "123456789" if d != words[at]]) + words[at + 1 :]


def is_rival(value: Value, other: Value) -> bool:
    """Whether `other` could stand in its place, and would mean something else."""
    if isinstance(value, Quantity) and isinstance(other, Quantity):
        return value.unit == other.unit and value.value != other.value
    return isinstance(value, Chemical) and isinstance(other, Chemical)


def alterations(names: Sequence[str], near: Sequence[Value], random: Random) -> dict[str, Change]:
    def digit(kind: type) -> Change:
        return lambda v: change_a_digit(words_of(v), random) if isinstance(v, kind) else None

    def swap(kind: type) -> Change:
        def pick(value: Value) -> str | None:
            others = [words_of(other) for other in near if is_rival(value, other)]
            return random.choice(others) if others and isinstance(value, kind) else None

        return pick

    return {
        "A digit of a quantity changed": digit(Quantity),
        "A digit of a name changed": digit(Chemical),
        "A name replaced by one from the corpus": (
            lambda value: random.choice(names) if isinstance(value, Chemical) else None
        ),
        "A quantity replaced by another of its paragraph": swap(Quantity),
        "A name replaced by another of its paragraph": swap(Chemical),
    }


def altered_replies(
    actions: Sequence[Action], sentences: Sequence[Sequence[int]], change: Change, random: Random
) -> Iterator[tuple[int, str, str]]:
    """For each sentence that has such a value: the action's index, its new line, and the reply."""
    lines = [write_value(action) for action in actions]
    for indices in sentences:
        choices = [
            (index, words_of(value), new)
            for index in indices
            for value in values_of(actions[index])
            if (new := change(value)) and new.casefold() != words_of(value).casefold()
        ]
        if choices:
            index, old, new = random.choice(choices)
            line = lines[index].replace(write_value(old), write_value(new), 1)
            reply = ",\n".join([*lines[:index], line, *lines[index + 1 :]])
            yield index, line, f"procedure = [\n{reply}\n]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    parser.add_argument("--show", action="store_true", help="list each false flag and each miss")
    args = parser.parse_args()
    show = print if args.show else lambda *_: None
    random, value_count = Random(0), 0
    findings, caught, tried = Counter[str](), Counter[str](), Counter[str]()
    labelled = [
        (p.text, Procedure.from_notation("\n".join(s.actions for s in p.sentences)).actions)
        for p in read_labels(args.labels)
    ]
    names = sorted({c.name for _, actions in labelled for a in actions for c in a.all_chemicals()})
    for text, in_sentences in track(labelled, "Grounding"):
        actions = [action.model_copy(update={"sentence": 0}) for action in in_sentences]
        (passage,) = split_passages(text, len(text))
        source = Source(passage, LEXICON)
        right = ground_code(source, write_code(actions))
        values = [value for action in actions for value in values_of(action)]
        value_count += len(values)
        for finding in right.findings:
            findings[f"{finding.code} ({finding.severity})"] += 1
            start, end = finding.span or (0, 0)
            show(finding.code, finding.message, "<<", text[max(0, start - 70) : end + 50][:330])
        sentences: dict[int, list[int]] = {}
        for index in sorted(set(range(len(actions))) - flagged(right)):
            sentences.setdefault(in_sentences[index].sentence, []).append(index)
        for kind, change in alterations(names, values, random).items():
            for index, line, code in altered_replies(
                actions, [*sentences.values()], change, random
            ):
                is_caught = bool(flagged(ground_code(source, code)) - flagged(right))
                tried[kind] += 1
                caught[kind] += is_caught
                if not is_caught:
                    start, end = right.actions[index].span or (0, 0)
                    show("missed:", kind, line, "<<", text[start:end][:250])
    errors = findings["ungrounded-value (error)"]
    print(f"Right labels: {errors} flags for {value_count:,} values ({errors / value_count:.2%})")
    for name, count in sorted(findings.items()):
        print(f"  {name}: {count}")
    for kind, total in tried.items():
        print(f"{kind}: {caught[kind]:,} of {total:,} flagged ({caught[kind] / total:.1%})")


if __name__ == "__main__":
    main()
