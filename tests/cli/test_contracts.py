"""The three contracts for agents' drafts, and `vetbox schedule --fill`."""

import json
import re
import tomllib
from decimal import Decimal

import drafts
import pytest
from drafts import FAULTS, MAKERS, save, with_fault
from support import EXAMPLES, ROOT, SHARED, needs_shared, vetbox, write

each_kind = pytest.mark.parametrize("kind", MAKERS)


def judge_all(kind, documents, policy=None):
    names = [save(f"{number}.json", each) for number, each in enumerate([*documents, documents[0]])]
    policy = policy or f"builtin:{kind}_draft"
    return vetbox("validate", *names, "--policy", policy, "--json").reports[:-1]


def failing(report):
    return {each["rule_id"] for each in report["findings"] if not each["ok"]}


def feedback(kind, draft, policy=None):
    flags = "--policy", policy or f"builtin:{kind}_draft", "--format", "feedback"
    return vetbox("validate", save("d.json", draft), *flags)


def example(kind):
    return json.loads((EXAMPLES / f"{kind}_draft_good.json").read_text(), parse_float=Decimal)


def child(kind, text):
    return write("child.toml", f'[policy]\nname = "c"\nextends = "builtin:{kind}_draft"\n{text}')


@each_kind
def test_every_sound_draft_passes(kind):
    reports = judge_all(kind, [MAKERS[kind](seed) for seed in range(200)])
    assert [
        (each["document"], failing(each)) for each in reports if each["verdict"] != "pass"
    ] == []


@each_kind
def test_every_planted_fault_fails_the_rule_that_is_for_it(kind):
    sound = [MAKERS[kind](seed) for seed in range(15)]
    cases = [(rule, with_fault(each, plant)) for each in sound for rule, plant in FAULTS[kind]]
    reports = judge_all(kind, [draft for _, draft in cases])
    missed = [
        (report["document"], rule)
        for (rule, _), report in zip(cases, reports, strict=True)
        if report["verdict"] != "fail" or rule not in failing(report)
    ]
    assert missed == []


@each_kind
def test_no_undeclared_damage_to_a_sound_draft_survives(kind):
    for seed in range(12):
        draft = (
            MAKERS[kind](seed, has_floats=seed % 2) if kind == "schedule" else MAKERS[kind](seed)
        )
        result = vetbox("probe", save("d.json", draft), "--policy", f"builtin:{kind}_draft")
        assert (seed, result.code) == (seed, 0), result.out


@each_kind
def test_the_page_has_every_rule_and_var_and_what_is_free(kind):
    page = " ".join((ROOT / "docs/reference/drafts.md").read_text().split())
    contract = tomllib.loads((ROOT / f"policies/{kind}_draft.toml").read_text())
    assert [
        each["reason"] for each in contract["probe"]["free"] if each["reason"] not in page
    ] == []
    assert [name for name in contract["vars"] if f"`{name}`" not in page] == []
    assert [each["id"] for each in contract["rule"] if each["id"] not in page] == []


@each_kind
def test_the_examples(kind):
    policy = "--policy", f"builtin:{kind}_draft"
    assert vetbox("probe", EXAMPLES / f"{kind}_draft_good.json", *policy).code == 0
    assert vetbox("validate", EXAMPLES / f"{kind}_draft_bad.json", *policy).code == 1


def test_a_milestone_bears_the_day_before_its_instant_or_the_day_after():
    def ending_on(day):
        draft = example("schedule")
        draft["tasks"][-1] |= {"start": day, "end": day}
        return draft

    days = ["2027-04-08", "2027-04-09", "2027-04-10", "2027-04-12", "2027-04-13"]
    verdicts = [each["verdict"] for each in judge_all("schedule", [*map(ending_on, days)])]
    assert verdicts == ["fail", "pass", "fail", "pass", "fail"]


