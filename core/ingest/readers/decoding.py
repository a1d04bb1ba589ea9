"""Bytes as UTF-8 text."""

import codecs
from collections.abc import Iterator

import charset_normalizer

from ..limits import ROW_BYTES, NeedsSetting, NotData
from .files import File

DETECTED = ["utf_8", "utf_16", "cp1252"]
_OFFERED = """utf-8 cp1252 latin-1 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp850
    mac-roman gb18030 big5 cp932 euc-jp cp949 utf-16-le utf-16-be"""
OFFERED = _OFFERED.split()


def encoding_question(file: File) -> NeedsSetting:
    question = f"Which encoding is the text of {file.name} in?"
    return NeedsSetting(question, "encoding", "NAME, such as utf-8, cp1250 or gb18030", OFFERED)


def encoding_of(content: bytes, file: File, given: str = "") -> str:
    if given:
        try:
            "".encode(given)
        except LookupError:
            raise encoding_question(file) from None
        return codecs.lookup(given).name
    if content.isascii():
        return "utf-8"
    match = charset_normalizer.from_bytes(
        content, cp_isolation=DETECTED, threshold=1, preemptive_behaviour=False
    ).best()
    if match is None:
        raise NotData(f"{file.name} is not text.") if b"\0" in content else encoding_question(file)
    return codecs.lookup(match.encoding).name


def utf8_blocks(file: File, given: str, first_size: int, size: int) -> Iterator[bytes]:
    """The first block that is not ASCII settles the encoding, however deep it lies.

    Bytes that a `given` encoding lacks are kept as escapes, so that any answer opens the file.
    """
    decoder, wanted, encoding = None, first_size, "utf-8"
    with file.open() as stream:
        while block := stream.read(wanted) + stream.readline(ROW_BYTES):
            if not decoder and (given or not block.isascii()):
                lines = (max(block.rfind(b"\n"), block.rfind(b"\r")) + 1) // 2 * 2  # whole in UTF-16 too
                encoding = encoding_of(block[:lines] if len(block) > wanted else block, file, given)
                decoder = codecs.getincrementaldecoder(encoding)("backslashreplace" if given else "strict")
            try:
                text = decoder.decode(block, len(block) < wanted) if decoder else ""
            except UnicodeError as error:
                raise encoding_question(file) from error
            if given or encoding != "utf-8":
                block = text.encode()
            yield block.removeprefix(codecs.BOM_UTF8)
            wanted = size
