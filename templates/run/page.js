// The page's programs, tasks and prose, and the one Python that serves them.
import { element, say } from "./dom.js";
import { pageData } from "./downloads.js";
import { Edits } from "./edits.js";
import { Program } from "./program.js";
import { Prose } from "./prose.js";
import { Python } from "./python.js";

const pages = new WeakMap(); // by <body>, which the preview swaps
const python = new Python();

class Page {
  running = null;

  constructor(data) {
    this.data = data;
    this.python = python;
    if (data.kit) python.serve(data.kit);
    const programsOf = (list, letter) => list.map((each, index) => each && new Program(this, `_${letter}${index}`, each));
    this.programs = programsOf(data.programs, "p");
    this.all = [...this.programs, ...programsOf(data.tasks, "t")].filter(Boolean);
    this.prose = new Prose(this);
    this.edits = new Edits(this.all);
    this.edits.restore();
    for (const program of this.all) program.showButtons();
  }
}

export function open() {
  const { body } = document;
  if (!pages.has(body)) pages.set(body, pageData().then((data) => new Page(data)));
  pages.get(body).catch(() => pages.delete(body));
  return pages.get(body);
}

export async function press(node, name, point) {
  node.querySelector(".status.unreachable")?.remove();
  const page = await open().catch(() => null);
  if (!page) {
    const text = say("The program could not be downloaded. Check your connection, or reload the page.");
    return node.querySelector(".code").append(element("p", { className: "status unreachable", role: "alert" }, text));
  }
  const block = page.all.flatMap((program) => program.blocks).find((each) => each.node === node);
  const actions = {
    Run: () => block.owner.run(block),
    Check: () => block.owner.run(block, true),
    "Another robot": () => block.owner.runOnNextSeed(block),
    "Another seed": () => block.owner.runOnNextSeed(block),
    Stop: () => page.running?.stop(),
    Edit: () => block.edit(point).then(() => page.python.warm()),
    Reset: () => block.owner.reset(block),
    "Undo reset": () => block.owner.undoReset(),
  };
  await actions[name]();
}
