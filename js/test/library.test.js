// The package's functions, against what the native command gives for the same inputs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock, test } from "node:test";
import vm from "node:vm";
import * as vetbox from "vetbox";
import { example, fileAt, native, nativeTrace, newFolder, valueAt, write } from "./support.js";

const { loadPolicy, PolicyError, replay, validate, VetboxError } = vetbox;
const exampleFile = (name) => fileAt(example(name));
const faultsOf = (report) => report.findings.filter((each) => !each.ok);
const textFile = (name, text) => ({ name, bytes: Buffer.from(text) });

const HEADING = '[policy]\nname = "own"\ndomain = "own"\n';
const ruleOf = (expr) =>
  `[[rule]]\nid = "R"\nseverity = "fail"\ncheck = "expr"\nparams = { expr = "${expr}" }\n`;

const SAME_AS_FLAGS = [
  ["schedule_bad.xer", "dcma14", {}, []],
  ["budget_bad.csv", "budget", { encoding: "windows-1252" }, ["--encoding=windows-1252"]],
  ["budget_good.json", "budget", { format: "yaml" }, ["--input-format=yaml"]],
  ["schedule_good.xer", "schedule", { project: "ALDER" }, ["--project=ALDER"]],
  [
    "corrective_actions_bad.csv",
    "corrective_actions",
    { asOf: "2027-03-15" },
    ["--as-of=2027-03-15"],
  ],
  [
    "tender.xlsx",
    "estimate",
    { sheet: "Bill", columns: { rate: "All-in" } },
    ["--sheet=Bill", "--column=rate=All-in"],
  ],
  [
    "schedule_update.xer",
    "schedule_review",
    { baseline: exampleFile("schedule_good.xer"), baselineProject: "ALDER" },
    [`--baseline=${example("schedule_good.xer")}`, "--baseline-project=ALDER"],
  ],
];

for (const [name, pack, options, flags] of SAME_AS_FLAGS) {
  test(`${name} with ${pack} gets the findings and the trace of the native command`, async () => {
    const all = [`--policy=builtin:${pack}`, ...flags];
    const expected = JSON.parse(native("validate", example(name), ...all, "--json").out);
    const report = await validate(exampleFile(name), `builtin:${pack}`, options);
    assert.notEqual(report.verdict, "error");
    assert.equal(report.verdict, expected.verdict);
    assert.deepEqual(report.findings, expected.findings);
    const trace = fs.readFileSync(nativeTrace(example(name), ...all));
    assert.deepEqual(Buffer.from(report.trace()), trace);
    assert.equal((await replay(trace)).hash, report.traceHash);
  });
}

test("a value, a reply and a file of one draft get the same findings", async () => {
  const policy = await loadPolicy("builtin:schedule_draft");
  const file = exampleFile("schedule_draft_bad.json");
  const reply = `Here it is:\n\n\`\`\`json\n${file.bytes}\n\`\`\`\n`;
  const forms = [file, new File([file.bytes], file.name), JSON.parse(file.bytes), reply];
  const reports = await Promise.all(forms.map((each) => validate(each, policy)));
  const idsOf = (report) => faultsOf(report).map((each) => `${each.rule_id} ${each.path}`);
  for (const report of reports) {
    assert.deepEqual([report.verdict, report.passed], ["fail", false]);
    assert.deepEqual(idsOf(report), idsOf(reports[0]));
    assert.match(report.feedback, /SDR-010/);
  }
  const lines = reports.map((report) => faultsOf(report)[0].line);
  assert.deepEqual(lines, [lines[0], lines[0], null, lines[0] + 3]);
});

test("a draft that has the keys of a file is still a value", async () => {
  const policy = textFile("p.toml", HEADING + ruleOf("doc.bytes == 'x'"));
  assert.equal((await validate({ name: "a.csv", bytes: "x", size: 1 }, policy)).verdict, "pass");
});

test("bytes from another realm, or from the middle of a buffer, are a file", async () => {
  const { bytes } = exampleFile("budget_good.json");
  const foreign = vm.runInNewContext("new Uint8Array(length)", { length: bytes.length + 9 });
  foreign.set(bytes, 4);
  const file = { name: "b.json", bytes: foreign.subarray(4, -5) };
  assert.equal((await validate(file, "builtin:budget")).verdict, "pass");
});

