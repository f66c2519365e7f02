// What the reader is told below a block: an error, a task's verdict, or a request for input.
import { element, say } from "./dom.js";

/** @import { Block } from "./block.js" */
/** @import { Call, Doubt, Failed, Marked } from "../types/messages.js" */

const MOST_CALLS = 6;

/**
 * Its code before the mark, in it and after it. Python counts whole characters, where JavaScript may count halves.
 *
 * @param {Call} call
 */
export function piecesOf({ code, marked: [start, end] }) {
  const characters = [...code];
  return [characters.slice(0, start), characters.slice(start, end), characters.slice(end)].map((each) => each.join(""));
}

/**
 * Each of the reader's lines on the way to the error is a button that goes there. The last is marked.
 *
 * @param {Block} block
 * @param {Call[]} frames
 */
function calls(block, frames) {
  const { program } = block;
  const own = frames.findLast((frame) => program.blockAt(frame.source));
  if (own) program.blockAt(own.source)?.markError(own);
  return frames.slice(-MOST_CALLS).map((call) => {
    const { source, line, function: inside } = call;
    const [before, marked, after] = piecesOf(call);
    const home = program.blockAt(source);
    let place = say(home === block ? "Line {line}" : "Line {line} of another block", { line });
    if (typeof source === "string") place = `${source}:${line}`;
    if (inside && inside !== "<module>") place += `, ${inside}()`;
    const label = home ? element("button", { type: "button", onclick: () => home.goTo(line) }, place) : place;
    return element(
      "p",
      { className: "call" },
      label,
      " ",
      element("code", {}, before, marked && element("span", { className: "at-fault" }, marked), after),
    );
  });
}

/** @param {string} text With code in backticks, as Python's messages have it. */
function sentence(text, className = "") {
  const pieces = text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
  return element("p", { className }, ...pieces);
}

/**
 * @param {string} kind
 * @param {string} title
 * @param {(HTMLElement | "" | false)[]} paragraphs
 */
function panel(kind, title, ...paragraphs) {
  const children = [element("p", { className: "title" }, title), ...paragraphs.flatMap((each) => each || [])];
  return element("div", { className: `panel ${kind}`, role: "alert" }, ...children);
}

/**
 * @param {Block} block
 * @param {Failed} error
 */
export function errorPanel(block, { message, advice, frames }) {
  return panel("error", message, ...calls(block, frames), advice && sentence(advice));
}

/**
 * @param {Block} block
 * @param {Doubt} doubt
 */
export function doubtPanel(block, { advice, frames }) {
  return panel("doubt", say("This may not do what you expect"), ...calls(block, frames), sentence(advice));
}

/**
 * Run takes up a seed that failed. Once on the page, the panel comes into view, unless the reader has read on.
 *
 * @param {Block} block
 * @param {Marked} marked
 */
export function markPanel(block, marked) {
  const [made, { program }, { seed }] = [verdict(block, marked), block, marked];
  if (marked.mark.outcome !== "passed" && seed !== program.seed) {
    program.seed = seed;
    if (block.hasRobot) made.append(sentence(say("Run now uses robot {seed}, which failed.", { seed }), "luck"));
  }
  const { top, bottom } = block.node.getBoundingClientRect();
  const isWatching = top < innerHeight && bottom > 0;
  if (isWatching) queueMicrotask(() => made.scrollIntoView({ block: "nearest", behavior: "instant" }));
  return made;
}

/**
 * @param {Block} block
 * @param {Marked} marked
 */
function verdict(block, { mark: { outcome, feedback, advice, frames }, seed, passed, seeds }) {
  if (outcome === "passed") {
    return panel("passed", say("Passed"), seeds > 1 && sentence(say("It worked in all {seeds} trials.", { seeds })));
  }
  const help = advice && sentence(advice);
  if (outcome === "unmarked") {
    const excuse = say(
      "The lesson's marking code met something that it did not expect. If your values are of the kind that the task asks for, tell its author.",
    );
    const error = element("p", {}, element("code", {}, feedback));
    return panel("unmarked", say("This could not be marked"), sentence(excuse), error, help);
  }
  const luck = say(
    "It passed {passed} of {seeds} trials, and then failed this one, with seed {seed}. It must work every time.",
    { passed, seeds, seed },
  );
  const details = [...calls(block, frames), help, passed > 0 && sentence(luck, "luck")];
  return panel("failed", say("Not yet"), sentence(feedback), ...details);
}

export function differsPanel() {
  const words = say(
    "You changed nothing, but your browser's Python gives other results. The text of the page still describes the published run.",
  );
  return panel("differs", say("This differs from what was published"), sentence(words));
}

/**
 * @param {string} suggestion
 * @param {(line: string) => void} onLine
 */
export function inputForm(suggestion, onLine) {
  const field = element("input", { value: suggestion, ariaLabel: say("Your answer"), autocomplete: "off" });
  const form = element("form", {}, field, element("button", {}, say("Enter")));
  form.onsubmit = (event) => {
    event.preventDefault();
    onLine(field.value);
  };
  return form;
}
