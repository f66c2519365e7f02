// What every page does: opening search, following the reader in the contents, and opening folds that a link leads into.
import { all, element } from "./run/dom.js";

async function search() {
  const [button] = all(".open-search");
  if (!button || all(".early-search").length) return;
  // Until the dialog has loaded, a plain field takes the reader's typing. It also brings up a phone's keyboard.
  const [before, label] = [document.activeElement, button.textContent];
  const field = element("input", { className: "early-search", placeholder: label, ariaLabel: label });
  let isEntered = false;
  const leave = () => {
    if (before instanceof HTMLElement) before.focus({ preventScroll: true });
    field.blur();
  };
  field.onblur = () => queueMicrotask(() => field.remove());
  field.onkeydown = ({ key, isComposing }) => {
    isEntered = key === "Enter" && !isComposing;
    if (key === "Escape") leave();
  };
  document.body.appendChild(field).focus({ preventScroll: true });
  const loaded = await import("./search.js").catch(() => null);
  if (!field.isConnected) return;
  if (loaded) {
    leave();
    loaded.openSearch(button, field.value, isEntered);
  } else {
    field.setCustomValidity(button.dataset.failed ?? "");
    field.reportValidity();
  }
}

addEventListener("click", ({ target }) => target instanceof Element && target.closest(".open-search") && search());
addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  const { target, key } = event;
  const isTyping =
    target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
  if (event.ctrlKey || event.metaKey ? key === "k" : key === "/" && !isTyping) {
    event.preventDefault();
    search();
  }
});

addEventListener("scroll", () => {
  const links = /** @type {HTMLAnchorElement[]} */ (all(".contents a:not(.rich *)"));
  const current = links.findLast((link) => {
    const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return heading && heading.getBoundingClientRect().top < 120;
  });
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
});

function unfoldTarget() {
  for (const fold of all("details:has(:target)")) fold.toggleAttribute("open", true);
}
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);

// The keyboard must be able to reach what scrolls.
new ResizeObserver(() => {
  for (const box of all("pre, .table, .rich, math")) if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
}).observe(document.documentElement);

const [[course], [lesson]] = [all(".course-nav"), all(".course-nav [aria-current]")];
if (lesson) course.scrollTop = lesson.offsetTop - innerHeight / 2;
