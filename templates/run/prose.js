// The page's quotes and claims, kept in step with the reader's runs.
import { all, element, say } from "./dom.js";

/** @import { Answers, ClaimAnswer, QuoteAnswer } from "../types/messages.js" */
/** @import { PageData, QuoteData, Repeat } from "../types/page-data.js" */
/** @import { EditedRun, Program } from "./program.js" */
/**
 * @typedef {"" | keyof typeof TITLES} State It is empty while all is as published.
 * @typedef {QuoteData & Published & { nodes: HTMLElement[], state: State, answer: Answer }} Quote
 * @typedef {QuoteAnswer | ClaimAnswer | null} Answer
 * @typedef {object} Published A quote's `text` is that at the controls' setting.
 * @property {string | null} ownText At the program's own values.
 * @property {string} whyFalse In words, if it is a claim that is false at the setting.
 */

const PLAIN_NUMBER = /^\d+(\.\d+)?$/;
const TITLES = {
  live: "From your run",
  original: "From the original run",
  false: "This no longer holds",
};

/** @type {WeakMap<HTMLElement, Quote[]>} */
const quotesByNode = new WeakMap();

/**
 * A formula or an element's attributes may have several. There are none until the reader edits or runs something.
 *
 * @param {HTMLElement} node
 */
export const quotesIn = (node) => quotesByNode.get(node) ?? [];

/** @type {(data: QuoteData) => Quote} */
export const asPublished = (data) => ({
  ...data,
  ownText: data.text,
  whyFalse: "",
  nodes: [],
  state: "",
  answer: null,
});

/** @type {WeakMap<HTMLElement, Prose>} By <body>, which the preview swaps. */
const proses = new WeakMap();

/**
 * The page has one, which the controls and the reader's runs share.
 *
 * @param {PageData} data
 */
export function proseOf(data) {
  const prose = proses.get(document.body) ?? new Prose(data);
  proses.set(document.body, prose);
  return prose;
}

export class Prose {
  /** @type {(Program | null)[]} There are none until the reader edits or runs something. */
  programs = [];
  #quotes;
  /** @type {(() => string)[]} Each gives the tab's title, from the quotes as they stand. */
  #titles = [];
  /** @type {Set<Quote>} Those that this browser got wrong from the published program. They never follow a run. */
  #mistaken = new Set();

  /** @param {PageData} data */
  constructor(data) {
    this.#quotes = data.quotes.map(asPublished);
    for (const repeat of data.repeats) this.#findRepeat(repeat);
    this.#findNodes();
  }

