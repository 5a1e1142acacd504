// Plans and drawings: what is downloaded, eventually, what is pasted, and that none is destroyed by another.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  SITCALC,
  downloaded,
  eventually,
  noticed,
  open,
  paste,
  press,
  scenarios,
  see,
  shown,
  things,
  type,
  visit,
} from "./workbench.js";

const test = scenarios();
const FIRST = { files: ["levels/first.xsb"] };
const ENDLESS = { files: ["tests/endless.xsb"] };
const CORRIDOR = "######\n#@$ .#\n######\n";

const printed = (format) => String(execFileSync(SITCALC, ["solve", "levels/first.xsb", "--format", format]));
const ownFiles = (page) => shown(page, "[label=Yours] option").allTextContents();

async function downloadedPlan(page, format) {
  if (await page.locator("#plan-format").isHidden())
    await page.getByText("Replay or download a plan").click();
  await page.locator("#plan-format").selectOption(format);
  return downloaded(page, "Download plan");
}

/** From the top left corner of an empty room: the agent, a crate, a gap and a target. */
async function drawCorridor(page, name = "") {
  await press(page, "Draw a level");
  await page.locator("#crate-name").selectOption(name);
  await page.locator("#canvas").press("@");
  for (const [tool, way] of [
    ["Crate", "r"],
    ["Target", "rr"],
  ]) {
    await page.getByRole("radio", { name: tool }).check();
    await page.locator("#canvas").focus();
    await type(page, way);
    await page.keyboard.press("Enter");
  }
  await see(page, "#drawing-status", "It is a level. Save");
}

test("a level with named crates and its plan open again as they were", async (page) => {
  await drawCorridor(page, "k");
  await press(page, "Save and play");
  await see(page, "#level-title", "My level");
  await press(page, "Solve");
  await see(page, ".status", "Solved in 2 actions");
  const solved = await things(page);
  await open(page, { "plan.sok": await downloadedPlan(page, "sok") });
  await press(page, "Solution 2/2");
  await see(page, "#plan-summary", "Solution 2/2");
  await see(page, ".status", "Solved in 2 actions");
  assert.deepEqual(await things(page), solved);
  await open(page, { "level.sok": await downloaded(page, "Download level") });
  await see(page, ".chooser select", "level.sok");
  await see(page, "#offers", "Solution 2/2");
  assert(solved.some((thing) => thing.startsWith("crate(k,")));
  assert.deepEqual(await things(page), solved);
});

test("a level with rules of its own is not downloaded as plain Sokoban", async (page) => {
  await visit(page, "Levels", "examples/exercise-keys.pl");
  await see(page, "#level-title", "exercise-keys.pl");
  await press(page, "Solve");
  await see(page, "#solver-status", "Found a plan");
  await page.getByText("Replay or download a plan").click();
  await press(page, "Download plan");
  await see(page, "#plan-status", "rules of its own");
  assert.equal(await downloaded(page, "Download level"), readFileSync("domains/exercise-keys.pl", "utf8"));
});

