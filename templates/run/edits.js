// A reader's edits: saved at every change, and given back to their blocks however the page has changed since.
import { element, say } from "./dom.js";
import { recordOf, update } from "./saved.js";

const ALIKE_ENOUGH = 0.5;

export class Edits {
  #blocks;
  #saved = new Map(); // each block's edit, as this tab last stored it
  #aside = new Map(); // and the one that Reset took from it

  constructor(programs) {
    this.#blocks = programs.flatMap((program) => program.blocks);
  }

  /** What a block is known by. Its position in the page is no part of that. */
  #identity(block) {
    const { owner, original } = block;
    const name = owner.isTask ? `task ${owner.data.name}` : owner.data.name && `${owner.data.name} ${block.step}`;
    const twins = this.#blocks.filter((other) => other.original === original && digestOf(other.owner) === digestOf(owner));
    return { name, original, program: digestOf(owner), twin: twins.indexOf(block) };
  }

  #editOf(block, id = `${Date.now()} ${Math.random()}`) {
    return block.isEdited ? { id, ...this.#identity(block), code: block.code } : undefined;
  }

  /** Says whether it was stored. If another tab has changed the same edit, both are kept. */
  save(block) {
    const before = this.#saved.get(block);
    const isUntouched = recordOf().edits.some(({ id, code }) => id === before?.id && code === before.code);
    const edit = this.#editOf(block, isUntouched ? before.id : undefined);
    const isStored = put(isUntouched ? before : undefined, edit);
    if (isStored) this.#saved.set(block, edit);
    return isStored || !edit;
  }

  setAside(blocks) {
    for (const block of blocks) {
      const edit = block.isEdited ? { ...this.#editOf(block), isReset: true } : undefined;
      put(this.#aside.get(block), edit);
      this.#aside.set(block, edit);
    }
  }

  asideOf(block) {
    return this.#aside.get(block)?.code;
  }

  restore() {
    const known = this.#blocks.map((block) => [block, this.#identity(block)]);
    for (const edit of recordOf().edits.reverse()) { // the latest first
      const scored = known.map(([block, identity]) => [likeness(edit, identity), block, identity]);
      const [score, block, identity] = scored.sort((one, other) => other[0] - one[0])[0] ?? [0];
      if (edit.isReset) {
        if (score >= ALIKE_ENOUGH && !this.#aside.has(block)) this.#aside.set(block, edit);
      } else if (score < ALIKE_ENOUGH) {
        const notice = this.#offer(edit, "You edited a program that is no longer on this page.");
        (document.querySelector("article") ?? document.body).append(notice);
      } else if (identity.original !== edit.original || identity.program !== edit.program) {
        block.node.before(this.#offer(edit, "The author has changed this program since you edited it.", block));
      } else if (this.#saved.has(block)) {
        block.node.before(this.#offer(edit, "You have another edit of this program.", block));
      } else {
        this.#saved.set(block, edit);
        block.setCode(edit.code);
        block.tell(say("This is your saved edit. Press Run to see what it does."));
      }
    }
  }

  // It stays stored until the reader chooses, and a choice to discard it can be undone.
  #offer(edit, message, block) {
    const button = (text, onclick) => element("button", { type: "button", onclick }, say(text));
    const yours = element("details", { open: !block }, element("summary", {}, say("Your version")), element("pre", { tabIndex: 0 }, edit.code));
    const use = () => {
      const other = block.isEdited && this.#saved.get(block);
      if (other) notice.after(this.#offer(other, "You have another edit of this program.", block));
      this.#saved.set(block, edit);
      block.setCode(edit.code);
      this.save(block);
      block.button("Run").focus({ preventScroll: true });
      notice.remove();
    };
    const discard = () => {
      put(edit, undefined);
      const undo = () => (put(edit, edit), notice.replaceChildren(...choice));
      notice.replaceChildren(element("p", {}, say("Your version was discarded."), " ", button("Undo", undo)));
      notice.querySelector("button").focus({ preventScroll: true });
    };
    const buttons = block ? [button("Use my version", use), " ", button("Keep this version", discard)] : [button("Discard", discard)];
    const choice = [element("p", { className: "title" }, say(message)), yours, element("p", {}, ...buttons)];
    const notice = element("div", { className: "panel offer" }, ...choice);
    return notice;
  }
}

/** Stores one edit in the place of another. Either may be undefined. */
function put(before, edit) {
  return update((record) => (record.edits = [...record.edits.filter(({ id }) => id !== before?.id), ...(edit ? [edit] : [])]));
}

/** How surely an edit belongs to a block. Equal names, code and programs each count for more than shared lines. */
function likeness(edit, block) {
  const [before, now] = [edit.original, block.original].map((code) => new Set(code.split("\n").map((line) => line.trim()).filter(Boolean)));
  const shared = [...before].filter((line) => now.has(line)).length / Math.max(before.size, now.size, 1);
  const isSame = (field) => edit[field] === block[field];
  const isTask = ({ name }) => Boolean(name?.startsWith("task "));
  if (isTask(edit) || isTask(block)) return isSame("name") ? 1 : 0; // many starters are alike
  const exact = isSame("original") ? 2 + isSame("program") + 0.5 * isSame("twin") : shared;
  return exact + (edit.name && isSame("name") ? 1.5 : 0);
}

/** FNV-1a, of all the program's published code. */
function digestOf({ data }) {
  const code = data.job.steps.map((step) => step.code).join("");
  return [...code].reduce((hash, character) => Math.imul(hash ^ character.codePointAt(0), 16777619), 2166136261) >>> 0;
}
