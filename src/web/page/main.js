// Starts the page, switches between its views, and sends each file that arrives to the view for it.

import { AxiomsView } from "./axioms/view.js";
import { find, takesKeys } from "./dom.js";
import { restore } from "./files/backup.js";
import { offerEarlierUndos } from "./files/discards.js";
import { givenFiles, watchDisk } from "./files/disk.js";
import { isDocument, isGame, isProlog, isTheory, nameFor } from "./files/names.js";
import { Shelf } from "./files/shelf.js";
import { recall, remember } from "./files/storage.js";
import { consultedBy, decoded, hasPuzzle, shelve } from "./files/transfer.js";
import { keepHistories } from "./files/undo.js";
import { GamesView } from "./games/view.js";
import { messageOf } from "./jobs.js";
import { LevelsView } from "./levels/view.js";
import { fromFragment, isLink } from "./links/fragment.js";
import { shelveLink } from "./links/sharing.js";
import { notify, offer } from "./notice.js";

/** @typedef {"levels" | "axioms" | "games"} ViewName */
/** @type {ViewName[]} */
const VIEW_NAMES = ["levels", "axioms", "games"];

const [files] = await Promise.all([givenFiles(), restore()]);
const shelf = new Shelf(files);
keepHistories(shelf);
watchDisk(shelf);
const levels = new LevelsView(shelf);
const views = { levels, axioms: new AxiomsView(shelf, () => levels.level), games: new GamesView(shelf) };
/** @type {Set<ViewName>} A view asks the server nothing until it is first seen. */
const begun = new Set();
/** @type {ViewName} */
let current = "levels";

/** @param {string} file */
function viewFor(file) {
  if (isGame(file)) return "games";
  return isTheory(file) || isDocument(file, shelf.text(file)) ? "axioms" : "levels";
}

/**
 * @param {ViewName} view
 * @param {string} [file]
 */
function show(view, file) {
  current = view;
  history.replaceState(null, "", `#${view}`);
  for (const name of VIEW_NAMES) {
    find(`#${name}-view`, HTMLElement).hidden = name !== view;
    find(`nav [href='#${name}']`, HTMLElement).ariaCurrent = name === view ? "page" : null;
  }
  if (file || !begun.has(view)) views[view].open(file);
  else if (view === "axioms") views.axioms.resume();
  begun.add(view);
}

/**
 * Shows one of the files that have arrived: one that none of the others consults.
 * @param {string[]} names
 */
async function present(names) {
  const open = views[current].file;
  const consulted = new Map();
  for (const name of [open, ...names]) consulted.set(name, await consultedBy(name, shelf));
  const file = names.find((name) => !names.some((other) => consulted.get(other).includes(name))) ?? names[0];
  if (consulted.get(open).includes(file)) {
    notify(`${file} is now a part of ${open}, which consults it.`);
    return;
  }
  // Prolog facts are a level too.
  const isFacts =
    isProlog(file) && ![file, ...consulted.get(file)].some((it) => shelf.text(it).includes("poss("));
  show(isFacts && current === "levels" ? current : viewFor(file), file);
}

/**
 * Replays a text on the board that is shown. If it is no plan for that, gives the reason.
 * @param {{ name: string, text: string }} file
 */
async function replay({ name, text }) {
  if (current === "games") return "A game is open.";
  return views[current].stage.presentPasted(text, isTheory(name)).then(() => null, messageOf);
}

/** @param {FileList | null} list */
async function open(list) {
  const files = await decoded([...(list ?? [])]);
  if (!files.length) return;
  const mayBePlan = files.length === 1 && !(await hasPuzzle(files[0]));
  if (mayBePlan && (await replay(files[0])) === null) return;
  present(await shelve(files, shelf));
}

/** @param {string} text */
async function paste(text) {
  const file = { name: nameFor(text), text };
  const add = () => present([shelf.add(file.name, text)]);
  const isFile = await hasPuzzle(file);
  // Actions with full stops look like facts.
  if (isFile && !isTheory(file.name)) return add();
  const reason = await replay(file);
  if (reason === null) return;
  if (isFile) add();
  else offer(`The pasted text has no level, and cannot be replayed. ${reason}`, { "Keep it as a file": add });
}

/** @param {string} address */
async function followLink(address) {
  try {
    const link = shelveLink(await fromFragment(address), shelf);
    const view = link.theory ? "axioms" : "levels";
    const file = link.theory || link.level;
    if (link.theory) views.axioms.adoptSettings(link);
    if (link.theory && link.level) {
      show("levels", link.level);
      notify(`${link.level} is now the open level, also for your other theories that are played on it.`);
    }
    views[view].stage.expect(file, link.plan);
    show(view, file);
  } catch (error) {
    notify(`The link cannot be opened: ${messageOf(error)}.`);
    show(current);
  }
}

/** @param {ViewName} fallback The view for an address that names none. */
function followAddress(fallback) {
  if (isLink(location.hash)) followLink(location.hash);
  else show(VIEW_NAMES.find((name) => location.hash === `#${name}`) ?? fallback);
}

/** @param {DataTransfer | null} data */
function take(data) {
  const text = data?.getData("text/plain") ?? "";
  if (data?.files.length) open(data.files);
  else if (isLink(text)) followLink(text);
  else if (text.trim()) paste(text.replace(/\r\n?/g, "\n"));
}

/** Files that are new on the command line open in their views. After that, a view stays on what the user chose. */
function begin() {
  const named = files.filter(({ origin }) => origin === "named").map(({ name }) => name);
  const isNew = recall("served", { names: [""] }).names.join() !== named.join();
  remember("served", { names: named });
  if (isNew) named.toReversed().forEach((file) => remember(viewFor(file), { file }));
  followAddress(viewFor(named.at(0) ?? ""));
}

const picker = find("#open", HTMLInputElement);
picker.addEventListener("change", () => (open(picker.files), (picker.value = "")));
addEventListener("hashchange", () => followAddress(current));
addEventListener("paste", (event) => takesKeys(event.target) || take(event.clipboardData));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (takesKeys(event.target) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  take(event.dataTransfer);
});
// After a choice with the pointer, the arrow keys are for the board again.
let isPointing = false;
addEventListener("pointerdown", () => (isPointing = true));
addEventListener("keydown", () => (isPointing = false));
addEventListener("change", ({ target }) => {
  if (isPointing && target instanceof HTMLSelectElement) target.blur();
});
begin();
offerEarlierUndos(shelf, (name) => present([name]));
