"""Errors that a user can act on. Each names its cause, and leaves it to the interface to spell an option."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import NamedTuple


class Option(NamedTuple):
    """A setting that a remedy names, as Python's calls do. `key` is the entry, where the setting is a mapping."""

    name: str
    value: str = ""
    key: str = ""

    def __str__(self) -> str:
        if not self.value:
            return self.name
        return f"{self.name}={{{self.key!r}: {self.value!r}}}" if self.key else f"{self.name}={self.value!r}"


def column_option(field: str) -> Option:
    return Option("columns", "NAME", field)


class PatentcatError(Exception):
    """The base of every error that is not a fault in patentcat itself. `remedy` has a `{}` for each of `options`."""

    def __init__(self, cause: str, remedy: str = "", *options: Option) -> None:
        super().__init__(cause, remedy, *options)
        self.cause, self.remedy, self.options = cause, remedy, options

    def worded(self, spell: Callable[[Option], str]) -> str:
        return f"{self.cause} {self.remedy.format(*map(spell, self.options))}" if self.remedy else self.cause

    def __str__(self) -> str:
        return self.worded(str)


class CancelledError(PatentcatError):
    """Work that the caller asked to stop."""


class InputError(PatentcatError, ValueError):
    """A patent, file, recipe or option that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit."""


class FileTooLargeError(LimitError):
    """A file past a limit on those that others send. The command line has no such limit."""


class DamagedFileError(InputError):
    """A file that was cut off or garbled on its way, so that exporting it again is the first thing to try."""


class NotFoundError(PatentcatError, LookupError):
    """Nothing has that name."""


class ConflictError(PatentcatError):
    """What is stored does not allow this."""


class BundleError(ConflictError):
    """A bundle that is damaged, or that this release cannot open."""


class UnknownModelError(NotFoundError):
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
