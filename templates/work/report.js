// One reader's work, lesson by lesson. All that comes from a record is set as text, and only listed pages are linked.
import { element, say } from "../run/dom.js";
import { blank, site } from "../run/saved.js";
import { hasWork } from "./store.js";

/** @import { SavedEdit, SavedPage } from "../run/saved.js" */
/** @import { ListedPage } from "./moves.js" */
/** @import { Work } from "./store.js" */
/** @typedef {"h3" | "h4"} Heading */

export const STATES = {
  passed: { sign: "✓", words: say("Passed") },
  tried: { sign: "○", words: say("Started") },
  untouched: { sign: "–", words: say("Not started") },
};

/** @type {(record: SavedPage | undefined, task: string) => keyof typeof STATES} */
export function stateOf(record, task) {
  if (record?.passed.includes(task)) return "passed";
  return record?.edits.some(({ name }) => name === `task ${task}`) ? "tried" : "untouched";
}

/**
 * @param {Work} work
 * @param {ListedPage[]} pages
 */
export function tally(work, pages) {
  const states = pages.flatMap(({ address, tasks }) => tasks.map(({ id }) => stateOf(work.get(address), id)));
  return { done: states.filter((state) => state === "passed").length, total: states.length };
}

/** @param {ListedPage} page */
export const nameOf = ({ number, title, address }) => `${number} ${title || address}`.trim();

/**
 * @param {Work} work
 * @param {ListedPage[]} pages
 * @param {Heading} heading
 */
export function report(work, pages, heading) {
  const begun = [...work].filter(([, record]) => hasWork(record));
  if (!begun.length) return [element("p", {}, say("Nothing has been edited or passed yet."))];
  const counts = tally(work, pages);
  const parts = counts.total ? [element("p", {}, say("{done} of {total} tasks passed", counts))] : [];
  for (const page of pages) {
    const record = work.get(page.address) ?? blank();
    if (!hasWork(record)) continue;
    const href = new URL(`./${page.address.split("/").map(encodeURIComponent).join("/")}`, site).href;
    parts.push(element(heading, {}, element("a", { href }, nameOf(page))), ...ofPage(record, page.tasks));
  }
  for (const [address, record] of begun) {
    if (pages.some((page) => page.address === address)) continue;
    const title = say("{title} (no longer on this site)", { title: record.title || address });
    parts.push(element(heading, {}, title), ...ofPage(record, []));
  }
  return parts;
}

/**
 * @param {SavedPage} record
 * @param {ListedPage["tasks"]} listed
 */
function ofPage(record, listed) {
  /** @param {SavedEdit} edit */
  const taskOf = ({ name }) => (name?.startsWith("task ") ? name.slice("task ".length) : null);
  const titles = new Map(listed.map(({ id, title }) => [id, title]));
  for (const id of [...record.passed, ...record.edits.map(taskOf)]) if (id && !titles.has(id)) titles.set(id, id);
  const parts = [...titles].map(([id, title]) => {
    const state = stateOf(record, id);
    const answer = record.answers?.find(({ task }) => task === id)?.code;
    const edits = record.edits.filter((edit) => taskOf(edit) === id && edit.code !== answer);
    const { sign, words } = STATES[state];
    const label = element("span", { className: `state-${state}` }, `${sign} ${words}`);
    const passing = answer === undefined ? [] : listing(say("The code that passed"), answer);
    return item([element("b", {}, title), " ", label], [...passing, ...versions(edits)]);
  });
  /** @type {Map<string, SavedEdit[]>} */
  const blocks = new Map();
  for (const edit of record.edits.filter((each) => !taskOf(each))) {
    const block = `${edit.program} ${edit.twin} ${edit.original}`;
    blocks.set(block, [...(blocks.get(block) ?? []), edit]);
  }
  const edited = [...blocks.values()].map((edits) => item([element("b", {}, say("Program"))], versions(edits)));
  return [...parts, ...edited];
}

/** @type {(title: (Node | string)[], body: Node[]) => HTMLDivElement} */
const item = (title, body) => element("div", { className: "work-item" }, element("p", {}, ...title), ...body);

/** @type {(label: string, code: string) => HTMLElement[]} */
const listing = (label, code) => [element("small", {}, label), element("pre", { dir: "ltr" }, code.trimEnd())];

/**
 * The latest first, and those that Reset took folded.
 *
 * @param {SavedEdit[]} edits Of one block.
 */
function versions(edits) {
  const [kept, reset] = [false, true].map((is) => edits.filter(({ isReset }) => Boolean(isReset) === is).reverse());
  const shown = kept.flatMap(({ code }, index) => listing(index ? say("Another edit") : say("Edited code"), code));
  if (!reset.length) return shown;
  const folded = reset.map(({ code }) => element("pre", { dir: "ltr" }, code.trimEnd()));
  return [...shown, element("details", {}, element("summary", {}, say("Code from before a Reset")), ...folded)];
}
