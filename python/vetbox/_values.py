"""Python's values as the JSON that the library reads."""

import operator
import os
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from json.encoder import encode_basestring
from typing import SupportsIndex

from . import _native


def _plain(value: object) -> object:
    """Bytes in the result go into the JSON as they are."""
    if isinstance(value, Decimal):
        return str(value).encode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, os.PathLike) or type(value).__module__ == "uuid":
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, SupportsIndex):
        return operator.index(value)
    raise TypeError(f"a document cannot hold a value of type {type(value).__name__}")


def to_json(value: object) -> bytes:
    return _native.to_json(value, _plain, encode_basestring)
