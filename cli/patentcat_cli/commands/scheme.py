"""`patentcat scheme`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "source",
        nargs="?",
        metavar="FILE|URL",
        help="CPCTitleList*.zip (default: the newest from its publisher)",
    )
    choice.add_argument("--status", action="store_true", help="say what is installed")
    choice.add_argument("--remove", action="store_true", help="uninstall it; trained models keep their own part")


def run(args: argparse.Namespace) -> None:
    from patentcat.taxonomy.scheme import installed_path, installed_scheme
    from patentcat_training.data.scheme_install import PUBLISHER, install_scheme

    if args.remove:
        installed_path().unlink(missing_ok=True)
        installed_scheme.cache_clear()
    scheme = installed_scheme() if args.status or args.remove else install_scheme(args.source or PUBLISHER)
    if scheme:
        print(f"The CPC scheme, with {len(scheme.titles):,} symbols, is installed at {installed_path()}.")
        print("`patentcat train` uses it.")
    else:
        print("No scheme is installed.")
