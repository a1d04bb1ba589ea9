"""Whether a file is a whole OpenStreetMap extract.

GDAL stops at damage without a word, which would pass for a city with fewer streets. It also picks its
driver by content, and some drivers follow links, so it sees only what has passed here.
"""

import zlib
from pathlib import Path
from typing import Any, BinaryIO, Literal
from xml.parsers import expat

from ..compute.parallel import Progress, unwatched
from ..errors import MobilensError

MOST_BYTES = 2_000_000_000
BLOCK_BYTES = 32 * 2**20
"""The most that the PBF format allows in a block, packed or not."""
PBF_START = b"\n\tOSMHeader"
HEADER_SIZE, PLAIN, ZLIB = 3, 1, 3
"""Field numbers: of a block's size in its header, and of the two ways to hold its content that GDAL reads."""

Format = Literal["pbf", "osm"]


def check_extract(path: Path, progress: Progress = unwatched) -> Format:
    if (size := path.stat().st_size) > MOST_BYTES:
        raise MobilensError(
            f"{path.name} has {size / 1e6:,.0f} MB, and the limit for an extract is "
            f"{MOST_BYTES / 1e6:,.0f} MB. Use one of the city alone."
        )
    with path.open("rb") as file:
        is_pbf = file.read(4 + len(PBF_START))[4:] == PBF_START
        file.seek(0)
        try:
            (_check_pbf if is_pbf else _check_xml)(file, path.name, lambda at: progress(at / size))
        except (EOFError, LookupError, TypeError, zlib.error, expat.ExpatError) as error:
            raise MobilensError(f"{path.name} is cut short or damaged. Download it again.") from error
    return "pbf" if is_pbf else "osm"


def _check_pbf(file: BinaryIO, name: str, reached: Progress) -> None:
    while file.peek(1):  # type: ignore[attr-defined]
        header = _fields(_take(file, int.from_bytes(_take(file, 4))))
        block = _fields(_take(file, header[HEADER_SIZE]))
        if ZLIB in block:
            (stream := zlib.decompressobj()).decompress(block[ZLIB], BLOCK_BYTES)
            if not stream.eof:
                raise EOFError
        elif PLAIN not in block:
            raise MobilensError(
                f"{name} is packed in a way that cannot be read. Save it with zlib, the usual one."
            )
        reached(file.tell())


def _take(file: BinaryIO, count: int) -> bytes:
    if not 0 < count <= BLOCK_BYTES or len(taken := file.read(count)) < count:
        raise EOFError
    return taken


def _fields(message: bytes) -> dict[int, Any]:
    """A protocol buffer's numbers and byte strings, by field."""
    fields, at = dict[int, Any](), 0
    while at < len(message):
        key, at = _number(message, at)
        value, at = _number(message, at)
        length = value if (is_bytes := key & 7 == 2) else 0
        fields[key >> 3], at = message[at : at + length] if is_bytes else value, at + length
    return fields


def _number(message: bytes, at: int) -> tuple[int, int]:
    """The number that starts there, seven bits to a byte, and where it ends."""
    number = 0
    for place, byte in enumerate(message[at : at + 10]):
        number |= (byte & 127) << 7 * place
        if byte < 128:
            return number, at + place + 1
    raise EOFError


def _check_xml(file: BinaryIO, name: str, reached: Progress) -> None:
    parser, root = expat.ParserCreate(), []

    def note_root(tag: str, _: object) -> None:
        root.append(tag)
        parser.StartElementHandler = None

    parser.StartElementHandler = note_root
    try:
        parser.Parse(file.read(1000))  # GDAL looks no further for the root
    except (expat.ExpatError, ValueError, LookupError):
        if root == ["osm"]:
            raise
    if root != ["osm"]:
        raise MobilensError(
            f"{name} is not an OpenStreetMap extract. Give an .osm.pbf file, or an unpacked .osm file."
        )
    while chunk := file.read(2**22):
        parser.Parse(chunk)
        reached(file.tell())
    parser.Parse(b"", True)
