import numpy as np
import pytest

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.model.views.base import FeatureBatch
from patentcat.taxonomy.prototypes import EditDistances
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.evaluation.scores import break_even
from patentcat_training.fit import fit
from patentcat_training.fitting.heads import NetworkSpec
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.search_space import Search
from patentcat_training.fitting.views import TextSpec, TreesSpec
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.search.settle import searched_learners
from patentcat_training.search.trials import Trials

VIEWS = """
[views]
text = { kind = "text" }
ipc = { kind = "trees", fields = ["ipc"], selection = "spanning" }
"""


@pytest.fixture
def read(tmp_path):
    def recipe(learners, top=""):
        (tmp_path / "own.toml").write_text(f"{top}\n{VIEWS}\n[learners]\n{learners}")
        return Recipe.read(tmp_path / "own.toml")

    return recipe


def test_the_grid_is_the_papers_table_and_a_budget_samples_it():
    def settings(budget, view, seed=0):
        return Search(budget=budget).settings(NetworkSpec(), {"view": view}, lambda head: True, seed)

    trees = TreesSpec(fields=("cpc",))
    assert len({(head, views["view"]) for head, views in settings("grid", trees)}) == 7 * 6 * 5 * 2
    drawn = settings(9, TextSpec())
    assert len({(head, views["view"]) for head, views in drawn}) == 9
    assert drawn[0] == (NetworkSpec(), {"view": TextSpec()})
    assert drawn == settings(9, TextSpec()) != settings(9, TextSpec(), seed=1)


def test_infeasible_values_of_nu_are_left_out(read, invent):
    recipe = read('a = { views = { text = 1 }, head = { kind = "svm", nu = 0.9 }, search.head.nu = [0.1, 0.3, 0.5] }')
    patents = [patent for at, patent in enumerate(invent(120)) if at % 3 or at < 30]
    [tried] = Trials(Dataset.of(patents, NO_SCHEME), NO_SCHEME, 0).search(searched_learners(recipe)).values()
    assert sorted(setting.learner.head.nu for setting, _ in tried) == [0.1, 0.3]


def test_no_held_out_patent_is_a_prototype_and_distances_are_worked_out_once(read, invent, monkeypatch):
    recipe = read('a = { views = { ipc = 1 }, head = { kind = "neighbours" }, search = { budget = 4, folds = 3 } }')
    trials, calls, real = Trials(Dataset.of(invent(45), NO_SCHEME), NO_SCHEME, 0), [], EditDistances.__call__
    monkeypatch.setattr(EditDistances, "__call__", lambda self, paths: calls.append(1) or real(self, paths))
    [tried] = trials.search(searched_learners(recipe)).values()
    (setting, score), folds = tried[0], trials.folds(3)
    [learners] = trials.fit([setting], folds)
    assert len(tried) == 4 and len(calls) == 1
    right = 0
    for learner, fold in zip(learners, folds, strict=True):
        held = trials.data.take(fold.held)
        assert {prototype.id for prototype in learner.views[0].prototypes}.isdisjoint(p.id for p in held.patents)
        right += (learner.scores(FeatureBatch(held.patents, trials.whole.trees)).argmax(axis=1) == held.main).sum()
    assert score == pytest.approx(right / 45)
    held = OutOfFold(trials.context([setting]), [fold.held for fold in folds], [learners], np.ones(1))
    assert (held.member_scores().scores[0].argmax(axis=1) == trials.data.main[held.rows]).sum() == right


@pytest.mark.parametrize("most_labels", [1, 2])
def test_a_model_records_what_its_searches_chose(read, invent, most_labels):
    recipe = read(
        """
        plain = { views = { text = 1 } }
        [learners.inner]
        fusion = { kind = "stack", head = { kind = "neighbours", k = 999 }, search = { head.k = [5], folds = 2 } }
        [learners.inner.learners.near]
        views = { text = 1 }
        head = { kind = "neighbours", k = 999 }
        search = { folds = 3, head.k = [5], view.first_words = [1, 50] }
        """
    )
    model = fit(Dataset.of(invent(60, most_labels=most_labels), NO_SCHEME), recipe)
    inner, views = model.recipe["learners"]["inner"], model.recipe["views"]
    assert inner["fusion"]["head"]["k"] == inner["learners"]["near"]["head"]["k"] == 5
    assert (views["text"]["first_words"], views["inner/near/text"]["first_words"]) == (1000, 50)
    assert model.ensemble.members["inner"].members["near"].head.k == 5


def test_a_search_passes_over_a_learner_with_nothing_to_read(invent):
    patents = [patent._replace(ipc=()) for patent in invent(12)]
    assert list(fit(Dataset.of(patents, NO_SCHEME), Recipe.read("paper-search")).ensemble.members) == ["text-svm"]


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ("head.alfa = [1]", "Did you mean 'alpha'"),
        ("head.alpha = [1, -1]", "cannot use .*-1.*greater than 0"),
        ("view.norm = []", "at least 1 item"),
        ("budget = 0", "greater than 0"),
        (f'budget = "grid", head.alpha = {[*range(1, 102)]}, view.most_terms = {[*range(1, 101)]}', "over 10,000"),
    ],
)
def test_a_bad_search_is_refused_when_the_recipe_is_read(read, search, message):
    with pytest.raises(InputError, match=message):
        read(f"a = {{ views = {{ text = 1 }}, search = {{ {search} }} }}")


def test_the_score_counts_an_abstention_as_wrong():
    scores, known = np.array([[0.9, 0.8], [0.7, 0.1], [0.95, 0]]), np.array([True, True, False])
    assert break_even(
        scores, known, np.array([[1, 0], [0, 1], [1, 0]]), Categories(names=("a", "b"), multi_label=False)
    ) == pytest.approx(1 / 3)
    assert break_even(
        scores, known, np.array([[1, 1], [0, 0], [1, 0]]), Categories(names=("a", "b"), multi_label=True)
    ) == pytest.approx(2 / 3)
