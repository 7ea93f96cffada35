"""Part a sentence into clauses, one for each verb, in the order performed."""

from dataclasses import dataclass, field
from itertools import pairwise

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.arguments import Argument, Lot, read_arguments
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import CONDITIONS, Token
from rxnsdk.extraction.offline.verbs import Verb
from rxnsdk_actions import Action, Add

_BESIDE_VERB = ("auxiliary", "adverb", "manner", "negation")
_GOALS = ("to", "into", "in", "onto")


@dataclass(slots=True, eq=False)
class Clause:
    """A verb with the words before and after it."""

    head: Token
    verb: Verb
    before: list[Token]
    after: list[Token]
    links: list[str] = field(default_factory=list)
    subject: list[Lot] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    topic: Thing | None = None
    """What the clause is about: its subject or object, or else that of the clause before."""
    previous: "Clause | None" = None
    following: "Clause | None" = None
    until: str | None = None
    done: bool = False
    """Another clause has taken over its meaning."""

    @property
    def tokens(self) -> list[Token]:
        return [*self.before, self.head, *self.after]

    @property
    def span(self) -> tuple[int, int]:
        tokens = [token for token in self.tokens if token.role != "link"]
        return min(token.start for token in tokens), max(token.end for token in tokens)

    def lots(self, *prepositions: str) -> list[Lot]:
        """The materials after these prepositions; "" stands for the direct object."""
        return [lot for a in self.arguments if a.preposition in prepositions for lot in a.lots]

    def things(self, *prepositions: str) -> list[Thing]:
        return [thing for lot in self.lots(*prepositions) for thing in lot.things]

    def conditions(self, role: str) -> list[Token]:
        """Its conditions of one kind, those inside its noun phrases included."""
        found = []
        for token in self.tokens:
            inner = token.conditions if isinstance(token, Thing) else (token,)
            found += [condition for condition in inner if condition.role == role]
        return found

    def has(self, *senses: str) -> bool:
        return any(token.word in senses for token in self.tokens)

    @property
    def all_things(self) -> list[Thing]:
        return [token for token in self.tokens if isinstance(token, Thing)]

    @property
    def own_things(self) -> list[Thing]:
        """What it names as worked on: its subject, or the object of a command."""
        own = self.subject or (self.lots("", "of") if self.verb.form != "past" else [])
        return [thing for lot in own for thing in lot.things]

    @property
    def is_passive(self) -> bool:
        return self.verb.form == "past" and any(t.role == "auxiliary" for t in self.before)

    @property
    def is_negated(self) -> bool:
        return any(token.role == "negation" for token in self.before)

    @property
    def is_means(self) -> bool:
        """Whether it says how the clause before is done, as "by adding water" does."""
        leads = [token.word for token in self.before if token.role in ("preposition", "link")]
        by = leads[-1:] in (["by"], ["with"], ["using"], ["through"])
        return by and self.verb.form in ("ing", "noun")

    def by_means_of(self, *kinds: type[Action]) -> bool:
        means = self.following
        return bool(means and means.is_means and means.verb.action in kinds)

    def count_for(self, thing: Thing) -> int:
        """How many portions of one liquid are used: "twice with A and once with B"."""
        if thing.count > 1:
            return thing.count
        counts = [t for t in self.tokens if t.role == "count" and t.figure]
        earlier = [token for token in counts if token.start < thing.start]
        nearest = (earlier[-1:] or counts[:1] or [None])[0]
        return max(1, int(nearest.figure.value)) if nearest and nearest.figure else 1


def split_clauses(tokens: list[Token]) -> list[Clause]:
    """The clauses of a sentence, as written."""
    heads = [index for index, token in enumerate(tokens) if token.role == "verb"]
    if not heads:
        return []
    cuts = [0]
    for first, second in pairwise(heads):
        cuts.append(first + 1 + _boundary(tokens[first + 1 : second], tokens[second]))
    clauses: list[Clause] = []
    for start, head, end in zip(cuts, heads, [*cuts[1:], len(tokens)], strict=True):
        verb = tokens[head].verb
        assert verb
        clause = Clause(tokens[head], verb, tokens[start:head], tokens[head + 1 : end])
        _read_parts(clause)
        clause.topic = _topic(clause, clauses[-1] if clauses else None)
        if clauses:
            clause.previous, clauses[-1].following = clauses[-1], clause
        clauses.append(clause)
    return clauses


def in_order_performed(clauses: list[Clause]) -> list[Clause]:
    """Move "after X" ahead of the clause that it follows, and a leading "before X" behind."""
    ordered: list[Clause] = []
    waiting: list[Clause] = []
    for clause in clauses:
        if not ordered and not waiting and {*clause.links} & words.LATER_LINKS:
            waiting.append(clause)
        elif ordered and clause.links in (["after"], ["once"]):
            ordered.insert(-1, clause)
        else:
            ordered.append(clause)
    return ordered + waiting


def _read_parts(clause: Clause) -> None:
    before = clause.before
    opening = next(
        (i for i, t in enumerate(before) if t.role not in ("link", "adverb")), len(before)
    )
    clause.links = [token.word for token in before[:opening] if token.role == "link"]
    after = read_arguments(clause.after, splits_solvent=_takes_solvent(clause.verb))
    front = before[opening:]
    has_object = any(argument.preposition == "" for argument in after)
    cut = 0
    if front and not has_object and (front[0].role != "thing" or _opens_with_remark(front)):
        cut = _boundary(front, clause.head, fronted=True)
    fronted = read_arguments(front[:cut]) + read_arguments(front[cut:])
    for argument in fronted:
        argument.fronted = True
    clause.subject = [lot for a in fronted if a.preposition == "" for lot in a.lots]
    clause.arguments = [a for a in fronted if a.preposition] + after


