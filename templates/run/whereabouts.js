// A link, at the button that was pressed, to a result that is off the screen.
import { all, element, say } from "./dom.js";

/** @import { Block } from "./block.js" */
/** @import { Program } from "./program.js" */

const LEAST_IN_VIEW = 40; // pixels

/** @param {Block} block */
const outputsOf = (block) => all(":scope > :not(.code, .panel)", block.node);

/**
 * What a reader can tell it by. Markup would not do, since ids differ from run to run.
 *
 * @param {HTMLElement} output
 */
function lookOf(output) {
  const parts = [output, ...all("img, svg *", output)];
  const shapes = parts.map((part) => ["src", "d", "points", "cx", "cy"].map((name) => part.getAttribute(name)));
  return output.matches(".replay") ? `${shapes}` : `${output.textContent.replace(/\s+/g, "")} ${shapes}`;
}

/**
 * Call it before a run. What it gives finds the first output that the run changed.
 *
 * @param {Program} program
 */
export function watchOutputs({ blocks }) {
  // A published picture never has the address of one drawn here, so only the blocks that could change are compared.
  const first = blocks.findIndex((block) => block.code !== block.lastRun);
  const watched = blocks.slice(Math.max(first, 0));
  const before = watched.map((block) => outputsOf(block).map(lookOf));
  return () =>
    watched.flatMap((block, at) => outputsOf(block).filter((output, index) => lookOf(output) !== before[at][index]))[0];
}

/**
 * Nothing, if it is in view.
 *
 * @param {HTMLElement} target An output, or a panel.
 * @param {Block} pressed
 */
export function linkTo(target, pressed) {
  const { top, bottom, height } = target.getBoundingClientRect();
  const covered = all(".masthead")[0]?.getBoundingClientRect().bottom ?? 0;
  const inView = Math.min(bottom, innerHeight) - Math.max(top, covered, 0);
  if (inView >= Math.min(height, LEAST_IN_VIEW) && height) return undefined;
  const arrow = pressed.node.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING ? "↑" : "↓";
  let words = say("Go to what changed");
  if (target.matches(".panel")) words = target.matches(".error") ? say("Go to the error") : say("Go to the result");
  const link = element("a", { href: `#${target.closest(".block")?.id}` }, `${arrow} ${words}`);
  link.onclick = (event) => {
    event.preventDefault();
    for (const fold of all("details")) if (fold.contains(target)) fold.toggleAttribute("open", true);
    target.scrollIntoView({ block: target.offsetHeight > innerHeight / 2 ? "start" : "center" });
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
  return element("p", { className: "whereabouts" }, link);
}
