"""The mining loop: label with patterns, train, relabel, keep what is frequent, and repeat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from rxnsdk.errors import InputError
from rxnsdk.extraction.mining.masking import Words, is_slot, mask
from rxnsdk.extraction.mining.phrases import Labeller, Place, head_of, places_in, without_fillers
from rxnsdk.extraction.mining.reader import Example, Reader, question_about
from rxnsdk.extraction.mining.settings import Settings
from rxnsdk.extraction.patterns import Patterns, PatternSource, as_patterns, parse_cue
from rxnsdk.progress import track
from rxnsdk_actions import NoAction
from rxnsdk_actions.vocabulary import ActionClasses, built_in_actions, vocabulary

SEEDS = Path(__file__).with_name("seeds.json")
_HIDDEN_SHARE = 0.3


@dataclass(frozen=True)
class Found:
    """A new pattern, with how often the corpus has it and the share of answers that agreed."""

    action: str
    pattern: str
    round: int
    count: int
    agreement: float


@dataclass(frozen=True)
class Mined:
    """The seeds and the new patterns together, the most frequent first, and the new ones alone."""

    patterns: Patterns
    found: tuple[Found, ...]


def mine(
    texts: Iterable[str],
    *,
    seeds: PatternSource | None = None,
    extra_actions: ActionClasses = (),
    settings: Settings | None = None,
    say: Callable[[str], object] = lambda message: None,
) -> Mined:
    """Mine patterns from paragraphs.

    Args:
        texts: The corpus, a paragraph at a time.
        seeds: Patterns to start from, in place of the built-in seeds. Those under NoAction teach
            the model what is no step, and are not saved.
        extra_actions: Your classes, whose `cues` are seeds too.
        settings: The model and the size of the run.
        say: Is told the outcome of each round.
    """
    settings = settings or Settings()
    known = _seed_patterns(seeds, extra_actions)
    heads = frozenset(pattern[head_of(pattern)] for pattern in known)
    if isinstance(texts, str):
        raise InputError("mine() takes a list of paragraphs, not one string.")
    paragraphs = track(islice(texts, settings.max_texts), "Masking")
    # A corpus repeats its stock sentences; each is one witness, however often it is copied.
    sentences = dict.fromkeys(sentence for text in paragraphs for sentence in mask(text))
    places = [place for sentence in sentences for place in places_in(sentence, heads)]
    labelled, unlabelled = _label(places, known)
    if not labelled:
        raise InputError("No seed pattern occurs in the corpus. Is it English procedures?")
    reader = Reader(settings.model, sorted({*known.values()}), seed=settings.seed)
    random = Random(settings.seed)
    found: list[Found] = []
    for number in range(1, settings.rounds + 1):
        loss = reader.train(_examples(labelled, known, settings.examples, random))
        new = _most_frequent(_relabel(reader, unlabelled, number, settings, random), settings.keep)
        steps = [
            each
            for each in new
            if each.action != NoAction.__name__ and parse_cue(each.pattern) not in known
        ]
        say(
            f"Round {number}: {sum(map(len, labelled.values())):,} of {len(places):,} verbs "
            f"labelled, loss {loss:.2f}, {len(steps)} new patterns."
        )
        found += steps
        known |= {parse_cue(each.pattern): each.action for each in new}
        labelled, unlabelled = _label(places, known)
        if not new:
            break
    cues = defaultdict(list)
    for pattern in sorted(known, key=lambda pattern: -len(labelled.get(pattern, ()))):
        cues[known[pattern]].append(" ".join(pattern))
    cues.pop(NoAction.__name__, None)
    return Mined(Patterns(dict(sorted(cues.items()))), tuple(found))


def _seed_patterns(seeds: PatternSource | None, extra_actions: ActionClasses) -> dict[Words, str]:
    classes = vocabulary(extra_actions)
    listed = list(as_patterns(SEEDS if seeds is None else seeds).cues.items())
    listed += [(n, kind.cues) for n, kind in classes.items() if kind not in built_in_actions()]
    known = {}
    for name, cues in listed:
        if name not in classes:
            raise InputError(f"The seeds name {name!r}, which is no action. Supply its class.")
        for cue in cues:
            pattern = without_fillers(parse_cue(cue))
            if all(map(is_slot, pattern)):
                raise InputError(f"The seed {cue!r} needs a word that names the operation.")
            known[pattern] = name
    return known


def _label(
    places: Sequence[Place], known: Mapping[Words, str]
) -> tuple[dict[Words, list[Place]], dict[Words, list[Place]]]:
    """The places by the pattern that labels them, and the others by their phrase."""
    labeller = Labeller(known)
    labelled, unlabelled = defaultdict(list), defaultdict(list)
    for place in places:
        if pattern := labeller.pattern_at(place):
            labelled[pattern].append(place)
        elif place.phrase and "[Number]" not in place.phrase:  # Mostly a compound's label.
            unlabelled[place.phrase].append(place)
    return labelled, unlabelled


def _examples(
    labelled: Mapping[Words, Sequence[Place]],
    known: Mapping[Words, str],
    count: int,
    random: Random,
) -> list[Example]:
    """Drawn by the square root of a pattern's frequency, so that rare actions are learnt too."""
    weights = [len(places) ** 0.5 for places in labelled.values()]
    return [
        Example(
            question_about(
                random.choice(labelled[pattern]), hide_verb=random.random() < _HIDDEN_SHARE
            ),
            known[pattern],
        )
        for pattern in random.choices(list(labelled), weights, k=count)
    ]


def _relabel(
    reader: Reader,
    unlabelled: Mapping[Words, Sequence[Place]],
    round_number: int,
    settings: Settings,
    random: Random,
) -> Iterator[Found]:
    """The frequent phrases on whose action the model agrees with itself, most frequent first."""
    frequent = sorted(unlabelled.items(), key=lambda item: -len(item[1]))[: settings.candidates]
    asked = {
        phrase: random.sample(places, min(settings.votes, len(places)))
        for phrase, places in frequent
        if len(places) >= settings.min_count
    }
    answers = iter(reader.answer([question_about(p) for each in asked.values() for p in each]))
    for phrase, places in asked.items():
        ((action, votes),) = Counter(islice(answers, len(places))).most_common(1)
        if action and (share := votes / len(places)) >= settings.agreement:
            yield Found(action, " ".join(phrase), round_number, len(unlabelled[phrase]), share)


def _most_frequent(agreed: Iterable[Found], keep: int) -> list[Found]:
    by_action = defaultdict(list)
    for found in agreed:
        by_action[found.action].append(found)
    return [found for action in sorted(by_action) for found in by_action[action][:keep]]
