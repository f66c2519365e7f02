// A reader's edits: saved at every change, and given back to their blocks however the page has changed since.

import { newId } from "../work/store.js";
import { element, one, say } from "./dom.js";
import { latest, update } from "./keeping.js";
import { Resets } from "./resets.js";

/** @import { Block } from "./block.js" */
/** @import { Program } from "./program.js" */
/** @import { BlockIdentity, SavedEdit } from "./saved.js" */

const ALIKE_ENOUGH = 0.5;

/** A digest of the page, which only the preview gives. */
const previewed = () => document.documentElement.dataset.previewed;

export class Edits {
  #blocks;
  /** @type {Map<Block, SavedEdit | undefined>} Each block's edit, as this tab last stored it. */
  #saved = new Map();
  resets = new Resets((block) => this.#editOf(block));

  /** @param {Block[]} blocks */
  constructor(blocks) {
    this.#blocks = blocks;
  }

  /**
   * What a block is known by. Its position in the page is no part of that.
   *
   * @param {Block} block
   * @returns {BlockIdentity}
   */
  #identity(block) {
    const { program, original } = block;
    const name = program.task
      ? `task ${program.task.name}`
      : program.data.name && `${program.data.name} ${block.index}`;
    const digest = digestOf(program);
    const twins = this.#blocks.filter((other) => other.original === original && digestOf(other.program) === digest);
    return { name, original, program: digest, twin: twins.indexOf(block) };
  }

  /**
   * @param {Block} block
   * @returns {SavedEdit | undefined}
   */
  #editOf(block, id = newId()) {
    const inPreview = previewed() ? { previewed: previewed(), place: block.node.id } : {};
    return block.isEdited ? { id, ...this.#identity(block), code: block.code, ...inPreview } : undefined;
  }

  /**
   * Says whether it was stored. If another tab has changed the same edit, both are kept.
   *
   * @param {Block} block
   */
  save(block) {
    const before = this.#saved.get(block);
    const untouched = latest().edits.find(({ id, code }) => before && id === before.id && code === before.code);
    const edit = this.#editOf(block, untouched?.id);
    this.#saved.set(block, edit);
    return replace(untouched, edit) || !edit;
  }

  restore() {
    const known = this.#blocks.map((block) => ({ block, identity: this.#identity(block) }));
    const latestFirst = latest().edits.toReversed();
    const turn = Date.now();
    for (const edit of latestFirst) {
      // In the preview, the author has saved the page since. That wins, as if they had pressed Reset.
      if (!edit.isReset && previewed() && edit.previewed !== previewed())
        replace(edit, Object.assign(edit, { isReset: true, turn }));
      const match = known
        .map((each) => ({ ...each, score: likeness(edit, each.identity) }))
        .sort((one, other) => other.score - one.score)
        .find(({ score }) => score >= ALIKE_ENOUGH);
      if (edit.isReset) {
        const block = match?.block ?? this.#blocks.find(({ node }) => node.id === edit.place);
        if (block) this.resets.remember(edit, block);
      } else if (match) {
        this.#giveBack(edit, match.block, match.identity);
      } else {
        const choice = this.#choice(edit, "You edited a program that is no longer on this page.");
        (document.querySelector("article") ?? document.body).append(choice);
      }
    }
  }

  /**
   * @param {SavedEdit} edit
   * @param {Block} block
   * @param {BlockIdentity} identity
   */
  #giveBack(edit, block, identity) {
    if (identity.original !== edit.original || identity.program !== edit.program) {
      block.node.before(this.#choice(edit, "The author has changed this program since you edited it.", block));
    } else if (this.#saved.has(block)) {
      block.node.before(this.#choice(edit, "You have another edit of this program.", block));
    } else {
      this.#saved.set(block, edit);
      block.setCode(edit.code);
      block.showStatus(say("This is your saved edit. Press Run to see what it does."));
    }
  }

  /**
   * The edit stays stored until the reader chooses, and a choice to discard it can be undone.
   *
   * @param {SavedEdit} edit
   * @param {string} message
   * @param {Block} [block] Unless it has gone.
   * @returns {HTMLElement}
   */
  #choice(edit, message, block) {
    const panel = element("div", { className: "panel offer" });
    /** @param {Block} block */
    const use = (block) => {
      const other = block.isEdited && this.#saved.get(block);
      if (other) panel.after(this.#choice(other, "You have another edit of this program.", block));
      this.#saved.set(block, edit);
      block.setCode(edit.code);
      this.save(block);
      block.focusButton();
      panel.remove();
    };
    const undo = () => {
      replace(edit, edit);
      panel.replaceChildren(...question);
    };
    const discard = () => {
      replace(edit, undefined);
      panel.replaceChildren(element("p", {}, say("Your version was discarded."), " ", button("Undo", undo)));
      one("button", panel).focus({ preventScroll: true });
    };
    const buttons = block
      ? [button("Use my version", () => use(block)), " ", button("Keep this version", discard)]
      : [button("Discard", discard)];
    const yours = [element("summary", {}, say("Your version")), element("pre", { tabIndex: 0 }, edit.code)];
    const question = [
      element("p", { className: "title" }, say(message)),
      element("details", { open: !block }, ...yours),
      element("p", {}, ...buttons),
    ];
    panel.append(...question);
    return panel;
  }
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
const button = (text, onclick) => element("button", { type: "button", onclick }, say(text));

/**
 * Stores one edit in the place of another. Says whether it could.
 *
 * @param {SavedEdit | undefined} before
 * @param {SavedEdit | undefined} edit
 */
function replace(before, edit) {
  return update(({ edits }) => ({ edits: edits.filter(({ id }) => id !== before?.id).concat(edit ?? []) }));
}

/**
 * How surely an edit belongs to a block. Equal names, code and programs each count for more than shared lines.
 *
 * @param {BlockIdentity} edit
 * @param {BlockIdentity} block
 */
function likeness(edit, block) {
  /** @param {keyof BlockIdentity} field */
  const same = (field) => Number(edit[field] === block[field]);
  if ([edit, block].some(({ name }) => name?.startsWith("task "))) return same("name"); // many starters are alike
  const [before, now] = [linesOf(edit.original), linesOf(block.original)];
  const shared = [...before].filter((line) => now.has(line)).length / Math.max(before.size, now.size, 1);
  const ofCode = same("original") ? 2 + same("program") + 0.5 * same("twin") : shared;
  return ofCode + (edit.name ? 1.5 * same("name") : 0);
}

/** @param {string} code */
function linesOf(code) {
  const lines = code.split("\n").map((line) => line.trim());
  return new Set(lines.filter(Boolean));
}

/**
 * FNV-1a, of all the program's code as its author wrote it.
 *
 * @param {Program} program
 */
function digestOf({ originalCode }) {
  let hash = 2166136261;
  for (const character of originalCode) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 16777619);
  }
  return hash >>> 0;
}