test("two drawings under one title are both kept, and Download gives the one on the screen", async (page) => {
  await drawCorridor(page);
  assert.match(await downloaded(page, "Download"), /^My level\n\n########\n#@\$ \. {2}#\n/);
  await press(page, "Save and play");
  await press(page, "Draw a level");
  await type(page, "d");
  await page.keyboard.press("#");
  await press(page, "Save and play");
  assert.deepEqual(await ownFiles(page), ["My level 2.xsb", "My level.xsb"]);
});

test("a drawing's title reads back, whatever it looks like", async (page) => {
  await drawCorridor(page);
  for (const title of [
    "Author: me",
    "4#",
    "###",
    "Title: x",
    "Rud",
    "; a",
    '"b"',
    "Solution",
    "OxO",
    "Bp 2",
  ]) {
    await page.locator("#drawing-title").fill(title);
    await press(page, "Save and play");
    await eventually(title, async () => (await page.locator("#level-title").textContent()) === title);
    await press(page, "Draw a level");
  }
});

test("a drawing that is cleared and then replaced comes back after a reload", async (page) => {
  await drawCorridor(page);
  const drawn = await downloaded(page, "Download");
  for (const button of ["Clear", "Copy the open level", "Clear"]) await press(page, button);
  await page.reload();
  for (const button of ["Draw a level", "Undo", "Undo"]) await press(page, button);
  assert.equal(await downloaded(page, "Download"), drawn);
});

test("a row that is erased from a drawing stays in its download", async (page) => {
  await drawCorridor(page);
  await type(page, "dllll");
  await page.keyboard.press("Delete");
  await type(page, "rrrrrrr");
  await page.keyboard.press("Delete");
  await see(page, "#drawing-status", "Not a level yet");
  assert.match(await downloaded(page, "Download"), /#@\$ \. {2}#\n-\n#/);
});

test("clearing, resizing and undoing a drawing can be taken back, the first even after a reload", async (page) => {
  await drawCorridor(page);
  await page.locator("#drawing-width").selectText();
  await page.keyboard.type("3");
  await page.keyboard.press("Tab");
  await see(page, "#drawing-status", "Not a level yet");
  await press(page, "Undo");
  await press(page, "Undo");
  await press(page, "Redo");
  const drawn = await downloaded(page, "Download");
  assert.match(drawn, /\n#@\$ \. {2}#\n/);
  await press(page, "Clear");
  await press(page, "Clear");
  await page.reload();
  await press(page, "Draw a level");
  await press(page, "Undo");
  assert.equal(await downloaded(page, "Download"), drawn);
});

test(
  "a plan's download has no move that was undone",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, "uurr");
    await see(page, ".place", "4 / 4");
    await page.keyboard.press("z");
    await see(page, ".place", "3 / 4");
    assert.equal(await downloadedPlan(page, "lurd"), "uur\n");
    await see(page, "#plan-summary", "Your moves: 3 actions.");
  },
  FIRST,
);

test(
  "the best plan of a search that ran out of time is in the download",
  async (page) => {
    await page.route("**/api/solve", async (route) => {
      const result = { status: "timeout", expanded: 9, seconds: 10, reason: "the time limit was reached" };
      const answer = {
        result,
        plan: ["push(loc1-1,east)", "push(loc2-1,east)"],
        prints: { sok: CORRIDOR },
        warnings: [],
      };
      await route.fulfill({ body: `${JSON.stringify(answer)}\n` });
    });
    await see(page, ".status", "arrow keys");
    await press(page, "Solve");
    await see(page, ".status", "Solved in 2 actions");
    assert.match(await downloadedPlan(page, "sok"), /\nRR\n/);
  },
  { disk: { "a.xsb": CORRIDOR }, files: ["a.xsb"] },
);

test(
  "a key during or after a replay, or after Restart, leaves the user's moves",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, "uurr");
    await see(page, ".place", "4 / 4");
    for (const sign of [
      [".play", "Pause"],
      [".status", "Solved"],
    ]) {
      await press(page, "Solve");
      await see(page, ".place", "/ 22");
      await see(page, ...sign);
      await type(page, "lr");
      await page.locator("#plan-summary", { hasText: "Your moves" }).waitFor({ state: "attached" });
      await page.reload();
      await press(page, "Your moves");
      await see(page, ".place", "4 / 4");
    }
    await press(page, "Restart");
    await type(page, "r");
    await see(page, ".place", "1 / 1");
    await press(page, "Your moves");
    await see(page, ".place", "4 / 4");
    await press(page, "The plan found");
    await see(page, ".place", "/ 22");
  },
  FIRST,
);

test("a theory's moves outlast the replay of its shortest plan", async (page) => {
  await visit(page, "Axioms", "examples/jugs.pl");
  await press(page, "fill(small)");
  await see(page, ".place", "1 / 1");
  await page.locator("#shortest").click();
  await see(page, ".status", "Solved in");
  await page.reload();
  await press(page, "Your moves");
  await see(page, ".place", "1 / 1");
});

