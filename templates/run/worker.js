// Python, off the page's thread. All that it does is in lessonbake/runtime/tab; this gives it its Bridge.

const PROJECT = "/project";
const ENVIRONMENT = { PYTHONHASHSEED: "0", PYTHONUNBUFFERED: "1", MPLBACKEND: "agg", COLUMNS: "80", LINES: "24" };
const MESSAGES_AT_ONCE = 20_000; // after this many, printed text is sent in batches
const BATCH_MILLISECONDS = 30;

let kit, pyodide, requests, files, ready, atTheTop;

// The page downloads, because it outlives this worker.
const download = (url, options) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    postMessage({ type: "download", url: String(url), options, port: port2 }, [port2]);
  });
self.fetch = async (url, { integrity } = {}) => {
  const headers = String(url).endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
  return new Response(await download(url, { integrity }), { headers });
};

async function importFrom(url) {
  return import(URL.createObjectURL(new Blob([await download(url)], { type: "text/javascript" })));
}

const printed = {
  decoder: new TextDecoder(),
  reset(isStreamed) {
    Object.assign(this, { text: "", unsent: "", bytes: 0, messages: 0, sentAt: 0, isStreamed });
  },
  write(buffer) {
    const text = printed.decoder.decode(buffer, { stream: true });
    if ((printed.bytes += buffer.length) > kit.most_printed) {
      if (printed.bytes - buffer.length <= kit.most_printed) postMessage({ type: "flooded" });
      return buffer.length;
    }
    printed.text += text;
    if (printed.isStreamed) printed.unsent += text;
    if (printed.unsent && (printed.messages++ < MESSAGES_AT_ONCE || performance.now() > printed.sentAt + BATCH_MILLISECONDS)) {
      postMessage({ type: "printing", text: printed.unsent });
      Object.assign(printed, { unsent: "", sentAt: performance.now() });
    }
    return buffer.length;
  },
};

// A process has fork. Here, Python's state is the WebAssembly memory below the allocator's break: copying that back
// undoes whatever was done since, in a few milliseconds. Compiled packages are all linked before any copy is taken.
const copies = []; // one for each depth of fork, reused
let depth = 0;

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
  streams.forEach((stream, fd) => stream && (FS.streams[fd] = Object.assign(stream, { fd })));
  FS.chdir(folder);
  return answer;
}

function crashed(error) {
  console.warn(error);
  postMessage({ type: "crashed" });
}

function writeFiles(folder, contents) {
  for (const [name, data] of contents) {
    pyodide.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${folder}/${name}`, data);
  }
}

function empty(folder, kept = [".", ".."]) {
  const { FS } = pyodide;
  FS.mkdirTree(folder);
  for (const name of FS.readdir(folder).filter((name) => !kept.includes(name))) {
    const path = `${folder}/${name}`;
    if (!FS.isDir(FS.lstat(path).mode)) FS.unlink(path);
    else empty(path), FS.rmdir(path);
  }
}

const bridge = {
  fork,
  post: (message) => postMessage(JSON.parse(message)),
  stream: (isOn) => void (printed.isStreamed = isOn),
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
    printed.reset(false);
  },
};

async function start() {
  const runtime = download(kit.runtime).then(async (blob) => JSON.parse(await blob.text()));
  const [loader, wasm] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importFrom(kit.pyodide + name)));
  pyodide = await loader.loadPyodide({ indexURL: kit.pyodide, createPyodideModule: wasm.default, env: ENVIRONMENT, jsglobals: {} });
  printed.reset(false);
  pyodide.setStdout({ write: printed.write });
  pyodide.setStderr({ write: printed.write });
  pyodide.FS.chdir("/");
  writeFiles(pyodide._api.sitePackages, Object.entries(await runtime));
  pyodide.runPython("import sys; sys.path.remove(''); sys.dont_write_bytecode = True");
  requests = pyodide.pyimport("lessonbake.runtime.tab.requests");
  atTheTop = pyodide.FS.readdir("/");
}

async function loadPackages(names) {
  const quietly = { messageCallback() {} };
  const wheels = names.filter((name) => Object.hasOwn(kit.wheels, name));
  if (wheels.length) await pyodide.loadPackage(wheels.map((name) => kit.wheels[name]), quietly);
  if (kit.is_distribution) await pyodide.loadPackagesFromImports(names.map((name) => `import ${name}\n`).join(""), quietly);
}

async function readFiles(addresses) {
  const read = async ([name, url]) => [name, new Uint8Array(await (await download(url, { cache: "no-cache" })).arrayBuffer())];
  return Promise.all(Object.entries(addresses).map(read));
}

onmessage = async ({ data }) => {
  try {
    kit = data.kit;
    await (ready ??= start());
    if (!data.request) return;
    files = await readFiles(kit.files);
    const request = requests.with_packages(JSON.stringify(data.request));
    await loadPackages(JSON.parse(request).packages);
    requests.handle(bridge, request);
    postMessage({ type: "done" });
  } catch (error) {
    crashed(error);
  }
};
