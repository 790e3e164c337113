"""Tree edit distances from real CPC trees to 1,200 prototypes: patentcat beside x-ted, on one core each."""

import argparse
import random
import time
from pathlib import Path

import numpy as np
import xted
from landscapes import DATA, read_set, table

from patentcat.taxonomy import Prototypes
from patentcat.taxonomy.scheme import NO_SCHEME

PROTOTYPES, QUERIES = 1200, 500


def preorder(codes: tuple[str, ...]) -> tuple[list[str], list[int]]:
    """The tree as x-ted takes it, built apart from patentcat's own: each node's label, and its parent."""

    def sibling_order(symbol: str) -> tuple[str, int, str]:
        group, _, subgroup = symbol[4:].partition("/")
        return symbol[:4], int(group or 0), subgroup

    lines = {tuple(NO_SCHEME.lineage(code)[:depth]) for code in codes for depth in range(6)}
    nodes = sorted(lines, key=lambda line: [sibling_order(symbol) for symbol in line])
    places = {node: place for place, node in enumerate(nodes)}
    return [node[-1] if node else "root" for node in nodes], [places[node[:-1]] if node else -1 for node in nodes]


def measure(data: Path) -> tuple[float, float]:
    """Microseconds a pair, for x-ted and for patentcat. Only patentcat's time includes reading the codes."""
    code_lists = [patent.cpc for patent, _ in read_set(data / "corpus/us_grants.jsonl") if patent.cpc]
    chosen = random.Random(0).sample(code_lists, PROTOTYPES + QUERIES)
    prototypes, queries = Prototypes(chosen[:PROTOTYPES]), chosen[PROTOTYPES:]
    prototypes.distances([max(queries, key=len), queries[0]])  # Compiles the kernels.
    trees = [preorder(codes) for codes in chosen]
    compute = xted.XTED_CPU.compute_tree_edit_distance_uniform  # Its fastest way in: no checks of the input.
    start = time.perf_counter()
    theirs = [[compute(*one, *other, 1) for other in trees[:PROTOTYPES]] for one in trees[PROTOTYPES:]]
    middle = time.perf_counter()
    ours = prototypes.distances(queries)
    end = time.perf_counter()
    if not np.array_equal(ours, theirs):
        raise SystemExit(f"{(ours != theirs).sum()} distances differ.")
    print(f"{ours.size:,} distances, all equal; {np.mean([len(labels) for labels, _ in trees]):.1f} nodes a tree.")
    return (middle - start) / ours.size * 1e6, (end - middle) / ours.size * 1e6


def main(data: Path) -> None:
    peer, own = measure(data)
    header = ["One core", "patentcat", "x-ted", "Times as fast"]
    table(header, [["Tree distances, a pair", f"{own:.2f} µs", f"{peer:.2f} µs", f"{peer / own:.0f}"]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    main(parser.parse_args().data)
