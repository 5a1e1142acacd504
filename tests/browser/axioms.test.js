import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  downloaded,
  exercise,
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
const CLEAN =
  "No errors, no warnings. Explored all 202 reachable states. It is proved to behave as the reference does on every Sokoban level.";

async function mendedStarter(page) {
  await visit(page, "Axioms");
  await see(page, "#findings", "push/2 is declared, but no Poss axiom is about it");
  await shown(page, "textarea").fill(await exercise({ isMended: true }));
  await see(page, "#summary", CLEAN);
}

const count = (page, selector) => shown(page, selector).count();

test("an axiom is broken, its finding is seen and played, and it is mended", async (page) => {
  await mendedStarter(page);
  await replace(page, ", \\+ A = push(Cell, _)", " ");
  await see(page, "#findings button", "line 37");
  await shown(page, "#findings button")
    .filter({ hasText: "agent(loc3-2) holds, unlike in the reference" })
    .click();
  await see(page, ".sheet [data-line='37'] .remark", "agent(loc3-2) holds");
  await see(page, ".verdict", "Only under yours: agent(loc3-2).");
  assert.deepEqual([await count(page, ".own .agent"), await count(page, ".twin .agent")], [2, 1]);

  await replace(page, "\\+ A = move(Cell, _) ", "\\+ A = move(Cell, _), \\+ A = push(Cell, _)");
  await see(page, "#summary", CLEAN);
  await shown(page, ".own .agent").nth(1).waitFor({ state: "detached" });
  await see(page, ".place", "1 / 1");
  assert.equal(await count(page, ".remark"), 0);
});

test("a fault that shows only on another level is played there", async (page) => {
  await visit(page, "Axioms");
  await open(page, { "mine.pl": readFileSync("tests/theories/check-instance.pl", "utf8") });
  await see(page, "#summary", "Explored all 3 reachable states");
  await page.locator("#against").selectOption("sokoban");
  await shown(page, "#findings button").filter({ hasText: "on another level" }).click();
  await see(page, ".place", "1 / 1");
  await see(page, ".verdict", "reference");
  assert.equal(await count(page, ".own .crate"), 2);
  await press(page, "Play the shortest plan, of 1 action");
  await shown(page, ".own .crate").nth(1).waitFor({ state: "detached" });
});

test("a Golog program is run in a PDDL problem, and its execution is played", async (page) => {
  await visit(page, "Axioms");
  const text = (name) => readFileSync(`domains/pddl/bridge/${name}.pddl`, "utf8");
  await open(page, { "domain.pddl": text("domain"), "walkers.pddl": text("four-walkers") });
  await see(page, "#summary", "Explored all 30 reachable states");
  await page.locator("#program").fill("cross-alone(elder, near, far) : pi(a, a)");
  await press(page, "Run");
  await see(page, "#execution", "Executed 2 actions.");
  await see(page, ".place", "2 / 2");
  await page.locator("#program").fill("cross-alone(elder, far, near)");
  await press(page, "Run");
  await see(page, "#execution", "cross-alone(elder,far,near) is not possible");
});

