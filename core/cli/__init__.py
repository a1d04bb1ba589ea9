"""The `mobilens` command. Each sub-command is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence

from ..errors import MobilensError
from ..version import VERSION
from . import centres, dashboard, inspect, mobilicities, report

COMMANDS = {"inspect": inspect, "centres": centres, "mobilicities": mobilicities, "report": report}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mobilens", description=dashboard.__doc__)
    parser.add_argument("--version", action="version", version=f"mobilens {VERSION}")
    dashboard.add_arguments(parser)
    parser.set_defaults(run=dashboard.run)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except (MobilensError, OSError) as error:
        print(f"mobilens: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
