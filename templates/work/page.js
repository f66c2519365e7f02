// The My work page's controls.
import { all, one, say } from "../run/dom.js";
import { attempt, keyOfNote, noteOf } from "../run/saved.js";
import { classView } from "./class.js";
import { Refused, readFile, saveToFile, siteTitle } from "./file.js";
import { listedPages, settled, settleStored, shareOfEdits } from "./moves.js";
import { report } from "./report.js";
import { clearAll, merged, readAll, tellOpenPages, writeAll } from "./store.js";

/** @import { Pupil } from "./class.js" */
/** @import { ListedPage } from "./moves.js" */

/** @param {string} name */
const part = (name) => one(`#_work-${name}`, document);
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (part(name));

/** @type {ListedPage[]} */
let pages = [];
/** @type {Map<string, Pupil>} By all that is in the file, so that opening one twice adds no row. */
const pupils = new Map();

/** @type {(where: string, text: string, isBad?: boolean) => void} */
function tell(where, text, isBad = false) {
  Object.assign(part(where), { textContent: text, className: isBad ? "work-message bad" : "work-message" });
}

function showOwn() {
  const work = readAll();
  field("name").value = noteOf("name") ?? "";
  field("save").disabled = !work.size;
  part("report").replaceChildren(...report(settled(work, pages), pages, "h3"));
  if (attempt(() => localStorage.length) === undefined) {
    tell("message", say("This browser does not let the site keep your work."), true);
  }
}

function showClass() {
  part("table").replaceChildren(...(pupils.size ? classView([...pupils.values()], pages) : []));
  part("close").hidden = part("print-class").hidden = !pupils.size;
}

/** @param {string} name */
const keepName = (name) => attempt(() => localStorage.setItem(keyOfNote("name"), name));

/**
 * With its work at today's addresses. A site that was renamed is known by its programs. Throws Refused.
 *
 * @param {File} file
 */
async function open(file) {
  const opened = await readFile(file);
  if (opened.site !== siteTitle && ![...opened.work.values()].some((record) => pages.some(shareOfEdits(record)))) {
    throw new Refused(say("{file} holds work from another site: {site}.", { file: file.name, site: opened.site }));
  }
  return { ...opened, work: settled(opened.work, pages), fileName: file.name };
}

/** @param {unknown} error */
function reasonOf(error) {
  if (error instanceof Refused) return error.message;
  throw error;
}

/** @param {File} file */
async function load(file) {
  const { name, work } = await open(file);
  const [own, ownName] = [readAll(), field("name").value.trim()];
  const question = say("This is the work of {name}. Add it to the work of {own}?", { name, own: ownName });
  const isOthers = own.size && name && ownName && name.toLowerCase() !== ownName.toLowerCase();
  if (isOthers && !confirm(question)) return tell("message", say("Nothing was changed."));
  const both = new Map([...work].map(([address, record]) => [address, merged(own.get(address), record)]));
  if (!writeAll(settled(both, pages))) throw new Refused(say("This browser could not store the work. It may be full."));
  if (name && !(own.size && ownName)) keepName(name);
  tellOpenPages();
  showOwn();
  const choice = say("Where a program has two edits, its lesson lets you choose.");
  const isShared = [...work.keys()].some((address) => own.has(address));
  tell("message", say("The work in {file} was added.", { file: file.name }) + (isShared ? ` ${choice}` : ""));
}

/** @param {File[]} files */
async function openClass(files) {
  const refusals = [];
  for (const file of files) {
    try {
      const pupil = await open(file);
      pupils.set(JSON.stringify([pupil.name, pupil.saved, [...pupil.work]]), pupil);
    } catch (error) {
      refusals.push(reasonOf(error));
    }
  }
  const count = say("Files in the table: {count}", { count: pupils.size });
  tell("class-message", [...refusals, count].join("\n"), refusals.length > 0);
  showClass();
}

/**
 * @param {string} name A button, and the hidden field for files that it opens.
 * @param {(files: File[]) => void} take
 */
function onFiles(name, take) {
  const picker = field(`${name}-files`);
  part(name).onclick = () => picker.click();
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  };
}

/** @param {"own" | "class"} section */
function printOnly(section) {
  part("page").dataset.printing = section;
  print();
}

async function start() {
  try {
    pages = await listedPages();
  } catch {
    return tell(
      "message",
      say("The list of lessons could not be downloaded. Check your connection, and reload."),
      true,
    );
  }
  settleStored(pages);
  showOwn();
  for (const controls of all("fieldset", part("page"))) controls.removeAttribute("disabled");
  field("name").oninput = () => keepName(field("name").value);
  part("save").onclick = () => {
    const file = saveToFile(readAll(), field("name").value.trim());
    tell("message", say("Look for {file} in your downloads.", { file }));
  };
  onFiles("load", ([file]) =>
    load(file).catch((error) => tell("message", `${reasonOf(error)} ${say("Nothing was changed.")}`, true)),
  );
  part("clear").onclick = () => {
    if (!confirm(say("Remove all your work from this computer? Only a saved file can bring it back."))) return;
    attempt(clearAll);
    tell("message", say("Your work was removed from this computer."));
    showOwn();
  };
  part("print").onclick = () => printOnly("own");
  part("print-class").onclick = () => printOnly("class");
  onFiles("class", openClass);
  part("close").onclick = () => {
    pupils.clear();
    tell("class-message", "");
    showClass();
    part("class").focus();
  };
}

for (const type of ["storage", "pageshow"]) addEventListener(type, () => pages.length && showOwn());
addEventListener("afterprint", () => delete part("page").dataset.printing);
document.addEventListener("lessonbake:swapped", start); // by the preview
start();
