// One block that the reader can edit: its code, its buttons and what it says of them.
import { element, say } from "./dom.js";
import { KEYS, makeEditor } from "./editor.js";
import { Outputs } from "./outputs.js";

export class Block {
  #editor = null; // a promise of one
  #status = element("p", { className: "status", role: "status" });

  /** `owner` is the Program. `step` is the block's place in that program's job. */
  constructor(node, owner, step) {
    Object.assign(this, { node, owner, step, outputs: new Outputs(node), panel: node.querySelector(".code") });
    this.code = this.original = this.lastRun = owner.data.job.steps[step].code;
    this.panel.append(this.#status);
    node.readCode = () => this.code;
  }

  get isEdited() {
    return this.code !== this.original;
  }

  button(name) {
    return this.panel.querySelector(`.tools > [name="${name}"]`);
  }

  /** If a button that has the focus is hidden, Run takes it. */
  showButton(name, isShown) {
    const hadFocus = document.activeElement === this.button(name);
    this.button(name).hidden = !isShown;
    if (hadFocus && !isShown) this.button("Run").focus({ preventScroll: true });
  }

  /** Once shown, Stop keeps its place, so that a late click cannot land on Reset. */
  set canStop(can) {
    if (!can && document.activeElement === this.button("Stop")) this.button("Run").focus({ preventScroll: true });
    Object.assign(this.button("Stop"), { hidden: false, disabled: !can });
  }

  tell(text = "", tone = "") {
    this.#status.textContent = text;
    this.#status.dataset.tone = tone;
  }

  /** Null if it could not be downloaded, which the reader is told. */
  editor() {
    const { kit } = this.owner.page.data;
    const hooks = { readCode: () => this.code, onChange: (code) => this.#changed(code), onRun: () => this.owner.run(this) };
    return (this.#editor ??= makeEditor(kit.editor, hooks).then(
      (editor) => {
        this.panel.querySelector(":scope > pre").replaceWith(editor.element);
        this.#status.dataset.keys = say(KEYS);
        this.showButton("Edit", false);
        return editor;
      },
      () => {
        this.tell(say("The editor could not be downloaded. Check your connection, and try again."), "bad");
        return (this.#editor = null);
      },
    ));
  }

  /** With the cursor at a point of the published code, if one is given. */
  async edit(point) {
    const place = point ? placeAt(this.panel.querySelector("pre"), point) : [];
    (await this.editor())?.focus(...place);
  }

  async goTo(line) {
    this.panel.open = true;
    (await this.editor())?.focus(line);
  }

  async markFault(line) {
    if (line || this.#editor) (await this.editor())?.markFault(line);
  }

  async setCode(code) {
    if (code === this.code) return;
    this.#changed(code);
    this.panel.open = true;
    const shown = this.panel.querySelector("pre > code"); // until the editor has loaded
    if (shown) shown.textContent = code;
    (await this.editor())?.setCode(this.code);
  }

  #changed(code) {
    if (code.trimEnd() === this.original.trimEnd()) code = this.original;
    if (code === this.code) return;
    this.code = code;
    this.owner.edited(this);
  }
}

function placeAt(pre, { x, y }) {
  const caret = document.caretPositionFromPoint?.(x, y);
  if (!caret || !pre?.contains(caret.offsetNode)) return [];
  const before = new Range();
  before.setStart(pre, 0);
  before.setEnd(caret.offsetNode, caret.offset);
  const lines = before.toString().split("\n");
  return [lines.length, lines.at(-1).length];
}
