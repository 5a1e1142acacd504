// What a link carries, to and from the fragment of its address. A browser sends that part to no host.

import { FILE_BYTES } from "../api.js";
import { settingsIn } from "../files/storage.js";
import { fromBase64 } from "../files/transfer.js";

/**
 * @typedef {object} Link
 * @property {Record<string, string>} files Texts by name.
 * @property {string} level The file for the Levels view, or the one that the theory is played on. It may be empty.
 * @property {string} theory The file for the Axioms view. It may be empty.
 * @property {string} against The theory's reference: `sokoban`, an example, or empty.
 * @property {string} plan
 */

/** @type {Link} */
export const BLANK = { files: {}, level: "", theory: "", against: "", plan: "" };

const MARK = "#link=";
/** Chromium shows no address that is longer than 2 MB, and Firefox none that is longer than 1 MB. */
const MOST_LETTERS = 1_000_000;
const MOST_FILES = 100;
const DAMAGED = "it is damaged; perhaps its end was cut off";
const TOO_LARGE = `it holds more than the limit of ${FILE_BYTES >> 20} MB or ${MOST_FILES} files`;

/** @param {string} text An address, or its fragment. */
export function isLink(text) {
  return /^\s*(https?:\S*)?#link=/.test(text);
}

/** @param {Link} link */
export async function toFragment(link) {
  const json = new Blob([JSON.stringify(link)]);
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (json.size > FILE_BYTES || Object.keys(link.files).length > MOST_FILES || base64.length > MOST_LETTERS) {
    throw new Error("That is too much for a link. Download the files, and send those.");
  }
  if (!Object.keys(link.files).every(staysInFolder)) {
    throw new Error("Its files have the same name in folders that are far apart. Rename one.");
  }
  return MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Throws an error that says what is wrong with it.
 * @param {string} address
 * @returns {Promise<Link>}
 */
export async function fromFragment(address) {
  const text = await unpacked(address.slice(address.indexOf(MARK) + MARK.length)).catch(() => "");
  if (text === null) throw new Error(TOO_LARGE);
  const link = settingsIn(text, BLANK);
  const texts = Object.values(link.files);
  if (texts.length > MOST_FILES) throw new Error(TOO_LARGE);
  const shown = [link.level, link.theory].filter(Boolean);
  const isWhole = shown.length > 0 && shown.every((name) => Object.hasOwn(link.files, name));
  if (!isWhole || !Object.keys(link.files).every(staysInFolder) || texts.some((it) => typeof it !== "string"))
    throw new Error(DAMAGED);
  return link;
}

/**
 * A file outside the link's folder might be consulted in the place of one of the user's.
 * @param {string} name
 */
function staysInFolder(name) {
  return name.split(/[\\/]/).every((part) => !["", ".", ".."].includes(part));
}

/**
 * Null if the text would be too large.
 * @param {string} letters
 */
async function unpacked(letters) {
  // Mail and chat programs break lines, and take the punctuation after a link for a part of it.
  const base64 = letters
    .replace(/%[\da-f]{2}|[^\w-]/gi, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  const packed = new Blob([fromBase64(base64)]).stream();
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > FILE_BYTES) return null;
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}
