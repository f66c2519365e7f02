// What the page, the worker and Python say to each other.
// Requests and replies are also in lessonbake/in_browser/messages.py, and a test keeps the two alike.

/** @import { Edit, Job, LiveQuote, ProgramData, Setup, TaskData } from "./page-data.js" */

/**
 * From the page to Python. `prefix` starts the ids in its charts, and `csv_label` is the text of the link to their data.
 *
 * @typedef {RunProgram | RunTask | RunJob} Request
 * @typedef {{
 *   type: "run program", packages: string[], prefix: string, csv_label: string, program: number,
 *   programs: (ProgramData | null)[], edits: (Edit | null)[], quotes: Record<string, LiveQuote>,
 * }} RunProgram
 * @typedef {{
 *   type: "run task" | "check task", packages: string[], prefix: string, csv_label: string, task: TaskData, edit: Edit,
 * }} RunTask
 * @typedef {{ type: "run job", packages: string[], job: Job }} RunJob
 */

/**
 * From Python to the page.
 *
 * @typedef {Began | BlockBegan | Printed | Output | SoFar | WantsInput | Failed | Doubt | Marked | UsedChance | Differs | Ended | Answers | JobResult} Reply
 * @typedef {{ type: "began", limit: TimeLimit | null }} Began
 * @typedef {{ type: "block", block: number }} BlockBegan
 * @typedef {{ type: "printed", text: string }} Printed
 * @typedef {{ type: "output", html: string, caption: string | null }} Output
 * @typedef {{ type: "so far", html: string }} SoFar
 * @typedef {{ type: "input", block: number }} WantsInput
 * @typedef {{ type: "error", message: string, advice: string, frames: Call[] }} Failed
 * @typedef {{ type: "doubt", advice: string, frames: Call[] }} Doubt
 * @typedef {{ type: "mark", mark: Mark, seed: number, passed: number, seeds: number }} Marked
 * @typedef {{ type: "chance" }} UsedChance
 * @typedef {{ type: "differs", block: number }} Differs
 * @typedef {{ type: "ended" }} Ended
 * @typedef {{ type: "quotes", answers: Record<string, QuoteAnswer | ClaimAnswer | null> }} Answers
 * @typedef {{ type: "result", pickle: string }} JobResult
 *
 * @typedef {{ seconds: number, if_late: Marked }} TimeLimit
 * @typedef {{
 *   outcome: "passed" | "failed" | "crashed" | "unmarked", feedback: string, advice: string, frames: Call[],
 *   line: number,
 * }} Mark
 * @typedef {{ source: number | string, line: number, function: string, code: string, marked: [number, number] }} Call
 * @typedef {{ type: "quote", text: string }} QuoteAnswer
 * @typedef {{ type: "claim", holds: boolean, values: [string, string][] }} ClaimAnswer
 */

/**
 * Between the page and the worker. The worker passes requests and replies on, and adds text as it is printed.
 *
 * @typedef {{ type: "start", setup: Setup } | { type: "request", setup: Setup, request: Request }} ToWorker
 * @typedef {News | SoFar | WantsFile | { type: "done" } | { type: "flooded" } | { type: "crashed" }} FromWorker
 * @typedef {Exclude<Reply, SoFar> | { type: "printing", text: string }} News
 * @typedef {{ type: "download", url: string, options?: RequestInit, port: MessagePort }} WantsFile
 */
