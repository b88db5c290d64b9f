// The tarball, installed into a new project outside the checkout.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { before, test } from "node:test";
import { build } from "vite";
import { launch } from "./browsers.js";
import { example, newFolder, ROOT, run, write } from "./support.js";

const project = newFolder();
const DRAFTS = ["bad", "good"].map((kind) =>
  fs.readFileSync(example(`schedule_draft_${kind}.json`), "utf8"),
);

function succeed(program, ...words) {
  const done = run(program, words, { cwd: project });
  assert.equal(done.code, 0, done.out + done.err);
  return done.out;
}

before(() => {
  const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, "js/package.json"), "utf8"));
  write("package.json", '{"private": true, "type": "module"}', project);
  succeed(
    "npm",
    "install",
    "--offline",
    "--no-audit",
    path.join(ROOT, `dist/vetbox-${version}.tgz`),
  );
  fs.symlinkSync(path.join(ROOT, "js/test/node_modules/ai"), path.join(project, "node_modules/ai"));
  fs.cpSync(example(""), project, { recursive: true });
});

/** Checks the types of a program, strictly, and then runs it. */
function runTypeScript(name, source, ...more) {
  write(`${name}.ts`, source, project);
  const types = ["--types", "node", "--typeRoots", path.join(ROOT, "js/node_modules/@types")];
  const flags = ["--strict", ...more, "--module", "nodenext", "--target", "es2022"];
  succeed(path.join(ROOT, "js/node_modules/.bin/tsc"), ...flags, ...types, `${name}.ts`);
  return succeed("node", `${name}.js`);
}

function examplesOf(page) {
  const text = fs.readFileSync(path.join(ROOT, page), "utf8");
  return [...text.matchAll(/^```ts\n(.*?)^```$/gms)].map((found) => found[1]).join("\n");
}

test("its command is installed", () => {
  const words = ["validate", "schedule_good.xer", "--policy", "builtin:schedule"];
  assert.match(succeed("npx", "--no-install", "vetbox", ...words), /verdict: pass/);
});

test("the example of its README runs", () => {
  const out = runTypeScript(
    "readme",
    `const draft = ${DRAFTS[0]};\n${examplesOf("js/README.md")}`,
    "--lib",
    "es2022",
  );
  assert.match(out, /FAIL SDR-010/);
});

test("a program that is bundled for Node needs no other file", () => {
  write(
    "server.js",
    'import { validate } from "vetbox"; console.log((await validate({}, "builtin:budget")).verdict);',
    project,
  );
  const bundle = path.join(newFolder(), "bundle.mjs");
  const flags = ["--bundle", "--platform=node", "--format=esm", `--outfile=${bundle}`];
  succeed(path.join(ROOT, "js/node_modules/.bin/esbuild"), "server.js", ...flags);
  assert.equal(succeed("node", bundle), "fail\n");
});

test("the guide's examples run, and a model repairs its draft from the feedback", () => {
  const out = runTypeScript(
    "guide",
    `import { MockLanguageModelV3 } from "ai/test";
    const draft = ${DRAFTS[0]};
    const answers = ${JSON.stringify(DRAFTS)};
    const model = new MockLanguageModelV3({
      doGenerate: async () => ({
        content: [{ type: "text", text: answers.shift() as string }],
        finishReason: { unified: "stop", raw: undefined },
        usage: { inputTokens: {}, outputTokens: {} } as never,
        warnings: [],
      }),
    });
    ${examplesOf("docs/reference/javascript.md")}
    const { ok } = await replay(approved.trace, { policy, requirePass: true });
    console.log(JSON.stringify({ ok, draft: approved.draft, calls: model.doGenerateCalls }));`,
    "--skipLibCheck",
  );
  assert.match(out, /^true fail$/m);
  assert.match(fs.readFileSync(path.join(project, "review.html"), "utf8"), /DCMA-14/);
  const { ok, draft, calls } = JSON.parse(out.trim().split("\n").at(-1));
  assert.deepEqual([ok, draft, calls.length], [true, JSON.parse(DRAFTS[1]), 2]);
  assert.ok(calls[0].responseFormat.schema.properties.tasks);
  assert.match(calls[1].prompt.at(-1).content[0].text, /FAIL SDR-010/);
});

test("Vite bundles it with no set-up and no warning, and the bundle runs in a browser", async (context) => {
  write("index.html", '<script type="module" src="/app.js"></script>', project);
  write(
    "app.js",
    `import { loadPolicy, validate, replay } from "vetbox";
    const report = await validate(${DRAFTS[0]}, await loadPolicy("builtin:schedule_draft"));
    const refusal = await loadPolicy("policy.toml").catch((error) => error.name);
    window.result = [report.verdict, (await replay(report.trace())).ok, refusal];`,
    project,
  );
  const warnings = [];
  const options = {
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { onwarn: (each) => warnings.push(each) },
  };
  await build({ root: project, logLevel: "silent", build: options });
  assert.deepEqual(warnings, []);

  const server = http.createServer(({ url }, reply) => {
    const isScript = url.startsWith("/assets/");
    reply.setHeader("content-type", isScript ? "text/javascript" : "text/html");
    reply.end(fs.readFileSync(path.join(project, "dist", isScript ? url : "index.html")));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await launch("chromium", newFolder());
  context.after(() => browser.close().then(() => server.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const result = await page.waitForFunction("window.result");
  assert.deepEqual(await result.jsonValue(), ["fail", true, "PolicyError"]);
});
