// Files into the page and out of it.

import { FILE_BYTES, Mistake, ask, askOnce } from "../api.js";
import { html } from "../dom.js";
import { messageOf } from "../jobs.js";
import { notify } from "../notice.js";
import { baseName, firstFreeName, isDocument, isGame, isTheory } from "./names.js";
import { earlierName } from "./shelf.js";
/** @import { Shelf } from "./shelf.js" */

/** @typedef {{ name: string, text: string, bytes: string }} Opened */

/** As in src/files/escape.rs. */
const UNDECODED_BYTE = /([\u{10fe80}-\u{10feff}])/u;
const ACTION = /\b(move|push)\(/;

/**
 * The back end decodes them, so that they read as on the command line.
 * @param {File[]} files
 */
export async function decoded(files) {
  /** @type {Opened[]} */
  const opened = [];
  for (const file of files) {
    try {
      if (file.size > FILE_BYTES) {
        throw new Error(
          `the workbench takes files of up to ${FILE_BYTES >> 20} MB; the command line takes larger ones`,
        );
      }
      const { text, editable, bytes } = await ask("decode", await file.arrayBuffer());
      opened.push({ name: file.name, text: editable ?? text, bytes: bytes ?? "" });
    } catch (error) {
      notify(`${file.name}: ${messageOf(error)}`);
    }
  }
  return opened;
}

/**
 * Puts files on the shelf without replacing any, and gives their names there.
 * @param {Opened[]} files
 * @param {Shelf} shelf
 */
export async function shelve(files, shelf) {
  const clashes = (/** @type {string} */ folder) =>
    files.some(({ name, text, bytes }) => shelf.hasOther(folder + name, text, bytes));
  let folder = "";
  if (clashes("") && files.length > 1) {
    // In a folder of their own they consult each other, and so do those that were here.
    folder = `${firstFreeName("set", (name) => name === "set" || clashes(`${name}/`))}/`;
    notify(`Other files have these names already, so the new ones are under ${folder}.`);
  } else if (clashes("") && !shelf.given(files[0].name)) {
    // The new file gets the name, by which others consult it.
    const { name } = files[0];
    await shelf.rename(name, earlierName(name)).then(
      (earlier) => notify(`${name} was here already. Its earlier text is now ${earlier}.`),
      (error) => notify(messageOf(error)),
    );
  }
  return files.map(({ name, text, bytes }) => shelf.add(folder + name, text, bytes));
}

/**
 * The other files that one consults or includes.
 * @param {string} name
 * @param {Shelf} shelf
 */
export async function consultedBy(name, shelf) {
  if (!isTheory(name) && !isGame(name)) return [];
  const { read } = await ask("levels", { source: shelf.source(name) }).catch(() => ({ read: [] }));
  return read.filter((other) => other !== name);
}

/**
 * Whether a text is worth keeping as a file: it has rules, or a level.
 * @param {{ name: string, text: string }} file
 */
export async function hasPuzzle({ name, text }) {
  if (isTheory(name) || isDocument(name, text) || isGame(name)) return true;
  return ask("levels", { source: { file: name, files: { [name]: text } } }).then(
    // The framed board above the actions that `solve` prints reads as a level with a mistake.
    ({ levels }) => levels.some(({ error }) => !error) || !ACTION.test(text),
    (error) => !(error instanceof Mistake),
  );
}

/**
 * Downloads a file of the shelf. Lines that were not edited have the bytes that they came with.
 * @param {string} name
 * @param {Shelf} shelf
 */
export async function downloadFile(name, shelf) {
  const [text, original] = [shelf.text(name), shelf.bytes(name)];
  if (!original && !UNDECODED_BYTE.test(text)) return download(baseName(name), text);
  try {
    const isAsGiven = original && text === shelf.given(name)?.text;
    const { bytes } = isAsGiven ? { bytes: original } : await askOnce("encode", { bytes: original, text });
    download(baseName(name), fromBase64(bytes));
  } catch (error) {
    download(baseName(name), new Blob(text.split(UNDECODED_BYTE).map(restored)));
    notify(
      `The download of ${name} may differ from the original in its encoding and line ends. ${messageOf(error)}`,
    );
  }
}

/** @param {string} piece One undecoded byte, or a text without any. */
function restored(piece) {
  return UNDECODED_BYTE.test(piece) ? Uint8Array.of(Number(piece.codePointAt(0)) & 0xff) : piece;
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} bytes */
export function fromBase64(bytes) {
  return Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0));
}
