"""vetbox probe, and what it finds under the bundled policies."""

import copy
import json
import random
import re
import tomllib

import pytest
from sheets import as_csv, as_workbook, file_of, input_table
from support import ALWAYS_OK, EXAMPLES, ROOT, heading, rule, toml_value, vetbox, write

ANYTHING = heading() + ALWAYS_OK


def probe_file(path, policy, *flags):
    return vetbox("probe", path, "--policy", write("p.toml", policy), *flags)


def probe(document, policy=ANYTHING, *flags):
    return probe_file(write("d.json", document), policy, *flags)


def survivors(document, policy=ANYTHING, *flags):
    return probe(document, policy, "--json", *flags).json["survivors"]


def changes_at(path, found, *kinds):
    return [each["change"] for each in found if each["path"] == path and each["kind"] in kinds]


def free(**entry):
    return f"[probe]\nfree = [{toml_value({'reason': 'Because'} | entry)}]\n"


@pytest.mark.parametrize(
    ("value", "kinds", "results"),
    [
        (4, ["nudged", "tenfold", "negated"], ["5", "3", "40", "-4"]),
        (0, ["nudged", "tenfold", "negated"], ["1", "-1"]),
        (0.96, ["nudged"], ["1.06", "0.86"]),
        (1250.25, ["nudged"], ["1251.25", "1249.25"]),
        ("2028-02-29", ["day", "year"], ["2028-03-01", "2028-02-28", "2029-02-28", "2027-02-28"]),
        ("2027-12-31T08:00Z", ["day"], ["2028-01-01T08:00Z", "2027-12-30T08:00Z"]),
        ("9999-12-31", ["day", "year"], ["9999-12-30", "9998-12-31"]),
        ("Dig", ["blank", "placeholder", "type", "null"], ["", "TBD", "true", "null"]),
        ("", ["blank"], []),
        (None, ["null"], []),
        (True, ["flipped"], ["false"]),
        (4, ["type"], ["text ('4')"]),
        ([{"b": 1}], ["type"], ["an object"]),
        ({"b": 1}, ["type"], ["a list"]),
    ],
)
def test_the_damage_to_a_value(value, kinds, results):
    changes = changes_at("$.a", survivors({"a": value}), *kinds)
    assert [each.split(" becomes ")[1].strip("'") for each in changes] == results


def test_the_damage_to_keys_items_and_ids():
    tasks = [{"id": "A", "n": 1, "nn": 1}, {"id": "B", "after": ["A"]}, {"id": 7, "after": [7]}]
    found = survivors({"tasks": tasks})
    assert changes_at("$.tasks[0].n", found, "removed", "misspelt") == [
        "the key 'n' is removed",
        "the key is misspelt as 'nnn'",
    ]
    assert len(changes_at("$.tasks[1]", found, "dropped", "doubled")) == 2
    assert changes_at("$.tasks", found, "emptied") == ["the list is emptied"]
    ids = "unknown_id", "other_id"
    assert changes_at("$.tasks[1].after[0]", found, *ids) == ["'A' becomes 'A-x'", "'A' becomes 7"]
    assert changes_at("$.tasks[2].id", found, *ids) == ["7 becomes 1000007", "7 becomes 'A'"]
    assert changes_at("$.tasks[0].n", found, *ids) == []


def test_a_policy_that_sees_everything_has_no_survivor():
    document = {"a": [1, "2027-03-01", {"id": "x", "b": None, "c": False}], "d": [[]]}
    exact = heading() + rule("schema", schema=json.dumps({"const": document}))
    result = probe(document, exact, "--json")
    assert (result.code, result.json["survivors"]) == (0, [])
    assert result.json["caught"] == result.json["tried"] == len(survivors(document))


def damaged(document, survivor):
    """Does in Python what the survivor says was done."""
    result = copy.deepcopy(document)
    *way, last = (key or int(n) for key, n in re.findall(r"\.(\w+)|\[(\d+)]", survivor["path"]))
    holder = result
    for step in way:
        holder = holder[step]
    kind, after = survivor["kind"], survivor["change"].split(" ")[-1]
    if kind in ("removed", "dropped"):
        del holder[last]
    elif kind == "misspelt":
        holder[after.strip("'")] = holder.pop(last)
    elif kind == "doubled":
        holder.insert(last, holder[last])
    elif kind == "emptied":
        holder[last] = []
    elif kind == "type":
        old = holder[last]
        first = old[0] if isinstance(old, list) and old else "none"
        holder[last] = {int: str(old), str: True, dict: [old], list: first}[type(old)]
    else:
        holder[last] = json.loads(after.replace("'", '"'))
    return result