def test_the_feedback_alone_repairs_every_date_and_float_of_a_long_schedule():
    draft = drafts.schedule(3, count=200, has_floats=False)
    for task in draft["tasks"]:
        task |= {"start": "2020-01-01", "end": "2020-01-01", "total_float_days": 999}
    told = feedback("schedule", draft).out
    for index, start, end in re.findall(r"tasks\[(\d+)]: start .* must be (\S+) and (\S+):", told):
        draft["tasks"][int(index)] |= {"start": start, "end": end}
    for index, days in re.findall(r"tasks\[(\d+)]: total_float_days .* must be (\d+)", told):
        draft["tasks"][int(index)]["total_float_days"] = int(days)
    assert feedback("schedule", draft).code == 0


def test_one_wrong_line_gives_the_right_value_of_all_that_follows_from_it():
    sound = drafts.estimate(1)
    draft = with_fault(
        sound, drafts.with_sums(lambda d: drafts.add_to(d["items"][0], "amount", 900))
    )
    told = re.findall(r"must be ([\d.]+), which", feedback("estimate", draft).out)
    right = [sound["items"][0], sound["subtotals"][0], *sound["markups"]]
    right = [each["amount"] for each in right] + [sound["direct_cost"], sound["total"]]
    assert sorted(map(Decimal, told)) == sorted(right)


def test_halves_round_up():
    item = {"section": "A", "description": "Dig", "quantity": Decimal("0.5"), "unit": "m"}
    rounded = [item | {"rate": Decimal("2.01"), "amount": Decimal(each)} for each in ("1.01", "1")]
    base = {"project": "Shed", "currency": "EUR", "markups": []}
    reports = judge_all("estimate", [drafts.add_up(base | {"items": [each]}) for each in rounded])
    assert [*map(failing, reports)] == [set(), {"EDR-001", "EDR-002", "EDR-006", "EDR-009"}]


def test_markups_under_another_key_never_draw_a_total_without_them():
    draft = drafts.estimate(2)
    draft["overhead_and_profit"] = {each["name"]: each["amount"] for each in draft.pop("markups")}
    result = feedback("estimate", draft)
    assert (
        result.code,
        "EDR-009: total is direct_cost and all the markups\n- line" in result.out,
    ) == (1, False)
    assert "markups is missing" in result.out


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("depends_on", [{"id": "B", "type": "start-to-start", "lag_days": 2}]),
        ("depends_on", [{"id": "B", "type": "SS", "lag_days": "two"}]),
        ("not_before", "next week"),
        ("working_days", 6),
        ("holidays", "Easter"),
    ],
)
def test_no_dates_are_dictated_that_rest_on_a_value_that_cannot_be_read(key, change):
    draft = example("schedule")
    draft["tasks"][2] |= {"start": "2027-03-08", "end": "2027-03-10"}
    (draft if key in ("working_days", "holidays") else draft["tasks"][2])[key] = change
    assert failing(judge_all("schedule", [draft])[0]) - {"SDR-009"} == {"SHAPE-003"}


def test_a_key_that_means_something_else_is_not_renamed():
    schedule, estimate = example("schedule"), example("estimate")
    schedule["tasks"][3]["depends_on"] = [{"id": "B", "lead_days": 2}]
    estimate["items"][1] |= {"labor_rate": 24, "material_rate": 40}
    del estimate["items"][1]["rate"]
    told = feedback("schedule", schedule).out + feedback("estimate", estimate).out
    assert ("rename" in told, "FAIL EDR-001" in told, "rate is missing" in told) == (
        False,
        False,
        True,
    )


def test_a_percentage_that_is_written_as_a_fraction_is_told_its_number():
    draft = example("estimate")
    draft["markups"][1]["percent"] = Decimal("0.05")
    assert "write percent as 5" in feedback("estimate", draft).out


@pytest.mark.parametrize(("days", "advice"), [(0, "or else of 'H'"), (1, "one last milestone")])
def test_a_loose_end_is_never_told_to_hold_up_other_work(days, advice):
    draft = example("schedule")
    draft["tasks"][-1]["duration_days"] = days
    draft["tasks"].insert(2, draft["tasks"][1] | {"id": 7})
    result = feedback("schedule", draft)
    assert (result.code, advice in result.out) == (1, True), result.out


