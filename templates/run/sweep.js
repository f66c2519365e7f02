// Keeps the page at the setting of some controls: figures, sentences, code and address together.
import { enliven } from "../replay.js";
import { Control } from "./control.js";
import { all, element, one, say } from "./dom.js";
import { Settings } from "./settings.js";
import { steadily, steadilyWhile } from "./steady.js";
import { valueIn } from "./values.js";

/** @import { SweepData } from "../types/sweeps.js" */
/** @import { Program } from "./program.js" */
/** @import { Prose } from "./prose.js" */
/** @import { Drawn, Setting } from "./settings.js" */

const SETTLING_MILLISECONDS = 250; // browsers limit how often the address may change

export class Sweep {
  #data;
  #prose;
  #settings;
  /** @type {Setting} The one whose published results the page has. */
  #published;
  /** @type {Setting} The controls', when they were last followed. It differs if the reader has run another value. */
  #followed;
  /** @type {Map<string, Drawn["figures"]>} By block. */
  #figures = new Map();
  /** @type {(Program | null)[]} The page's, once the reader has reached for one. */
  #programs = [];
  /** @type {Set<Program>} The reader's versions, which are waiting to be run with new values. */
  #toRerun = new Set();
  #status = element("span", { role: "status" });
  #isMoving = false;
  #isRerunning = false;
  #timer = 0;