@pytest.mark.parametrize("seed", range(4))
def test_the_survivors_are_just_the_damaged_documents_that_validate_passes(seed):
    rng = random.Random(seed)
    tasks = [
        {"id": f"T{n}", "n": rng.randint(1, 5), "on": "2027-03-01", "after": [f"T{n - 1}"][:n]}
        for n in range(3)
    ]
    document = {"tasks": tasks, "total": sum(each["n"] for each in tasks)}
    rules = [
        rule("range", "A", scope="tasks[]", field="n", min=1, max=5),
        rule("sum_equals", "B", items="tasks", field="n", total="total"),
        rule("unique", "C", items="tasks", field="id"),
        rule("references", "D", scope="tasks[]", field="after", target="tasks"),
        rule("date_order", "E", scope="tasks[]", earlier="on", later="on"),
    ]
    policy = heading() + "".join(rng.sample(rules, 3))
    every = [each for each in survivors(document) if each["path"] != "$"]
    names = [write(f"{n}.json", damaged(document, each)) for n, each in enumerate(every)]
    reports = vetbox("validate", *names, "--policy", write("q.toml", policy), "--json").reports
    passing = [each for each, r in zip(every, reports, strict=True) if r["verdict"] == "pass"]
    assert 0 < len(passing) < len(every)
    assert survivors(document, policy) == passing


CREWS = {"tasks": [{"crew": 4}, {"crew": 5}]}
SMALL_CREWS = rule("range", "SMALL", "warn", scope="tasks[]", field="crew", max=5)


def test_the_text_report_groups_by_path_and_marks_warnings():
    result = probe(CREWS, heading() + SMALL_CREWS)
    lines = result.out.splitlines()
    start = lines.index("tasks[].crew: 12 of 16 still pass")
    assert (result.code, lines[start + 1 : start + 3]) == (
        1,
        [
            "     4 nudged       $.tasks[0].crew: 4 becomes 5  [1 of them drew a warning]  (d.json:4:12)",
            "     2 tenfold      $.tasks[0].crew: 4 becomes 40  [drew a warning]  (d.json:4:12)",
        ],
    )
    assert re.fullmatch(r"survivors: \d+  \(29 tried, \d+ caught, 0 declared free\)", lines[-1])


def test_under_a_strict_gate_a_warning_is_a_catch():
    found = survivors(CREWS, heading(gate="strict") + SMALL_CREWS)
    assert changes_at("$.tasks[1].crew", found, "nudged", "tenfold") == ["5 becomes 4"]


def test_waived_damage_survives():
    policy = heading() + rule("range", field="n", max=5)
    waiver = '[[waiver]]\nrule = "R"\nreason = "r"\nowner = "o"\nexpires = 2027-03-01\n'
    for day, count in ("2027-03-01", 1), ("2027-03-02", 0):
        found = survivors({"n": 5}, policy + waiver, "--as-of", day)
        assert len(changes_at("$.n", found, "tenfold")) == count


def test_the_baseline_stays_whole():
    policy = heading() + rule("expr", expr="self == baseline")
    assert probe({"n": 5}, policy, "--baseline", write("b.json", {"n": 5})).code == 0


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (
            {"n": 9},
            "d.json:2:7: only a document that passes can be probed, and this one does not: R:",
        ),
        ({"n": "9"}, "n is text"),
        ("{", "truncated"),
    ],
)
def test_a_document_that_does_not_pass_is_an_error(document, words):
    result = probe(document, heading() + rule("range", field="n", max=5), "--json")
    assert (result.code, result.out, words in result.err) == (2, "", True)


def test_so_is_a_bad_policy_and_a_second_document():
    assert probe({}, "[policy]\n").err.startswith("error: p.toml:1:")
    assert "second document" in probe_file(write("d.jsonl", "{}\n{}\n"), ANYTHING).err


NOTES = {"tasks": [{"notes": "a", "more": {"notes": "b"}}]}


@pytest.mark.parametrize(
    ("entry", "freed"),
    [
        ({"path": "tasks[].notes"}, {"$.tasks[0].notes"}),
        ({"path": "$.tasks[].notes"}, {"$.tasks[0].notes"}),
        ({"path": "tasks[]"}, {"$.tasks[0]"}),
        ({"path": "notes"}, set()),
        ({"path": "tasks.*"}, set()),
        ({"path": ["tasks", "tasks[].*.notes"]}, {"$.tasks", "$.tasks[0].more.notes"}),
        ({"path": "tasks[].more.**"}, {"$.tasks[0].more", "$.tasks[0].more.notes"}),
    ],
)
def test_a_declaration_frees_its_own_path_and_no_other(entry, freed):
    every, left = survivors(NOTES), survivors(NOTES, ANYTHING + free(**entry))
    assert left == [each for each in every if each["path"] not in freed]


