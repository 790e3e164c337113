"""What training leaves behind. It can all be made again, so no archive holds it and no migration need keep it."""

from typing import Any, TypeVar

import msgspec
import numpy as np

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat_projects.store.database import Database
from patentcat_projects.store.state import State


class StoredResult(msgspec.Struct):
    revision: int
    """That of the project when the training began."""


class Sort(StoredResult):
    model: str
    """The name of the draft's folder."""
    label_sets: list[tuple[str, ...]]
    guesses: bytes
    confidence: bytes
    off_topic: bytes

    def arrays(self, patents: int) -> tuple[Ints, Floats, Bools]:
        """For each patent: its place in `label_sets` or -1, the model's confidence, and whether it is off topic.

        Patents that came after the sort have no guess.
        """

        def padded(content: bytes, kind: type, missing: float) -> Any:
            values: Any = np.frombuffer(content, kind)
            return np.pad(values, (0, patents - len(values)), constant_values=missing)

        guesses, confidence = padded(self.guesses, np.int32, -1), padded(self.confidence, np.float32, np.nan)
        return guesses, confidence, padded(self.off_topic, np.bool_, False)


class Queue(StoredResult):
    picks: list[tuple[int, str]]
    """The patents to label next, in order, each with how it was picked."""


class Review(StoredResult):
    scores: dict[str, Any]
    doubtful: list[int]
    sample: dict[str, Any] | None
    """The random sample, as a model's scores record it."""


class Outcome(StoredResult):
    """Training is over for this revision. With a message, it gave no sort."""

    message: str | None = None


R = TypeVar("R", bound=StoredResult)


def read_result(database: Database, kind: type[R], state: State) -> R | None:
    found = database.execute("SELECT content FROM results WHERE name = ?", [kind.__name__]).fetchone()
    try:
        result = msgspec.msgpack.decode(found[0], type=kind) if found else None
    except msgspec.DecodeError:  # Another release wrote it.
        return None
    return result if result and result.revision >= state.oldest_sort else None


def write_result(database: Database, result: StoredResult) -> None:
    database.execute("REPLACE INTO results VALUES (?, ?)", [type(result).__name__, msgspec.msgpack.encode(result)])


def needs_training(database: Database, state: State) -> bool:
    outcome = read_result(database, Outcome, state)
    return not state.paused and (outcome is None or outcome.revision < state.revision)
