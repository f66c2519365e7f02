// Keeps the page still while what is on it changes.
import { all } from "./dom.js";

const MAY_SHRINK = "article :is(.block, p, li)";
const MOST_BLANK = 0.4; // of the window's height

/** @type {Set<HTMLElement>} */
const padded = new Set();
let width = innerWidth;
let lastTop = 0; // a window scrolls by whole pixels, and what that leaves over must not add up

addEventListener("resize", () => {
  if (innerWidth !== width) for (const node of padded) node.style.minHeight = "";
  width = innerWidth;
});

/** @param {Element} node */
const topOf = (node) => node.getBoundingClientRect().top;

/** @type {(anchor: Element, top: number) => void} */
const putBack = (anchor, top) => scrollBy({ top: topOf(anchor) - top, behavior: "instant" });

/**
 * The anchor stays where it is in the window. What is in view keeps its height, so it never goes up and down.
 *
 * @param {Element} anchor
 * @param {() => void} change
 */
export function steadily(anchor, change) {
  const top = Math.abs(topOf(anchor) - lastTop) <= 1 ? lastTop : topOf(anchor);
  lastTop = top;
  const boxes = all(MAY_SHRINK).map((node) => ({ node, box: node.getBoundingClientRect() }));
  const inView = boxes.filter(({ box }) => box.height && box.bottom > 0 && box.top < innerHeight);
  for (const { node } of inView.filter(({ node }) => padded.delete(node))) node.style.minHeight = "";
  change();
  const heights = inView.map(({ node }) => node.getBoundingClientRect().height);
  for (const [index, { node, box }] of inView.entries()) {
    if (heights[index] > box.height - 0.1) continue;
    node.style.minHeight = `${Math.min(box.height, heights[index] + MOST_BLANK * innerHeight)}px`;
    padded.add(node);
  }
  if (top > -innerHeight && top < innerHeight) putBack(anchor, top);
}

/**
 * The anchor stays where it is in the window, unless the reader scrolls, until the work is done.
 *
 * @param {Element} anchor
 * @param {() => Promise<void>} work
 */
export async function steadilyWhile(anchor, work) {
  let [top, scrolled] = [topOf(anchor), scrollY];
  const follow = () => {
    if (scrollY !== scrolled) [top, scrolled] = [topOf(anchor), scrollY];
  };
  const watcher = new ResizeObserver(() => {
    if (top > 0 && top < innerHeight) putBack(anchor, top);
    scrolled = scrollY;
  });
  addEventListener("scroll", follow);
  watcher.observe(document.body);
  await work().finally(() =>
    setTimeout(() => {
      watcher.disconnect();
      removeEventListener("scroll", follow);
    }, 100),
  );
}
