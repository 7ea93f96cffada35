"""The substance table against the published data in the `chemicals` package, by CAS number.

    pip install chemicals; python -m benchmarks.substances

Only measured values count, never that package's estimates. It lists each disagreement.
"""

from collections import Counter
from contextlib import suppress

from chemicals import environment, identifiers, miscdata, phase_change, safety

from rxnsdk.chemistry.table import substances_from

ESTIMATES = {"JOBACK", "WIKIDATA", "SERAT"}
KELVIN = 273.15
FLAMMABLE_UP_TO_C = 60
# An exposure limit this low marks a substance that some hazard class must cover.
STRICT_LIMIT_PPM = 0.5


def measured(value, methods, cas, offset=KELVIN):
    return [value(cas, method=name) - offset for name in methods(cas) if name not in ESTIMATES]


def comparisons(substance):
    """Each property that both sides have: its name, whether they agree, and the published value."""
    cas, tags = substance.cas, substance.tags
    with suppress(ValueError):
        listed = identifiers.search_chemical(cas)
        if substance.molar_mass and listed.CASs == cas:
            yield "molar mass", abs(listed.MW / substance.molar_mass - 1) < 0.002, listed.MW
    points = {
        "melting point": (substance.melting_c, phase_change.Tm, phase_change.Tm_methods),
        "boiling point": (substance.boiling_c, phase_change.Tb, phase_change.Tb_methods),
    }
    for name, (ours, *source) in points.items():
        if ours is not None and (theirs := measured(*source, cas)):
            yield name, any(abs(ours - each) <= 5 for each in theirs), theirs
    for table in (miscdata.CRC_organic_data, miscdata.CRC_inorganic_data):
        density = table["rho"].get(cas, float("nan")) / 1000
        if substance.density and substance.state == "liquid" and density > 0:
            yield "density", abs(substance.density / density - 1) < 0.03, density
    if substance.state == "liquid" and (
        flash := measured(safety.T_flash, safety.T_flash_methods, cas)
    ):
        allowed = {each <= FLAMMABLE_UP_TO_C + margin for each in flash for margin in (-3, 3)}
        yield "flammability", ("flammable" in tags) in allowed, flash
    if "solvent" in tags and (
        log_p := measured(environment.logP, environment.logP_methods, cas, 0)
    ):
        # Solvents that mix with water have a log P below about 0.7, and those that part above 0.2.
        mixes = substance.nature != "organic"
        yield "miscibility", min(log_p) < 0.7 if mixes else max(log_p) > 0.2, log_p
    for limit in filter(None, (safety.TWA(cas), safety.Ceiling(cas))):
        if limit[1] == "ppm" and limit[0] <= STRICT_LIMIT_PPM:
            yield "hazard class", bool(substances_from(None).resolve(substance.name).hazards), limit


def main():
    substances = substances_from(None).substances
    compared, agreed = Counter(), Counter()
    for substance in (each for each in substances if each.cas):
        if not identifiers.check_CAS(substance.cas):
            print(f"{substance.name}: {substance.cas} fails its check digit")
            continue
        for name, agrees, theirs in comparisons(substance):
            compared[name] += 1
            agreed[name] += agrees
            if not agrees:
                print(f"{substance.name}: its {name} is published as {theirs}")
    print(f"{len(substances)} substances, {sum(bool(s.cas) for s in substances)} with a CAS number")
    for name, count in compared.items():
        print(f"{name}: {agreed[name]} of {count} agree")


if __name__ == "__main__":
    main()
