// What the page keeps: across ports, paths, tabs and versions, and when the storage fails.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  downloaded,
  downloadedBytes,
  eventually,
  noticed,
  open,
  press,
  replace,
  scenarios,
  scratch,
  see,
  shown,
  type,
  visit,
} from "./workbench.js";

const test = scenarios();
const corridor = (title, length = 2) =>
  `${title}\n\n${"#".repeat(length + 4)}\n#@$${" ".repeat(length - 1)}.#\n${"#".repeat(length + 4)}\n\n`;
const TWO = corridor("Short") + corridor("Long", 3);
const SERVED = { disk: { "levels/a.sok": TWO }, files: ["levels/a.sok"] };

const ticked = (page) => page.locator("#gallery .solved span").allTextContents();
const chosen = (page) => shown(page, ".chooser select").inputValue();
const choice = (page, name) => eventually(name, async () => (await chosen(page)) === name);

/** Waits until the server's copy of the storage has a text. */
function backedUp({ data }, text) {
  const folder = join(data, "sitcalc/storage-2");
  const records = () => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"));
  return eventually(text, () =>
    records().some((name) => readFileSync(join(folder, name), "utf8").includes(text)),
  );
}

async function openTab(page, address = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  await see(tab, ".status", /./);
  return tab;
}