def test_faults_behind_a_misnamed_key_and_a_broken_link_show_in_the_same_round():
    draft = example("schedule")
    draft["tasks"][2]["depends_on"] = ["Z"]
    draft["tasks"][5]["end"] = "2027-12-24"
    for task in draft["tasks"]:
        task["finish_date"] = task.pop("end")
    told = feedback("schedule", {"activities": draft.pop("tasks")} | draft).out
    assert told.count("rename it to 'end'") == 1
    assert "depends_on names 'Z'" in told
    assert f"and {example('schedule')['tasks'][5]['end']}:" in told


@pytest.mark.parametrize(
    "words",
    [
        *(
            "TBD",
            "t.b.c.",
            "To Be Decided",
            "to-be-decided",
            "ToBeDecided",
            "Will be determined soon",
        ),
        *("No action", "NO-ACTION", "NoAction", "no further action is warranted", "N/A - closed"),
        *("Take no action", "Requires no action", "No remedial works required", "Do nothing"),
        *("No further work needed", "Remains to be determined"),
        *("None, keep watching", "Noted.", "Monitor", "See above", "-", "[Insert action]"),
    ],
)
def test_putting_off_is_no_action_in_any_spelling(words):
    draft = drafts.audit(1)
    draft["findings"][1]["corrective_action"] = words
    assert failing(judge_all("audit", [draft])[0]) in ({"ADR-005"}, {"SHAPE-004"})


@pytest.mark.parametrize(
    ("kind", "part", "key", "refused", "taken"),
    [
        (
            "schedule",
            "tasks",
            "name",
            ["Task 3", "Activity L", "[Task name]", "... omitted for brevity"],
            ["Task lighting", "Activity hall"],
        ),
        (
            "estimate",
            "items",
            "description",
            [
                "Item 1",
                "Services total",
                "Total for Services",
                "Profit @ 5%",
                "Overheads",
                "Balancing figure",
                *(
                    "Grand total (USD)",
                    "Total Groundworks",
                    "Carried to summary",
                    "Rounding adjustment",
                ),
            ],
            [
                "Total gut of the kitchen",
                "Overhead cabinets",
                "Line marking",
                "Balancing valves",
                "Bays, 3 in total",
                "Rounding of the kerbs",
            ],
        ),
        (
            "audit",
            "findings",
            "evidence",
            [
                "Done",
                "Not verified",
                "Photo to follow",
                "N/A - closed",
                "Photos pending",
                "No photo taken",
            ],
            [
                "None found on a second test, sheet 12",
                "Pending tag replaced, photo 4",
                "No evidence of leaks; photo 4",
            ],
        ),
        (
            "audit",
            "findings",
            "owner",
            ["Whoever is free", "Relevant party", "To be nominated", "Contractor TBD"],
            ["Admin"],
        ),
    ],
)
def test_words_that_say_nothing_are_refused_and_their_near_kin_are_not(
    kind, part, key, refused, taken
):
    def saying(words):
        return with_fault(example(kind), lambda draft: draft[part][0].update({key: words}))

    verdicts = [each["verdict"] for each in judge_all(kind, [*map(saying, refused + taken)])]
    assert verdicts == ["fail"] * len(refused) + ["pass"] * len(taken)


def test_a_line_is_the_same_however_it_is_typed_but_not_with_another_size():
    def with_twin(description, unit):
        draft = example("estimate")
        draft["items"].append(draft["items"][1] | {"description": description, "unit": unit})
        return drafts.add_up(draft)

    twins = [with_twin("CONCRETE slab 150 mm.", "m²"), with_twin("Concrete slab, 1.50 mm", "m2")]
    assert [*map(failing, judge_all("estimate", twins))] == [{"EDR-010"}, set()]


