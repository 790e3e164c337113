"""Reading patents together with what is to be predicted of them."""

import argparse
from typing import TYPE_CHECKING

from patentcat.errors import InputError
from patentcat_cli.inputs import open_reader

if TYPE_CHECKING:
    from patentcat.patent import Patent
    from patentcat.taxonomy.scheme import Scheme
    from patentcat_training.dataset import Dataset


def read_for_target(args: argparse.Namespace, target: str) -> list["Patent"]:
    from patentcat.tables import known_symbols
    from patentcat_cli.display import note
    from patentcat_training.targets import DECISION, balanced, is_code, labelled_for

    if target == DECISION and all(field != "labels" for field, _ in args.column):
        args.column = [*args.column, ("labels", DECISION)]
    reader = open_reader(args)
    if is_code(target):
        patents = [patent for batch, _ in reader.batches() for patent in map(batch.patents.__getitem__, batch.new)]
        known = known_symbols(patents)
        patents = [patent.settled(known) for patent in patents]
    else:
        patents = reader.labelled()
    labelled = labelled_for(target, patents)
    lack = "an accepted or rejected decision" if target == DECISION else f"a value for the target {target}"
    if not labelled:
        raise InputError(f"None of the {len(patents):,} patents has {lack}.")
    if left_out := len(patents) - len(labelled):
        note(f"Left out for want of {lack}: {left_out:,} of {len(patents):,} patents.")
    if target == DECISION:
        decided, labelled = len(labelled), balanced(labelled)
        if not labelled:
            raise InputError(f"All {decided:,} decisions are the same. Both accepted and rejected ones are needed.")
        note(f"Balanced: {len(labelled) // 2:,} accepted and as many rejected, of {decided:,} decided applications.")
    return labelled


def read_dataset(args: argparse.Namespace, scheme: "Scheme") -> "Dataset":
    """The training set that the input and training options name. Its warnings are printed."""
    from patentcat_cli.display import note, say_when_compiling
    from patentcat_training.dataset import Dataset
    from patentcat_training.targets import target_named

    target = target_named(args.target)
    patents = read_for_target(args, target)
    say_when_compiling()
    data = Dataset.of(patents, scheme, target)
    for warning in data.warnings(patents):
        note(f"Warning: {warning}")
    note(f"{len(data):,} patents in {len(data.classes):,} classes, {'with' if scheme else 'without'} the CPC scheme.")
    return data
