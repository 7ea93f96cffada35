"""Small made-up reactions, with texts that carry data which must never be copied."""

import json

ACIDS = {"acetyl": "CC(=O)", "propionyl": "CCC(=O)", "benzoyl": "c1ccccc1C(=O)"}
AMINES = {
    "aniline": "Nc1ccccc1",
    "benzylamine": "NCc1ccccc1",
    "butylamine": "NCCCC",
    "allylamine": "NCC=C",
}


def amide_rows():
    return [
        {
            "id": f"{acid}-{amine}",
            "patent": f"P-{acid}-{amine}",
            "reaction": f"{acyl}Cl.{base}.ClCCl>>{acyl}{base}",
            "text": f"To a solution of {amine} (2 mmol) in dichloromethane (8 mL) was added {acid} "
            f"chloride (2.4 mmol). The mixture was stirred at 20 °C for 3 h, washed with water "
            f"(5 mL) and concentrated to give N-{acid}{amine} (217 mg, 83%), mp 141-143 °C.",
            "compounds": [
                {"name": f"{acid} chloride", "smiles": f"{acyl}Cl", "role": "reactant"},
                {"name": amine, "smiles": base, "role": "reactant"},
                {"name": "dichloromethane", "smiles": "ClCCl", "role": "solvent"},
                {"name": f"N-{acid}{amine}", "smiles": acyl + base, "role": "product"},
            ],
        }
        for acid, acyl in ACIDS.items()
        for amine, base in AMINES.items()
    ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
