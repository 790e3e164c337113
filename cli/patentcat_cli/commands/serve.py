"""`patentcat serve`"""

import argparse
from pathlib import Path

from patentcat_cli.options import add_models_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_models_option(parser)
    parser.add_argument(
        "--model",
        metavar="NAME[@VERSION]",
        help="for requests that name none (default: the one that `patentcat models` marks)",
    )
    parser.add_argument(
        "--projects",
        metavar="DIR|off",
        help="where projects are kept; with 'off', nothing is stored (default: in your folder of application data,"
        " or off on a network without a key)",
    )
    parser.add_argument("--host", metavar="H", help="the address to listen on (default: 127.0.0.1, this machine only)")
    parser.add_argument(
        "--allow-no-key", action="store_true", default=None, help="listen on a network without PATENTCAT_API_KEY"
    )
    parser.add_argument("--port", type=int, metavar="P", help="(default: 8000; 0 takes any free port)")
    parser.add_argument("--workers", type=int, metavar="N", help="processes; at most one a core (default: 1)")


def run(args: argparse.Namespace) -> None:
    from patentcat.bundles.store import Store, is_path, split_path
    from patentcat.service.server import serve
    from patentcat_projects.settings import ProjectSettings

    names = "models", "model", "projects", "host", "port", "workers", "allow_no_key"
    options = {name: getattr(args, name) for name in names}
    if args.model and is_path(args.model):
        options["models"], options["model"] = split_path(Path(args.model))
    settings = ProjectSettings.read(**options)
    Store.open(settings)
    serve(settings, "patentcat_projects.app:create_app")
