"""Errors that a user can act on. Their messages name the cause and the remedy, and are shown as they are."""

from collections.abc import Iterable

from rapidfuzz import process, utils


class PatentcatError(Exception):
    """The base of every error that is not a fault in patentcat itself."""


class InputError(PatentcatError, ValueError):
    """A patent, file, recipe or option that cannot be used."""


class BundleError(PatentcatError):
    """A bundle that is damaged, or that this release cannot open."""


class UnknownModelError(PatentcatError, LookupError):
    """No model has that name or version."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest choice; empty if none is near."""
    match = process.extractOne(word, list(choices), processor=utils.default_process, score_cutoff=65)
    return f" Did you mean {match[0]!r}?" if match else ""
