// The static workbench beside the command line, in the browser of SITCALC_BROWSER:
// `cargo build --release && cargo site && npm --prefix tests/browser run bench-site -- COLLECTION`.

import { execFileSync } from "node:child_process";
import { SITCALC, compressedBytes, host, launch, sourceOf } from "../tests/browser/workbench.js";

const [collection] = process.argv.slice(2);
const [browser, site] = await Promise.all([launch(), host()]);

function report(name, times) {
  const sorted = times.toSorted((one, other) => one - other).map(Math.round);
  console.log(
    `${name}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms (${times.length})`,
  );
}

/** A first visit, and the time from its start until an element is there. */
async function firstVisit(view, selector) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(`${site.address}#${view}`, { waitUntil: "commit" });
  const seen = await page.waitForFunction((it) => document.querySelector(it) && performance.now(), selector);
  return { page, milliseconds: await seen.jsonValue() };
}

async function timed(work) {
  const began = performance.now();
  return { result: await work(), milliseconds: performance.now() - began };
}

/** Runs in the page, so that the time has none of the driver's. */
async function timedCheck(request) {
  const { ask } = await import(new URL("api.js", location.href));
  const began = performance.now();
  return { result: await ask("check", request), milliseconds: performance.now() - began };
}

const [boards, firstChecks, laterChecks] = [[], [], []];
for (let visit = 0; visit < 7; visit++) {
  const { page, milliseconds } = await firstVisit("levels", "#level-stage .board .thing");
  boards.push(milliseconds);
  for (let count = 0; count < 5; count++) {
    const request = { source: sourceOf("domains/exercise.pl"), against: "sokoban" };
    const { result, milliseconds } = await page.evaluate(timedCheck, request);
    if (result.result.every_instance !== "proved") throw new Error("the exercise was not proved");
    (count ? laterChecks : firstChecks).push(milliseconds);
  }
  await page.context().close();
}
console.log(`First load: ${compressedBytes(site.requests)} bytes with gzip`);
report("First board", boards);
report("First check of the exercise", firstChecks);
report("Later checks", laterChecks);

const { page } = await firstVisit("levels", "#level-stage .board .thing");
const source = sourceOf(collection);
for (const optimize of ["none", "pushes", "auto"]) {
  const flags = ["--optimize", optimize, "--threads", "1", "--format", "json"];
  const native = await timed(() => execFileSync(SITCALC, ["solve", collection, ...flags], { stdio: "pipe" }));
  const rows = String(native.result)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  // The loop runs in the page, so that the time has none of the driver's.
  const solveAll = async ([source, optimize, count]) => {
    const { ask } = await import(new URL("api.js", location.href));
    const plans = [];
    for (let level = 1; level <= count; level++) {
      plans.push((await ask("solve", { source: { ...source, level }, optimize })).result.lurd);
    }
    return plans;
  };
  const inPage = await timed(() => page.evaluate(solveAll, [source, optimize, rows.length]));
  const same = rows.filter(({ lurd }, index) => lurd && lurd === inPage.result[index]).length;
  const [nativeSeconds, pageSeconds] = [native, inPage].map((it) => (it.milliseconds / 1000).toFixed(2));
  const share = (native.milliseconds / inPage.milliseconds).toFixed(2);
  console.log(
    `${optimize}: native ${nativeSeconds} s, page ${pageSeconds} s, ${share} of the speed; ${same} of ${rows.length} plans are the same`,
  );
}

await browser.close();
site.stop();
