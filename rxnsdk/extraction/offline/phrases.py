"""Join noun phrases that name one material, and part those that name two."""

import re

from rxnsdk.extraction.offline import words
from rxnsdk.extraction.offline.figures import Figure
from rxnsdk.extraction.offline.things import Thing
from rxnsdk.extraction.offline.tokens import Token, as_token, token_at
from rxnsdk.extraction.offline.verbs import Verb
from rxnsdk_actions import Wait

_SUPPORTS = re.compile(r"(?i:carbon|charcoal|alumina|silica|celite|barium|calcium|resin|\bC\b)")
_SOLID_STRENGTH = re.compile(r"(?i:pd|pt|pallad|platin|nickel|rh/|ru/|carbon|charcoal)")
_RATIO = re.compile(r"\d ?[:/] ?\d")
_BARE_RATIO = re.compile(r"\d{1,3}(?::\d{1,3})+")
_VAGUE_HEADS = words.word_set("amount amounts quantity excess piece drops crystal crystals minimum")
_PART_HEADS = words.word_set(
    "portion portions batch batches crop sample aliquot aliquots total lot lots pieces volume"
)
_READY_MADE = words.word_set("aqueous saturated sat. aq. dilute")


def join_phrases(tokens: list[Token]) -> list[Token]:
    """The tokens, with one `Thing` for each material that is measured out."""
    joined: list[Token] = []
    for token in tokens:
        joined.append(token)
        while _join_last(joined):
            pass
    parted = [part for token in _with_blends(joined) for part in _solvent_pair(token)]
    return _with_waits(parted)


def _join_last(tokens: list[Token]) -> bool:
    """Join the last phrase to the one before it, if the two name one material."""
    last, before = tokens[-1], token_at(tokens, len(tokens) - 2)
    if last.role == "aside" and isinstance(before, Thing):
        before.take_aside(tokens.pop())
        return False
    first = token_at(tokens, len(tokens) - 3)
    if not isinstance(last, Thing) or not isinstance(first, Thing):
        return False
    link = before.word
    if link == "of" and (first.word in _VAGUE_HEADS or first.word in _PART_HEADS):
        return _join_measure(tokens, first, last)
    if not _name_one_material(first, link, last):
        return False
    keeps_notes = link in ("in", ",")
    joint = f"{link} " if link in (",", ":") else f" {link} "
    first.name = f"{first.full_name if keeps_notes else first.name}{joint}{last.name}"
    first.notes = [] if keeps_notes else first.notes
    first.has_strength = first.has_strength or last.has_strength
    first.sort = "chemical"
    first.parts = first.parts + last.parts
    first.take_figures(last)
    del tokens[-2:]
    if link == "in" and len(tokens) > 2:
        # "A solution of HCl" was not known to be ready-made until "in ether (1 M)" came.
        return _join_last(tokens)
    return True


def _join_measure(tokens: list[Token], measure: Thing, thing: Thing) -> bool:
    """As in "a catalytic amount of X" and "three 20 mL portions of X"."""
    if measure.word in ("crystals", "crystal") and not {"few", "small", "one"} & {*measure.parts}:
        measure.word = "crop"
    if measure.word in _VAGUE_HEADS and not (measure.has_amount or thing.has_amount):
        vague = Figure("strength", measure.start, measure.end, measure.name, "vague")
        measure.quantities.append(vague)
    measure.count = max(measure.count, words.COUNTS.get(measure.parts[0], 1))
    thing.take_figures(measure)
    tokens[-3:] = [thing]
    return True


def _name_one_material(first: Thing, link: str, last: Thing) -> bool:
    if link == "on":
        return first.sort == "chemical" and bool(_SUPPORTS.search(last.name))
    if link == "with":  # "Pd(dppf)Cl2 complex with dichloromethane"
        return first.word in ("complex", "adduct") and last.names_solvent and not first.has_amount
    if link == ":":
        return first.names_solvent and last.names_solvent and not first.has_amount
    if link == "," and last.has_strength and {*last.parts} <= {"solution", "aqueous"}:
        return first.sort == "chemical" and not first.has_amount  # "LiHMDS, 1 M solution in THF"
    if link == "," and _BARE_RATIO.fullmatch(last.name):
        return first.sort == "chemical"
    if link == ",":
        is_salt = re.fullmatch(r"(?:di|mono|tri)?(?:hydrochloride|hydrate)|gaseous", last.name)
        is_ester = last.word in ("ester", "salt") and len(last.name) < 22 and first.word == "acid"
        return first.sort == "chemical" and not first.has_amount and bool(is_salt or is_ester)
    if last.sort != "chemical":
        return link == "in" and first.has_strength and last.word == "oil"
    if link == "of":
        if first.word not in words.SOLUTION_HEADS:
            holds = first.word in ("mixture", "mix") or "formula" in last.parts
            return (
                first.sort == "chemical"
                and not holds
                and not (first.has_amount and last.has_amount)
            )
        if first.has_amount and last.has_amount:
            return False
        if first.has_strength or _READY_MADE & {*first.parts}:
            return True
        return _has_strength(last) and (not last.has_amount or " in " in last.name)
    if link == "in" and first.sort == "chemical":
        if _SOLID_STRENGTH.search(first.name):
            return False
        if first.has_amount:
            return _has_strength(first) and not last.quantities
        saturated = first.parts[0] == "saturated" and not last.has_amount
        return saturated or _has_strength(first) or _has_strength(last, only_in_brackets=True)
    return False


