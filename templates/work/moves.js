// Keeps saved work in step with the site: it follows a page that has moved, and counts the tasks that there are now.
import { attempt, keyOfNote, pagesDigest, showProgress, site } from "../run/saved.js";
import { merged, readAll, tellOpenPages, writeAll } from "./store.js";

/** @import { SavedEdit, SavedPage } from "../run/saved.js" */
/** @import { Work } from "./store.js" */
/**
 * As render/my_work.py writes it, for every page of the site.
 *
 * @typedef {{ id: string, title: string }} ListedTask
 * @typedef {{ address: string, title: string, number: string, tasks: ListedTask[], blocks: number[] }} ListedPage
 */

/** @returns {Promise<ListedPage[]>} */
export async function listedPages() {
  const response = await fetch(new URL("_work.json", site), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response.json();
}

/** Without a connection it does nothing, and the next page tries again. */
export const catchUp = () => listedPages().then(settleStored, () => {});

/** @param {ListedPage[]} pages */
export function settleStored(pages) {
  const before = readAll();
  const after = settled(before, pages);
  const changed = new Map([...after].filter(([address, record]) => record !== before.get(address)));
  const left = [...before].filter(([address, record]) => homeOf(address, record, pages) !== address);
  const addresses = left.map(([address]) => address);
  if (!writeAll(changed, addresses)) return;
  attempt(() => localStorage.setItem(keyOfNote("pages"), pagesDigest ?? ""));
  if (left.length) tellOpenPages();
  showProgress();
}

/**
 * A record that needs no change is the same object.
 *
 * @param {Work} work
 * @param {ListedPage[]} pages
 */
export function settled(work, pages) {
  /** @type {Work} */
  const result = new Map();
  for (const [address, record] of work) {
    const home = homeOf(address, record, pages);
    const there = result.get(home);
    // What was done at the page's present address is the later work.
    result.set(home, there && home === address ? merged(record, there) : merged(there, record));
  }
  for (const { address, tasks } of pages) {
    const record = result.get(address);
    const done = tasks.filter(({ id }) => record?.passed.includes(id)).length;
    if (record?.passed.length && (record.done !== done || record.tasks !== tasks.length)) {
      result.set(address, { ...record, done, tasks: tasks.length });
    }
  }
  return result;
}

/**
 * The address that a record's page has now. In any doubt it stays, and My work still shows it.
 *
 * @param {string} address
 * @param {SavedPage} record
 * @param {ListedPage[]} pages
 */
function homeOf(address, record, pages) {
  const shareOf = shareOfEdits(record);
  const own = pages.find((page) => page.address === address);
  if (own && (own.title === record.title || shareOf(own) > 0)) return address;
  /** @param {ListedPage} page */
  const evidence = (page) => {
    const [share, hasTitle] = [shareOf(page), page.title === record.title];
    const hasTask = page.tasks.some(({ id }) => record.passed.includes(id) || hasEditOf(record, id));
    // Another page has its address, as when lessons are renumbered. Or it was only rewritten, so more is asked.
    if (own) return share === 1 && (hasTitle || !record.title) ? 1 : 0;
    const hasName = hasTitle || page.address.split("/").at(-2) === address.split("/").at(-2);
    if (share >= 0.5) return 1 + share + Number(hasName);
    return Number(
      hasName ? hasTask || share > 0 || (hasTitle && page.blocks.length > 0) : hasTask && !record.edits.length,
    );
  };
  const [best, next] = pages.map((page) => ({ page, score: evidence(page) })).sort((a, b) => b.score - a.score);
  return best?.score > (next?.score ?? 0) ? best.page.address : address;
}

/** @type {(record: SavedPage, task: string) => boolean} */
const hasEditOf = ({ edits }, task) => edits.some(({ name }) => name === `task ${task}`);

/**
 * Gives a way to ask what share of the blocks that were edited a page has, from 0 to 1.
 *
 * @param {SavedPage} record
 * @returns {(page: ListedPage) => number}
 */
export function shareOfEdits({ edits }) {
  const digests = [...new Set(edits.map(digestOfBlock))];
  return ({ blocks }) => digests.filter((digest) => blocks.includes(digest)).length / Math.max(digests.length, 1);
}

/**
 * CRC-32 of the author's code. Many starters are alike, so a task's has its name too.
 *
 * @param {SavedEdit} edit
 */
export function digestOfBlock({ name, original }) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode((name?.startsWith("task ") ? name : "") + original)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
