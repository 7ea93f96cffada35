"""The hazard classes that a lab can be declared fit for, and what gives a reagent one."""

import re
from collections.abc import Iterable

HAZARDS = {
    "cold": "cooling below room temperature",
    "inert-gas": "an inert atmosphere",
    "pressure": "a vessel under pressure",
    "reactive-gas": "a reactive gas",
    "hydride": "a hydride, which gives off hydrogen with water, acids and alcohols",
    "organometallic": "an organometallic, which reacts violently with water and air",
    "pyrophoric": "pyrophoric: it can ignite in air",
    "active-metal": "a metal that gives off hydrogen with water and can ignite",
    "strong-base": "a strong base, which reacts violently with water",
    "water-reactive": "water-reactive, and gives off corrosive fumes in moist air",
    "halogen": "a free halogen, with a toxic and corrosive vapour",
    "strong-acid": "a concentrated strong acid",
    "strong-oxidiser": "a strong oxidiser, which can ignite organic matter",
    "explosive": "able to decompose explosively",
    "acutely-toxic": "acutely toxic",
    "toxic-gas": "a toxic gas",
    "hydrogen-fluoride": "a source of hydrogen fluoride",
    "violent-reaction": "a pair that can react violently",
}

DILUTE_ACID_MOL_L = 6.5
DILUTE_OXIDISER_SHARE = 0.36

# A name that the table lacks still shows its family. These only ever add caution.
_FAMILIES = {
    r"magnesium ?(?:brom|chlor|iod)ide|(?:brom|chlor|iod)o.*magnesium|grignard|Mg(?:Br|Cl|I)\b|"
    r"yl\)? ?-?(?:zinc|sodium|potassium|magnesium|alumin)|zinc ?\(II\) (?:brom|chlor|iod)ide|"
    r"cuprate|acetylide|tebbe": "organometallic",
    r"yl\)? ?-?lithium|lithio|[a-z]Li\b|tri(?:m?ethyl|butyl)bor(?:ane|on)|tri(?:m?ethyl|butyl)"
    r"phosphine(?! oxide)|raney|white phosphorus": "pyrophoric",
    (r"(?<!an)hydride|borane(?!.*yl)|selectride|red-?al\b|vitride|\b9-BBN|BH[34]"
    r"|AlH|dibal"): "hydride",
    r"(?:lithium|sodium|potassium).*(?:\)|yl|\b) ?amide|disilazi?[ad][en]e?\b.*(?:lithium|sodium|"
    r"potassium)|(?:lithium|sodium|potassium).*(?:disilaz|piperidide|methide)|HMDS|dimsyl"
    r"|naphthalenide": "strong-base",
    r"(?:sodium|potassium|lithium) (?:metal|amalgam|sand|wire)|^(?:c[ae]+sium|rubidium|calcium)$":
        "active-metal",
    r"(?:phosphor\w+|boron|titanium|silicon|antimony|sulfur) \w*(?:chlor|brom|fluor)ide|"
    r"(?:thionyl|oxalyl|acetyl|phosphoryl) (?:chlor|brom)ide|chlorosulfonyl isocyanate|"
    r"(?:tri|di)chloro\w*silane|(?:iodo|bromo)trimethylsilane|silyl (?:iod|brom)ide":
        "water-reactive acid",
    r"(?<![a-z])cyanide|(?:Na|K|Li|Cu|Ag)CN|cyanohydrin|cyanogen": "cyanide",
    r"(?<!hydr)(?<!hydro)azide\b|(?:Na|K|Li)N3": "azide",
    r"diazo(?:methane|nium|acet|ethane)|perchlorate|picric|(?<!hydrogen )peroxide|peroxy|"
    r"nitroglycer|fulmin|trinitro": "explosive",
    (r"(?:sodium|potassium|ammonium|lithium) (?:hydro(?:gen )?)?sul(?:f|ph)ide"
    r"|NaSH|NaHS\b"): "sulfide",
    r"thio(?:m?ethoxide|late)|mercaptide|(?:Na|K)S(?:Me|Et|CH3)\b": "sulfide",
    r"butyl hypochlorite": "explosive",
    r"hypochlorite": "hypochlorite oxidiser",
    r"(?:sodium|potassium) nitrite": "nitrite",
    r"(?:di)?chromate|chromic|permanganate|(?<!per)chlorate": "strong-oxidiser oxidiser",
    r"phosgene|mercur|thalli|arsen|cadmium|osm(?:ium|ate)|nickel (?:tetra)?carbonyl|"
    r"diethyl sul(?:f|ph)ate|methyl (?:triflate|fluorosul|trifluoromethanesul)|chloromethyl.* ether"
    r"|tri(?:m?ethyl)(?:tin|stann)|dimethylhydrazine": "acutely-toxic",
    r"hydro(?:gen )?fluor|\bHF\b|sul(?:f|ph)ur trifluoride|deoxo-?fluor": "hydrogen-fluoride",
    r"^(?:liquid |elemental )?(?:bromine|chlorine|fluorine)\b": "halogen oxidiser",
    r"(?<!boronic)(?<!boric) acid$": "acid",
    r"hydro(?:chlor|brom)ide$|\bHCl\b": "mild-acid",
    r"(?:sodium|potassium|lithium|ammonium|barium) (?:bi|hydrogen ?)?carbonate|^bicarbonate":
        "carbonate base",
    r"(?:oyl|onyl|acetyl) chloride$|chloroformate$|anhydride$": "acylating",
    r"bromo|iodo|(?:yl) (?:brom|iod)ide": "halide",
}  # fmt: skip
_IN_NAMES = [(re.compile(words, re.IGNORECASE), tags) for words, tags in _FAMILIES.items()]

