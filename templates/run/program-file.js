// A program as one file, with what the build says that it needs round it (see render/program_files.py).
import { all } from "./dom.js";

/** @typedef {{ notes?: string, unpacks?: boolean, start?: string, between?: string, end?: string }} Wrapping */

/**
 * @param {string} program
 * @param {string[]} codes Of its blocks.
 */
export async function wrapped(program, codes) {
  const address = all("#_wrappings:not(.rich *)")[0]?.dataset.address;
  /** @type {{ unpacking?: string, programs?: Record<string, Wrapping> }} */
  const { unpacking, programs } = address ? await (await fetch(address, { cache: "no-cache" })).json() : {};
  const { notes, unpacks, start, between, end } = programs?.[program] ?? {};
  const future = /^from __future__ import [\w, ]+$/gm; // which Python allows only at the top of a file
  const futures = codes.flatMap((code) => code.match(future) ?? []);
  const blocks = codes.flatMap((code, index) => [index ? between : "", code.replace(future, "")]);
  const parts = [notes, ...futures, unpacks && unpacking, start, ...blocks, end];
  return parts.flatMap((part) => (part ? `${part.trimEnd()}\n` : [])).join("\n");
}
