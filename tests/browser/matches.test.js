// Nothing that is done in the Games view loses a match.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { move, moves, square } from "./games.js";
import { eventually, open, press, replace, scenarios, see, shown, visit } from "./workbench.js";

const test = scenarios();

const record = (page) => moves(page).allTextContents();

async function seeRecord(page, expected) {
  await eventually(`the moves ${expected}`, async () => String(await record(page)) === String(expected));
}

/** Tic-tac-toe, in which two people have played on these squares. */
async function begin(page, ...names) {
  await visit(page, "Games");
  await page.getByLabel("Who plays o").selectOption("Person");
  for (const name of names) await move(page, name);
  return record(page);
}

test("a match outlasts a slip in the rules, also if the computer moves first", async (page) => {
  await begin(page);
  await page.locator("#think-seconds").selectOption("0.1");
  await page.getByLabel("Who plays x").selectOption("Computer");
  await see(page, "#game-status", "o to move.");
  await page.locator('#grid [aria-label$="empty"]').first().click();
  await moves(page).nth(2).waitFor();
  const played = await record(page);
  await press(page, "Edit rules");
  await replace(page, "legal(mark", "legal(marks");
  await see(page, "#game-status", "These rules allow only 0 of the 3 moves played");
  await page.reload();
  await see(page, "#game-proceed", "Let the computer move");
  await press(page, "Edit rules");
  await replace(page, "legal(marks", "legal(mark");
  await seeRecord(page, played);
});

test("a slip that gives the computer the turn adds no move", async (page) => {
  await visit(page, "Games");
  await page.locator("#think-seconds").selectOption("0.1");
  await move(page, "1,1");
  await moves(page).nth(1).waitFor();
  const played = await record(page);
  await press(page, "Edit rules");
  await replace(page, "init(control(x))", "init(control(o))");
  await see(page, "#game-proceed", "Let the computer move");
  await replace(page, "init(control(o))", "init(control(x))");
  await see(page, "#game-status", "x to move.");
  assert.deepEqual(await record(page), played);
});

test("a reset, and another move after an undo, can be taken back", async (page) => {
  const played = await begin(page, "1,1", "2,2");
  await press(page, "Reset");
  await seeRecord(page, []);
  await press(page, "Undo");
  await seeRecord(page, played);
  await press(page, "Undo");
  await seeRecord(page, played.slice(0, 1));
  await move(page, "3,3");
  await page.reload();
  await press(page, "2 moves, last mark(2,2)");
  await seeRecord(page, played);
  await see(page, "#earlier button", "2 moves, last mark(3,3)");
});

test("each size and rule of gomoku keeps its match", async (page) => {
  await visit(page, "Games", "Gomoku");
  await page.getByLabel("Who plays White").selectOption("Person");
  await move(page, "h8");
  await page.getByLabel("Exactly five wins").check();
  await seeRecord(page, []);
  await press(page, "Undo");
  await seeRecord(page, ["Black place(h8)"]);
  for (const [size, played] of [
    ["9", []],
    ["15", ["Black place(h8)"]],
  ]) {
    await page.locator("#gomoku-size").selectText();
    await page.keyboard.type(size);
    await page.keyboard.press("Enter");
    await seeRecord(page, played);
  }
});

test("each variant keeps its match, and one that is renamed stays open", async (page) => {
  const game = readFileSync("domains/games/tictactoe.zrf", "utf8").replace(/\(variant[^]*/, "");
  await open(page, { "a.zrf": `${game}\n(variant (title "Odd"))\n(variant (title "Even"))` });
  await page.getByLabel("Who plays O").selectOption("Person");
  await move(page, "a1");
  await page.locator("#variant").selectOption("Even");
  await see(page, "#game-title", "Even");
  await move(page, "b2");
  const played = await record(page);
  await press(page, "Edit rules");
  let title = "Even";
  for (const next of ["Even more", "", "Odd", "Odder"]) {
    const text = await shown(page, "textarea").inputValue();
    await shown(page, "textarea").fill(`${text.slice(0, text.lastIndexOf(`"${title}"`))}"${next}"))`);
    await eventually(next, async () => (await page.locator("#game-title").textContent()) === next);
    title = next;
  }
  await page.reload();
  await see(page, "#game-title", "Odder");
  assert.deepEqual(await record(page), played);

  await press(page, "Edit rules");
  await replace(page, '(variant (title "Odder"))', " ");
  await see(page, "#game-warnings", 'The rules have no variant "Odder"');
  await page.locator("#variant").selectOption("Odd");
  await see(page, "#game-title", "Odd");
  await page.locator("#variant").selectOption({ index: 0 });
  await see(page, "#record", "a1");
});

test("a second tab follows the match, and does not overwrite it", async (page) => {
  await begin(page, "1,1");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await see(other, "#record", "mark(1,1)");
  await page.bringToFront();
  await move(page, "2,2");
  await other.bringToFront();
  await other.locator("#think-seconds").selectOption("3");
  await see(other, "#record", "mark(2,2)");
  await move(other, "3,3");
  await page.bringToFront();
  await seeRecord(page, ["x mark(1,1)", "o mark(2,2)", "x mark(3,3)"]);
});

test("a syntax error stands while seats are switched and squares are clicked", async (page) => {
  await begin(page, "1,1");
  await press(page, "Edit rules");
  await replace(page, "legal(mark", "legal((mark");
  await see(page, "#game-status", /tictactoe\.hrf:\d+/);
  const error = await page.locator("#game-status").textContent();
  for (const kind of ["Computer", "Person"]) {
    await page.getByLabel("Who plays x").selectOption(kind);
    await square(page, "2,2").click();
    await page.keyboard.press("Escape");
    assert.equal(await page.locator("#game-status").textContent(), error);
  }
});
