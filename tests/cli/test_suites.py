"""The public conformance suites, and plans that real agents wrote."""

import json
from datetime import datetime, time
from decimal import Decimal

import pytest
from support import SHARED, needs_shared, vetbox, write

pytestmark = needs_shared


def files(pattern):
    found = sorted(SHARED.glob(pattern))
    assert len(found) > 50
    return found


def repeats_a_key(text):
    sizes = []
    json.loads(text, object_pairs_hook=lambda pairs: sizes.append(len(pairs) - len(dict(pairs))))
    return any(sizes)


def test_json_that_must_parse():
    for path in files("suites/json/y_*.json"):
        result = vetbox("convert", path)
        if repeats_a_key(path.read_bytes()):
            assert (result.code, "repeated key" in result.err) == (2, True), path
        else:
            assert result.json == json.loads(path.read_bytes(), parse_float=Decimal), path


@pytest.mark.parametrize("pattern", ["suites/json/n_*.json", "suites/toml/invalid/**/*.toml"])
def test_files_that_must_be_refused(pattern):
    for path in files(pattern):
        result = vetbox("convert", path)
        assert (result.code, result.out) == (2, ""), path
        assert result.err.removeprefix(f"error: {path}:")[0].isdigit(), path


def agrees(ours, tagged):
    if isinstance(tagged, list):
        return len(ours) == len(tagged) and all(map(agrees, ours, tagged))
    if not isinstance(tagged.get("type"), str):
        return ours.keys() == tagged.keys() and all(agrees(ours[k], tagged[k]) for k in ours)
    kind, text = tagged["type"], tagged["value"]
    if kind == "string":
        return ours == text
    if kind == "bool":
        return ours is (text == "true")
    if kind in ("integer", "float"):
        return type(ours) in (int, Decimal) and ours == Decimal(text)
    parse = time.fromisoformat if kind == "time-local" else datetime.fromisoformat
    return parse(ours).isoformat() == parse(text).isoformat()


def test_toml_that_must_parse():
    for path in files("suites/toml/valid/**/*.toml"):
        expected = path.with_suffix(".json").read_text()
        result = vetbox("convert", path)
        if any(f'{word}"' in expected for word in ('"value": "nan', '"value": "inf')):
            assert (result.code, "not a finite number" in result.err) == (2, True), path
        else:
            assert result.code == 0, result.err
            assert agrees(result.json, json.loads(expected)), path


def judge_plan(path):
    result = vetbox(
        "validate", path, "--policy", "builtin:task_plan", "--json", "--trace", "t.jsonl"
    )
    assert vetbox("replay", "t.jsonl", "--document", path).code == 0
    return result


@pytest.mark.parametrize("name", ["testcraft", "resourcer"])
def test_a_real_plan_passes_until_a_cycle_is_planted(name):
    path = SHARED / f"samples/plans/{name}.json"
    assert judge_plan(path).code == 0

    plan = json.loads(path.read_bytes())
    tasks = {task["id"]: task for task in plan["master"]["tasks"]}
    later = next(t for t in tasks.values() if t["dependencies"] and t["id"] > 5)
    tasks[later["dependencies"][0]]["dependencies"].append("planted")
    text = json.dumps(plan, indent=2)
    line = text[: text.index('"planted"')].count("\n") + 1
    result = judge_plan(write("cycle.json", text.replace('"planted"', str(later["id"]))))
    assert result.code == 1
    assert [(f["rule_id"], f["line"]) for f in result.findings if not f["ok"]] == [
        ("PLN-006", line)
    ]


@pytest.mark.parametrize("name", ["testcraft", "resourcer"])
def test_an_unknown_dependency_in_a_real_plan_is_found(name):
    plan = json.loads((SHARED / f"samples/plans/{name}.json").read_bytes())
    tasks = plan["master"]["tasks"]
    index = next(n for n, task in enumerate(tasks) if task.get("subtasks"))
    tasks[index]["dependencies"].append(999)
    tasks[index]["subtasks"][0]["dependencies"].append("1.99")
    assert judge_plan(write("unknown.json", plan)).faults == [
        ("PLN-008", f"$.master.tasks[{index}]"),
        ("PLN-009", f"$.master.tasks[{index}].subtasks[0]"),
    ]


def test_a_plan_of_another_shape_fails():
    result = judge_plan(SHARED / "samples/plans/context-engineering.json")
    assert result.code == 1
    [only] = result.findings
    assert "this is no plan that the policy knows" in only["message"]
