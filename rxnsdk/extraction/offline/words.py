"""The closed classes of a procedure's words. A word that is in none of them is part of a name."""

import re
from typing import Literal

Sort = Literal[
    "chemical", "mixture", "layer", "filtrate", "solid", "waste", "residue", "solvent",
    "fractions", "vessel", "apparatus", "bath", "abstract",
]  # fmt: skip


def word_set(listed: str) -> frozenset[str]:
    """Words parted by white space; an underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in listed.split())


DEFINITE = word_set("the this these that those its their both said")
DETERMINERS = DEFINITE | word_set(
    "a an another some each all any further additional more extra most_of all_of each_of"
)
AUXILIARIES = word_set(
    "was were is are be been being had has have having can may could should must will would do did"
)
PLURAL = word_set("were are have")
NEGATIONS = word_set("not never no without neither nor don't cannot")
PREPOSITIONS = word_set(
    """of in into to with from at for over under on onto through by via using between as during
    within below above per out_of in_the_presence_of in_presence_of containing consisting_of
    by_means_of with_the_aid_of utilizing employing together_with along_with equipped_with
    fitted_with provided_with against across inside down_to up_to in_place_of instead_of
    in_the_absence_of in_the_form_of identified_as composed_of comprising than throughout"""
)
PREPOSITION_SENSES = {
    "in the presence of": "presence", "in presence of": "presence", "by means of": "by",
    "with the aid of": "using", "utilizing": "using", "employing": "using", "via": "by",
    "together with": "with", "along with": "with", "equipped with": "fitted",
    "fitted with": "fitted", "provided with": "fitted", "down to": "to", "up to": "to",
    "in place of": "instead", "instead of": "instead", "in the form of": "as", "out of": "from",
    "identified as": "as", "consisting of": "of", "in the absence of": "without",
    "composed of": "of", "comprising": "of",
}  # fmt: skip

LIST_LINKS = word_set(", and or plus & as_well_as and/or")
SEQUENCE_LINKS = word_set("then followed_by subsequently finally lastly next thereafter afterwards")
EARLIER_LINKS = word_set("after following once when upon")
LATER_LINKS = word_set("before prior_to")
RELATIVE_LINKS = word_set("which that_was that_had that_were")
END_POINT_LINKS = word_set("until till")
HARD_LINKS = word_set(
    """; : but after_which after_which_time after_which_point at_which_time at_which_point
    after_that after_this after_this_time after_that_time whereupon whereby whereafter so_that
    during_which during_which_time while whilst where thereby if because since so_as such_that
    upon_which so at_such_a_rate_that at_a_rate_such_that at_such_a_rate_as to_which
    in_order by_which_time at_this_point at_this_time"""
)
LINKS = (
    LIST_LINKS | SEQUENCE_LINKS | EARLIER_LINKS | LATER_LINKS | RELATIVE_LINKS | END_POINT_LINKS
) | HARD_LINKS

ADVERBS = word_set(
    """again also still first firstly initially now there thus so well just only back together
    thereto therein therefrom thereof off out up down away successively sequentially in_turn
    in_sequence in_succession respectively previously already directly immediately quickly rapidly
    carefully cautiously gently gradually vigorously thoroughly briefly completely partially
    repeatedly continuously simultaneously consecutively additionally approximately about very
    in_one_portion in_a_single_portion all_at_once at_once in_one_lot in_this_order in_that_order
    in_addition several_times a_few_times to_dryness to_complete_dryness to_near_dryness
    to_constant_weight as_such as_is in_situ in_total by_volume by_weight meanwhile however later
    furthermore moreover optionally preferably enough thereinto thereupon hourly as_above
    in_the_cold in_the_dark by_portions with_caution with_care with_suction by_suction if_necessary
    as_needed as_necessary at_a_constant_rate for_example in_a_thin_stream in_parallel separately
    each_time a_second_time a_third_time
    in_the_meantime the_next_day overall almost ca. approx. around always"""
)

COLOURS = word_set(
    """white yellow orange red brown black green blue purple violet pink grey gray tan beige cream
    amber colorless colourless off-white offwhite pale light dark deep bright golden gold ivory
    yellowish brownish reddish greenish whitish pinkish greyish grayish colored coloured off straw
    slightly faintly"""
)
TEXTURES = word_set(
    """clear cloudy turbid viscous thick oily gummy waxy sticky crystalline amorphous fluffy foamy
    glassy fine homogeneous heterogeneous biphasic milky transparent hygroscopic powdery syrupy"""
)
HISTORY = word_set(
    """resulting resultant obtained remaining residual above foregoing aforementioned same whole
    entire combined pooled collected separated formed precipitated deposited isolated prepared
    stirred stirring well-stirred agitated cooled precooled pre-cooled chilled ice-cooled heated
    warmed degassed filtered washed so-obtained thus-obtained above-mentioned above-obtained
    magnetically mechanically vigorously rapidly freshly commercially available appropriate
    corresponding starting known mixed self-made unreacted oven_dried flame_dried oven-dried
    flame-dried clean"""
)
QUALITIES = word_set(
    """crude pure reaction hot cold warm cool ice-cold wet dry dried organic aqueous acidic basic
    alkaline final desired title titled expected target concentrated insoluble inorganic excess
    first second third two three upper lower top bottom other last new raw purified refluxing
    boiling solid liquid volatile neutralized acidified quenched diluted filter product"""
)
DESCRIPTIONS = COLOURS | TEXTURES | HISTORY | QUALITIES

_HEADS: dict[Sort, str] = {
    "mixture": """mixture mixtures reaction reactions solution solutions suspension slurry mass
        contents content it they them whole system resultant reactant reactants batch medium
        emulsion mix liquid dispersion this these""",
    "layer": "layer layers phase phases extract extracts organics aqueous organic extractions",
    "filtrate": "filtrate filtrates liquor liquors supernatant washings washes decantate",
    "solid": """solid solids precipitate precipitates crystals crystal cake filtercake powder
        needles prisms plates flakes crop ppt resin pellet""",
    "waste": "catalyst salts insolubles agent desiccant matter impurities",
    "residue": """residue residues oil crude material materials product products gum foam syrup
        concentrate compound compounds substance remainder glass wax paste semisolid semi-solid
        film sample aliquot""",
    "solvent": "solvent solvents volatiles",
    "fractions": "fraction fractions eluate eluates",
    "vessel": """flask flasks vial vials tube tubes vessel reactor autoclave beaker bottle bomb
        rbf roundbottom round-bottom schlenk container kettle well wells plate ampoule
        jar pot erlenmeyer""",
    "apparatus": """condenser thermometer stirrer bar stirbar funnel separator sinter lamp
        mortar spectrometer syringe cannula septum inlet
        outlet pump pipette cap trap apparatus evaporator oven shaker thermocouple frit paper
        filter column cartridge pad plug bed balloon line desiccator mantle block glovebox
        refrigerator freezer fridge hood box membrane""",
    "bath": "bath",
    "abstract": """temperature time period course completion rate end step steps procedure method
        analysis tlc lcms lc-ms lc/ms color colour volume weight pressure yield purity evolution
        ph example conditions manner use work-up workup eluent eluant gradient theory point total
        process exotherm conversion consumption portion portions formation progress region range
        case place intervals day morning weekend speed passage mode way fashion spectrum data
        activity performance value ratio dryness light moisture air precipitation
        less such exothermic diameter length height cm mm -period""",
}
HEAD_SORTS: dict[str, Sort] = {
    word: sort for sort, listed in _HEADS.items() for word in word_set(listed)
}
SOLUTION_HEADS = word_set("solution solutions suspension slurry dispersion")

WATERY = word_set("aqueous aq aq. water acidic acid basic alkaline h2o bicarbonate hcl naoh")
COUNTS = {
    spelling: number
    for number, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
    for spelling in (word, str(number))
}
SWITCHED_OFF = "switched off"
"""The lemma given to any way of saying that heating or cooling ends."""
SOLVENTS = word_set(
    """water h2o methanol meoh ch3oh ethanol etoh alcohol isopropanol 2-propanol ipa i-proh iproh
    propanol butanol n-butanol t-butanol tert-butanol t-buoh thf tetrahydrofuran dioxane
    1,4-dioxane ether et2o mtbe tbme dme dimethoxyethane 1,2-dimethoxyethane dcm ch2cl2
    dichloromethane methylene chloroform chcl3 ccl4 dce 1,2-dichloroethane dichloroethane dmf
    dimethylformamide n,n-dimethylformamide dma dmac n,n-dimethylacetamide nmp dmso sulfoxide
    acetonitrile mecn ch3cn acn acetone etoac acoet ea ethyl toluene benzene xylene xylenes hexane
    hexanes n-hexane heptane heptanes n-heptane pentane cyclohexane petroleum pyridine acoh hoac
    acetic 2-methf"""
)
DESICCANTS = r"(?i:sul(?:f|ph)ate|so4|k2co3|carbonate|cacl2|calcium chloride|sieves)"

REFERENCES = word_set(
    """example examples ex. step steps preparation intermediate stage part reference scheme
    procedure method description"""
)
GENERIC_NAMES = word_set(
    """compound compounds intermediate example preparation ester acid amine amide alcohol aldehyde
    ketone alkene alkyne olefin bromide chloride iodide azide nitrile phenol aniline diol ether
    epoxide lactone lactam imine oxime enone carbamate derivative substrate ligand catalyst complex
    salt solid oil formula step resin polymer mesylate tosylate triflate boronate diene adduct"""
)

# Verbs that report what was seen, or handling that changes nothing in the vessel.
SILENT_VERBS = word_set(
    """formed turned became showed indicated revealed observed noted seen appeared disappeared
    confirmed monitored checked analyzed analysed determined judged detected found measured
    recorded characterized characterised identified used employed utilized sealed capped closed
    stoppered opened covered equipped fitted wrapped completed finished ceased subsided occurred
    began started commenced ensued resulted remained solidified consumed evolved developed
    discarded saved retained reserved pooled united carried conducted performed effected run
    achieved accomplished worked_up worked-up adsorbed absorbed pre-adsorbed preadsorbed
    preabsorbed pre-absorbed required needed contained consisted exceeded changed darkened
    deposited melted exhibited shown described reported assigned calculated vented released
    attached connected protected taken_on taken_forward progressed proceeded persisted weighing
    deemed considered proved tested studied compared illustrated represented defined detailed
    outlined disclosed mentioned referred listed summarized summarised plotted based preferred
    contaminated established ended controlled stabilized stabilised discontinued halted interrupted
    faded exothermed liberated resealed unsealed depressurized installed inserted mounted followed
    precipitated amounted selected ascertained verified estimated evaluated done undertaken
    proceed existed included involved offered flame-dried flame_dried oven_dried sampled
    assumed expected induced caused ensured avoided prevented corresponded initiated"""
)
# Verbs that pass their meaning on to what follows: "allowed to cool", "subjected to HPLC".
LIGHT_VERBS = word_set("allowed let permitted subjected submitted applied")
SOURCE_VERBS = word_set("prepared synthesized synthesised generated")

# Adjectives that tell how an operation is done: "careful addition", "azeotropic removal".
MANNERS = word_set(
    """slow careful cautious rapid quick fast gradual subsequent successive sequential azeotropic
    external gentle vigorous brief final complete rotary vacuum suction gravity hot evaporative
    continued prolonged thorough repeated standard usual fractional simple partial initial
    flash preparative"""
)
GASES = word_set("nitrogen argon hydrogen oxygen helium n2 ar h2 o2 co")

_CHEMICAL_LOOK = re.compile(
    r"""[\d{]|.[A-Z]|\b[A-Z][a-z]?\b
    | (?i:(?:[ai]te|ide|[aeiy]ne|ol|one|yl|ile|ium|oxy|ole|ose|ase|an|in|form|hyde|urea)s?\b
    | acid|water|eth[ea]r|ester|brine|\bice\b|carbon|charcoal|ammonia|silica|alumina|buffer|resin
    | sieves|zinc|iron|copper|nickel|platinum|silver|sul(?:f|ph)ur|reagent|catalyst|base\b|salt
    | soda|bleach|earth|ether|bicarb|complex|peroxi|phosphorus|\bgas\b|\bdust\b|air\b|gen\b)""",
    re.VERBOSE,
)


def looks_chemical(name: str) -> bool:
    """Whether a name has the form of a substance's: a formula, a code or a chemical's ending."""
    return _CHEMICAL_LOOK.search(name) is not None
