// A teacher's view of pupils' files: a table of their tasks, and each one's code. Nothing of it is stored.
import { element, say } from "../run/dom.js";
import { attempt } from "../run/saved.js";
import { nameOf, report, STATES, stateOf, tally } from "./report.js";

/** @import { WorkFile } from "./file.js" */
/** @import { ListedPage } from "./moves.js" */
/** @typedef {WorkFile & { fileName: string }} Pupil */

const language = attempt(() => Intl.getCanonicalLocales(document.documentElement.lang));

/** @param {Pupil} pupil */
const labelOf = ({ name, fileName }) => name.trim() || fileName;

/** @param {Pupil} pupil */
const dateOf = ({ saved }) => saved.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/**
 * Each file has its row, since two pupils may share a name.
 *
 * @param {Pupil[]} files
 * @param {ListedPage[]} pages
 */
export function classView(files, pages) {
  const { compare } = new Intl.Collator(language, { numeric: true });
  const pupils = files.toSorted((a, b) => compare(labelOf(a), labelOf(b)) || b.saved.getTime() - a.saved.getTime());
  const lessons = pages.filter(({ address, tasks }) => tasks.length && pupils.some(({ work }) => work.has(address)));
  const numbers = lessons.map((page) =>
    page.number ? element("abbr", { title: page.title }, page.number) : nameOf(page),
  );
  const titles = [say("Pupil"), say("Passed"), ...numbers, say("Saved")];
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  const folds = pupils.map((pupil) => {
    const summary = element("summary", {}, element("h3", {}, labelOf(pupil)), ` ${dateOf(pupil)}`);
    return element("details", { className: "aside" }, summary, ...report(pupil.work, pages, "h4"));
  });
  const rows = pupils.map((pupil, index) => {
    const fold = Object.assign(folds[index], { id: `_pupil-${index}` });
    const link = element("a", { href: `#${fold.id}`, onclick: () => fold.toggleAttribute("open", true) });
    link.append(labelOf(pupil));
    const { done, total } = tally(pupil.work, pages);
    const cells = [[`${done}/${total}`], ...lessons.map((lesson) => signs(pupil, lesson)), [dateOf(pupil)]];
    return element("tr", {}, element("th", { scope: "row" }, link), ...cells.map((cell) => element("td", {}, ...cell)));
  });
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
  const key = Object.values(STATES).map(({ sign, words }) => element("span", {}, `${sign} ${words}`));
  return [
    element("div", { className: "table", tabIndex: 0, role: "group", ariaLabel: say("Table") }, table),
    element("p", { className: "byline" }, ...key),
    ...folds,
  ];
}

/** @type {(pupil: Pupil, lesson: ListedPage) => HTMLElement[]} */
const signs = ({ work }, { address, tasks }) =>
  tasks.map(({ id, title }) => {
    const state = stateOf(work.get(address), id);
    const ariaLabel = `${title}: ${STATES[state].words}`;
    const properties = { className: `state-${state}`, role: "img", ariaLabel, title: ariaLabel };
    return element("span", properties, STATES[state].sign);
  });
