"""Many documents as one table, on a page and as CSV; and the page of a comparison."""

import csv
import html
import io
import re
from pathlib import Path

import pytest
from baselines import NOW, THEN, p6xml_of
from schedules import activity
from support import EXAMPLES, heading, rule, vetbox, write

GOOD, UPDATE = EXAMPLES / "schedule_good.xer", EXAMPLES / "schedule_update.xer"
DCMA = ("--policy", "builtin:dcma14")
MARKUP = '<img src=x>&"'


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def table(page, name):
    """The words of each cell of the tables of that class, by rows."""
    bodies = re.findall(f'<table class="{name}[ "].*?<tbody>(.*?)</tbody>', page, re.S)
    rows = re.findall("<tr>(.*?)</tr>", "".join(bodies), re.S)
    return [[*map(words, re.findall("<t[hd].*?</t[hd]>", row, re.S))] for row in rows]


def page_of(*arguments):
    page = vetbox(*arguments, "--format", "html").out
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))
    assert "<img" not in page
    return page


def sheet_of(*arguments):
    text = vetbox("validate", *arguments, "--format", "portfolio").out
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_row_has_the_figures_of_the_json_report():
    arguments = (UPDATE, GOOD, *DCMA, "--baseline", GOOD)
    rows = table(page_of("validate", *arguments), "portfolio")
    reports = vetbox("validate", *arguments, "--json").reports
    for row, line, report in zip(rows, sheet_of(*arguments), reports, strict=True):
        points = [each for each in report["findings"] if each["rule_id"].startswith("DCMA")]
        for cell, figure, point in zip(row[3:], [*line.values()][-14:], points, strict=True):
            measure = point.get("measure", {"kind": "", "value": "met"})
            assert figure == f"{measure['value']}{'%' * (measure['kind'] == 'share')}"
            assert re.fullmatch(f"{figure}[.0]*" + " missed" * (not point["ok"]), cell)
        assert line["Points missed"] == ", ".join(p["rule_id"] for p in points if not p["ok"])
    assert [row[1:3] for row in rows] == [["27 Apr 2027", "7 days late"], ["20 Apr 2027", "None"]]


def test_each_project_of_a_file_has_its_own_row():
    early = "SHED", "2027-03-01", [activity("X", "2027-03-01", "2027-03-02")]
    agreed = "SHED-B", "2027-03-01", [activity("X", "2027-03-01", "2027-03-05")]
    file = write("two.xml", p6xml_of([NOW, THEN], [early, agreed]))
    shown = ("Project", "Finish", "Days late", "Days early", "11 Missed tasks")
    assert [[row[key] for key in shown] for row in sheet_of(file, *DCMA)] == [
        ["JOB", "2027-03-26", "7", "0", "50%"],
        ["SHED", "2027-03-02", "0", "3", ""],
    ]


def test_a_project_with_no_baseline_has_no_execution_index():
    alone = "SHED", "2027-03-01", [activity("X", "2027-03-01", "2027-03-02")]
    rows = sheet_of(write("two.xml", p6xml_of([NOW, THEN], [alone])), *DCMA)
    assert [row["14 Baseline execution index"] for row in rows] == ["0.5", ""]


def test_the_table_leaves_out_the_folder_that_all_documents_share():
    for folder in ("in/job", "in/job2"):
        Path(folder).mkdir(parents=True)
        write(f"{folder}/a.json", {})
    rows = table(page_of("validate", "in", "--policy", "builtin:budget"), "portfolio")
    assert [row[0] for row in rows] == ["job/a.json", "job2/a.json"]


def test_what_was_not_judged_never_looks_met():
    files = write("bare.json", {"project": MARKUP, "tasks": [{"id": "A"}]}), write("cut.json", "{")
    page = page_of("validate", *files, write("none.json", {"tasks": []}), *DCMA)
    cut, none, bare = table(page, "portfolio")
    assert (cut[0], len(cut), none[0]) == ("cut.json error", 2, "none.json fail DCMA-00")
    assert bare[:4] == [f"bare.json {MARKUP}", "Not known", "No baseline", "100% missed"]
    assert set(bare[4:] + none[3:]) == {"\u2013 not assessed"}


def test_other_policies_give_verdicts_counts_and_rules():
    policy = heading() + rule("required", "W", "warn", fields=["w"])
    policy += rule("required", scope="items[]", fields=["a"]) + 'description = "Each has its a"'
    files = write("a.json", {"items": [{"a": 1}], "w": 1}), write("b.json", {"items": [{}, {}]})
    arguments = (*files, "--policy", write("p.toml", policy))
    page = page_of("validate", *arguments)
    failed, passed = table(page, "portfolio")
    assert failed[:4] == ["b.json", "fail", "2", "1"]
    assert failed[4].startswith("Fail Each has its a R, 2 times Warning")
    assert passed == ["a.json", "pass", "0", "0", "None"]
    anchor = re.search('href="#(document-.*?)">b.json', page)[1]
    assert re.findall(r"<b>(.\.json)</b>", page[: page.index(f'id="{anchor}"')])[-1] == "b.json"
    assert [[*row.values()] for row in sheet_of(*arguments)] == [
        ["a.json", "", "pass", "0", "0", "0", "0", "", ""],
        ["b.json", "", "fail", "2", "1", "0", "0", "R, W", ""],
    ]


