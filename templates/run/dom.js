/**
 * A block that has an editor offers the reader's code.
 *
 * @typedef {HTMLElement & { readCode?: () => string }} BlockNode
 */

/** @type {Record<string, string>} */
const strings = JSON.parse(document.querySelector("script[data-strings]")?.getAttribute("data-strings") ?? "{}");

/**
 * The site's translation of the text, with each {name} filled in.
 *
 * @param {string} text
 * @param {Record<string, string | number | null>} values
 */
export const say = (text, values = {}) =>
  (strings[text] ?? text).replace(/\{(\w+)\}/g, (whole, name) => `${values[name] ?? whole}`);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * The first, of elements that the build always writes.
 *
 * @param {string} selector
 * @param {ParentNode} root
 */
export const one = (selector, root) => /** @type {HTMLElement} */ (root.querySelector(selector));
