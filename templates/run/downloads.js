// Each file is downloaded once, and outlives the workers that use it.
import { element } from "./dom.js";

const blobs = new Map();

export function download(address, options) {
  const url = String(new URL(address, location));
  if (!blobs.has(url)) {
    const blob = fetch(url, options).then((response) => {
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      return response.blob();
    });
    blobs.set(url, blob);
    blob.catch(() => blobs.delete(url));
  }
  return blobs.get(url);
}

// The preview has a new build, whose helpers and data may differ.
document.addEventListener("lessonbake:swapped", () => {
  for (const url of blobs.keys()) if (!url.includes("/_browser/")) blobs.delete(url);
});

/** An address from which this can be imported, whatever type its host gave it. */
export const asScript = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** What `render/page_data.py` wrote for this page. */
export async function pageData() {
  const address = document.querySelector("#_programs")?.dataset.page;
  await styles;
  return address ? JSON.parse(await (await download(address)).text()) : { programs: [], tasks: [], quotes: [], echoes: [] };
}

const styles = new Promise((onload) => {
  const href = new URL("run.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href, onload, onerror: onload }));
});
