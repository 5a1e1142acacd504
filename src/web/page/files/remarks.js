// Writes each finding beside its line in the editor, wrapped into the room that the text around it leaves free.

import { html } from "../dom.js";

const GAP_PX = 20;
const NARROWEST_PX = 130;
/** The rows that a remark may take, the best first: the first one, counted from the finding's, and how many. */
const SPANS = [
  [0, 1],
  [0, 2],
  [1, 1],
  [0, 3],
  [1, 2],
  [-1, 2],
  [-1, 3],
  [0, 4],
  [1, 3],
  [-2, 3],
  [-3, 4],
];

/**
 * A message for which there is no room is left to the list of findings, since it would hide text or be cut off.
 * @param {HTMLElement} sheet It has an element for each row in sight.
 * @param {(string | undefined)[]} messages By row.
 * @param {HTMLElement} area The part of the sheet that can be seen.
 */
export function addRemarks(sheet, messages, area) {
  if (!messages.some(Boolean)) return;
  const rows = [...sheet.children];
  const view = area.getBoundingClientRect();
  const [right, bottom] = [view.left + area.clientWidth, view.top + area.clientHeight];
  const boxes = rows.map((row) => row.getBoundingClientRect());
  const isInSight = (/** @type {DOMRect} */ box) => box.top >= view.top && box.bottom <= bottom;
  /** By row: where its free room begins. */
  const free = rows.map((row, index) =>
    isInSight(boxes[index]) ? Math.max(textEnd(row), view.left) : right,
  );

  /**
   * @param {HTMLElement} remark
   * @param {number} own
   * @param {number[]} span
   */
  const place = (remark, own, [offset, count]) => {
    const taken = Array.from({ length: count }, (_, index) => own + offset + index);
    const starts = taken.map((row) => (row !== own && messages[row] ? right : (free[row] ?? right)));
    const left = Math.max(...starts);
    const width = right - left - 1.5 * GAP_PX;
    if (width < NARROWEST_PX) return false;
    remark.style.left = `${left + GAP_PX - boxes[own].left}px`;
    remark.style.top = `${offset * boxes[own].height}px`;
    remark.style.maxWidth = `${width}px`;
    if (remark.offsetHeight > count * boxes[own].height) return false;
    taken.forEach((row) => (free[row] = right));
    return true;
  };

  messages.forEach((message, own) => {
    if (!message) return;
    const remark = rows[own].appendChild(html("span", { class: "remark" }, message));
    if (!SPANS.some((span) => place(remark, own, span))) remark.remove();
  });
}

/** @param {Element} row */
function textEnd(row) {
  const range = document.createRange();
  range.selectNodeContents(row);
  return range.getBoundingClientRect().right;
}
