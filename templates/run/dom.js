const strings = JSON.parse(document.querySelector("script[data-strings]")?.dataset.strings ?? "{}");

/** The site's translation of the text, with each {name} filled in. */
export const say = (text, values = {}) =>
  (strings[text] ?? text).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
