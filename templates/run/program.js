// A program or a task's program: its blocks, what the reader last ran, and Reset.
import { Block } from "./block.js";
import { all, say } from "./dom.js";
import { Outputs } from "./outputs.js";
import { Run } from "./run.js";

/** @import { Page } from "./page.js" */
/** @import { Edit, ProgramData, TaskData } from "../types/page-data.js" */
/** @import { Sweep } from "./sweep.js" */
/** @typedef {{ edit: Edit, isFinished: boolean }} EditedRun */

const SEEDS = 2 ** 32;

export class Program {
  /** @type {EditedRun | null} The last run, unless that was as published. */
  editedRun = null;
  hasUsedChance = false; // as a helper or a package may, unseen in the code
  #hasRun = false;
  /** @type {Sweep | null} That of its controls. */
  sweep = null;

  /**
   * @param {Page} page
   * @param {string} id Which starts those of its blocks.
   * @param {ProgramData | TaskData} data
   */
  constructor(page, id, data) {
    this.page = page;
    this.data = data;
    /** Of a task's blocks, only the last is the reader's. */
    this.task = "mark" in data ? data : null;
    this.seed = data.job.seed;
    this.originalCode = data.job.blocks.map((block) => block.code).join("");
    /** @type {Block[]} */
    this.blocks = [];
    /** @type {Outputs[]} */
    this.outputsOfHiddenBlocks = [];
    /** @type {Map<HTMLElement, Outputs>} By block, shown or hidden. */
    this.outputs = new Map();
    for (const node of all(`.block[id^="${id}-"]`)) {
      const index = this.task ? data.job.blocks.length - 1 : Number(node.id.split("-")[1]);
      const block = node.querySelector(":scope > .code") && new Block(node, this, index);
      const outputs = block?.outputs ?? new Outputs(node);
      this.outputs.set(node, outputs);
      if (block) this.blocks.push(block);
      else this.outputsOfHiddenBlocks.push(outputs);
    }
  }

  /** @param {number | string} source A block's index. Anything else, such as a helper's name, finds none. */
  blockAt(source) {
    return this.blocks.find((block) => block.index === source);
  }

  /**
   * What Python needs to run it as it stands.
   *
   * @returns {Edit}
   */
  get edit() {
    const { blocks } = this.data.job;
    const codes = blocks.map(({ code }, index) => this.blockAt(index)?.code ?? code);
    return { codes, inputs: blocks.map(({ input }) => input), seed: this.seed };
  }

  /** @param {Edit} edit */
  isAsPublished({ codes, inputs, seed }) {
    const { data } = this;
    const isSame = data.job.blocks.every(({ code, input }, index) => code === codes[index] && input === inputs[index]);
    return isSame && seed === data.job.seed && !("volatile" in data && data.volatile);
  }

  /** @param {Block} block */
  run(block, isCheck = false, isForControls = false) {
    this.#hasRun = true;
    this.showButtons();
    if (!isForControls) this.sweep?.showValuesOf(this);
    return new Run(block, isCheck).start();
  }

  /** @param {Block} block */
  runOnNextSeed(block) {
    this.seed = (this.seed + 1) % SEEDS;
    return this.run(block);
  }

  /** @param {Block} block */
  edited(block) {
    const isSaved = this.page.edits.save(block);
    if (this.page.running?.program !== this) this.markOutdated(block);
    if (!isSaved) block.showStatus(say("This browser will not save your edit. Download it to keep it."), "bad");
    this.showButtons();
  }

  /**
   * Every output from the first block whose code has changed since it ran.
   *
   * @param {Block} [edited]
   */
  markOutdated(edited) {
    let isOutdated = false;
    for (const block of this.blocks) {
      const hasChanged = block.code !== block.lastRun;
      isOutdated ||= hasChanged;
      block.outputs.isOutdated = isOutdated;
      if (hasChanged) block.showStatus(say("Edited. Press Run to see what it does."));
      else if (isOutdated || block === edited) block.showStatus();
    }
  }

  /** @param {Block} block */
  async reset(block) {
    if (this.page.running?.program === this) await this.page.running.stop();
    const edited = this.blocks.filter((each) => each.isEdited);
    this.page.edits.resets.keep(this.blocks);
    for (const each of this.blocks) each.setCode(each.published);
    this.showPublished();
    this.sweep?.showValuesOf(this);
    if (!edited.length) return;
    this.#report(block, edited, say("Your edit was reset. Undo reset brings it back."), (places) =>
      say("Reset took your edits from these blocks: {blocks} (of {count}). Undo reset brings them back.", places),
    );
    block.focusButton("Undo reset");
  }

  /** Once its code is as published. */
  showPublished() {
    for (const each of this.blocks) {
      each.lastRun = each.published;
      each.markError();
      if (each.node.matches(".ran, [data-original]")) each.outputs.restore();
      each.showStatus();
    }
    for (const outputs of this.outputsOfHiddenBlocks) outputs.isOriginal = false;
    this.editedRun = null;
    this.seed = this.data.job.seed;
    this.#hasRun = false;
    this.page.prose.outdate(this);
    this.markOutdated();
    this.showButtons();
  }

  /** @param {Block} block */
  undoReset(block) {
    const restored = this.page.edits.resets.undo(this.blocks);
    this.#report(block, restored, say("Your edit is back. Press Run to see what it does."), (places) =>
      say("Your edits are back in these blocks: {blocks} (of {count}).", places),
    );
    this.showButtons();
  }

  /**
   * Says what a button did: at each block that it touched, and at the button too, since they may be out of sight.
   *
   * @param {Block} pressed
   * @param {Block[]} touched
   * @param {string} ofOne
   * @param {(places: { blocks: string, count: number }) => string} ofOthers
   */
  #report(pressed, touched, ofOne, ofOthers) {
    for (const block of touched) block.showStatus(ofOne);
    if (touched.every((block) => block === pressed)) return;
    const blocks = touched.map((block) => this.blocks.indexOf(block) + 1).join(", ");
    pressed.showStatus(ofOthers({ blocks, count: this.blocks.length }));
  }

  showButtons() {
    const canUndo = this.page.edits.resets.canUndo(this.blocks);
    const usesChance = this.#hasRun && (this.hasUsedChance || this.edit.codes.some((code) => code.includes("random")));
    for (const block of this.blocks) {
      block.showButton("Undo reset", canUndo);
      block.showButton("Reset", this.#hasRun || this.blocks.some((each) => each.isEdited));
      if (!block.hasRobot) block.showButton("Another seed", usesChance);
    }
  }
}
