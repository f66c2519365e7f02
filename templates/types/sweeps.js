// What lessonbake/render/sweeps.py writes for a page's controls.

/**
 * Every setting of a program, or of several that a quote ties together. Settings are numbered with the last control
 * moving fastest. `code` has each shown block that holds a control's value, with that control's position in its place.
 * Only what differs between settings is here: quotes by their number, and blocks by their id.
 *
 * @typedef {{
 *   controls: ControlData[], code: Record<string, (string | number)[]>,
 *   quotes: Record<string, Column<string | boolean>>, blocks: Record<string, Drawings>, fragments: Drawings[],
 * }} SweepData
 */

/**
 * Its values are `texts` for readers, `words` in an address and `codes` in Python. In hidden code it has no name.
 *
 * @typedef {{
 *   id: string, texts: string[], words: string[], own: number, program: number, name: string | null, codes: string[],
 * }} ControlData
 */

/**
 * Each value once, and which of them each setting has.
 *
 * @template Value
 * @typedef {{ values: Value[], at: number[] }} Column
 */

/**
 * A block's outputs, or a fragment whose elements with `data-part` stand for those on the page. A string is its address.
 *
 * @typedef {Column<Drawing | string>} Drawings
 * @typedef {{ html: string, figures: import("./page-data.js").Figures | null }} Drawing
 */

export {};
