// One press of Run or Check, from asking Python to showing all that it says.
import { element, say } from "./dom.js";
import { keepPass } from "./keeping.js";
import { differsPanel, doubtPanel, errorPanel, inputForm, markPanel } from "./panels.js";
import { Interrupted } from "./python.js";
import { linkTo, watchOutputs } from "./whereabouts.js";

/** @import { Block, Tone } from "./block.js" */
/** @import { Answers, Began, Doubt, Failed, Marked, News, Request } from "../types/messages.js" */
/** @import { EditedRun } from "./program.js" */
/** @import { Reason } from "./python.js" */

const GRACE_MILLISECONDS = 400; // for a run that is under way to end by itself, which saves starting Python again

/** @type {Record<Reason, string>} */
const INTERRUPTIONS = {
  stopped: "Stopped.",
  late: "Stopped.",
  flooded: "Stopped, because it printed too much. Look for a loop that prints without end.",
  crashed: "Python crashed. It may have run out of memory.",
  unreachable: "Python could not be downloaded. Check your connection, and try again.",
};

let runs = 0;

export class Run {
  #pressed;
  #isCheck;
  #edit;
  /** @type {EditedRun | null} */
  #editedRun = null;
  /** @type {Block | undefined} The block whose outputs are arriving. */
  #current;
  /** @type {Set<Block | undefined>} A hidden block is undefined. */
  #reached = new Set();
  /** @type {number | null} The index of the block that is waiting. */
  #wantsInput = null;
  /** @type {[text: string, tone?: Tone] | null} */
  #lastStatus = null;
  /** @type {HTMLElement | undefined} The error, the verdict or the doubt that the reader should see first. */
  #panel;
  #isStopped = false;
  #differs = false; // from what was published, though the reader has changed nothing
  #timer = 0;
  #done = Promise.resolve();
  /** @type {(reply: Answers, mayShow: boolean) => boolean} */
  #takeAnswers = () => true;
  #giveUp = () => {};