def _has_strength(thing: Thing, only_in_brackets: bool = False) -> bool:
    in_brackets = any(q.sense in ("mol/L", "eq/L", "%") for q in thing.quantities) or any(
        re.search(r"\d ?(?:[MN%]|mol/|wt)", note) for note in thing.notes
    )
    return in_brackets or (thing.has_strength and not only_in_brackets)


def _with_blends(tokens: list[Token]) -> list[Token]:
    """In "20 mL of a 1:1 mixture of A and B" the amount is that of both liquids together."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if isinstance(token, Thing) and token.word == "mixture":
            members = _listed_after_of(tokens, index)
            if _is_blend(token, members):
                index += 2 * len(members)
                token = _blend(token, members)
        result.append(token)
    return result


def _listed_after_of(tokens: list[Token], at: int) -> list[Thing]:
    members: list[Thing] = []
    links = ("of",)
    while token_at(tokens, at).word in links and isinstance(m := token_at(tokens, at + 1), Thing):
        members.append(m)
        if tokens[at].word == "and" or m.sort != "chemical":
            break
        links, at = (",", "and"), at + 2  # type: ignore[assignment]
    return members


def _is_blend(mixture: Thing, members: list[Thing]) -> bool:
    if not members or any(m.sort != "chemical" for m in members):
        return False
    if any(member.has_amount for member in members[:-1]):
        return False
    if mixture.has_amount:
        return not members[-1].has_amount
    if len(members) == 1 or not all(member.names_solvent for member in members):
        return False
    return members[-1].has_amount or bool(_RATIO.search(mixture.full_name + members[-1].full_name))


def _blend(mixture: Thing, members: list[Thing]) -> Thing:
    names = [member.name for member in members]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    is_plain = len(members) == 1 and mixture.name == "mixture"
    blend = mixture.renamed(listed if is_plain else f"{mixture.full_name} of {listed}", [])
    blend.word, blend.quantities = members[-1].word, mixture.quantities
    for member in members:
        blend.take_figures(member)
    return blend


def _solvent_pair(token: Token) -> list[Token]:
    """ "DMF/water (30 mL/6 mL)" gives each liquid its own volume."""
    if not isinstance(token, Thing) or len(token.quantities) < 2:
        return [token]
    names = [name.strip() for name in re.split("[/:]", token.name)]
    volumes = [figure for figure in token.quantities if figure.sense == "mL"]
    if not all(names) or not len(names) == len(volumes) == len(token.quantities):
        return [token]
    parted: list[Token] = []
    for name, volume in zip(names, volumes, strict=True):
        parted += [Token("link", token.end, token.end, "and"), token.renamed(name, [volume])]
    return parted[1:]


def _with_waits(tokens: list[Token]) -> list[Token]:
    """A bare "after 2 h" is a clause with no verb; give it one. Loose brackets are opened."""
    result: list[Token] = []
    for index, token in enumerate(tokens):
        before = token_at(tokens, index - 1)
        if token.aside and not (before.role == "temperature" and before.word == "degC"):
            result += map(as_token, token.aside.conditions)
        later = token.role == "duration" and token_at(tokens, index + 1).word in ("later", "after")
        if later and before.role == "link":
            result.append(_wait_at(token))
        result.append(token)
        if token.word == "after" and _time_passes(tokens[index + 1 : index + 8]):
            result.append(_wait_at(token))
    return result


def _wait_at(token: Token) -> Token:
    return Token("verb", token.start, token.end, "", verb=Verb("after", "ing", Wait))


def _time_passes(tokens: list[Token]) -> bool:
    rest = [t for t in tokens if t.role != "adverb" and t.word not in ("of", "period", "time")]
    if not rest or rest[0].role != "duration":
        return False
    following = token_at(rest, 1).verb
    return not (following and following.form in ("ing", "noun") and rest[1].role == "verb")
