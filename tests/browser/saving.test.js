// The served files: saving them, changes on disk, and the secret that guards them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  SITCALC,
  downloaded,
  downloadedBytes,
  eventually,
  noticed,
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
const titled = (title) => `${title}\n\n${CORRIDOR}`;
/** In Latin-1, with the line ends of Windows. */
const legacy = (title) => Buffer.from(`Caf\xe9\n\n${titled(title)}`.replaceAll("\n", "\r\n"), "latin1");
const MINE = { disk: { "a.xsb": titled("Old") }, files: ["a.xsb"] };
const COURSE = {
  disk: {
    "domain.pl": readFileSync("domains/course/domain.pl"),
    "named.pl": readFileSync("domains/course/named.pl"),
  },
  files: ["named.pl"],
};

const onDisk = ({ folder }, name = "a.xsb") => readFileSync(join(folder, name), "latin1");

async function retitle(page, old, title) {
  await see(page, "#level-title", old);
  if (await shown(page, "textarea").isHidden()) await press(page, "Edit text");
  await replace(page, old, title);
  await see(page, "#level-title", title);
}

test(
  "Save and Ctrl-S write the file, and lines that were not edited keep their bytes",
  async (page, server) => {
    await retitle(page, "Old", "New");
    await see(page, ".chooser select", "a.xsb (edited)");
    assert.deepEqual(await downloadedBytes(page, "Download"), legacy("New"));
    await press(page, "Save");
    await see(page, ".file-state", "Saved a.xsb.");
    assert.equal(onDisk(server), legacy("New").toString("latin1"));
    assert.doesNotMatch(await shown(page, ".chooser select").textContent(), /edited/);
    await retitle(page, "New", "Newer");
    await page.keyboard.press("ControlOrMeta+s");
    await see(page, ".file-state", "Saved a.xsb.");
    assert.equal(onDisk(server), legacy("Newer").toString("latin1"));
    assert.equal(await page.locator("#notices").textContent(), "");
  },
  { disk: { "a.xsb": legacy("Old") }, files: ["a.xsb"] },
);

test("an opened file keeps its line ends and its encoding in a download", async (page) => {
  await open(page, { "a.xsb": legacy("Old") });
  await retitle(page, "Old", "New");
  await page.reload();
  await see(page, "#level-title", "New");
  assert.deepEqual(await downloadedBytes(page, "Download"), legacy("New"));
  await page.keyboard.press("ControlOrMeta+s");
  await noticed(page, "Download writes it to a file");
});

test(
  "a change on disk is shown, and a file that is gone can be saved anew",
  async (page, server) => {
    const path = join(server.folder, "a.xsb");
    await see(page, "#level-title", "Old");
    writeFileSync(path, titled("Outside"));
    await see(page, "#level-title", "Outside");
    await noticed(page, "a.xsb has changed on disk");
    rmSync(path);
    await noticed(page, "a.xsb: cannot open it");
    await press(page, "Save");
    await eventually("the file", () => existsSync(path));
    assert.equal(onDisk(server), titled("Outside"));
  },
  MINE,
);

test(
  "a change on disk under an edit is overwritten only when the user says so",
  async (page, server) => {
    await retitle(page, "Old", "Edited");
    writeFileSync(join(server.folder, "a.xsb"), titled("Outside"));
    await press(page, "Save");
    await noticed(page, "a.xsb is not saved");
    await page.reload();
    await noticed(page, "has changed on disk since you edited it");
    await press(page, "Save");
    await noticed(page, "a.xsb is not saved");
    assert.equal(onDisk(server), titled("Outside"));
    await press(page, "Overwrite it");
    await press(page, "Keep what it had");
    assert.equal(onDisk(server), titled("Edited"));
    await visit(page, "Levels", "a earlier.xsb");
    await see(page, "#level-title", "Outside");
  },
  MINE,
);

test(
  "a second change on disk is asked about too",
  async (page, server) => {
    await retitle(page, "Old", "Edited");
    writeFileSync(join(server.folder, "a.xsb"), titled("Outside"));
    await press(page, "Save");
    await noticed(page, "a.xsb is not saved");
    const read = page.waitForResponse(/api\/files/);
    writeFileSync(join(server.folder, "a.xsb"), titled("Later"));
    await read;
    await press(page, "Overwrite it");
    await noticed(page, "it has changed on disk again");
    assert.equal(onDisk(server), titled("Later"));
    await press(page, "Overwrite it");
    await noticed(page, "a.xsb is overwritten");
    assert.equal(onDisk(server), titled("Edited"));
  },
  MINE,
);

