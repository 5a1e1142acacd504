// Remove and Revert, with notices that undo them. A tab keeps those over a reload, until they are dismissed.

import { offer } from "../notice.js";
import { pin, pinned, settingsIn } from "./storage.js";
/** @import { Contents, Shelf } from "./shelf.js" */

/** @typedef {{ notice: string, label: string, contents: Contents }} Discard */

const KEY = "discarded";
const discards = new Set(settingsIn(pinned(KEY), { list: /** @type {Discard[]} */ ([]) }).list);

/**
 * @param {Shelf} shelf
 * @param {Discard} discard
 * @param {(name: string) => void} onBack
 */
export function offerUndo(shelf, discard, onBack) {
  const store = () => pin(KEY, JSON.stringify({ list: [...discards] }));
  const forget = () => {
    discards.delete(discard);
    store();
  };
  const undo = () => {
    onBack(shelf.bringBack(discard.contents));
    forget();
  };
  discards.add(discard);
  store();
  offer(discard.notice, { [discard.label]: undo, Dismiss: forget });
}

/**
 * @param {Shelf} shelf
 * @param {(name: string) => void} onBack
 */
export function offerEarlierUndos(shelf, onBack) {
  discards.forEach((discard) => offerUndo(shelf, discard, onBack));
}
