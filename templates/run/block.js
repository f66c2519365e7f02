// One block that the reader can edit: its code, its buttons and its status line.
import { element, one, say } from "./dom.js";
import { KEYS, makeEditor } from "./editor.js";
import { Outputs } from "./outputs.js";

/** @import { Call } from "../types/messages.js" */
/** @import { BlockNode } from "./dom.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Program } from "./program.js" */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {"" | "busy" | "bad"} Tone */

export class Block {
  /** @type {Promise<Editor | null> | null} */
  #editor = null;
  #status = element("p", { className: "status", role: "status" });
  #listing;

  /**
   * @param {BlockNode} node
   * @param {Program} program
   * @param {number} index Its place among the program's blocks, hidden ones too.
   */
  constructor(node, program, index) {
    this.node = node;
    this.program = program;
    this.index = index;
    this.outputs = new Outputs(node);
    /** As the author wrote it. */
    this.original = this.published;
    this.code = this.original;
    this.lastRun = this.original;
    this.#listing = one(".code", node);
    this.#listing.append(this.#status);
    node.readCode = () => this.code;
  }

  /** The author's code, with the values that the controls have. */
  get published() {
    return this.program.data.job.blocks[this.index].code;
  }

  get isEdited() {
    return this.code !== this.published;
  }

  /**
   * The controls have moved, and have already changed the listing if no editor has taken its place.
   *
   * @param {string} code
   */
  async followControls(code) {
    if (code === this.code) return;
    this.code = code;
    const shown = this.#listing.querySelector("pre > code");
    if (shown && shown.textContent !== code) shown.textContent = code;
    (await this.#editor)?.setCode(this.code);
  }

  /** @param {string} name */
  #button(name) {
    return one(`.tools > [name="${name}"]`, this.#listing);
  }

  /** The others have "Another seed" in the place of "Another robot". */
  get hasRobot() {
    return Boolean(this.#button("Another robot"));
  }

  focusButton(name = "Run") {
    this.#button(name).focus({ preventScroll: true });
  }

  /**
   * If a button that has the focus is hidden, Run takes it.
   *
   * @param {string} name
   * @param {boolean} isShown
   */
  showButton(name, isShown) {
    const hadFocus = document.activeElement === this.#button(name);
    this.#button(name).hidden = !isShown;
    if (hadFocus && !isShown) this.focusButton();
  }

  /**
   * Once shown, Stop keeps its place, so that a late click cannot land on Reset.
   *
   * @param {boolean} can
   */
  set canStop(can) {
    if (!can && document.activeElement === this.#button("Stop")) this.focusButton();
    Object.assign(this.#button("Stop"), { hidden: false, disabled: !can });
  }

  /** @param {Tone} tone */
  showStatus(text = "", tone = "") {
    this.#status.textContent = text;
    this.#status.dataset.tone = tone;
    this.#listing.querySelector(".whereabouts")?.remove();
  }

  /** @param {HTMLElement} [link] It stays until the status changes. */
  showLink(link) {
    if (link) this.#status.after(link);
  }

  /** Null if it could not be downloaded, which the reader is told. */
  #openEditor() {
    this.#editor ??= makeEditor(this.program.page.data.setup?.editor ?? {}, {
      readCode: () => this.code,
      onChange: (code) => this.#changed(code),
      onRun: () => this.program.run(this),
    }).then(
      (editor) => {
        one(":scope > pre", this.#listing).replaceWith(editor.element);
        this.#status.dataset.keys = say(KEYS);
        this.showButton("Edit", false);
        return editor;
      },
      () => {
        this.showStatus(say("The editor could not be downloaded. Check your connection, and try again."), "bad");
        this.#editor = null;
        return null;
      },
    );
    return this.#editor;
  }

  /** @param {Point} [point] Where to put the cursor, in the published code. */
  async edit(point) {
    const [line, column] = point ? placeAt(this.#listing.querySelector("pre"), point) : [];
    (await this.#openEditor())?.focus(line, column);
  }

  /** @param {number} line */
  async goTo(line) {
    this.#unfold();
    (await this.#openEditor())?.focus(line);
  }

  /** @param {Call} [call] Without one, no line is marked. */
  async markError(call) {
    if (call || this.#editor) (await this.#openEditor())?.markError(call);
  }

  /** @param {string} code */
  async setCode(code) {
    if (code === this.code) return;
    this.#changed(code);
    this.#unfold();
    const shown = this.#listing.querySelector("pre > code"); // until the editor has loaded
    if (shown) shown.textContent = code;
    (await this.#openEditor())?.setCode(this.code);
  }

  #unfold() {
    if (this.#listing instanceof HTMLDetailsElement) this.#listing.open = true;
  }

  /** @param {string} typed */
  #changed(typed) {
    const code = typed.trimEnd() === this.published.trimEnd() ? this.published : typed;
    if (code === this.code) return;
    this.code = code;
    this.program.edited(this);
  }
}

/**
 * The line and column at a point, if that is in the code.
 *
 * @param {HTMLElement | null} pre
 * @param {Point} point
 */
function placeAt(pre, { x, y }) {
  const caret = document.caretPositionFromPoint?.(x, y);
  if (!caret || !pre?.contains(caret.offsetNode)) return [];
  const before = new Range();
  before.setStart(pre, 0);
  before.setEnd(caret.offsetNode, caret.offset);
  const lines = before.toString().split("\n");
  return [lines.length, lines[lines.length - 1].length];
}
