// The search dialog. theme.js loads it when it is first wanted.
import { find, loadIndex, placesOf, termsOf } from "./search-index.js";

/** @import { Index, Passage, Term } from "./search-index.js" */

const MOST_RESULTS = 30;
const EXCERPT = { before: 50, length: 170 };

await new Promise((resolve) => {
  const styles = element("link", { rel: "stylesheet", href: new URL("./search.css", import.meta.url).href });
  styles.onload = styles.onerror = resolve;
  document.documentElement.append(styles); // the preview reloads a page whose head has changed
});

/** @type {HTMLDialogElement | undefined} */
let dialog;

/**
 * @param {HTMLElement} button Which has the site's words for the dialog, and its number of shards.
 * @param {string} typed What the reader typed while this was loading.
 * @param {boolean} isEntered Whether they then pressed Enter.
 */
export function openSearch(button, typed = "", isEntered = false) {
  if (!dialog?.isConnected) dialog = document.body.appendChild(searchDialog(button));
  if (!dialog.open) dialog.showModal();
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  input.select();
  if (!typed) return;
  input.value = typed;
  input.dispatchEvent(new Event("input"));
  if (isEntered) input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {HTMLElement} button */
function searchDialog({ dataset, textContent: label }) {
  const words = /** @type {Record<"shards" | "close" | "results" | "nothing" | "failed", string>} */ (dataset);
  const input = element("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    enterkeyhint: "go",
    "aria-label": label,
    "aria-controls": "_results",
    "aria-expanded": false,
  });
  const close = element("button", { type: "button" }, words.close);
  const status = element("p", { role: "status" });
  const list = element("div", { id: "_results", role: "listbox", "aria-label": words.results, hidden: "" });
  const box = element(
    "dialog",
    { class: "finder", "aria-label": label },
    element("div", {}, input, close),
    status,
    list,
  );
  /** @type {Promise<Index | undefined> | undefined} */
  let loading;
  let showing = showResults();

  function siteIndex() {
    const root = new URL(document.documentElement.dataset.root ?? ".", location.href);
    loading ??= loadIndex(root, Number(words.shards)).catch(() => {
      loading = undefined;
      return undefined;
    });
    return loading;
  }

  /** @param {Element | null} [option] */
  function select(option) {
    for (const each of list.children) each.ariaSelected = String(each === option);
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  async function showResults() {
    const loaded = await siteIndex();
    const terms = loaded ? termsOf(input.value, loaded) : [];
    const found = find(loaded?.passages ?? [], terms);
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map((passage, index) => result(passage, terms, index)));
    list.hidden = !found.length;
    input.ariaExpanded = String(found.length > 0);
    select(list.firstElementChild);
    if (!loaded) status.textContent = words.failed;
    else if (found.length) status.textContent = `${words.results}: ${found.length}`;
    else status.textContent = terms.length ? words.nothing : "";
  }

  input.addEventListener("input", () => {
    showing = showResults();
  });
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    await showing;
    const options = [...list.querySelectorAll("a")];
    const option = options.at((options.findIndex((each) => each.ariaSelected === "true") + step) % options.length);
    if (step) select(option);
    else option?.click();
  });
  box.addEventListener("click", ({ target }) => {
    if (target === box || target === close || (target instanceof Element && target.closest("a"))) box.close();
  });
  return box;
}

/**
 * @param {Passage} passage
 * @param {Term[]} terms
 * @param {number} index
 */
function result({ href, title, heading, prose, code }, terms, index) {
  const isInCode = !placesOf(terms, prose).length && placesOf(terms, code).length > 0;
  return element(
    "a",
    { href, id: `_result-${index}`, role: "option", tabindex: -1 },
    element("b", {}, ...marked(heading || title, terms)),
    element("small", {}, ...marked(heading && title, terms)),
    element(isInCode ? "code" : "span", {}, ...marked(excerpt(isInCode ? code : prose, terms), terms)),
  );
}

/**
 * Whole words, from just before the stretch that has the most of the terms.
 *
 * @param {string} text
 * @param {Term[]} terms
 */
function excerpt(text, terms) {
  const places = placesOf(terms, text).slice(0, 50);
  const reach = EXCERPT.length - EXCERPT.before;
  /** @param {number[]} place */
  const variety = ([from]) => terms.filter((term) => placesOf([term], text.slice(from, from + reach)).length).length;
  const [best] = places.sort((one, other) => variety(other) - variety(one))[0] ?? [0];
  const start = Math.max(0, best - EXCERPT.before);
  let words = text.slice(start, start + EXCERPT.length);
  if (start) words = `… ${words.replace(/^\S{0,20} /, "")}`;
  return start + EXCERPT.length < text.length ? `${words.replace(/ \S{0,20}$/, "")} …` : words;
}

/**
 * @param {string} text
 * @param {Term[]} terms
 */
function marked(text, terms) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of placesOf(terms, text)) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}
