// Downloads what is on a board as a picture.

import { ask } from "../api.js";
import { find, onClick, say, stamp } from "../dom.js";
import { stem } from "../files/names.js";
import { download, fromBase64 } from "../files/transfer.js";
import { messageOf } from "../jobs.js";
/** @import { Stage } from "./stage.js" */
/** @import { Walker } from "./walker.js" */

/**
 * Fills an element with the choice of a picture, and its button.
 * @param {HTMLElement} host
 * @param {Walker} walker
 * @param {Stage} stage
 */
export function offerPictures(host, walker, stage) {
  stamp(host, "#pictures");
  const kind = find("select", HTMLSelectElement, host);
  const status = find("[role=status]", HTMLElement, host);
  const save = async () => {
    const { subject, timeline } = walker;
    if (!subject || !timeline || status.dataset.tone === "busy") return;
    const { source } = subject;
    const [view, format] = kind.value.split(".");
    const past = view === "end" ? timeline.actions(timeline.at) : stage.shownPlan;
    try {
      say(status, "Drawing…", "busy");
      const { bytes } = await ask("draw", { source, past, format, view, dead: stage.showsDeadSquares });
      download(`${stem(source.file)}-${source.level ?? 1}.${format}`, fromBase64(bytes));
      say(status, "");
    } catch (error) {
      say(status, messageOf(error), "error");
    }
  };
  onClick("button", save, host);
}
