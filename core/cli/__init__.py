"""The `mobilens` command. Each sub-command is a module with `add_arguments` and `run`."""

import argparse
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from io import TextIOWrapper
from threading import current_thread, main_thread

from ..errors import EXPECTED, explained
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


class _Ended(BaseException):
    """A signal told the command to end. It unwinds as Ctrl-C does, so that temporary files go."""


def _end(number: int, _: object) -> None:
    raise _Ended(number)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """On `kill`, and when the terminal closes; a signal that is ignored, as under nohup, stays so."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    taken = [
        each
        for each in numbers
        if signal.getsignal(each) == signal.SIG_DFL and current_thread() is main_thread()
    ]
    for number in taken:
        signal.signal(number, _end)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, TextIOWrapper):  # a Windows pipe cannot hold every name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _ending_cleanly():
            arguments = _parser(argv).parse_args(argv)
            arguments.run(arguments)
    except EXPECTED as error:
        print(f"mobilens: {explained(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except _Ended as ended:
        return 128 + ended.args[0]
    return 0
