// The file in which a reader carries their work. docs/my-work.md gives the format.
import { all, element, say } from "../run/dom.js";
import { attempt } from "../run/saved.js";
import { isRecord, isText } from "./store.js";

/** @import { Work } from "./store.js" */
/** @typedef {{ site: string, name: string, saved: Date, work: Work }} WorkFile */

const FORMAT = "lessonbake work";
const VERSION = 1;
const MOST_MEGABYTES = 20; // more than a browser stores for a site

export const siteTitle = all('meta[property="og:site_name"]')[0]?.getAttribute("content") ?? "";

/** Its message is for the reader. */
export class Refused extends Error {}

/**
 * Gives the name of the file.
 *
 * @param {Work} work
 * @param {string} name The reader's.
 */
export function saveToFile(work, name) {
  const saved = new Date();
  const file = { format: FORMAT, version: VERSION, site: siteTitle, name, saved, pages: Object.fromEntries(work) };
  const day = new Date(saved.getTime() - saved.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const download = `${`${name} ${say("My work")} ${day}`.trim().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.json`;
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  element("a", { href, download }).click();
  return download;
}

/**
 * Throws Refused unless all of it is sound.
 *
 * @param {File} file
 * @returns {Promise<WorkFile>}
 */
export async function readFile(file) {
  const names = { file: file.name };
  const text = file.size > MOST_MEGABYTES * 1e6 ? "" : await file.text().catch(() => "");
  const { format, version, site, name, saved, pages } = attempt(() => JSON.parse(text)) ?? {};
  const damaged = new Refused(say("{file} is damaged. Save it again on the computer that it came from.", names));
  if (format !== FORMAT) {
    if (!format && text.slice(0, 50).includes(`"${FORMAT}"`)) throw damaged;
    throw new Refused(say("{file} is not a file that My work saved.", names));
  }
  if (version > VERSION) throw new Refused(say("{file} was saved by a newer version of this site.", names));
  const hasFields = version === VERSION && [site, name, saved].every(isText) && !Number.isNaN(Date.parse(saved));
  if (!hasFields || !pages || Object.getPrototypeOf(pages) !== Object.prototype) throw damaged;
  if (!Object.values(pages).every(isRecord)) throw damaged;
  return { site, name, saved: new Date(saved), work: new Map(Object.entries(pages)) };
}
