// A control's value in code that the reader has edited, which need not even parse.

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'`;
const VALUE = String.raw`(?:${STRING}|\((?:${STRING}|[^()])*\)|[^#;\n])*`;

/**
 * Where the value stands in the last plain top-level assignment to the name, if there is one.
 *
 * @param {string} code
 * @param {string} name
 */
export function valueIn(code, name) {
  const start = String.raw`(?:^|(?<=^[^\s#][^#\n]*;)[ \t]*)${name}[ \t]*(?::[^=\n]*)?=(?!=)[ \t]*`;
  const found = [...code.matchAll(new RegExp(`${STRING}|#.*|(${start})(${VALUE})`, "gm"))].findLast((each) => each[1]);
  if (!found) return null;
  const [from, text] = [found.index + found[1].length, found[2].trimEnd()];
  return {
    text,
    replacedBy: (/** @type {string} */ value) => code.slice(0, from) + value + code.slice(from + text.length),
  };
}