for (const [what, value, message] of [
  ["NaN", { items: [{ amount: Number.NaN }] }, /\$\.items\[0\]\.amount is NaN/],
  ["a Map", { items: new Map() }, /\$\.items is a Map/],
  ["a promise that was not awaited", Promise.resolve({}), /\$ is a Promise/],
  ["an invalid date", { due: new Date("soon") }, /invalid Date/],
  ["a BigInt", { total: 1n }, /cannot be written as JSON/],
  ["a file whose bytes are a string", { name: "a.csv", bytes: "a,b" }, /must be a Uint8Array/],
  ["nothing", undefined, /no document/],
  ["bytes without a name", new Uint8Array(2), /need a name/],
]) {
  test(`${what} is refused, and not judged as something else`, () =>
    assert.rejects(validate(value, "builtin:budget"), { name: "VetboxError", message }));
}

for (const text of ["", "{", "\0"]) {
  test(`the malformed file ${JSON.stringify(text)} has the verdict of an error`, async () => {
    const report = await validate(textFile(example("budget_good.json"), text), "builtin:budget");
    assert.deepEqual([report.verdict, report.passed, report.errors.length], ["error", false, 1]);
    assert.equal((await replay(report.trace())).verdict, "error");
  });
}

test("a wrong option is an error", async () => {
  const judge = (options) => validate({}, "builtin:budget", options);
  await assert.rejects(judge({ as_of: "2027-01-01" }), /no option "as_of".*asOf/);
  await assert.rejects(judge({ asOf: "soon" }), VetboxError);
  await assert.rejects(judge({ asOf: new Date() }), /must be a string/);
  await assert.rejects(judge({ format: "json\0csv" }), /NUL/);
});

test("a report is of the bytes as they were, whatever the caller does with them", async () => {
  const file = exampleFile("budget_good.json");
  const report = await validate(file, "builtin:budget");
  file.bytes.fill(32);
  const pins = { document: exampleFile("budget_good.json"), requirePass: true };
  assert.equal((await replay(report.trace(), pins)).ok, true);
});

test("today is the user's own day, and stays the day of the judgement", async (context) => {
  process.env.TZ = "Pacific/Auckland";
  context.after(() => delete process.env.TZ && mock.timers.reset());
  mock.timers.enable({ apis: ["Date"], now: Date.parse("2027-03-14T20:00:00Z") });
  const report = await validate(
    exampleFile("corrective_actions_good.csv"),
    "builtin:corrective_actions",
  );
  mock.timers.tick(400 * 86_400_000);
  assert.equal((await replay(report.trace(), { asOf: "2027-03-15" })).ok, true);
});

test("a policy holds its parents and schemas, from disk or from memory", async () => {
  const texts = {
    "own.toml": '[policy]\nname = "own"\nextends = "base.toml"\n',
    "base.toml": HEADING + ruleOf("doc.a == 1"),
  };
  const folder = newFolder();
  const [own, base] = Object.entries(texts).map(([name, text]) => write(name, text, folder));
  const policies = [
    await loadPolicy(own),
    await loadPolicy(fileAt(own), { files: [fileAt(base)] }),
  ];
  fs.rmSync(folder, { recursive: true });
  // So many others are loaded that the module has to compile these two again.
  for (let count = 0; count < 40; count++) await loadPolicy("builtin:budget");
  for (const policy of policies) {
    assert.deepEqual(
      policy.rules.map((each) => each.id),
      ["R"],
    );
    assert.equal((await validate({ a: 2 }, policy)).verdict, "fail");
    const pins = { policy, requirePass: true };
    assert.equal((await replay((await validate({ a: 1 }, policy)).trace(), pins)).ok, true);
  }
});

test("a policy that does not load is a PolicyError with its place", async () => {
  await assert.rejects(loadPolicy("builtin:bugdet"), { name: "PolicyError", message: /budget/ });
  await assert.rejects(loadPolicy(path.join(newFolder(), "absent.toml")), /No such file/);
  await assert.rejects(loadPolicy(textFile("p.toml", "[policy]\nnmae = 1\n")), /p\.toml:2:/);
  const naming = textFile(
    "p.toml",
    `[policy]\nname = "x"\nextends = "${example("schedule_for_agents.toml")}"`,
  );
  await assert.rejects(loadPolicy(naming), PolicyError);
});

test("the brief and the schemas are those of the native command", async () => {
  const policy = await loadPolicy("builtin:estimate_draft");
  const brief = (format) => native("brief", "builtin:estimate_draft", "--format", format).out;
  assert.equal(policy.brief(), brief("text"));
  assert.deepEqual(policy.jsonSchema(), JSON.parse(brief("schema")));
  assert.deepEqual(policy.jsonSchema({ strict: true }), JSON.parse(brief("strict-schema")));
});

