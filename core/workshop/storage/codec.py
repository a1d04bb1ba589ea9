"""Typed values as JSON. Tables and long texts go to files named by their content, so each is written once.

The JSON names no class and holds no code: what to build comes from the type that the caller expects.
"""

from collections.abc import Callable
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from typing import Any, TypeVar, get_origin

import cattrs
import geopandas as gpd
import numpy as np
import pandas as pd
from cattrs.gen import make_dict_structure_fn

from ...centres import Settings
from ...data.columns import codes
from ...mobilicities.params import MobilicitySettings
from ...params import Params
from ..items import COLLECTIONS, Item, MadeWith

T = TypeVar("T")

LONG_TEXT = 1_000


def _is_frame(kind: Any) -> bool:
    return kind in (pd.DataFrame, gpd.GeoDataFrame)


def _is_array(kind: Any) -> bool:
    return np.ndarray in (kind, get_origin(kind))


class Encoder:
    """Hands each file to `write` unless the last call of `encode` named it too."""

    def __init__(self, folder: str, write: Callable[[str, bytes], object]) -> None:
        self._folder, self._write = folder, write
        self._known: dict[Any, tuple[Any, Any, set[str]]] = {}
        self._used: dict[Any, tuple[Any, Any, set[str]]] = {}
        self._new_files: set[str] = set()
        self.files: set[str] = set()
        """Those that the last encoded value names."""
        converter = cattrs.Converter()
        converter.register_unstructure_hook_func(_is_frame, lambda each: self._once(each, self._frame))
        converter.register_unstructure_hook_func(_is_array, lambda each: self._once(each, self._array))
        converter.register_unstructure_hook(
            str, lambda text: self._once(text, self._text) if len(text) > LONG_TEXT else text
        )
        converter.register_unstructure_hook_func(lambda kind: kind == MadeWith, converter.unstructure)
        converter.register_unstructure_hook_func(
            lambda kind: kind == Item, lambda item: {COLLECTIONS[type(item)]: converter.unstructure(item)}
        )
        self._converter = converter

    def encode(self, value: Any) -> Any:
        self._used, self._new_files = {}, set()
        encoded = self._converter.unstructure(value)
        self._known = self._used
        self.files = set().union(*(files for _, _, files in self._used.values()))
        return encoded

    def _once(self, value: Any, store: Callable[[Any, set[str]], Any]) -> Any:
        """Values never change, so one that was stored before need not even be read again."""
        if not (known := self._used.get(id(value)) or self._known.get(id(value))):
            files: set[str] = set()
            known = value, store(value, files), files
        self._used[id(value)] = known
        return known[1]

    def _file(self, content: bytes, suffix: str, files: set[str]) -> str:
        member = f"{self._folder}/{sha256(content).hexdigest()[:32]}.{suffix}"
        if member not in self.files and member not in self._new_files:
            self._write(member, content)
            self._new_files.add(member)
        files.add(member)
        return member

    def _text(self, text: str, files: set[str]) -> dict[str, str]:
        return {"file": self._file(text.encode(errors="surrogatepass"), "txt", files)}

    def _frame(self, frame: pd.DataFrame, files: set[str]) -> dict[str, Any]:
        # Parquet keeps neither the order of categories nor the unused ones, so they go apart.
        categorical = frame.select_dtypes("category")
        categories = {
            name: self._frame(column.cat.categories.to_frame(name="value"), files)
            for name, column in categorical.items()
        }
        coded = frame.assign(**{name: codes(column) for name, column in categorical.items()})
        # Times in order shrink to a fraction as differences.
        as_steps = dict.fromkeys([*frame.select_dtypes("datetimetz"), *categories], "DELTA_BINARY_PACKED")
        packed = BytesIO()
        coded.to_parquet(
            packed, index=False, compression="lz4", column_encoding=as_steps or None, use_dictionary=False
        )
        return {"file": self._file(packed.getvalue(), "parquet", files), "codes_into": categories}

    def _array(self, array: np.ndarray, files: set[str]) -> dict[str, Any]:
        return self._frame(pd.DataFrame({"value": array.ravel()}), files) | {"shape": array.shape}


class Decoder:
    """Raises cattrs' `ForbiddenExtraKeysError` for a field that this release does not know."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._texts: dict[str, str] = {}
        converter = self._converter = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)
        converter.register_structure_hook_func(_is_frame, self.frame)
        converter.register_structure_hook_func(_is_array, self._array)
        converter.register_structure_hook(str, self._text)
        converter.register_structure_hook_func(lambda kind: kind == MadeWith, self._made_with)
        converter.register_structure_hook_factory(
            lambda kind: isinstance(kind, type) and issubclass(kind, Params), self._whole_params
        )
        converter.register_structure_hook_func(lambda kind: kind == Item, self._item)

    def decode(self, encoded: Any, kind: type[T]) -> T:
        return self._converter.structure(encoded, kind)

    def _whole_params(self, kind: type[Params]) -> Callable[[Any, Any], Params]:
        """A setting that a file lacks must not take today's default: a migration says what it was."""
        build, names = make_dict_structure_fn(kind, self._converter), [each.name for each in fields(kind)]
        return lambda values, _: build(values | {name: values[name] for name in names}, kind)

    def _item(self, encoded: dict[str, Any], _: Any) -> Any:
        """Any kind of item, under the name of its collection."""
        return next(self.decode(encoded[name], kind) for kind, name in COLLECTIONS.items() if name in encoded)

    def _made_with(self, encoded: Any, _: Any) -> MadeWith:
        if isinstance(encoded, str) or "file" in encoded:
            return self._text(encoded, str)
        return (
            self.decode(encoded, Settings)
            if "centres" in encoded
            else self.decode(encoded, MobilicitySettings)
        )

    def _text(self, encoded: Any, _: Any) -> str:
        if not isinstance(encoded, dict):
            return str(encoded)
        if (member := encoded["file"]) not in self._texts:
            self._texts[member] = self._read(member).decode(errors="surrogatepass")
        return self._texts[member]

    def frame(self, entry: dict[str, Any], kind: Any = pd.DataFrame) -> pd.DataFrame:
        read = gpd.read_parquet if kind is gpd.GeoDataFrame else pd.read_parquet
        frame = read(BytesIO(self._read(entry["file"])))
        for name, categories in entry["codes_into"].items():
            frame[name] = pd.Categorical.from_codes(frame[name].to_numpy(), self.categories(categories))
        return frame

    def categories(self, entry: dict[str, Any]) -> pd.Index:
        return pd.Index(self.frame(entry)["value"].array)

    def _array(self, entry: dict[str, Any], _: Any) -> np.ndarray:
        return self.frame(entry)["value"].to_numpy(copy=True).reshape(entry["shape"])
