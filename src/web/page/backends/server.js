// The back end of `sitcalc serve`: requests go to it over HTTP.

import { notify } from "../notice.js";
import { Unreachable } from "./unreachable.js";

const AWAY =
  `The server does not answer. Run sitcalc serve again with --port ${location.port}, and open the address that ` +
  "it prints. Until then this browser keeps your work.";
const NO_SECRET =
  "This page lacks the secret of the server that is running, so it cannot read or save files on disk. Open the " +
  "whole address that sitcalc serve printed. This browser keeps your work, and has it there too if the port is the same.";
const FORBIDDEN = 403;

/** The page's address without the secret, or anything else that others must not see. */
export const PUBLIC_ADDRESS = `${location.origin}/`;

/** The secret is the page's path, so every request carries it. A server that is started again has another. */
let isSecretValid = true;
let withdrawAway = () => {};
if (location.pathname === "/") loseSecret();

/** Whether the page may ask for the routes that read and write the disk. */
export function reachesDisk() {
  return isSecretValid;
}

function loseSecret() {
  if (isSecretValid) notify(NO_SECRET);
  isSecretValid = false;
}

/** @type {Exchange} */
export const exchange = async (route, body, signal, onProgress) => {
  const response = await fetch(`api/${route}`, { method: "POST", body, signal }).catch(() => null);
  const line = response && (await lastLine(response, onProgress).catch(() => ""));
  signal?.throwIfAborted();
  if (!line) {
    withdrawAway = notify(AWAY);
    throw new Unreachable("The server does not answer.");
  }
  withdrawAway();
  if (response.status === FORBIDDEN) {
    loseSecret();
    throw new Unreachable("The page lacks the server's secret.");
  }
  return line;
};

/**
 * The last line that is not about progress.
 * @param {Response} response
 * @param {(positions: number) => void} [onProgress]
 */
async function lastLine(response, onProgress) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [last, begun] = ["", ""];
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith('{"progress"')) onProgress?.(JSON.parse(line).progress);
      else last = line;
    }
  }
  return last;
}