def test_the_spreadsheet_tells_a_whole_pass_from_one_with_gaps():
    Path("in").mkdir()
    write("in/a.xer", GOOD.read_bytes())
    write("in/b.mpp", "")
    judged, rest = sheet_of("in", *DCMA)
    assert (judged["Verdict"], judged["Not assessed"]) == ("pass", "2")
    assert {key: text for key, text in rest.items() if text != ""} == {
        "Verdict": "left out",
        "Error": "in/b.mpp (not a format that vetbox reads)",
    }
    above = words(page_of("validate", "in", *DCMA, "--baseline", GOOD).partition("<table")[0])
    assert "Baseline schedule_good.xer Not checked in/b.mpp" in above


def test_a_project_with_a_long_name_has_one_row():
    tasks = [activity("X", "2027-03-01", "2027-03-02")]
    long = "N" * 100, "2027-03-01", tasks
    rows = sheet_of(write("two.xml", p6xml_of([NOW, THEN], [long, ("B", *long[1:])])), *DCMA)
    assert [row["Project"] for row in rows] == ["JOB", "N" * 80 + "..."]


def test_an_index_with_no_divisor_is_assessed_in_neither_table():
    policy = heading() + "".join(
        rule("ratio", f"DCMA-{point:02}", "warn", of="1", to=str(point - 1), max=1)
        for point in range(1, 15)
    )
    arguments = ("validate", write("a.json", {}), "--policy", write("p.toml", policy))
    assert [row[3] for row in table(page_of(*arguments), "scorecard")[:2]] == [
        "Not assessed",
        "Met",
    ]
    assert [*sheet_of(*arguments[1:])[0].values()][-14:-12] == ["", "1"]


def test_a_page_of_several_says_that_it_lists_fewer_offenders():
    policy = write("p.toml", heading() + rule("share", items="t", matching="true", max_pct=0))
    files = [write(name, {"t": [{"id": n} for n in range(230)]}) for name in ("a.json", "b.json")]
    said = "Not on this page: 30 more items. A page of several documents lists only the first 200"
    assert page_of("validate", *files, "--policy", policy).count(said) == 2
    assert "Not on this page" not in page_of("validate", files[0], "--policy", policy)


# Comparisons


def test_a_comparison_shows_the_split_and_every_change():
    page = page_of("compare", GOOD, UPDATE)
    assert "<h1>The finish slipped 7 days</h1>" in page
    assert [row[1] for row in table(page, "split")] == [
        "+9 days to 29 Apr 2027",
        "\u22122 days to 27 Apr 2027",
        "+7 days to 27 Apr 2027",
    ]
    assert re.findall(r"left:([\d.]+)%;width:([\d.]+)%", page)[1] == ("77.77", "22.22")
    changes = vetbox("compare", GOOD, UPDATE, "--format", "json").json["changes"]
    rows = table(page, "changes")
    assert [row[:2] for row in rows] == [[each["id"], each["name"]] for each in changes]
    assert ["A1060", "Roof and cladding", "its duration went from 8 to 6 days"] in rows
    assert ["Durations changed", "1"] in table(page, "kinds")


def test_a_long_list_is_whole_and_its_text_stays_text():
    tasks = [{"id": i, "name": MARKUP, "end": "2027-03-01"} for i in range(80)]
    page = page_of(
        "compare", write("a.json", {"tasks": tasks}), write("b.json", {"tasks": tasks[:1]})
    )
    assert [row[:2] for row in table(page, "changes")] == [[str(i), MARKUP] for i in range(1, 80)]
    assert "there is no split into progress and revision" in page


@pytest.mark.parametrize("kind", ["text", "json", "html"])
def test_the_output_of_a_comparison_is_never_stale_and_replaces_no_input(kind):
    old = write("old.xer", GOOD.read_bytes())
    flags = ("--format", kind, "--output")
    assert vetbox("compare", old, UPDATE, *flags, "r").out == ""
    assert Path("r").read_text() == vetbox("compare", old, UPDATE, "--format", kind).out != ""
    assert vetbox("compare", old, "absent.xer", *flags, "r").code == 2
    left = Path("r").read_text()
    assert "<h1>Could not be compared</h1>" in left if kind == "html" else left == ""
    assert "would replace" in vetbox("compare", old, UPDATE, *flags, "./old.xer").err
    assert Path(old).read_bytes() == GOOD.read_bytes()
