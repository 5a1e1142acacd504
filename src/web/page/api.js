// Questions to the server, which has all the rules.

import { notify } from "./notice.js";

const BODY_BYTES = 8 * 2 ** 20;
/** As JSON, a text may take twice its size. */
export const FILE_BYTES = BODY_BYTES / 2;
const RETRY_MS = 1000;

const AWAY =
  `The server does not answer. Run sitcalc serve again with --port ${location.port}, and open the address that ` +
  "it prints. Until then this browser keeps your work.";
const NO_SECRET =
  "This page lacks the secret of the server that is running, so it cannot read or save files on disk. Open the " +
  "whole address that sitcalc serve printed. This browser keeps your work, and has it there too if the port is the same.";
const FORBIDDEN = 403;

/** The secret is the page's path, so every request carries it. A server that is started again has another. */
let isSecretValid = true;
let withdrawAway = () => {};
if (location.pathname === "/") loseSecret();

export function hasSecret() {
  return isSecretValid;
}

function loseSecret() {
  if (isSecretValid) notify(NO_SECRET);
  isSecretValid = false;
}

/** The server is away, or refuses the page's secret. A notice has said so. */
export class Unreachable extends Error {}

/** A mistake in the user's text, as against a limit or a fault. */
export class Mistake extends Error {
  /** @param {{ error: string, mistake: { message: string } }} answer */
  constructor({ error, mistake }) {
    super(error);
    /** Without its place. */
    this.sentence = mistake.message;
  }
}

/**
 * For `catch`: gives null for a mistake in the user's text, and throws any other error again.
 * @param {unknown} error
 */
export function nullIfMistake(error) {
  if (error instanceof Mistake) return null;
  throw error;
}

/**
 * Throws an error whose message is for the user. While the server is away, it waits.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route][0]} request
 * @param {AbortSignal} [signal] Aborting ends the work on the server too.
 * @param {(positions: number) => void} [onProgress]
 * @returns {Promise<Routes[Route][1]>}
 */
export async function ask(route, request, signal, onProgress) {
  for (;;) {
    try {
      return await askOnce(route, request, signal, onProgress);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * As `ask`, but it does not wait for the server.
 * @type {typeof ask}
 */
export const askOnce = async (route, request, signal, onProgress) => {
  const body = request instanceof Blob ? request : new TextEncoder().encode(JSON.stringify(request));
  if ((body instanceof Blob ? body.size : body.length) > BODY_BYTES) {
    throw new Error(
      `That is more than the ${BODY_BYTES >> 20} MB that a request may have. The command line takes more.`,
    );
  }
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
  const answer = JSON.parse(line);
  if (answer.error) throw answer.mistake ? new Mistake(answer) : new Error(answer.error);
  return answer;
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
