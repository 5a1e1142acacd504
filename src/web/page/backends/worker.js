// Answers one request after another with a WebAssembly module. src/web/browser.rs is the other side of this.

const LINE_FEED = 10;

/** @typedef {{ answer_request: () => void, do_work: (address: number) => void, memory: WebAssembly.Memory }} Exports */
/** @typedef {{ answer: () => void, memory: WebAssembly.Memory }} Core */

/** @type {Map<string, Core>} By file. */
const cores = new Map();
let request = new Uint8Array();
let bytesRead = 0;
let line = new Uint8Array(2 ** 16);
let lineLength = 0;

const imports = {
  milliseconds: () => performance.now(),
  read_byte: () => (bytesRead < request.length ? request[bytesRead++] : -1),
  write_byte(/** @type {number} */ byte) {
    if (byte === LINE_FEED) {
      report({ line: new TextDecoder().decode(line.subarray(0, lineLength)) });
      lineLength = 0;
      return;
    }
    if (lineLength === line.length) line = joined(line, line);
    line[lineLength++] = byte;
  },
};

/** @param {WorkerReport} news */
function report(news) {
  postMessage(news);
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second
 */
function joined(first, second) {
  const whole = new Uint8Array(first.length + second.length);
  whole.set(first);
  whole.set(second, first.length);
  return whole;
}

/**
 * A function of a module, which then runs on a stack of its own if the browser has JavaScript Promise Integration.
 * @template {(address: number) => void} Exported
 * @param {Exported} exported
 */
function withOwnStack(exported) {
  return WebAssembly.promising?.(exported) ?? exported;
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Core>}
 */
async function instantiate(module) {
  const { Suspending } = WebAssembly;
  const stacks = {
    has_more_stacks: () => Boolean(Suspending),
    on_new_stack: Suspending
      ? new Suspending((address) => Promise.resolve(address).then(doWork))
      : (/** @type {number} */ address) => doWork(address),
  };
  const { exports } = await WebAssembly.instantiate(module, { worker: { ...imports, ...stacks } });
  const { answer_request, do_work, memory } = /** @type {Exports} */ (exports);
  const doWork = withOwnStack(do_work);
  return { answer: withOwnStack(answer_request), memory };
}

/** @param {MessageEvent<{ file: string, module: WebAssembly.Module, route: string, body: Uint8Array }>} event */
onmessage = async ({ data: { file, module, route, body } }) => {
  request = joined(new TextEncoder().encode(`${route}\n`), body);
  bytesRead = lineLength = 0;
  let thrown = null;
  try {
    if (!cores.has(file)) cores.set(file, await instantiate(module));
    await cores.get(file)?.answer();
  } catch (error) {
    thrown = String(error);
  }
  report({ thrown, megabytes: Math.round((cores.get(file)?.memory.buffer.byteLength ?? 0) / 2 ** 20) });
};
