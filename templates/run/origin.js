// Tells the reader where a quoted value came from, or why a claim is flagged.
import { all, element, one, say } from "./dom.js";
import { pageData } from "./downloads.js";
import { asPublished, isFalseAtSetting, quotesIn } from "./prose.js";

/** @import { SourceLink } from "../types/page-data.js" */
/** @import { Quote } from "./prose.js" */

/** @param {HTMLElement} node */
export async function explain(node) {
  const quote = quotesIn(node)[0] ?? asPublished((await pageData()).quotes[Number(node.dataset.q)]);
  const ariaLabel = say("Where this came from");
  const card = element("div", { className: "origin", popover: "auto", role: "dialog", tabIndex: -1, ariaLabel });
  if (isFalseAtSetting(quote)) card.append(element("p", {}, quote.whyFalse));
  card.append(element("p", { className: "title" }, ariaLabel));
  if (quote.expression) card.append(element("pre", {}, quote.expression));
  if (quote.answer?.type === "claim") {
    for (const [part, value] of quote.answer.values) card.append(element("pre", {}, `${part} = ${value}`));
  }
  card.append(element("p", {}, whichRun(quote)), ...quote.sources.map((source) => sourceLink(source, card)));
  card.ontoggle = ({ newState }) => {
    if (newState === "open") return;
    if (document.activeElement === document.body) node.focus({ preventScroll: true });
    card.remove();
  };
  document.body.append(card);
  card.showPopover();
  place(card, node);
  card.focus({ preventScroll: true });
}

/** @param {Quote} quote */
function whichRun({ state, text }) {
  if (state === "false") return say("It held when the page was published, but not in your run.");
  if (state === "live") return say("This is from your run. The published value is {text}.", { text });
  if (state === "original") return say("This is from the original run. It could not be worked out from yours.");
  return say("It was worked out when this page was built.");
}

/**
 * @param {SourceLink} source
 * @param {HTMLElement} card
 */
function sourceLink({ name, href }, card) {
  if (!href) return element("p", {}, say("The code that gives it is not shown."));
  const onclick = () => {
    const block = href.startsWith("#") && all(href)[0];
    card.hidePopover();
    if (!block) return;
    Object.assign(one(".code", block), { open: true });
    block.tabIndex = -1;
    block.focus({ preventScroll: true });
  };
  const link = element("a", { href, onclick }, say("Go to the program"));
  if (name) link.append(" ", element("code", {}, name));
  return element("p", {}, link);
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement} node
 */
function place(card, node) {
  const [box, gap] = [node.getBoundingClientRect(), 8];
  const left = Math.max(gap, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - gap));
  const fitsBelow = box.bottom + gap + card.offsetHeight < innerHeight;
  const top = fitsBelow ? box.bottom + gap : Math.max(gap, box.top - gap - card.offsetHeight);
  card.style.left = `${left + scrollX}px`;
  card.style.top = `${top + scrollY}px`;
}
