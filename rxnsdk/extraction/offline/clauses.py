"""Part a sentence into clauses, one for each verb."""

from dataclasses import dataclass, field
from itertools import pairwise

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.arguments import Argument, Lot, read_arguments
from rxnsdk.extraction.offline.boundaries import boundary
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token
from rxnsdk.extraction.offline.verbs import Verb
from rxnsdk_actions import Action, Add, Recrystallize, Triturate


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
        first = next((t for t in self.before if t.role != "link"), self.head)
        last = next((t for t in reversed(self.after) if t.role != "link"), self.head)
        return min(first.start, self.head.start), max(last.end, self.head.end)

    @property
    def is_last_word(self) -> bool:
        """Whether the sentence does nothing more with this clause's subject."""
        return self.following is None or bool(self.following.own_lots)

    @property
    def discards(self) -> bool:
        """As "X was discarded" and "X was filtered off and discarded" do."""
        then = self if self.is_last_word or not self.following else self.following
        return "discarded" in (self.verb.lemma, then.verb.lemma)

    def lots(self, *prepositions: str) -> list[Lot]:
        """The materials after these prepositions; "" stands for the direct object."""
        return [lot for a in self.arguments if a.preposition in prepositions for lot in a.lots]

    def things(self, *prepositions: str) -> list[Thing]:
        return [thing for lot in self.lots(*prepositions) for thing in lot.things]

    @property
    def all_things(self) -> list[Thing]:
        return [token for token in self.tokens if isinstance(token, Thing)]

    @property
    def own_lots(self) -> list[Lot]:
        """What it names as worked on: its subject, or the object of a command."""
        return self.subject or (self.lots("", "of") if self.verb.form != "past" else [])

    def conditions(self, role: str) -> list[Token]:
        """Its conditions of one kind, those inside its noun phrases included."""
        return conditions_in(self.tokens, role)

    def has(self, *senses: str) -> bool:
        return any(token.word in senses for token in self.tokens)

    def word_before(self, token: Token) -> str:
        """The preposition or other word that a token follows."""
        earlier = [t for t in self.tokens if t.end <= token.start and t.role != "adverb"]
        return earlier[-1].word if earlier else ""

    @property
    def lead_in(self) -> str:
        """The last link or preposition before a verb that has no subject: "by", "to", "after"."""
        last = next((t for t in reversed(self.before) if t.role not in ("adverb", "manner")), None)
        return last.word if last and last.role in ("preposition", "link") else ""

    @property
    def is_passive(self) -> bool:
        return self.verb.form == "past" and any(t.role == "auxiliary" for t in self.before)

    @property
    def is_negated(self) -> bool:
        beside = [t for t in self.before if t.role not in ("adverb", "auxiliary")][-2:]
        return any(token.role == "negation" for token in beside)

    @property
    def is_means(self) -> bool:
        """Whether it says how the clause before is done, as "by adding water" does."""
        leads = [token.word for token in self.before if token.role in ("preposition", "link")]
        by = leads[-1:] in (["by"], ["with"], ["using"], ["through"], ["on"])
        return by and self.verb.form in ("ing", "noun")

    @property
    def is_purpose(self) -> bool:
        """Whether it says what the clause before is for, as "to remove the salts" does."""
        if self.verb.form != "base" or self.lead_in != "to" or not self.previous:
            return False
        return self.previous.verb.lemma not in words.LIGHT_VERBS | {"left", "continued"}

    def by_means_of(self, *kinds: type[Action]) -> bool:
        means = self.following
        return bool(means and means.is_means and means.verb.action in kinds)


def conditions_in(tokens: list[Token], role: str) -> list[Token]:
    found = []
    for token in tokens:
        if token.role == role:
            found.append(token)
        elif isinstance(token, Thing) and token.conditions:
            found += [condition for condition in token.conditions if condition.role == role]
    return found


def split_clauses(tokens: list[Token]) -> list[Clause]:
    """The clauses of a sentence, as written."""
    heads = [index for index, token in enumerate(tokens) if token.role == "verb"]
    if not heads:
        return []
    cuts = [0]
    for first, second in pairwise(heads):
        cuts.append(
            first + 1 + boundary(tokens[first + 1 : second], tokens[second], previous=tokens[first])
        )
    clauses: list[Clause] = []
    for start, head, end in zip(cuts, heads, [*cuts[1:], len(tokens)], strict=True):
        verb = tokens[head].verb
        assert verb
        clause = Clause(tokens[head], verb, tokens[start:head], tokens[head + 1 : end])
        _read_parts(clause)
        if clauses:
            clause.previous, clauses[-1].following = clauses[-1], clause
        clause.topic = _topic(clause)
        clauses.append(clause)
    return clauses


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
        cut = boundary(front, clause.head, fronted=True)
    fronted = read_arguments(front[:cut]) + read_arguments(front[cut:])
    for argument in fronted:
        argument.fronted = True
    clause.subject = [lot for a in fronted if a.preposition == "" for lot in a.lots]
    clause.arguments = [a for a in fronted if a.preposition] + after


def _opens_with_remark(front: list[Token]) -> bool:
    return isinstance(front[0], Thing) and front[0].sort == "abstract"


def _takes_solvent(verb: Verb) -> bool:
    if verb.action is Add:
        return verb.lemma not in ("added", "addition", "treated", "charged")
    return verb.action in (Triturate, Recrystallize)


def _topic(clause: Clause) -> Thing | None:
    previous = clause.previous
    things = [lot.carrier or lot.things[0] for lot in clause.own_lots]
    if things := [thing for thing in things if thing.sort != "abstract"] or things:
        return things[0]
    if previous and {*clause.links} & words.RELATIVE_LINKS:
        return next((t for t in reversed(previous.tokens) if isinstance(t, Thing)), None)
    return previous.topic if previous else None
