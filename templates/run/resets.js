// Every edit that Reset has taken, until Undo reset brings it back. Those taken at one press share a turn.
import { update } from "./keeping.js";

/** @import { Block } from "./block.js" */
/** @import { SavedEdit } from "./saved.js" */

export class Resets {
  /** @type {Map<SavedEdit, Block>} */
  #taken = new Map();
  #editOf;

  /** @param {(block: Block) => SavedEdit | undefined} editOf Gives a new record of the block's edit, if it has one. */
  constructor(editOf) {
    this.#editOf = editOf;
  }

  /**
   * @param {SavedEdit} edit That is stored already.
   * @param {Block} block
   */
  remember(edit, block) {
    this.#taken.set(edit, block);
  }

  /** @param {Block[]} blocks */
  #takenFrom(blocks) {
    return [...this.#taken].flatMap(([edit, block]) =>
      blocks.includes(block) ? { edit, block, turn: edit.turn ?? 0 } : [],
    );
  }

  /** @param {Block[]} blocks */
  canUndo(blocks) {
    return this.#takenFrom(blocks).length > 0;
  }

  /**
   * Call it before the blocks' code is replaced.
   *
   * @param {Block[]} blocks
   */
  keep(blocks, turn = Math.max(Date.now(), ...this.#takenFrom(blocks).map(({ turn }) => turn + 1))) {
    for (const block of blocks) {
      const edit = this.#editOf(block);
      if (!edit) continue;
      this.#taken.set(Object.assign(edit, { isReset: true, turn }), block);
      update(({ edits }) => ({ edits: [...edits, edit] }));
      this.#forget(block, edit.code, edit);
    }
  }

  /**
   * Undoes the last turn, and gives the blocks that it changed. What they held goes to the back of the queue, so
   * pressing again and again reaches every version.
   *
   * @param {Block[]} blocks
   */
  undo(blocks) {
    const taken = this.#takenFrom(blocks);
    const turns = taken.map(({ turn }) => turn);
    const last = taken.filter(({ turn }) => turn === Math.max(...turns));
    const codes = new Map(last.map(({ block, edit }) => [block, edit.code]));
    const touched = blocks.filter((block) => codes.has(block));
    this.keep(
      touched.filter((block) => block.code !== codes.get(block)),
      Math.min(...turns) - 1,
    );
    for (const [block, code] of codes) {
      block.setCode(code);
      this.#forget(block, code);
    }
    return touched;
  }

  /**
   * Drops the copies of some code that is now kept elsewhere.
   *
   * @param {Block} block
   * @param {string} code
   * @param {SavedEdit} [except]
   */
  #forget(block, code, except) {
    for (const { edit } of this.#takenFrom([block])) {
      if (edit === except || edit.code !== code) continue;
      this.#taken.delete(edit);
      update(({ edits }) => ({ edits: edits.filter(({ id }) => id !== edit.id) }));
    }
  }
}
