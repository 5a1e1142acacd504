import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import {
  SITCALC,
  downloaded,
  open,
  paste,
  press,
  replace,
  scenarios,
  see,
  shown,
  things,
  type,
  visit,
} from "./workbench.js";

const test = scenarios();
const FIRST = { files: ["levels/first.xsb"] };
const SOLUTION = "rRRuullDldRRluurrdDldR";
const CORRIDOR = "######\n#@$ .#\n######\n";

async function clickCell(page, column, row) {
  const centre = (board, [x, y]) =>
    new DOMPoint(x + 0.5, y + 0.5).matrixTransform(board.getScreenCTM()).toJSON();
  const { x, y } = await shown(page, ".board:visible").evaluate(centre, [column, row]);
  await page.mouse.click(x, y);
}

test(
  "a level is solved, and its plan is replayed with the slider",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await press(page, "Solve");
    await see(page, "#solver-status", "22 actions, 7 pushes. Proven");
    await see(page, ".status", "Solved in 22 actions, 7 pushes.");
    await shown(page, "[type=range]").fill("2");
    await see(page, ".term", /^do\(push\(loc2-2, east\), do\(move\(loc1-2, loc2-2\), s0\)\)$/);
    assert.deepEqual(await things(page), ["agent(loc3-2)", "crate(c1,loc2-3)", "crate(c2,loc4-2)"]);
    assert.deepEqual(await shown(page, ".changes .made").allTextContents(), [
      "agent(loc3-2)",
      "crate(c2,loc4-2)",
    ]);
    assert.deepEqual(await shown(page, ".changes .unmade").allTextContents(), [
      "agent(loc2-2)",
      "crate(c2,loc3-2)",
    ]);
    await see(page, ".poss", "poss(push(From, Direction), S)");
    await see(page, ".bindings", "Beyond = loc4-2");
  },
  FIRST,
);

test(
  "a level is played by hand, with keys and clicks, undo and restart",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, SOLUTION);
    await see(page, ".status", "Solved in 22 actions");
    assert.equal(await shown(page, ".crate.home").count(), 2);
    await page.keyboard.press("z");
    await see(page, ".status", /^21 actions, 6 pushes/);
    await press(page, "Restart");
    await see(page, ".place", "0 / 22");
    await clickCell(page, 4, 1);
    await see(page, ".place", "5 / 5");
    assert((await things(page)).includes("agent(loc4-4)"));
  },
  FIRST,
);

test(
  "a refused move shows the false condition, and a deadlock is flagged",
  async (page) => {
    await see(page, ".status", "arrow keys");
    assert(await shown(page, ".dead").isHidden());
    await page.getByRole("checkbox", { name: "Dead squares" }).check();
    assert(await shown(page, ".dead").isVisible());
    await type(page, "ru");
    await see(page, ".status", "Deadlock");
    await type(page, "u");
    await see(page, ".status", "Refused");
    await see(page, ".conditions [data-tone=error]", "connected(Next, Beyond, Direction) is false");
    await press(page, "Solve from here");
    await see(page, "#solver-status", "Proven unsolvable from there");
    await press(page, "Undo");
    await see(page, ".status", /^1 action\.$/);
    await press(page, "Solve from here");
    await see(page, "#solver-status", "21 actions, 7 pushes from there");
    await see(page, ".status", "Solved in 22 actions");
  },
  FIRST,
);

test("a search shows its progress, lets the user move, and stops", async (page) => {
  const endless = readFileSync("tests/endless.xsb");
  await open(page, { "endless.xsb": endless });
  await see(page, "#level-title", "endless.xsb");
  await see(page, ".status", "arrow keys");
  await page.locator("#optimize").selectOption("moves");
  // More often than searches may run at once, so each must have ended.
  for (let round = 1; round <= 3; round++) {
    await press(page, "Solve");
    await see(page, "#solver-status", /Searching: [\d,]+ positions/);
    await type(page, "r");
    await see(page, ".place", `${round} / ${round}`);
    await press(page, "Stop");
    await see(page, "#solver-status", "Stopped.");
  }
});

