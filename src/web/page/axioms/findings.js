// What a check has found: a summary, and the findings as buttons.

import { find, html, refill, say } from "../dom.js";
import { counted } from "../words.js";

const FAULTS = /** @type {const} */ (["error", "warning"]);

/**
 * @param {Checked} checked
 * @param {boolean} isFinal A deeper check is not to follow.
 * @param {(index: number) => void} onFinding
 */
export function showFindings(checked, isFinal, onFinding) {
  const { findings, mapping } = checked.result;
  const worst = FAULTS.find((kind) => findings.some(({ severity }) => severity === kind));
  const clean = checked.caveat ? "warning" : "good";
  say(find("#summary", HTMLElement), summary(checked, isFinal), worst ?? (isFinal ? clean : "busy"));
  // The limit of a quick check is of no interest, as a deeper one follows.
  const items = findings.map((finding, index) => {
    if (!isFinal && finding.code === "limit") return null;
    return item(finding, finding.file !== checked.read[0], () => onFinding(index));
  });
  refill(find("#findings", HTMLElement), [...items, mapping && glossary(mapping)]);
}

/** @param {{ pattern: string, meaning: string }[]} mapping */
function glossary(mapping) {
  const lines = mapping.map(({ pattern, meaning }) =>
    html("p", {}, html("code", {}, pattern), `: ${meaning}`),
  );
  return html("li", {}, html("details", {}, html("summary", {}, "How it was read as Sokoban"), ...lines));
}

/**
 * @param {Checked} checked
 * @param {boolean} isFinal
 */
function summary({ result, unsolvable, caveat, agreement, invariants }, isFinal) {
  const { findings, states, complete, goals } = result;
  const counts = FAULTS.flatMap((kind) => {
    const count = findings.filter(({ severity }) => severity === kind).length;
    return count ? [counted(count, kind)] : [];
  });
  const depth = complete
    ? `Explored ${states === 1 ? "the only reachable state" : `all ${counted(states, "reachable state")}`}.`
    : `Explored the first ${counted(states, "state")}; ${isFinal ? "there are more." : "looking deeper…"}`;
  let clean = "No errors, no warnings";
  if (!isFinal) clean = "Nothing found so far";
  else if (caveat) clean = `Not settled: ${caveat}`;
  const solved = goals?.filter((goal) => goal.shortest_plan !== null).length;
  const planned = goals && `There is a plan for ${solved} of ${counted(goals.length, "goal")}.`;
  const details = [states > 0 && depth, agreement, invariants, planned, unsolvable && "No plan exists."];
  return [`${counts.join(", ") || clean}.`, ...details.filter(Boolean)].join(" ");
}

/**
 * @param {Finding} finding
 * @param {boolean} isElsewhere
 * @param {() => void} click
 */
function item(finding, isElsewhere, click) {
  const { severity, code, message, file, line, instance, trace, advice, consequences = [] } = finding;
  const story = trace?.join(", ");
  const place = [isElsewhere && file, line && `line ${line}`].filter(Boolean).join(", ");
  const label = html("b", { "data-tone": severity }, severity);
  const asides = consequences.map((text) => `So: ${text}`);
  if (advice) asides.push(`Try: ${advice}`);
  if (instance) asides.push(`Instance: ${instance}`);
  if (instance && story) asides.push(`Story: ${story}`);
  const parts = [
    html("span", { class: "heading row" }, label, html("span", {}, place), html("code", {}, code)),
    html("span", {}, message),
    ...asides.map((text) => html("span", { class: "aside" }, text)),
    trace &&
      html("span", { class: "link" }, instance ? "Play it on that instance" : "Play the counterexample"),
  ];
  return html("li", {}, html("button", { "data-severity": severity, click }, ...parts));
}
