// What a block shows below its code: the published outputs, or those of the reader's run.
import { enliven } from "../replay.js";
import { all, element, one, say } from "./dom.js";

/** @typedef {{ text: string, isCut: boolean, pre: HTMLElement, frame?: number }} Printing */

const MOST_LINES = 5000;
const MOST_CHARACTERS = 200_000;

const PICTURES = "img.picture, svg[role=img]";

/** @param {Element} node */
const kindOf = (node) => node.classList[0];

export class Outputs {
  #block;
  /** @type {Element[]} */
  #published = [];
  /** @type {Map<HTMLElement, Element[]>} Each published figure's children. */
  #inFigures = new Map();
  /** @type {Map<HTMLElement, string[]>} The kinds of output that each of them still has room for. */
  #room = new Map();
  /** @type {Element[]} */
  #live = [];
  /** @type {Printing | null} */
  #printing = null;
  #isOriginal = false;
  #isOutdated = false;
  /** @type {HTMLElement[]} The published ones, which have the author's descriptions. */
  #pictures = [];

  /** @param {HTMLElement} block */
  constructor(block) {
    this.#block = block;
    this.#takeAsPublished(block);
  }

  /** @param {ParentNode} holder */
  #takeAsPublished(holder) {
    this.#published = [...holder.children].filter((child) => !child.matches(".code"));
    this.#pictures = all(PICTURES, holder);
    const figures = all("figure", holder).filter((figure) => figure.parentNode === holder);
    this.#inFigures = new Map(figures.map((figure) => [figure, [...figure.children]]));
  }

  /**
   * The published outputs are shown, and the program that last ran was not the published one.
   *
   * @param {boolean} is
   */
  set isOriginal(is) {
    this.#isOriginal = is;
    this.#label();
  }

  /**
   * The code has changed since they were made.
   *
   * @param {boolean} is
   */
  set isOutdated(is) {
    this.#isOutdated = is;
    this.#label();
  }

  #label() {
    const isRun = this.#block.matches(".ran");
    const isAny = (isRun ? this.#live : this.#published).length > 0;
    const label = isRun ? "From an earlier run" : "From the original run";
    if (isAny && (this.#isOriginal || this.#isOutdated)) this.#block.dataset.original = say(label);
    else delete this.#block.dataset.original;
  }

  /**
   * The controls have moved. What the reader's run has shown stays until the next run, or `restore`.
   *
   * @param {DocumentFragment} published
   */
  republish(published) {
    const isRun = this.#block.matches(".ran");
    if (isRun) this.#live.push(...this.#published.filter((node) => node.isConnected));
    else for (const node of this.#published) node.remove();
    this.#takeAsPublished(published);
    if (!isRun) this.#block.append(published);
  }

  restore() {
    this.clear();
    for (const [figure, children] of this.#inFigures) figure.replaceChildren(...children);
    this.#block.append(...this.#published);
    this.#block.classList.remove("ran");
    this.releaseHeight();
  }

  /** The block keeps its height until `releaseHeight`, so that the page does not jump. */
  clear() {
    this.#block.style.minHeight = `${this.#block.offsetHeight}px`;
    this.#block.classList.add("ran");
    this.isOriginal = this.isOutdated = false;
    for (const node of [...this.#published, ...this.#live.splice(0)]) node.remove();
    this.#printing = null;
    this.#room.clear();
    for (const [figure, children] of this.#inFigures) {
      figure.replaceChildren(...children.filter((child) => child.matches("figcaption")));
      const kinds = children.filter((child) => !child.matches("figcaption, .data")).map(kindOf);
      if (!figure.matches(".own-caption")) this.#room.set(figure, kinds);
    }
  }

  releaseHeight() {
    this.#block.style.minHeight = "";
  }

  #startPrinting() {
    if (!this.#printing) {
      this.#printing = { text: "", isCut: false, pre: element("pre", { className: "output" }, element("samp")) };
      this.append(this.#printing.pre);
    }
    return this.#printing;
  }

  /**
   * Text as it arrives. It is drawn once a frame, and only its end, however much there is.
   *
   * @param {string} text
   */
  print(text) {
    const printing = this.#startPrinting();
    printing.text += text;
    printing.frame ??= requestAnimationFrame(() => {
      printing.frame = undefined;
      draw(printing);
    });
  }

  /** @param {string} text All that `print` was given, as a terminal would have left it. */
  printed(text) {
    const printing = Object.assign(this.#startPrinting(), { text: text.trimEnd(), isCut: false });
    draw(printing);
    if (!printing.text) printing.pre.remove();
    this.#printing = null;
  }

  /**
   * @param {string} html
   * @param {string | null} caption
   */
  show(html, caption) {
    const nodes = /** @type {HTMLElement[]} */ ([...element("template", { innerHTML: html }).content.children]);
    if (caption) this.append(element("figure", {}, ...nodes, element("figcaption", {}, caption)));
    else if (nodes.length) this.append(...nodes);
    for (const replay of nodes.filter((node) => node.matches(".replay"))) {
      enliven(replay, say);
      if ("beginning" in replay.dataset) replay.append(element("small", {}, say("This is only how the run began.")));
    }
  }

  /** For a run that was as published, and so drew the same pictures. */
  describeAsPublished() {
    for (const [index, picture] of all(PICTURES, this.#block).entries()) {
      const name = picture.matches("img") ? "alt" : "aria-label";
      const description = this.#pictures[index]?.getAttribute(name);
      if (typeof description === "string") picture.setAttribute(name, description);
    }
  }

  /** @param {Element} node */
  prepend(node) {
    this.#live.push(node);
    one(".code", this.#block).after(node);
  }

  /**
   * An output takes the place of the published one of its kind, and so keeps its number and caption.
   *
   * @param {Element[]} nodes
   */
  append(...nodes) {
    this.#live.push(...nodes);
    const place = [...this.#room].find(([, kinds]) => kinds[0] === kindOf(nodes[0]));
    if (!place) return this.#block.append(...nodes);
    const [figure, kinds] = place;
    kinds.shift();
    if (!figure.isConnected) this.#block.append(figure);
    if (this.#inFigures.get(figure)?.[0].matches("figcaption")) figure.append(...nodes);
    else figure.lastElementChild?.before(...nodes);
  }
}

/** @param {Printing} printing */
function draw(printing) {
  const { pre } = printing;
  const end = printing.text.slice(-MOST_CHARACTERS).split("\n").slice(-MOST_LINES).join("\n");
  printing.isCut ||= end.length < printing.text.length;
  printing.text = end;
  one("samp", pre).textContent = (printing.isCut ? `… ${say("Earlier output is left out.")}\n` : "") + end;
  pre.classList.toggle("long", printing.isCut || end.split("\n").length > 200);
  if (pre.matches(".long")) Object.assign(pre, { tabIndex: 0, scrollTop: pre.scrollHeight });
}
