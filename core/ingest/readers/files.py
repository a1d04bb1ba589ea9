"""Paths, folders and archives as a flat list of files."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from ...errors import MobilensError
from .. import limits

PACKED: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


@dataclass(frozen=True)
class File:
    """`name` is what the user knows it as, from the input down; `path` is where its bytes are."""

    path: Path
    name: PurePosixPath

    @property
    def packed(self) -> bool:
        return self.name.suffix.lower() in PACKED

    @property
    def plain_name(self) -> PurePosixPath:
        return self.name.with_suffix("") if self.packed else self.name

    @property
    def suffix(self) -> str:
        return ".tar" if self.name.suffix.lower() == ".tgz" else self.plain_name.suffix.lower()

    @property
    def named_by_user(self) -> bool:
        return len(self.name.parts) == 1

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Unpacking(self), 1 << 20) if self.packed else self.path.open("rb")

    def seekable(self) -> IO[bytes]:
        return io.BytesIO(self.whole()) if self.packed else self.path.open("rb")

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def whole(self) -> bytes:
        content = bytearray()
        with self.open() as stream:
            while chunk := stream.read(1 << 24):
                content += chunk
                limits.check_limit(len(content), limits.WHOLE_FILE_BYTES, f"{self.name} has too many bytes")
        return bytes(content)


class _Unpacking(io.RawIOBase):
    """A compressed file, refused as soon as it grows past the limits."""

    def __init__(self, file: File) -> None:
        self.file, self.source = file, file.path.open("rb")
        self.stream, self.unpacked = PACKED[file.name.suffix.lower()](self.source), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.stream.readinto(buffer)
        self.unpacked += size
        limits.check_unpacked(self.unpacked, self.source.tell(), str(self.file.name))
        return size

    def close(self) -> None:
        self.source.close()
        super().close()


class Gatherer:
    """Unpacks into `scratch` under numbered names, so that no entry chooses where it is written."""

    def __init__(self, scratch: Path) -> None:
        self.scratch, self.numbers = scratch, count(1)

    def files(self, path: Path) -> Iterator[File]:
        if not path.is_dir() and not path.is_file():
            raise MobilensError(f"There is no file or folder {path}.")
        top = PurePosixPath(path.resolve().name if path.is_dir() else path.name)
        if path.is_file():
            yield from self._expanded(File(path, top), path.stat().st_size, [])
            return
        inside = []
        for each in path.rglob("*"):
            if each.is_file() and not _hidden(each.relative_to(path).parts):
                self._number()
                inside.append(each)
        for each in sorted(inside):
            name = top.joinpath(*each.relative_to(path).parts)
            yield from self._expanded(File(each, name), each.stat().st_size, [])

    def _number(self) -> int:
        number = next(self.numbers)
        limits.check_limit(number, limits.FILES, "The input has too many files")
        return number

    def _expanded(self, file: File, outer_size: int, unpacked: list[int], depth: int = 0) -> Iterator[File]:
        limits.check_limit(outer_size, limits.FILE_BYTES, f"{file.name} has too many bytes")
        if file.suffix not in (".zip", ".kmz", ".tar"):
            yield file
            return
        limits.check_limit(depth + 1, limits.NESTED_ARCHIVES, f"{file.name} lies inside too many archives")
        members, total = [], unpacked or [0]
        with limits.parsing(str(file.name)):
            for name, size, opener in _tar_entries(file) if file.suffix == ".tar" else _zip_entries(file):
                parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
                total[0] += size
                limits.check_unpacked(total[0], outer_size, str(file.name))
                target = self.scratch / str(self._number())
                if parts and not _hidden(parts):
                    with opener() as source, target.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
                    members.append(File(target, file.name.with_name(file.plain_name.stem).joinpath(*parts)))
        for member in sorted(members, key=lambda each: each.name):
            yield from self._expanded(member, outer_size, total, depth + 1)


Entries = Iterator[tuple[str, int, Callable[[], Any]]]


def _zip_entries(file: File) -> Entries:
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        limits.check_limit(len(archive.infolist()), limits.FILES, f"{file.name} has too many entries")
        for entry in archive.infolist():
            if entry.flag_bits & 1:
                raise MobilensError(f"{file.name} is locked with a password. Unpack it first.")
            if entry.compress_type not in ZIP_METHODS:
                raise MobilensError(f"{file.name} is packed in a way that is not read. Unpack it first.")
            if not entry.is_dir():
                yield entry.filename, entry.file_size, partial(archive.open, entry)


class _TarEntry(tarfile.TarInfo):
    """`tarfile` takes a missing or broken header for the archive's end, which only a block of zeros is."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError("it breaks off before its end") from error


def _tar_entries(file: File) -> Entries:
    with file.open() as stream, tarfile.open(fileobj=stream, mode="r|", tarinfo=_TarEntry) as archive:
        for entry in archive:
            yield entry.name if entry.isfile() else "", entry.size, partial(archive.extractfile, entry)
        while stream.read(1 << 20):  # a compressed file's checksum comes last
            pass


def _hidden(parts: Iterable[str]) -> bool:
    """What operating systems, spreadsheets and Spark leave beside data."""
    return any(
        part.startswith((".", "~$", "__MACOSX", "_SUCCESS", "_metadata", "_common_")) for part in parts
    )
