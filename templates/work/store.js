// All the work that this browser keeps for the site.
import { attempt, keyOf, keyOfNote, read } from "../run/saved.js";

/** @import { SavedEdit, SavedPage } from "../run/saved.js" */
/** @typedef {Map<string, SavedPage>} Work By each page's address. */

const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(keyOf("")));

/** @param {SavedPage} record */
export const hasWork = ({ edits, passed }) => edits.length + passed.length > 0;

/**
 * Without entries that this version cannot read.
 *
 * @returns {Work}
 */
export function readAll() {
  const work = new Map();
  for (const key of attempt(keys)?.sort() ?? []) {
    const address = key.slice(keyOf("").length);
    const record = attempt(() => read(address));
    if (isRecord(record) && hasWork(record)) work.set(address, record);
  }
  return work;
}

/**
 * Stores all of these or none, and says which. An entry that this version cannot read is never replaced.
 *
 * @param {Work} work
 * @param {string[]} [left] Addresses that the work has moved from.
 */
export function writeAll(work, left = []) {
  /** @type {Map<string, string | null>} */
  const before = new Map();
  try {
    for (const address of work.keys()) if (!isRecord(read(address))) return false;
    for (const key of [...left, ...work.keys()].map(keyOf)) before.set(key, localStorage.getItem(key));
    for (const key of before.keys()) localStorage.removeItem(key);
    for (const [address, record] of work) localStorage.setItem(keyOf(address), JSON.stringify(record));
    return true;
  } catch {
    for (const key of before.keys()) localStorage.removeItem(key);
    for (const [key, text] of before) if (text !== null) localStorage.setItem(key, text);
    return false;
  }
}

/** Makes every open lesson load afresh, even one that Back returns to. */
export const tellOpenPages = () => attempt(() => localStorage.setItem(keyOfNote("rewritten"), `${Math.random()}`));

export function clearAll() {
  for (const key of [...keys(), keyOfNote("name")]) localStorage.removeItem(key);
  tellOpenPages();
}

/**
 * All of both. Where each has an edit of a block, the block shows `own`, which is last, and offers the other.
 *
 * @param {SavedPage | undefined} own
 * @param {SavedPage} other
 * @returns {SavedPage}
 */
export function merged(own, other) {
  if (!own) return other;
  /** @param {SavedEdit} edit */
  const isNew = (edit) => !own.edits.some((each) => isSame(each, edit) && (edit.isReset || !each.isReset));
  // Both may have grown from one edit, and so have its id.
  const added = other.edits.filter(isNew).map((edit) => ({ ...edit, id: newId() }));
  const answers = own.answers ?? [];
  const otherAnswers = other.answers?.filter(({ task }) => !answers.some((each) => each.task === task)) ?? [];
  return {
    ...other,
    ...own,
    edits: [...added, ...own.edits],
    passed: [...new Set([...own.passed, ...other.passed])],
    answers: [...answers, ...otherAnswers],
  };
}

export const newId = () => `${Date.now()} ${Math.random()}`;

/** @type {(one: SavedEdit, other: SavedEdit) => boolean} */
const isSame = (one, other) =>
  /** @type {const} */ (["code", "name", "original", "program", "twin"]).every((field) => one[field] === other[field]);

/** @param {unknown} value */
export const isText = (value) => typeof value === "string";

/** @param {Partial<SavedEdit> | null} edit */
const isEdit = (edit) =>
  [edit?.id, edit?.code, edit?.original, edit?.name ?? ""].every(isText) &&
  [edit?.program, edit?.twin, edit?.turn ?? 0].every(Number.isFinite);

/** @param {{ task?: unknown, code?: unknown } | null} answer */
const isAnswer = (answer) => isText(answer?.task) && isText(answer?.code);

/**
 * @param {Partial<SavedPage> | null | undefined} record Or anything else that JSON can hold.
 * @returns {record is SavedPage}
 */
export function isRecord(record) {
  const { version, edits, passed, answers, title } = record ?? {};
  /** @type {<T>(list: T[] | undefined, test: (item: T) => boolean) => boolean} */
  const each = (list, test) => Array.isArray(list) && list.every(test);
  const hasLists = each(edits, isEdit) && each(passed, isText) && each(answers ?? [], isAnswer);
  return version === 1 && hasLists && isText(title ?? "");
}
