import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { move, moves, square } from "./games.js";
import { open, press, scenarios, see, shown, visit } from "./workbench.js";

const test = scenarios();

test("tic-tac-toe is won, undone and reset", async (page) => {
  await visit(page, "Games");
  await page.getByLabel("Who plays o").selectOption("Person");
  await move(page, "1,1");
  await see(page, "#game-status", "o to move.");
  await square(page, "1,1").click();
  await see(page, "#game-status", "Refused");
  for (const name of ["1,2", "2,2", "1,3", "3,3"]) await move(page, name);
  await see(page, "#game-status", /x wins/i);
  assert.deepEqual(await shown(page, "output").allTextContents(), ["scores 100", "scores 0"]);
  const line = await page.locator("#grid .winning title").allTextContents();
  assert.deepEqual(
    line,
    ["3,3", "2,2", "1,1"].map((name) => `${name}: x, in the winning line`),
  );
  await press(page, "Undo");
  await see(page, "#game-status", "x to move.");
  assert.equal(await page.locator("#grid .winning").count(), 0);
  assert.equal(await page.locator("#grid .piece").count(), 4);
  await press(page, "Reset");
  await page.locator("#grid .piece").first().waitFor({ state: "detached" });
  assert.equal(await moves(page).count(), 0);
});

test("one player fills the board by keyboard alone", async (page) => {
  await visit(page, "Games", "examples/tictactoe-solo.hrf");
  await see(page, "#game-status", "Your move.");
  await page.locator("#grid [tabindex='0']").focus();
  for (const [index, arrow] of [
    "Right",
    "Right",
    "Down",
    "Left",
    "Left",
    "Down",
    "Right",
    "Right",
    "Up",
  ].entries()) {
    await page.keyboard.press("Enter");
    await moves(page).nth(index).waitFor();
    await page.keyboard.press(`Arrow${arrow}`);
  }
  await see(page, "#seats output", /scores \d+/);
});

test("the computer wins at gomoku against stones along the edge", async (page) => {
  await visit(page, "Games", "Gomoku");
  await page.locator("#think-seconds").selectOption("0.1");
  await see(page, "#game-status", "Black to move.");
  for (let turn = 1; !(await page.locator("#game-status").textContent()).includes("wins"); turn++) {
    await page.locator('#grid .dark[aria-label$="empty"]').first().click();
    await moves(page)
      .nth(2 * turn - 1)
      .waitFor();
  }
  await see(page, "#game-status", "White wins");
});

test("in connect four any square of a column will do, and undo takes back both moves", async (page) => {
  await visit(page, "Games", "examples/connect-four.hrf");
  await page.locator("#think-seconds").selectOption("0.1");
  await move(page, "4,6");
  await moves(page).nth(1).waitFor();
  assert.doesNotMatch(await square(page, "4,1").getAttribute("aria-label"), /empty/);
  await press(page, "Undo");
  await moves(page).first().waitFor({ state: "detached" });
});

