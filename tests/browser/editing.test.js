// The editor: its undo history, and the bytes that come out of an edit.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checksum } from "../../src/web/page/files/hashes.js";
import {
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
const titled = (title) => `${title}\n\n######\n#@$ .#\n######\n`;
/** With a byte for each letter, and the line ends of Windows. */
const legacy = (text) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1");
const LATIN = legacy(titled("Caf\xe9 M\xfcde"));
const served = (contents) => ({ disk: { "a.xsb": contents }, files: ["a.xsb"] });

const text = (page) => shown(page, "textarea").inputValue();
const path = ({ folder }, name = "a.xsb") => join(folder, name);

/** Presses a key with Ctrl in the editor, and gives the text after that. */
async function control(page, key) {
  await shown(page, "textarea").press(`ControlOrMeta+${key}`);
  return text(page);
}

async function saved(page, file) {
  await press(page, "Save");
  await see(page, ".file-state", "Saved");
  return readFileSync(file);
}

test(
  "each file has its own undo and redo, by runs of typing",
  async (page) => {
    await press(page, "Edit text");
    await page.keyboard.type("One\nTwo ");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Backspace");
    await visit(page, "Levels", "b.xsb");
    assert.equal(await control(page, "z"), titled("B"));
    await page.keyboard.type("x");
    await visit(page, "Levels", "a.xsb");
    for (const title of ["One\nTwo A", "One\nA", "A", "A"])
      assert.equal(await control(page, "z"), titled(title));
    assert.equal(await control(page, "y"), titled("One\nA"));
    assert.equal(await control(page, "Shift+z"), titled("One\nTwo A"));
    await page.keyboard.type("!");
    assert.equal(await control(page, "y"), titled("One\nTwo !A"));
    await visit(page, "Levels", "b.xsb");
    assert.equal(await control(page, "z"), titled("B"));
  },
  { disk: { "a.xsb": titled("A"), "b.xsb": titled("B") }, files: ["a.xsb", "b.xsb"] },
);

test(
  "undo leaves a text from the disk alone",
  async (page, server) => {
    await press(page, "Edit text");
    await page.keyboard.type("Very ");
    await press(page, "Revert");
    await see(page, "#level-title", /^Old/);
    assert.equal(await control(page, "z"), titled("Old"));
    await replace(page, "Old", "New");
    await saved(page, path(server));
    writeFileSync(path(server), titled("Outside"));
    await see(page, "#level-title", "Outside");
    assert.equal(await control(page, "z"), titled("Outside"));
  },
  served(titled("Old")),
);

test("undo reaches past a saved solution and a rename", async (page) => {
  await open(page, { "a.xsb": titled("Old") });
  await see(page, "#level-title", "Old");
  await type(page, "rr");
  await press(page, "Edit text");
  await replace(page, "Old", "New");
  await see(page, "#level-title", "New");
  await press(page, "Save solution");
  await see(page, "#solution-status", "The solution is in the text");
  page.on("dialog", (dialog) => dialog.accept("b.xsb"));
  await press(page, "Rename");
  await see(page, ".chooser select", "b.xsb");
  assert.equal(await control(page, "z"), titled("New"));
  assert.equal(await control(page, "z"), titled("Old"));
});

test(
  "bytes that are not UTF-8 outlast a split line, and a deletion that is saved and undone",
  async (page, server) => {
    await see(page, "#level-title", "Caf\ufffd M\ufffdde");
    await press(page, "Edit text");
    await replace(page, " ", "\n");
    const split = legacy(titled("Caf\xe9\nM\xfcde"));
    assert.deepEqual(await saved(page, path(server)), split);
    await shown(page, "textarea").fill(titled("Plain"));
    assert.deepEqual(await saved(page, path(server)), legacy(titled("Plain")));
    await control(page, "z");
    assert.deepEqual(await saved(page, path(server)), split);
  },
  served(LATIN),
);

test("files that differ only in their bytes are both kept", async (page) => {
  const twins = [LATIN, legacy(titled("Caf\xe8 M\xfcde")), legacy(titled("A")), Buffer.from(titled("A"))];
  const names = ["a earlier.xsb", "a earlier 2.xsb", "a earlier 3.xsb", "a.xsb"];
  for (const [index, bytes] of twins.entries()) {
    await open(page, { "a.xsb": bytes });
    await eventually("the file", async () => (await shown(page, "[label=Yours] option").count()) > index);
  }
  for (const [index, name] of names.entries()) {
    await visit(page, "Levels", name);
    assert.deepEqual(await downloadedBytes(page, "Download"), twins[index]);
  }
});

test(
  "an edit from format 1 is saved, and the lines that it left keep their bytes",
  async (page, server) => {
    await see(page, ".chooser select", "a.xsb (edited)");
    assert.deepEqual(await saved(page, path(server)), Buffer.concat([LATIN, legacy("Author: Ann\n")]));
  },
  {
    ...served(LATIN),
    storage: {
      "sitcalc:version": "1",
      "sitcalc:file:a.xsb": `${titled("Caf\ufffd M\ufffdde")}Author: Ann\n`,
      "sitcalc:base:a.xsb": checksum(titled("Caf\ufffd M\ufffdde")),
    },
  },
);

const collection = (title) =>
  legacy(`<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels><LevelCollection>
<Level Id="${title}"><L>#####</L><L>#@$.#</L><L>#####</L></Level>
</LevelCollection></SokobanLevels>
`);

test(
  "a file that is deleted, overwritten or no longer served has the bytes that its edit began with",
  async (page, server) => {
    const file = path(server, "a.slc");
    await press(page, "Edit text");
    await replace(page, "one", "twö");
    rmSync(file);
    assert.deepEqual(await saved(page, file), collection("\xe9 tw\xf6"));
    await replace(page, "twö", "three");
    writeFileSync(file, titled("Outside"));
    await press(page, "Save");
    await press(page, "Overwrite it");
    await noticed(page, "a.slc is overwritten");
    assert.deepEqual(readFileSync(file), collection("\xe9 three"));
    await replace(page, "three", "four");
    await server.stop();
    await page.goto((await server.again([], server.port)).address);
    await visit(page, "Levels", await shown(page, "[label^=Unsaved] option").getAttribute("value"));
    assert.deepEqual(await downloadedBytes(page, "Download"), collection("\xe9 four"));
  },
  { disk: { "a.slc": collection("\xe9 one") }, files: ["a.slc"] },
);
