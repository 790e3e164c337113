"""`patentcat models`, `patentcat models pin NAME@VERSION` and `patentcat models unpin NAME`"""

import argparse
from typing import TYPE_CHECKING

from patentcat.errors import BundleError, InputError
from patentcat_cli.options import add_models_option, open_store

if TYPE_CHECKING:
    from patentcat.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=["list", "pin", "unpin"],
        default="list",
        help="pin makes a name mean one version, to roll back; unpin makes it mean the newest again",
    )
    parser.add_argument("model", nargs="?", metavar="NAME[@VERSION]")
    add_models_option(parser)


def run(args: argparse.Namespace) -> None:
    store = open_store(args)
    name, _, version = (args.model or "").partition("@")
    if args.action == "list":
        _list(store, [_known(store, name)] if name else store.names())
    elif args.action == "pin":
        if not (name and version):
            raise InputError(f"Name the version, as in: patentcat models pin {name or 'NAME'}@1")
        store.pin(*store.resolve(args.model))
        print(f"{name} now means version {version}, until you run: patentcat models unpin {name}")
    else:
        if not name:
            raise InputError("Name the model, as in: patentcat models unpin NAME")
        store.unpin(_known(store, name))
        print(f"{name} now means its newest version, which is {store.resolve(name)[1]}.")


def _known(store: "Store", name: str) -> str:
    """The name, or the error that offers the nearest one."""
    return name if store.versions(name) else store.resolve(name)[0]


def _list(store: "Store", names: list[str]) -> None:
    from patentcat_cli.display import note, show_table

    header, rows = ["model", "", "recipe", "classes", "patents", "micro-F1"], []
    for name in names:
        try:
            pinned = store.pinned(name)
        except BundleError as error:
            note(str(error))
            pinned = None
        for version in store.versions(name):
            row = [f"{name}@{version}", "pinned" if version == pinned else ""]
            try:
                model = store.load(name, version)
            except BundleError as error:
                note(str(error))
                rows.append([*row, "cannot be opened", "", "", ""])
            else:
                figures = f"{len(model.classes):,}", f"{model.data['patents']:,}", f"{model.scores['micro_f1']:.1%}"
                rows.append([*row, model.recipe["name"], *figures])
    show_table(header, rows, numbers=header[3:])
