// Questions to the back end, which has all the rules.

import { exchange } from "./backend.js";
import { Unreachable } from "./backends/unreachable.js";

const BODY_BYTES = 8 * 2 ** 20;
/** As JSON, a text may take twice its size. */
export const FILE_BYTES = BODY_BYTES / 2;
const RETRY_MS = 1000;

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
 * @param {AbortSignal} [signal] Aborting ends the work too.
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
  const body =
    request instanceof ArrayBuffer
      ? new Uint8Array(request)
      : new TextEncoder().encode(JSON.stringify(request));
  if (body.length > BODY_BYTES) {
    throw new Error(
      `That is more than the ${BODY_BYTES >> 20} MB that a request may have. The command line takes more.`,
    );
  }
  const answer = JSON.parse(await exchange(route, body, signal, onProgress));
  if (answer.error) throw answer.mistake ? new Mistake(answer) : new Error(answer.error);
  return answer;
};
