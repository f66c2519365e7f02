// One press of Run or Check, from asking Python to showing all that it says.
import { element, say } from "./dom.js";
import { errorPanel, inputForm, markPanel } from "./panels.js";
import { Interrupted } from "./python.js";
import { showProgress, update } from "./saved.js";

const GRACE_MILLISECONDS = 400; // for a run that is under way to end by itself, which saves starting Python again
const INTERRUPTIONS = {
  stopped: "Stopped.",
  flooded: "Stopped, because it printed too much. Look for a loop that prints without end.",
  crashed: "Python crashed. It may have run out of memory.",
  unreachable: "Python could not be downloaded. Check your connection, and try again.",
};

let runs = 0;

export class Run {
  #current = null; // the block whose outputs are arriving
  #reached = new Set();
  #wantsInput = null; // for this step
  #ending = null; // what to tell the reader
  #timer;
  #done;
  #answer;
  #giveUp = () => {};

  constructor(program, pressed, isCheck) {
    Object.assign(this, { program, pressed, isCheck, page: program.page, edit: program.edit });
    // The reader types the input of the block that they ran, if they will see its prompts and it uses input().
    const isSeen = pressed.isEdited || program.data.job.steps[pressed.step].draws;
    if (!isCheck && isSeen && !/^[^#\n]*\bstdin\b/m.test(pressed.code)) this.edit.inputs[pressed.step] = "";
  }

  async start() {
    const previous = this.page.running;
    this.page.running = this;
    this.#done = (async () => {
      await previous?.stop(GRACE_MILLISECONDS);
      if (!this.isStopped) await this.#carryOut();
      if (this.page.running === this) this.page.running = null;
    })();
    await this.#done;
  }

  async stop(grace = 0) {
    this.isStopped = true;
    const timer = setTimeout(() => this.#giveUp(), this.#wantsInput === null ? grace : 0);
    await this.#done;
    clearTimeout(timer);
  }

  async #carryOut() {
    const { program, pressed } = this;
    for (const block of program.blocks) (block.canStop = true), block.tell(), block.markFault(0);
    pressed.tell(say("Starting Python…"), "busy");
    try {
      await this.#ask();
      while (this.#wantsInput !== null) await this.#takeInput(), await this.#ask();
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#ending ??= [say(INTERRUPTIONS[error.message]), error.message === "stopped" ? "" : "bad"];
    } finally {
      clearTimeout(this.#timer);
      this.#settle();
      for (const block of program.blocks) block.canStop = false;
      const which = say(pressed.button("Another robot") ? "This is robot {seed}." : "This is seed {seed}.", this.edit);
      pressed.tell(...(this.#ending ?? [say("Finished.") + (this.edit.seed === program.data.job.seed ? "" : ` ${which}`)]));
      if (this.#reached.size) program.markOutdated();
    }
  }

  #ask() {
    const { program, page, edit } = this;
    this.#wantsInput = null;
    this.#giveUp = () => page.python.stop();
    const request = { prefix: `_run${++runs}-`, download: say("Chart data (CSV)"), packages: [...program.data.packages] };
    if (program.isTask) {
      Object.assign(request, { task: program.data, edit, check: this.isCheck });
    } else {
      this.ran = program.isAsPublished(edit) ? null : { ...structuredClone(edit), isUnfinished: true };
      const edits = page.programs.map((each) => (each === program ? edit : (each?.ran ?? null)));
      const { quotes, packages, answer } = page.prose.wanted(program, this.ran);
      this.#answer = answer;
      Object.assign(request, { programs: page.data.programs, program: page.programs.indexOf(program), edits, quotes });
      request.packages.push(...packages);
    }
    return page.python.ask(request, (message) => this.#hear(message));
  }

  #hear(message) {
    const { program } = this;
    const outputs = this.#current?.outputs;
    switch (message.type) {
      case "began":
        this.pressed.tell(say(this.isCheck ? "Checking…" : "Running…"), "busy");
        if (!program.isTask) (program.ran = this.ran), this.page.prose.outdate(program);
        for (const block of program.blocks) {
          block.lastRun = this.edit.codes[block.step];
          block.outputs.isOutdated = Boolean(this.ran) || block.node.matches(".ran");
        }
        clearTimeout(this.#timer);
        if (message.limit) this.#timer = setTimeout(() => (this.#mark(message.late), this.#giveUp()), message.limit * 1000);
        return this.#reached.clear();
      case "step":
        this.#current = program.blockAt(message.step);
        this.#reached.add(this.#current);
        return this.#current?.outputs.clear();
      case "printing":
        return outputs?.print(message.text);
      case "printed":
        return outputs?.printed(message.text);
      case "output":
        return outputs?.show(message.html, message.caption);
      case "input":
        return (this.#wantsInput = message.step);
      case "error":
        return this.#fail(message);
      case "mark":
        return this.#mark(message);
      case "ended":
        clearTimeout(this.#timer);
        if (this.ran) this.ran.isUnfinished = false;
        else if (!program.isTask) for (const block of program.blocks) block.outputs.describeAsPublished();
        return this.isCheck || this.#settle();
      case "quotes":
        return this.#answer(message.answers);
    }
  }

  // Blocks that the run did not reach go back to what was published, and say so.
  #settle() {
    const { program } = this;
    if (!this.#reached.size) return;
    for (const block of program.blocks) {
      if (!this.#reached.has(block)) block.outputs.restore(), (block.outputs.isOriginal = true);
      block.outputs.release();
    }
    for (const outputs of program.unrun) outputs.isOriginal = program.ran;
  }

  #fail(error) {
    const block = this.#current ?? this.pressed;
    block.outputs.append(errorPanel(this.program, block, error));
    const isHere = block === this.pressed;
    this.#ending = [say(isHere ? "It stopped with an error." : "It stopped with an error in another block."), "bad"];
    if (!isHere && block.step < this.pressed.step) block.node.scrollIntoView({ block: "nearest" });
  }

  #mark(mark) {
    const { pressed, program } = this;
    pressed.outputs.prepend(markPanel(program, pressed, mark));
    this.#ending = [""];
    if (mark.outcome !== "passed") return;
    update((record) => (record.passed = [...new Set([...record.passed, program.data.name])]));
    showProgress();
  }

  async #takeInput() {
    const [step, { inputs }] = [this.#wantsInput, this.edit];
    const suggestion = this.program.data.job.steps[step].input.split("\n")[inputs[step].split("\n").length - 1];
    this.pressed.tell(say("Waiting for your answer…"));
    const holder = element("div", { className: "input" });
    (this.#current ?? this.pressed).outputs.append(holder);
    this.#settle();
    try {
      inputs[step] += await new Promise((resolve, reject) => {
        this.#giveUp = () => reject(new Interrupted("stopped"));
        if (this.isStopped) this.#giveUp();
        holder.append(inputForm(suggestion ?? "", (line) => resolve(line + "\n")));
        holder.querySelector("input").select();
      });
    } finally {
      if (holder.contains(document.activeElement)) this.pressed.button("Run").focus({ preventScroll: true });
      holder.remove();
    }
  }
}
