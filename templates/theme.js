const all = (selector) => [...document.querySelectorAll(selector)];

async function search() {
  const [button] = all(".open-search");
  if (button) (await import(`./search.js${new URL(import.meta.url).search}`)).openSearch(button);
}

addEventListener("click", ({ target }) => target.closest?.(".open-search") && search());
addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  const isTyping = event.target.isContentEditable || event.target.matches("input, textarea, select");
  if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping) {
    event.preventDefault();
    search();
  }
});

addEventListener("scroll", () => {
  const links = all(".contents a");
  const top = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)))?.getBoundingClientRect().top;
  const current = links.findLast((link) => top(link) < 120);
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
});

function unfoldTarget() {
  for (const fold of all("details:has(:target)")) fold.open = true;
}
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);

// The keyboard must be able to reach what scrolls.
new ResizeObserver(() => {
  for (const box of all("pre, .table, .rich, math")) if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
}).observe(document.documentElement);

const [course] = all(".course-nav");
if (course) course.scrollTop = course.querySelector("[aria-current]").offsetTop - innerHeight / 2;