test(
  "Revert takes the file as it is on disk now, and can be undone",
  async (page, server) => {
    await retitle(page, "Old", "Edited");
    writeFileSync(join(server.folder, "a.xsb"), titled("Outside"));
    await press(page, "Revert");
    await see(page, "#level-title", "Outside");
    await press(page, "Undo revert");
    await see(page, "#level-title", "Edited");
    await noticed(page, "has changed on disk since you edited it");
  },
  MINE,
);

test(
  "the file's buttons mean the consulted file whose tab is in the editor",
  async (page, server) => {
    const [domain, named] = [onDisk(server, "domain.pl"), onDisk(server, "named.pl")];
    await press(page, "domain.pl");
    await shown(page, "textarea").fill(`% first\n${domain}`);
    await see(page, ".file-state", "domain.pl (edited)");
    assert.equal(await downloaded(page, "Download"), `% first\n${domain}`);
    await press(page, "Revert");
    await noticed(page, "Your changes to domain.pl are gone");
    assert.equal(await shown(page, "textarea").inputValue(), domain);
    await press(page, "Undo revert");
    await press(page, "Save");
    await see(page, ".file-state", "Saved domain.pl.");
    assert.deepEqual(
      [onDisk(server, "domain.pl"), onDisk(server, "named.pl")],
      [`% first\n${domain}`, named],
    );
  },
  COURSE,
);

test(
  "the player's solution and then the solver's better one are saved in the file, each once",
  async (page, server) => {
    await see(page, ".status", "arrow keys");
    await type(page, "rlrr");
    await press(page, "Save solution");
    await see(page, "#solution-status", "The solution is saved in a.xsb.");
    await press(page, "Solve");
    await see(page, ".status", "Solved in 2 actions");
    await press(page, "Save solution");
    await see(page, "#offers", "Solution 2/2");
    await see(page, ".chooser select", /a\.xsb(?! \(edited)/);
    await press(page, "Save solution");
    await see(page, "#solution-status", "has this solution already");
    const solutions = "\r\nSolution 4/2\r\nRlrR\r\n\r\nSolution 2/2\r\nRR\r\n";
    assert.equal(onDisk(server), legacy("Old").toString("latin1") + solutions);
    execFileSync(SITCALC, ["verify", join(server.folder, "a.xsb")]);
  },
  { disk: { "a.xsb": legacy("Old") }, files: ["a.xsb"] },
);

test(
  "saving a solution does not save the file's other changes unasked",
  async (page, server) => {
    await retitle(page, "Old", "Edited");
    await press(page, "Solve");
    await press(page, "Save solution");
    await see(page, "#solution-status", "Save writes that to disk");
    assert.equal(onDisk(server), titled("Old"));
  },
  MINE,
);

test(
  "a page without the secret says what to do, and its work is there with the secret",
  async (page, server) => {
    const context = await page.context().browser().newContext();
    const bare = await context.newPage();
    await bare.goto(new URL(server.address).origin);
    await noticed(bare, "Open the whole address that sitcalc serve printed");
    await see(bare, "#level-title", "Level 1");
    assert.doesNotMatch(await shown(bare, ".chooser select").textContent(), /a\.xsb/);
    await visit(bare, "Axioms");
    await shown(bare, "textarea").fill("% written without the secret");
    await bare.goto(`${server.address}#axioms`);
    await see(bare, ".sheet", "% written without the secret");
    await context.close();
  },
  MINE,
);

test(
  "a page that outlives its server plays on, says what to do, and loses nothing",
  async (page, server) => {
    await see(page, ".status", "arrow keys");
    await press(page, "Edit text");
    await server.stop();
    await replace(page, "Old", "Edited");
    await noticed(page, `Run sitcalc serve again with --port ${server.port}`);
    const next = await server.again(["a.xsb"], server.port);
    await see(page, "#level-title", "Edited");
    await press(page, "Save");
    await noticed(page, "a.xsb is not saved");
    await noticed(page, "Open the whole address that sitcalc serve printed");
    await page.goto(next.address);
    await see(page, "#level-title", "Edited");
    await press(page, "Save");
    await see(page, ".file-state", "Saved a.xsb.");
    assert.equal(onDisk(server), titled("Edited"));
  },
  MINE,
);
