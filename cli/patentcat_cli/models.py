"""`patentcat models`"""

import argparse

from patentcat_cli.options import add_models_option, open_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_models_option(parser)


def run(args: argparse.Namespace) -> None:
    from patentcat.errors import BundleError
    from patentcat_cli.display import note, show_table

    store = open_store(args)
    header, rows = ["model", "recipe", "classes", "patents", "micro-F1"], []
    for name in store.names():
        for version in store.versions(name):
            try:
                model = store.load(name, version)
            except BundleError as error:
                note(str(error))
                rows.append([f"{name}@{version}", "cannot be opened", "", "", ""])
            else:
                figures = (
                    f"{len(model.classes):,}",
                    f"{model.data['patents']:,}",
                    f"{model.scores['micro_f1']:.1%}",
                )
                rows.append([f"{name}@{version}", model.recipe["name"], *figures])
    show_table(header, rows, numbers=header[2:])