  /**
   * @param {SweepData} data
   * @param {Prose} prose
   */
  constructor(data, prose) {
    this.#data = data;
    this.#prose = prose;
    this.#settings = new Settings(data);
    this.controls = data.controls.map((each) => new Control(each));
    this.#published = data.controls.map(({ own }) => own);
    this.#followed = this.#published;
    this.controls[0].node.append(this.#status); // Chromium would drop a drag if the fieldset itself gained a child
  }

  /** A control that the reader has already moved stays where it is. */
  async followAddress() {
    const unmoved = this.controls.filter((control) => control.position === control.data.own);
    if (unmoved.filter((control) => control.takeFromAddress()).length) await this.#catchUp();
  }

  /** @param {HTMLElement} group Of controls, which may be another sweep's. */
  async follow(group) {
    const touched = this.controls.flatMap((control, index) => (control.group === group ? index : []));
    for (const index of touched) {
      if (this.controls[index].position !== this.#followed[index]) this.controls[index].describe();
    }
    if (touched.length && (await this.#catchUp())) this.#settings.fetchAround(this.#published, touched);
  }

  /** One setting at a time, passing over those that the reader has left behind. False if that is already under way. */
  async #catchUp() {
    if (this.#isMoving) return false;
    this.#isMoving = true;
    try {
      for (;;) {
        const setting = this.controls.map((control) => control.position);
        const moved = this.controls.filter((_, index) => setting[index] !== this.#followed[index]);
        if (!moved.length) return true;
        this.#showBusy();
        const [blocks, fragments] = await this.#settings.changes(this.#published, setting);
        if (!moved[0].node.isConnected) return false; // the preview has a new page
        steadily(moved[0].node, () => this.#show(setting, moved, blocks, fragments));
        this.#rerun(moved[0]);
      }
    } catch (error) {
      for (const [index, control] of this.controls.entries()) control.position = this.#followed[index];
      throw error;
    } finally {
      this.#isMoving = false;
      this.#showBusy();
    }
  }

  #showBusy() {
    for (const { group } of this.controls) group.ariaBusy = this.#isMoving || this.#isRerunning ? "true" : null;
  }

  /**
   * @param {Setting} setting
   * @param {Control[]} moved
   * @param {(Drawn & { id: string })[]} blocks
   * @param {Drawn[]} fragments
   */
  #show(setting, moved, blocks, fragments) {
    this.#published = setting;
    this.#followed = setting;
    for (const { id, nodes, figures } of blocks) {
      this.#figures.set(id, figures);
      this.#showOutputs(one(`#${id}`, document), nodes);
    }
    for (const { nodes } of fragments) showParts(nodes);
    for (const [id, pieces] of Object.entries(this.#data.code)) {
      const values = pieces.filter((piece) => typeof piece === "number");
      for (const [at, node] of all(`#${id} > .code .chosen`).entries()) {
        (node.firstElementChild ?? node).replaceChildren(this.#codeOf(values[at]));
        while (node.childNodes[1]) node.childNodes[1].remove();
      }
    }
    for (const control of moved) {
      control.showValue(control.data.texts[setting[this.controls.indexOf(control)]]);
      control.group.querySelector("[role=alert]")?.remove();
    }
    const programs = [...new Set(this.#data.controls.map(({ program }) => program))];
    this.#prose.moveTo(programs, this.#settings.answersAt(setting), this.#whyFalse());
    for (const program of this.#own()) this.#moveProgram(program, moved);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#settle(), SETTLING_MILLISECONDS);
  }

  /**
   * @param {HTMLElement} block
   * @param {DocumentFragment} nodes
   */
  #showOutputs(block, nodes) {
    for (const replay of all(".replay:not(.rich *)", nodes)) enliven(replay, say);
    for (const quote of all("span.quote:not(a *, .rich *)", nodes))
      Object.assign(quote, { tabIndex: 0, role: "button" });
    const outputs = this.#programs.flatMap((program) => program?.outputs.get(block) ?? [])[0];
    if (outputs) return outputs.republish(nodes);
    for (const old of all(":scope > :not(.code)", block)) old.remove();
    block.append(nodes);
  }

  /** @param {number} index A control's. */
  #codeOf(index) {
    return this.#data.controls[index].codes[this.#published[index]];
  }

  #whyFalse() {
    /** @param {(index: number) => number} positionOf */
    const words = (positionOf) =>
      this.controls
        .map(({ label, data }, index) => say("“{label}” is {value}", { label, value: data.texts[positionOf(index)] }))
        .filter((_, index) => this.#published[index] !== this.controls[index].data.own)
        .join(", ");
    const [own, chosen] = [words((index) => this.controls[index].data.own), words((index) => this.#published[index])];
    return say("This is true when {own}, but not when {chosen}.", { own, chosen });
  }

  /** Once the reader has paused. */
  #settle() {
    const address = new URL(location.href);
    for (const [index, control] of this.controls.entries()) control.putInto(address, this.#published[index]);
    history.replaceState(history.state, "", address);
    const claims = Object.keys(this.#data.quotes).flatMap((number) => all(`.claim.false[data-q="${number}"]`));
    const words = claims.map((claim) => claim.textContent.slice(0, -one(":scope > .flag", claim).textContent.length));
    this.#status.textContent = words.length
      ? say("Not true at this setting: {words}", { words: words.join("; ") })
      : "";
  }

  /** The programs that these controls belong to, of those that can be run. */
  #own() {
    return new Set(this.controls.flatMap(({ data }) => this.#programs[data.program] ?? []));
  }

  /** @param {Program} program */
  #namedControlsOf(program) {
    return this.controls.filter(({ data }) => data.name && this.#programs[data.program] === program);
  }

  /** @param {(Program | null)[]} programs The page's, which are as its author wrote them. */
  join(programs) {
    this.#programs = programs;
    for (const program of this.#own()) {
      program.sweep = this;
      this.#republish(program);
      for (const block of program.blocks) block.lastRun = block.code;
    }
  }

  /**
   * It is published with the setting's values. Its blocks that were not edited follow.
   *
   * @param {Program} program
   */
  #republish(program) {
    for (const block of program.blocks) {
      const { id } = block.node;
      const [wasEdited, pieces] = [block.isEdited, this.#data.code[id] ?? [block.published]];
      const code = pieces.map((piece) => (typeof piece === "number" ? this.#codeOf(piece) : piece)).join("");
      program.data.job.blocks[block.index].code = code;
      if ("figures" in program.data && this.#figures.has(id)) {
        program.data.figures[block.index] = this.#figures.get(id) ?? null;
      }
      if (!wasEdited) block.followControls(code);
    }
  }

  /**
   * @param {Program} program
   * @param {Control[]} moved
   */
  #moveProgram(program, moved) {
    const edited = program.blocks.filter((block) => block.isEdited);
    this.#republish(program);
    for (const control of this.#namedControlsOf(program).filter((each) => moved.includes(each))) {
      const { block, value } = assignmentIn(program, control) ?? {};
      if (block && value) block.followControls(value.replacedBy(this.#codeOf(this.controls.indexOf(control))));
      else {
        const text = say("Your version of the program has no line that sets {name}.", { name: control.data.name });
        control.node.append(element("p", { role: "alert" }, text));
      }
    }
    for (const block of edited) program.page.edits.save(block);
    const isRunning = program.page.running?.program === program;
    if (isReaders(program) || isRunning) this.#toRerun.add(program);
    else program.showPublished();
    if (isReaders(program) && !isRunning) program.markOutdated();
  }

  /**
   * A run is left to end, and only the latest values are run after it: to stop one is to start Python again.
   *
   * @param {Control} control
   */
  async #rerun(control) {
    if (this.#isRerunning || !this.#toRerun.size) return;
    this.#isRerunning = true;
    await steadilyWhile(control.node, async () => {
      for (const program of this.#toRerun) {
        this.#toRerun.delete(program);
        if (isReaders(program))
          await program.run(assignmentIn(program, control)?.block ?? program.blocks[0], false, true);
        else {
          if (program.page.running?.program === program) await program.page.running.stop();
          program.showPublished();
        }
      }
    });
    this.#isRerunning = false;
    this.#showBusy();
  }

  /**
   * The reader is running their version, or has reset it. The controls show the values that are in its code.
   *
   * @param {Program} program
   */
  showValuesOf(program) {
    for (const control of this.#namedControlsOf(program)) {
      const [index, typed] = [this.controls.indexOf(control), assignmentIn(program, control)?.value.text ?? "?"];
      const position = isReaders(program) ? control.find(typed) : this.#published[index];
      if (position >= 0) control.position = position;
      this.#followed = this.#followed.with(index, control.position);
      control.showValue(control.data.texts[position] ?? typed);
      control.describe(control.data.texts[position] ?? typed);
      control.group.querySelector("[role=alert]")?.remove();
    }
  }
}

/** @param {Program} program */
const isReaders = (program) => program.blocks.some((block) => block.isEdited) || program.seed !== program.data.job.seed;

/**
 * @param {Program} program
 * @param {Control} control
 */
function assignmentIn(program, { data: { name } }) {
  const found = program.blocks.flatMap((block) => {
    const value = name && valueIn(block.code, name);
    return value ? { block, value } : [];
  });
  return found.at(-1);
}

/** @param {DocumentFragment} fragment */
function showParts(fragment) {
  for (const part of all("[data-part]", fragment)) {
    for (const node of all(`[data-part="${part.dataset.part}"]`)) {
      for (const own of node.attributes) own.value = part.getAttribute(own.name) ?? own.value;
      if (part.matches("[data-whole]")) node.replaceChildren(...part.cloneNode(true).childNodes);
    }
  }
}
