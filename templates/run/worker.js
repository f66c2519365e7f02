// Python, off the page's thread. All that it does is in lessonbake/in_browser; this gives it its Bridge.

/** @import { Lockfile, PyodideAPI, PyodideConfig } from "pyodide" */
/** @import { FromWorker, Request, ToWorker } from "../types/messages.js" */
/** @import { Setup } from "../types/page-data.js" */
/**
 * With the parts that Pyodide does not declare, because they are private.
 *
 * @typedef {PyodideAPI & {
 *   FS: { streams: (FS.FSStream | null)[] },
 *   _module: { _sbrk: (increase: number) => number, HEAPU8: Uint8Array },
 *   _api: { sitePackages: string },
 * }} Pyodide
 */
/**
 * The module lessonbake.in_browser.requests. A request goes to it as JSON.
 *
 * @typedef {{ with_packages: (request: string) => string, handle: (own: typeof bridge, request: string) => void }} Requests
 */

const PROJECT = "/project";
const ENVIRONMENT = { PYTHONHASHSEED: "0", PYTHONUNBUFFERED: "1", MPLBACKEND: "agg", COLUMNS: "80", LINES: "24" };
const MESSAGES_AT_ONCE = 20_000; // after this many, printed text is sent in batches
const BATCH_MILLISECONDS = 30;

/** @type {Setup} */
let setup;
/** @type {Pyodide} */
let pyodide;
/** @type {Promise<Requests> | undefined} */
let starting;
/** @type {[path: string, contents: Uint8Array][]} The page's helpers and data. */
let files;
/** @type {string[]} What the root folder held before any program ran. */
let atTheTop;

/**
 * @param {FromWorker} message
 * @param {Transferable[]} handedOver
 */
const send = (message, handedOver = []) => postMessage(message, handedOver);

/**
 * The page downloads, because it outlives this worker.
 *
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Blob>}
 */
const download = (url, options) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    send({ type: "download", url, options, port: port2 }, [port2]);
  });

self.fetch = async (address, { integrity } = {}) => {
  const url = String(address);
  const headers = url.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : undefined;
  return new Response(await download(url, { integrity }), { headers });
};

/** @param {string} url */
async function importFrom(url) {
  return import(URL.createObjectURL(new Blob([await download(url)], { type: "text/javascript" })));
}

const decoder = new TextDecoder();
const nothingPrinted = () => ({ text: "", unsent: "", bytes: 0, messages: 0, sentAt: 0, isStreamed: false });
let printed = nothingPrinted();

/** @param {Uint8Array} buffer */
function write(buffer) {
  const text = decoder.decode(buffer, { stream: true });
  printed.bytes += buffer.length;
  if (printed.bytes > setup.most_printed) {
    if (printed.bytes - buffer.length <= setup.most_printed) send({ type: "flooded" });
    return buffer.length;
  }
  printed.text += text;
  if (printed.isStreamed) printed.unsent += text;
  if (!printed.unsent) return buffer.length;
  if (printed.messages++ < MESSAGES_AT_ONCE || performance.now() > printed.sentAt + BATCH_MILLISECONDS) {
    send({ type: "printing", text: printed.unsent });
    printed.unsent = "";
    printed.sentAt = performance.now();
  }
  return buffer.length;
}

/** @type {Uint8Array[]} Of Python's memory: one for each depth of fork, reused. */
const copies = [];
let depth = 0;

/**
 * A process has fork. Here, Python's state is the WebAssembly memory below the allocator's break: copying that back
 * undoes whatever was done since, in a few milliseconds. Compiled packages are all linked before any copy is taken.
 *
 * @param {() => string} work
 */
function fork(work) {
  const { _module: wasm, FS } = pyodide;
  const [size, folder, streams] = [wasm._sbrk(0) >>> 0, FS.cwd(), [...FS.streams]];
  if (!(copies[depth]?.length >= size)) copies[depth] = new Uint8Array(Math.ceil(size * 1.25));
  const copy = copies[depth++].subarray(0, size);
  copy.set(wasm.HEAPU8.subarray(0, size));
  let answer;
  try {
    answer = work();
  } catch (error) {
    return crashed(error); // Pyodide reports a fatal error to the innermost call alone
  }
  wasm.HEAPU8.set(copy);
  depth--;
  for (const stream of FS.streams) if (stream && !streams.includes(stream)) FS.close(stream);
  for (const [fd, stream] of streams.entries()) if (stream) FS.streams[fd] = Object.assign(stream, { fd });
  FS.chdir(folder);
  return answer;
}

/** @param {unknown} error */
function crashed(error) {
  console.warn(error);
  send({ type: "crashed" });
}

/**
 * @param {string} folder
 * @param {[path: string, contents: string | Uint8Array][]} contents
 */
