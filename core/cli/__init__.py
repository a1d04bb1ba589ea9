"""The `mobilens` command. Each sub-command is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from ..errors import MobilensError
from ..version import VERSION
from . import dashboard

COMMANDS = ("inspect", "centres", "mobilicities", "report")


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mobilens", description=dashboard.__doc__)
    parser.add_argument("--version", action="version", version=f"mobilens {VERSION}")
    dashboard.add_arguments(parser)
    parser.set_defaults(run=dashboard.run)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        if {name, "-h", "--help"}.isdisjoint(argv):  # loading a command takes most of a second
            commands.add_parser(name)
            continue
        module = import_module(f".{name}", __name__)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, TextIOWrapper):  # a Windows pipe cannot hold every name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser(argv).parse_args(argv)
    try:
        arguments.run(arguments)
    except (MobilensError, OSError) as error:
        print(f"mobilens: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
