// Links that carry a level, a plan or a theory.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { noticed, open, paste, press, scenarios, see, shown, type, visit } from "./workbench.js";

const test = scenarios();
const CORRIDOR = "#######\n#@$  .#\n#######\n";
const LAMP = "poss(light, S) :- \\+ lit(S).\nlit(do(A, S)) :- A = light ; lit(S).\ngoal(S) :- lit(S).\n";

const fragment = (link) => `#link=${deflateSync(JSON.stringify(link)).toString("base64url")}`;
const carried = (address) => JSON.parse(inflateSync(Buffer.from(address.split("#link=")[1], "base64url")));
const chosen = (page) => shown(page, ".chooser select").inputValue();

async function copyLink(page) {
  await press(page, "Copy link");
  return page.getByLabel("The link", { exact: true }).inputValue();
}

/** Opens a link as somebody else, who has stored nothing. */
async function asStranger(page, address, body) {
  const context = await page.context().browser().newContext();
  try {
    const other = await context.newPage();
    await other.goto(address);
    await body(other);
  } finally {
    await context.close();
  }
}

test("a link carries one level with the moves up to its position, and nothing of the page's own address", async (page) => {
  await open(page, {
    "mine.sok": `Private\n\n#####\n#@$.#\n#####\n\nShared\n\n${CORRIDOR}Comment: Private hint\n\nSolution\nRRR\n`,
  });
  await see(page, "#level-title", "Private");
  await press(page, "Next level");
  await see(page, "#level-title", "Shared");
  await type(page, "rr");
  await see(page, ".place", "2 / 2");
  await press(page, "Undo");
  await see(page, ".place", "1 / 2");
  const address = await copyLink(page);
  assert.match(new URL(address).pathname, /^\/(course\/tools\/)?$/);
  assert.doesNotMatch(JSON.stringify(carried(address)), /Private|RRR/);
  await asStranger(page, address, async (other) => {
    await see(other, "#level-title", "Shared");
    await see(other, ".place", "1 / 1");
  });
});

test("a link carries a theory with what it consults, but not the reference", async (page) => {
  const text = (name) => readFileSync(`domains/course/${name}`, "utf8");
  await open(page, { "answer.pl": LAMP });
  await see(page, "#summary", "Explored all 2 ");
  await open(page, { "domain.pl": text("domain.pl"), "named.pl": text("named.pl") });
  await see(page, "#tabs", "domain.pl");
  await page.locator("#against").selectOption("answer.pl");
  const address = await copyLink(page);
  await noticed(page, "The reference, answer.pl, is not in it.");
  assert.deepEqual(carried(address).files, { "named.pl": text("named.pl"), "domain.pl": text("domain.pl") });
  await asStranger(page, address, (other) => see(other, "#summary", "No errors, no warnings. Explored all"));
});

test("a student's link shows the fault on the level that it was played on", async (page) => {
  await open(page, { "hall.xsb": CORRIDOR });
  await see(page, "#level-title", "hall.xsb");
  const faulty = readFileSync("domains/sokoban.pl", "utf8");
  await open(page, { "mine.pl": faulty });
  await see(page, ".possible", "push(loc1-1,east)");
  await page.locator("#against").selectOption("sokoban");
  await press(page, "push(loc1-1,east)");
  await see(page, ".place", "1 / 1");
  await asStranger(page, await copyLink(page), async (other) => {
    await see(other, ".place", "1 / 1");
    await see(other, ".possible", "push(loc2-1,east)");
    assert.equal(await other.locator("#against").inputValue(), "sokoban");
  });
});

test("a link that is opened again leaves the work on it alone", async (page, { address }) => {
  const link = address + fragment({ files: { "lamp.pl": LAMP }, theory: "lamp.pl" });
  await page.goto(link);
  await see(page, "#summary", "Explored all 2 ");
  await shown(page, "textarea").fill(`% my work\n${LAMP}`);
  await page.reload();
  await see(page, ".sheet", "% my work");
  await paste(page, link);
  await noticed(page, "You still have link/lamp.pl");
  assert.equal(await chosen(page), "link 2/lamp.pl");
  assert.equal(await shown(page, "textarea").inputValue(), LAMP);
  await visit(page, "Axioms", "link/lamp.pl");
  await see(page, ".sheet", "% my work");
});

test("a link's plan waits, where the user has moves on the same board", async (page, { address }) => {
  await open(page, { "mine.xsb": CORRIDOR });
  await see(page, "#level-title", "mine.xsb");
  await type(page, "r");
  await see(page, ".place", "1 / 1");
  await page.goto(address + fragment({ files: { "a.xsb": CORRIDOR }, level: "a.xsb", plan: "RRR" }));
  await noticed(page, "The link has a plan too");
  await see(page, ".place", "1 / 1");
  await press(page, "Show the link's plan");
  await see(page, ".status", "Solved in 3 actions");
  await see(page, "#offers", "Your moves");
});

test("a link's text stays text, and a bad one is refused with its cause", async (page, { address }) => {
  const markup = "<img src=x onerror=alert(1)>";
  page.on("dialog", () => assert.fail("a script ran"));
  const good = fragment({ files: { [markup]: `${markup}\n\n${CORRIDOR}` }, level: markup, plan: markup });
  await page.goto(`${address}${good}.`);
  await see(page, "#level-title", markup);
  assert.equal(await page.locator("main img, #notices img").count(), 0);
  const refusals = [
    [good.slice(0, -9), "its end was cut off"],
    [fragment({ files: { "a.xsb": 1 }, level: "a.xsb" }), "damaged"],
    [fragment({ files: { "../rules.pl": LAMP }, theory: "../rules.pl" }), "damaged"],
    [fragment({ files: {}, theory: "constructor" }), "damaged"],
    [fragment({ files: { "a.xsb": " ".repeat(5_000_000) }, level: "a.xsb" }), "limit of 4 MB"],
  ];
  for (const [bad, cause] of refusals) {
    await page.goto(address + bad);
    await noticed(page, cause);
    await press(page, "Dismiss");
    assert.equal(await chosen(page), `link/${markup}`);
  }
});

test("the files of a link and the user's own do not consult each other", async (page, { address }) => {
  await open(page, { "answer.pl": LAMP });
  await see(page, "#summary", "Explored all 2 ");
  const files = { "a.pl": ":- consult('answer.pl').\n", "rules.pl": LAMP };
  await page.goto(address + fragment({ files, theory: "a.pl" }));
  await see(page, "#findings", /cannot find.*answer.pl/);
  await open(page, { "mine.pl": ":- consult('rules.pl').\n" });
  await see(page, "#findings", /cannot find.*rules.pl/);
});

test("a link shows the step that was refused", async (page) => {
  await open(page, { "mine.xsb": CORRIDOR });
  await see(page, "#level-title", "mine.xsb");
  await type(page, "rrrr");
  await see(page, ".status", "Refused");
  await asStranger(page, await copyLink(page), (other) => see(other, ".status", "Refused at step 4"));
});

test("no link is made that would hold the reference", async (page) => {
  await open(page, { "answer.pl": LAMP, "mine.pl": ":- consult('answer.pl').\n" });
  await see(page, "#tabs", "answer.pl");
  await page.locator("#against").selectOption("answer.pl");
  await press(page, "Copy link");
  await noticed(page, "It would give away the reference, answer.pl.");
});
