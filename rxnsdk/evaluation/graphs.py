"""Graph Matching Similarity (ActionIE, section 3.4), on networkx and GraKeL."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from rxnsdk.evaluation.equivalences import Equivalence

UNAVAILABLE = (
    "Graph Matching Similarity is left out: it needs networkx and GraKeL, which the `evaluate` "
    "extra installs on Python 3.11 and 3.12."
)

_Path = tuple[int, int, tuple[str, ...]]


def graph_kernel_installed() -> bool:
    """Say whether `graph_similarity` can run."""
    return all(find_spec(name) for name in ("networkx", "grakel"))


def action_graph(steps: Sequence[str], equivalences: Sequence[Equivalence]) -> Any:
    """Return a networkx graph in which each step points to those that can come just before it.

    Where a run of steps has an equivalent, that runs beside it as a second path.
    """
    import networkx

    graph = networkx.DiGraph()
    first_nodes, last_nodes = defaultdict(list), defaultdict(list)
    written: list[_Path] = [(at, at + 1, (step,)) for at, step in enumerate(steps)]
    for start, end, path in written + _equivalent_paths(steps, equivalences):
        nodes = range(len(graph), len(graph) + len(path))
        graph.add_nodes_from((node, {"step": step}) for node, step in zip(nodes, path, strict=True))
        graph.add_edges_from(pairwise(reversed(nodes)))
        first_nodes[start].append(nodes[0])
        last_nodes[end].append(nodes[-1])
    for position, later in first_nodes.items():
        graph.add_edges_from((node, before) for node in later for before in last_nodes[position])
    return graph


def _equivalent_paths(steps: Sequence[str], equivalences: Sequence[Equivalence]) -> list[_Path]:
    """Keep only the longest runs, so that five additions make one solution and not ten."""
    paths: list[_Path] = []
    covered = 0
    for start in range(len(steps)):
        found = {way for rule in equivalences for way in rule.rewritings(steps, start)}
        end = max((end for end, _ in found), default=0)
        if end > covered:
            paths += [(start, end, path) for stop, path in sorted(found) if stop == end]
            covered = end
    return paths


def graph_similarity(
    expected: Sequence[str], predicted: Sequence[str], equivalences: Sequence[Equivalence]
) -> float:
    """Compare two sequences of steps with the normalised Weisfeiler-Lehman kernel."""
    from grakel.kernels import WeisfeilerLehman

    if list(expected) == list(predicted):
        return 1.0
    if not (expected and predicted):  # GraKeL raises on an empty graph.
        return 0.0
    graphs = [_for_grakel(action_graph(steps, equivalences)) for steps in (expected, predicted)]
    return float(WeisfeilerLehman(normalize=True).fit_transform(graphs)[0, 1])


def _for_grakel(graph: Any) -> list[Any]:
    # An adjacency dict, since GraKeL rejects the edge list of a single node.
    adjacency = {node: dict.fromkeys(graph.successors(node), 1.0) for node in graph}
    return [adjacency, dict(graph.nodes(data="step"))]
