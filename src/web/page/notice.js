// The bar for what concerns the whole page.

import { find, html } from "./dom.js";

const bar = find("#notices", HTMLElement);

/**
 * Shows a notice, unless it is there already. Gives a function that takes it away again.
 * @param {string} text
 */
export function notify(text) {
  const shown = () => [...bar.children].find((notice) => notice.firstChild?.textContent === text);
  if (!shown()) offer(text, {});
  return () => shown()?.remove();
}

/**
 * Shows a notice with buttons, any of which takes it away. So does the function that this gives.
 * @param {string} text
 * @param {Record<string, () => unknown>} actions By label.
 * @param {HTMLElement} [field] Stands between the text and the buttons.
 */
export function offer(text, actions, field) {
  const notice = html("p", {}, html("span", { class: "wide" }, text), field);
  for (const [label, act] of Object.entries({ ...actions, Dismiss: actions.Dismiss ?? (() => {}) })) {
    const click = () => {
      notice.remove();
      act();
    };
    notice.append(html("button", { click }, label));
  }
  bar.append(notice);
  return () => notice.remove();
}
