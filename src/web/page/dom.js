// Elements. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | null | undefined | false | (() => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, () => value());
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(fragment(children));
  return element;
}

/** @param {Child[]} children */
export function fragment(children) {
  const whole = document.createDocumentFragment();
  for (const child of children) if (child) whole.append(child);
  return whole;
}

/**
 * Replaces the children, unless they look the same: that would swallow a click that is under way. If one of their
 * buttons had the focus, the one in its place gets it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, children) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const place = buttons().findIndex((button) => button === document.activeElement);
  const fresh = fragment(children);
  const [old, next] = [[...parent.childNodes], [...fresh.childNodes]];
  if (old.length === next.length && old.every((node, index) => node.isEqualNode(next[index]))) return;
  parent.replaceChildren(fresh);
  if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} root
 */
export function find(selector, kind, root = document) {
  const element = root.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} at ${selector}`);
}

/**
 * @param {string} selector
 * @param {() => unknown} act
 * @param {ParentNode} root
 */
export function onClick(selector, act, root = document) {
  const button = find(selector, HTMLButtonElement, root);
  button.addEventListener("click", () => act());
  return button;
}

/**
 * Fills an element with a copy of a template.
 * @param {HTMLElement} host
 * @param {string} selector
 */
export function stamp(host, selector) {
  host.append(find(selector, HTMLTemplateElement).content.cloneNode(true));
  return host;
}

/** The lines under a message that have a bar, with or without a line number before it. */
const QUOTED_SOURCE = /(?<=\n)( *\d* \|.*(?:\n *\d* \|.*)*)/;

/**
 * Sets a status line. The style sheet gives each tone a sign as well as a colour.
 * @param {HTMLElement} line
 * @param {string} text
 * @param {"plain" | "good" | "warning" | "error" | "note" | "busy"} tone
 */
export function say(line, text, tone = "plain") {
  // A screen reader repeats whatever is set again.
  if (line.textContent !== text) {
    // A message wraps, but a quoted line must stay above the mark that points into it.
    const parts = text.split(QUOTED_SOURCE);
    line.replaceChildren(...parts.map((part, index) => (index % 2 ? html("samp", {}, part) : part)));
  }
  line.dataset.tone = tone;
  line.classList.toggle("quotes-source", QUOTED_SOURCE.test(text));
}

/**
 * What stands for the end of a list that is too long.
 * @param {"li" | "span"} tag
 * @param {number} count
 */
export function andMore(tag, count) {
  return count > 0 && html(tag, { class: "aside" }, `and ${count} more`);
}

/** @param {EventTarget | null} target */
export function takesKeys(target) {
  const controls = "textarea, select, input:not([type=checkbox], [type=file])";
  return target instanceof Element && target.matches(controls);
}

/**
 * The letter that is pressed with Ctrl or Command, if any. In a layout without Latin letters, it is known by its place.
 * @param {KeyboardEvent} event
 */
export function shortcutOf({ ctrlKey, metaKey, altKey, key, code }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  return (/^[ -~]$/.test(key) ? key : code.match(/^Key(.)$/)?.[1])?.toLowerCase();
}