  /** Captions come and go with their figures. */
  #findNodes() {
    for (const quote of this.#quotes) quote.nodes = [];
    for (const node of all("[data-q]")) {
      const quotes = numbersIn(node.dataset.q).map((number) => this.#quotes[number]);
      quotesByNode.set(node, quotes);
      for (const quote of quotes) quote.nodes.push(node);
    }
  }

  /**
   * The theme repeats the title, the description and the headings as plain text. Their quotes are found again here.
   *
   * @param {Repeat} repeat
   */
  #findRepeat({ selector, phrase }) {
    const words = () => {
      const pieces = phrase.map((piece) => (typeof piece === "string" ? piece : textOf(this.#quotes[piece.quote])));
      return pieces.join("").trim();
    };
    const published = words();
    /** @param {Repeat["phrase"][number]} piece */
    const asNode = (piece) => {
      if (typeof piece === "string") return piece;
      const span = element("span", { className: "quote" }, textOf(this.#quotes[piece.quote]));
      span.dataset.q = String(piece.quote);
      return span;
    };
    for (const node of all(selector)) {
      const text = node.textContent;
      if (node.matches("head > title")) this.#titles.push(() => text.replace(published, words));
      else if (!node.children.length && text.trim() === published) node.replaceChildren(...phrase.map(asNode));
    }
  }

  /** @param {Program} program */
  #dependingOn(program) {
    const index = this.programs.indexOf(program);
    return [...this.#quotes.entries()].filter(([, quote]) => quote.programs.includes(index));
  }

  /** @param {Quote} quote */
  #programsOf(quote) {
    return quote.programs.flatMap((index) => this.programs[index] ?? []);
  }

  /**
   * What to ask Python along with a run of the program. `takeAnswers` shows the replies, but for those that rest on
   * another program that has been run or reset since. Where nothing is edited, it only says whether they are as published.
   *
   * @param {Program} program
   * @param {boolean} isEdited
   */
  quotesFor(program, isEdited) {
    /** @param {Quote} quote */
    const othersOf = (quote) => this.#programsOf(quote).filter((other) => other !== program);
    /** @type {Map<Program, EditedRun | null>} */
    const runsNow = new Map();
    /** @type {Record<string, object>} */
    const quotes = {};
    const packages = [];
    /** @type {Set<Quote>} */
    const unedited = new Set();
    for (const [number, quote] of this.#dependingOn(program)) {
      const others = othersOf(quote);
      const runs = others.flatMap((other) => other.editedRun ?? []);
      if (!quote.live) continue;
      if (!isEdited && quote.is_direct) unedited.add(quote);
      else if (!(isEdited || runs.length) || !runs.every((run) => run.isFinished)) continue;
      quotes[number] = quote.live;
      packages.push(...quote.packages, ...others.flatMap((other) => other.data.packages));
      for (const other of others) runsNow.set(other, other.editedRun);
    }
    /** @type {(reply: Answers, mayShow: boolean) => boolean} */
    const takeAnswers = ({ answers }, mayShow) => {
      const given = Object.entries(answers).map(([number, answer]) => ({ quote: this.#quotes[+number], answer }));
      const wrong = given.filter(({ quote, answer }) => unedited.has(quote) && !isAsPublished(quote, answer));
      for (const { quote } of wrong) this.#mistaken.add(quote);
      if (wrong.length || !mayShow) return false;
      this.#findNodes();
      for (const { quote, answer } of given) {
        if (!answer || unedited.has(quote) || this.#mistaken.has(quote)) continue;
        const isCurrent = othersOf(quote).every((other) => runsNow.get(other) === other.editedRun);
        if (isCurrent) show(quote, answer.type === "claim" && !answer.holds ? "false" : "live", answer);
      }
      this.#showTitle();
      return true;
    };
    return { quotes, packages, takeAnswers };
  }

  /**
   * The program has begun a run, or been reset. Its quotes are as published, and marked so if a source of theirs is not.
   *
   * @param {Program} program
   */
  outdate(program) {
    this.#showPublished([this.programs.indexOf(program)]);
  }

  /**
   * The controls of those programs have moved, and what is published for the new setting is this.
   *
   * @param {number[]} programs
   * @param {[number: string, shown: string | boolean][]} answers Each quote's text, and whether each claim holds.
   * @param {string} whyFalse
   */
  moveTo(programs, answers, whyFalse) {
    for (const [number, shown] of answers) {
      const published = typeof shown === "string" ? { text: shown } : { whyFalse: shown ? "" : whyFalse };
      Object.assign(this.#quotes[+number], published);
    }
    this.#showPublished(programs);
  }

  /** @param {number[]} programs */
  #showPublished(programs) {
    const nodes = new Set(this.#quotes.flatMap((quote) => quote.nodes));
    this.#findNodes();
    for (const quote of this.#quotes) {
      if (!quote.programs.some((index) => programs.includes(index))) {
        if (quote.nodes.some((node) => !nodes.has(node))) show(quote, quote.state, quote.answer);
        continue;
      }
      show(quote, this.#programsOf(quote).some((each) => each.editedRun) ? "original" : "", null);
    }
    this.#showTitle();
  }

  #showTitle() {
    for (const title of this.#titles) document.title = title();
  }
}

/**
 * @param {Quote} quote
 * @param {State} state
 * @param {Quote["answer"]} answer
 */
function show(quote, state, answer) {
  quote.state = state;
  quote.answer = answer;
  for (const node of quote.nodes) {
    if (node.matches("[data-stays]")) node.classList.toggle("original", quotesIn(node).some(hasMoved));
    else if (node.matches(".formula")) showFormula(node);
    else showWords(node, quote);
  }
}

/** A word that is no number gives NaN, which finds nothing. */
const numbersIn = (words = "") => words.split(" ").map((word) => Number.parseInt(word, 10));

/** @param {Quote} quote */
const textOf = ({ answer, text }) => (answer?.type === "quote" ? answer.text : (text ?? ""));

/** @type {(quote: Quote, answer: Quote["answer"]) => boolean} */
const isAsPublished = ({ text, whyFalse }, answer) =>
  answer?.type === "claim" ? answer.holds === !whyFalse : answer?.text === text;

/** @param {Quote} quote */
export const isFalseAtSetting = ({ answer, whyFalse }) => !answer && whyFalse !== "";

/** @param {Quote} quote */
const isChanged = (quote) => quote.text !== null && textOf(quote) !== quote.ownText;

/** @param {Quote} quote */
const isDifferent = (quote) => quote.text !== null && textOf(quote) !== quote.text;

/** @param {Quote} quote */
const hasMoved = (quote) => quote.state === "original" || isDifferent(quote);

/**
 * @param {HTMLElement} node
 * @param {State} state
 * @param {boolean} hasChanged
 */
function mark(node, state, hasChanged) {
  for (const name of Object.keys(TITLES)) node.classList.toggle(name, name === state);
  node.classList.toggle("changed", hasChanged);
  if (state) node.setAttribute("title", say(TITLES[state]));
  else node.removeAttribute("title");
}

/**
 * @param {HTMLElement} node
 * @param {Quote} quote
 */
function showWords(node, quote) {
  mark(node, quote.state, isChanged(quote));
  if (!node.matches(".claim")) return node.replaceChildren(textOf(quote));
  node.querySelector(":scope > .flag")?.remove();
  if (quote.state !== "false" && !isFalseAtSetting(quote)) return;
  node.classList.add("false");
  const words = say(quote.state === "false" ? "no longer true" : "not true here");
  node.append(element("button", { type: "button", className: "flag" }, words));
}

/**
 * Only the build can set TeX. So a formula follows a run only if each value that moves is a plain number, and stays one.
 *
 * @param {HTMLElement} node
 */
function showFormula(node) {
  const quotes = quotesIn(node);
  const numbers = numbersIn(node.dataset.places).map((place) => all("mn", node)[place]);
  for (const number of numbers) number?.classList.add("quoted");
  const isLive = quotes.every(
    (quote, index) =>
      !hasMoved(quote) || (quote.state !== "original" && numbers[index] && PLAIN_NUMBER.test(textOf(quote))),
  );
  for (const [index, quote] of quotes.entries()) {
    numbers[index]?.replaceChildren(isLive ? textOf(quote) : (quote.text ?? ""));
  }
  const state = isLive ? "live" : "original";
  mark(node, quotes.some((quote) => quote.state) ? state : "", isLive && quotes.some(isChanged));
}
