"""Options drawn from the settings' own declarations, and the progress bars."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

from tqdm import tqdm

from ..compute.parallel import Progress
from ..params import Params

P = TypeVar("P", bound=Params)

STEPS = 1000
QUIETLY: dict[str, Any] = {"disable": None, "leave": False}  # only in a terminal, and gone when done


def add_settings(parser: argparse.ArgumentParser, params: type[Params], title: str) -> None:
    """One option for each setting: `k_max` becomes `--k-max`."""
    group = parser.add_argument_group(title)
    for name, spec in params.specs().items():
        how: dict[str, Any]
        if isinstance(spec.default, bool):
            how = {
                "action": argparse.BooleanOptionalAction if spec.default or spec.published else "store_true"
            }
        elif spec.choices:
            how = {"choices": spec.choices}
        else:
            how = {"type": type(spec.default), "metavar": "TEXT" if isinstance(spec.default, str) else "N"}
        default = f" Default: {spec.default}." if spec.default not in ("", None) else ""
        help = f"{spec.help}{default}".replace("%", "%%")
        group.add_argument(f"--{name.replace('_', '-')}", default=None, help=help, **how)


def settings_from(arguments: argparse.Namespace, params: type[P], **others: Any) -> P:
    """An option that is given beats `--as-published`."""
    given = {name: value for name in params.specs() if (value := getattr(arguments, name)) is not None}
    return params(**params.departures(published=vars(arguments).get("as_published", False)) | given, **others)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears with the first progress."""
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"
    with ExitStack() as shown:
        bar = cache(lambda: shown.enter_context(tqdm(desc=label, total=STEPS, bar_format=layout, **QUIETLY)))
        yield lambda done: bar().update(int(done * STEPS) - bar().n)


@contextmanager
def row_counter() -> Iterator[Callable[[int], object]]:
    with tqdm(desc="Reading", unit=" rows", unit_scale=True, **QUIETLY) as counter:
        yield counter.update
