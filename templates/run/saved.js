// What a reader's browser keeps of each page: docs/browser.md gives the format.
import { all, element, one, say } from "./dom.js";

/**
 * @typedef {{ name: string | null, original: string, program: number, twin: number }} BlockIdentity
 * @typedef {BlockIdentity & { id: string, code: string, isReset?: boolean, previewed?: string, place?: string }} SavedEdit
 * @typedef {{ version: number, edits: SavedEdit[], passed: string[], tasks: number, done?: number }} SavedPage
 */

const VERSION = 1;
const { root = ".", address: here = location.pathname } = document.documentElement.dataset;

/** @param {string} address */
const keyOf = (address) => `lessonbake ${new URL(root, location.href).pathname} ${address}`;

/** @returns {SavedPage} */
const blank = () => ({ version: VERSION, edits: [], passed: [], tasks: 0 });

/**
 * Throws if storage is blocked, or holds something that this version must not overwrite.
 *
 * @param {string} address
 */
function read(address) {
  /** @type {SavedPage} */
  const record = JSON.parse(localStorage.getItem(keyOf(address)) ?? "null") ?? blank();
  if (record.version !== VERSION || !record.edits.map || !record.passed.map) throw new RangeError();
  return record;
}

export function recordOf(address = here) {
  try {
    return read(address);
  } catch {
    return blank();
  }
}

/**
 * Changes the record as it is now, since another tab may have. Says whether it was stored.
 *
 * @param {(record: SavedPage) => Partial<SavedPage>} changes
 */
export function update(changes) {
  try {
    const record = read(here);
    localStorage.setItem(keyOf(here), JSON.stringify({ ...record, ...changes(record) }));
    return true;
  } catch {
    return false;
  }
}

export function showProgress() {
  const [tasks, own] = [all("section.task"), recordOf()];
  const passed = tasks.filter((task) => own.passed.includes(task.id));
  for (const task of passed) one(".task-title", task).dataset.passed = `✓ ${say("Passed")}`;
  if (own.passed.length && (own.tasks !== tasks.length || own.done !== passed.length)) {
    update(() => ({ tasks: tasks.length, done: passed.length }));
  }
  for (const link of all("[data-lesson]")) {
    const { done, tasks: total } = recordOf(link.dataset.lesson);
    link.querySelector(".progress")?.remove();
    if (!done) continue;
    const ariaLabel = say("{done} of {total} tasks passed", { done, total });
    const properties = { className: "progress", role: "img", ariaLabel, title: ariaLabel };
    link.append(element("span", properties, done < total ? `${done}/${total}` : "✓"));
  }
}