test(
  "downloads are what solve prints",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await page.getByText("Replay or download a plan").click();
    assert.equal(
      (await downloaded(page, "Download level")).trim(),
      readFileSync("levels/first.xsb", "utf8").trim(),
    );
    await page.locator("#plan-text").fill(SOLUTION);
    await press(page, "Replay");
    await see(page, ".place", "/ 22");
    for (const format of ["lurd", "term", "sok"]) {
      await page.locator("#plan-format").selectOption(format);
      const printed = execFileSync(SITCALC, ["solve", "levels/first.xsb", "--format", format], {
        encoding: "utf8",
      });
      assert.equal((await downloaded(page, "Download plan")).trim(), printed.trim());
    }
    await shown(page, ".pictures select").selectOption("strip.svg");
    const output = `${mkdtempSync(`${tmpdir()}/sitcalc-`)}/strip.svg`;
    execFileSync(SITCALC, ["draw", "levels/first.xsb", SOLUTION, "--view", "strip", "--output", output]);
    assert.equal(await downloaded(page, "Download picture"), readFileSync(output, "utf8"));
  },
  FIRST,
);

test("a collection is browsed by thumbnails, keys and title", async (page) => {
  const levels = Array.from(
    { length: 500 },
    (_, index) => `Room ${index + 1}x\n\n${index === 2 ? CORRIDOR.replace("@", " ") : CORRIDOR}`,
  );
  await open(page, { "many.sok": levels.join("\n") });
  await see(page, "#level-title", "Level 1: Room 1x");
  assert((await page.locator("#gallery [role=option]").count()) < 50);
  await page.locator("#level-3").click();
  await see(page, ".status", /many\.sok:\d+.*agent/);
  await page.locator("#gallery").press("End");
  await see(page, "#gallery [aria-selected=true]", "500. Room 500x");
  await page.locator("#level-filter").fill("room 77x");
  await page.keyboard.press("Enter");
  await type(page, "rr");
  await see(page, "#gallery .solved", "77. Room 77x");
});

test("levels come by paste, by drop, and as Windows saves them", async (page) => {
  const drop = (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.xsb"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  };
  await see(page, ".status", "arrow keys");
  await paste(page, `By paste\n\n${CORRIDOR}`);
  await see(page, "#level-title", "By paste");
  await page.evaluate(drop, `By drop\n\n${CORRIDOR}`);
  await see(page, "#level-title", "By drop");
  await open(page, {
    "wide.txt": Buffer.from(`\ufeffCafé\n\n${CORRIDOR}`.replaceAll("\n", "\r\n"), "utf16le"),
  });
  await see(page, "#level-title", "Café");
  await press(page, "Paste or type");
  await page.keyboard.insertText("no level here");
  await see(page, ".status", /^pasted 2\.sok/);
});

test("a level with a named crate is drawn, saved and played", async (page) => {
  await visit(page, "Levels");
  await press(page, "Draw a level");
  await see(page, "#drawing-status", "Not a level yet");
  await page.keyboard.press("@");
  await page.locator("#crate-name").selectOption("k");
  for (const [tool, column] of [
    ["Crate", 2],
    ["Target", 4],
  ]) {
    await page.getByRole("radio", { name: tool }).check();
    await clickCell(page, column, 1);
  }
  await see(page, "#drawing-status", "It is a level. Save");
  await press(page, "Save and play");
  await see(page, "#level-title", "My level");
  await type(page, "rr");
  await see(page, ".status", "Solved in 2 actions");
  assert.deepEqual(await things(page), ["agent(loc3-5)", "crate(k,loc4-5)"]);
});

test(
  "moves by hand outlast a slip in the level's text, a solution and a reload",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, "uurr");
    await see(page, ".place", "4 / 4");
    await press(page, "Edit text");
    await replace(page, "# $# ##", "##$# ##");
    await see(page, ".status", "Refused");
    await replace(page, "##$# ##", "# $# ##");
    await see(page, ".place", "4 / 4");
    await press(page, "Solve");
    await see(page, ".place", "/ 22");
    await page.reload();
    await press(page, "Your moves");
    await see(page, ".place", "4 / 4");
  },
  FIRST,
);
