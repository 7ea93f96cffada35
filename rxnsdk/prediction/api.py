"""`predict` and `caption`: from a reaction to its procedure or its description."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rxnsdk.prediction.library import Library
from rxnsdk.prediction.predictor import Predictor
from rxnsdk.prediction.results import Caption, Prediction

if TYPE_CHECKING:
    from rxnsdk.llm import LLM


def predict(
    reaction: str,
    *,
    library: Library | str | Path | None = None,
    names: Mapping[str, str] | None = None,
    llm: "LLM | None" = None,
    adapter: str | Path | None = None,
    k: int | None = None,
    seed: int = 0,
) -> Prediction:
    """Predict how to run a reaction. Every value in the result has the origin `predicted`.

    >>> predict("CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1").adapted_from
    'starter-amide-acid-chloride'

    Args:
        reaction: `reactants>>products` or `reactants>agents>products`, in SMILES.
        library: The precedents, or their folder. By default the small starter library.
        names: What to call the compounds, by SMILES.
        llm: A model on a server writes the procedure. Without one, a precedent is adapted.
        adapter: A folder that `rxnsdk tune` wrote, to run that model in this process.
        k: The examples in a model's prompt (2 by default), or with no model, the neighbours
            that are weighed (40).
        seed: For a model's sampling.
    """
    predictor = Predictor.create(library, llm=llm, adapter=adapter, k=k, seed=seed)
    return predictor.predict(reaction, names)


def caption(
    reaction: str,
    *,
    library: Library | str | Path | None = None,
    names: Mapping[str, str] | None = None,
    llm: "LLM | None" = None,
    adapter: str | Path | None = None,
    k: int | None = None,
    seed: int = 0,
) -> Caption:
    """Describe how a reaction would be run, in one paragraph. The options are those of `predict`.

    >>> caption("CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1").text[:28]
    'To a solution of benzylamine'
    """
    predictor = Predictor.create(library, llm=llm, adapter=adapter, k=k, seed=seed)
    return predictor.caption(reaction, names)
