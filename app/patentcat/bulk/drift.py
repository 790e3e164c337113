"""Whether an export as a whole is what a model was trained for."""

_FEWEST = 10


def unlike_training(off_topic: int, patents: int) -> str:
    """A warning if most of an export is off topic, or else ""."""
    if patents < _FEWEST or 2 * off_topic <= patents:
        return ""
    return (
        f"This export is mostly unlike what the model was trained on: {off_topic:,} of {patents:,} patents are off"
        " topic. Check that it is the right model and the right search. If so, label some of these and train again."
    )
