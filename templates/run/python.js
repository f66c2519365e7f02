// The page's end of the worker that runs Python.
import { asScript, download } from "./downloads.js";

const CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];

/** Why a request did not finish: "stopped", "flooded", "crashed" or "unreachable". */
export class Interrupted extends Error {}

export class Python {
  #kit;
  #worker = null; // a promise of one
  #request = null;

  /** `kit` is that of the page's data, and its addresses are from `base`. It keeps its worker if that still serves. */
  serve(kit, base = location) {
    const before = this.#kit;
    const whole = (address) => String(new URL(address, base));
    const all = (addresses) => Object.fromEntries(Object.entries(addresses).map(([name, each]) => [name, whole(each)]));
    this.#kit = { ...kit, pyodide: whole(kit.pyodide), runtime: whole(kit.runtime), wheels: all(kit.wheels), files: all(kit.files) };
    if (this.#request || ["pyodide", "runtime"].some((name) => before?.[name] !== this.#kit[name])) this.stop();
  }

  /** Starts it, if it has not started, so that it is ready sooner. */
  warm() {
    if (this.#worker) return;
    for (const url of [...CORE.map((name) => this.#kit.pyodide + name), this.#kit.runtime]) download(url).catch(() => {});
    const starting = download(new URL("worker.js", import.meta.url)).then((code) => {
      const worker = new Worker(asScript(code), { type: "module" });
      worker.onmessage = ({ data }) => this.#worker === starting && this.#hear(data);
      worker.onerror = () => this.#worker === starting && this.stop("crashed");
      worker.postMessage({ kit: this.#kit });
      return worker;
    });
    starting.catch(() => this.#worker === starting && this.stop("unreachable"));
    this.#worker = starting;
  }

  /** Resolves when Python has dealt with the request. Rejects with Interrupted. */
  ask(request, onMessage) {
    this.warm();
    this.#worker.then((worker) => worker.postMessage({ request, kit: this.#kit }), () => {});
    return new Promise((resolve, reject) => (this.#request = { resolve, reject, onMessage }));
  }

  /** Without special headers, the only way to stop a worker is to end it. */
  stop(reason = "stopped") {
    this.#worker?.then((worker) => worker.terminate(), () => {});
    this.#request?.reject(new Interrupted(reason));
    const wasAsked = this.#request;
    this.#worker = this.#request = null;
    if (wasAsked && reason !== "unreachable") this.warm();
  }

  #hear(message) {
    if (message.type === "download") {
      download(message.url, message.options).then(message.port.postMessage.bind(message.port), () => this.stop("unreachable"));
    } else if (message.type === "flooded" || message.type === "crashed") {
      this.stop(message.type);
    } else if (message.type === "done") {
      this.#request?.resolve();
      this.#request = null;
    } else {
      this.#request?.onMessage(message);
    }
  }
}
