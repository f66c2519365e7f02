// A program or a task's program: its blocks, what the reader last ran, and Reset.
import { Block } from "./block.js";
import { say } from "./dom.js";
import { Outputs } from "./outputs.js";
import { Run } from "./run.js";

const IMPORTED = /^[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))/gm;
const SEEDS = 2 ** 32;

export class Program {
  ran = null; // the Edit of the last run, unless that was as published
  #hasRun = false;
  #beforeReset = null;

  /** `id` starts those of its blocks. A task's data has `mark`, and only its last step is the reader's. */
  constructor(page, id, data) {
    Object.assign(this, { page, id, data, isTask: "mark" in data, seed: data.job.seed });
    const nodes = [...document.querySelectorAll(`.block[id^="${id}-"]`)];
    const stepOf = (node) => (this.isTask ? data.job.steps.length - 1 : Number(node.id.split("-")[1]));
    const hasCode = (node) => node.querySelector(":scope > .code");
    this.blocks = nodes.filter(hasCode).map((node) => new Block(node, this, stepOf(node)));
    this.unrun = nodes.filter((node) => !hasCode(node)).map((node) => new Outputs(node)); // of hidden blocks
  }

  blockAt(step) {
    return this.blocks.find((block) => block.step === step);
  }

  /** What Python needs to run it as it stands. */
  get edit() {
    const { steps } = this.data.job;
    const codes = steps.map(({ code }, step) => this.blockAt(step)?.code ?? code);
    return { codes, inputs: steps.map(({ input }) => input), seed: this.seed };
  }

  isAsPublished({ codes, inputs, seed }) {
    const isSame = ({ code, input }, step) => code === codes[step] && input === inputs[step];
    return seed === this.data.job.seed && this.data.job.steps.every(isSame) && !this.data.volatile;
  }

  /** Those that it needs as published, and whatever an edit imports. */
  packagesFor(edit) {
    const lines = [...(edit?.codes ?? []).join("\n").matchAll(IMPORTED)];
    const names = lines.flatMap(([, from, names]) => (from ?? names).split(",").map((each) => each.match(/[a-z_]\w*/i)?.[0]));
    return [...this.data.packages, ...names.filter(Boolean)];
  }

  run(block, isCheck = false) {
    this.#hasRun = true;
    this.#showButtons();
    return new Run(this, block, isCheck).start();
  }

  runOnAnotherRobot(block) {
    this.seed = (this.seed + 1) % SEEDS;
    return this.run(block);
  }

  edited(block) {
    if (this.blocks.some((each) => each.isEdited)) this.#beforeReset = null;
    const isSaved = this.page.edits.save(block);
    if (!isSaved) block.tell(say("This browser will not save your edit. Download it to keep it."), "bad");
    else if (!this.page.running) block.tell(block.isEdited ? say("Edited. Press Run to see what it does.") : "");
    this.#showButtons();
  }

  async reset(block) {
    if (this.page.running?.program === this) await this.page.running.stop();
    const codes = this.blocks.map((each) => each.code);
    const wasEdited = this.blocks.some((each) => each.isEdited);
    for (const each of this.blocks) {
      each.setCode(each.original);
      each.markFault(0);
      each.outputs.restore();
      each.tell();
    }
    for (const outputs of this.unrun) outputs.isOriginal = false;
    [this.ran, this.seed, this.#hasRun] = [null, this.data.job.seed, false];
    this.#beforeReset = wasEdited ? codes : null;
    this.page.prose.outdate(this);
    this.#showButtons();
    if (wasEdited) block.button("Undo reset").focus({ preventScroll: true });
  }

  undoReset() {
    const codes = this.#beforeReset;
    this.blocks.forEach((block, index) => block.setCode(codes[index]));
  }

  #showButtons() {
    for (const block of this.blocks) {
      block.showButton("Undo reset", this.#beforeReset);
      block.showButton("Reset", this.#hasRun || this.blocks.some((each) => each.isEdited));
    }
  }
}
