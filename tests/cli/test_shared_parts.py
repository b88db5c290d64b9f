"""One long part of a document is shared by many findings, so none may cost its whole length."""

import json

import pytest
from caps import capped
from schedules import activity, link, ms_task, mspdi, xer
from support import FORMATS, write

MANY = 30_000
LONG = 4_000_000
DAY = "2027-03-01"


def json_task(**fields):
    fields = {"id": '"A"', "name": '"n"', "start": f'"{DAY}"', "end": f'"{DAY}"'} | fields
    fields["depends_on"] = json.dumps([f"u{number}" for number in range(MANY)])
    members = ",".join(f'"{key}":{text}' for key, text in fields.items())
    return '{"project":"p","tasks":[{"crew_size":1,' + members + "}]}"


def csv_task():
    unknown = ",".join(f"u{number}" for number in range(MANY))
    return f'ID,Name,Start,Finish,Predecessors\n{"x" * LONG},n,{DAY},{DAY},"{unknown}"\n'


def xer_task():
    task = activity("A", DAY, DAY, task_code="x" * LONG)
    return xer([task], [link(f"u{number}", "A") for number in range(MANY)])


def mspdi_task():
    task = ms_task(1, DAY, DAY, *({"PredecessorUID": number + 2} for number in range(MANY)))
    return mspdi(task.replace("Task 1", "x" * LONG))


DOCUMENTS = {
    "id.json": lambda: json_task(id=f'"{"x" * LONG}"'),
    "number.json": lambda: json_task(id="9" * LONG),
    "name.json": lambda: json_task(name=f'"{"x" * LONG}"'),
    "id.csv": csv_task,
    "code.xer": xer_task,
    "name.xml": mspdi_task,
}


@pytest.mark.parametrize("style", FORMATS)
@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.repetitive
def test_a_long_label_on_a_task_with_many_unknown_links(name, style):
    arguments = [write(name, DOCUMENTS[name]()), "--policy", "builtin:schedule", "--format", style]
    result = capped("validate", *arguments, seconds=10, megabytes=512)
    assert (result.code, name in result.out) == (1, True), result.err
