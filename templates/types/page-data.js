// What lessonbake/render/page_data.py writes for a page.
// A test keeps them like the Python's.

/**
 * A program or task that cannot run in the browser is null. So is `setup`, if none can.
 *
 * @typedef {{
 *   setup: Setup | null, programs: (ProgramData | null)[], tasks: (TaskData | null)[], quotes: QuoteData[],
 *   repeats: Repeat[],
 * }} PageData
 */

/**
 * Where Python, the editor and the page's files come from, and how many bytes a run may print. `packages` are
 * those that the site hosts; `distribution`, if any, has the others. `digests` are by address.
 *
 * @typedef {{
 *   pyodide: string, editor: Record<string, string>, distribution: string | null, digests: Record<string, string>,
 *   runtime: string, packages: Record<string, HostedPackage>, files: Record<string, string>, most_printed: number,
 * }} Setup
 * @typedef {{ file: string | null, needs: string[] }} HostedPackage With no file if it comes with what it needs.
 */

/**
 * A job has more fields than these, which only Python reads. It has a step for each block.
 *
 * @typedef {{
 *   job: Job, name: string | null, packages: string[], volatile: boolean, figures: (Figures | null)[],
 * }} ProgramData
 * @typedef {{ words: string, sums: number[] }} Figures
 * @typedef {{
 *   job: Job, name: string, packages: string[], mark: string, solutions: [number, Record<string, string>][],
 * }} TaskData
 * @typedef {{ blocks: BlockJob[], seed: number }} Job
 * @typedef {{ code: string, input: string, draws: boolean }} BlockJob
 */

/**
 * A program as the reader ran it, with the code and the input of each block.
 *
 * @typedef {{ codes: string[], inputs: string[], seed: number }} Edit
 */

/**
 * A claim has no `text`. A source whose code is hidden has neither a name nor an address. Only Python reads `live`.
 * A quote `is_direct` if the run that the reader sees can answer it, with no other.
 *
 * @typedef {{
 *   text: string | null, expression: string, sources: SourceLink[], programs: number[], live: LiveQuote | null,
 *   is_direct: boolean, packages: string[],
 * }} QuoteData
 * @typedef {{ name?: string | null, href?: string }} SourceLink
 * @typedef {object} LiveQuote
 */

/**
 * Where the theme may repeat, as plain text, a phrase that has a quote in it.
 *
 * @typedef {{ selector: string, phrase: (string | { quote: number })[] }} Repeat
 */
