// What holds in every view: nothing is lost, text stays text, and a phone is wide enough.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  downloadedBytes,
  eventually,
  open,
  press,
  replace,
  scenarios,
  see,
  shown,
  type,
  visit,
} from "./workbench.js";

const test = scenarios();
const CORRIDOR = "######\n#@$ .#\n######\n";
const sample = (version) => JSON.parse(readFileSync(`tests/browser/storage-${version}.json`, "utf8"));
const LATER_FORMAT = { "sitcalc:version": "3", "sitcalc:file:examples/starter.pl": "later" };

test(
  "text and moves survive a reload and a restart of the server",
  async (page, server) => {
    await open(page, { "mine.xsb": `Mine\n\n${CORRIDOR}` });
    await see(page, "#level-title", "Mine");
    await type(page, "r");
    await see(page, ".place", "1 / 1");
    await visit(page, "Axioms");
    await shown(page, "textarea").fill("% mein Text: äöü ✓\n");
    await page.reload();
    await see(page, ".sheet", "% mein Text: äöü ✓");

    await page.goto("about:blank");
    await server.stop();
    const next = await server.again([], server.port);
    await page.goto(`${next.address}#axioms`);
    await see(page, ".sheet", "% mein Text: äöü ✓");
    await visit(page, "Levels");
    await see(page, "#level-title", "Mine");
    await see(page, ".place", "1 / 1");
  },
  { only: "server" },
);

async function seeSample(page) {
  await see(page, "#level-title", "Level 2: Second");
  await see(page, ".place", "1 / 2");
  await see(page, "#gallery .solved", "Second");
  await see(page, "#offers", "Your moves");
  await press(page, "Draw a level");
  assert.equal(await page.locator("#drawing-title").inputValue(), "Half done");
  await see(page, "#drawing-status", "It is a level");
  await visit(page, "Axioms");
  await see(page, ".sheet", "% my own starter");
  await see(page, ".place", "3 / 3");
  assert.deepEqual(
    [await page.locator("#against").inputValue(), await page.locator("#goal").inputValue()],
    ["", "goal(S)"],
  );
  await visit(page, "Games");
  await see(page, "#record", "place(e5)");
  assert.equal(await page.locator("#grid .square").count(), 81);
  await see(page, "#game-status", "White to move.");
}

test(
  "what format 1 stored opens whole, and again once it is migrated",
  async (page) => {
    await seeSample(page);
    assert.equal(await page.evaluate(() => localStorage.getItem("sitcalc:version")), "2");
    await visit(page, "Levels");
    await page.reload();
    await seeSample(page);
  },
  { storage: sample(1) },
);

test(
  "what format 2 stored opens whole",
  async (page) => {
    await seeSample(page);
    await visit(page, "Levels", "windows.xsb");
    assert.match((await downloadedBytes(page, "Download")).toString("latin1"), /^Café\r\n/);
  },
  { storage: sample(2) },
);

test(
  "what a later format stored is left alone",
  async (page) => {
    await page.getByText("A newer sitcalc").waitFor();
    for (const level of [1, 2, 3]) {
      await see(page, "#level-title", `Level ${level}`);
      await press(page, "Next level");
    }
    await visit(page, "Axioms");
    await shown(page, "textarea").fill("% mine");
    assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), LATER_FORMAT);
  },
  { storage: LATER_FORMAT },
);

test("a full storage is reported, and a file of the same name displaces nothing", async (page) => {
  await open(page, { "a.xsb": `Draft\n\n${CORRIDOR}` });
  await see(page, "#level-title", "Draft");
  await press(page, "Edit text");
  await replace(page, "Draft", "One");
  await see(page, "#level-title", "One");
  await open(page, { "a.xsb": `Two\n\n${CORRIDOR}` });
  await see(page, "#level-title", "Two");
  await visit(page, "Levels", "a earlier.xsb");
  await see(page, "#level-title", "One");
  await page.evaluate(() => localStorage.setItem("ballast", "x".repeat(5_200_000)));
  await open(page, { "long.xsb": `${"a note\n".repeat(20_000)}\nLong\n\n${CORRIDOR}` });
  await page.getByText("The browser cannot keep long.xsb").waitFor();
  await see(page, "#level-title", "Long");
});

test(
  "a renamed file keeps its text and its moves, even if the storage has no room for two",
  async (page) => {
    await open(page, { "a.xsb": `${"a long note\n".repeat(250_000)}\nBig\n\n${CORRIDOR}` });
    await see(page, "#level-title", "Big");
    await type(page, "r");
    await see(page, ".place", "1 / 1");
    page.on("dialog", (dialog) => dialog.accept("b.xsb"));
    await press(page, "Rename");
    await eventually(
      "the new name",
      async () => (await shown(page, ".chooser select").inputValue()) === "b.xsb",
    );
    await page.reload();
    await see(page, ".place", "1 / 1");
    assert.equal(await shown(page, ".chooser select").inputValue(), "b.xsb");
  },
  { only: "server" },
);

test("two tabs see each other's text", async (page) => {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await Promise.all([visit(page, "Axioms"), visit(other, "Axioms")]);
  await shown(other, "textarea").fill("% from the other tab");
  await see(page, ".sheet", "% from the other tab");
});

test("a title made of HTML stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  page.on("dialog", () => assert.fail("a script ran"));
  await open(page, { "<i>name.sok": `${markup}\n\n${CORRIDOR}\nOther\n\n${CORRIDOR}` });
  await see(page, "#level-title", markup);
  await see(page, "#gallery span", markup);
  await see(page, ".chooser select", "<i>name.sok");
  await open(page, {
    "a.pl": `primitive_action('${markup}').\nposs('${markup}', _).\nlit('${markup}', s0).\n`,
  });
  await see(page, ".possible", markup);
  await see(page, ".sheet", markup);
  const game = readFileSync("domains/games/tictactoe.zrf", "utf8").replace(
    /\(title "[^"]*"/,
    `(title "${markup}"`,
  );
  await open(page, { "a.zrf": game });
  await see(page, "#game-title", markup);
  assert.equal(await page.locator("main img, main i").count(), 0);
});

test(
  "on a phone no view is wider than the screen",
  async (page) => {
    const views = {
      Levels: [".status", "arrow keys"],
      Axioms: ["#findings", "line"],
      Games: ["#game-status", "to move"],
    };
    for (const [view, sign] of Object.entries(views)) {
      await visit(page, view);
      await see(page, ...sign);
      const excess = await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth);
      assert.equal(excess, 0, view);
    }
  },
  { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
);

test("the tab key alone reaches the solver", async (page) => {
  await see(page, ".status", "arrow keys");
  for (let presses = 0; !(await page.locator("#solve:focus").count()); presses++) {
    assert(presses < 40);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await see(page, ".status", "Solved in 1 action");
});
