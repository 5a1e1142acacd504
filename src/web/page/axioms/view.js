// The Axioms view: a theory is checked as it is typed, and played beside its reference.

import { ask, nullIfMistake } from "../api.js";
import { find, html, onClick, refill, say } from "../dom.js";
import { Chooser } from "../files/chooser.js";
import { Editor } from "../files/editor.js";
import { baseName, isDocument, isGame, isPddl, isTheory, stem } from "../files/names.js";
import { kept, recall, remember } from "../files/storage.js";
import { download } from "../files/transfer.js";
import { Latest, messageOf } from "../jobs.js";
import { readLevels } from "../levels/progress.js";
import { share } from "../links/sharing.js";
import { notify, offer } from "../notice.js";
import { StoredBookmark } from "../stage/attempts.js";
import { Inspector } from "../stage/inspector.js";
import { Offers } from "../stage/offers.js";
import { offerPictures } from "../stage/pictures.js";
import { Stage } from "../stage/stage.js";
import { Walker } from "../stage/walker.js";
import { counted, planOf } from "../words.js";
import { showFindings } from "./findings.js";
import { Golog } from "./golog.js";
import { Query } from "./query.js";
import { Reading } from "./reading.js";
import { Twin } from "./twin.js";
/** @import { Shelf } from "../files/shelf.js" */
/** @import { Link } from "../links/fragment.js" */

const STARTER = "examples/starter.pl";
const STARTER_IN_LOGIC = "examples/starter.fol";
const SOKOBAN = "sokoban";
const OTHER_INSTANCE = "other instance.pl";
/** A first check keeps up with the typing. Only if it does not see all does a full one follow. */
const QUICK_CHECK = { states: 2000, seconds: 0.08 };
const SKELETON = `% A theory says when an action is possible, what holds at the start and after an action, and what the goal is.

poss(switch_on(Lamp), S) :- lamp(Lamp), \\+ lit(Lamp, S).

lit(hall, s0).
lit(Lamp, do(A, S)) :- A = switch_on(Lamp) ; lit(Lamp, S).

goal(S) :- lit(porch, S).

lamp(hall).
lamp(porch).
`;

