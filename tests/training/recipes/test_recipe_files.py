import re
from pathlib import Path

import pytest

from patentcat.errors import InputError
from patentcat_training.recipes.recipe import Recipe


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('learners.a = { views.words = 1, head.kind = "svn" }', "at learners.a.head: the kind 'svn' is not .*'svm'"),
        ('learners.a = { views.words = 1, head = { kind = "svm", nuu = 1 } }', "at learners.a.head.nuu: there is no"),
        ('learners.a = { views.words = 1, head = { kind = "svm", nu = 1 } }', "at learners.a.head.nu: .*less than 1"),
        ("learners.a = { trust = 1 }", "at learners.a: 'views' is missing"),
        ("learners.a = { views.word = 1 }", "Did you mean 'words'"),
        ("partition = { count = 3 }", "at partition: 'kind' is missing"),
        ('fusion = "mean"', "at fusion: write a table"),
    ],
)
def test_a_fault_is_named_with_its_place(lines, message, tmp_path):
    (tmp_path / "own.toml").write_text(f'extends = "bagging"\n{lines}')
    with pytest.raises(InputError, match=message):
        Recipe.read(tmp_path / "own.toml")


def test_false_takes_away_what_was_inherited(tmp_path):
    lines = 'extends = "bagging"\npartition = false\nlearners = { words = false, own.views.words = 1 }'
    (tmp_path / "own.toml").write_text(lines)
    recipe = Recipe.read(tmp_path / "own.toml")
    assert (recipe.partition, list(recipe.learners), recipe.fusion.kind) == (None, ["own"], "mean")


@pytest.mark.parametrize("name", ["default", "paper-search", "paper-learners", "adaboost", "ensemble-of-ensembles"])
def test_a_recipe_survives_being_written(name, tmp_path):
    (tmp_path / f"{name}.toml").write_text(Recipe.read(name).as_toml())
    assert Recipe.read(tmp_path / f"{name}.toml") == Recipe.read(name)


def test_the_reference_has_working_examples_and_every_setting(tmp_path):
    reference = (Path(__file__).parents[3] / "docs/reference/recipes.md").read_text("utf-8")
    for example in re.findall(r"```toml\n(.*?)```", reference, re.DOTALL):
        (tmp_path / "own.toml").write_text(example)
        assert Recipe.read(tmp_path / "own.toml").leaves()
    named = set(re.findall(r"[\w-]+", reference))
    settings = {key for part in Recipe.model_json_schema()["$defs"].values() for key in part["properties"]}
    assert settings - named == set()
