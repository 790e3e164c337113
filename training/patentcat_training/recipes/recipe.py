"""Recipes: TOML files that name views, learners and a fusion."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from patentcat.errors import InputError, Option, did_you_mean
from patentcat_training.fitting.ensemble import EnsembleSpec
from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.learner import LearnerSpec
from patentcat_training.fitting.spec import Spec
from patentcat_training.fitting.views import AnyViewSpec
from patentcat_training.fitting.views.encoder import EncoderSpec

_PACKAGE = Path(str(files("patentcat_training")))
_FOR_USERS, _OF_PAPERS = (
    {path.stem: path for path in sorted((_PACKAGE / folder).glob("*.toml"))}
    for folder in ("recipes", "studies/recipes")
)
_BUILT_IN = _FOR_USERS | _OF_PAPERS
_LISTED = f"{', '.join(_FOR_USERS)}. The papers' recipes are: {', '.join(_OF_PAPERS)}"


class Recipe(EnsembleSpec):
    name: str
    views: dict[str, AnyViewSpec]
    off_topic: Literal["detect", "ignore"] = "detect"
    languages: Literal["learned", "any"] = "learned"
    sure_margin: float | None = Field(None, gt=0, le=1)
    """Slow views are run only where, without them, the likeliest class leads the next by less probability."""

    @model_validator(mode="after")
    def _check_views(self) -> Self:
        for learner in self.leaves():
            for name in learner.views.keys() - self.views.keys():
                raise ValueError(
                    f"a learner uses the view {name!r}, which is not defined.{did_you_mean(name, self.views)}"
                )
        for _, member in self.walk():
            if isinstance(member, LearnerSpec) and member.search:
                member.search.ranges(member.head, {name: self.views[name] for name in member.views})
            if isinstance(member, EnsembleSpec) and isinstance(member.fusion, StackSpec) and member.fusion.search:
                member.fusion.search.ranges(member.fusion.head, {})
        return self

    @classmethod
    def read(cls, recipe: str | Path) -> Self:
        """A built-in recipe by its name, or a file."""
        table = {"name": Path(recipe).stem, **_table(recipe)}
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise InputError(f"The recipe {recipe}{_fault(error, table)}") from None

    @property
    def has_search(self) -> bool:
        parts = (member.fusion if isinstance(member, EnsembleSpec) else member for _, member in self.walk())
        return any(getattr(part, "search", None) for part in parts)

    @property
    def reads_any_language(self) -> bool:
        return self.languages == "any" or any(getattr(view, "multilingual", False) for view in self.views.values())

    def as_toml(self) -> str:
        """A file that `read` takes, without the settings that are at their defaults."""
        import tomli_w

        return tomli_w.dumps({key: value for key, value in _brief(self).items() if key not in ("name", "kind")})

    def with_encoder(self, model: str) -> Self:
        encoders = {name: view for name, view in self.views.items() if isinstance(view, EncoderSpec)}
        if not encoders:
            raise InputError(f"The recipe {self.name} has no encoder.", "Use {}.", Option("recipe", "accurate"))
        changed = {name: view.model_copy(update={"model": model}) for name, view in encoders.items()}
        return self.model_copy(update={"views": self.views | changed})


def _fault(error: ValidationError, table: Any) -> str:
    """Where in the file the first error is, and what it is in the file's terms."""
    first, keys = error.errors()[0], list[str]()
    for key in first["loc"]:  # Among the keys are the names of kinds, which the file does not have there.
        if isinstance(table, dict) and key in table:
            keys, table = [*keys, str(key)], table[key]
    context = first.get("ctx", {})
    cause = {
        "extra_forbidden": "there is no such setting. They are listed in docs/reference/recipes.md.",
        "missing": f"{first['loc'][-1:] and first['loc'][-1]!r} is missing.",
        "union_tag_invalid": f"the kind {context.get('tag')!r} is not one of {context.get('expected_tags')}.",
        "union_tag_not_found": "'kind' is missing.",
        "model_attributes_type": 'write a table, as in { kind = "NAME" }.',
    }.get(first["type"], first["msg"].removeprefix("Value error, "))
    return f", at {'.'.join(keys)}: {cause}" if keys else f": {cause}"


def _brief(value: Any) -> Any:
    if isinstance(value, Spec):
        changed = value.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
        nested = {key: _brief(item) for key, item in value if key in changed and isinstance(item, Spec | dict)}
        return {key: item for key, item in value if key == "kind"} | changed | nested
    return {key: _brief(item) for key, item in value.items()} if isinstance(value, dict) else value


def _table(recipe: str | Path) -> dict[str, Any]:
    path = _BUILT_IN[recipe] if isinstance(recipe, str) and recipe in _BUILT_IN else Path(recipe)
    if not path.is_file():
        raise InputError(
            f"There is no recipe {str(recipe)!r}.{did_you_mean(str(recipe), _BUILT_IN)}"
            f" Give a TOML file, or one of: {_LISTED}."
        )
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"The recipe {recipe} is not TOML: {error}") from None
    if (parent := table.pop("extends", None)) is None:
        return table
    if not isinstance(parent, str) or parent not in _BUILT_IN:
        raise InputError(f"The recipe {recipe} extends {parent!r}, which is not one of: {_LISTED}.")
    inherited = _table(parent)
    for part in ("views", "learners"):
        if isinstance(given := table.get(part, {}), dict):
            table[part] = {name: entry for name, entry in (inherited[part] | given).items() if entry is not False}
    return {key: entry for key, entry in (inherited | table).items() if entry is not False}
