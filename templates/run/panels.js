// What the reader is told below a block: an error, a task's verdict, or a request for input.
import { element, say } from "./dom.js";

const MOST_CALLS = 6;

/** Each of the reader's lines on the way to the error is a button that goes there. The last is marked. */
function calls(program, block, frames) {
  const own = frames.findLast((frame) => program.blockAt(frame.source));
  if (own) program.blockAt(own.source).markFault(own.line);
  return frames.slice(-MOST_CALLS).map(({ source, line, function: inside, code }) => {
    const home = program.blockAt(source);
    let place = say(home === block ? "Line {line}" : "Line {line} of another block", { line });
    if (typeof source === "string") place = `${source}:${line}`;
    if (inside && inside !== "<module>") place += `, ${inside}()`;
    const label = home ? element("button", { type: "button", onclick: () => home.goTo(line) }, place) : place;
    return element("p", { className: "call" }, label, " ", element("code", {}, code));
  });
}

// Python's messages put code in backticks.
const sentence = (text, className = "") =>
  element("p", { className }, ...text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? element("code", {}, piece) : piece)));

const panel = (kind, ...children) => element("div", { className: `panel ${kind}`, role: "alert" }, ...children.filter(Boolean));

export function errorPanel(program, block, { message, advice, frames }) {
  const title = element("p", { className: "title" }, message);
  return panel("error", title, ...calls(program, block, frames), advice && sentence(advice));
}

export function markPanel(program, block, { outcome, feedback, advice, frames, seed, passed, seeds }) {
  const title = (text) => element("p", { className: "title" }, say(text));
  if (outcome === "passed") {
    return panel("passed", title("Passed"), seeds > 1 && sentence(say("It worked in all {seeds} trials.", { seeds })));
  }
  if (outcome === "unmarked") {
    const excuse = say("The lesson's marking code met something that it did not expect. If your values are of the kind that the task asks for, tell its author.");
    return panel("unmarked", title("This could not be marked"), sentence(excuse), element("p", {}, element("code", {}, feedback)), advice && sentence(advice));
  }
  const luck = say("It passed {passed} of {seeds} trials, and then failed this one, with seed {seed}. It must work every time.", { passed, seeds, seed });
  const details = [...calls(program, block, frames), advice && sentence(advice), passed > 0 && sentence(luck, "luck")];
  return panel("failed", title("Not yet"), sentence(feedback), ...details);
}

export function inputForm(suggestion, onLine) {
  const field = element("input", { value: suggestion, ariaLabel: say("Your answer"), autocomplete: "off" });
  const onsubmit = (event) => (event.preventDefault(), onLine(field.value));
  return element("form", { onsubmit }, field, element("button", {}, say("Enter")));
}
