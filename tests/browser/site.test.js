// What only the static workbench must show: what it loads, and that its workers keep to their limits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  SITCALC,
  SITE,
  ask,
  compressedBytes,
  eventually,
  noticed,
  open,
  press,
  scenarios,
  see,
  sourceOf,
  visit,
} from "./workbench.js";

const scenario = scenarios();
const test = (name, body) => scenario(name, body, { only: "site" });
const ENDLESS_RULE = "poss(light, S) :- lit(S).\nlit(S) :- lit(do(light, S)).\n";
const LISTS = "poss(wait, _).\nsize([], 0).\nsize([_ | Rest], N) :- size(Rest, M), N is M + 1.\n";

test("the first load is under 2 MB compressed, and the host learns nothing", async (page, { requests }) => {
  await see(page, ".status", "arrow keys");
  await visit(page, "Axioms");
  await see(page, "#findings", "line");
  const bytes = compressedBytes(requests);
  assert(requests.some(({ name }) => name === "core.wasm") && bytes < 2_000_000, `${bytes} bytes`);

  await visit(page, "Levels");
  await press(page, "Solve");
  await see(page, "#solver-status", "Found a plan");
  const files = readdirSync(SITE, { recursive: true });
  assert.deepEqual(
    requests.filter(({ method, name }) => method !== "GET" || !files.includes(name)),
    [],
  );
  for (const name of ["core.wasm", "heavy.wasm"])
    assert(!readFileSync(join(SITE, name)).includes(`${homedir()}/`));
});

test("it finds the plans that the command line does, by the same searches", async (page) => {
  const essence = ({ status, lurd, optimal, expanded }) => ({ status, lurd, optimal, expanded });
  for (const [file, optimize] of [
    ["levels/warehouse.sok", "pushes"],
    ["domains/towers.pl", "auto"],
  ]) {
    const flags = ["--optimize", optimize, "--threads", "1", "--format", "json"];
    const lines = execFileSync(SITCALC, ["solve", file, ...flags], { encoding: "utf8" })
      .trim()
      .split("\n");
    for (const native of lines.map((line) => JSON.parse(line))) {
      const { result } = await ask(page, "solve", {
        source: { ...sourceOf(file), level: native.level },
        optimize,
      });
      assert.deepEqual(essence(result), essence(native));
    }
  }
});

test("a deep proof is finished, and an endless rule is a finding at its line", async (page) => {
  const goal = "numlist(1, 800, _List), size(_List, N)";
  assert.equal((await ask(page, "query", { source: sourceOf("a.pl", LISTS), goal })).text, "N = 800\n");
  await open(page, { "endless.pl": ENDLESS_RULE });
  await see(page, "#findings", /line 2.*never ends, or recurses past the limit of 10,000 goals/s);
});

test("an endless rule is a finding too in a browser that has only one stack", async (page, { prefixes }) => {
  prefixes.set("backends/worker.js", "delete WebAssembly.Suspending;\ndelete WebAssembly.promising;\n");
  await page.reload();
  await open(page, { "endless.pl": ENDLESS_RULE });
  await see(page, "#findings", /line 2.*past the limit of 200 goals/s);
});

test("a worker is ended at its time limit, and another takes its place", async (page, { prefixes }) => {
  // Ten minutes pass in half a second.
  const hurry =
    "const later = setTimeout;\nself.setTimeout = (act, ms, ...rest) => later(act, ms > 600_000 ? 500 : ms, ...rest);\n";
  prefixes.set("backend.js", hurry);
  await page.reload();
  const request = { source: sourceOf("tests/endless.xsb"), optimize: "moves", seconds: 600 };
  assert.match((await ask(page, "solve", request)).error, /^the time limit of 610 s was reached/);
  await see(page, ".status", "arrow keys");
  await page.keyboard.press("ArrowRight");
  await see(page, ".place", "1 / 1");
});

test("a module that runs out of memory says so, and the next request is answered", async (page, {
  prefixes,
}) => {
  // Each module starts with nearly all of its memory gone.
  const fill = `const whole = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...given) => {
      const instance = await whole(...given);
      const { memory } = instance.exports;
      memory.grow((2 ** 31 - 24 * 2 ** 20 - memory.buffer.byteLength) / 2 ** 16);
      return instance;
    };\n`;
  prefixes.set("backends/worker.js", fill);
  await page.reload();
  const request = { source: sourceOf("tests/endless.xsb"), optimize: "moves", seconds: 600 };
  assert.match((await ask(page, "solve", request)).result.reason, /^the memory limit of 2048 MB was reached/);
  // Unlike a search, this does not ask whether it may have more.
  const query = { source: sourceOf("a.pl", LISTS), goal: "length(List, 2000000)" };
  assert.match((await ask(page, "query", query)).error, /^the memory ran out at 20\d\d MB/);
  await visit(page, "Axioms");
  await see(page, "#findings", "line");
});

test("a module that cannot be loaded is named, and loaded at the next try", async (page, { prefixes }) => {
  await see(page, ".status", "arrow keys");
  prefixes.set("heavy.wasm", "damage");
  await press(page, "Solve");
  await see(page, "#solver-status", "heavy.wasm cannot be loaded");
  prefixes.clear();
  await press(page, "Solve");
  await see(page, "#solver-status", "Found a plan");
});

test("Stop ends the worker that searches", async (page, { prefixes, requests }) => {
  // A worker that lives tells the host so, even in the middle of a search.
  const pulse = `const post = postMessage;
    self.postMessage = (news) => {
      if (news.line?.includes("progress")) {
        const request = new XMLHttpRequest();
        request.open("GET", "../licences.txt", false);
        request.send();
      }
      post(news);
    };\n`;
  prefixes.set("backends/worker.js", pulse);
  await page.reload();
  await open(page, { "endless.xsb": readFileSync("tests/endless.xsb") });
  await see(page, "#level-title", "endless.xsb");
  await see(page, ".status", "arrow keys");
  await page.locator("#optimize").selectOption("moves");
  await press(page, "Solve");
  const pulses = () => requests.filter(({ name }) => name === "licences.txt").length;
  await eventually("a sign of life", () => pulses() > 1);
  await press(page, "Stop");
  await eventually("silence", async () => {
    const before = pulses();
    await page.waitForTimeout(1500);
    return pulses() === before;
  });
});

test("a worker that cannot start is reported", async (page, { prefixes }) => {
  prefixes.set("backends/worker.js", "throw new Error('damage');\n");
  await page.reload();
  await noticed(page, "cannot start its worker");
});

test("a page whose core cannot be loaded says so, and keeps its link for a reload", async (page, site) => {
  site.prefixes.set("core.wasm", "damage");
  await page.goto("about:blank");
  await page.goto(`${site.address}#link=abc`);
  await noticed(page, /core.wasm cannot be loaded.*Reload/s);
  assert.equal(await page.evaluate(() => location.hash), "#link=abc");
});
