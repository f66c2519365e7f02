// Keeps a previewed page in step with the builds, and shows their problems over it.
(() => {
  const own = document.currentScript;
  let shownBuild = Number(own.dataset.build);
  own.remove();
  let shownHead = document.head.innerHTML;
  let shownBody = document.body.innerHTML;
  const SCRIPTS = "script:not([type$=json])";
  const loads = (root) => [...root.head.querySelectorAll(`link, style, ${SCRIPTS}`)].map((each) => each.outerHTML).join();
  const shownLoads = loads(document);
  let shownProblems = "[]";
  let updating = Promise.resolve();
  let events;

  // In a shadow root, so that neither the theme's styles nor ours reach the other.
  const overlay = document.createElement("lessonbake-problems");
  overlay.attachShadow({ mode: "open" }).innerHTML = `
    <style>
      details {
        position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 60vh; overflow: auto; padding: 0 1rem;
        border-top: 4px solid #e0bd5e; background: #1d1b1a; color: #f2efe9; font: 14px/1.5 system-ui, sans-serif;
        box-shadow: 0 -4px 24px #0005;
      }
      details.errors { border-color: #e5484d; }
      summary { padding: .6rem 0; font-weight: 600; cursor: pointer; }
      pre { margin: 0 0 1rem; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
    </style>
    <details role="alert"></details>`;

  function showProblems(problems) {
    if (JSON.stringify(problems) === shownProblems) return;
    shownProblems = JSON.stringify(problems);
    if (!problems.length) return overlay.remove();
    const errors = problems.filter((problem) => problem.severity === "error").length;
    const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
    const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
    const title = errors ? `${count(errors, "error")}. This is the last page that built.` : count(problems.length, "warning");
    const panel = overlay.shadowRoot.querySelector("details");
    panel.replaceChildren(element("summary", title), ...problems.map((problem) => element("pre", problem.text)));
    panel.className = errors ? "errors" : "";
    panel.open = errors > 0;
    document.documentElement.append(overlay);
  }

  // A fold is known by its title and by how many with that title come before it.
  function folds() {
    const seen = new Map();
    return [...document.querySelectorAll("details")].map((fold) => {
      const title = fold.querySelector("summary")?.firstChild?.textContent ?? "";
      seen.set(title, (seen.get(title) ?? 0) + 1);
      return [`${seen.get(title)} ${title}`, fold];
    });
  }

  async function showLatestPage() {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    page.querySelector("script[data-build]")?.remove();
    if (page.head.innerHTML === shownHead && page.body.innerHTML === shownBody) return;
    // New styles and the author's own scripts need a real load, after which the browser restores the scroll.
    if (loads(page) !== shownLoads || page.querySelector(`body ${SCRIPTS}`)) return location.reload();
    [shownHead, shownBody] = [page.head.innerHTML, page.body.innerHTML];
    const { scrollX, scrollY } = window;
    const open = new Set(folds().filter(([, fold]) => fold.open).map(([name]) => name));
    document.title = page.title;
    document.body.replaceWith(page.body);
    for (const [name, fold] of folds()) fold.open ||= open.has(name);
    document.dispatchEvent(new Event("lessonbake:swapped"));
    scrollTo(scrollX, scrollY);
  }

  // A browser allows only six connections to a host, so a hidden tab gives its own up.
  function listenWhileVisible() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/_preview/events");
    events.onerror = () => (shownBuild = NaN); // a restarted server counts from the start
    events.onmessage = ({ data }) => {
      const { build, problems } = JSON.parse(data);
      showProblems(problems);
      if (build !== shownBuild) updating = updating.then(showLatestPage).catch(() => (shownBuild = NaN));
      shownBuild = build;
    };
  }

  document.addEventListener("visibilitychange", listenWhileVisible);
  listenWhileVisible();
})();
