"""The forms that a workbook's zip archive and its strings may take."""

import io
import itertools
import struct
import zipfile
import zlib

import pytest
from sheets import as_workbook, mapped, with_replaced
from support import vetbox, write

BOOK = as_workbook(S=[["code", "n"], ["A", 5]])
TREE = {"rows": [{"code": "A", "n": 5}]}
WIDE = 0xFFFFFFFF


def parts():
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        return [(name.encode(), book.read(name)) for name in book.namelist()]


def zip64_field(numbers):
    unknown = struct.pack("<HH3s", 0x5455, 3, b"abc")
    return unknown + struct.pack(f"<HH{len(numbers)}Q", 1, 8 * len(numbers), *numbers)


def ending(count, size, offset, is_zip64):
    if not is_zip64:
        return struct.pack("<4s4xHHIIH", b"PK\5\6", count, count, size, offset, 0)
    return (
        struct.pack("<4sQHH8xQQQQ", b"PK\6\6", 44, 45, 45, count, count, size, offset)
        + struct.pack("<4s4xQI", b"PK\6\7", offset + size, 1)
        + struct.pack("<4sHHHHIIH", b"PK\5\6", *[0xFFFF] * 4, WIDE, WIDE, 0)
    )


def archive(entries, wide=(False,) * 3, *, zip64_end=False, streamed=False, method=8, uncounted=0):
    """`wide` says which of an entry's size, packed size and offset are in its zip64 field."""
    body = directory = b""
    for name, data in entries:
        packed = zlib.compress(data)[2:-4] if method else data
        checksum, numbers = zlib.crc32(data), (len(data), len(packed), len(body))
        size, packed_size, offset = (WIDE if w else n for w, n in zip(wide, numbers, strict=True))
        start = struct.pack("<HHH4x", 45, 8 * streamed, method)
        extra = zip64_field(list(itertools.compress(numbers, wide)))
        sizes = struct.pack("<III", checksum, packed_size, size)
        directory += b"PK\1\2\x2d\0" + start + sizes
        directory += struct.pack("<HH10xI", len(name), len(extra), offset) + name + extra
        extra = zip64_field(numbers[:2])
        body += b"PK\3\4" + start + (bytes(12) if streamed else sizes)
        body += struct.pack("<HH", len(name), len(extra)) + name + extra + packed
        if streamed:
            body += struct.pack("<4sIQQ", b"PK\7\10", checksum, len(packed), len(data))
    return body + directory + ending(len(entries) - uncounted, len(directory), len(body), zip64_end)


def convert(contents):
    return vetbox("convert", write("t.xlsx", contents))


@pytest.mark.parametrize("wide", list(itertools.product([False, True], repeat=3)), ids=str)
def test_every_zip64_form_is_read(wide):
    for zip64_end, streamed, method in itertools.product([False, True], [False, True], [0, 8]):
        book = archive(parts(), wide, zip64_end=zip64_end, streamed=streamed, method=method)
        assert convert(book).json == TREE


@pytest.mark.parametrize("zip64_end", [False, True])
def test_bytes_around_the_archive_do_not_matter(zip64_end):
    assert convert(b"\n\n" + archive(parts(), zip64_end=zip64_end) + b"\0" * 99).json == TREE


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (lambda: archive([*parts(), (b"XL\\workbook.xml", b"")]), "holds 'xl/workbook.xml' twice"),
        (lambda: archive([*parts(), (b"more", b"")], uncounted=1), "cannot be unpacked"),
        (lambda: archive(parts(), method=0).replace(b">5<", b">6<"), "cannot be unpacked"),
        (lambda: archive(parts(), method=12), "cannot be unpacked"),
        (lambda: archive(parts(), zip64_end=True)[:-30], "truncated"),
    ],
)
def test_a_damaged_archive_is_refused(book, cause):
    assert cause in convert(book()).err


def test_rows_may_leave_their_numbers_to_their_cells():
    book = with_replaced(as_workbook(S=[["code", "n"], [], ["A", 5]]), r'<row r="\d"', "<row")
    assert convert(book).json == TREE


@pytest.mark.parametrize(
    "inside",
    [
        "<v>4.0</v><is><t>4.</t></is>",
        "<is><t>4.</t></is><v>0</v>",
        "<v>4</v><is><r><t>4</t></r><r><t>.</t></r></is>",
        "<v>4.</v>",
    ],
)
def test_an_inline_string_is_its_text(inside):
    book = with_replaced(BOOK, '<c r="A2".*?</c>', f'<c r="A2" t="inlineStr">{inside}</c>')
    assert mapped(book).json["rows"][0]["code"] == "4."
