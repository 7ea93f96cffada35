"""The words that announce a step, and the classes that may answer to each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rxnsdk.extraction.patterns import parse_cue
from rxnsdk_actions import Action
from rxnsdk_actions.vocabulary import built_in_actions

_ADDING = "Add MakeSolution Quench PH"
_HOLDING = "Stir Wait SetTemperature Reflux Microwave Sonicate"

# Each of these is a step that some action must account for.
_STEPS = {
    r"add(?:ed|ing)?|addition of|charged?|treated|diluted|poured?|introduced|dropped": _ADDING,
    r"(?:re-?)?(?:dissolved?|suspended)|taken up": f"{_ADDING} Triturate Recrystallize Partition",
    r"quench(?:ed|ing)?": "Quench",
    r"(?:acidif|basif)(?:y|ied|ication)|neutrali[sz](?:ed?|ation)": "PH",
    r"made (?:\w+ly )?(?:basic|acidic|alkaline)": "PH",
    r"stir(?:red)?|(?<=fter )stirring|agitated|shaken?|hydrogenated": (
        f"{_HOLDING} Partition Triturate Extract Wash"
    ),
    r"(?:re-?)?(?:heat|cool|warm|chill)(?:ed)?": f"{_HOLDING} DrySolid",
    r"reflux(?:ed|ing)?": "Reflux",
    r"(?:to|left) stand(?:ing)?": "Wait Stir",
    r"microwaved|microwave(?! (?:\w+ )?(?:vial|tube|vessel))": "Microwave",
    r"(?:ultra)?sonicat(?:ed?|ion)": "Sonicate",
    r"de-?gas(?:s?ed)?|purged?|sparged?": "Degas",
    r"partition(?:ed)?": "Partition",
    r"(?:re-?|back-?)?extract(?:ed|(?= with))|extraction with": "Extract",
    r"(?:re-?|back-?)?(?:washed|rinsed)|(?:wash|rins)(?:e|ing)?(?= with)": "Wash",
    r"dried|drying(?! agent)|dry(?= (?:over|the|under|in)\b)": "DrySolution DrySolid",
    r"(?:re-?)?filt(?:ered|rated|ration|ering|er(?= (?:off|the|through)\b|\.))": "Filter",
    r"separated": "PhaseSeparation CollectLayer Filter Purify",
    (
        r"(?:co-?)?(?:concentrat|evaporat)(?:ed|ing|e(?= (?:the|under|in|to)\b)|ion(?! of "
        r"(?:\d|ab)))"
    ): ("Concentrate"),
    r"(?:solvents?|volatiles) (?:was |were |is |are )?(?:then )?removed": "Concentrate",
    r"distill?ed": "Concentrate Purify",
    r"(?:re-?)?purif(?:ied|y|ication)|chromatograph(?:ed|y)": "Purify Recrystallize Triturate",
    r"re-?crystalli[sz](?:ed?|ation|ing)|crystalli[sz]ed(?= from)": "Recrystallize",
    r"triturat(?:ed?|ion|ing)": "Triturate",
    r"centrifuged?|lyophili[sz]ed?|freeze[- ]dried|sublimed|dialy[sz]ed|photoly[sz]ed": "",
    r"irradiated": "Microwave Sonicate",
}
# These can support an action, but too often mean something else to demand one.
_HINTS = {
    r"solution|suspension|slurr|mixture|dissol|in\b|mix|contain|combin": "MakeSolution",
    r"quench|decompos|destroy|stopped|terminat|hydroly": "Quench",
    r"ph\b|ph\d|acidi|basi[cf]|alkali|neutral|adjust": "PH",
    r"stir|agitat|shak|vortex|mix(?:ed|ing|\b)|react(?:ed|ing|\b)|hydrogenat|proceed": "Stir",
    r"(?:re|pre)?(?:heat|cool|warm|chill)|kept|keep|maintain|held|hold|continu|bath|incubat"
    r"|conduct|carried out|placed|left|aged": _HOLDING,
    r"temperature|rais|lower|brought|reach|attain|come|rise|return|ice\b": "SetTemperature",
    r"after|later|stand|stood|wait|stor|settl|sit\b|sat\b|rest|allow|overnight": "Wait Stir",
    r"reflux|boil": "Reflux",
    r"microwav|mw\b|[μµ]w\b": "Microwave",
    r"sonic|ultraso": "Sonicate",
    r"de-?gas|purg|sparg|bubbl|flush|evacuat|deoxygen|back-?fill|passed|replaced": "Degas",
    r"partition|distribut|between": "Partition",
    r"separat|split|cut\b|layers|phases": "PhaseSeparation",
    r"layer|phase|extracts?\b|organic|aqueous|fraction|portion|washings": "CollectLayer",
    r"extract": "Extract",
    r"wash|rins": "Wash",
    r"dry|dried|desicca|dehydrat": "DrySolution DrySolid",
    r"filt|collect|suction|celite|frit|isolat|pad\b|plug|decant": "Filter",
    r"concentrat|evaporat|remov|strip|distil|rotar|rotov|rotav|dryness|reduced|azeotrop|freed"
    r"|vacu|condens|drive": "Concentrate",
    r"purif|chromato|column|hplc|tlc|elut|distil|silica|flash|resolv": "Purify",
    r"(?:re-?)?cr[yi]stal": "Recrystallize",
    r"triturat|slurr|digest|ground\b|sw[i]r?l": "Triturate",
    r"giv|gave|afford|yield|obtain|provid|furnish|produc|isolat|leav|left|result|get\b|got\b"
    r"|deliver|collect|recover|form|prepar|synthesi": "Yield",
    r"accord|procedure|method|manner|similar|analog|as (?:in|for|desc)|describ|example|same|repeat"
    r"|prepar|synthesi|following|general|instead|in place|substitut|protocol|using|usual|from\b"
    r"|like|replac": "FollowOtherProcedure",
}
_STEP = re.compile("|".join(rf"\b({words})\b" for words in _STEPS), re.IGNORECASE)
_STEP_CLASSES = [frozenset(names.split()) for names in _STEPS.values()]
_NEGATED = re.compile(
    r"\b(?:not|no|never|without|nor) (?:(?:be|been|being|any|\w+er|\w+al) )*$", re.I
)
# "A stirred solution" and "with concentrated HCl" describe; they do not ask for a step.
_DESCRIBES = re.compile(
    r"(?:\b(?:an?|the|this|of|with|in|into|to(?= \w+ed\b)|freshly|well|over|from|added)"
    r"(?: \w+ly| \w+ed(?:,| and)?| cold,?| combined| resulting)? |\w-|\()(?=\w+ed\b|reflux[i])",
    re.IGNORECASE,
)
_ALWAYS_A_STEP = re.compile(r"(?:back|re|co|air|vacuum|suction|freeze|flash)-$", re.IGNORECASE)
_NAMES_A_REAGENT = re.compile(
    r"(?i:concentrated|distilled|diluted) (?!\w+ly\b)(?:[A-Z]\w*[A-Z\d]|aq|water|hydro"
    r"|sul[fp]|ammon|nitric)"
)
_COMMON = frozenset(
    ["were", "with", "then", "into", "from", "that", "this", "mixture", "solution", "reaction"]
)


class Verb(NamedTuple):
    start: int
    end: int
    classes: frozenset[str]
    is_step: bool

    def announces(self, action: Action) -> bool:
        return any(kind.__name__ in self.classes for kind in type(action).__mro__)


class Lexicon:
    """The built-in words, with those of the user's classes and patterns."""

    def __init__(
        self, classes: Mapping[str, type[Action]], cues: Mapping[str, Sequence[str]]
    ) -> None:
        hints = {words: set(names.split()) for words, names in _HINTS.items()}
        self._own_steps: list[tuple[re.Pattern[str], str]] = []
        for name, kind in classes.items():
            listed = [*kind.cues, *cues.get(name, ())]
            if kind in built_in_actions():
                listed = [cue for cue in listed if not _STEP.search(cue)]
            else:
                hints.setdefault(_stem(re.findall("[A-Z]?[^A-Z]*", name)[0]), set()).add(name)
                self._own_steps += [(re.compile(_phrase(cue), re.I), name) for cue in listed]
            for cue in listed:
                words = [w for w in parse_cue(cue) if w[0] != "[" and w not in _COMMON]
                if len(longest := max(words, key=len, default="")) > 3:
                    hints.setdefault(_stem(longest), set()).add(name)
        self._hints = [
            (re.compile(rf"\b(?:{words})\w*", re.I), frozenset(names))
            for words, names in hints.items()
        ]

    def find(self, text: str, start: int, end: int) -> list[Verb]:
        """The verbs of `text[start:end]` in order. One that is negated is no verb."""
        own = [
            Verb(*match.span(), frozenset({name}), True)
            for pattern, name in self._own_steps
            for match in pattern.finditer(text, start, end)
        ]
        hints = [
            Verb(*match.span(), names, False)
            for pattern, names in self._hints
            for match in pattern.finditer(text, start, end)
        ]
        steps = _merged([*_steps(text, start, end), *own])
        found = sorted([*steps, *hints], key=lambda verb: (verb.start, not verb.is_step))
        return [v for v in found if not _NEGATED.search(text, max(0, v.start - 40), v.start)]


