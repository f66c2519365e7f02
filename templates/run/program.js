// A program or a task's program: its blocks, what the reader last ran, and Reset.
import { Block } from "./block.js";
import { say } from "./dom.js";
import { Outputs } from "./outputs.js";
import { Run } from "./run.js";

const SEEDS = 2 ** 32;

export class Program {
  ran = null; // the Edit of the last run, unless that was as published; it `isUnfinished` until the run ends
  #hasRun = false;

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

  run(block, isCheck = false) {
    this.#hasRun = true;
    this.showButtons();
    return new Run(this, block, isCheck).start();
  }

  runOnNextSeed(block) {
    this.seed = (this.seed + 1) % SEEDS;
    return this.run(block);
  }

  edited(block) {
    const isSaved = this.page.edits.save(block);
    if (this.page.running?.program !== this) this.markOutdated(block);
    if (!isSaved) block.tell(say("This browser will not save your edit. Download it to keep it."), "bad");
    this.showButtons();
  }

  /** Every output from the first block whose code has changed since it ran. */
  markOutdated(edited) {
    let hasChanged = false;
    for (const block of this.blocks) {
      block.outputs.isOutdated = hasChanged ||= block.code !== block.lastRun;
      if (hasChanged || block === edited) block.tell(block.code === block.lastRun ? "" : say("Edited. Press Run to see what it does."));
    }
  }

  async reset(block) {
    if (this.page.running?.program === this) await this.page.running.stop();
    const wasEdited = this.blocks.some((each) => each.isEdited);
    if (wasEdited) this.page.edits.setAside(this.blocks);
    for (const each of this.blocks) {
      each.lastRun = each.original;
      each.setCode(each.original);
      each.markFault(0);
      each.outputs.restore();
      each.tell();
    }
    for (const outputs of this.unrun) outputs.isOriginal = false;
    [this.ran, this.seed, this.#hasRun] = [null, this.data.job.seed, false];
    this.page.prose.outdate(this);
    this.markOutdated();
    this.showButtons();
    if (wasEdited) block.button("Undo reset").focus({ preventScroll: true });
  }

  /** Whatever has been typed since is set aside in its turn. */
  undoReset() {
    const codes = this.blocks.map((block) => this.page.edits.asideOf(block) ?? block.original);
    this.page.edits.setAside(this.blocks);
    this.blocks.forEach((block, index) => block.setCode(codes[index]));
    this.showButtons();
  }

  showButtons() {
    const canUndo = this.blocks.some((block) => this.page.edits.asideOf(block) !== undefined);
    const usesChance = this.#hasRun && this.edit.codes.some((code) => code.includes("random"));
    for (const block of this.blocks) {
      block.showButton("Undo reset", canUndo);
      block.showButton("Reset", this.#hasRun || this.blocks.some((each) => each.isEdited));
      if (block.button("Another seed")) block.showButton("Another seed", usesChance);
    }
  }
}
