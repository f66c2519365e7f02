// What a page shows at a setting, fetched and made ready so that it can all appear at once.
import { all } from "./dom.js";
import { download } from "./downloads.js";

/** @import { Column, Drawing, Drawings, SweepData } from "../types/sweeps.js" */
/** @typedef {number[]} Setting The position of each control's value. */
/** @typedef {{ nodes: DocumentFragment, figures: Drawing["figures"] }} Drawn */

const PICTURES = "img.picture, img[data-part]";
const STEPS_AHEAD = [1, -1, 2, -2];
const MOST_KEPT = 60;

/** @type {Map<Drawing | string, Promise<Drawn>>} While its nodes are kept, the browser keeps their pictures ready. */
const kept = new Map();

/** @type {(drawing: Drawing | string) => Promise<Drawn>} */
async function draw(drawing) {
  /** @type {Drawing} */
  const { html, figures } = typeof drawing === "string" ? JSON.parse(await (await download(drawing)).text()) : drawing;
  // Unlike `innerHTML`, this lets a displayed object's scripts run once it is on the page. In a template, any tag parses.
  const range = new Range();
  range.selectNodeContents(document.createElement("template"));
  const nodes = document.adoptNode(range.createContextualFragment(html));
  const pictures = /** @type {HTMLImageElement[]} */ (all(PICTURES, nodes));
  await Promise.all(pictures.filter(isOurs).map((picture) => picture.decode()));
  return { nodes, figures };
}

/** @param {HTMLImageElement} picture */
const isOurs = (picture) => picture.src.startsWith(location.origin) && picture.loading !== "lazy";

/** @param {Drawing | string} drawing */
function fetchAhead(drawing) {
  if (kept.has(drawing)) return;
  const drawn = draw(drawing);
  kept.set(drawing, drawn);
  drawn.catch(() => kept.delete(drawing));
  for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest);
}

export class Settings {
  #data;

  /** @param {SweepData} data */
  constructor(data) {
    this.#data = data;
  }

  /** @type {<Value>(column: Column<Value>, setting: Setting) => Value} */
  #valueIn({ values, at }, setting) {
    const { controls } = this.#data;
    return values[at[setting.reduce((number, position, index) => number * controls[index].texts.length + position, 0)]];
  }

  /**
   * Each quote's text, and whether each claim holds.
   *
   * @param {Setting} setting
   * @returns {[string, string | boolean][]}
   */
  answersAt(setting) {
    return Object.entries(this.#data.quotes).map(([number, column]) => [number, this.#valueIn(column, setting)]);
  }

  /**
   * The blocks, by id, and the fragments that differ from one setting to the other.
   *
   * @param {Setting} from
   * @param {Setting} to
   */
  async changes(from, to) {
    /** @param {Drawings} column */
    const differs = (column) => this.#valueIn(column, from) !== this.#valueIn(column, to);
    /** @param {Drawings} column */
    const drawn = (column) => draw(this.#valueIn(column, to));
    const blocks = Object.entries(this.#data.blocks).filter(([, column]) => differs(column));
    return Promise.all([
      Promise.all(blocks.map(async ([id, column]) => ({ id, ...(await drawn(column)) }))),
      Promise.all(this.#data.fragments.filter(differs).map(drawn)),
    ]);
  }

  /**
   * @param {Setting} setting
   * @param {number[]} controls Those that the reader is likely to move next.
   */
  fetchAround(setting, controls) {
    const columns = [...Object.values(this.#data.blocks), ...this.#data.fragments];
    for (const step of STEPS_AHEAD) {
      for (const index of controls.filter((index) => setting[index] + step in this.#data.controls[index].texts)) {
        for (const column of columns) fetchAhead(this.#valueIn(column, setting.with(index, setting[index] + step)));
      }
    }
  }
}