  /**
   * @param {Block} pressed
   * @param {boolean} isCheck
   */
  constructor(pressed, isCheck) {
    this.program = pressed.program;
    this.#pressed = pressed;
    this.#isCheck = isCheck;
    this.#edit = this.program.edit;
    // The reader types the input of the block that they ran, if they will see its prompts and it uses input().
    const isSeen = pressed.isEdited || this.program.data.job.blocks[pressed.index].draws;
    if (!isCheck && isSeen && !/^[^#\n]*\bstdin\b/m.test(pressed.code)) this.#edit.inputs[pressed.index] = "";
  }

  async start() {
    const { page } = this.program;
    const previous = page.running;
    page.running = this;
    this.#done = (async () => {
      await previous?.stop(GRACE_MILLISECONDS);
      if (!this.#isStopped) await this.#carryOut();
      if (page.running === this) page.running = null;
    })();
    await this.#done;
  }

  async stop(grace = 0) {
    this.#isStopped = true;
    const timer = setTimeout(() => this.#giveUp(), this.#wantsInput === null ? grace : 0);
    await this.#done;
    clearTimeout(timer);
  }

  async #carryOut() {
    const { program } = this;
    const firstChange = watchOutputs(program);
    for (const block of program.blocks) {
      block.canStop = true;
      block.showStatus();
      block.markError();
    }
    this.#pressed.showStatus(say("Starting Python…"), "busy");
    try {
      await this.#ask();
      while (this.#wantsInput !== null) {
        await this.#takeInput(this.#wantsInput);
        await this.#ask();
      }
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#lastStatus ??= [say(INTERRUPTIONS[error.reason]), error.reason === "stopped" ? "" : "bad"];
    } finally {
      clearTimeout(this.#timer);
      this.#restoreUnreached();
      for (const block of program.blocks) block.canStop = false;
      this.#lastStatus ??= [this.#finished()];
      this.#pressed.showStatus(...this.#lastStatus);
      if (this.#reached.size) {
        program.markOutdated();
        const isNew = program.task || this.#editedRun;
        const result = [this.#panel, isNew && firstChange()].find((each) => each?.isConnected);
        if (result) this.#pressed.showLink(linkTo(result, this.#pressed));
      }
    }
  }

  #finished() {
    if (this.#differs) return say("Finished, but the results differ from the published ones.");
    const { seed } = this.#edit;
    const which = say(this.#pressed.hasRobot ? "This is robot {seed}." : "This is seed {seed}.", { seed });
    return say("Finished.") + (seed === this.program.data.job.seed ? "" : ` ${which}`);
  }

  #ask() {
    const { python } = this.program.page;
    this.#wantsInput = null;
    this.#giveUp = () => python.stop();
    return python.ask(this.#request(), (news) => this.#show(news));
  }

  /** @returns {Request} */
  #request() {
    const { program } = this;
    const { page, task } = program;
    const edit = this.#edit;
    const common = { packages: program.data.packages, prefix: `_run${++runs}-`, csv_label: say("Chart data (CSV)") };
    if (task) return { ...common, type: this.#isCheck ? "check task" : "run task", task, edit };
    this.#editedRun = program.isAsPublished(edit) ? null : { edit: structuredClone(edit), isFinished: false };
    const { quotes, packages, takeAnswers } = page.prose.quotesFor(program, this.#editedRun !== null);
    this.#takeAnswers = takeAnswers;
    return {
      ...common,
      type: "run program",
      packages: [...common.packages, ...packages],
      program: page.programs.indexOf(program),
      programs: page.data.programs,
      edits: page.programs.map((each) => (each === program ? edit : (each?.editedRun?.edit ?? null))),
      quotes,
    };
  }

  /** @param {News} news */
  #show(news) {
    const outputs = this.#current?.outputs;
    switch (news.type) {
      case "began":
        return this.#begin(news);
      case "block":
        this.#current = this.program.blockAt(news.block);
        this.#reached.add(this.#current);
        return this.#current?.outputs.clear();
      case "printing":
        return outputs?.print(news.text);
      case "printed":
        return outputs?.printed(news.text);
      case "output":
        return outputs?.show(news.html, news.caption);
      case "input":
        this.#wantsInput = news.block;
        return;
      case "error":
        return this.#fail(news);
      case "doubt":
        return this.#doubt(news);
      case "mark":
        return this.#mark(news);
      case "chance":
        this.program.hasUsedChance = true;
        this.program.showButtons();
        return;
      case "ended":
        return this.#end();
      case "quotes":
        return this.#takeAnswers(news, !this.#differs) || this.#disagree(this.#pressed);
      case "differs":
        return this.#disagree(this.program.blockAt(news.block) ?? this.#pressed);
      default:
        throw new Error(`A run has no use for ${/** @satisfies {"result"} */ (news.type)}`);
    }
  }

  /** @param {Began} news */
  #begin({ limit }) {
    const { program } = this;
    this.#pressed.showStatus(say(this.#isCheck ? "Checking…" : "Running…"), "busy");
    if (!program.task) {
      program.editedRun = this.#editedRun;
      program.page.prose.outdate(program);
    }
    for (const block of program.blocks) {
      block.lastRun = this.#edit.codes[block.index];
      block.outputs.isOutdated = this.#editedRun !== null || block.node.matches(".ran");
    }
    this.#reached.clear();
    clearTimeout(this.#timer);
    if (!limit) return;
    this.#timer = setTimeout(() => {
      this.#mark(limit.if_late);
      this.#giveUp();
    }, limit.seconds * 1000);
  }

  #end() {
    const { program } = this;
    clearTimeout(this.#timer);
    if (this.#editedRun) this.#editedRun.isFinished = true;
    else if (!program.task && !this.#differs) for (const block of program.blocks) block.outputs.describeAsPublished();
    if (!this.#isCheck) this.#restoreUnreached();
  }

  /** @param {Block} block The first that shows it. */
  #disagree(block) {
    if (!this.#differs) block.outputs.prepend(differsPanel());
    this.#differs = true;
  }

  /** Blocks that the run did not reach go back to what was published, and say so. */
  #restoreUnreached() {
    const { program } = this;
    if (!this.#reached.size) return;
    for (const block of program.blocks) {
      if (!this.#reached.has(block)) {
        block.outputs.restore();
        block.outputs.isOriginal = true;
      }
      block.outputs.releaseHeight();
    }
    for (const outputs of program.outputsOfHiddenBlocks) outputs.isOriginal = program.editedRun !== null;
  }

  /** @param {Failed} error */
  #fail(error) {
    const block = this.#current ?? this.#pressed;
    this.#panel = errorPanel(block, error);
    block.outputs.append(this.#panel);
    const isHere = block === this.#pressed;
    const text = isHere ? say("It stopped with an error.") : say("It stopped with an error in another block.");
    this.#lastStatus = [text, "bad"];
  }

  /** @param {Doubt} doubt Which is not raised about the author's own code. */
  #doubt(doubt) {
    const block = this.#current ?? this.#pressed;
    if (!this.program.blockAt(doubt.frames[0].source)?.isEdited) return;
    this.#panel = doubtPanel(block, doubt);
    block.outputs.prepend(this.#panel);
  }

  /** @param {Marked} marked */
  #mark(marked) {
    const { task } = this.program;
    this.#panel = markPanel(this.#pressed, marked);
    this.#pressed.outputs.prepend(this.#panel);
    this.#lastStatus = [""];
    if (!task || marked.mark.outcome !== "passed") return;
    if (keepPass(task.name, this.#edit.codes[this.#pressed.index])) return;
    this.#lastStatus = [say("This browser will not save your pass. Save your work to a file to keep it."), "bad"];
  }

  /** @param {number} index That of the block that is waiting. */
  async #takeInput(index) {
    const { inputs } = this.#edit;
    const suggestion = this.program.data.job.blocks[index].input.split("\n")[inputs[index].split("\n").length - 1];
    this.#pressed.showStatus(say("Waiting for your answer…"));
    const holder = element("div", { className: "input" });
    (this.#current ?? this.#pressed).outputs.append(holder);
    this.#restoreUnreached();
    try {
      inputs[index] += await new Promise((resolve, reject) => {
        this.#giveUp = () => reject(new Interrupted("stopped"));
        if (this.#isStopped) this.#giveUp();
        holder.append(inputForm(suggestion ?? "", (line) => resolve(`${line}\n`)));
        holder.querySelector("input")?.select();
      });
    } finally {
      if (holder.contains(document.activeElement)) this.#pressed.focusButton();
      holder.remove();
    }
  }
}
