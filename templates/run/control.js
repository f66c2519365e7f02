// One slider, choice or switch, and its place in the page's address.
import { all, one } from "./dom.js";

/** @import { ControlData } from "../types/sweeps.js" */

export class Control {
  #inputs;
  #key;

  /** @param {ControlData} data */
  constructor(data) {
    this.data = data;
    this.node = one(`#${data.id}`, document);
    this.group = /** @type {HTMLElement} */ (this.node.parentElement);
    this.#inputs = /** @type {HTMLInputElement[]} */ (all("input, select", this.node));
    this.#key = this.node.dataset.key ?? "";
  }

  /** Among its values, of the one that the reader has chosen. The page may not be showing that yet. */
  get position() {
    const [first] = this.#inputs;
    if (first.type === "checkbox") return Number(first.checked);
    return Number((this.#inputs.find((input) => input.checked) ?? first).value);
  }

  set position(position) {
    const [first] = this.#inputs;
    if (first.type === "checkbox") first.checked = position === 1;
    else if (first.type === "radio") this.#inputs[position].checked = true;
    else first.value = `${position}`;
    this.describe();
  }

  /** For a screen reader, which would otherwise read out a slider's position. */
  describe(text = this.data.texts[this.position]) {
    if (this.#inputs[0].type === "range") this.#inputs[0].setAttribute("aria-valuetext", text);
  }

  get label() {
    return one("label", this.node).textContent.trim();
  }

  /** @param {string} text The value that the page is showing. */
  showValue(text) {
    one(":scope > b", this.node).textContent = text;
  }

  /**
   * The position of the value that is written so in Python or in an address, or -1.
   *
   * @param {string} written
   */
  find(written) {
    const { words, codes } = this.data;
    const exact = Math.max(words.indexOf(written), codes.indexOf(written));
    if (exact >= 0 || !written.trim()) return exact;
    return words.findIndex((word) => Number(word) === Number(written) || `'${word}'` === written.replaceAll('"', "'"));
  }

  /** Whether the address has one of its values. */
  takeFromAddress() {
    const asked = new URLSearchParams(location.search).get(this.#key);
    const position = asked === null ? -1 : this.find(asked);
    if (position >= 0) this.position = position;
    return position >= 0;
  }

  /**
   * @param {URL} address
   * @param {number} position
   */
  putInto({ searchParams }, position) {
    if (position === this.data.own) searchParams.delete(this.#key);
    else searchParams.set(this.#key, this.data.words[position]);
  }
}
