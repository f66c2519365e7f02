// The page's quotes and claims, kept in step with the reader's runs.
import { element, say } from "./dom.js";

const PLAIN_NUMBER = /^\d+(\.\d+)?$/;
const TITLES = {
  live: "From your run",
  original: "From the original run",
  false: "This no longer holds",
};

export class Prose {
  #page;
  #quotes;

  constructor(page) {
    this.#page = page;
    page.data.echoes.forEach((echo) => markEcho(echo, page.data.quotes));
    this.#quotes = page.data.quotes.map((quote) => ({ ...quote, nodes: [], state: "", answer: null }));
    for (const node of document.querySelectorAll("[data-q]")) {
      node.quotes = node.dataset.q.split(" ").map((number) => this.#quotes[number]);
      for (const quote of node.quotes) quote.nodes.push(node);
      if (node.matches(".formula")) node.numbers = node.quotes.map((quote) => numberIn(node, quote.text));
    }
  }

  #dependingOn(program) {
    const index = this.#page.programs.indexOf(program);
    return [...this.#quotes.entries()].filter(([, quote]) => quote.programs.includes(index));
  }

  /** What to ask Python along with a run of the program, whose Edit is `ran` unless it is as published. */
  wanted(program, ran) {
    const sourcesOf = (quote) => quote.programs.map((index) => this.#page.programs[index]);
    const isAffected = (quote) => ran || sourcesOf(quote).some((each) => each !== program && each.ran);
    const live = this.#dependingOn(program).filter(([, quote]) => quote.live && isAffected(quote));
    const sources = new Set(live.flatMap(([, quote]) => sourcesOf(quote)));
    const packages = [...[...sources].flatMap((each) => each.packagesFor(each.ran)), ...live.flatMap(([, quote]) => quote.packages)];
    return { quotes: Object.fromEntries(live.map(([number, quote]) => [number, quote.live])), packages };
  }

  /** The program has begun a run, or been reset. Its quotes are as published, and marked so if a source of theirs is not. */
  outdate(program) {
    for (const [, quote] of this.#dependingOn(program)) {
      show(quote, quote.programs.some((index) => this.#page.programs[index]?.ran) ? "original" : "", null);
    }
  }

  answer(answers) {
    for (const [number, answer] of Object.entries(answers)) {
      if (answer) show(this.#quotes[number], answer.holds === false ? "false" : "live", answer);
    }
  }
}

function show(quote, state, answer) {
  Object.assign(quote, { state, answer });
  for (const node of quote.nodes) {
    if (node.matches(".formula")) {
      showFormula(node);
      continue;
    }
    if (quote.text !== null) node.textContent = textOf(quote);
    mark(node, state, quote.text !== null && textOf(quote) !== quote.text);
    if (!node.matches(".claim")) continue;
    node.querySelector(":scope > .flag")?.remove();
    if (state === "false") node.append(element("button", { type: "button", className: "flag" }, say("no longer true")));
  }
}

const textOf = (quote) => quote.answer?.text ?? quote.text;

function mark(node, state, isChanged) {
  for (const name of Object.keys(TITLES)) node.classList.toggle(name, name === state);
  node.classList.toggle("changed", isChanged);
  if (state) node.setAttribute("title", say(TITLES[state]));
  else node.removeAttribute("title");
}

// Only the build can set TeX. So a formula follows a run only if each of its values is a plain number, and stays one.
function numberIn(formula, text) {
  const matches = [...formula.querySelectorAll("mn")].filter((number) => number.textContent === text);
  return PLAIN_NUMBER.test(text) && matches.length === 1 ? matches[0] : null;
}

function showFormula(node) {
  const fits = (quote, index) => textOf(quote) === quote.text || (node.numbers[index] && PLAIN_NUMBER.test(textOf(quote)));
  const isLive = node.quotes.every((quote, index) => quote.state !== "original" && fits(quote, index));
  node.quotes.forEach((quote, index) => node.numbers[index]?.replaceChildren(isLive ? textOf(quote) : quote.text));
  const state = node.quotes.some((quote) => quote.state) ? (isLive ? "live" : "original") : "";
  mark(node, state, isLive && node.quotes.some((quote) => textOf(quote) !== quote.text));
}

// The theme repeats the title, the description and the headings as plain text. Their quotes are found again here.
function markEcho({ selector, phrase }, quotes) {
  const text = phrase.map((piece) => quotes[piece.quote]?.text ?? piece).join("");
  for (const node of document.querySelectorAll(selector)) {
    if (node.children.length || node.textContent.trim() !== text.trim()) continue;
    const asNode = (piece) => {
      if (typeof piece === "string") return piece;
      const span = element("span", { className: "quote" }, quotes[piece.quote].text);
      span.dataset.q = piece.quote;
      return span;
    };
    node.replaceChildren(...phrase.map(asNode));
  }
}
