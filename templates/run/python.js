// The page's end of the worker that runs Python.
import { asScript, download, expectDigests } from "./downloads.js";

/** @import { FromWorker, News, Request, ToWorker } from "../types/messages.js" */
/** @import { Setup } from "../types/page-data.js" */
/** @typedef {"stopped" | "late" | "flooded" | "crashed" | "unreachable"} Reason */

const CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];

/** A request did not finish. */
export class Interrupted extends Error {
  /** @param {Reason} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

export class Python {
  /** @type {Setup | null} */
  #setup = null;
  /** @type {Promise<Worker> | null} */
  #worker = null;
  /** @type {{ resolve: () => void, reject: (error: Interrupted) => void, onNews: (news: News) => void } | null} */
  #request = null;
  #soFar = ""; // the replay to show if the request is interrupted

  /**
   * Call it before anything else. It keeps its worker if that still serves.
   *
   * @param {Setup} setup
   * @param {string | URL} base The page that its addresses are from.
   */
  setUp(setup, base = location.href) {
    const before = this.#setup;
    /** @param {string} address */
    const whole = (address) => new URL(address, base).href;
    const files = Object.entries(setup.files).map(([path, address]) => [path, whole(address)]);
    const packages = Object.entries(setup.packages).map(([name, { file, needs }]) => [
      name,
      { file: file && whole(file), needs },
    ]);
    const [pyodide, runtime] = [setup.pyodide, setup.runtime].map(whole);
    this.#setup = {
      ...setup,
      pyodide,
      runtime,
      packages: Object.fromEntries(packages),
      files: Object.fromEntries(files),
    };
    expectDigests(setup.digests);
    if (this.#request || before?.pyodide !== pyodide || before.runtime !== runtime) this.stop();
  }

  /** Starts it, if it has not started, so that it is ready sooner. */
  warmUp() {
    const setup = this.#setup;
    if (this.#worker || !setup) return;
    for (const url of [...CORE.map((name) => setup.pyodide + name), setup.runtime]) download(url).catch(() => {});
    const starting = download(new URL("./worker.js", import.meta.url)).then((code) => {
      const worker = new Worker(asScript(code), { type: "module" });
      worker.onmessage = ({ data }) => this.#worker === starting && this.#receive(data);
      worker.onerror = () => this.#worker === starting && this.stop("crashed");
      return worker;
    });
    starting.catch(() => this.#worker === starting && this.stop("unreachable"));
    this.#worker = starting;
    this.#send({ type: "start", setup });
  }

  /**
   * Resolves when Python has dealt with the request. Rejects with Interrupted.
   *
   * @param {Request} request
   * @param {(news: News) => void} onNews
   * @returns {Promise<void>}
   */
  ask(request, onNews) {
    if (!this.#setup) throw new Error("Python has not been set up");
    this.warmUp();
    this.#send({ type: "request", setup: this.#setup, request });
    return new Promise((resolve, reject) => {
      this.#request = { resolve, reject, onNews };
    });
  }

  /**
   * Without special headers, the only way to stop a worker is to end it.
   *
   * @param {Reason} reason
   */
  stop(reason = "stopped") {
    this.#onceStarted((worker) => worker.terminate());
    if (this.#soFar) this.#request?.onNews({ type: "output", html: this.#soFar, caption: null });
    this.#soFar = "";
    this.#request?.reject(new Interrupted(reason));
    const wasAsked = this.#request;
    this.#worker = this.#request = null;
    if (wasAsked && reason !== "unreachable") this.warmUp();
  }

  /** @param {(worker: Worker) => void} action */
  #onceStarted(action) {
    this.#worker?.then(action, () => {}); // `warmUp` reports a failure
  }

  /** @param {ToWorker} message */
  #send(message) {
    this.#onceStarted((worker) => worker.postMessage(message));
  }

  /** @param {FromWorker} message */
  #receive(message) {
    switch (message.type) {
      case "download":
        download(message.url, message.options).then(
          (blob) => message.port.postMessage(blob),
          () => this.stop("unreachable"),
        );
        break;
      case "flooded":
      case "crashed":
        this.stop(message.type);
        break;
      case "so far":
        this.#soFar = message.html;
        break;
      case "done":
        this.#soFar = "";
        this.#request?.resolve();
        this.#request = null;
        break;
      default:
        this.#request?.onNews(message);
    }
  }
}
