// Written into the 404 page of a site that has no `url`, since a host shows that page at any address.
// The site's root is the deepest folder of the address that has the theme. The requests block on purpose: the page's
// styles, scripts and links all start from the answer.
(() => {
  const MOST_FOLDERS = 8;
  /** @param {string} folder */
  const hasTheme = (folder) => {
    const request = new XMLHttpRequest();
    request.open("HEAD", `${folder}_theme/theme.css`, false);
    try {
      request.send();
    } catch {
      return false;
    }
    return request.status === 200 && request.getResponseHeader("Content-Type")?.startsWith("text/css");
  };
  const names = location.pathname
    .split("/")
    .slice(0, -1)
    .slice(0, MOST_FOLDERS + 1);
  const [top, ...folders] = names.map((_, last) => `${location.origin}${names.slice(0, last + 1).join("/")}/`);
  const root = folders.findLast(hasTheme) ?? top;
  document.querySelector("base")?.setAttribute("href", root);
  document.documentElement.dataset.root = root;
  addEventListener("DOMContentLoaded", () => {
    for (const link of document.querySelectorAll('a[href^="#"]')) {
      link.setAttribute("href", new URL(link.getAttribute("href") ?? "", location.href).href);
    }
  });
})();