test("each pin holds for what was judged, and for nothing else", async () => {
  const policy = await loadPolicy(
    textFile(
      "p.toml",
      `${HEADING}[refs.cap]\n${ruleOf("doc.a > baseline.a && doc.a < refs.cap.a")}`,
    ),
  );
  const [baseline, document, cap] = [1, 2, 3].map((a) => textFile("same.json", `{"a": ${a}}`));
  const report = await validate(document, policy, { baseline, refs: { cap }, asOf: "2027-03-01" });
  const right = { policy, document, baseline, refs: { cap }, asOf: "2027-03-01", format: "json" };
  const trace = report.trace();
  assert.equal(
    (await replay(trace, { ...right, expect: report.traceHash, requirePass: true })).ok,
    true,
  );
  for (const wrong of [
    { policy: "builtin:budget" },
    { document: baseline },
    { baseline: document },
    { refs: { cap: document } },
    { asOf: "2027-03-02" },
    { format: "yaml" },
    { expect: "0".repeat(64) },
  ]) {
    assert.equal((await replay(trace, { ...right, ...wrong })).ok, false, Object.keys(wrong)[0]);
  }
  await assert.rejects(replay(trace, { expect: undefined }), /pin expect has no value/);
  await assert.rejects(replay(trace, { require_pass: true }), /no option "require_pass"/);
});

test("a trace of a failure holds, but not as a pass and not once it is edited", async () => {
  const trace = (await validate(exampleFile("budget_bad.json"), "builtin:budget")).trace();
  const replayed = await replay(trace);
  assert.deepEqual([replayed.ok, replayed.verdict], [true, "fail"]);
  assert.match(replayed.text(), /^replay OK/);
  assert.match(replayed.html(), /BUD-003/);
  assert.equal((await replay(trace, { requirePass: true })).ok, false);
  const forged = Buffer.from(trace).toString().replaceAll('"ok":false', '"ok":true');
  assert.equal((await replay(forged)).ok, false);
  await assert.rejects(replay("{}\n"), VetboxError);
});

test("probe, schedule, compare and fill give what the native command prints", async () => {
  const printed = (...words) => JSON.parse(native(...words).out);
  const [earlier, later] = ["schedule_baseline.xer", "schedule_update.xer"];
  const { text, html, ...compared } = await vetbox.compare(
    exampleFile(earlier),
    exampleFile(later),
  );
  assert.deepEqual(compared, printed("compare", example(earlier), example(later), "--json"));
  assert.match(text, /slipped 7 days/);
  assert.match(html(), /^<!DOCTYPE html>.*Roof and cladding/s);
  const recomputed = await vetbox.schedule(exampleFile("schedule_bad.xer"));
  assert.deepEqual(
    recomputed.differences,
    printed("schedule", example("schedule_bad.xer"), "--json").differences,
  );
  const draft = example("schedule_draft_bad.json");
  assert.deepEqual(await vetbox.fill(valueAt(draft)), printed("schedule", draft, "--fill"));
  const probed = await vetbox.probe(
    { a: 1, b: 2 },
    textFile("p.toml", HEADING + ruleOf("doc.a == 1")),
  );
  assert.ok(probed.caught > 0 && probed.survivors.some((each) => each.path === "$.b"));
});

test("a glance names a sheet's pack, and marks the column that it has only guessed", async () => {
  const { pack, sheets, table } = await vetbox.glance(exampleFile("tender.xlsx"));
  assert.deepEqual([pack, sheets, table.header_row], ["estimate", ["Bill"], 3]);
  const placeOf = (name) => table.fields.find((each) => each.field === name);
  assert.deepEqual([placeOf("rate").column, placeOf("rate").guessed], ["E", true]);
  assert.deepEqual([placeOf("amount").column, placeOf("amount").guessed], ["F", false]);
  assert.equal(table.rows.find((each) => each.number === 3).cells.E, "All-in");
});

test("a long loop of calls leaves the module's memory as it was", async (context) => {
  const memories = [];
  const { Instance } = WebAssembly;
  WebAssembly.Instance = class extends Instance {
    constructor(...given) {
      super(...given);
      memories.push(this.exports.memory);
    }
  };
  context.after(() => Object.assign(WebAssembly, { Instance }));
  // A document this large makes the package drop its instance, so the next is one that is watched.
  await validate(textFile("large.json", Buffer.alloc(150 << 20, " ")), "builtin:budget");
  const round = async () => {
    const report = await validate(
      exampleFile("budget_bad.csv"),
      await loadPolicy("builtin:budget"),
    );
    assert.equal((await replay(report.trace())).ok && report.html().length > 0, true);
    await assert.rejects(validate({}, "builtin:budget", { asOf: "soon" }));
  };
  for (let count = 0; count < 40; count++) await round();
  const settled = memories.at(-1).buffer.byteLength;
  for (let count = 0; count < 100; count++) await round();
  assert.ok(memories.at(-1).buffer.byteLength <= settled + (256 << 10));
});
