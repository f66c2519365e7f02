// What a block shows below its code: the published outputs, or those of the reader's run.
import { enliven } from "../replay.js";
import { element, say } from "./dom.js";

const MOST_LINES = 5000;
const MOST_CHARACTERS = 200_000;

const PICTURES = "img.picture, svg[role=img]";

const kindOf = (node) => node.classList[0];

export class Outputs {
  #block;
  #published;
  #inFigures; // each published figure's children
  #room = new Map(); // the kinds of output that each of them still has room for
  #live = [];
  #printing = null;
  #isOriginal = false;
  #isOutdated = false;
  #pictures; // the published ones, which have the author's descriptions

  constructor(block) {
    this.#block = block;
    this.#published = [...block.children].filter((child) => !child.matches(".code"));
    this.#pictures = [...block.querySelectorAll(PICTURES)];
    const figures = this.#published.filter((child) => child.matches("figure"));
    this.#inFigures = new Map(figures.map((figure) => [figure, [...figure.children]]));
  }

  /** The published outputs are shown, and the program that last ran was not the published one. */
  set isOriginal(is) {
    this.#isOriginal = is;
    this.#label();
  }

  /** The code has changed since they were made. */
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

  restore() {
    this.clear();
    for (const [figure, children] of this.#inFigures) figure.replaceChildren(...children);
    this.#block.append(...this.#published);
    this.#block.classList.remove("ran");
    this.release();
  }

  /** The block keeps its height until `release`, so that the page does not jump. */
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

  release() {
    this.#block.style.minHeight = "";
  }

  /** Text as it arrives. It is drawn once a frame, and only its end, however much there is. */
  print(text) {
    const printing = (this.#printing ??= { text: "", cut: false, samp: element("samp") });
    if (!printing.samp.parentNode) this.append(element("pre", { className: "output" }, printing.samp));
    printing.text += text;
    printing.frame ??= requestAnimationFrame(() => {
      printing.frame = null;
      draw(printing);
    });
  }

  /** All that `print` was given, as a terminal would have left it. */
  printed(text) {
    this.print("");
    const printing = Object.assign(this.#printing, { text: text.trimEnd(), cut: false });
    draw(printing);
    if (!printing.text) printing.samp.parentNode.remove();
    this.#printing = null;
  }

  show(html, caption) {
    const nodes = [...element("template", { innerHTML: html }).content.children];
    if (caption) this.append(element("figure", {}, ...nodes, element("figcaption", {}, caption)));
    else if (nodes.length) this.append(...nodes);
    for (const replay of nodes.filter((node) => node.matches(".replay"))) enliven(replay, say);
  }

  /** For a run that was as published, and so drew the same pictures. */
  describeAsPublished() {
    for (const [index, picture] of this.#block.querySelectorAll(PICTURES).entries()) {
      const name = picture.matches("img") ? "alt" : "aria-label";
      picture.setAttribute(name, this.#pictures[index]?.getAttribute(name) ?? picture.getAttribute(name));
    }
  }

  prepend(node) {
    this.#live.push(node);
    this.#block.querySelector(".code").after(node);
  }

  /** An output takes the place of the published one of its kind, and so keeps its number and caption. */
  append(...nodes) {
    this.#live.push(...nodes);
    const [figure, kinds] = [...this.#room].find(([, room]) => room[0] === kindOf(nodes[0])) ?? [];
    if (!figure) return this.#block.append(...nodes);
    kinds.shift();
    if (!figure.isConnected) this.#block.append(figure);
    if (this.#inFigures.get(figure)[0].matches("figcaption")) figure.append(...nodes);
    else figure.lastElementChild.before(...nodes);
  }
}

function draw(printing) {
  const end = printing.text.slice(-MOST_CHARACTERS).split("\n").slice(-MOST_LINES).join("\n");
  printing.cut ||= end.length < printing.text.length;
  printing.text = end;
  printing.samp.textContent = (printing.cut ? `… ${say("Earlier output is left out.")}\n` : "") + end;
  const pre = printing.samp.parentNode;
  pre.classList.toggle("long", printing.cut || end.split("\n").length > 200);
  if (pre.matches(".long")) Object.assign(pre, { tabIndex: 0, scrollTop: pre.scrollHeight });
}
