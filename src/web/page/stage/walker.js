// Takes the user's orders to the server, one after another, and keeps what is known of the present situation.

import { Mistake, ask } from "../api.js";
import { Latest, coalesced, messageOf } from "../jobs.js";
import { planOf } from "../words.js";
import { ASSISTED, BLANK, OWN, withAttempt } from "./attempts.js";
import { Timeline } from "./timeline.js";
/** @import { Attempt, Bookmark, StoredBookmark } from "./attempts.js" */

/** @typedef {(signal: AbortSignal) => unknown} Task */

export class Walker {
  /** @type {Subject | null} */
  subject = null;
  /** @type {Timeline | null} */
  timeline = null;
  /** @type {{ at: number, walked: Walked } | null} The latest description, which may be of a place nearby. */
  details = null;
  error = "";
  /** @type {{ at: number, walked: Walked } | null} Where a plan was refused, which is told again on coming there. */
  #ending = null;
  /** @type {WeakMap<Step | Timeline, string | null>} By the push that led there, or the timeline for its start. */
  #deadlocks = new WeakMap();
  /** The plan that the user last wanted, even if the rules now allow only a part of it. */
  story = "";
  /** Where the story is from. */
  title = OWN;
  /** How many of the story's first steps the user took. */
  #byHand = Infinity;
  /** @type {Attempt[]} The stories that others have replaced, the latest first. */
  earlier = [];
  /** Whether the goal holds after the timeline's last step. */
  endsAtGoal = false;
  /** Whether the user has reached the goal with no step from a replay. */
  hasWon = false;
  /** @type {StoredBookmark | null} */
  #store = null;
  /** Ends the questions about rules that no longer hold. */
  #era = new AbortController();
  /** @type {Task | Order[] | undefined} */
  #running;
  /** @type {(Task | Order[])[]} */
  #queue = [];
  #job = new Latest();
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** The description of the very place that the timeline is at. */
  get present() {
    return this.details?.at === this.timeline?.at ? this.details?.walked : undefined;
  }

  get deadlock() {
    const { timeline } = this;
    return timeline && this.#deadlocks.get(timeline.steps[timeline.afterLastPush() - 1] ?? timeline);
  }

  /** Whether the user took the story's last step. If not, it is a replay. */
  get isPlayed() {
    return this.title === OWN || this.title === ASSISTED;
  }

  /** Whether the timeline is at the place where the rules refuse the story's next step. */
  get isCutShort() {
    return this.#ending !== null && this.#ending === this.details && this.present !== undefined;
  }

  /** For a question about the present subject. */
  get signal() {
    return this.#era.signal;
  }

  /** The plan that leads to what the board shows. A step that is refused there is its last. */
  get planSoFar() {
    const { timeline } = this;
    if (!timeline) return "";
    const refused = this.present?.refused;
    if (refused) return planOf([...timeline.actions(), refused]);
    return timeline.at ? timeline.plan(timeline.at) : "";
  }

  /**
   * What `open` needs to come back here.
   * @returns {Bookmark}
   */
  get bookmark() {
    const { at, steps } = this.timeline ?? { at: 0, steps: [] };
    const { story: plan, title, earlier } = this;
    const place = at === steps.length ? Infinity : at;
    return { plan, title, length: steps.length, byHand: this.#byHand, at: place, earlier };
  }

  /**
   * Starts on something else, with as much of a plan as is possible there.
   * @param {Subject} subject
   * @param {StoredBookmark | null} store Where the user's moves are kept.
   */
  open(subject, store, bookmark = store?.value ?? BLANK) {
    this.#begin(subject, bookmark);
    this.#store = store;
    this.#enqueue((signal) => this.#retell(bookmark.at, signal));
  }

  /**
   * Tells the same story under changed rules. If they cannot be read, the board stays.
   * @param {Subject} subject
   */
  revise(subject) {
    this.#change(subject);
    if (this.#running === this.#revision) this.#job.stop();
    if (!this.#queue.includes(this.#revision)) this.#enqueue(this.#revision);
  }

  /** @type {Task} */
  #revision = (signal) => this.#retell(this.bookmark.at, signal);

  /** @param {string} reason */
  close(reason) {
    this.#begin(null, BLANK);
    this.#enqueue(() => (this.error = reason));
  }

  /**
   * Replaces the steps with a plan's.
   * @param {string} plan
   * @param {number} at
   * @param {{ title?: string, byHand?: number }} origin
   * @param {() => void} then
   */
  follow(plan, at, { title = "", byHand = 0 }, then) {
    this.#enqueue(async (signal) => {
      const before = this.bookmark;
      await this.#load(plan, at, signal);
      this.earlier = withAttempt(this.earlier, before);
      this.story = plan;
      this.title = title;
      this.#byHand = Math.max(byHand, Math.min(at, before.byHand));
      then();
    });
  }

  /** @param {Attempt} attempt Is kept among the earlier ones, without being followed. */
  keep(attempt) {
    this.#enqueue(() => (this.earlier = withAttempt(this.earlier, attempt)));
  }

  /** @param {Order} order Those that come while the server is busy go together. */
  order(order) {
    const waiting = this.#queue.at(-1);
    if (Array.isArray(waiting)) waiting.push(order);
    else this.#enqueue([order]);
  }

  /** @param {(at: number) => number} where */
  seek(where) {
    this.#enqueue(() => this.timeline?.seek(where(this.timeline.at)));
  }

  /**
   * @param {Subject | null} subject
   * @param {Bookmark} bookmark
   */
  #begin(subject, { plan, title, byHand, earlier }) {
    this.#queue = [];
    this.#job.stop();
    this.#change(subject);
    this.timeline = this.details = this.#ending = null;
    this.story = plan;
    this.title = title;
    this.#byHand = byHand;
    this.earlier = earlier;
    this.endsAtGoal = this.hasWon = false;
    this.error = "";
  }

