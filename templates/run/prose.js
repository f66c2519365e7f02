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
  #titles = []; // each gives the tab's title, from the quotes as they stand

  constructor(page) {
    this.#page = page;
    this.#quotes = page.data.quotes.map((quote) => ({ ...quote, nodes: [], state: "", answer: null }));
    for (const echo of page.data.echoes) this.#markEcho(echo);
    for (const node of document.querySelectorAll("[data-q]")) {
      node.quotes = node.dataset.q.split(" ").map((number) => this.#quotes[number]);
      for (const quote of node.quotes) quote.nodes.push(node);
    }
  }

  // The theme repeats the title, the description and the headings as plain text. Their quotes are found again here.
  #markEcho({ selector, phrase }) {
    const words = () => phrase.map((piece) => (typeof piece === "string" ? piece : textOf(this.#quotes[piece.quote]))).join("").trim();
    const published = words();
    const asNode = (piece) => {
      if (typeof piece === "string") return piece;
      const span = element("span", { className: "quote" }, this.#quotes[piece.quote].text);
      span.dataset.q = piece.quote;
      return span;
    };
    for (const node of document.querySelectorAll(selector)) {
      const text = node.textContent;
      if (node.matches("head > title")) this.#titles.push(() => text.replace(published, words));
      else if (!node.children.length && text.trim() === published) node.replaceChildren(...phrase.map(asNode));
    }
  }

  #dependingOn(program) {
    const index = this.#page.programs.indexOf(program);
    return [...this.#quotes.entries()].filter(([, quote]) => quote.programs.includes(index));
  }

  #othersOf(quote, program) {
    return quote.programs.map((index) => this.#page.programs[index]).filter((other) => other && other !== program);
  }

  /**
   * What to ask Python along with a run of the program, whose Edit is `ran` unless it is as published.
   * `answer` takes the replies, but for those that rest on a program that has been reset since.
   */
  wanted(program, ran) {
    const canFollow = (others) => (ran || others.some((other) => other.ran)) && !others.some((other) => other.ran?.isUnfinished);
    const live = this.#dependingOn(program).filter(([, quote]) => quote.live && canFollow(this.#othersOf(quote, program)));
    const others = new Map(live.flatMap(([, quote]) => this.#othersOf(quote, program)).map((other) => [other, other.ran]));
    return {
      quotes: Object.fromEntries(live.map(([number, quote]) => [number, quote.live])),
      packages: [...[...others.keys()].flatMap((other) => other.data.packages), ...live.flatMap(([, quote]) => quote.packages)],
      answer: (answers) => {
        for (const [number, answer] of Object.entries(answers)) {
          const isCurrent = this.#othersOf(this.#quotes[number], program).every((other) => others.get(other) === other.ran);
          if (answer && isCurrent) show(this.#quotes[number], answer.holds === false ? "false" : "live", answer);
        }
        this.#showTitle();
      },
    };
  }

  /** The program has begun a run, or been reset. Its quotes are as published, and marked so if a source of theirs is not. */
  outdate(program) {
    for (const [, quote] of this.#dependingOn(program)) {
      show(quote, quote.programs.some((index) => this.#page.programs[index]?.ran) ? "original" : "", null);
    }
    this.#showTitle();
  }

  #showTitle() {
    for (const title of this.#titles) document.title = title();
  }
}

function show(quote, state, answer) {
  Object.assign(quote, { state, answer });
  for (const node of quote.nodes) {
    if (node.matches("[data-stays]")) node.classList.toggle("original", node.quotes.some(hasMoved));
    else if (node.matches(".formula")) showFormula(node);
    else showWords(node, quote);
  }
}

const textOf = (quote) => quote.answer?.text ?? quote.text;
const hasMoved = (quote) => quote.state === "original" || textOf(quote) !== quote.text;

function mark(node, state, isChanged) {
  for (const name of Object.keys(TITLES)) node.classList.toggle(name, name === state);
  node.classList.toggle("changed", isChanged);
  if (state) node.setAttribute("title", say(TITLES[state]));
  else node.removeAttribute("title");
}

function showWords(node, quote) {
  mark(node, quote.state, textOf(quote) !== quote.text);
  if (!node.matches(".claim")) return node.replaceChildren(textOf(quote));
  node.querySelector(":scope > .flag")?.remove();
  if (quote.state === "false") node.append(element("button", { type: "button", className: "flag" }, say("no longer true")));
}

// Only the build can set TeX. So a formula follows a run only if each value that moves is a plain number, and stays one.
function showFormula(node) {
  const numbers = node.dataset.places.split(" ").map((place) => node.querySelectorAll("mn")[place]);
  for (const number of numbers) number?.classList.add("quoted");
  const fits = (quote, index) => quote.state !== "original" && numbers[index] && PLAIN_NUMBER.test(textOf(quote));
  const isLive = node.quotes.every((quote, index) => !hasMoved(quote) || fits(quote, index));
  node.quotes.forEach((quote, index) => numbers[index]?.replaceChildren(isLive ? textOf(quote) : quote.text));
  const state = node.quotes.some((quote) => quote.state) ? (isLive ? "live" : "original") : "";
  mark(node, state, isLive && node.quotes.some(hasMoved));
}
