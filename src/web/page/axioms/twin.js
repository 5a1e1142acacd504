// The reference's board, which takes the same actions as the user's.

import { ask, nullIfMistake } from "../api.js";
import { find, say } from "../dom.js";
import { coalesced, messageOf } from "../jobs.js";
import { Scene } from "../stage/scene.js";
import { Timeline } from "../stage/timeline.js";
import { planOf } from "../words.js";
/** @import { Walker } from "../stage/walker.js" */

const MOST_NAMED = 3;

export class Twin {
  /** As `check` names it. Empty for none. */
  reference = "";
  /** The check has proven that the two behave alike, so they can differ only in names. */
  isKnownToMatch = false;
  #stage;
  #walker;
  #scene;
  #status;

  /**
   * @param {HTMLElement} stage
   * @param {Walker} walker
   */
  constructor(stage, walker) {
    this.#stage = stage;
    this.#walker = walker;
    this.#scene = new Scene(find(".twin .scene", HTMLElement, stage));
    this.#status = find(".verdict", HTMLElement, stage);
    walker.onChange(this.#follow);
  }

  #follow = coalesced(async () => {
    const { subject, timeline, present, error, signal } = this.#walker;
    this.#stage.classList.toggle("paired", Boolean(timeline && this.reference));
    if (!subject || !timeline || !this.reference || error) return say(this.#status, "");
    const walk = (/** @type {Order[]} */ next) =>
      ask("walk", { ...subject, reference: this.reference, next }, signal);
    const [actions, ways, own] = [timeline.actions(), timeline.ways(), [...timeline.now.values()]];
    const refused = present?.refused ? [present.refused] : [];
    try {
      let walked = await walk([{ plan: planOf([...actions, ...refused]) }]).catch(nullIfMistake);
      const isForeign = !walked || hasOtherNames(timeline, walked);
      // Under other names the directions are still the same.
      if (!walked || isForeign) walked = await walk(ways?.map((go) => ({ go })) ?? []);
      if (!walked.start) return;
      const theirs = new Timeline(walked.start);
      theirs.take(walked.steps);
      this.#scene.draw(theirs);
      const warn = (/** @type {string} */ text) =>
        say(this.#status, this.isKnownToMatch ? "" : text, "warning");
      if (isForeign && !ways && actions.length)
        say(this.#status, "The reference has other names, and cannot follow these actions.");
      else if (theirs.at < actions.length)
        warn(`The reference refuses${walked.refusal ? `: ${walked.refusal}` : " one of these steps."}`);
      else if (theirs.at > actions.length) warn(`The reference allows ${refused[0]}.`);
      else warn(differences(own, timeline, theirs));
    } catch (failure) {
      if (signal.aborted) return;
      this.#scene.draw(null);
      say(this.#status, `The reference cannot follow: ${messageOf(failure)}`);
    }
  });
}

/**
 * For its cells, or for its actions.
 * @param {Timeline} own
 * @param {Walked} reference
 */
function hasOtherNames({ floor }, { start, refusal, precondition }) {
  const [ours, theirs] = [floor, start?.board].map((it) => it?.names.filter(Boolean).sort().join());
  return Boolean(refusal && !precondition) || (ours !== undefined && theirs !== undefined && ours !== theirs);
}

/**
 * The fluents of the kinds that both have are compared. If there are none such, the cells that things stand on are.
 * @param {Fluent[]} now
 * @param {Timeline} own
 * @param {Timeline} reference
 */
function differences(now, own, reference) {
  const kind = (/** @type {Fluent} */ { text }) => text.split("(")[0];
  const texts = new Set(reference.start.map(({ text }) => text));
  const shared = new Set(own.start.filter(({ text }) => texts.has(text)).map(kind));
  if (!shared.size && !(own.floor && own.floor.width === reference.floor?.width)) return "";
  const key = (/** @type {Fluent} */ it) =>
    shared.size ? shared.has(kind(it)) && it.text : it.sign && `${it.sign === "@"} ${it.cell}`;
  /** @type {(label: string, these: Fluent[], those: Fluent[]) => string[]} */
  const surplus = (label, these, those) => {
    const others = new Set(those.map(key));
    const only = these.filter((fluent) => key(fluent) && !others.has(key(fluent))).map(({ text }) => text);
    const named = only.slice(0, MOST_NAMED).join(", ");
    return only.length ? [`${label}: ${named}${only.length > MOST_NAMED ? ", …" : "."}`] : [];
  };
  const theirs = [...reference.now.values()];
  const sentences = [surplus("Only under yours", now, theirs), surplus("Only in the reference", theirs, now)];
  return sentences.flat().join(" ");
}