def test_real_actions_and_owners_that_begin_like_those_pass():
    actions = [
        "No entry until the rail is fitted",
        "Monitor the dust weekly",
        "Nail the boards down",
    ]
    actions += ["Non-slip tape to be fitted", "To be rebuilt by the scaffolder", "Close the gate"]
    actions += ["None of the boards may be used; replace them", "Unknown drums to be tested"]
    owners = ["Owner", "N. Adams", "T. B. Carter", "Allan", "Noone & Sons Ltd", "M&E", "Nilsen"]
    sound = drafts.audit(1)
    plants = [drafts.update_finding(1, corrective_action=each) for each in actions]
    plants += [drafts.update_finding(1, owner=each) for each in owners]
    reports = judge_all("audit", [with_fault(sound, each) for each in plants])
    assert [*map(failing, reports)] == [set()] * len(plants)


@pytest.mark.parametrize(
    ("kind", "sound", "unsound", "rule"),
    [
        ("schedule", "start = 2027-03-01", "start = 2027-03-02", "SDR-030"),
        ("schedule", "deadline = 2027-04-09", "deadline = 2027-04-08", "SDR-031"),
        (
            "schedule",
            f"working_days = {drafts.WEEK[4::-1]}",
            "working_days = ['monday']",
            "SDR-032",
        ),
        ("schedule", "holidays = [2027-03-26]", "holidays = [2027-03-25]", "SDR-033"),
        ("schedule", "capacities = { builders = 6 }", "capacities = { builders = 5 }", "SDR-034"),
        ("schedule", "must_include = ['ROOF', 'drain']", "must_include = ['oof']", "SDR-036"),
        ("schedule", "longest_task_days = 8", "longest_task_days = 7", "SDR-037"),
        ("estimate", "currency = 'EUR'", "currency = 'USD'", "EDR-030"),
        (
            "estimate",
            "markups = { Overhead = 8, Profit = 5 }",
            "markups = { Overhead = 8 }",
            "EDR-031",
        ),
        (
            "estimate",
            "markups_on.Overhead = ['direct_cost']",
            "markups_on.Profit = ['direct_cost']",
            "EDR-033",
        ),
        ("estimate", "ceiling = 20000", "ceiling = 8619.10", "EDR-034"),
        ("estimate", "must_include = ['slab']", "must_include = ['a.*b']", "EDR-035"),
        ("audit", "due_days.medium = 14", "due_days.medium = 13", "ADR-007"),
        ("audit", "date = 2027-03-10", "date = 2027-03-11", "ADR-030"),
        ("audit", "must_inspect = ['Store']", "must_inspect = ['Roof']", "ADR-031"),
    ],
)
def test_vars_fix_what_a_draft_could_choose(kind, sound, unsound, rule):
    for line, expected in (sound, set()), (unsound, {rule}):
        [report] = judge_all(kind, [example(kind)], child(kind, f"[vars]\n{line}"))
        assert (failing(report), report["errors"]) == (expected, [])


def test_credits_are_allowed_only_by_a_var():
    draft = example("estimate")
    draft["items"][0] |= {"quantity": 1, "rate": -50, "amount": Decimal(-50)}
    drafts.add_up(draft)
    assert failing(judge_all("estimate", [draft])[0]) == {"EDR-011"}
    assert feedback("estimate", draft, child("estimate", "[vars]\nallow_credits = true")).code == 0


@pytest.mark.parametrize(
    ("kind", "line", "words"),
    [
        ("schedule", "dedline = 2027-01-01", "no rule reads 'dedline' (did you mean 'deadline'?)"),
        ("audit", "due_days.critcal = 0", "no rule reads 'critcal' (did you mean 'critical'?)"),
        ("schedule", "deadline = '9 April'", "the var deadline: text ('9 April') is not"),
        ("estimate", "ceiling = '100'", "child.toml:5:11: ceiling must be a number"),
        ("schedule", "must_include = 'roof'", "must_include must be a list"),
    ],
)
def test_a_var_that_would_fix_nothing_is_an_error(kind, line, words):
    result = feedback(kind, example(kind), child(kind, f"[vars]\n{line}"))
    assert (result.code, words in result.out + result.err) == (2, True)