export class AxiomsView {
  #shelf;
  #openLevel;
  #chooser;
  #editor;
  #root = find("#axioms-view", HTMLElement);
  #walker = new Walker();
  stage = new Stage(find("#axiom-stage", HTMLElement), this.#walker);
  #twin = new Twin(find("#axiom-stage", HTMLElement), this.#walker);
  #query = new Query(this.#walker, (file, line) => (this.#reveal(file, line), this.#editor.focus()));
  #golog = new Golog(this.#walker, this.stage);
  #reading = new Reading((line) => (this.#reveal(this.#chooser.name, line), this.#editor.focus()));
  #against = find("#against", HTMLSelectElement);
  #where = find("#where", HTMLSelectElement);
  #shortest = onClick("#shortest", () => this.#present(this.#checked?.plan ?? []));
  #report = onClick("#report", () => this.#writeReport());
  #summary = find("#summary", HTMLElement);
  #checking = new Latest();
  #isOnLevel = false;
  /** @type {Checked | null} */
  #checked = null;

  /**
   * @param {Shelf} shelf
   * @param {() => { file: string, level: number }} openLevel That of the Levels view.
   */
  constructor(shelf, openLevel) {
    this.#shelf = shelf;
    this.#openLevel = openLevel;
    const hasAxioms = (/** @type {string} */ name) => isTheory(name) || isDocument(name, shelf.text(name));
    this.#chooser = new Chooser(this.#root, shelf, hasAxioms, (name) => this.#show(name));
    this.#editor = new Editor(find(".editor", HTMLElement, this.#root), shelf);
    this.#chooser.follow(this.#editor);
    new Offers(find("#attempts", HTMLElement), this.#walker, this.stage);
    this.#editor.onFinding = (finding) => this.#demonstrate(finding);
    new Inspector(find(".inspector", HTMLElement, this.#root), this.#walker);
    offerPictures(find(".pictures", HTMLElement, this.#root), this.#walker, this.stage);
    onClick(".share", () => this.#share(), this.#root);
    find("#axiom-stage .show-names input", HTMLInputElement).checked = true;
    onClick("#new-theory", () => {
      this.open(shelf.add("theory.pl", SKELETON));
      this.#editor.focus();
    });
    this.#against.addEventListener("change", () => this.#configure({ against: this.#against.value }));
    this.#where.addEventListener("change", () => this.#configure({ where: this.#where.value }));
    shelf.onChange((name) => {
      if (this.#chooser.name && !this.#root.hidden && shelf.mayAffect(name, this.#source(this.#isOnLevel)))
        this.#check();
    });
  }

  /** @param {string} [name] */
  open(name = recall("axioms", { file: STARTER }).file) {
    this.#chooser.choose(this.#shelf.has(name) ? name : STARTER);
  }

  /**
   * Gives a link's theory the settings that it had. If it has others already, the user is asked.
   * @param {Link} link
   */
  adoptSettings({ theory, level, against }) {
    const key = `checking:${theory}`;
    const settings = { against, where: level ? "level" : "" };
    if (kept(key) === null) remember(key, settings);
    const present = recall(key, settings);
    if (present.against === against && (!level || present.where === "level")) return;
    const adopt = () => {
      remember(key, settings);
      this.open(theory);
    };
    offer(`The link has another reference or level for ${theory} than you have.`, {
      "Use the link's": adopt,
    });
  }

  /** The files and the open level may have changed while another view was shown. */
  resume() {
    this.#drawSettings();
    this.#check();
  }

  get file() {
    return this.#chooser.name;
  }

  /** `where` is `own`, `level`, or empty while the user has not said. */
  #settings() {
    const file = this.#chooser.name;
    const defaults = { against: [STARTER, STARTER_IN_LOGIC].includes(file) ? SOKOBAN : "", where: "" };
    const { against, where } = recall(`checking:${this.#shelf.key(file)}`, defaults);
    const names = this.#shelf.names();
    const reference = names.find((name) => name === against || this.#shelf.key(name) === against);
    return { against: against === SOKOBAN ? against : (reference ?? ""), where };
  }

  /** @param {{ against?: string, where?: string }} change */
  #configure(change) {
    const { against, where } = { ...this.#settings(), ...change };
    remember(`checking:${this.#shelf.key(this.#chooser.name)}`, { against: this.#shelf.key(against), where });
    this.#check();
  }

  /**
   * @param {boolean} isOnLevel
   * @returns {Source}
   */
  #source(isOnLevel) {
    const [axioms, { against }, { file, level }] = [this.#chooser.name, this.#settings(), this.#openLevel()];
    return isOnLevel && file !== axioms
      ? { ...this.#shelf.source(file, axioms, against), level, axioms }
      : this.#shelf.source(axioms, against);
  }

  /** @param {string} file */
  #show(file) {
    remember("axioms", { file });
    this.#editor.open(file);
    this.#query.clear();
    this.#golog.clear();
    this.#isOnLevel = false;
    this.#withdrawFindings("Checking…", "busy");
    this.resume();
  }

  /**
   * @param {string} summary
   * @param {"busy" | "error"} tone
   */
  #withdrawFindings(summary, tone) {
    this.#shortest.hidden = true;
    this.#editor.mark([]);
    refill(find("#findings", HTMLElement), []);
    say(this.#summary, summary, tone);
  }

  #drawSettings() {
    const [{ against }, { file, level }] = [this.#settings(), this.#openLevel()];
    const others = this.#shelf.names().filter((name) => !isGame(name) && name !== this.#chooser.name);
    const options = others.map((name) => html("option", { value: name }, name));
    find("optgroup", HTMLElement, this.#against).replaceChildren(...options);
    find("[value=level]", HTMLElement, this.#where).textContent = `level ${level} of ${baseName(file)}`;
    this.#against.value = against;
  }

  #check() {
    const file = this.#chooser.name;
    const isTranslated = isDocument(file, this.#shelf.text(file)) || isPddl(file);
    this.#reading.show(isTranslated ? this.#shelf.source(file) : null);
    const job = async (/** @type {AbortSignal} */ signal) => {
      const { against, where } = this.#settings();
      const check = (/** @type {Source} */ source, limits = {}) =>
        ask("check", { source, against: against || undefined, ...limits }, signal);
      const has = (/** @type {Checked} */ { result }, /** @type {string} */ code) =>
        result.findings.some((it) => it.code === code);
      const isBlank = (/** @type {Checked} */ checked) => has(checked, "limit") && !checked.result.states;
      let quick = await check(this.#source(where === "level"), QUICK_CHECK);
      // Axioms without a level of their own can only be played on another.
      if (where) this.#isOnLevel = where === "level";
      else if (!has(quick, "unreadable") && !isBlank(quick)) this.#isOnLevel = has(quick, "no-instance");
      const source = this.#source(this.#isOnLevel);
      if (this.#isOnLevel && !where) quick = await check(source, QUICK_CHECK);
      const isFinal = (quick.result.complete && !has(quick, "limit")) || has(quick, "unreadable");
      if (isBlank(quick)) this.#withdrawFindings("Checking…", "busy");
      else this.#draw(quick, isFinal);
      await this.#play(source, against, signal);
      if (isFinal) return;
      const full = await check(source);
      this.#draw(full, true);
      // On a busy machine the quick check may not get far enough to tell.
      if (!where && !this.#isOnLevel && has(full, "no-instance") && isBlank(quick)) {
        this.#isOnLevel = true;
        this.#check();
      }
    };
    this.#checking.run(job, (message) => this.#withdrawFindings(message, "error"));
  }

  /**
   * @param {Source} source
   * @param {string} reference
   * @param {AbortSignal} signal
   */
  async #play(source, reference, signal) {
    const before = this.#walker.subject?.source;
    this.#where.value = this.#isOnLevel ? "level" : "own";
    this.#twin.reference = reference;
    this.#query.clear();
    if (before?.file === source.file && before.level === source.level) return this.#walker.revise({ source });
    const key = await this.#storyKey(source, signal);
    this.#walker.open({ source }, key ? new StoredBookmark(`story:${key}`) : null);
  }

  /**
   * Steps on another level are kept by its content, as those in the Levels view are. Null if it cannot be read.
   * @param {Source} source
   * @param {AbortSignal} signal
   */
  async #storyKey({ file, level = 1, axioms }, signal) {
    if (!axioms) return this.#shelf.key(file);
    const read = await readLevels(file, this.#shelf, signal).catch(nullIfMistake);
    const id = read?.levels[level - 1]?.id;
    return id ? `level:${id}` : null;
  }

  /**
   * @param {Checked} checked
   * @param {boolean} isFinal
   */
  #draw(checked, isFinal) {
    this.#checked = checked;
    this.#twin.isKnownToMatch = checked.result.matches_reference === true;
    showFindings(checked, isFinal, (index) => {
      if (this.#checked) this.#demonstrate(this.#checked.result.findings[index]);
    });
    this.#editor.mark(checked.result.findings);
    this.#shortest.hidden = !checked.plan?.length;
    this.#shortest.textContent = `Play the shortest plan, of ${counted(checked.plan?.length ?? 0, "action")}`;
    this.#drawTabs();
  }

  /** One for each file that the theory consults. */
  #drawTabs() {
    const consulted = this.#checked?.read.filter(isTheory) ?? [];
    const names = new Set([this.#chooser.name, ...consulted, this.#editor.name]);
    const tab = (/** @type {string} */ name) => {
      const isOpen = String(name === this.#editor.name);
      return html("button", { "aria-pressed": isOpen, click: () => this.#reveal(name) }, baseName(name));
    };
    refill(find("#tabs", HTMLElement), names.size > 1 ? [...names].map(tab) : []);
  }

  /**
   * @param {string} file
   * @param {number} [line]
   * @param {number} [column]
   */
  #reveal(file, line, column) {
    if (!this.#shelf.has(file)) return;
    this.#editor.open(file);
    if (line) this.#editor.reveal(line, column);
    this.#drawTabs();
  }

  /** @param {Finding} finding */
  #demonstrate(finding) {
    const { file, line, column, instance, trace, disputed } = finding;
    this.#reveal(file, line, column);
    const theory = this.#checked?.playable[this.#checked.result.findings.indexOf(finding)];
    if (!trace || (instance && !theory)) return this.#editor.focus();
    this.#present(disputed ? [...trace, disputed] : trace, theory);
  }

  /**
   * Another instance is played without being stored, and only until the next check.
   * @param {string[]} actions
   * @param {string | null} [theory] The text of the theory with that instance.
   */
  #present(actions, theory) {
    const source = theory ? { file: OTHER_INSTANCE, files: { [OTHER_INSTANCE]: theory } } : null;
    if (source || this.#walker.subject?.source.file === OTHER_INSTANCE) {
      const { against } = this.#settings();
      this.#twin.reference = source && against !== SOKOBAN ? "" : against;
      this.#walker.open({ source: source ?? this.#source(this.#isOnLevel) }, null);
    }
    this.stage.present(planOf(actions));
  }

  #share() {
    const { source } = this.#walker.subject ?? {};
    const level = this.#source(this.#isOnLevel).axioms ? this.#openLevel() : undefined;
    // The steps on another instance mean nothing on this one.
    const plan = source?.file === OTHER_INSTANCE ? "" : this.#walker.planSoFar;
    share({ theory: this.#chooser.name, level, against: this.#settings().against }, plan, this.#shelf);
  }

  async #writeReport() {
    const [label, name] = [this.#report.textContent, `${stem(this.#chooser.name)}.tex`];
    this.#report.disabled = true;
    this.#report.textContent = "Writing the report…";
    try {
      const source = this.#source(this.#isOnLevel);
      const { latex } = await ask("report", { source, against: this.#settings().against || undefined });
      download(name, latex);
    } catch (error) {
      notify(messageOf(error));
    }
    this.#report.disabled = false;
    this.#report.textContent = label;
  }
}