function writeFiles(folder, contents) {
  for (const [name, data] of contents) {
    pyodide.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${folder}/${name}`, data);
  }
}

/** @param {string} folder */
function empty(folder, kept = [".", ".."]) {
  const { FS } = pyodide;
  FS.mkdirTree(folder);
  for (const name of FS.readdir(folder)) {
    if (kept.includes(name)) continue;
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.lstat(path).mode)) {
      empty(path);
      FS.rmdir(path);
    } else {
      FS.unlink(path);
    }
  }
}

const LOOKS_AT_CLOCK = 50; // once in this many times that Python asks for a signal

/**
 * Python keeps reading its interrupt buffer as it runs. With no other thread to write to one, this works out its own.
 *
 * @param {number} signal Or 0, for none.
 * @param {number} seconds
 */
function signalAfter(signal, seconds) {
  let [due, asked] = [performance.now() + seconds * 1000, 0];
  const buffer = {
    get 0() {
      if (++asked % LOOKS_AT_CLOCK || performance.now() < due) return 0;
      due = Infinity;
      return signal;
    },
    set 0(_) {},
  };
  pyodide.setInterruptBuffer(/** @type {any} */ (signal ? buffer : new Int32Array(1)));
}

const bridge = {
  fork,
  signal_after: signalAfter,
  /** @param {string} reply As JSON. */
  post: (reply) => send(JSON.parse(reply)),
  /** @param {boolean} isOn */
  stream(isOn) {
    printed.isStreamed = isOn;
  },
  take_printed() {
    const { text } = printed;
    printed.text = printed.unsent = "";
    return text;
  },
  restore_files() {
    empty("/", atTheTop);
    empty("/tmp");
    empty("/home/pyodide");
    writeFiles(PROJECT, files);
    printed = nothingPrinted();
  },
};

/** @returns {Promise<Requests>} */
async function start() {
  /** @type {Promise<Record<string, string>>} */
  const runtime = download(setup.runtime).then(async (blob) => JSON.parse(await blob.text()));
  /** @type {[typeof import("pyodide"), { default: PyodideConfig["createPyodideModule"] }]} */
  const [{ loadPyodide }, wasm] = await Promise.all([
    importFrom(`${setup.pyodide}pyodide.mjs`),
    importFrom(`${setup.pyodide}pyodide.asm.mjs`),
  ]);
  const options = {
    indexURL: setup.pyodide,
    lockFileContents: await lockFile(),
    packageBaseUrl: setup.distribution ?? setup.pyodide,
    createPyodideModule: wasm.default,
    env: ENVIRONMENT,
    jsglobals: {},
  };
  pyodide = /** @type {Pyodide} */ (await loadPyodide(options));
  // WebKit ends a worker only when it next runs JavaScript. With a buffer to watch, an endless loop in Python does.
  pyodide.setInterruptBuffer(new Int32Array(1));
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.FS.chdir("/");
  writeFiles(pyodide._api.sitePackages, Object.entries(await runtime));
  pyodide.runPython("import sys; sys.path.remove(''); sys.dont_write_bytecode = True");
  const requests = pyodide.pyimport("lessonbake.in_browser.requests");
  atTheTop = pyodide.FS.readdir("/");
  return requests;
}

/** The distribution's packages, without its matplotlib, which would otherwise come with others and displace ours. */
async function lockFile() {
  /** @type {Lockfile} */
  const lock = JSON.parse(await (await download(`${setup.pyodide}pyodide-lock.json`)).text());
  delete lock.packages.matplotlib;
  for (const each of Object.values(lock.packages)) each.depends = each.depends.filter((name) => name !== "matplotlib");
  return lock;
}

/** @type {Set<string>} */
const unpacked = new Set();

/**
 * Each bundle has a folder of its own, so that two versions of a package are never mixed.
 *
 * @param {string} url
 */
async function unpack(url) {
  if (unpacked.has(url)) return;
  const extractDir = `/lib/bundles/${unpacked.add(url).size}/site-packages`;
  pyodide.unpackArchive(await (await download(url)).arrayBuffer(), "xztar", { extractDir });
  pyodide.runPython(`import sys; sys.path.insert(0, "${extractDir}")`);
}

/** @param {Request} request */
async function loadPackages({ packages }) {
  const [names, hosted] = [new Set(packages), new Map(Object.entries(setup.packages))];
  for (const name of names) for (const other of hosted.get(name)?.needs ?? []) names.add(other);
  const urls = [...new Set([...names].flatMap((name) => hosted.get(name)?.file ?? []))];
  for (const url of urls) download(url); // all at once
  const quietly = { messageCallback() {} };
  if (setup.distribution) {
    if (names.has("matplotlib")) names.add("PIL"); // which reads picture files for it
    const imports = [...names].filter((name) => !hosted.has(name)).map((name) => `import ${name}\n`);
    await pyodide.loadPackagesFromImports(imports.join(""), quietly);
  }
  for (const url of urls) await (url.endsWith(".whl") ? pyodide.loadPackage(url, quietly) : unpack(url));
}

/** @returns {Promise<typeof files>} */
function readFiles() {
  return Promise.all(
    Object.entries(setup.files).map(async ([path, url]) => {
      const blob = await download(url, { cache: "no-cache" });
      return [path, new Uint8Array(await blob.arrayBuffer())];
    }),
  );
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data: message }) => {
  try {
    setup = message.setup;
    starting ??= start();
    const requests = await starting;
    if (message.type === "start") return;
    files = await readFiles();
    const request = requests.with_packages(JSON.stringify(message.request));
    await loadPackages(JSON.parse(request));
    requests.handle(bridge, request);
    send({ type: "done" });
  } catch (error) {
    crashed(error);
  }
};
