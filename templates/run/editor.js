// CodeMirror, in place of a block's code.
import { say } from "./dom.js";
import { asScript, download } from "./downloads.js";

const scripts = new Map();

// Its modules import each other by package name, which a browser cannot resolve. So each is linked here.
function scriptOf(name, addresses) {
  const linked = async () => {
    let code = await (await download(addresses[name])).text();
    for (const [statement, other] of code.matchAll(/^(?:import|export) [^;]*? from ['"]([^'"]+)['"]/gm)) {
      const script = await scriptOf(other, addresses);
      code = code.replace(statement, () => statement.replace(/['"][^'"]+['"]$/, `"${script}"`));
    }
    return asScript(code);
  };
  if (!scripts.has(name)) scripts.set(name, linked());
  scripts.get(name).catch(() => scripts.delete(name));
  return scripts.get(name);
}

async function library(addresses) {
  await Promise.all(Object.values(addresses).map((address) => download(address)));
  const names = ["state", "view", "commands", "language", "lang-python"].map((name) => `@codemirror/${name}`);
  const modules = [...names, "@lezer/highlight"].map(async (name) => import(await scriptOf(name, addresses)));
  return Object.assign({}, ...(await Promise.all(modules)));
}

// The classes of the published code.
function highlighting({ HighlightStyle, syntaxHighlighting, tags }) {
  const classes = {
    c: tags.comment,
    k: [tags.keyword, tags.bool, tags.null],
    s: tags.string,
    n: tags.number,
    f: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className), tags.meta],
  };
  return syntaxHighlighting(HighlightStyle.define(Object.entries(classes).map(([name, tag]) => ({ tag, class: name }))));
}

// Tab indents only at the start of a line, and only once the reader has begun work here. Elsewhere, and after Escape,
// it moves on as it does in the rest of the page.
function tabbing({ EditorView, Prec, indentLess, indentMore, keymap }) {
  let isAtWork = false;
  const ifIndenting = (command) => (view) => {
    const { from, to } = view.state.selection.main;
    const line = view.state.doc.lineAt(from);
    return isAtWork && (to > line.to || !view.state.sliceDoc(line.from, from).trim()) && command(view);
  };
  const watching = EditorView.domEventObservers({
    keydown: ({ key }) => void (isAtWork ||= !["Tab", "Shift", "Escape"].includes(key)),
    mousedown: () => void (isAtWork = true),
    blur: () => void (isAtWork = false),
  });
  return [Prec.highest(watching), keymap.of([{ key: "Tab", run: ifIndenting(indentMore), shift: ifIndenting(indentLess) }])];
}

function faultMarking({ Decoration, EditorView, StateEffect, StateField }) {
  const effect = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, change) {
      const start = change.effects.find((each) => each.is(effect))?.value;
      if (start === undefined && !change.docChanged) return marks;
      return start >= 0 ? Decoration.set(Decoration.line({ class: "fault" }).range(start)) : Decoration.none;
    },
    provide: (own) => EditorView.decorations.from(own),
  });
  return [effect, field];
}

/** `addresses` are those of its modules, by package. `readCode` is called once they have loaded. */
export async function makeEditor(addresses, { readCode, onChange, onRun }) {
  const cm = await library(addresses);
  const [faultAt, faults] = faultMarking(cm);
  const view = new cm.EditorView({
    doc: readCode().replace(/\n$/, ""),
    extensions: [
      cm.keymap.of(["Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run: () => (onRun(), true) }))),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      [tabbing(cm), highlighting(cm), faults, cm.lineNumbers(), cm.history(), cm.bracketMatching()],
      [cm.python(), cm.indentUnit.of("    "), cm.indentOnInput()],
      cm.EditorView.contentAttributes.of({ "aria-label": say("Program"), "aria-description": say(KEYS), tabindex: 0 }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString() + "\n")),
    ],
  });
  const startOf = (line) => view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
  return {
    element: view.dom,
    setCode: (code) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code.replace(/\n$/, "") } }),
    markFault: (line) => view.dispatch({ effects: faultAt.of(line ? startOf(line) : -1) }),
    /** At a line and a column, if they are given. */
    focus(line, column = 0) {
      const anchor = line && Math.min(startOf(line) + column, view.state.doc.lineAt(startOf(line)).to);
      if (line) view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
    },
  };
}

export const KEYS = "Ctrl+Enter runs. Esc and then Tab leaves the editor.";
