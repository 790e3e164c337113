"""Which labelled patents are a random sample of the export."""

from collections.abc import Sequence

from patentcat.patent import Patent
from patentcat.picks import RANDOM


def random_sample(patents: Sequence[Patent]) -> list[int]:
    """The positions of those that are a simple random sample of the export, less what was labelled before `suggest`.

    The sample is the patents with the lowest lots. One that was labelled as doubtful before its lot came up belongs
    to it too: without those, the sample would lack the hard cases and flatter the model.
    """
    picks = {row: patent.picked for row, patent in enumerate(patents) if patent.picked and patent.labels is not None}
    highest = max((pick.lot for pick in picks.values() if pick.how == RANDOM), default=0)
    return [row for row, pick in picks.items() if pick.how == RANDOM or 0 < pick.lot <= highest]
