"""Whose each file is, by its path, for tables that do not say."""

import re
from collections import Counter, defaultdict

from ..params import AUTO, LEVELS
from ..readers.table import Table

_PIECE = re.compile(r"part[-_]|(19|20)\d\d[-_]?[01]\d|.*=")
_DATE = re.compile(r"[-_ ]*(?<!\d)(19|20)\d\d[-_]?[01]\d[-_]?[0-3]\d(?!\d)[-_ ]*")
_FIXED = re.compile(r"(?i)takeout|.*location.history.*|timeline|records|20[0-3]\d(_[a-z]+)?")
"""What Google calls its files and folders, whoever they belong to."""


def owners(tables: list[Table], rule: str) -> list[str]:
    """By one of the choices of `person_from`."""
    if rule == AUTO:
        return (
            [table.person for table in tables] if all(each.person for each in tables) else _likeliest(tables)
        )
    paths = [_path(table, table.file.named_by_user and rule == "folder") for table in tables]
    if rule == "input":
        return [paths[0][0]] * len(tables)
    level = LEVELS.index(rule) + 1 if rule in LEVELS else -2 if rule == "folder" else -1
    return [path[max(min(level, len(path) - 1), -len(path))] for path in paths]


def distinct_names(tables: list[Table]) -> list[str]:
    """Each file's own name, with a number where several have it."""
    stems = owners(tables, "file")
    counts = Counter(stems)
    return [name if counts[name] == 1 else f"{name} {number}" for number, name in enumerate(stems, 1)]


def _path(table: Table, with_folder: bool) -> tuple[str, ...]:
    name = table.file.plain_name
    above = [table.file.path.resolve().parent.name] if with_folder else name.parent.parts
    return *(part for part in above if "=" not in part), name.stem


def _likeliest(tables: list[Table]) -> list[str]:
    """The last part of each path, once pieces and names that recur under different folders are cut."""
    loose = [table.file.name for table in tables if table.file.named_by_user]
    namesakes = len(set(loose)) < len(loose)
    paths = _undated([_path(table, namesakes and table.file.named_by_user) for table in tables])
    paths = [_without_pieces(table, path) for table, path in zip(tables, paths, strict=True)]
    while True:
        above = defaultdict(set)
        for path in filter(None, paths):
            above[path[-1]].add(path[:-1])
        folders = {folder for each in above.values() if len(each) > 1 for folder in each if folder}
        if not folders:
            break
        paths = [path[:-1] if path[:-1] in folders else path for path in paths]
    whole = _path(tables[0], False)[0]
    return [table.person or (path[-1] if path else whole) for table, path in zip(tables, paths, strict=True)]


def _undated(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Without the dates in file names, if what remains recurs: `ann_2024-05-13` and `ann_2024-05-14`."""
    rest = [_DATE.sub("", path[-1]) for path in paths]
    counts = Counter(rest)
    if 2 * len(counts) > len(paths) or (len(counts) == 1 and _PIECE.match(paths[0][-1])):
        return paths
    return [(*path[:-1], name or path[-1]) for path, name in zip(paths, rest, strict=True)]


def _without_pieces(table: Table, path: tuple[str, ...]) -> tuple[str, ...]:
    """Tracks in a folder, and whatever is named by a date or as a part, are pieces of one person's data."""
    if table.format in ("GPX", "KML"):
        path = path[:-1] if path[-1] == "doc" and len(path) > 1 else path
        path = path[:-1] or path
    fixed = table.format.startswith("Google")
    return tuple(part for part in path if not _PIECE.match(part) and not (fixed and _FIXED.fullmatch(part)))
