// Reads what a reader's browser keeps of each page, and shows it as ticks. docs/my-work.md gives the format.
// Every page loads this. Whatever writes is in keeping.js and work/.
import { all, element, one, say } from "./dom.js";

/**
 * @typedef {{ name: string | null, original: string, program: number, twin: number }} BlockIdentity
 * @typedef {{ previewed?: string, place?: string }} InPreview
 * @typedef {BlockIdentity & { id: string, code: string, isReset?: boolean, turn?: number } & InPreview} SavedEdit
 * @typedef {object} SavedPage
 * @property {number} version
 * @property {SavedEdit[]} edits
 * @property {string[]} passed
 * @property {number} tasks
 * @property {number} [done]
 * @property {string} [title]
 * @property {{ task: string, code: string }[]} [answers]
 */

export const { root = ".", address: here = location.pathname, pages: pagesDigest } = document.documentElement.dataset;
export const site = new URL(root, location.href);

/** @param {string} address */
export const keyOf = (address) => `lessonbake ${site.pathname} ${address}`;

/** @param {"name" | "pages" | "rewritten"} note Something that is kept for the whole site. */
export const keyOfNote = (note) => `lessonbake-${note} ${site.pathname}`;

/** @returns {SavedPage} */
export const blank = () => ({ version: 1, edits: [], passed: [], tasks: 0 });

/**
 * Throws if storage is blocked, or holds something that this version must not overwrite.
 *
 * @param {string} address
 */
export function read(address) {
  /** @type {SavedPage} */
  const record = JSON.parse(localStorage.getItem(keyOf(address)) ?? "null") ?? blank();
  if (record.version !== 1 || !record.edits.map || !record.passed.map) throw new RangeError();
  return record;
}

/**
 * Undefined if it throws, as any use of storage may.
 *
 * @template T
 * @param {() => T} action
 */
export function attempt(action) {
  try {
    return action();
  } catch {}
}

export const recordOf = (address = here) => attempt(() => read(address)) ?? blank();

/** @param {Parameters<typeof keyOfNote>[0]} note */
export const noteOf = (note) => attempt(() => localStorage[keyOfNote(note)]);

const rewritten = noteOf("rewritten");

export function showProgress() {
  // Work was cleared, loaded or moved since this page opened, so its editors may hold someone else's.
  if (noteOf("rewritten") !== rewritten && all("#_programs").length) return location.reload();
  const [tasks, own] = [all("section.task"), recordOf()];
  const passed = tasks.filter((task) => own.passed.includes(task.id));
  for (const task of passed) one(".task-title", task).dataset.passed = `✓ ${say("Passed")}`;
  for (const link of all("[data-lesson]")) {
    const { done, tasks: total } = recordOf(link.dataset.lesson);
    link.querySelector(".progress")?.remove();
    if (!done) continue;
    const ariaLabel = say("{done} of {total} tasks passed", { done, total });
    const properties = { className: "progress", role: "img", ariaLabel, title: ariaLabel };
    link.append(element("span", properties, done < total ? `${done}/${total}` : "✓"));
  }
}

addEventListener("storage", showProgress);
addEventListener("pageshow", showProgress);

// Since the reader was last here, the site's pages may have moved, or this one's tasks changed.
const [{ passed, done, tasks }, ids] = [recordOf(), all("section.task").map(({ id }) => id)];
const isMiscounted = passed.length && (tasks !== ids.length || done !== ids.filter((id) => passed.includes(id)).length);
const mayHaveMoved =
  noteOf("pages") !== pagesDigest && attempt(() => Object.keys(localStorage).join().includes(keyOf("")));
if (pagesDigest && (isMiscounted || mayHaveMoved)) import("../work/moves.js").then((moves) => moves.catchUp());
