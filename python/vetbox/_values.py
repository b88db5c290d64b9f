"""Python's values as the JSON that the library reads."""

import operator
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time
from decimal import Decimal
from enum import Enum
from json.encoder import encode_basestring
from typing import Any, SupportsIndex

from . import _native


def _with_decimals(as_json: Any, as_python: Any) -> Any:
    """Puts numbers back into pydantic's JSON form, which has each Decimal as text."""
    if isinstance(as_python, Decimal | float) and not isinstance(as_json, int | float):
        return as_python
    if isinstance(as_json, dict) and isinstance(as_python, dict) and len(as_json) == len(as_python):
        return dict(
            zip(as_json, map(_with_decimals, as_json.values(), as_python.values()), strict=True)
        )
    if isinstance(as_json, list) and isinstance(as_python, list | tuple):
        return [*map(_with_decimals, as_json, as_python)]
    return as_json


def _plain(value: object) -> object:
    """Turns a value into one that JSON has, or into bytes that go into the JSON as they are."""
    if isinstance(value, Decimal):
        return str(value).encode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, os.PathLike) or type(value).__module__ == "uuid":
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if hasattr(type(value), "__pydantic_serializer__") and (
        dump := getattr(value, "model_dump", None)
    ):
        return _with_decimals(dump(mode="json", by_alias=True), dump(by_alias=True))
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, SupportsIndex):
        return operator.index(value)
    raise TypeError(f"a document cannot hold a value of type {type(value).__name__}")


def to_json(value: object) -> bytes:
    return _native.to_json(value, _plain, encode_basestring)
