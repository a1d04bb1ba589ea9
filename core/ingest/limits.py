"""Limits on input, all well above real use, and the two ways that input is refused."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from json import JSONDecodeError
from lzma import LZMAError
from tarfile import TarError
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from ..data.import_report import Layout
from ..errors import MobilensError, is_machine_fault

GB = 10**9

FILE_BYTES = 2000 * GB
WHOLE_FILE_BYTES = 1 * GB
"""For formats that cannot be streamed: workbooks, GeoJSON and Timeline exports."""
UNPACKED_BYTES = 200 * GB
PACKING_RATIO = 250
"""Location data packs up to about 40 to 1. Checked once a file unpacks to more than `ANY_RATIO_BYTES`."""
ANY_RATIO_BYTES = 50_000_000
FILES = 200_000
NESTED_ARCHIVES = 3
NESTED_ELEMENTS = 200
COLUMNS = 5_000
ROW_BYTES = 4_000_000
SHEET_CELLS = 50_000_000
EMPTY_SHEET_CELLS = 5_000_000
"""Checked where over nine in ten of the cells that a sheet spans are empty."""


Answer = dict[str, Any]
"""Values of fields of `ReadParams`."""


class NeedsSetting(MobilensError):
    """The input is ambiguous or incomplete until the user gives `setting`, a field of `ReadParams`.

    `question` names no option of the command. `answers` are the likely ones, by their words.
    """

    def __init__(
        self,
        question: str,
        setting: str,
        example: str,
        options: list[str] | None = None,
        answers: dict[str, Answer] | None = None,
    ) -> None:
        self.question, self.setting, self.options = question, setting, options or []
        self.answers = answers or {}
        self.layouts: list[Layout] = []
        """The tables' columns, with the roles that were found before the question arose."""
        ways = [f"{_as_options(answer)} for {words}" for words, answer in self.answers.items()]
        ways += [f"{_option(setting)} {example}".rstrip()] * bool(example or not ways)
        super().__init__(f"{question} Use {'; or '.join(ways)}.")


def _option(setting: str) -> str:
    return "--column" if setting == "columns" else f"--{setting.replace('_', '-')}"


def _as_options(answer: Answer) -> str:
    words: list[str] = []
    for setting, value in answer.items():
        for each in map("=".join, value.items()) if isinstance(value, dict) else [value]:
            words += [_option(setting)] if each is True else [_option(setting), each]
    return " ".join(f'"{word}"' if re.search(r"[^\w=:+./-]", word) else word for word in words)


class NotData(MobilensError):
    """A file that holds no location data. Inside a folder or an archive it is passed over, with a note."""


def check_limit(found: float, limit: int, what: str) -> None:
    if found > limit:
        raise MobilensError(f"{what}: the limit is {limit:,}.")


def check_unpacked(unpacked: int, packed: int, name: str) -> None:
    check_limit(unpacked, UNPACKED_BYTES, f"{name} unpacks to too many bytes")
    if unpacked > ANY_RATIO_BYTES:
        check_limit(unpacked / max(packed, 1), PACKING_RATIO, f"{name} unpacks to too many times its size")


_DAMAGE = (EOFError, BadGzipFile, BadZipFile, LZMAError, TarError, zlib.error, JSONDecodeError, ParseError)


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Parsers fail in more ways than they document. Only a broken wrapping or syntax proves damage."""
    try:
        yield
    except Exception as error:
        if isinstance(error, MobilensError) or is_machine_fault(error):
            raise
        cause = " ".join(str(error).split())[:160] or type(error).__name__
        verdict = "is damaged, or not what its name says" if isinstance(error, _DAMAGE) else "cannot be read"
        raise MobilensError(f"{name} {verdict}: {cause}") from error
