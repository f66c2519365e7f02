// Loads the shards that lessonbake/render/search.py writes, and ranks their passages.
import { Vocabulary } from "./search-spelling.js";

/**
 * @typedef {[anchor: string, heading: string, prose: string, code: string]} Section
 * @typedef {{ address: string, title: string, about: string, passages: Section[] }} IndexedPage
 * @typedef {Record<keyof typeof WEIGHTS, string>} Texts
 * @typedef {Texts & { href: string, folded: Texts }} Passage
 * @typedef {{ passages: Passage[], vocabulary: Vocabulary }} Index
 * @typedef {string[]} Term A word of a query, and then its other forms.
 */

const WEIGHTS = { heading: 8, title: 3, prose: 2, code: 0.5 };
const FIELDS = /** @type {(keyof Texts)[]} */ (Object.keys(WEIGHTS));
const BONUS = { phrase: 1.5, pageByTitle: 2 };
const SPACED_LETTER = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}]";
const OPENS_WITH_LETTER = new RegExp(`^${SPACED_LETTER}`, "u");
const ENDS_WITH_LETTER = new RegExp(`${SPACED_LETTER}$`, "u");
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/**
 * Without case or accents, and of the same length, so that a position in it is a position in `text`.
 *
 * @param {string} text
 */
function fold(text) {
  /** @param {string} character */
  const plain = (character) => {
    const base = character.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
    return { "−": "-", "’": "'" }[character] ?? (base.length === 1 ? base : character);
  };
  return text.replace(/[\u0080-\uffff]/g, plain).toLowerCase();
}

/**
 * @param {URL} root
 * @param {number} shards
 * @returns {Promise<Index>}
 */
export async function loadIndex(root, shards) {
  /** @type {(name: number | string) => Promise<IndexedPage[]>} */
  const load = async (name) => {
    const response = await fetch(new URL(`_search/${name}.json`, root), { cache: "no-cache" });
    if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
    return response.json();
  };
  const pages = (await Promise.all([...Array(shards).keys(), "courses"].map(load))).flat();
  const passages = pages.flatMap((page) => page.passages.map((passage) => passageOf(page, passage, root)));
  return { passages, vocabulary: new Vocabulary(passages.flatMap(({ folded }) => Object.values(folded))) };
}

/**
 * @param {IndexedPage} page
 * @param {Section} section
 * @param {URL} root
 * @returns {Passage}
 */
function passageOf({ address, title, about }, [anchor, heading, words, code], root) {
  const url = new URL(`./${address.split("/").map(encodeURIComponent).join("/")}`, root);
  url.hash = encodeURIComponent(anchor);
  const prose = anchor ? words : [about, words].filter(Boolean).join(" · ");
  const name = anchor ? heading : `${title} ${heading}`;
  const folded = { heading: fold(name), title: fold(title), prose: fold(prose), code: fold(code) };
  return { href: url.href, title, heading: anchor && heading, prose, code, folded };
}

/**
 * The words of a query. A plural also finds its singular.
 *
 * @param {string} query
 * @param {Index} index
 * @returns {Term[]}
 */
export function termsOf(query, { vocabulary }) {
  const words = fold(query)
    .split(/\s+|(?<=\p{L}{2})-(?=\p{L})/u)
    .map((word) => word.replace(/^["“(]+|["”,.?!:;]+$/g, ""));
  const singular = new Set(words.filter(Boolean).map((word) => word.replace(/(?<=[a-z]{3}[^su])s$/, "")));
  return [...singular].map((word) => vocabulary.formsOf(word));
}

/**
 * Where the terms are in `text`, as ordered [start, end] pairs.
 *
 * @param {Term[]} terms
 * @param {string} text
 */
export function placesOf(terms, text) {
  const folded = fold(text);
  const places = terms
    .flat()
    .flatMap((form) => [...matches(form, folded)].map((start) => [start, start + form.length]));
  return places.sort(([one], [other]) => one - other);
}

/**
 * In scripts that put spaces between words, a term must start one: 4.2 does not find 14.2, nor "rain" "train".
 *
 * @param {string} term
 * @param {string} text
 */
function* matches(term, text) {
  const inside = /^\d/.test(term) ? /\d\.?$/ : OPENS_WITH_LETTER.test(term) ? ENDS_WITH_LETTER : null;
  for (let start = text.indexOf(term); start >= 0; start = text.indexOf(term, start + term.length)) {
    if (!inside?.test(text.slice(Math.max(0, start - 2), start))) yield start;
  }
}

/**
 * @param {Term} term
 * @param {string} text
 */
function strength(term, text) {
  let total = 0;
  for (const form of term) {
    for (const start of matches(form, text)) total += WORD_CHARACTER.test(text[start + form.length] ?? "") ? 0.4 : 1;
  }
  return total / (total + 1);
}

/**
 * @param {Term[]} terms
 * @param {string} text
 */
function hasPhrase(terms, text) {
  let phrases = [""];
  for (const term of terms) {
    const longer = phrases.flatMap((phrase) => term.map((form) => `${phrase} ${form}`.trimStart()));
    phrases = longer.filter((phrase) => text.includes(phrase));
  }
  return phrases.length > 0;
}

/**
 * @param {Passage} passage
 * @param {Term[]} terms
 */
function score({ heading, folded }, terms) {
  let total = 0;
  let isOwn = false; // as against only its page's title matching
  for (const term of terms) {
    const scores = FIELDS.map((field) => ({ field, points: WEIGHTS[field] * strength(term, folded[field]) }));
    if (!scores.some(({ points }) => points)) return 0;
    isOwn ||= scores.some(({ field, points }) => points && field !== "title");
    total += scores.reduce((sum, { points }) => sum + points, 0);
  }
  if (hasPhrase(terms, folded.heading) || hasPhrase(terms, folded.prose)) total *= BONUS.phrase;
  if (!heading && terms.every((term) => strength(term, folded.title))) total *= BONUS.pageByTitle;
  return isOwn ? total : 0;
}

/**
 * The passages that have every term, best first.
 *
 * @param {Passage[]} passages
 * @param {Term[]} terms
 */
export function find(passages, terms) {
  const scored = passages.map((passage) => ({ passage, points: score(passage, terms) })).filter(({ points }) => points);
  return scored.sort((one, other) => other.points - one.points).map(({ passage }) => passage);
}
