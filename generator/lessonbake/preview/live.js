// Keeps a previewed page in step with the builds, and shows their progress and problems over it.

/** @typedef {{ severity: "error" | "warning", text: string }} Problem */

(() => {
  const own = /** @type {HTMLScriptElement} */ (document.currentScript);
  let shownBuild = Number(own.dataset.build);
  const shownEdition = own.dataset.edition;
  own.remove();
  document.documentElement.dataset.previewed = own.dataset.digest; // run/edits.js lets a saved file win by this
  let shownHead = document.head.innerHTML;
  let shownBody = document.body.innerHTML;
  const SCRIPTS = "script:not([type$=json])";
  /** @param {Document} root */
  const loads = (root) =>
    [...root.head.querySelectorAll(`link, style, ${SCRIPTS}`)].map((each) => each.outerHTML).join();
  const shownLoads = loads(document);
  const FOLDS = `lessonbake folds ${location.pathname}`;
  let shownProblems = "[]";
  let updating = Promise.resolve();
  /** @type {EventSource | undefined} */
  let events;

  // In a shadow root, so that neither the theme's styles nor ours reach the other.
  const overlay = document.createElement("lessonbake-problems");
  const shadow = overlay.attachShadow({ mode: "open" });
  shadow.innerHTML = `
    <style>
      details {
        position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 60vh; overflow: auto; padding: 0 1rem;
        border-top: 4px solid #e0bd5e; background: #1d1b1a; color: #f2efe9; font: 14px/1.5 system-ui, sans-serif;
        box-shadow: 0 -4px 24px #0005;
      }
      details.errors { border-color: #e5484d; }
      summary { padding: .6rem 0; font-weight: 600; cursor: pointer; }
      pre { margin: 0 0 1rem; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
      p {
        position: fixed; inset: .5rem 0 auto; z-index: 2147483647; width: fit-content; max-width: 80vw; margin: auto;
        padding: .4rem 1rem; border: 2px solid #e0bd5e; border-radius: 1rem; background: #1d1b1a; color: #f2efe9;
        font: 14px/1.5 system-ui, sans-serif; pointer-events: none;
        animation: wait .4s; /* so that a quick build does not flash */
      }
      @keyframes wait { from, to { opacity: 0; } }
    </style>`;
  const panel = shadow.appendChild(document.createElement("details"));
  panel.setAttribute("role", "alert");
  const status = shadow.appendChild(document.createElement("p"));
  status.setAttribute("role", "status");
  panel.hidden = status.hidden = true;
  document.documentElement.append(overlay);

  /** @param {string} text */
  function showStatus(text) {
    if (status.textContent !== text) Object.assign(status, { textContent: text, hidden: !text });
  }

  /** @param {Problem[]} problems */
  function showProblems(problems) {
    if (JSON.stringify(problems) === shownProblems) return;
    shownProblems = JSON.stringify(problems);
    panel.hidden = !problems.length;
    const errors = problems.filter((problem) => problem.severity === "error").length;
    /** @type {(number: number, noun: string) => string} */
    const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
    /** @type {(tag: string, text: string) => HTMLElement} */
    const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
    const title = errors
      ? `${count(errors, "error")}. This is the last page that built.`
      : count(problems.length, "warning");
    panel.replaceChildren(element("summary", title), ...problems.map((problem) => element("pre", problem.text)));
    panel.className = errors ? "errors" : "";
    panel.open = errors > 0;
  }

  // A fold is known by its title and by how many with that title come before it.
  function folds() {
    /** @type {Map<string, number>} */
    const seen = new Map();
    return [...document.querySelectorAll("details")].map((fold) => {
      const title = fold.querySelector("summary")?.firstChild?.textContent ?? "";
      seen.set(title, (seen.get(title) ?? 0) + 1);
      return { name: `${seen.get(title)} ${title}`, fold };
    });
  }

  const openFolds = () => folds().flatMap(({ name, fold }) => (fold.open ? name : []));

  /** @param {string[]} names */
  function unfold(names) {
    for (const { name, fold } of folds()) fold.open ||= names.includes(name);
  }

  // The browser restores the scroll.
  function reload() {
    events?.close();
    try {
      sessionStorage.setItem(FOLDS, JSON.stringify(openFolds()));
    } finally {
      location.reload();
    }
  }

  async function showLatestPage() {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const script = page.querySelector("script[data-build]");
    script?.remove();
    if (page.head.innerHTML === shownHead && page.body.innerHTML === shownBody) return;
    // New styles and the author's own scripts need a real load.
    if (loads(page) !== shownLoads || page.querySelector(`body ${SCRIPTS}`)) return reload();
    [shownHead, shownBody] = [page.head.innerHTML, page.body.innerHTML];
    const { scrollX, scrollY } = window;
    const open = openFolds();
    document.documentElement.dataset.previewed = script?.getAttribute("data-digest") ?? "";
    document.title = page.title;
    document.body.replaceWith(page.body);
    unfold(open);
    document.dispatchEvent(new Event("lessonbake:swapped"));
    scrollTo(scrollX, scrollY);
  }

  // So that the next message brings the page up to date, whatever its number.
  function forgetBuild() {
    shownBuild = NaN;
  }

  // A browser allows only six connections to a host, so a hidden tab gives its own up.
  function listenWhileVisible() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/_preview/events");
    events.onerror = () => showStatus("The preview has stopped. To see your changes, run lessonbake serve again.");
    events.onmessage = ({ data }) => {
      /** @type {{ build: number, building: boolean, edition: string, problems: Problem[] }} */
      const { build, building, edition, problems } = JSON.parse(data);
      showStatus(building ? "Building…" : "");
      if (edition !== shownEdition) return reload(); // a picture was replaced, or this is a new server
      showProblems(problems);
      if (build !== shownBuild) updating = updating.then(showLatestPage).catch(forgetBuild);
      shownBuild = build;
    };
  }

  document.addEventListener("visibilitychange", listenWhileVisible);
  listenWhileVisible();
  unfold(JSON.parse(sessionStorage.getItem(FOLDS) ?? "[]"));
  sessionStorage.removeItem(FOLDS);
})();
