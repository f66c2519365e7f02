// Each file is downloaded once, and outlives the workers that use it.
import { all, element } from "./dom.js";

/** @import { PageData } from "../types/page-data.js" */

/** @type {Map<string, Promise<Blob>>} */
const blobs = new Map();
/** @type {Map<string, string>} */
const digests = new Map();

/**
 * From now on, a file at one of these addresses is refused unless it has its digest.
 *
 * @param {Record<string, string>} byAddress
 */
export function expectDigests(byAddress) {
  for (const [address, digest] of Object.entries(byAddress)) digests.set(new URL(address).href, digest);
}

/**
 * @param {string | URL} address
 * @param {RequestInit} [options]
 */
export function download(address, options) {
  const url = new URL(address, location.href).href;
  let blob = blobs.get(url);
  if (!blob) {
    blob = fetch(url, { ...options, integrity: digests.get(url) ?? options?.integrity }).then((response) => {
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      return response.blob();
    });
    blobs.set(url, blob);
    blob.catch(() => blobs.delete(url));
  }
  return blob;
}

// The preview has a new build, whose helpers and data may differ.
document.addEventListener("lessonbake:swapped", () => {
  for (const url of blobs.keys()) if (!url.includes("/_browser/")) blobs.delete(url);
});

/**
 * An address from which this can be imported, whatever type its host gave it.
 *
 * @param {BlobPart} code
 */
export const asScript = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** @returns {Promise<PageData>} */
export async function pageData() {
  const address = all("#_programs")[0]?.dataset.page;
  await styles;
  if (!address) return { setup: null, programs: [], tasks: [], quotes: [], repeats: [] };
  /** @type {PageData} */
  const data = JSON.parse(await (await download(address)).text());
  expectDigests(data.setup?.digests ?? {});
  return data;
}

const styles = new Promise((onload) => {
  const { href } = new URL("./run.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href, onload, onerror: onload }));
});