  /** @param {Subject | null} subject */
  #change(subject) {
    this.subject = subject;
    this.#era.abort();
    this.#era = new AbortController();
  }

  /** @param {Task | Order[]} work */
  async #enqueue(work) {
    this.#queue.push(work);
    if (this.#running) return;
    while ((this.#running = this.#queue.shift())) {
      const task = this.#running;
      if (this.timeline) this.error = "";
      await this.#job.run(
        async (signal) => (Array.isArray(task) ? this.#obey(task, signal) : task(signal)),
        (message) => (this.error = message),
      );
      if (this.#ending?.at === this.timeline?.at && !this.present) this.details = this.#ending;
      // Between two levels, the old board is better than a blank.
      if (this.timeline || this.error) this.#tell();
    }
    this.#describe();
    this.#probe();
  }

  /**
   * @param {number} at
   * @param {AbortSignal} signal
   */
  async #retell(at, signal) {
    await this.#load(this.story, at, signal).catch((error) => {
      // The story may name what is no longer there.
      if (!(error instanceof Mistake && this.story)) throw error;
      return this.#load("", 0, signal);
    });
  }

  /**
   * @param {string} plan
   * @param {number} at
   * @param {AbortSignal} signal
   */
  async #load(plan, at, signal) {
    if (!this.subject) return;
    const walked = await ask("walk", { ...this.subject, next: plan ? [{ plan }] : [] }, signal);
    if (!walked.start) return;
    this.timeline = new Timeline(walked.start);
    this.timeline.take(walked.steps);
    this.details = { at: walked.steps.length, walked };
    this.#ending = walked.refusal ? this.details : null;
    this.endsAtGoal = walked.goal;
    this.error = "";
    this.timeline.seek(at);
  }

  /**
   * @param {Order[]} next
   * @param {AbortSignal} signal
   */
  async #obey(next, signal) {
    const { subject, timeline } = this;
    if (!subject || !timeline) return;
    const walked = await ask("walk", { ...subject, past: timeline.actions(), next }, signal);
    const [before, from, wasCutShort] = [this.bookmark, timeline.at, this.#ending !== null];
    // The rest of a replay is not the user's to redo.
    if (walked.steps.length && !this.isPlayed) timeline.steps.length = from;
    const dropped = timeline.take(walked.steps);
    this.details = { at: timeline.at, walked };
    // Under the user's own axioms a refused action is a part of the story: they may be mended to allow it.
    const refused = timeline.at === timeline.steps.length && !timeline.floor?.dead && walked.refused;
    if (!walked.steps.length && !refused) return;
    this.#ending = null;
    if (!this.isPlayed || wasCutShort) this.earlier = withAttempt(this.earlier, before);
    else if (dropped) this.earlier = withAttempt(this.earlier, { ...before, unique: dropped });
    if (from <= this.#byHand) this.#byHand = Math.max(this.#byHand, timeline.at);
    this.story = refused ? planOf([...timeline.actions(), refused]) : timeline.plan();
    this.title = this.#byHand >= timeline.steps.length ? OWN : ASSISTED;
    if (timeline.at === timeline.steps.length) this.endsAtGoal = walked.goal;
    this.hasWon ||= walked.goal && timeline.at <= this.#byHand;
  }

  /** After a seek: takes the latest step again, to learn its Poss axiom and what may follow. */
  #describe = coalesced(async () => {
    const { subject, timeline } = this;
    if (!subject || !timeline || this.present || this.error) return;
    const [at, past] = [timeline.at, timeline.actions()];
    const step = timeline.steps[at - 1];
    const next = past.splice(-1).map((action) => ({ plan: planOf([action]) }));
    const { signal } = this;
    const walked = await ask("walk", { ...subject, past, next }, signal).catch(messageOf);
    if (signal.aborted || timeline !== this.timeline || timeline.steps[at - 1] !== step || this.present)
      return;
    if (typeof walked === "string") this.error = walked;
    else this.details = { at, walked };
    this.#tell();
  });

  /** Apart from the moves, since a proof may take longer than they should. */
  #probe = coalesced(async () => {
    const { subject, timeline } = this;
    if (!subject || !timeline?.floor?.dead || this.deadlock !== undefined) return;
    const count = timeline.afterLastPush();
    const place = timeline.steps[count - 1] ?? timeline;
    const request = { source: subject.source, past: timeline.actions(count) };
    const answer = await ask("deadlock", request, this.signal).catch(() => null);
    if (answer) this.#deadlocks.set(place, answer.deadlock);
    if (answer?.deadlock) this.#tell();
  });

  #tell() {
    if (this.#store && this.timeline) this.earlier = this.#store.record(this.bookmark);
    this.#listeners.forEach((listener) => listener());
  }
}
