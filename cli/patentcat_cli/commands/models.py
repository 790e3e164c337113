"""`patentcat models`: list, default, pin, unpin, export and import."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from patentcat.errors import BundleError, InputError, PatentcatError
from patentcat_cli.options import add_models_option, open_store

if TYPE_CHECKING:
    from patentcat.bundles.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=_ACTIONS,
        default="list",
        help="default shows or sets the model that is used where none is named; pin makes a name mean one version,"
        " to roll back; unpin makes it mean the newest again; export and import move a model as one file",
    )
    parser.add_argument("model", nargs="?", default="", metavar="NAME[@VERSION]|FILE.zip")
    add_models_option(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.zip", help="export: the file to write")
    parser.add_argument("--with-patents", action="store_true", help="export: name the training patents too")
    parser.add_argument("--name", help="import: store it under this name")


def run(args: argparse.Namespace) -> None:
    _ACTIONS[args.action](open_store(args, writing=args.action == "import"), args)


def _default(store: "Store", args: argparse.Namespace) -> None:
    from patentcat_cli.display import note

    if "@" in args.model:
        raise InputError(f"Give the name alone. To hold it at a version, run: patentcat models pin {args.model}")
    if args.model:
        store.set_default(args.model)
        if store.default_model() != args.model:
            note(f"Stored {args.model} as the default, but PATENTCAT_MODEL overrides it here.")
    print("The default model is {}@{}.".format(*store.resolve(None)))


def _pin(store: "Store", args: argparse.Namespace) -> None:
    name, _, version = args.model.partition("@")
    if not (name and version):
        raise InputError(f"Name the version, as in: patentcat models pin {name or 'NAME'}@1")
    store.pin(*store.resolve(args.model))
    print(f"{name} now means version {version}, until you run: patentcat models unpin {name}")


def _unpin(store: "Store", args: argparse.Namespace) -> None:
    if not (name := args.model.partition("@")[0]):
        raise InputError("Name the model, as in: patentcat models unpin NAME")
    store.unpin(_known(store, name))
    print(f"{name} now means its newest version, which is {store.resolve(name)[1]}.")


def _export(store: "Store", args: argparse.Namespace) -> None:
    from patentcat.bundles.archive import export_model

    if not (args.model and args.output and args.output.suffix.lower() == ".zip"):
        raise InputError("Name the model and a zip file, as in: patentcat models export NAME -o FILE.zip")
    name, version = store.resolve(args.model)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    export_model(store, name, version, args.output, with_patents=args.with_patents)
    told = "lists the training patents and their labels" if args.with_patents else "names no training patent"
    print(f"Wrote {name}@{version} to {args.output}. It {told}.")
    print("Like any model, it holds words and sets of codes from them, with their categories.")


def _import(store: "Store", args: argparse.Namespace) -> None:
    from patentcat.bundles.archive import import_model
    from patentcat_training.report.card import write_card

    if not args.model:
        raise InputError("Name the file, as in: patentcat models import FILE.zip")
    model = import_model(store, Path(args.model), args.name, write_card)
    print(f"Saved {model.name}@{model.version} in {store.folder(model.name, model.version)}")


def _known(store: "Store", name: str) -> str:
    """The name, or the error that offers the nearest one."""
    return name if store.versions(name) else store.resolve(name)[0]


def _list(store: "Store", args: argparse.Namespace) -> None:
    from patentcat_cli.display import note, show_table

    names, default = [_known(store, args.model.partition("@")[0])] if args.model else store.names(), None
    with suppress(PatentcatError):
        default = store.resolve(None)
    header, rows = ["model", "", "recipe", "classes", "patents"], []
    for name in names:
        try:
            pinned = store.pinned(name)
        except BundleError as error:
            note(str(error))
            pinned = None
        for version in store.versions(name):
            marks = {"pinned": version == pinned, "default": (name, version) == default}
            row = [f"{name}@{version}", ", ".join(mark for mark, holds in marks.items() if holds)]
            try:
                model = store.load(name, version)
            except BundleError as error:
                note(str(error))
                rows.append([*row, "cannot be opened", "", ""])
            else:
                figures = f"{len(model.classes):,}", f"{model.data['patents']:,}"
                row[1] = ", ".join(filter(None, [row[1], "" if model.scores else "no scores yet"]))
                rows.append([*row, model.recipe["name"], *figures])
    show_table(header, rows, numbers=header[3:])
    # Each model's stored scores are on other patents, so they would mislead side by side.
    if len(rows) > 1:
        note("To see which of two models is better, run: patentcat compare NAME@1 NAME@2 FILE")


_ACTIONS = {"list": _list, "default": _default, "pin": _pin, "unpin": _unpin, "export": _export, "import": _import}