def test_a_declaration_may_name_kinds_and_is_counted_shown_and_inherited():
    parent = write("parent.toml", ANYTHING + free(path="a", kinds=["nudged", "null"]))
    child = f'[policy]\nextends = "{parent}"\n' + free(path="a", kinds="type")
    found = probe({"a": 0}, child, "--json").json
    assert [each["kind"] for each in found["survivors"]] == ["removed", "misspelt"]
    assert (found["tried"], found["caught"], found["free"]) == (2, 0, 4)
    assert len(survivors({"a": 0}, child, "--all")) == 6
    assert "free of the probe: a (nudged, null): Because" in vetbox("explain", "p.toml").out


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('[probe]\nfree = [{ path = "a" }]', "reason is missing"),
        ('[probe]\nfree = [{ reason = "r" }]', "path is missing"),
        (free(path="a[0]"), "write [] for each item"),
        (free(path=[1]), "path must be text"),
        (free(path="a", kinds=["nuged"]), "did you mean 'nudged'"),
        (free(path="a", kinds=[]), "kinds is empty"),
        (free(path="a", kind="null"), "did you mean 'kinds'"),
        ("[probe]\nfre = []", "did you mean 'free'"),
        ('[probe]\nfree = "a"', "a list of tables"),
    ],
)
def test_a_bad_declaration_is_an_error_when_the_policy_loads(table, words):
    result = vetbox("explain", write("p.toml", ANYTHING + table))
    assert (result.code, words in result.err) == (2, True), result.err


def test_a_long_document_is_sampled_over_every_path_and_says_so():
    tasks = [{"n": 1} for _ in range(3000)]
    tasks[1234]["rare"] = 1
    found = probe({"tasks": tasks}, ANYTHING, "--json").json
    paths = {each["path"] for each in found["survivors"]}
    assert {"$.tasks[0].n", "$.tasks[2999].n", "$.tasks[1234].rare"} <= paths
    assert (found["sampled"], len(paths) < 100) == (True, True)
    assert found == probe({"tasks": tasks}, ANYTHING, "--json").json
    assert (
        f"sampled: the document is long, so {len(paths) + 1} of its 6003"
        in probe({"tasks": tasks}).out
    )
    assert not probe(CREWS, ANYTHING, "--json").json["sampled"]


def test_too_many_paths_are_refused():
    result = probe({f"k{n}": 0 for n in range(6000)})
    assert (result.code, "too large to probe" in result.err) == (2, True)


def test_a_document_cannot_write_to_the_terminal():
    assert "\x1b" not in probe({"\x1b[2J": "\x1b[2J"}).out


ROWS = [
    ["Site: Depot"],
    ["Code", "Amount", "Tax"],
    ["A", 1500.5, 3],
    ["B", 20, 4],
    [None, 1520.5, 7],
]
SUMMED = (
    heading()
    + input_table(
        rows="items",
        columns={"code": {"optional": True}, "amount": {"type": "number"}},
        labels={"site": {}},
        total_row={"where": "!has(self.code)", "into": {"total": "amount"}},
        root={"currency": "EUR"},
    )
    + rule("sum_equals", items="items", field="amount", total="total")
)


@pytest.mark.parametrize(
    "contents",
    [as_csv(ROWS), as_csv(ROWS, delimiter=";").replace(".5", ",5"), as_workbook(Costs=ROWS)],
    ids=["csv", "decimal comma", "xlsx"],
)
def test_a_sheet_is_damaged_in_its_cells_and_read_again(contents):
    found = probe_file(file_of(contents), SUMMED, "--json").json["survivors"]
    assert [(each["path"], each["kind"], each["place"][-2:]) for each in found] == [
        ("$.items[0].code", "unknown_id", "A3"),
        ("$.items[0].code", "other_id", "A3"),
        ("$.items[1].code", "unknown_id", "A4"),
        ("$.items[1].code", "other_id", "A4"),
        ("$.site", "placeholder", "A1"),
        ("$.unread.Tax", "removed", "C3"),
        ("$.unread.Tax", "removed", "C4"),
        ("$.unread.Tax", "removed", "C5"),
    ]


