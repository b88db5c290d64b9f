// How the package's command meets files and pipes. tests/cross compares what it prints.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { example, native, nativeTrace, newFolder, ROOT, run, write } from "./support.js";

const COMMAND = path.join(ROOT, "js/dist/node/command.js");
const vetbox = (words, options) => run(COMMAND, words, options);
const GOOD = ["validate", example("budget_good.json"), "--policy=builtin:budget"];

test("it has the version of the package and of the native command", () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, "js/package.json"), "utf8"));
  assert.equal(vetbox(["--version"]).out, `vetbox ${version}\n`);
  assert.equal(native("--version").out, `vetbox ${version}\n`);
});

test("it reads a document and a trace from a pipe", () => {
  const input = fs.readFileSync(example("budget_bad.json"));
  assert.equal(vetbox(["validate", "-", "--policy=builtin:budget"], { input }).code, 1);
  const trace = nativeTrace(example("budget_bad.json"), "--policy=builtin:budget");
  const piping = 'cat "$1" | "$0" replay -';
  assert.match(run("sh", ["-c", piping, COMMAND, trace]).out, /^replay OK/);
});

test("a report may be read by others, a trace is private, and nothing else is left", () => {
  const cwd = newFolder();
  assert.equal(vetbox([...GOOD, "--output=r.txt", "--trace-dir=a/b"], { cwd }).code, 0);
  const [trace, ...others] = fs.readdirSync(path.join(cwd, "a/b"));
  const modeOf = (...parts) => fs.statSync(path.join(...parts)).mode;
  assert.deepEqual([fs.readdirSync(cwd), others], [["a", "r.txt"], []]);
  assert.equal(modeOf(cwd, "r.txt"), modeOf(write("usual", "")));
  assert.equal(modeOf(cwd, "a/b", trace) & 0o777, 0o600);
});

test("it writes neither over its document nor through a link", () => {
  const cwd = newFolder();
  const text = fs.readFileSync(example("budget_good.json"), "utf8");
  const document = write("b.json", text, cwd);
  fs.symlinkSync(write("other", "kept", cwd), path.join(cwd, "link"));
  for (const flag of ["--output=./b.json", "--trace=./b.json", "--output=link"]) {
    const { code, err } = vetbox(["validate", document, "--policy=builtin:budget", flag], { cwd });
    assert.equal(code, 2);
    assert.match(err, /would replace|a link/);
  }
  const contents = ["b.json", "other"].map((name) => fs.readFileSync(path.join(cwd, name), "utf8"));
  assert.deepEqual(contents, [text, "kept"]);
});

test("a file that is missing, or a disk that is full, is an error that says so", () => {
  const missing = vetbox(["validate", "größe.json", "--policy=builtin:budget"]);
  assert.equal(missing.code, 2);
  assert.match(missing.err, /größe\.json: .*No such file/);
  const full = vetbox(GOOD, { stdio: ["ignore", fs.openSync("/dev/full", "w"), "pipe"] });
  assert.equal(full.code, 2);
  assert.match(full.err, /No space left/);
});

test("what needs another program is an error, and never skipped", () => {
  const trace = nativeTrace(example("budget_good.json"), "--policy=builtin:budget");
  const signers = vetbox(["replay", trace, "--signers", write("allowed", "")]);
  assert.deepEqual([signers.code, signers.out], [2, ""]);
  assert.match(signers.err, /starts no other program/);
  assert.equal(vetbox(["run", "--", "true"]).code, 2);
});
