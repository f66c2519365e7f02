// Gives blocks their buttons. Whatever is heavier, in run/, loads when the reader reaches for it.
import { all, element, one, say } from "./run/dom.js";
import { recordOf, showProgress } from "./run/saved.js";

/** @import { BlockNode } from "./run/dom.js" */

const loadPage = () => import("./run/page.js");
const loadControls = () => import("./run/controls.js");

/** @param {string} name */
const button = (name, hidden = false) => element("button", { type: "button", name, hidden }, say(name));

/** @param {BlockNode} block */
const codeOf = (block) => block.readCode?.() ?? block.querySelector("pre code")?.textContent ?? "";

/** @param {HTMLElement} block Whose id is "_", its program or task, "-" and its place there. */
const programOf = (block) => block.id.split("-")[0];

function addButtons() {
  const { runs = "", robots = "" } = all("#_programs")[0]?.dataset ?? {};
  for (const block of all(".block:not(.rich *)")) {
    const code = block.querySelector(":scope > .code");
    if (!code) continue;
    /** @param {string} programs */
    const isAmong = (programs) => programs.split(" ").includes(programOf(block));
    const bar = element("div", { className: "tools" });
    if (isAmong(runs)) {
      code.classList.add("runnable");
      bar.append(button("Run"));
      if (block.id.startsWith("_t")) bar.append(button("Check"));
      bar.append(button("Stop", true), button("Reset", true), button("Undo reset", true));
      bar.append(isAmong(robots) ? button("Another robot") : button("Another seed", true), button("Edit"));
    }
    bar.append(element("span", {}, button("Copy"), button("Download")));
    code.append(bar);
  }
  for (const quote of all("span.quote:not(a *, summary *, .rich *)"))
    Object.assign(quote, { tabIndex: 0, role: "button" });
  for (const replay of all(".replay:not(.rich *)")) import("./replay.js").then((module) => module.enliven(replay, say));
  for (const controls of all(".controls:not(.rich *)")) {
    controls.removeAttribute("disabled");
    const showAsText = () => controls.setAttribute("disabled", "");
    const touch = () => loadControls().then((module) => module.follow(controls), showAsText);
    for (const type of ["pointerdown", "focusin", "input"]) controls.addEventListener(type, touch);
    const asked = new URLSearchParams(location.search);
    if (all(".control", controls).some(({ dataset }) => asked.has(`${dataset.key}`))) touch();
  }
  showProgress();
  if (recordOf().edits.length) loadPage().then((page) => page.open());
}

/**
 * @param {HTMLElement} block
 * @param {HTMLElement} pressed
 */
async function copy(block, pressed) {
  try {
    await navigator.clipboard.writeText(codeOf(block));
    pressed.textContent = say("Copied");
    setTimeout(() => pressed.replaceChildren(say("Copy")), 1500);
  } catch {
    getSelection()?.selectAllChildren(one(".cm-content, pre code", block));
  }
}

/** @param {HTMLElement} block */
async function download(block) {
  const blocks = [block.dataset.after, programOf(block)].flatMap((program) => all(`.block[id^="${program}-"]`));
  const codes = blocks.map(codeOf).filter(Boolean);
  // This may be the reader's only copy, so it is saved even if the site cannot be reached.
  const text = await import("./run/program-file.js")
    .then((module) => module.wrapped(programOf(block), codes))
    .catch(() => [`# ${say("The set-up for this program could not be downloaded.")}`, ...codes].join("\n\n"));
  element("a", { href: URL.createObjectURL(new Blob([text])), download: "program.py" }).click();
}

document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  if (!(target instanceof Element)) return;
  /** @type {(HTMLElement | null)[]} */
  const [block, quote] = [target.closest(".block:not(.rich *)"), target.closest(".quote[role], .claim.false")];
  /** @type {HTMLButtonElement | null} */
  const pressed = target.closest(".tools button:not(.rich *)");
  if (block && pressed) {
    if (pressed.name === "Copy") copy(block, pressed);
    else if (pressed.name === "Download") download(block);
    else loadPage().then((page) => page.press(block, pressed.name));
  } else if (target.matches(".picture:not(.rich *)")) target.classList.toggle("whole");
  else if (quote) import("./run/origin.js").then((origin) => origin.explain(quote));
  else if (block && target.closest(".runnable > pre") && getSelection()?.isCollapsed) {
    loadPage().then((page) => page.press(block, "Edit", { x, y }));
  }
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target instanceof HTMLElement && target.matches("span[data-q][role]") && ["Enter", " "].includes(key)) {
    event.preventDefault();
    target.click();
  }
});
document.addEventListener("lessonbake:swapped", addButtons); // by the preview
addButtons();