function fillStorage(page) {
  return page.evaluate(() => {
    for (let size = 2 ** 22, index = 0; size >= 1; index++) {
      try {
        localStorage.setItem(`${index}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
}

test(
  "ticks and moves stay with their level when another is put in above it, or it is met elsewhere",
  async (page) => {
    await see(page, ".status", "arrow keys");
    await type(page, "rr");
    await see(page, "#gallery .solved", "1. Short");
    await press(page, "Edit text");
    await replace(page, "Short", `${corridor("New", 4)}Short`);
    await see(page, "#level-title", "Level 2: Short");
    await see(page, ".place", "2 / 2");
    await press(page, "Edit text");
    await press(page, "Previous level");
    await see(page, ".place", "0 / 0");
    assert.deepEqual(await ticked(page), ["2. Short"]);
    await open(page, { "b.sok": corridor("Other", 5) + corridor("Renamed") });
    await see(page, "#gallery .solved", "2. Renamed");
  },
  SERVED,
);

test(
  "edits, progress and games outlast a restart on another port with another path",
  async (page, server) => {
    await see(page, ".status", "arrow keys");
    await type(page, "rr");
    await see(page, "#gallery .solved", "Short");
    await visit(page, "Games");
    await page.getByLabel("Who plays X").selectOption("Person");
    await page.getByLabel("Who plays O").selectOption("Person");
    await page.locator('#grid [aria-label^="b2:"]').click();
    await see(page, "#record", "b2");
    await visit(page, "Levels");
    await press(page, "Edit text");
    await replace(page, "Long", "Edited");
    await backedUp(server, "Edited");
    await server.stop();
    const next = await server.again(
      ["a.sok", join(server.folder, "game.zrf")],
      0,
      join(server.folder, "levels"),
    );
    await page.goto(next.address);
    await see(page, ".chooser select", "a.sok (edited)");
    await see(page, "#gallery", "2. Edited");
    await see(page, ".place", "2 / 2");
    assert.deepEqual(await ticked(page), ["1. Short"]);
    await visit(page, "Games");
    await see(page, "#record", "b2");
  },
  {
    disk: { ...SERVED.disk, "game.zrf": readFileSync("domains/games/tictactoe.zrf") },
    files: ["levels/a.sok", "game.zrf"],
  },
);

test(
  "a theory is still compared with its reference when that is named by another path",
  async (page, server) => {
    await page.locator("#against").selectOption("levels/a.sok");
    await backedUp(server, "checking:");
    const reference = join(server.folder, "levels/a.sok");
    await page.goto((await server.again(["./mine.pl", reference])).address);
    await see(page, "#summary", "Explored");
    assert.equal(await page.locator("#against").inputValue(), reference);
  },
  {
    disk: { ...SERVED.disk, "mine.pl": readFileSync("domains/exercise.pl") },
    files: ["mine.pl", "levels/a.sok"],
  },
);

test(
  "an edit does not hide another folder's file of the same name, and is still to be had",
  async (page, server) => {
    await press(page, "Edit text");
    await replace(page, "Short", "Edited");
    await backedUp(server, "Edited");
    const next = await server.again(["levels/a.sok"], 0, scratch({ "levels/a.sok": corridor("Theirs") }));
    await page.goto(next.address);
    await see(page, "#level-title", "Theirs");
    const edit = await shown(page, "[label='Unsaved edits of other files'] option").getAttribute("value");
    await visit(page, "Levels", edit);
    await see(page, "#level-title", "Edited");
  },
  SERVED,
);

test(
  "a text that was changed under two addresses is kept both ways",
  async (page, server) => {
    await visit(page, "Axioms");
    await shown(page, "textarea").fill("% under the first");
    await backedUp(server, "under the first");
    const next = await server.again();
    await page.goto(`${new URL(next.address).origin}/#axioms`);
    await shown(page, "textarea").fill("% under the second");
    await page.goto(`${next.address}#axioms`);
    await noticed(page, "That text is now starter earlier.pl");
    await see(page, ".sheet", "% under the second");
    await visit(page, "Axioms", "starter earlier.pl");
    await see(page, ".sheet", "% under the first");
  },
  { only: "server" },
);

test(
  "the other address's file is listed at once, and both files keep their bytes",
  async (page, server) => {
    const windows = Buffer.from(corridor("Caf\xe9").replaceAll("\n", "\r\n"), "latin1");
    await see(page, ".status", "arrow keys");
    await backedUp(server, "place:");
    const other = await openTab(page, (await server.again()).address);
    await page.bringToFront();
    // A port takes the server's copy when it gets the focus, and this one is to learn of the rival by sending.
    await other.evaluate(() => addEventListener("focus", (event) => event.stopImmediatePropagation(), true));
    await open(page, { "b.sok": windows });
    await backedUp(server, "bytes:b.sok");
    await other.bringToFront();
    await open(other, { "b.sok": corridor("Second") });
    await noticed(other, "That text is now b earlier.sok");
    assert.equal(await downloaded(other, "Download"), corridor("Second"));
    await visit(other, "Levels", "b earlier.sok");
    assert.deepEqual(await downloadedBytes(other, "Download"), windows);
  },
  { only: "server" },
);

test(
  "a file that is renamed to a served file's path leaves that one's edit alone",
  async (page, server) => {
    await press(page, "Edit text");
    await replace(page, "Short", "Edited");
    await open(page, { "b.sok": corridor("Mine") });
    await see(page, "#level-title", "Mine");
    const folder = realpathSync(join(server.folder, "levels"));
    page.on("dialog", (dialog) => dialog.accept(join(folder, "a.sok")));
    await press(page, "Rename");
    await choice(page, join(folder, "a 2.sok"));
    await visit(page, "Levels", "levels/a.sok");
    await see(page, "#level-title", "Edited");
  },
  SERVED,
);

test("Remove can be undone after a reload, until its notice is dismissed", async (page) => {
  await open(page, { "mine.sok": corridor("Mine") });
  await see(page, "#level-title", "Mine");
  await press(page, "Remove");
  await page.reload();
  await press(page, "Undo remove");
  await see(page, "#level-title", "Mine");
  await press(page, "Remove");
  await press(page, "Dismiss");
  await page.reload();
  await see(page, "#level-title", "Level 1");
  assert.equal(await page.locator("#notices").textContent(), "");
});

test("levels that differ only in what they consult have their own moves, and a download names that", async (page) => {
  const rules = readFileSync("domains/exercise-keys.pl", "utf8");
  await open(page, { "r.pl": rules, "main.pl": ":- consult(r).\n" });
  await choice(page, "main.pl");
  await open(page, { "r.pl": `${rules}other.\n`, "main.pl": ":- consult(r).\n" });
  await choice(page, "set 2/main.pl");
  await visit(page, "Levels", "main.pl");
  await see(page, "#level-title", "main.pl");
  await press(page, "Solve");
  await see(page, ".status", "Solved in");
  await page.getByText("Replay or download a plan").click();
  assert.equal(await downloaded(page, "Download level"), ":- consult(r).\n");
  await see(page, "#plan-status", "Download what it consults too: r.pl.");
  await visit(page, "Levels", "set 2/main.pl");
  await see(page, ".place", "0 / 0");
});

test(
  "another browser profile starts empty",
  async (page, server) => {
    await open(page, { "mine.sok": corridor("Mine") });
    await backedUp(server, "Mine");
    const context = await page.context().browser().newContext();
    const stranger = await context.newPage();
    await stranger.goto(server.address);
    await see(stranger, "#level-title", "Level 1");
    assert.doesNotMatch(await shown(stranger, ".chooser select").textContent(), /mine/);
    await context.close();
  },
  { only: "server" },
);

test(
  "a file that was removed under one address does not come back from another",
  async (page, server) => {
    await open(page, { "mine.sok": corridor("Mine") });
    await backedUp(server, "Mine");
    const other = await openTab(page, (await server.again()).address);
    await visit(other, "Levels", "mine.sok");
    await press(other, "Remove");
    await backedUp(server, '"file:mine.sok","text":null');
    await page.reload();
    await see(page, "#level-title", "Level 1");
    assert.doesNotMatch(await shown(page, ".chooser select").textContent(), /mine/);
  },
  { only: "server" },
);

test(
  "a file of the same name displaces neither text nor progress, nor a served file",
  async (page) => {
    await open(page, { "a.sok": corridor("Opened", 4) });
    await see(page, "#level-title", "Opened");
    assert.equal(await chosen(page), "a 2.sok");
    await open(page, { "b.sok": corridor("First", 5) + corridor("Second", 6) });
    await see(page, "#level-title", "First");
    await type(page, "rrrrr");
    await see(page, "#gallery .solved", "First");
    await open(page, { "b.sok": TWO });
    await see(page, "#level-title", "Short");
    assert.deepEqual(await ticked(page), []);
    await visit(page, "Levels", "b earlier.sok");
    await see(page, "#gallery .solved", "First");
    await see(page, ".place", "5 / 5");
    await visit(page, "Levels", "a.sok");
    await see(page, "#level-title", "Short");
  },
  { disk: { "a.sok": TWO }, files: ["a.sok"] },
);

test("two students' files of the same names each consult their own", async (page) => {
  const main = ":- consult(domain).\n";
  for (const name of ["ann", "bob"]) {
    await open(page, { "domain.pl": `poss(${name}, _).\n`, "main.pl": main });
    await see(page, ".possible", name);
  }
  assert.equal(await chosen(page), "set 2/main.pl");
  await visit(page, "Axioms", "main.pl");
  await see(page, ".possible", "ann");
});

test("a file opens although its name is a word of the open one, and a consulted one says where it went", async (page) => {
  await open(page, { "main.pl": "poss(move(1), _).\n" });
  await choice(page, "main.pl");
  for (const name of ["move.pl", "1.pl"]) {
    await visit(page, "Axioms", "main.pl");
    await open(page, { [name]: "poss(wait, _).\n" });
    await choice(page, name);
  }
  await shown(page, "textarea").fill(":- ['my rules (1)'].\n");
  await open(page, { "my rules (1).pl": "poss(rest, _).\n" });
  await noticed(page, "my rules (1).pl is now a part of 1.pl");
  await see(page, ".possible", "rest");
});

test("Remove can be undone, also of a consulted file from its tab", async (page) => {
  await open(page, { "domain.pl": "poss(wait, _).\n", "main.pl": ":- consult(domain).\n" });
  await press(page, "domain.pl");
  await press(page, "Remove");
  await see(page, "#findings", "cannot find domain");
  assert.equal(await chosen(page), "main.pl");
  await press(page, "Undo remove");
  await see(page, ".sheet", "poss(wait, _).");
  await see(page, ".possible", "wait");
});

test(
  "a full storage is said at the first move, which is still there after a reload",
  async (page, server) => {
    await see(page, ".status", "arrow keys");
    await fillStorage(page);
    await type(page, "r");
    await noticed(page, "its storage is full");
    await backedUp(server, String.raw`\"plan\":\"R\"`);
    await page.reload();
    await see(page, ".place", "1 / 1");
  },
  SERVED,
);

test(
  "a server that cannot keep its copy is said, and the browser keeps the work",
  async (page, server) => {
    await see(page, ".status", "arrow keys");
    await backedUp(server, "place:");
    renameSync(join(server.data, "sitcalc"), join(server.data, "elsewhere"));
    writeFileSync(join(server.data, "sitcalc"), "no folder");
    await type(page, "r");
    await noticed(page, "The server cannot keep a copy of your work");
    await page.reload();
    await see(page, ".place", "1 / 1");
  },
  { only: "server" },
);

test(
  "a rename that can be stored nowhere is refused, and the file stays",
  async (page, server) => {
    await page.goto(new URL(server.address).origin);
    await open(page, { "a.sok": corridor("Mine") });
    await see(page, "#level-title", "Mine");
    await fillStorage(page);
    page.on("dialog", (dialog) => dialog.accept("a much longer name.sok"));
    await press(page, "Rename");
    await noticed(page, "a.sok keeps its name");
    await page.reload();
    await see(page, "#level-title", "Mine");
  },
  { only: "server" },
);

test(
  "a storage that is cleared, here or in another tab, is said and filled again",
  async (page, server) => {
    // Without the secret, the browser has the only copy.
    const { origin } = new URL(server.address);
    await page.goto(origin);
    await open(page, { "a.sok": corridor("Mine") });
    await see(page, "#level-title", "Mine");
    const other = await openTab(page);
    for (const tab of [other, page]) {
      await tab.evaluate(() => localStorage.clear());
      await noticed(page, "The browser's storage was cleared");
      await other.close();
      await page.reload();
      await see(page, "#level-title", "Mine");
    }
  },
  { only: "server" },
);

test("each tab stays on its own file and level, and follows a rename", async (page) => {
  await open(page, { "mine.sok": TWO });
  await see(page, "#level-title", "Short");
  const other = await openTab(page);
  await press(other, "Next level");
  await see(other, "#level-title", "Long");
  other.on("dialog", (dialog) => dialog.accept("ours.sok"));
  await page.reload();
  await see(page, "#level-title", "Short");
  await press(other, "Rename");
  await choice(page, "ours.sok");
  await visit(other, "Levels", "examples/first.xsb");
  await page.reload();
  await choice(page, "ours.sok");
});

test(
  "a tab that has stood still does not overwrite another's moves",
  async (page) => {
    await see(page, ".status", "arrow keys");
    const other = await openTab(page);
    await type(other, "rlr");
    await see(other, ".place", "3 / 3");
    await page.bringToFront();
    await type(page, "r");
    await press(page, "Your moves");
    await see(page, ".place", "3 / 3");
  },
  SERVED,
);

test(
  "format 1's edit and progress of a served file become those of its path and its levels",
  async (page, server) => {
    await see(page, ".chooser select", "levels/a.sok (edited)");
    await see(page, "#level-title", "Level 2: Edited");
    await see(page, ".place", "1 / 3");
    assert.deepEqual(await ticked(page), ["1. Short"]);
    await backedUp(server, "solved:");
    await backedUp(server, "RRR");
    await page.goto((await server.again([join(server.folder, "levels/a.sok")])).address);
    await see(page, "#gallery .solved", "Short");
    await see(page, "#level-title", "Level 2: Edited");
    await press(page, "Your moves");
    await see(page, ".place", "2 / 2");
  },
  {
    ...SERVED,
    storage: {
      "sitcalc:version": "1",
      "sitcalc:file:levels/a.sok": TWO.replace("Long", "Edited"),
      "sitcalc:base:levels/a.sok": "1",
      "sitcalc:progress:levels/a.sok":
        '{"level":2,"solved":[1],"games":{"2":{"plan":"RRR","at":1,"byHand":"Rl"}}}',
    },
  },
);
