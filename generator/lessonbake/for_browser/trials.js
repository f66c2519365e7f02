// Puts each trial to the site's own Python, and posts the last thing that it says. It is served among the theme's files.
import { Interrupted, Python } from "./run/python.js";

/** @import { News, Request } from "./types/messages.js" */
/** @import { Setup } from "./types/page-data.js" */
/** @import { Reason } from "./run/python.js" */

/** @type {{ address: string, setup: Setup, request: Request, limit: number }[]} */
const trials = await (await fetch("_trials.json")).json();
const python = new Python();

for (const { address, setup, request, limit } of trials) {
  python.setUp(setup, new URL(address, location.href));
  const timer = setTimeout(() => python.stop("late"), limit * 1000);
  /** @type {News | { type: "interrupted", reason: Reason } | undefined} */
  let reply;
  try {
    await python.ask(request, (news) => {
      reply = news;
    });
  } catch (error) {
    reply = { type: "interrupted", reason: error instanceof Interrupted ? error.reason : "crashed" };
  }
  clearTimeout(timer);
  await fetch("_replies", { method: "POST", body: JSON.stringify(reply) });
}
