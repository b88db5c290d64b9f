// The page, opened from disk in Chromium and in Firefox.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { launch, PAGE, PHONE, User } from "./browsers.js";
import {
  example,
  native,
  nativeTrace,
  needsShared,
  newFolder,
  ROOT,
  run,
  sample,
  write,
} from "./support.js";

const FLAGS = /.*(\s--[a-z]|\[input|`vetbox).*/g;
const textOf = (where) => fs.readFileSync(where, "utf8");
const EXAMPLES = [...textOf(PAGE).matchAll(/<button[^>]*data-example[^>]*>([^<]*)/g)].map(
  (found) => found[1],
);

/** A schedule that takes the module some seconds. */
function longSchedule() {
  const task = (_, id) => ({
    id,
    name: "Pour",
    start: "2027-03-01",
    end: "2027-03-02",
    crew_size: 2,
  });
  return write(
    "long.json",
    JSON.stringify({ project: "Long", tasks: Array.from({ length: 300_000 }, task) }),
  );
}

test("the page is under 4 MB", () => assert.ok(fs.statSync(PAGE).size < 4e6));

test("the page offers every bundled policy, and takes every reader's files", () => {
  const packs = textOf(path.join(ROOT, "js/page/packs.ts")).matchAll(/^ {4}(\w+): "/gm);
  const bundled = native("domains").out.matchAll(/^ {2}builtin:(\w+)/gm);
  const namesIn = (found) => [...found].map((each) => each[1]).sort();
  assert.deepEqual(namesIn(packs), namesIn(bundled));
  const [, known] = textOf(path.join(ROOT, "js/page/worker/work.ts")).match(
    /KNOWN_EXTENSIONS =\s*\/(.*)\/i;/,
  );
  const extensions = native("validate", "--help")
    .out.split("options:")[0]
    .match(/(?<= )\.[a-z]+/g);
  assert.deepEqual(
    extensions.filter((each) => !new RegExp(known).test(each)),
    [],
  );
});

for (const name of (process.env.VETBOX_BROWSERS ?? "chromium firefox").split(" ")) {
  describe(name, () => {
    const downloads = newFolder();
    let browser;
    let user;
    before(async () => {
      browser = await launch(name, downloads);
      user = new User(await browser.newPage(), downloads);
    });
    after(() => browser.close());
    beforeEach(() => user.open());
    afterEach(() => assert.deepEqual(user.errors.splice(0), []));

    const assertNoFlags = async () => assert.equal((await user.text()).match(FLAGS), null);
    const verdict = async () => (await user.text(".verdict")).toLowerCase();

    test("a schedule gets the likely pack, and its saved files are those of the command", async () => {
      const document = example("schedule_update.xer");
      await user.choose(document);
      assert.equal(await user.value("app-pack"), "dcma14");
      assert.match(await user.text("#app-summary"), /picked/);
      await user.press("More options");
      await user.give("app-baseline", example("schedule_baseline.xer"));
      assert.match(await user.text(), /misses 4 of the 14/);
      await assertNoFlags();

      const printed = (...flags) =>
        run(
          path.join(ROOT, "js/dist/node/command.js"),
          [
            ...[
              "validate",
              "schedule_update.xer",
              "--policy=builtin:dcma14",
              "--baseline=schedule_baseline.xer",
            ],
            ...flags,
          ],
          { cwd: example("") },
        ).out;
      const trace = nativeTrace(
        document,
        "--policy=builtin:dcma14",
        "--baseline",
        example("schedule_baseline.xer"),
      );
      assert.equal(textOf(await user.save("Save trace")), textOf(trace));
      assert.equal(textOf(await user.save("Save findings")), printed("--format=csv"));
      assert.equal(
        textOf(await user.save("Save report")),
        printed("--format=html", "--trace-dir", newFolder()),
      );

      await user.pick("app-pack", "schedule_review");
      assert.match(await verdict(), /fail|pass/);
      assert.match(await user.text(), /REV-/);
    });

    test("files can be dropped", async () => {
      const text = textOf(example("budget_bad.json"));
      await user.until(() =>
        user.page.evaluate((contents) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([contents], "dropped.json"));
          const event = new Event("drop", { bubbles: true, cancelable: true });
          document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
        }, text),
      );
      assert.match(await user.text(), /Does not pass.*dropped\.json/s);
    });

    test("each example suits a phone, and axe finds nothing serious in it", async () => {
      assert.ok(EXAMPLES.length >= 5);
      for (const label of [undefined, ...EXAMPLES]) {
        await user.open(PHONE);
        if (label) await user.click(label);
        if (label) await user.press("More options");
        assert.equal(await user.has(".app-problem"), false, label);
        await assertNoFlags();
        assert.equal(await user.scrollsSideways(), false, label);
        assert.deepEqual(await user.barriers(), [], label);
      }
    });

    test("a sheet's columns are pointed at by keyboard, and saved as a policy", async () => {
      const { keyboard } = user.page;
      const tabTo = async (label) => {
        const focused = () =>
          user.page.evaluate(() => {
            const { labels, textContent } = document.activeElement;
            return labels?.[0]?.textContent ?? textContent;
          });
        for (let presses = 0; (await focused()) !== label; presses++) {
          assert.ok(presses < 30, `Tab does not reach ${label}`);
          await keyboard.press("Tab");
        }
      };
      await tabTo("A cost report with its own headings");
      await user.until(() => keyboard.press("Enter"));
      assert.match(await user.text(), /Point at the columns.*Prognose 03\/2027/s);
      await assertNoFlags();
      await tabTo("Column A");
      await keyboard.press("ArrowDown");
      assert.equal(await user.value("app-column-A"), "code");
      await keyboard.down("Shift");
      await tabTo("Check with these columns");
      await keyboard.up("Shift");
      await user.until(() => keyboard.press("Enter"));
      assert.match(await verdict(), /pass/);
      assert.equal(await user.page.evaluate(() => document.activeElement.tagName), "H1");

      const policy = write("saved.toml", textOf(await user.save("Save columns as a policy")));
      const read = JSON.parse(
        native("convert", example("cost_report.csv"), "--policy", policy).out,
      );
      assert.deepEqual(read.items[0], { code: "310", description: "Baugrube", amount: 18640.5 });
      await user.choose(example("cost_report.csv"), policy);
      assert.deepEqual([await user.value("app-pack"), await verdict()], ["own", "verdict: pass"]);
    });

    test("a sheet with no headings is checked only once its columns are known", async () => {
      await user.choose(write("bare.csv", "Slab,100\nWalls,250\nTotal,360\n"));
      assert.match(await user.text(), /What is this sheet.*Walls/s);
      await user.pick("app-pack", "budget");
      await user.press("Check with these columns");
      assert.match(await user.text("#app-lacking"), /Still needed.*Amount/);
      await user.page.select("#app-header-row", "");
      await user.page.select("#app-column-A", "description");
      await user.page.select("#app-column-B", "amount");
      await user.click("Check with these columns");
      assert.match(await user.text(), /Does not pass.*360\.00.*350\.00/s);
    });

    test("columns whose headings repeat are read from below those headings", async () => {
      const rows = [
        "Bids,,,,,,",
        "Item,Description,Qty,Rate,Qty,Rate,Amount,Amount",
        "1,Slab,2,5,3,7,10,21",
        ",Total,,,,,10,21",
      ];
      await user.choose(write("bids.csv", `${rows.join("\n")}\n`));
      await user.pick("app-pack", "estimate");
      for (const [column, field] of Object.entries({ E: "quantity", F: "rate", H: "amount" })) {
        await user.page.select(`#app-column-${column}`, field);
      }
      await user.click("Check with these columns");
      assert.match(await user.text(), /Passes.*21\.00/s);
    });

    test("an encoding, an order of dates and a day are each one step away", async () => {
      const rows = textOf(example("corrective_actions_good.csv")).split("\n");
      const early = `${rows[0]}\n${rows[1].replace(/\d+ Mar 2027/g, "3/4/2027")}\n`;
      await user.choose(write("register.csv", Buffer.from(`Prüfung\n${early}`, "latin1")));
      assert.match(await user.text(), /choose its encoding/);
      assert.equal(await user.sees("app-encoding"), true);
      await user.click("Read it as Western European");
      assert.match(await user.text(), /order of day and month/);
      await assertNoFlags();
      await user.pick("app-dates", "dmy");
      await user.until(() =>
        user.page.$eval("#app-asOf", (input) => {
          input.value = "2027-05-06";
          input.dispatchEvent(new Event("change"));
        }),
      );
      assert.match(await user.text(), /6 May 2027.*3 Apr 2027/s);
    });

    test("two schedules are compared from the earlier to the later, or checked side by side", async () => {
      await user.choose(example("schedule_update.xer"), example("schedule_baseline.xer"));
      assert.match(
        await user.text("#app-summary"),
        /from schedule_baseline.xer to schedule_update/,
      );
      assert.match(await user.text(), /Roof and cladding/);
      await user.pick("app-pairing", "portfolio");
      assert.equal(await user.value("app-pack"), "dcma14");
      const order = await user.page.$$eval("#app-traced option", (all) =>
        all.map((each) => each.value),
      );
      const table = textOf(await user.save("Save table"));
      assert.equal(table.match(/schedule_(update|baseline)\.xer.*ALDER/g).length, 2);
      await user.page.select("#app-traced", order[1]);
      const trace = nativeTrace(example(order[1]), "--policy=builtin:dcma14");
      assert.equal(textOf(await user.save("Save trace")), textOf(trace));
    });

    test("in a portfolio, a bad file and two of one name each get their place", async () => {
      const copy = write("schedule_good.xer", fs.readFileSync(example("schedule_bad.xer")));
      await user.choose(example("schedule_good.xer"), copy, write("cut.xer", "ERMHDR\t"));
      const text = await user.text();
      assert.doesNotMatch(await verdict(), /pass/);
      for (const each of [/copy 2\/schedule_good\.xer/, /cut\.xer/, /3 documents/])
        assert.match(text, each);
    });

    test("a trace proves its own document, and no other", async () => {
      const good = example("budget_good.csv");
      const trace = nativeTrace(good, "--policy=builtin:budget");
      const summary = () => user.text("#app-summary");
      await user.choose(trace);
      assert.match(await summary(), /is intact. It holds a document, and it passed/);
      await assertNoFlags();
      await user.give("app-document", good);
      assert.match(await summary(), /very file in this trace, and it passed/);
      assert.deepEqual(await user.barriers(), []);
      await user.pick("app-pack", "estimate");
      assert.match(await summary(), /does NOT prove/);

      await user.choose(trace, write("budget_good.csv", textOf(good).replace("14,200", "14,300")));
      assert.match(await summary(), /does NOT prove/);
      assert.equal(await user.has(".banner.pass"), false);
      await assertNoFlags();
      const bad = example("budget_bad.csv");
      const failed = nativeTrace(bad, "--policy=builtin:budget");
      await user.choose(bad, failed);
      assert.match(await summary(), /did NOT pass/);
      await user.choose(
        write("forged.jsonl", textOf(failed).replaceAll('"ok":false', '"ok":true')),
      );
      assert.match(await summary(), /does NOT prove/);
    });

    test("files of different kinds get no verdict, and those that are left out are named", async () => {
      await user.choose(example("budget_good.csv"), example("pay_application_bad.csv"));
      assert.match(await user.text(), /different kinds.*Pay application: pay_application_bad/s);
      assert.equal(await user.has(".banner"), false);
      const others = [write("scan.pdf", "%PDF"), write("empty.csv", "")];
      await user.choose(example("budget_good.csv"), example("budget_good.json"), ...others);
      assert.match(await user.text("#app-summary"), /NOT checked.*scan\.pdf/);
      assert.match(await user.text(".banner"), /3 documents.*1 could not be checked/s);
    });

    test("a schedule that meets the points but breaks its links is said to", async () => {
      await user.choose(example("schedule_bad.xer"));
      assert.match(await user.text("#app-summary"), /schedule_bad.xer would fail/);
      await user.choose(example("schedule_good.xer"));
      assert.doesNotMatch(await user.text("#app-summary"), /would fail/);
    });

    test("the user's policy gathers its files, and stays through whatever is given next", async () => {
      const policy = (name, text) => write(`${name}.toml`, `[policy]\nname = "${name}"\n${text}\n`);
      const rule =
        '[[rule]]\nid = "S"\nseverity = "fail"\ncheck = "schema"\nparams = { file = "s.json" }';
      const child = policy("child", `extends = "../base.toml"\n${rule}`);
      const base = policy("base", 'extends = "builtin:budget"');
      await user.choose(child, write("s.json", '{"required": ["approver"]}'));
      assert.match(await user.text(), /could not be checked.*base\.toml/s);
      await user.choose(base);
      assert.match(await user.text(), /Your policy is ready/);
      await user.choose(write("empty.csv", ""));
      for (const name of ["budget_good.json", "budget_good.csv", "budget_good.csv"]) {
        await user.choose(example(name));
        assert.match(await user.text(), /Does not pass.*approver/s);
      }
      await user.open();
      await user.choose(
        base,
        policy("other", 'extends = "builtin:estimate"'),
        example("budget_good.csv"),
      );
      assert.match(await user.text(), /one policy at a time/);
    });

    test("a mended file is read as before, and saved columns can be amended", async () => {
      const report = (month) => textOf(example("cost_report.csv")).replace("03/2027", month);
      await user.choose(write("march.csv", report("03/2027")));
      await user.click("Check with these columns");
      await user.choose(write("march.csv", report("03/2027").replace("Baugrube", "Aushub")));
      assert.match(await user.text(), /Passes.*Aushub/s);
      const trace = write("march.jsonl", textOf(await user.save("Save trace")));
      const saved = write("my-columns.toml", textOf(await user.save("Save columns as a policy")));

      const april = write("april.csv", report("04/2027"));
      await user.choose(april, saved);
      await user.page.select("#app-column-D", "amount");
      await user.click("Check with these columns");
      const amended = write("alone.toml", textOf(await user.save("Save columns as a policy")));
      assert.equal(native("validate", april, "--policy", amended).code, 0);

      await user.open();
      await user.choose(trace);
      await user.pick("app-pack", "budget");
      assert.match(
        await user.text("#app-summary"),
        /does NOT prove.*my-columns\.toml.*Ask for that/,
      );
      await user.choose(saved);
      assert.match(await user.text("#app-summary"), /it passed/);
    });

    test("markup in a file's name or contents stays text", async () => {
      const markup = "<img src=x id=injected onerror=alert(1)>";
      const budget = `Code,Description,Amount\n1,${markup},-5\n2,<script>document.title=1<\\/script>,6\n`;
      for (const contents of [budget, `${markup},b\n${markup},x\n`, `\xff${markup}`]) {
        await user.choose(write(`${markup}.csv`, Buffer.from(contents, "latin1")));
        assert.ok((await user.text()).includes(markup));
        assert.equal(await user.has("#injected, #app-output script"), false);
      }
    });

    test("a wrong, empty or huge file gets a plain message, and the next one is checked", async () => {
      const huge = write("huge.xer", "");
      fs.truncateSync(huge, 3e9);
      for (const [file, message] of [
        [write("scan.pdf", "%PDF-1.7\n\x80"), /scan\.pdf is not a kind of file.*P6/],
        [write("plan.mpp", Buffer.from("d0cf11e0a1b11ae1", "hex")), /XML/],
        [write("book.xlsx", "a,b\n"), /not an \.xlsx workbook.*Read as/],
        [write("cut.json", '{"tasks": ['), /cut\.json, line 1/],
        [write("empty.csv", ""), /empty\.csv is empty/],
        [huge, /huge\.xer is too large for this page: 3,000 MB/],
      ]) {
        await user.choose(example("budget_good.json"));
        assert.match(await verdict(), /pass/);
        await user.choose(file);
        assert.match(await user.text(), message);
        await assertNoFlags();
        assert.equal(await user.sees("app-save-report"), false);
      }
      assert.deepEqual(await user.barriers(), []);
    });

    test("a long check shows its progress and can be cancelled, and the next one works", async () => {
      await (await user.page.$("#app-files")).uploadFile(longSchedule());
      await user.page.waitForFunction(() =>
        /long\.json/.test(document.querySelector("#app-progress").textContent),
      );
      await user.click("Cancel");
      assert.match(await user.text(), /^Cancelled/);
      assert.deepEqual([await user.sees("app-cancel"), await user.sees("app-pack")], [false, true]);
      await user.choose(example("budget_bad.json"));
      assert.match(await verdict(), /fail/);
    });

    test("neither the page nor a worker of its can reach even a server on this machine", async (context) => {
      const asked = [];
      const server = http.createServer((request, reply) => asked.push(request.url) && reply.end());
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      context.after(() => server.close().closeAllConnections());
      const tryAll = async (address) => {
        const fetching = `fetch("${address}/fetch", { mode: "no-cors" })`;
        const script = new Blob([`${fetching}.catch(() => {}).then(() => postMessage(0))`]);
        const worker = new Worker(URL.createObjectURL(script));
        await new Promise((resolve) => worker.addEventListener("message", resolve));
        await fetch(`${address}/fetch`, { mode: "no-cors" }).catch(() => {});
        await new Promise((onerror) =>
          Object.assign(new Image(), { onerror, src: `${address}/image` }),
        );
      };
      const address = `http://127.0.0.1:${server.address().port}`;
      const page = await browser.newPage();
      context.after(() => page.close());
      await page.goto(`file://${PAGE}`);
      await page.evaluate(tryAll, address);
      assert.deepEqual(asked, []);
      await page.goto(`file://${write("open.html", "<p>no policy")}`);
      await page.evaluate(tryAll, address);
      assert.deepEqual(asked, ["/fetch", "/fetch", "/image"]);
    });

    test("a printout has every finding and none of the controls", async () => {
      const lines = Array.from({ length: 22 }, (_, row) => `C${row},Credit ${row}x,-${row + 1}`);
      await user.choose(write("credits.csv", `Code,Description,Amount\n${lines.join("\n")}\n`));
      const printout = write("page.pdf", await user.page.pdf());
      const printed = run("pdftotext", [printout, "-"]).out.replace(/\s+/g, " ");
      assert.equal(new Set(printed.match(/has the negative amount -\d+/g)).size, 22);
      assert.doesNotMatch(printed, /Choose files|Save report/);
    });

    test("a long chart has its axis on each printed page, and a finding leads to its row", async () => {
      const day = (number) => `2027-03-${String(number).padStart(2, "0")}`;
      const taskAt = (_, id) => ({
        id: `T${id}`,
        name: "Pour",
        start: day(1 + (id % 20)),
        end: day(id === 149 ? 1 : 28),
        crew_size: 2,
      });
      const tasks = Array.from({ length: 150 }, taskAt);
      await user.choose(write("long.json", JSON.stringify({ project: "Long", tasks })));
      const printed = run("pdftotext", ["-layout", write("page.pdf", await user.page.pdf()), "-"]);
      const charted = printed.out
        .split("\f")
        .filter((page) => (page.match(/T\d+ +Pour/g) ?? []).length > 5);
      assert.ok(charted.length > 1);
      assert.equal(new Set(printed.out.match(/T\d+(?= +Pour)/g)).size, 150);
      for (const page of charted) assert.match(page, /Task +Finish.*Mar/s);

      await (await user.page.$('xpath/.//article//a[contains(., "T149")]')).click();
      await user.page.waitForSelector("tr:target", { visible: true });
      assert.match(await user.text("tr:target"), /T149/);
    });

    test("real files get their pack and a report", needsShared, async () => {
      for (const [file, pack] of [
        ["mspdi/feature-plan.xml", "dcma14"],
        ["mspdi/minimal.xml", "dcma14"],
        ["xer/multiproject-external.xer", "dcma14"],
        ["p6xml/baselines.xml", "dcma14"],
        ["sheets/estimate-wbs-hours.xlsx", "estimate"],
        ["sheets/pay-continuation-sheet.csv", "pay_application"],
        ["sheets/risk-register-ranked.xlsx", "corrective_actions"],
        ["plans/resourcer.json", "task_plan"],
        ["computed/two-projects.xer", "dcma14"],
      ]) {
        await user.choose(sample(file));
        assert.equal(await user.value("app-pack"), pack, file);
        assert.match(await verdict(), /pass|fail/, file);
        await assertNoFlags();
      }
      await user.press("More options");
      await user.pick("app-project", "Pe44316");
      assert.doesNotMatch(await user.text(), /Pb064bd/);
      const trace = write("one.jsonl", textOf(await user.save("Save trace")));
      await user.choose(trace, sample("computed/two-projects.xer"));
      assert.match(await user.text("#app-summary"), /its project Pe44316, which alone was checked/);
      assert.deepEqual(await user.barriers(), []);
    });
  });
}
