"""Distil the table of word vectors from the corpus and the CPC title list in DATA."""

import argparse
from pathlib import Path

import numpy as np

from patentcat.taxonomy.scheme import Scheme
from patentcat_training.distilling.corpus import corpus
from patentcat_training.distilling.counting import term_frequencies
from patentcat_training.distilling.student import distil
from patentcat_training.distilling.teacher import Teacher

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m patentcat_training.distilling", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("output", type=Path, metavar="TABLE.npz")
    args = parser.parse_args()
    patents, teacher = corpus(args.data), Teacher()
    table = distil(patents, Scheme.read(max(args.data.glob("scheme/CPCTitleList*.zip"))), teacher, teacher.words)
    frequencies = term_frequencies([f"{patent.title}\n{patent.abstract}" for patent in patents])
    np.savez_compressed(args.output, allow_pickle=False, **dict(table), **frequencies)
    print(f"{len(table.words):,} words and {len(table.codes):,} symbols, from {len(patents):,} patents")
