// The page's programs, tasks and prose, and the one Python that serves them.
import { all, element, one, say } from "./dom.js";
import { pageData } from "./downloads.js";
import { Edits } from "./edits.js";
import { Program } from "./program.js";
import { proseOf } from "./prose.js";
import { Python } from "./python.js";

/** @import { Point } from "./block.js" */
/** @import { PageData } from "../types/page-data.js" */
/** @import { Sweep } from "./sweep.js" */
/** @import { Run } from "./run.js" */

/** @type {WeakMap<HTMLElement, Promise<Page>>} By <body>, which the preview swaps. */
const pages = new WeakMap();
const python = new Python();

export class Page {
  /** @type {Run | null} */
  running = null;
  python = python;

  /**
   * @param {PageData} data
   * @param {Sweep[]} sweeps
   */
  constructor(data, sweeps) {
    this.data = data;
    if (data.setup) python.setUp(data.setup);
    /** @type {(Program | null)[]} */
    this.programs = data.programs.map((each, index) => each && new Program(this, `_p${index}`, each));
    /** @type {(Program | null)[]} */
    const tasks = data.tasks.map((each, index) => each && new Program(this, `_t${index}`, each));
    const runnable = [...this.programs, ...tasks].filter((each) => each !== null);
    this.blocks = runnable.flatMap((program) => program.blocks);
    this.prose = proseOf(data);
    this.prose.programs = this.programs;
    this.edits = new Edits(this.blocks);
    for (const sweep of sweeps) sweep.join(this.programs);
    this.edits.restore();
    for (const program of runnable) program.showButtons();
  }
}

/** A page without controls does not load their script. */
const sweeps = async () => (all("#_sweeps").length ? (await import("./controls.js")).sweepsOfPage() : []);

export function open() {
  const { body } = document;
  const page = pages.get(body) ?? Promise.all([pageData(), sweeps()]).then((parts) => new Page(...parts));
  pages.set(body, page);
  page.catch(() => pages.delete(body));
  return page;
}

/**
 * @param {HTMLElement} node A block.
 * @param {string} name One of its buttons.
 * @param {Point} [point] Where its code was clicked.
 */
export async function press(node, name, point) {
  node.querySelector(".status.unreachable")?.remove();
  const page = await open().catch(() => null);
  const block = page?.blocks.find((each) => each.node === node);
  if (!page || !block) {
    const text = say("The program could not be downloaded. Check your connection, or reload the page.");
    return one(".code", node).append(element("p", { className: "status unreachable", role: "alert" }, text));
  }
  const { program } = block;
  /** @type {Record<string, () => Promise<void> | void>} */
  const actions = {
    Run: () => program.run(block),
    Check: () => program.run(block, true),
    "Another robot": () => program.runOnNextSeed(block),
    "Another seed": () => program.runOnNextSeed(block),
    Stop: () => page.running?.stop(),
    Edit: () => block.edit(point).then(() => page.python.warmUp()),
    Reset: () => program.reset(block),
    "Undo reset": () => program.undoReset(block),
  };
  await actions[name]();
}
