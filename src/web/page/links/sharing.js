// Makes a link to what is on a board, and puts the files of a link that is opened beside the user's own.

import { ask } from "../api.js";
import { PUBLIC_ADDRESS } from "../backend.js";
import { html } from "../dom.js";
import {
  LINK_FOLDER,
  baseName,
  firstFreeName,
  isDocument,
  isTheory,
  linkFolderOf,
  stem,
} from "../files/names.js";
import { consultedBy } from "../files/transfer.js";
import { messageOf } from "../jobs.js";
import { notify, offer } from "../notice.js";
import { BLANK, toFragment } from "./fragment.js";
/** @import { Shelf } from "../files/shelf.js" */
/** @import { Link } from "./fragment.js" */

/** @typedef {{ level?: { file: string, level: number }, theory?: string, against?: string }} Shown */

/** Only the latest link has a notice. */
let withdraw = () => {};

/**
 * Copies a link to the clipboard, and shows it with the names of the files that it gives away.
 * @param {Shown} shown
 * @param {string} plan
 * @param {Shelf} shelf
 */
export async function share(shown, plan, shelf) {
  withdraw();
  try {
    const link = await linkTo(shown, plan, shelf);
    const address = PUBLIC_ADDRESS + (await toFragment(link));
    const isCopied = await copy(address);
    const contents = [...Object.keys(link.files), ...(link.plan ? ["the moves up to this position"] : [])];
    const sentences = [
      `${isCopied ? "The link is copied" : "Here is the link"}. It holds ${contents.join(", ")}.`,
    ];
    if (shown.against && !link.against) sentences.push(`The reference, ${shown.against}, is not in it.`);
    if (["127.0.0.1", "localhost"].includes(location.hostname)) {
      sentences.push("On another machine, paste it into any workbench.");
    }
    const field = html("input", { readonly: "", value: address, "aria-label": "The link" });
    field.addEventListener("focus", () => field.select());
    withdraw = offer(sentences.join(" "), {}, field);
  } catch (error) {
    withdraw = notify(`No link was made. ${messageOf(error)}`);
  }
}

/**
 * Puts a link's files into a folder in which they replace nothing, and gives the link with their names there.
 * @param {Link} link
 * @param {Shelf} shelf
 * @returns {Link}
 */
export function shelveLink(link, shelf) {
  const files = Object.entries(link.files);
  /** A folder that has just these texts is used again. In another, a file of the link's might get consulted. */
  const isTaken = (/** @type {string} */ folder) => {
    const present = shelf.names().filter((name) => name.startsWith(`${folder}/`));
    const isSame =
      present.length === files.length &&
      files.every(
        ([name, text]) => present.includes(`${folder}/${name}`) && shelf.text(`${folder}/${name}`) === text,
      );
    return present.length > 0 && !isSame;
  };
  const folder = firstFreeName(LINK_FOLDER, isTaken);
  const placed = (/** @type {string} */ name) => name && `${folder}/${name}`;
  const [level, theory] = [placed(link.level), placed(link.theory)];
  const earlier = shelf
    .names()
    .filter((name) => name === `${linkFolderOf(name)}/${link.theory || link.level}`);
  for (const [name, text] of files) shelf.add(placed(name), text);
  if (earlier.length && !earlier.includes(theory || level)) {
    notify(
      `The link's file is ${theory || level}. You still have ${earlier.join(", ")} in the list of files.`,
    );
  }
  return { ...link, level, theory };
}

/**
 * A reference of the user's own stays behind, since it is often the answer to the exercise.
 * @param {Shown} shown
 * @param {string} plan
 * @param {Shelf} shelf
 * @returns {Promise<Link>}
 */
async function linkTo({ level, theory = "", against = "" }, plan, shelf) {
  const isOwnFile = level && (isTheory(level.file) || isDocument(level.file, shelf.text(level.file)));
  const roots = [theory, isOwnFile ? level.file : ""].filter(Boolean);
  const consulted = await Promise.all(roots.map((name) => consultedBy(name, shelf)));
  const names = [...new Set([...roots, ...consulted.flat()])];
  const isPublic = !shelf.has(against) || (shelf.origin(against) === "example" && !shelf.isEdited(against));
  if (names.includes(against) && !isPublic) {
    throw new Error(`It would give away the reference, ${against}. If you mean that, compare with nothing.`);
  }
  // The path of a served file tells about the user's machine.
  const bases = new Set(names.map(baseName));
  const short = (/** @type {string} */ name) =>
    bases.size === names.length ? baseName(name) : withoutCommonFolder(name, names);
  const files = Object.fromEntries(names.map((name) => [short(name), shelf.text(name)]));
  const link = { ...BLANK, files, theory: theory && short(theory), plan };
  if (isPublic) link.against = against;
  if (isOwnFile) {
    link.level = short(level.file);
  } else if (level) {
    // One level of a collection is enough, without the notes and solutions that are saved with it.
    const source = { ...shelf.source(level.file), level: level.level };
    const { bare } = await ask("print", { source, past: [] });
    link.level = `${stem(level.file)}-${level.level}.sok`;
    files[link.level] = bare ?? "";
  }
  return link;
}

/**
 * @param {string} name
 * @param {string[]} names
 * @returns {string}
 */
function withoutCommonFolder(name, names) {
  const folder = name.match(/^[^\\/]*[\\/]/)?.[0];
  if (folder === undefined || !names.every((other) => other.startsWith(folder))) return name;
  const rest = (/** @type {string} */ it) => it.slice(folder.length);
  return withoutCommonFolder(rest(name), names.map(rest));
}

/**
 * A page that is not served over HTTPS has no clipboard.
 * @param {string} text
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
