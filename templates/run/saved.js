// What a reader's browser keeps of each page: docs/browser.md gives the format.
import { element, say } from "./dom.js";

const VERSION = 1;
const { root = ".", address: here = location.pathname } = document.documentElement.dataset;
const keyOf = (address) => `lessonbake ${new URL(root, location).pathname} ${address}`;
const blank = () => ({ version: VERSION, edits: [], passed: [], tasks: 0 });

// Throws if storage is blocked, or holds something that this version must not overwrite.
function read(address) {
  const record = JSON.parse(localStorage.getItem(keyOf(address))) ?? blank();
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

/** Changes the record as it is now, since another tab may have. Says whether it was stored. */
export function update(change) {
  try {
    const record = read(here);
    change(record);
    localStorage.setItem(keyOf(here), JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}

export function showProgress() {
  const [tasks, own] = [[...document.querySelectorAll("section.task")], recordOf()];
  const passed = tasks.filter((task) => own.passed.includes(task.id));
  for (const task of passed) task.querySelector(".task-title").dataset.passed = `✓ ${say("Passed")}`;
  if (own.passed.length && (own.tasks !== tasks.length || own.done !== passed.length)) {
    update((record) => Object.assign(record, { tasks: tasks.length, done: passed.length }));
  }
  for (const link of document.querySelectorAll("[data-lesson]")) {
    const { done, tasks: total } = recordOf(link.dataset.lesson);
    link.querySelector(".progress")?.remove();
    if (!done) continue;
    const ariaLabel = say("{done} of {total} tasks passed", { done, total });
    const properties = { className: "progress", role: "img", ariaLabel, title: ariaLabel };
    link.append(element("span", properties, done < total ? `${done}/${total}` : "✓"));
  }
}
