"""Errors that a user can act on. Their messages name the cause and the remedy, and are shown as they are."""

from collections.abc import Iterable
from importlib.util import find_spec


class PatentcatError(Exception):
    """The base of every error that is not a fault in patentcat itself."""


class InputError(PatentcatError, ValueError):
    """A patent, file, recipe or option that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit."""


class BundleError(PatentcatError):
    """A bundle that is damaged, or that this release cannot open."""


class UnknownModelError(PatentcatError, LookupError):
    """No model has that name or version."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest choice; empty if none is near."""
    from rapidfuzz import process, utils

    match = process.extractOne(word, list(choices), processor=utils.default_process, score_cutoff=65)
    return f" Did you mean {match[0]!r}?" if match else ""


def require(extra: str, *modules: str) -> None:
    """Stop, with the command that installs it, unless an optional part is there."""
    if not all(find_spec(module) for module in modules):
        raise PatentcatError(
            f"This needs the {extra!r} extra. In a checkout of patentcat, run: pip install '.[{extra}]'"
        )