def test_a_child_adds_a_key_a_var_and_a_rule_on_what_was_computed():
    policy = child(
        "schedule",
        '[vars]\nmost_float = 3\n[shape.task]\ntrade = { type = "filled", optional = true }\n'
        '[[rule]]\nid = "OWN"\nseverity = "fail"\ncheck = "expr"\nsees = "scheduled"\n'
        'params = { scope = "tasks[]", expr = "self.computed.total_float_days <= vars.most_float" }',
    )
    draft = example("schedule")
    draft["tasks"][1]["trade"] = "Groundworks"
    assert failing(judge_all("schedule", [draft], policy)[0]) == {"OWN"}


def test_waiving_a_broken_link_does_not_let_the_dates_pass_unchecked():
    waiver = '[[waiver]]\nrule = "SDR-002"\nreason = "r"\nowner = "o"\nexpires = 2030-01-01'
    draft = example("schedule")
    draft["tasks"][2]["depends_on"].append("Z")
    result = feedback("schedule", draft, child("schedule", f"as_of = 2027-01-01\n{waiver}"))
    assert (result.code, "FAIL SDR-009" in result.out) == (1, True)


@each_kind
@pytest.mark.parametrize("document", [[], "text", {}, {"tasks": 1, "items": [1], "findings": [[]]}])
def test_any_other_document_fails_and_is_told_the_shape(kind, document):
    result = vetbox(
        "validate", "-", "--policy", f"builtin:{kind}_draft", "--format", "feedback",
        stdin=json.dumps(document).encode(),
    )  # fmt: skip
    assert (result.code, "## Shape" in result.out, "## Rules" in result.out) == (1, True, True)


@needs_shared
@each_kind
def test_a_draft_that_was_written_with_no_brief_is_told_every_key(kind):
    draft = json.loads((SHARED / f"cases/inputs/{kind}-unbriefed.json").read_text())
    result = feedback(kind, draft)
    assert result.code == 1
    assert [key for key in example(kind) if f"- {key}" not in result.out] == []


def without_dates(draft):
    bare = with_fault(draft, lambda each: each.pop("end"))
    for task in bare["tasks"]:
        del task["start"], task["end"]
    return bare


def test_fill_gives_the_dates_of_the_model():
    for seed in range(25):
        sound = drafts.schedule(seed)
        result = vetbox("schedule", save("d.json", without_dates(sound)), "--fill")
        assert (result.code, result.err) == (0, "")
        lasting = [
            [t for t in each["tasks"] if t["duration_days"]] for each in (result.json, sound)
        ]
        assert lasting[0] == lasting[1]
        assert feedback("schedule", result.json).code == 0


def test_fill_corrects_what_is_stated_and_keeps_the_rest():
    draft = example("schedule")
    draft["end"] = None
    draft["tasks"][2] |= {"start": "soon", "total_float_days": 99, "critical": None}
    result = vetbox(
        "schedule", write("d.md", f"Here:\n```json\n{json.dumps(draft)}\n```\n"), "--fill"
    )
    assert result.json == example("schedule")


@pytest.mark.parametrize(
    ("links", "words"),
    [
        (["Z"], "names 'Z'"),
        (["H"], "cycle"),
        ([{"id": "B", "lag": 3}], "rename it to 'lag_days'"),
        ([{"id": "B", "lag_days": 0.5}], "must be a whole number"),
    ],
)
def test_fill_prints_no_dates_that_could_be_wrong(links, words):
    draft = without_dates(example("schedule"))
    draft["tasks"][2]["depends_on"] = links
    result = vetbox("schedule", save("d.json", draft), "--fill")
    assert (result.code, result.out, words in result.err) == (2, "", True), result.err


def test_fill_tells_of_other_faults_and_takes_a_child_contract():
    draft = without_dates(example("schedule"))
    draft["tasks"][1] |= {"crew_size": 50, "trade": "Groundworks"}
    policy = child("schedule", '[shape.task]\ntrade = { type = "text", optional = true }')
    result = vetbox("schedule", save("d.json", draft), "--fill", "--policy", policy)
    assert (result.code, "FAIL SDR-017" in result.err) == (0, True)
    assert result.json["tasks"][1]["trade"] == "Groundworks"
    assert vetbox("schedule", EXAMPLES / "schedule_good.xer", "--fill").code == 2