def _opens_with_remark(front: list[Token]) -> bool:
    return isinstance(front[0], Thing) and front[0].sort == "abstract"


def _takes_solvent(verb: Verb) -> bool:
    return verb.action is Add and verb.lemma not in ("added", "addition", "treated", "charged")


def _topic(clause: Clause, previous: Clause | None) -> Thing | None:
    own = clause.subject
    if not own and clause.verb.form != "past":
        own = clause.lots("", "of")
    things = [lot.carrier or lot.things[0] for lot in own]
    if things := [thing for thing in things if thing.sort != "abstract"] or things:
        return things[0]
    if previous and {*clause.links} & words.RELATIVE_LINKS:
        return next((t for t in reversed(previous.tokens) if isinstance(t, Thing)), None)
    return previous.topic if previous else None


def _boundary(between: list[Token], head: Token, fronted: bool = False) -> int:
    """Where, in the words between two verbs, the second verb's clause starts."""
    end = len(between)
    while end and _leans_on_verb(between, end - 1, fronted):
        end -= 1
    starts = [i for i in range(end) if _may_start_clause(between, i)]
    if not starts:
        return 0 if fronted else end
    if head.verb and head.verb.action is Add and not fronted:
        goals = [i for i in starts if between[i].role == "link" and _opens_goal(between, i)]
        if goals:
            return goals[0]
    plural = any(token.word in words.PLURAL for token in between[end:])
    chosen = _subject_start(between[:end], starts, plural)
    return _with_fronted_conditions(between, starts, chosen) if not fronted else chosen


def _leans_on_verb(between: list[Token], at: int, fronted: bool) -> bool:
    token = between[at]
    if token.role == "link":
        return fronted or (at > 0 and between[at - 1].role == "auxiliary")
    if token.role in ("manner", "adverb"):
        return any(t.role in ("link", "auxiliary") for t in between[max(0, at - 3) : at])
    return token.role in _BESIDE_VERB


def _may_start_clause(between: list[Token], at: int) -> bool:
    token, before = between[at], between[at - 1] if at else None
    if token.role == "link":
        return before is None or before.role != "link"
    if token.role == "preposition":
        return at == len(between) - 1 and (before is None or before.role != "link")
    if token.role != "thing" or before is None:
        return token.role == "thing"
    return before.role in CONDITIONS or before.role in ("thing", "aside")


def _first_word(between: list[Token], at: int) -> int:
    while at < len(between) and between[at].role in ("link", "adverb"):
        at += 1
    return at


def _opens_goal(between: list[Token], at: int) -> bool:
    opening = between[_first_word(between, at) :][:2]
    return (
        len(opening) == 2 and opening[0].word in ("to", "into") and opening[1].role != "temperature"
    )


def _subject_start(between: list[Token], starts: list[int], plural: bool) -> int:
    """Walk back through a list such as "A, B and C" to the link that is not part of it."""
    open_choices = []
    for start in reversed(starts):
        word = _first_word(between, start)
        first = between[word] if word < len(between) else None
        links = {token.word for token in between[start:word] if token.role == "link"}
        if not isinstance(first, Thing):
            if open_choices and not any(token.role == "thing" for token in between[word:][:2]):
                break
            return start
        if start == 0 and not links and open_choices:
            break
        before = between[start - 1] if start else None
        in_list = (
            isinstance(before, Thing) and links and links <= words.LIST_LINKS | {"followed by"}
        )
        if not in_list or not isinstance(before, Thing):
            return start
        if first.sort != "chemical":
            if not (plural and before.sort == first.sort and start != starts[0]):
                return start
        elif before.sort != "chemical":
            return start
        open_choices.append(start)
    return _likeliest(between, open_choices, plural)


def _likeliest(between: list[Token], choices: list[int], plural: bool) -> int:
    """Of several links in one run of chemicals (last first), the one that parts two clauses."""

    def links(at: int) -> list[str]:
        return [token.word for token in between[at : _first_word(between, at)]]

    if not plural or len(choices) == 1:
        return choices[0]
    earlier = choices[:0:-1]
    for wanted in ([",", "and"], ["and"]):
        for choice in earlier:
            if links(choice) == wanted:
                return choice
    return earlier[0]


def _with_fronted_conditions(between: list[Token], starts: list[int], chosen: int) -> int:
    """In "and, at 0 °C, X was added" the temperature belongs to what follows."""
    earlier = [start for start in starts if start < chosen and between[start].role == "link"]
    if not earlier or (between[chosen].word != "," and between[chosen].role == "link"):
        return chosen
    if between[chosen + 1 : chosen + 2] and between[chosen + 1].role == "link":
        return chosen
    phrase = between[earlier[-1] : chosen]
    opens = {token.word for token in phrase[:3]} & (words.EARLIER_LINKS - {"following"})
    only_conditions = not any(token.role in ("thing", "duration") for token in phrase)
    return earlier[-1] if only_conditions or opens else chosen
