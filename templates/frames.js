// Shows the frames of a replay that has a file of them, which drawing/flipbook.py describes.

/** @typedef {{ labels: string[], lines: string[], frames: [number, number][][] }} Book */

/**
 * Fetches the frames, and gives a function that shows one and gives its label.
 *
 * @param {HTMLElement} replay
 */
export async function framesOf(replay) {
  const response = await fetch(replay.dataset.frames ?? "");
  /** @type {Book} */
  const { labels, lines, frames } = await response.json();
  const image = replay.querySelector("img");
  const paths = replay.querySelectorAll("[data-series]");
  let wanted = frames.length - 1;
  let shown = wanted;
  let isDrawing = false;

  /** A picture takes a while to decode, so frames that come meanwhile are passed over. */
  async function draw() {
    isDrawing = true;
    while (shown !== wanted) {
      shown = wanted;
      const frame = frames[shown].flatMap((range) => lines.slice(...range));
      for (const [index, path] of paths.entries()) path.setAttribute("d", frame[index]);
      if (image) {
        image.src = `data:image/svg+xml,${encodeURIComponent(frame.join("\n"))}`;
        await image.decode().catch(() => {}); // it rejects only if the picture has left the page or been replaced
      }
    }
    isDrawing = false;
  }

  // Frames may differ a little in size, and the page must not jump.
  if (image) image.style.aspectRatio = `${image.getAttribute("width")} / ${image.getAttribute("height")}`;
  return (/** @type {number} */ index) => {
    wanted = index;
    if (!isDrawing) draw();
    return labels[index];
  };
}