STRUCTURE_TAGS = {
    "[#6][Li,Na,K]": "organometallic pyrophoric",
    "[#6][Mg,Zn,Al]": "organometallic",
    "[$([H-]),$([BH4-,BH3-,BH2-,BH-]),$([Al;!H0])]": "hydride",
    "[C-]#N": "cyanide",
    "[N-]=[N+]=[N-]": "azide",
    "[$([#6]=[N+]=[N-]),$([#6][N+]#N),$(OO)]": "explosive",
    "[Hg,Tl,As,Cd,Os]": "acutely-toxic",
    "[CX3](=O)[OH]": "acid",
}


def tags_in_name(name: str) -> frozenset[str]:
    """The families that a name's own words show."""
    return frozenset(tag for words, tags in _IN_NAMES if words.search(name) for tag in tags.split())


def hazards_of(
    tags: Iterable[str],
    *,
    gas: bool = False,
    diluted: bool = False,
    molarity: float | None = None,
    mass_fraction: float | None = None,
) -> frozenset[str]:
    """The hazard classes of a reagent with these tags; `diluted` means dissolved in water."""
    tags = set(tags)
    hazards = tags & HAZARDS.keys() - {"strong-acid"}
    if "cyanide" in tags and "hydride" not in tags:
        hazards.add("acutely-toxic")
    if gas and "inert-gas" not in tags:
        hazards.add("toxic-gas" if tags & {"fuming-acid", "ammonia", "halogen"} else "reactive-gas")
    if tags & {"fuming-acid", "corrosive-liquid"} and not gas:
        limit = DILUTE_ACID_MOL_L if diluted else DILUTE_ACID_MOL_L / 2
        if molarity > limit if molarity else not diluted:
            hazards.add("strong-acid")
    if diluted and "nitric" in tags and "strong-acid" not in hazards:
        hazards.discard("strong-oxidiser")
    if "peroxide" in tags and (mass_fraction or 1) <= DILUTE_OXIDISER_SHARE:
        hazards.discard("strong-oxidiser")
    return frozenset(hazards)
