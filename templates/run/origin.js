// Tells the reader where a quoted value came from, or why a claim is flagged.
import { element, say } from "./dom.js";
import { pageData } from "./downloads.js";

export async function explain(node) {
  const quote = node.quotes?.[0] ?? (await pageData()).quotes[node.dataset.q];
  const card = element("div", { className: "origin", popover: "auto", role: "dialog", tabIndex: -1 });
  card.ariaLabel = say("Where this came from");
  card.append(element("p", { className: "title" }, card.ariaLabel));
  if (quote.expression) card.append(element("pre", {}, quote.expression));
  for (const [part, value] of quote.answer?.values ?? []) card.append(element("pre", {}, `${part} = ${value}`));
  card.append(element("p", {}, standing(quote)), ...quote.sources.map((source) => sourceLink(source, card)));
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

function standing({ state, text }) {
  if (state === "false") return say("It held when the page was published, but not in your run.");
  if (state === "live") return say("This is from your run. The published value is {text}.", { text });
  if (state === "original") return say("This is from the original run. It could not be worked out from yours.");
  return say("It was worked out when this page was built.");
}

function sourceLink({ name, href }, card) {
  if (!href) return element("p", {}, say("The code that gives it is not shown."));
  const onclick = () => {
    const block = href.startsWith("#") && document.querySelector(href);
    card.hidePopover();
    if (!block) return;
    Object.assign(block.querySelector(".code"), { open: true });
    Object.assign(block, { tabIndex: -1 }).focus({ preventScroll: true });
  };
  return element("p", {}, element("a", { href, onclick }, say("Go to the program"), ...(name ? [" ", element("code", {}, name)] : [])));
}

function place(card, node) {
  const [box, gap] = [node.getBoundingClientRect(), 8];
  const left = Math.max(gap, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - gap));
  const fitsBelow = box.bottom + gap + card.offsetHeight < innerHeight;
  const top = fitsBelow ? box.bottom + gap : Math.max(gap, box.top - gap - card.offsetHeight);
  Object.assign(card.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}