test("a Zillions piece moves by two clicks, and a hint names a move", async (page) => {
  await visit(page, "Games", "examples/solitaire.zrf");
  await square(page, "c4").click();
  assert.equal(await page.locator("#grid .offered").count(), 3);
  await move(page, "c6");
  await see(page, "#record", "move(c4,c6)");
  await press(page, "Hint");
  await see(page, "#game-status", /Hint: move\(/);
});

test("a game without a board has a list of moves", async (page) => {
  const rules = `role(ann)\ninit(control(ann))\ninit(door(shut))\nlegal(knock)\nlegal(enter)
    enter :: ~door(shut)\nknock :: door(shut)\nterminal :- ~door(shut)\ngoal(ann,100) :- terminal\n`;
  await open(page, { "door.hrf": rules });
  await see(page, "#remarks", "door(shut)");
  await press(page, "enter");
  await see(page, "#seats output", "scores 100");
});

test("an included file may be opened afterwards", async (page) => {
  await open(page, { "a.zrf": '(include "rest.inc")' });
  await see(page, "#game-status", "rest.inc");
  await open(page, { "rest.inc": readFileSync("domains/games/tictactoe.zrf") });
  await see(page, "#game-status", "X to move");
});

/** A rook may capture the pawn above it, and its neighbour is walled in. Each move names its piece, not its square. */
const ROOKS = `role(white) role(black) init(control(white))
init(at(a,1,white,rook)) init(at(b,1,white,wall)) init(at(a,3,black,pawn)) init(at(c,3,black,wall))
legal(go(rook,a,2)) legal(go(rook,a,3))
go(P,X,Y) :: at(U,V,white,P) ==> ~at(U,V,white,P) & at(X,Y,white,P)
go(P,X,Y) :: ~at(X,Y,black,pawn) & ~control(white) & control(black)
terminal :- control(black)`;

/** A stone may step up, or jump over one stone or two. */
const JUMPS = `(game (title "Jumps") (players Light Dark) (turn-order Light Dark)
(board (grid (start-rectangle 0 0 9 9) (dimensions ("a/b/c/d/e" (10 0)) ("2/1" (0 10))) (directions (e 1 0) (n 0 -1))))
(board-setup (Light (Stone a1 a2)) (Dark (Stone b1 d1)))
(piece (name Stone) (moves (move-type jump)
  (e (verify enemy?) capture e (verify empty?) (add-partial jump))))
(loss-condition (Light Dark) stalemated))`;

async function playAlone(page, files) {
  await open(page, files);
  await shown(page, "#seats select").nth(1).selectOption("Person");
}

test("a click on a blocked piece, an empty square or an enemy makes no move", async (page) => {
  await playAlone(page, { "jumps.zrf": JUMPS });
  await square(page, "a2").click();
  await see(page, "#game-status", "The Light Stone on a2 has no move.");
  await square(page, "e1").click();
  await see(page, "#game-status", /^Refused/);
  for (const name of ["e1", "b1"]) {
    await square(page, "a1").click();
    await see(page, "#game-status", "Choose the next square.");
    await page.keyboard.press("Escape");
    await square(page, name).click();
    await see(page, "#game-status", /^Refused/);
  }
  await square(page, "a1").click();
  await see(page, "#game-status", "Choose the next square.");
  assert.equal(await moves(page).count(), 0);
});

test("a move that names its piece takes a click on that and one on its destination", async (page) => {
  await playAlone(page, { "rooks.hrf": ROOKS });
  await square(page, "a,3").click();
  await see(page, "#game-status", /^Refused/);
  await move(page, "b,1", "a,1", "a,3");
  await see(page, "#record", "go(rook,a,3)");
});

test("a jump needs no click on the way, and Light is drawn light", async (page) => {
  await playAlone(page, { "jumps.zrf": JUMPS });
  assert.equal(await square(page, "a1").locator(".disc.white").count(), 1);
  assert.equal(await square(page, "b1").locator(".disc.black").count(), 1);
  await move(page, "a1", "e1");
  await see(page, "#record", "move(a1,c1,e1)");

  await open(page, {
    "leap.hrf": `role(r) init(cell(1,1,x)) init(cell(2,1,o)) init(cell(3,1,blank)) init(cell(3,2,o))
      legal(jump(1,1,2,1,3,1)) jump(A,B,C,D,E,F) :: ~cell(A,B,x) & ~cell(C,D,o) & ~cell(E,F,blank) & cell(E,F,x)`,
  });
  await square(page, "1,1").click();
  assert.equal(await page.locator("#grid .offered").getAttribute("aria-label"), "3,1: empty");
  await move(page, "3,1");
  await see(page, "#record", "jump(1,1,2,1,3,1)");
});

test("a hint is given while a piece is chosen", async (page) => {
  await visit(page, "Games", "examples/solitaire.zrf");
  await square(page, "c4").click();
  await press(page, "Hint");
  await see(page, "#game-status", /Hint: move\(/);
  assert.equal(await page.locator("#grid .hinted").count(), 2);
});
