// Writes this page's record. What storage refuses is held here, tried again with each change, and offered as a file.

import { saveToFile } from "../work/file.js";
import { readAll } from "../work/store.js";
import { all, element, say } from "./dom.js";
import { attempt, here, keyOf, noteOf, read, recordOf, showProgress } from "./saved.js";

/** @import { SavedPage } from "./saved.js" */
/** @typedef {(record: SavedPage) => Partial<SavedPage>} Change */

/** @type {Change[]} Not a record, since another tab may change the stored one meanwhile. */
let unstored = [];

const warning = element(
  "div",
  { className: "panel unsaved", role: "alert" },
  element("p", {}, say("This browser is not keeping your work. Save it to a file before you leave this page.")),
  element("p", {}, element("button", { type: "button", onclick: rescue }, say("Save to a file"))),
);

warning.style.cssText = "position: sticky; bottom: .5rem; z-index: 4; box-shadow: 0 2px 12px #0004";

/** With the changes that could not be stored. */
export function latest(record = recordOf()) {
  for (const change of unstored) record = { ...record, ...change(record) };
  return record;
}

/**
 * Changes the record as it is now, since another tab may have. Says whether it was stored.
 *
 * @param {Change} change
 */
export function update(change) {
  unstored.push(change);
  const title = all('meta[property="og:title"]')[0]?.getAttribute("content") ?? undefined;
  attempt(() => {
    localStorage.setItem(keyOf(here), JSON.stringify({ ...latest(read(here)), title }));
    unstored = [];
  });
  if (unstored.length && !warning.isConnected) (all("article")[0] ?? document.body).append(warning);
  if (!unstored.length && warning.isConnected) {
    warning.remove();
    showProgress();
  }
  window.onbeforeunload = unstored.length ? (event) => event.preventDefault() : null;
  return !unstored.length;
}

/**
 * Says whether it was stored.
 *
 * @param {string} task
 * @param {string} code That passed it.
 */
export function keepPass(task, code) {
  const tasks = all("section.task").map(({ id }) => id);
  const isStored = update((record) => {
    const passed = [...new Set([...record.passed, task])];
    const answers = [...(record.answers ?? []).filter((answer) => answer.task !== task), { task, code }];
    return { passed, answers, tasks: tasks.length, done: tasks.filter((id) => passed.includes(id)).length };
  });
  showProgress();
  return isStored;
}

function rescue() {
  saveToFile(readAll().set(here, latest()), noteOf("name") ?? "");
  window.onbeforeunload = null;
}
