// The site's words that a reader may mean by what they typed: other spellings of it, or else the nearest to a slip.

/** Words of scripts that put spaces between them. Shorter ones are too like each other to guess at. */
const WORDS = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]{4,30}/gu;
const MOST_FORMS = 12;
const LETTERS_FOR = { slipAtStart: 6, twoSlips: 8 }; // or "rain" would find "train" and "gain"

/** @type {[RegExp, string][]} Each makes a British and an American spelling the same. */
const VARIANTS = [
  [/(?<=..[iy])z/g, "s"],
  [/(?<=...)our/g, "or"],
  [/(?<=..[tb])(?:re|ere?)(?=[sd]?$)/g, "er"],
  [/(?<=...[ea])ll(?=ed|ing|er)/g, "l"],
  [/(?<=..)logue/g, "log"],
  [/(?<=lic|def|off)ence/g, "ense"],
  [/(?<=pract)ice/g, "ise"],
  [/(?<=gram)me(?=s?$)/g, ""],
  [/^grey/g, "gray"],
];

/** @param {string} word */
const neutral = (word) => VARIANTS.reduce((text, [pattern, same]) => text.replace(pattern, same), word);

/**
 * How many letters must be added, dropped, changed or swapped with the next, to make `typed` into `word`.
 * Making only its start, for a reader who has not finished, counts for half a slip more.
 *
 * @param {string} typed
 * @param {string} word
 * @param {number} most Past this many, the answer is Infinity.
 */
function slips(typed, word, most) {
  let row = Array.from({ length: word.length + 1 }, (_, column) => column);
  let earlier = row;
  for (let at = 0; at < typed.length; at++) {
    const next = [at + 1];
    for (let column = 0; column < word.length; column++) {
      const isSwap = typed[at] === word[column - 1] && typed[at - 1] === word[column];
      const changed = row[column] + Number(typed[at] !== word[column]);
      next.push(Math.min(changed, row[column + 1] + 1, next[column] + 1, isSwap ? earlier[column - 1] + 1 : Infinity));
    }
    if (Math.min(...next) > most) return Infinity;
    [earlier, row] = [row, next];
  }
  return Math.min(row[word.length], Math.min(...row) + 0.5);
}

export class Vocabulary {
  /** @type {[word: string, neutral: string][]} */
  #words;

  /** @param {string[]} texts Without case or accents. */
  constructor(texts) {
    /** @type {Set<string>} */
    const words = new Set();
    for (const text of texts) for (const word of text.match(WORDS) ?? []) words.add(word);
    this.#words = [...words].sort().map((word) => [word, neutral(word)]);
  }

  /**
   * What to look for in the place of a term, which comes first. Its digits and punctuation stay as they are.
   *
   * @param {string} term
   */
  formsOf(term) {
    let forms = [term];
    for (const word of term.match(WORDS) ?? []) {
      const meant = [word, ...this.#meantBy(word)];
      forms = forms.flatMap((form) => meant.map((each) => form.replace(word, each))).slice(0, MOST_FORMS);
    }
    return forms;
  }

  /**
   * Without those that a search for the word, or for another of them, finds anyway.
   *
   * @param {string} typed
   */
  #meantBy(typed) {
    const start = neutral(typed);
    const alike = this.#words.filter(([word, same]) => word.startsWith(typed) || same.startsWith(start));
    const meant = (alike.length ? alike : this.#nearestTo(typed)).map(([word]) => word);
    const others = meant.filter((word) => !word.startsWith(typed));
    return others.filter((word) => !others.some((other) => other !== word && word.startsWith(other)));
  }

  /** @param {string} typed */
  #nearestTo(typed) {
    const most = typed.length < LETTERS_FOR.twoSlips ? 1 : 2;
    const start = neutral(typed);
    const counts = this.#words.map(([word, same]) => {
      if (typed.length < LETTERS_FOR.slipAtStart && typed[0] !== word[0]) return Infinity;
      const count = slips(typed, word, most);
      return word === same && typed === start ? count : Math.min(count, slips(start, same, most));
    });
    const fewest = counts.reduce((one, other) => Math.min(one, other), most + 0.5);
    return this.#words.filter((_, index) => counts[index] === fewest);
  }
}
