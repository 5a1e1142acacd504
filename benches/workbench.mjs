// How long the page takes to answer, in Chromium: `cargo build --release && npm --prefix tests/browser run bench -- [COLLECTION]`.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { exercise, launch, open, press, see, serve, shown, visit } from "../tests/browser/workbench.js";

const [browser, server] = await Promise.all([launch(), serve()]);
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
await page.goto(server.address);

function report(name, times) {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0).padStart(4);
  console.log(
    `${name.padEnd(46)} median ${at(0.5)}   95% ${at(0.95)}   worst ${at(1)} ms   (${times.length})`,
  );
}

/** From each event until the frame begins that shows the next change of an element. */
async function latencies(count, event, selector, act) {
  const times = [];
  for (let index = 0; index < count; index++) {
    await shown(page, selector).evaluate((element, event) => {
      const [before, began] = [element.textContent, Promise.withResolvers()];
      addEventListener(event, ({ timeStamp }) => began.resolve(timeStamp), { once: true, capture: true });
      window.latency = new Promise((resolve) => {
        const watcher = new MutationObserver(() => {
          if (element.textContent === before) return;
          watcher.disconnect();
          requestAnimationFrame(async () => resolve(performance.now() - (await began.promise)));
        });
        watcher.observe(element, { childList: true, subtree: true });
      });
    }, event);
    await act(index);
    times.push(await page.evaluate(() => window.latency));
    await page.waitForTimeout(60);
  }
  return times;
}

/** The times between frames, while an element is scrolled by so many pixels in each. */
function frames(count, selector, pixels) {
  return shown(page, selector).evaluate(
    async (element, [count, pixels]) => {
      const stamps = [];
      while (stamps.length <= count) {
        stamps.push(await new Promise(requestAnimationFrame));
        element.scrollTop += pixels;
      }
      return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
    },
    [count, pixels],
  );
}

/** An open floor with a crate and a target in every block of 5 by 5 cells. */
function hall(side) {
  const sign = (x, y) => {
    if (Math.min(x, y) === 0 || Math.max(x, y) === side - 1) return "#";
    return x + y === 2 ? "@" : ({ "2,2": "$", "3,3": "." }[[x % 5, y % 5]] ?? " ");
  };
  return Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => sign(x, y)).join(""),
  ).join("\n");
}

async function moves(side) {
  await open(page, { [`${side}.xsb`]: hall(side) });
  await see(page, "#level-title", `${side}.xsb`);
  await see(page, ".status", "arrow keys");
  const step = (index) => page.keyboard.press(index % 2 ? "ArrowLeft" : "ArrowRight");
  report(`A move on ${side} × ${side}`, await latencies(100, "keydown", ".place", step));
  await page.locator("#optimize").selectOption("moves");
  await press(page, "Solve");
  report(`  while a search runs`, await latencies(100, "keydown", ".place", step));
  await press(page, "Stop");
}

await moves(25);
await moves(80);
await page.getByText("Replay or download a plan").click();
await page.locator("#plan-text").fill(`${"r".repeat(77)}${"l".repeat(77)}`.repeat(13));
await press(page, "Replay");
await see(page, ".place", "/ 2002");
report("  a frame of a replay of 2,002 steps", await frames(300, ".place", 0));
await press(page, "Pause");
const slide = (index) => shown(page, "[type=range]").fill(String((index * 617 + 1) % 2002));
report("  a jump of the slider", await latencies(40, "input", ".place", slide));

for (const path of process.argv.slice(2)) {
  const opening = () => open(page, { [basename(path)]: readFileSync(path) });
  report(`Opening ${basename(path)}`, await latencies(1, "change", "#level-title", opening));
  report("  a frame of scrolling its thumbnails", await frames(300, "#gallery", 150));
  const next = () => page.locator("#gallery").press("ArrowRight");
  report("  going to the next level", await latencies(50, "keydown", ".own .board", next));
}

await visit(page, "Axioms");
const mended = await exercise({ isMended: true });
// Each is one keystroke, which a backspace takes back.
const slips = [
  ["a syntax error", "primitive_action(push", "("],
  ["a wrong precondition", "connected(Next, Beyond, Direction", "2"],
  ["an agent left behind", "\\+ A = push", "x"],
  ["a crate that is copied", "\\+ ( A = push", "x"],
];
for (const [name, before, key] of slips) {
  await shown(page, "textarea").fill(mended);
  await see(page, "#summary", /behaves? as the reference does/);
  const place = mended.indexOf(before) + before.length;
  await shown(page, "textarea").evaluate((area, place) => area.setSelectionRange(place, place), place);
  const times = await latencies(40, "keydown", "#findings", (index) =>
    page.keyboard.press(index % 2 ? "Backspace" : key),
  );
  report(
    `Checking ${name}`,
    times.filter((_, index) => index % 2 === 0),
  );
  report(
    "  and its mending",
    times.filter((_, index) => index % 2 === 1),
  );
}

await Promise.all([browser.close(), server.stop()]);