test("a document in logic is typeset as it is typed, and each axiom leads to its line", async (page) => {
  await visit(page, "Axioms");
  assert.equal(await count(page, "#reading:visible"), 0);
  await open(page, { "mine.txt": readFileSync("domains/logic/exercise.fol", "utf8") });
  await see(page, "#summary", "Explored all 202 reachable states.");
  await see(page, "#reading", "¬∃k crate(k, y, s)");
  await replace(page, "not crate(k, y, s)", "not crate('<b>', y, s)");
  await see(page, "#reading", "¬crate('<b>', y, s)");
  const axiom = shown(page, "#reading .axiom").filter({ hasText: "Poss(move(" });
  assert.deepEqual((await axiom.locator("var").allTextContents()).slice(0, 3), ["x", "y", "s"]);
  await axiom.click();
  const after = await shown(page, "textarea").evaluate((area) => area.value.slice(area.selectionStart));
  assert.match(after, /^Poss\(move/);
});

test("a precondition that differs is played up to the disputed action", async (page) => {
  await mendedStarter(page);
  await replace(page, "connected(Next, Beyond, Direction)", "connected(Next, Beyond, _)");
  await see(page, "#findings", "poss-differs");
  await page.getByText("Play the counterexample").click();
  await see(page, ".verdict", /reference refuses.*connected\(loc2-1, Beyond, south\)/);

  await replace(page, "crate(_, Next, S),", "crate(d, Next, S),");
  await see(page, "#findings", "at the start, push(loc3-2,west) is not possible");
  await page.getByText("Play the counterexample").first().click();
  await see(page, ".verdict", "The reference allows push(loc3-2,west).");
  await see(page, ".conditions [data-tone=error]", "crate(d, Next, S) is false");
});

test("under the user's own axioms a crate is copied", async (page) => {
  await mendedStarter(page);
  await replace(page, ", \\+ ( A = push(From, Direction), connected(From, Cell, Direction) )", " ");
  await see(page, "#summary", "1 error");
  await shown(page, ".own .scene").focus();
  await type(page, "l");
  await see(page, ".verdict", "Only under yours: crate(b,loc2-2).");
  assert.deepEqual([await count(page, ".own .crate"), await count(page, ".twin .crate")], [4, 3]);
});

test("a syntax error is shown at its line, and the board stays", async (page) => {
  await mendedStarter(page);
  await replace(
    page,
    "primitive_action(push(_From, _Direction)).",
    "primitive_action(push(_From, _Direction).",
  );
  await see(page, "#findings [data-severity=error]", "line 14");
  await see(page, ".status", "starter.pl:14");
  assert.equal(await count(page, ".own .crate"), 3);
});

test("a query says why, in the situation on the board, and the report downloads", async (page) => {
  await mendedStarter(page);
  await shown(page, ".own .scene").focus();
  await type(page, "l");
  await see(page, ".place", "1 / 1");
  await page.locator("#goal").fill("crate(b, Cell, S)");
  await press(page, "Why?");
  await see(page, "#answer", /Cell = loc1-2[^]*starter\.pl:\d+/);
  await page.locator("#goal").fill("crate(b");
  await press(page, "Ask");
  await see(page, "#answer [data-tone=error]", /./);
  assert.match(await downloaded(page, "Download report"), /\\begin\{document\}[^]*\\end\{document\}/);
});

test("a theory that is no grid shows lists", async (page) => {
  await visit(page, "Axioms", "examples/jugs.pl");
  await see(page, ".own .holding", "holds(small,0)");
  await press(page, "fill(small)");
  await see(page, ".own .made", /holds\(small,[1-9]\)/);
  await page.locator("#shortest").click();
  await see(page, ".status", "Solved in");
});

test("files that consult each other are opened together, and each has a tab", async (page) => {
  const text = (name) => readFileSync(`domains/course/${name}`);
  await open(page, { "domain.pl": text("domain.pl"), "named.pl": text("named.pl") });
  await see(page, "#summary", "No errors, no warnings. Explored all");
  await press(page, "domain.pl");
  await replace(page, "poss(", "poss((");
  await see(page, "#findings", /domain\.pl, line \d+/);
});

test("axioms are played on the level that is open, if they have none or the user says so", async (page) => {
  await page.locator("#level-3").click();
  await visit(page, "Axioms", "examples/sokoban.pl");
  await see(page, "#summary", /^No errors, no warnings. Explored all/);
  assert.equal(await page.locator("#where :checked").textContent(), "level 3 of warehouse.sok");
  await visit(page, "Axioms", "examples/starter.pl");
  await mendedStarter(page);
  await page.locator("#where").selectOption("level");
  await shown(page, ".own .crate").nth(2).waitFor({ state: "detached" });
  await shown(page, ".own .crate").nth(1).waitFor();
  await see(page, "#summary", "It is proved to behave as the reference does on every");
  assert.equal(await count(page, ".own .agent"), 1);
});

test("the starter's first finding shows what the reference allows", async (page) => {
  await visit(page, "Axioms");
  await page.getByText("Play the counterexample").first().click();
  await see(page, ".verdict", "The reference allows push(loc3-2,west).");
});

test("a reference follows a theory that has other names", async (page) => {
  await open(page, { "own.pl": readFileSync("tests/styles/clause-per-object.pl") });
  await page.locator("#against").selectOption("examples/exercise.pl");
  await see(page, "#summary", /behaves? as the reference does/);
  await shown(page, ".own .scene").focus();
  await type(page, "ul");
  await shown(page, ".twin title").filter({ hasText: "crate(a,loc1-3)" }).waitFor({ state: "attached" });
  assert.equal(await shown(page, ".verdict").textContent(), "");
});

test("a new theory is right, and no example stands in for a file that was not opened", async (page) => {
  await visit(page, "Axioms");
  await press(page, "New");
  await see(page, "#summary", "No errors, no warnings. Explored all 2");
  await shown(page, "textarea").fill(":- consult('exercise.pl').");
  await see(page, "#findings", "cannot find exercise.pl");
});

test("the report has the error that the reference shows", async (page) => {
  await mendedStarter(page);
  await replace(page, "connected(Next, Beyond, Direction)", "connected(Next, Beyond, _)");
  await see(page, "#summary", "1 error");
  assert.match(await downloaded(page, "Download report"), /It found 1 error[^]*unlike in the reference/);
});

test("an answer and a verdict go when their situation does", async (page) => {
  await mendedStarter(page);
  await replace(page, ", \\+ A = push(Cell, _)", " ");
  await see(page, "#summary", "1 error");
  await shown(page, ".own .scene").focus();
  await type(page, "l");
  await see(page, ".verdict", "Only under yours");
  await press(page, "Ask");
  await see(page, "#answer", "after step 1");
  await press(page, "Undo");
  await see(page, ".place", "0 / 1");
  assert.equal(await page.locator("#answer").textContent(), "");

  await press(page, "Redo");
  await see(page, ".verdict", "Only under yours");
  await replace(page, "poss(", "poss((");
  await see(page, ".status", "starter.pl:");
  await press(page, "Undo");
  await shown(page, ".inspector").waitFor({ state: "hidden" });
  assert.equal(await shown(page, ".verdict").textContent(), "");
});

test(
  "the starter's error is at its first gap, and no finding is cut off or hides text",
  async (page) => {
    const faults = (sheet) => {
      const room = sheet.parentElement.getBoundingClientRect();
      const texts = [...sheet.children].flatMap((row) => {
        const range = document.createRange();
        range.selectNodeContents(row);
        if (row.querySelector(".remark")) range.setEndBefore(row.lastChild);
        return [...range.getClientRects()];
      });
      const isBad = (box) =>
        box.right > room.right ||
        texts.some((it) => it.right > box.left && it.bottom - 2 > box.top && it.top + 2 < box.bottom);
      const remarks = [...sheet.querySelectorAll(".remark")];
      return remarks.filter((it) => isBad(it.getBoundingClientRect())).map((it) => it.textContent);
    };
    await visit(page, "Axioms");
    await page.getByText("Play the counterexample").first().click();
    await see(page, ".sheet [data-severity=error]", /^% GAP 1.*unlike in the reference$/);
    assert.deepEqual(await shown(page, ".sheet").evaluate(faults), []);

    await shown(page, "textarea").fill("poss(a_rather_long_name(With, Several, Arguments), S :- true.\n\n\n");
    await see(page, ".sheet [data-line='1'] .remark", /./);
    assert.deepEqual(await shown(page, ".sheet").evaluate(faults), []);
    await see(page, ".status samp", "S :- true.");
    assert.equal(await shown(page, ".status").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  },
  { viewport: { width: 1280, height: 720 } },
);

test("steps on another level outlast a look at the theory's own", async (page) => {
  await mendedStarter(page);
  await page.locator("#where").selectOption("level");
  await press(page, "push(loc1-1,east)");
  await see(page, ".place", "1 / 1");
  await page.locator("#where").selectOption("own");
  await see(page, ".place", "0 / 0");
  await page.locator("#where").selectOption("level");
  await see(page, ".place", "1 / 1");
});

test("axioms without a level get the open one, even if no quick check finishes", async (page) => {
  await see(page, ".status", "arrow keys");
  // Only a quick check names its states, and here it gets no time.
  await page.evaluate(() => {
    const stringify = JSON.stringify;
    JSON.stringify = (value) => stringify(value?.states ? { ...value, seconds: 0 } : value);
  });
  await visit(page, "Axioms", "examples/sokoban.pl");
  await see(page, "#summary", /^No errors, no warnings. Explored all/);
  assert.equal(await page.locator("#where").inputValue(), "level");
});
