// CodeMirror, in place of a block's code.
import { say } from "./dom.js";
import { asScript, download } from "./downloads.js";
import { piecesOf } from "./panels.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { Call } from "../types/messages.js" */
/** @import { Command, DecorationSet } from "@codemirror/view" */
/**
 * @typedef {typeof import("@codemirror/state") & typeof import("@codemirror/view")
 *   & typeof import("@codemirror/commands") & typeof import("@codemirror/language")
 *   & typeof import("@codemirror/lang-python") & typeof import("@lezer/highlight")} CodeMirror
 * @typedef {Record<string, string>} Addresses Those of CodeMirror's modules, by package.
 * @typedef {Awaited<ReturnType<typeof makeEditor>>} Editor
 */

export const KEYS = "Ctrl+Enter runs. Esc and then Tab leaves the editor.";

/** @type {Map<string, Promise<string>>} */
const scripts = new Map();

/**
 * Its modules import each other by package name, which a browser cannot resolve. So each is linked here.
 *
 * @param {string} name
 * @param {Addresses} addresses
 * @returns {Promise<string>}
 */
function scriptOf(name, addresses) {
  const linked = async () => {
    let code = await (await download(addresses[name])).text();
    for (const [statement, other] of code.matchAll(/^(?:import|export) [^;]*? from ['"]([^'"]+)['"]/gm)) {
      const script = await scriptOf(other, addresses);
      code = code.replace(statement, () => statement.replace(/['"][^'"]+['"]$/, `"${script}"`));
    }
    return asScript(code);
  };
  const script = scripts.get(name) ?? linked();
  scripts.set(name, script);
  script.catch(() => scripts.delete(name));
  return script;
}

/**
 * @param {Addresses} addresses
 * @returns {Promise<CodeMirror>}
 */
async function loadCodeMirror(addresses) {
  await Promise.all(Object.values(addresses).map((address) => download(address)));
  const names = ["state", "view", "commands", "language", "lang-python"].map((name) => `@codemirror/${name}`);
  const modules = [...names, "@lezer/highlight"].map(async (name) => import(await scriptOf(name, addresses)));
  return Object.assign({}, ...(await Promise.all(modules)));
}

/**
 * With the classes of the published code.
 *
 * @param {CodeMirror} codeMirror
 */
function highlighting({ HighlightStyle, syntaxHighlighting, tags }) {
  const classes = {
    c: tags.comment,
    k: [tags.keyword, tags.bool, tags.null],
    s: tags.string,
    n: tags.number,
    f: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className), tags.meta],
  };
  const styles = Object.entries(classes).map(([name, tag]) => ({ tag, class: name }));
  return syntaxHighlighting(HighlightStyle.define(styles));
}

/**
 * Tab indents only at the start of a line, and only once the reader has begun work here. Elsewhere, and after Escape,
 * it moves on as it does in the rest of the page.
 *
 * @param {CodeMirror} codeMirror
 */
function tabbing({ EditorView, Prec, indentLess, indentMore, keymap }) {
  let isAtWork = false;
  /** @type {(command: Command) => Command} */
  const ifIndenting = (command) => (view) => {
    const { from, to } = view.state.selection.main;
    const line = view.state.doc.lineAt(from);
    return isAtWork && (to > line.to || !view.state.sliceDoc(line.from, from).trim()) && command(view);
  };
  const watching = EditorView.domEventObservers({
    keydown({ key }) {
      isAtWork ||= !["Tab", "Shift", "Escape"].includes(key);
    },
    mousedown() {
      isAtWork = true;
    },
    blur() {
      isAtWork = false;
    },
  });
  const tab = { key: "Tab", run: ifIndenting(indentMore), shift: ifIndenting(indentLess) };
  return [Prec.highest(watching), keymap.of([tab])];
}

/**
 * The effect takes the marks to show. Any edit takes them away.
 *
 * @param {CodeMirror} codeMirror
 */
function errorMarking({ Decoration, EditorView, StateEffect, StateField }) {
  /** @type {StateEffectType<DecorationSet>} */
  const effect = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, change) {
      return change.effects.find((each) => each.is(effect))?.value ?? (change.docChanged ? Decoration.none : marks);
    },
    provide: (own) => EditorView.decorations.from(own),
  });
  return { effect, field };
}

/**
 * `readCode` is called once its modules have loaded.
 *
 * @param {Addresses} addresses
 * @param {{ readCode: () => string, onChange: (code: string) => void, onRun: () => void }} block
 */
export async function makeEditor(addresses, { readCode, onChange, onRun }) {
  const cm = await loadCodeMirror(addresses);
  const errors = errorMarking(cm);
  const run = () => {
    onRun();
    return true;
  };
  const attributes = { "aria-label": say("Program"), "aria-description": say(KEYS), tabindex: "0" };
  const view = new cm.EditorView({
    doc: readCode().replace(/\n$/, ""),
    extensions: [
      cm.keymap.of(["Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run }))),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      [tabbing(cm), highlighting(cm), errors.field, cm.lineNumbers(), cm.history(), cm.bracketMatching()],
      [cm.python(), cm.indentUnit.of("    "), cm.indentOnInput()],
      cm.EditorView.contentAttributes.of(attributes),
      cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(`${state.doc}\n`)),
    ],
  });
  /** @param {number} number */
  const lineOf = (number) => view.state.doc.line(Math.min(number, view.state.doc.lines));
  return {
    element: view.dom,
    /** @param {string} code */
    setCode(code) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code.replace(/\n$/, "") } });
    },
    /** @param {Call} [call] Without one, no line is marked. */
    markError(call) {
      const marks = [];
      if (call) {
        const { from, text } = lineOf(call.line);
        const [before, marked] = piecesOf(call);
        const start = from + text.indexOf(call.code) + before.length;
        marks.push(cm.Decoration.line({ class: "fault" }).range(from));
        if (marked && text.includes(call.code)) {
          marks.push(cm.Decoration.mark({ class: "at-fault" }).range(start, start + marked.length));
          const { scrollDOM } = view; // sideways only, so that the page stays where it is
          const along = (start - from) * view.defaultCharacterWidth;
          scrollDOM.scrollLeft = along < scrollDOM.clientWidth * 0.7 ? 0 : along - scrollDOM.clientWidth / 3;
        }
      }
      view.dispatch({ effects: errors.effect.of(cm.Decoration.set(marks, true)) });
    },
    /** At a line and a column, if they are given. */
    focus(line = 0, column = 0) {
      if (line) {
        const { from, to } = lineOf(line);
        view.dispatch({ selection: { anchor: Math.min(from + column, to) }, scrollIntoView: true });
      }
      view.focus();
    },
  };
}
