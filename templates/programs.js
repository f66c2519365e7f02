// Gives blocks their buttons. Whatever is heavier, in run/, loads when the reader reaches for it.
import { element, say } from "./run/dom.js";
import { recordOf, showProgress } from "./run/saved.js";

const load = (path) => import(`./${path}.js${new URL(import.meta.url).search}`);
const all = (selector) => document.querySelectorAll(selector);
const button = (name, hidden = false) => element("button", { type: "button", name, hidden }, say(name));
const codeOf = (block) => block.readCode?.() ?? block.querySelector(".code code")?.textContent ?? "";

// A block's id is "_", its program or task, "-" and its place there.
const ownerOf = (block) => block.id.split("-")[0];

function enliven() {
  const { runs = "", robots = "" } = document.querySelector("#_programs")?.dataset ?? {};
  for (const code of all(".block > .code")) {
    const isAmong = (owners) => owners.split(" ").includes(ownerOf(code.parentNode));
    const bar = element("div", { className: "tools" });
    if (isAmong(runs)) {
      code.classList.add("runnable");
      bar.append(button("Run"));
      if (code.parentNode.id.startsWith("_t")) bar.append(button("Check"));
      bar.append(button("Stop", true), button("Reset", true), button("Undo reset", true));
      bar.append(isAmong(robots) ? button("Another robot") : button("Another seed", true), button("Edit"));
    }
    bar.append(element("span", {}, button("Copy"), button("Download")));
    code.append(bar);
  }
  for (const quote of all("span.quote:not(a *, summary *)")) Object.assign(quote, { tabIndex: 0, role: "button" });
  for (const replay of all(".replay")) load("replay").then((module) => module.enliven(replay, say));
  showProgress();
  if (recordOf().edits.length) load("run/page").then((page) => page.open());
}

async function copy(block, pressed) {
  try {
    await navigator.clipboard.writeText(codeOf(block));
    pressed.textContent = say("Copied");
    setTimeout(() => (pressed.textContent = say("Copy")), 1500);
  } catch {
    getSelection().selectAllChildren(block.querySelector(".cm-content, code"));
  }
}

function download(block) {
  const blocks = [block.dataset.after, ownerOf(block)].flatMap((owner) => [...all(`.block[id^="${owner}-"]`)]);
  const codes = blocks.map(codeOf).filter(Boolean);
  const href = URL.createObjectURL(new Blob([codes.map((code) => code.trimEnd() + "\n").join("\n")]));
  element("a", { href, download: "program.py" }).click();
}

document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const [block, pressed] = [target.closest(".block"), target.closest(".tools button")];
  const quote = target.closest(".quote[role], .claim.false");
  if (pressed?.name === "Copy") copy(block, pressed);
  else if (pressed?.name === "Download") download(block);
  else if (pressed) load("run/page").then((page) => page.press(block, pressed.name));
  else if (target.matches(".picture")) target.classList.toggle("whole");
  else if (quote) load("run/origin").then((origin) => origin.explain(quote));
  else if (target.closest(".runnable > pre") && getSelection().isCollapsed) {
    load("run/page").then((page) => page.press(block, "Edit", { x, y }));
  }
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches?.("span[data-q][role]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.click();
  }
});
document.addEventListener("lessonbake:swapped", enliven); // by the preview
enliven();
