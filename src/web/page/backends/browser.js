// The back end of the static workbench: requests go to Web Workers, which run the routes as WebAssembly.

import { messageOf } from "../jobs.js";
import { notify } from "../notice.js";

/** Work that nobody wants any more may go on so long, since most of it ends sooner than a new worker starts. */
const GRACE_MS = 100;
/** As in src/web/routes/mod.rs. */
const HEAVY_ROUTES = ["solve", "draw"];
const MOST_IDLE_WORKERS = 3;
/** A module's memory never shrinks, so a worker that has grown past this is ended. */
const MOST_KEPT_MEGABYTES = 128;
const SLOW_LOAD_MS = 500;
const TOO_DEEP =
  "this needs deeper recursion than a browser allows; the command line has no such limit, and neither has sitcalc serve";
const WORKER_SCRIPT = new URL("worker.js", import.meta.url).href;

/** The page's address without anything that others must not see. */
export const PUBLIC_ADDRESS = location.origin + location.pathname;

/** @type {Map<string, Promise<WebAssembly.Module>>} By file. */
const modules = new Map();
/** @type {Worker[]} */
const idle = [];
/** The content security policy takes a worker's address only from this. */
const scripts = self.trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER_SCRIPT });

/** Whether the page may ask for the routes that read and write the disk. */
export function reachesDisk() {
  return false;
}

/** @type {Exchange} */
export const exchange = async (route, body, signal, onProgress) => {
  const file = HEAVY_ROUTES.includes(route) ? "heavy.wasm" : "core.wasm";
  const module = await compiled(file);
  signal?.throwIfAborted();
  const worker = idle.pop() ?? startWorker();
  worker.postMessage({ file, module, route, body }, [body.buffer]);
  return supervise(worker, signal, onProgress);
};

/**
 * Waits for a worker's answer. Ends the worker if it runs out of time, breaks down or is abandoned.
 * @param {Worker} worker
 * @param {AbortSignal} [signal]
 * @param {(positions: number) => void} [onProgress]
 * @returns {Promise<string>}
 */
function supervise(worker, signal, onProgress) {
  return new Promise((resolve, reject) => {
    let answer = "";
    /** @type {number[]} */
    const timers = [];
    const release = () => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", abandon);
      worker.onmessage = worker.onerror = null;
    };
    const fail = (/** @type {string} */ message) => {
      release();
      worker.terminate();
      reject(new Error(message));
    };
    const abandon = () => {
      reject(signal?.reason);
      timers.push(setTimeout(fail, GRACE_MS));
    };
    const read = (/** @type {string} */ line) => {
      if (line.startsWith('{"limit"')) {
        const { milliseconds, message } = JSON.parse(line).limit;
        timers.push(setTimeout(fail, milliseconds, message));
      } else if (line.startsWith('{"progress"')) onProgress?.(JSON.parse(line).progress);
      else answer = line;
    };
    signal?.addEventListener("abort", abandon);
    worker.onerror = () => fail("the page cannot start its worker");
    worker.onmessage = (/** @type {MessageEvent<WorkerReport>} */ { data }) => {
      if ("line" in data) return read(data.line);
      // A panic has sent its cause as the answer.
      if (data.thrown && !answer) return fail(explanation(data.thrown, data.megabytes));
      release();
      const isFit = !data.thrown && data.megabytes <= MOST_KEPT_MEGABYTES;
      if (isFit && idle.length < MOST_IDLE_WORKERS) idle.push(worker);
      else worker.terminate();
      resolve(answer);
    };
  });
}

/**
 * Why a module broke down, for the user. Each browser has its own words for these errors.
 * @param {string} thrown
 * @param {number} megabytes
 */
function explanation(thrown, megabytes) {
  // The stack for data ends at the edge of the memory.
  if (/call stack|recursion|out of bounds/i.test(thrown)) return TOO_DEEP;
  // Rust executes `unreachable` where an allocation fails.
  if (/unreachable|memory/i.test(thrown)) {
    return `the memory ran out at ${megabytes} MB; the command line can be given more`;
  }
  return `the workbench has broken down, so reload the page (${thrown})`;
}

function startWorker() {
  const worker = new Worker(scripts?.createScriptURL("") ?? WORKER_SCRIPT);
  worker.addEventListener("error", (event) => {
    // The request that has a broken worker reports it. One that is idle must get none, since it would never answer.
    event.preventDefault();
    if (idle.includes(worker)) idle.splice(idle.indexOf(worker), 1);
  });
  return worker;
}

/**
 * A module is loaded once, when it is first needed. If that fails, the next request tries again.
 * @param {string} file
 */
function compiled(file) {
  const module = modules.get(file) ?? load(file);
  modules.set(file, module);
  return module;
}

/** @param {string} file */
async function load(file) {
  let withdraw = () => {};
  const timer = setTimeout(() => (withdraw = notify("Loading…")), SLOW_LOAD_MS);
  try {
    const response = await fetch(file);
    if (!response.ok) throw new Error(`the host answers with status ${response.status}`);
    // Not every host knows this media type.
    const headers = { "Content-Type": "application/wasm" };
    return await WebAssembly.compileStreaming(new Response(response.body, { headers }));
  } catch (cause) {
    modules.delete(file);
    throw new Error(`${file} cannot be loaded: ${messageOf(cause)}`, { cause });
  } finally {
    clearTimeout(timer);
    withdraw();
  }
}

// A failure is told by the first request, which tries again.
compiled("core.wasm").catch(() => {});
// These start while the module loads: one for moves, and one for the first check.
idle.push(startWorker(), startWorker());
