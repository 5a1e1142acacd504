// A back end and a page in Chromium or Firefox, for a test or a benchmark.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium, firefox } from "playwright-core";

export const SITCALC = resolve(process.env.SITCALC ?? "target/debug/sitcalc");
/** The folder that `cargo site` has made. If it is given, the tests use it instead of `sitcalc serve`. */
export const SITE = process.env.SITCALC_SITE;

const SITE_PATH = "/course/tools/";
const MEDIA_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const PATIENCE_MS = 20_000;
const SCRATCH = mkdtempSync(join(tmpdir(), "sitcalc-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));
const DOWNLOADS = scratch();
/** What a browser logs when a server is away or refuses a request. */
const FAILED_REQUEST = /Failed to load resource/;
/** What Firefox logs when a worker is ended in the middle of WebAssembly. */
const ENDED_WORKER = /^uncaught exception: undefined/;

const BROWSERS = {
  chromium: { driver: chromium, program: "chromium", variable: "CHROMIUM" },
  // The channel drives an unpatched Firefox, over WebDriver BiDi.
  // Playwright is held at 1.64, since later versions send a command that Firefox 153 lacks.
  firefox: { driver: firefox, program: "firefox-esr", variable: "FIREFOX", channel: "moz-firefox" },
};

export function launch() {
  const name = process.env.SITCALC_BROWSER ?? "chromium";
  assert(name in BROWSERS, `SITCALC_BROWSER must be ${Object.keys(BROWSERS).join(" or ")}`);
  const { driver, program, variable, channel } = BROWSERS[name];
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const executablePath = process.env[variable] ?? places.find(existsSync);
  assert(executablePath, `${program} is not on the PATH; install it, or set ${variable}`);
  return driver.launch({ executablePath, channel, downloadsPath: DOWNLOADS });
}

/** A new folder. `files` are texts or bytes by path. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(SCRATCH, "folder-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** `data` is the folder in which the server keeps its copy of the page's storage. */
export async function serve(files = [], port = 0, { cwd, data = scratch() } = {}) {
  const env = { ...process.env, XDG_DATA_HOME: data };
  const child = spawn(SITCALC, ["serve", "--port", port, ...files], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "exit");
  const failed = ended.then(() => assert.fail("the server did not start"));
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return { address, port: new URL(address).port, stop: () => (child.kill(), ended) };
}

/**
 * Serves the static workbench from a sub-folder, as plain files and with no header of note. It lists the `requests`,
 * and puts a text before each file that a test names in `prefixes`.
 */
export async function host() {
  const [requests, prefixes] = [[], new Map()];
  const server = createServer(async ({ method, url }, response) => {
    const name = url.startsWith(SITE_PATH) ? url.slice(SITE_PATH.length) || "index.html" : "";
    requests.push({ method, name });
    const bytes = await readFile(join(SITE, name)).catch(() => null);
    response.writeHead(bytes ? 200 : 404, {
      "Content-Type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.write(prefixes.get(name) ?? "");
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}${SITE_PATH}`, stop, requests, prefixes };
}

/** The static workbench has no command line, so a test's level file is one that the browser has kept. */
function storageWith([file]) {
  return { [`sitcalc:file:${file}`]: readFileSync(file, "utf8"), "sitcalc:levels": JSON.stringify({ file }) };
}

/**
 * Gives a `test` whose body gets a fresh page, and fails if the console has an error.
 * With `disk`, the server runs in a scratch folder of these files. `server.again` starts another for the same user.
 * A test is for both back ends, unless it has `disk`, or `only` says "server" or "site".
 */
export function scenarios() {
  // The first test launches it, since a file may have no test for this back end.
  let browser;
  after(() => browser?.close());
  return (name, body, { files, disk, only = disk && "server", storage = {}, ...options } = {}) => {
    if (only === (SITE ? "server" : "site")) return;
    test(name, async (t) => {
      browser ??= await launch();
      const [folder, data] = [disk && scratch(disk), scratch()];
      const start = async (files, port = 0, cwd = folder) => {
        const server = await (SITE ? host() : serve(files, port, { cwd, data }));
        t.after(server.stop);
        return server;
      };
      const server = await start(files);
      let hasRestarted = false;
      const again = (...options) => {
        hasRestarted = true;
        return start(...options);
      };
      const localStorage = Object.entries({ ...(SITE && files && storageWith(files)), ...storage }).map(
        ([name, value]) => ({ name, value }),
      );
      const storageState = { origins: [{ origin: new URL(server.address).origin, localStorage }] };
      const context = await browser.newContext({
        viewport: { width: 1400, height: 900 },
        storageState,
        ...options,
      });
      t.after(() => context.close());
      const errors = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack));
      const page = await context.newPage();
      await page.goto(server.address);
      await body(page, { ...server, folder, data, again });
      assert.deepEqual(
        errors.filter(
          (error) => !(hasRestarted && FAILED_REQUEST.test(error)) && !(SITE && ENDED_WORKER.test(error)),
        ),
        [],
      );
    });
  };
}

/** In the view that is shown. */
export const shown = (page, selector) => page.locator(`main > section:not([hidden]) ${selector}`);

/** The fluents that stand on the board. */
export const things = async (page) => (await shown(page, ".own .thing title").allTextContents()).sort();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Waits until the text is there, and if it never is, says what is. */
export async function see(page, selector, hasText) {
  const [all, wanted] = [shown(page, selector), shown(page, selector).filter({ hasText, visible: true })];
  await wanted
    .first()
    .waitFor({ timeout: PATIENCE_MS })
    .catch(async () => assert.fail(`${selector} has no ${hasText}, but: ${await all.allTextContents()}`));
}

/** Waits for a notice above the views. */
export async function noticed(page, hasText) {
  await page
    .locator("#notices p", { hasText })
    .first()
    .waitFor({ timeout: PATIENCE_MS })
    .catch(async () =>
      assert.fail(`no notice has ${hasText}, but: ${await page.locator("#notices").textContent()}`),
    );
}

export async function visit(page, view, file) {
  await page.getByRole("link", { name: view }).click();
  await page.locator(`#${view.toLowerCase()}-view`).waitFor();
  if (file) await shown(page, ".chooser select").selectOption(file);
}

/** `files` are texts or bytes by name. */
export async function open(page, files) {
  await shown(page, ".chooser option").first().waitFor({ state: "attached" });
  const chosen = Object.entries(files).map(([name, it]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(it),
  }));
  await page.locator("#open").setInputFiles(chosen);
}

/** Asks until the answer is truthy, and gives it. */
export async function eventually(what, question) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const answer = await question();
    if (answer) return answer;
    await sleep(50);
  }
  assert.fail(`waited in vain for ${what}`);
}

/** Playwright has no event for a download in Firefox, so this watches the folder. */
export async function downloadedBytes(page, button) {
  await press(page, button);
  const path = await eventually("a download", finishedDownload);
  const bytes = await readFile(path);
  await rm(path);
  return bytes;
}

export const downloaded = async (page, button) => String(await downloadedBytes(page, button));

/** A browser writes under a passing name, and Firefox holds the final one with an empty file. */
function finishedDownload() {
  const name = readdirSync(DOWNLOADS).find((it) => !/^\.|\.(part|crdownload)$/.test(it));
  const path = name && join(DOWNLOADS, name);
  return path && statSync(path, { throwIfNoEntry: false })?.size > 0 && path;
}

/** Through the real clipboard, with the focus on no field unless one is given. */
export async function paste(page, text, target) {
  const field = await page.evaluateHandle((value) => {
    const area = Object.assign(document.createElement("textarea"), { value });
    document.body.append(area);
    area.focus({ preventScroll: true });
    area.select();
    return area;
  }, text);
  await page.keyboard.press("ControlOrMeta+c");
  await field.evaluate((area) => area.remove());
  await target?.focus();
  await page.keyboard.press("ControlOrMeta+v");
}

export async function type(page, lurd) {
  const keys = { l: "ArrowLeft", u: "ArrowUp", r: "ArrowRight", d: "ArrowDown" };
  for (const letter of lurd.toLowerCase()) await page.keyboard.press(keys[letter]);
}

/** Selects a part of the editor's text, and types over it. */
export async function replace(page, old, text) {
  const area = shown(page, "textarea");
  const start = (await area.inputValue()).indexOf(old);
  assert(start >= 0, old);
  await area.focus();
  await area.evaluate((element, range) => element.setSelectionRange(...range), [start, start + old.length]);
  await page.keyboard.insertText(text);
}

/** The starter with the tutorial's answers: with its two mistakes, or with those mended. */
export async function exercise({ isMended }) {
  let text = await readFile("domains/starter.pl", "utf8");
  const tutorial = await readFile("docs/tutorial-prolog.md", "utf8");
  for (const [, gap, answer] of tutorial.matchAll(/```prolog\n(% GAP \d)\n([^`]*)\n```/g)) {
    text = text.replace(new RegExp(`${gap}.*`), () => answer);
  }
  for (const [, wrong, right] of isMended ? tutorial.matchAll(/```diff\n-(.*)\n\+(.*)/g) : []) {
    text = text.replace(wrong, () => right);
  }
  return text;
}

/** Asks a route as the page does. An error's message comes as `error`. */
export function ask(page, route, request) {
  return page.evaluate(
    async ([route, request]) => {
      const api = await import(new URL("api.js", location.href));
      return api.ask(route, request).catch(({ message }) => ({ error: message }));
    },
    [route, request],
  );
}

export const sourceOf = (file, text = readFileSync(file, "utf8")) => ({ file, files: { [file]: text } });

/** The size of the files that a host was asked for, each compressed with gzip. */
export function compressedBytes(requests) {
  const names = [...new Set(requests.map(({ name }) => name))];
  return names.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
}
