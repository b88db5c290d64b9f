"""What the tables in message_cases are written with, and test_messages.py runs.

A case takes a good document, damages it in one place, and says what a user needs to hear:

    budget = Pack("budget", Sheet.example("budget_good.csv"))
    budget.case("BUD-003", {"D17": "185000"}, at="D17", there="185,000.00", should="184,040.00")

The kind of document decides how the damage and the place are spelt.
"""

import copy
import csv
import io
import json
import re
from dataclasses import dataclass, field

from openpyxl.utils.cell import column_index_from_string
from sheets import as_csv, as_workbook
from support import EXAMPLES

# As damage, this removes a key or an item of JSON, or a whole column of a sheet.
GONE = object()


@dataclass
class File:
    """One way to save a document. `place` has the members that the finding must have."""

    name: str
    contents: str | bytes
    place: dict


@dataclass
class Text:
    """An export, or any other text. The damage maps old parts, each of which must stand in it once,
    to new ones. The place is an activity's id, or else a dictionary of the finding's members."""

    name: str
    text: str

    @classmethod
    def example(cls, name):
        return cls(name, (EXAMPLES / name).read_bytes().decode())

    def changed(self, damage):
        text = self.text
        for old, new in damage.items():
            assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {self.name}"
            text = text.replace(old, new)
        return Text(self.name, text)

    def files(self, at):
        return [File(self.name, self.text, at if isinstance(at, dict) else {"place": at})]


@dataclass
class Tree:
    """JSON. The damage maps paths such as "tasks.1.end" to values, and the place is such a path.
    The path of the whole document is "", and the index after a list's last adds an item."""

    root: object

    @classmethod
    def example(cls, name):
        return cls(json.loads((EXAMPLES / name).read_text()))

    def changed(self, damage):
        top = [copy.deepcopy(self.root)]
        for path, new in damage.items():
            holder, key = top, 0
            for step in filter(None, path.split(".")):
                holder = holder[key]
                key = int(step) if isinstance(holder, list) else step
            if new is GONE:
                del holder[key]
            elif isinstance(holder, list) and key == len(holder):
                holder.append(new)
            else:
                holder[key] = new
        return Tree(top[0])

    def files(self, at):
        marked = json.dumps(self.changed({at or "": "<here>"}).root, indent=1)
        lines = marked[: marked.index('"<here>"')].split("\n")
        place = {"line": len(lines), "column": len(lines[-1]) + 1}
        return [File("d.json", json.dumps(self.root, indent=1), place)]


def as_stored(text):
    """A cell as a workbook holds it: an amount is a number, whatever its format shows."""
    amount = re.fullmatch(r"([(-]?)\$?((?:0|[1-9][\d,]*)(?:\.\d+)?)\)?", text)
    if not amount:
        return text or None
    return float(amount[2].replace(",", "")) * (-1 if amount[1] else 1)


@dataclass
class Sheet:
    """A table, which is tried both as CSV and as a workbook. The damage maps cells such as "C12" to
    their text, or a column's letter to GONE. The place is a cell."""

    text: str

    @classmethod
    def example(cls, name):
        return cls((EXAMPLES / name).read_text())

    @property
    def rows(self):
        return list(csv.reader(io.StringIO(self.text)))

    def changed(self, damage):
        rows = self.rows
        for address, new in damage.items():
            letters, number = re.fullmatch(r"([A-Z]+)(\d*)", address).groups()
            column = column_index_from_string(letters) - 1
            if new is GONE:
                rows = [row[:column] + row[column + 1 :] for row in rows]
            else:
                rows[int(number) - 1][column] = new
        return Sheet(as_csv(rows))

    def files(self, at):
        book = as_workbook(Data=[list(map(as_stored, row)) for row in self.rows])
        return [
            File("t.csv", self.text, {"place": at}),
            File("t.xlsx", book, {"place": f"Data!{at}"}),
        ]


@dataclass
class Pack:
    """A bundled policy and a document that it accepts. `baseline` is a second document, and `vars`
    are set in a policy that extends the bundled one."""

    policy: str
    good: object
    baseline: object = None
    flags: tuple = ()
    vars: dict = field(default_factory=dict)

    def case(self, rule, damage, *, at, there, should, row=(), **given):
        """The first finding of `rule` must be at `at`, and its message must hold the words that
        say what is `there`, what `should` be, and which `row` it is. Each is text or a list.
        `given` replaces members of the pack for the damaged document, as `baseline=None` does."""
        words = [[each] if isinstance(each, str) else list(each) for each in (there, should, row)]
        assert all(words[:2]), f"{rule}: say what is there and what should be"
        CASES.append(Case(self, rule, damage, at, [word for each in words for word in each], given))


@dataclass
class Case:
    pack: Pack
    rule: str
    damage: dict
    at: object
    words: list
    given: dict


CASES = []
