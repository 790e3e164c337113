import random

import numpy as np
import pytest
from apted import APTED, Config
from hypothesis import given
from hypothesis import strategies as st

from patentcat.errors import InputError
from patentcat.taxonomy import Costs, Prototypes, Scheme
from patentcat.taxonomy.scheme import NO_SCHEME

subclasses = st.sampled_from(["A61B", "A61F", "A01B", "G06F", "G06T", "Y02E"])
groups = st.builds(
    "{}{}/{}".format,
    subclasses,
    st.sampled_from([1, 5, 17, 2017]),
    st.sampled_from(["00", "0055", "02", "021", "10", "3211"]),
)
code_lists = st.lists(groups | groups | subclasses, max_size=7)
NESTED = Scheme({"A61B5/00": "x"}, {"A61B5/021": "A61B5/02", "A61B5/10": "A61B5/021", "A61B2017/02": "A61B17/02"})


class Node:
    def __init__(self, name):
        self.name, self.children = name, []
        self.level = {0: 0, 1: 1, 3: 2, 4: 3}.get(len(name), 4 if name.endswith("/00") else 5)


def sibling_order(node):
    group, _, subgroup = node.name[4:].partition("/")
    return node.name[:4], int(group or 0), subgroup


def tree(codes, scheme):
    nodes = {"": Node("")}
    for code in codes:
        parent = nodes[""]
        for symbol in scheme.lineage(code):
            if symbol not in nodes:
                nodes[symbol] = Node(symbol)
                parent.children.append(nodes[symbol])
                parent.children.sort(key=sibling_order)
            parent = nodes[symbol]
    return nodes[""]


def oracle(codes, prototype, costs=None, scheme=NO_SCHEME):
    costs = costs or Costs()

    class Costed(Config):
        def delete(self, node):
            return costs.delete * costs.levels[node.level]

        def insert(self, node):
            return costs.insert * costs.levels[node.level]

        def rename(self, a, b):
            return costs.relabel * max(costs.levels[a.level], costs.levels[b.level]) * (a.name != b.name)

    return APTED(tree(codes, scheme), tree(prototype, scheme), Costed()).compute_edit_distance()


def many_codes(rng, count):
    return [
        f"{rng.choice('ABG')}6{rng.randrange(2)}{rng.choice('BF')}{rng.randrange(1, 9)}/{rng.randrange(10, 999)}"
        for _ in range(count)
    ]


@pytest.mark.parametrize("costs", [Costs(), Costs(relabel=2)], ids=["unit", "relabelling saves nothing"])
@given(st.lists(code_lists, min_size=1, max_size=5), code_lists, st.sampled_from([NO_SCHEME, NESTED]))
def test_the_recipes_costs_equal_apted(costs, prototypes, codes, scheme):
    found = Prototypes(prototypes, costs, scheme).distances([codes])
    assert found.tolist() == [[oracle(codes, prototype, costs, scheme) for prototype in prototypes]]


@given(
    st.lists(code_lists, min_size=1, max_size=4),
    code_lists,
    st.builds(
        Costs,
        *[st.sampled_from([0, 1, 2, 3, 40, 0.5, 1.25, 9000])] * 3,
        st.tuples(*[st.integers(0, 4)] * 6),
    ),
)
def test_any_costs_equal_apted(prototypes, codes, costs):
    found = Prototypes(prototypes, costs).distances([codes])
    assert found.tolist() == [[oracle(codes, prototype, costs) for prototype in prototypes]]


def test_several_blocks_and_queries_equal_apted():
    rng = random.Random(0)
    prototypes = [many_codes(rng, rng.randrange(6)) for _ in range(70)]
    queries = [many_codes(rng, count) for count in (9, 0, 1, 4)]
    expected = [[oracle(query, prototype) for prototype in prototypes] for query in queries]
    assert Prototypes(prototypes).distances(queries).tolist() == expected


def test_hundreds_of_codes_do_not_overflow_a_lane():
    rng = random.Random(1)
    large, other = many_codes(rng, 250), many_codes(rng, 130)
    found = Prototypes([large, other, ["A61B5/00"]]).distances([large, ["A61B5/00"]])
    to_small = oracle(large, ["A61B5/00"])
    assert found[0].tolist() == [0, oracle(large, other), to_small]
    assert found[1, 0] == to_small


@given(code_lists, st.randoms())
def test_order_and_repeats_change_nothing(codes, rng):
    shuffled = rng.sample(codes * 2, 2 * len(codes))
    assert Prototypes([codes]).distances([shuffled]).item() == 0


def test_a_code_ends_where_it_stops():
    codes = [[], ["A61B"], ["A61B 5/00"], "a61b 5/0055"]
    assert Prototypes([[]]).distances(codes).ravel().tolist() == [0, 3, 4, 5]


def test_no_prototypes_or_no_queries_give_an_empty_table():
    assert Prototypes([]).distances([["A61B"]]).shape == (1, 0)
    assert Prototypes([["A61B"]]).distances([]).shape == (0, 1)


def test_an_unreadable_code_or_cost_is_refused():
    with pytest.raises(InputError, match="banana"):
        Prototypes([["A61B5/00", "banana"]])
    with pytest.raises(InputError, match="0 or more"):
        Costs(insert=np.nan)