def _steps(text: str, start: int, end: int) -> Iterator[Verb]:
    adjectives = {match.end() for match in _DESCRIBES.finditer(text, start, end)}
    for match in _STEP.finditer(text, start, end):
        position = match.start()
        if _NAMES_A_REAGENT.match(text, position):
            continue
        is_step = position not in adjectives or _ALWAYS_A_STEP.search(text, position - 9, position)
        yield Verb(*match.span(), _STEP_CLASSES[(match.lastindex or 1) - 1], bool(is_step))


def _merged(verbs: list[Verb]) -> list[Verb]:
    """A user's cue and a built-in word in one place are one step, which either class may take."""
    merged: list[Verb] = []
    for verb in sorted(verbs, key=lambda verb: verb.start):
        if merged and verb.start < merged[-1].end:
            last = merged.pop()
            verb = Verb(last.start, max(last.end, verb.end), last.classes | verb.classes, True)
        merged.append(verb)
    return merged


def _stem(word: str) -> str:
    return re.escape(re.sub(r"(?<=\w{4})(?:ation|ing|ed|e)$", "", word.lower()))


def _phrase(cue: str) -> str:
    """A cue's words in order. Slots at its ends are dropped, and inner ones match any few words."""
    words = " ".join("*" if part[0] == "[" else part for part in parse_cue(cue)).strip("* ")
    parts = (".{1,80}?" if word == "*" else re.escape(word) for word in words.split())
    return r"(?<!\w)" + r"\W{1,3}".join(parts) + r"(?!\w)"
