// Drives the page in Chromium or Firefox, opened from disk, as a user would.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const PAGE = fileURLToPath(new URL("../../dist/vetbox.html", import.meta.url));
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 700 };

const AXE = fs.readFileSync(fileURLToPath(import.meta.resolve("axe-core/axe.min.js")), "utf8");

function onPath(name) {
  const places = process.env.PATH.split(path.delimiter).map((each) => path.join(each, name));
  const found = places.find((each) => fs.existsSync(each));
  if (!found) throw new Error(`${name} is not installed`);
  return found;
}

/** Neither browser can look a name up, so neither has a network beyond loopback. */
export function launch(name, downloads) {
  if (name === "firefox") {
    const extraPrefsFirefox = {
      "browser.download.dir": downloads,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
      "network.dns.disabled": true,
    };
    return puppeteer.launch({ browser: name, executablePath: onPath(name), extraPrefsFirefox });
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const downloadBehavior = { policy: "allow", downloadPath: downloads };
  return puppeteer.launch({ executablePath: onPath(name), args, downloadBehavior });
}

export class User {
  /** What the page has thrown and not caught. */
  errors = [];

  constructor(page, downloads) {
    this.page = page;
    this.downloads = downloads;
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  async open(size = DESKTOP) {
    await this.page.setViewport(size);
    await this.page.goto(pathToFileURL(PAGE).href);
  }

  /** Does something, and waits until the main area holds something new. */
  async until(action) {
    await this.page.evaluate(() => {
      document.querySelector("#app-output main").dataset.old = "yes";
    });
    await action();
    await this.page.waitForSelector("#app-output main:not([data-old])", { timeout: 120_000 });
  }

  async give(id, ...files) {
    const input = await this.page.$(`#${id}`);
    await this.until(() => input.uploadFile(...files));
  }

  choose(...files) {
    return this.give("app-files", ...files);
  }

  pick(id, value) {
    return this.until(() => this.page.select(`#${id}`, value));
  }

  async press(label) {
    const button = await this.page.$(`xpath/.//*[self::button or self::summary][.="${label}"]`);
    await button.click();
  }

  click(label) {
    return this.until(() => this.press(label));
  }

  /** Gives the path of the file that a button saves. */
  async save(label) {
    for (const each of fs.readdirSync(this.downloads)) fs.rmSync(path.join(this.downloads, each));
    await this.press(label);
    for (let tries = 0; tries < 1200; tries++, await sleep(50)) {
      const [name, other] = fs.readdirSync(this.downloads);
      const where = name && path.join(this.downloads, name);
      const isWhole = name && !other && !/^\.|\.(crdownload|part)$/.test(name);
      if (isWhole && fs.statSync(where, { throwIfNoEntry: false })?.size) return where;
    }
    throw new Error(`${label} saved nothing`);
  }

  text(selector = "#app-output") {
    // biome-ignore lint/performance/useDomNodeTextContent: only what the user can see counts
    return this.page.$eval(selector, (found) => found.innerText);
  }

  value(id) {
    return this.page.$eval(`#${id}`, (found) => found.value);
  }

  async has(selector) {
    return (await this.page.$(selector)) !== null;
  }

  sees(id) {
    return this.page.$eval(`#${id}`, (found) => found.checkVisibility());
  }

  /** What axe-core finds serious or critical. */
  async barriers() {
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => axe.run({ preload: false }));
    return violations
      .filter((each) => ["serious", "critical"].includes(each.impact))
      .map((each) => `${each.id}: ${each.nodes[0].html}`);
  }

  scrollsSideways() {
    return this.page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  }
}
