"""The command under a low `ulimit -s`. tests/unit/test_stack.c has the bound of the library."""

import json
import resource
import signal

import pytest
from caps import is_sanitized
from sheets import as_workbook, file_of
from support import FORMATS, heading, rule, vetbox, write

# In KiB. The last two lie on either side of the least limit at which the command stays where it is.
LIMITS = [32, 128, 1024, 6140, 6144]


def stack_of(kib):
    """Lowers the hard limit too, as `ulimit -s` does."""
    if is_sanitized() and kib < 128:
        pytest.skip("a sanitizer does not start with so little")
    return lambda: resource.setrlimit(resource.RLIMIT_STACK, (kib << 10, kib << 10))


def under(kib, *arguments):
    return vetbox(*arguments, preexec_fn=stack_of(kib))


def recursive_schema(levels_of_any_of):
    schema = {"type": ["object", "integer"], "additionalProperties": {"$ref": "#"}}
    for _ in range(levels_of_any_of):
        schema = {"anyOf": [schema]}
    return write("p.toml", heading() + rule("schema", schema=json.dumps(schema)))


def nested(levels, core="1"):
    return '{"a":' * levels + core + "}" * levels


@pytest.mark.parametrize("kib", LIMITS)
@pytest.mark.parametrize(("core", "code"), [("1", 0), ("null", 1)])
def test_a_recursive_schema_judges_a_document_120_deep(kib, core, code):
    line = "validate", write("d.json", nested(120, core)), "--policy", recursive_schema(1)
    result = under(kib, *line, "--trace", "t.jsonl")
    assert result.code == code
    assert result == vetbox(*line, "--trace", "t.jsonl")
    assert under(kib, "replay", "t.jsonl").out.startswith("replay OK")


@pytest.mark.parametrize("kib", LIMITS)
def test_each_job_of_a_batch_reaches_the_limit_of_schemas(kib):
    documents = [write(f"{number}.json", nested(256)) for number in range(8)]
    result = under(
        kib, "validate", *documents, "--policy", recursive_schema(9), "--jobs=4", "--json"
    )
    assert result.code == 2
    assert ["limit of 2048" in each["errors"][0]["message"] for each in result.reports] == [
        True
    ] * 8


@pytest.mark.parametrize("name", FORMATS)
def test_each_report_of_the_deepest_document_is_as_usual(name):
    line = "validate", write("d.json", nested(256, "null")), "--policy", recursive_schema(1)
    result = under(128, *line, "--format", name)
    assert (result.code, result) == (1, vetbox(*line, "--format", name))


@pytest.mark.parametrize("kib", LIMITS)
def test_the_deepest_formula_is_computed_and_audited(kib):
    """Its innermost call parses text that is as deep again, and is no reference."""

    def deep(levels, core):
        return "SUM(" * levels + core + ")" * levels

    book = as_workbook(S=[["=" + deep(510, f'INDIRECT("{deep(511, "1")}")')]])
    result = under(kib, "validate", file_of(book), "--policy", "builtin:workbook")
    assert (result.code, "gives the error #REF!" in result.out) == (1, True)


def test_a_value_that_an_expression_nests_without_end_is_no_crash():
    """Each map() wraps its item in more lists, which makes 160,000 levels in all."""
    wrap = ".map(a, " + "[" * 100 + "a" + "]" * 100 + ")"
    deep = "[1]" + f".map(a, [a]{wrap * 40}[0])" * 40
    policy = write("p.toml", heading() + rule("expr", expr=f"self.x == {deep}"))
    assert vetbox("brief", policy).code == 0
    days = f"working_days_between('2027-01-04', '2027-01-08', {deep}) == 4"
    policy = write("p.toml", heading() + rule("expr", expr=days))
    result = vetbox("validate", write("d.json", {}), "--policy", policy)
    assert (result.code, "deeper than the limit of 256" in result.out + result.err) == (2, True)


def test_a_long_trace_is_written_and_replayed():
    """Such a trace is sealed and read on further threads."""
    policy = write("p.toml", heading() + rule("required", scope="[]", fields=["a"]))
    line = "validate", write("d.json", [{"a": 1}] * 30_000), "--policy", policy
    assert under(32, *line, "--trace", "t.jsonl").code == 0
    assert under(32, "replay", "t.jsonl").out.startswith("replay OK")


def test_no_memory_for_a_stack_is_an_error():
    if is_sanitized():
        pytest.skip("a sanitizer needs far more memory than this")

    def lower_limits():
        stack_of(128)()
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 20, 4 << 20))

    result = vetbox("domains", preexec_fn=lower_limits)
    assert (result.code, result.out, "out of memory" in result.err) == (2, "", True)


@pytest.mark.whole_command
@pytest.mark.parametrize("kib", LIMITS[:3])
def test_a_deep_shell_line_is_judged(site, kib):
    def deep(core):
        return "echo $(" * 60 + core + ")" * 60

    functions = "".join(f"f{n}() {{ {deep(f'f{n + 1}')}; }}; " for n in range(15))
    line = functions + "f15() { echo >../frontend/index.html; }; f0"
    allowed, reason, _ = site.check("--command", line, preexec_fn=stack_of(kib))
    assert (allowed, "Not in agent territory" in reason) == (False, True)


def test_a_boxed_program_inherits_the_same_limits_and_signals(world):
    if is_sanitized():
        pytest.skip("on a signal stack, the sanitizer asks for a thread id that clone() left stale")

    def shun_a_signal():
        signal.signal(signal.SIGURG, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG])

    def lower_limit():
        stack_of(256)()
        shun_a_signal()

    assert world.works("ulimit -Ss; ulimit -Hs", preexec_fn=lower_limit) == "256\n256\n"
    line = "run", "backend", "--", "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"
    usual = world.vetbox(*line, preexec_fn=shun_a_signal)
    assert (usual.code, world.vetbox(*line, preexec_fn=lower_limit)) == (0, usual)
    assert world.run("exit 7", preexec_fn=lower_limit).code == 7
