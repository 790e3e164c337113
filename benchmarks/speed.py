"""Every speed benchmark, one after another. Run nothing else meanwhile.

python benchmarks/speed.py --annif VENV
"""

import argparse
from pathlib import Path

import files
import frames
import heavy_cases
import http_speed
import training
import tree_distances
from landscapes import DATA

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=Path, metavar="VENV", help="a virtual environment with Annif 1.5")
    args = parser.parse_args()
    data, annif = args.data.resolve(), args.annif and args.annif.resolve()
    http_speed.main(data, annif)
    tree_distances.main(data)
    training.main(data, annif)
    files.main(data, only=("speed", "common", "formats"))
    frames.main(data)
    heavy_cases.main(data)
