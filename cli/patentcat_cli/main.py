"""The entry point. Only the module of the command that is run gets imported."""

import argparse
import errno
import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from patentcat.errors import PatentcatError
from patentcat.system.memory import reuse_memory
from patentcat_cli.options import flag

COMMANDS = {
    "serve": "Serve the models over HTTP.",
    "train": "Train a model on labelled patents.",
    "classify": "Classify the patents in one or more files.",
    "landscape": "Count who files what and since when, as HTML or a workbook.",
    "evaluate": "Score a model on labelled patents.",
    "compare": "Show which patents moved between two models, and which is better.",
    "inspect": "Show what is read from a file.",
    "models": "List, pin, export or import models, or choose the default.",
    "suggest": "Pick the patents to label next.",
    "experiment": "Run one of the papers' studies on your patents.",
    "summarize": "Draft abstracts from claims or descriptions.",
    "scheme": "Install the official CPC title list.",
}
_NO_MEMORY = "There is not enough memory. Close other programs, use fewer patents, or train with --recipe fast."
_NO_SPACE = "A disk is full. Free some space for the output, the temporary folder and the cache of compiled code."


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="patentcat", description="Classify patents into your own categories.")
    parser.add_argument("--version", action="store_true", help="show patentcat's version and exit")
    if words[:1] == ["--version"]:
        from importlib.metadata import version

        print("patentcat", version("patentcat"))
        return 0
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if words[:1] == [name]:
            module = import_module(f"patentcat_cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words or ["--help"])
    try:
        args.run(args)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 141
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print(f"patentcat: {_NO_MEMORY}", file=sys.stderr)
        return 1
    except (PatentcatError, OSError) as error:
        from patentcat_cli.display import note

        note(*f"patentcat: {_message(error)}".split("\n"))
        return 1
    return 0


def _message(error: PatentcatError | OSError) -> str:
    if isinstance(error, PatentcatError):
        return error.worded(flag)
    message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return f"{message}. {_NO_SPACE}" if error.errno == errno.ENOSPC else message


def command() -> int:
    """`main` as a whole process. Patents make many objects and few cycles, so garbage is looked for seldom."""
    gc.set_threshold(100_000, 20, 20)
    reuse_memory()
    status = main()
    gc.freeze()  # So that no last collection delays the exit.
    return status