def test_the_reader_does_not_catch_damage_merely_for_its_spelling():
    columns = {"rate": {"type": "number"}, "due": {"type": "date"}}
    text = "Rate;Due\n7,5%;31.3.2027\n1,25%;1.4.2027\n"
    policy = heading() + input_table(columns=columns) + ALWAYS_OK
    found = probe_file(file_of(text), policy, "--json").json["survivors"]
    assert changes_at("$.rows[0].rate", found, "nudged") == ["7.5 becomes 7.6", "7.5 becomes 7.4"]
    assert len(changes_at("$.rows[1].due", found, "day", "year")) == 4


def test_nor_for_hitting_the_one_cell_that_tells_the_spelling():
    columns = {"sum": {"type": "number"}, "due": {"type": "date"}}
    text = "Sum;Due\n1.250,50;31.3.2027\n3.000;1.4.2027\n"
    policy = heading() + input_table(columns=columns) + ALWAYS_OK
    found = probe_file(file_of(text), policy, "--json").json["survivors"]
    assert len(changes_at("$.rows[0].sum", found, "nudged", "removed")) == 3
    assert len(changes_at("$.rows[0].due", found, "day", "year")) == 4


def test_a_misspelt_heading_that_switches_a_rule_off_survives():
    policy = heading() + input_table(columns={"a": {}, "cap": {"type": "number", "optional": True}})
    policy += rule("range", scope="rows[]", where="has(self.cap)", field="cap", min=5, max=5)
    found = probe_file(file_of("A,Cap\nx,5\n"), policy, "--json").json["survivors"]
    assert [each["change"] for each in found if each["path"] == "$.rows[0].cap"] == [
        "the cell with 5 is cleared",
        "the heading is misspelt as 'CCap'",
    ]


def test_an_export_is_probed_with_its_baseline():
    files = EXAMPLES / "schedule_good.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"
    found = vetbox("probe", *files, "--policy", "builtin:schedule", "--all", "--json").json
    moved = [each for each in found["survivors"] if each["path"] == "$.tasks[0].baseline_end"]
    assert {each["place"] for each in moved} == {"A1000"}
    assert not {"type", "null", "misspelt"} & {each["kind"] for each in found["survivors"]}


# test_contracts.py probes the contracts, on many more drafts than their examples.
PACKS = {path.stem for path in ROOT.glob("policies/*.toml") if not path.stem.endswith("_draft")}
PROBED = sorted(PACKS - {"code_change", "dcma14", "schedule_review", "workbook"})


def survivors_of_examples(pack, *flags):
    examples = sorted(EXAMPLES.glob(f"{pack.removesuffix('_audit')}_good.*"))
    assert examples
    judged = "--policy", f"builtin:{pack}", "--as-of", "2027-03-15", "--json"
    reports = [vetbox("probe", each, *judged, *flags).json for each in examples]
    assert not any(each["sampled"] or not each["caught"] for each in reports)
    return [survivor for each in reports for survivor in each["survivors"]]


@pytest.mark.parametrize("pack", PROBED)
def test_no_damage_to_a_good_example_survives_its_policy(pack):
    assert survivors_of_examples(pack) == []


def as_pattern(path):
    steps = re.escape(path).replace(r"\.\*\*", r"([.[].*)?").replace(r"\*", r"[^.[]+")
    return r"\$\." + steps.replace(r"\[\]", r"\[\d+]")


@pytest.mark.parametrize("pack", PROBED)
def test_what_a_policy_declares_free_is_needed_and_is_on_its_page(pack):
    section = (
        (ROOT / "docs/reference/packs.md").read_text().split(f"\n## {pack}\n")[1].split("\n## ")[0]
    )
    found = survivors_of_examples(pack, "--all")
    for entry in tomllib.loads((ROOT / f"policies/{pack}.toml").read_text())["probe"]["free"]:
        assert f"- {entry['reason']}" in " ".join(section.split())
        for path in [entry["path"]] if isinstance(entry["path"], str) else entry["path"]:
            kinds = {each["kind"] for each in found if re.fullmatch(as_pattern(path), each["path"])}
            assert kinds & set(entry.get("kinds", kinds)), path


def test_each_damaged_copy_gets_notes_of_its_own():
    """Compared with itself it draws a note, and with a damaged task it no longer does."""
    rows = [
        "ERMHDR\t20.12",
        "%T\tTASK",
        "%F\ttask_id\ttask_code\ttask_name\ttask_type",
        "%R\t1\tA1\tPour\tTT_Task",
        "%R\t2\tA2\tCure\tTT_Task",
        "%E",
    ]
    export = write("a.xer", "\n".join(rows) + "\n")
    line = export, "--baseline", export, "--policy", "builtin:dcma14", "--json"
    assert "INPUT-105" in dict(vetbox("validate", *line).faults)
    assert vetbox("probe", *line).json["tried"] > 20