test(
  "only a level that is played by hand from its start is ticked",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await press(page, "Solve");
    await see(page, ".status", "Solved in 2 actions");
    await press(page, "Undo");
    await type(page, "r");
    await see(page, "#offers", "The plan found");
    await page.getByText("Replay or download a plan").click();
    await see(page, "#plan-summary", "Your moves after a replay: 2 actions.");
    assert.equal(await page.locator("#gallery .solved").count(), 0);
    await press(page, "Restart");
    await type(page, "rr");
    await see(page, "#gallery .solved", "1");
  },
  { disk: { "a.xsb": `${CORRIDOR}\n#####\n#@$.#\n#####\n` }, files: ["a.xsb"] },
);

test(
  "a plan alone, pasted or opened in any form that solve prints, is replayed and makes no file",
  async (page) => {
    await see(page, ".status", "arrow keys");
    const filesBefore = await ownFiles(page);
    const plans = ["text", "term", "json", "lurd"].map(printed);
    const actions = plans[0].match(/(?<=^ +\d+ +)\S+/gm).join(".\n") + ".";
    const arrivals = [
      ...[...plans, actions, `My solution: ${plans[3].trim()}.`].map((plan) => () => paste(page, plan)),
      () => open(page, { "first-1.txt": plans[0] }),
    ];
    for (const arrive of arrivals) {
      await paste(page, "u");
      await see(page, ".place", "/ 1");
      await arrive();
      await see(page, ".place", "/ 22");
    }
    await paste(page, "rRRuu!lDld");
    await noticed(page, "has no level, and cannot be replayed");
    assert.deepEqual(await ownFiles(page), filesBefore);
  },
  FIRST,
);

test(
  "numbered actions with their comments are replayed whole from the field",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await page.getByText("Replay or download a plan").click();
    await paste(
      page,
      printed("text")
        .match(/^ +\d+ .*\n/gm)
        .join(""),
      page.locator("#plan-text"),
    );
    await press(page, "Replay");
    await see(page, ".place", "/ 22");
  },
  FIRST,
);

test("a pasted post offers its solution, or says why it cannot", async (page) => {
  await see(page, ".status", "arrow keys");
  await paste(page, `Try this\n\n${CORRIDOR}\nMy solution: RR.\n`);
  await see(page, "#level-title", "Try this");
  await page.locator("#offers button").click();
  await see(page, ".status", "Solved in 2 actions");
  await paste(page, `And this\n\n${CORRIDOR}\nSolution: RlrlrlrlxrR\n`);
  await see(page, "#level-title", "And this");
  await see(page, "#level-warnings", /pasted 2\.sok:7/);
});

test(
  "a replay says at which step it fails, or that it stops short",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await paste(page, "uuuuu");
    await see(page, ".status", /^Refused at step 3: /);
    await paste(page, "uu");
    await see(page, ".status", "The plan ends after 2 actions, short of the goal.");
  },
  FIRST,
);

test(
  "what is proven of a position goes when the position does",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, "ru");
    await see(page, ".status", "Deadlock");
    await press(page, "Solve from here");
    await see(page, "#solver-status", "Proven unsolvable from there");
    await press(page, "Undo");
    await see(page, ".place", "1 / 2");
    assert.equal(await page.locator("#solver-status").textContent(), "");
  },
  FIRST,
);

test(
  "a double click or a second Enter on Solve leaves the search running",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await page.locator("#optimize").selectOption("moves");
    await page.locator("#solve").dblclick();
    await page.keyboard.press("Enter");
    await see(page, "#solver-status", /Searching: [\d,]+ positions/);
  },
  ENDLESS,
);

test("a level is found by its number, as the page writes it", async (page) => {
  await open(page, { "many.sok": Array.from({ length: 20 }, () => `Room\n\n${CORRIDOR}`).join("\n") });
  await see(page, "#level-title", "Level 1: Room");
  for (const [index, words] of ["Level 12", "level13", "#14", "Level 15: Room", "16. ro"].entries()) {
    await page.locator("#level-filter").fill(words);
    await page.keyboard.press("Enter");
    await see(page, "#level-title", `Level ${12 + index}:`);
  }
});
