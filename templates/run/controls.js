// The page's controls, from the first touch. Each setting was run when the page was built, so no Python is needed.
import { all, element, say } from "./dom.js";
import { download, pageData } from "./downloads.js";
import { proseOf } from "./prose.js";
import { Sweep } from "./sweep.js";
// What that imports, so that it is all fetched at once.
import "../replay.js";
import "./control.js";
import "./settings.js";
import "./steady.js";
import "./values.js";

/** @import { SweepData } from "../types/sweeps.js" */

/** @type {WeakMap<HTMLElement, Promise<Sweep[]>>} By <body>, which the preview swaps. */
const opened = new WeakMap();

async function open() {
  // `pageData` would wait for the styles before it began its download.
  const [[index], ahead] = ["#_sweeps", "#_programs"].map((id) =>
    all(id).map((each) => download(`${each.dataset.page}`)),
  );
  const [data, text] = await Promise.all([pageData(), index.then((blob) => blob.text()), ...ahead]);
  /** @type {SweepData[]} */
  const described = JSON.parse(text);
  const sweeps = described.map((each) => new Sweep(each, proseOf(data)));
  await Promise.all(sweeps.map((sweep) => sweep.followAddress().catch(() => showFault(sweep.controls[0].group))));
  return sweeps;
}

export function sweepsOfPage() {
  const { body } = document;
  const sweeps = opened.get(body) ?? open();
  opened.set(body, sweeps);
  sweeps.catch(() => opened.delete(body));
  return sweeps;
}

/** @param {HTMLElement} group Of controls, which the reader has touched or moved. */
export async function follow(group) {
  try {
    for (const sweep of await sweepsOfPage()) await sweep.follow(group);
  } catch {
    showFault(group);
  }
}

/** @param {HTMLElement} group */
function showFault(group) {
  const text = say("This setting could not be downloaded. Check your connection, and try again.");
  if (!group.querySelector("[role=alert]")) group.lastElementChild?.append(element("p", { role: "alert" }, text));
}
