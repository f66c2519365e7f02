// Gives a replay, which is a still picture without this, its Play button and its slider.

const LONGEST = 30; // seconds: a longer run plays faster

/** @param {string} [steps] Each number's difference from the one before, with spaces between. */
function totals(steps) {
  let sum = 0;
  return (steps?.split(" ") ?? []).map((step) => {
    sum = +(sum + +step).toFixed(2);
    return sum;
  });
}

/** @type {(times: number[], time: number) => number} */
const lastBy = (times, time) => times.findLastIndex((at) => at <= time);

/**
 * @param {Element | null | undefined} element
 * @param {Record<string, unknown>} attributes
 */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, `${value}`);
}

/**
 * @param {number[]} times
 * @param {number[]} values
 * @param {number} time
 */
function between(times, values, time) {
  const i = Math.max(lastBy(times, time), 0);
  const share = Math.max((time - times[i]) / (times[i + 1] - times[i]) || 0, 0);
  return values[i] + share * ((values[i + 1] ?? 0) - values[i]);
}

/**
 * @typedef {object} Recording
 * @property {number} end In seconds.
 * @property {number} max The slider's.
 * @property {number} rate How many times faster than life it plays.
 * @property {() => Promise<Show> | Show} load
 * @typedef {(time: number) => string} Show Shows that moment, and gives the words for it.
 */

/** @type {(replay: HTMLElement) => Recording} */
function ofFrames(replay) {
  const [max, seconds] = [Number(replay.dataset.count) - 1, Number(replay.dataset.seconds)];
  async function load() {
    const show = await (await import("./frames.js")).framesOf(replay);
    return (/** @type {number} */ time) => show(Math.floor(time / seconds + 1e-6));
  }
  return { end: max * seconds, max, rate: 1, load };
}

/** @type {(replay: HTMLElement) => Recording} */
function ofRobot(replay) {
  /** @param {string} selector */
  const find = (selector) => replay.querySelector(selector);
  const data = replay.dataset;
  const [times, turnTimes, turns, ledTimes] = [data.times, data.turnTimes, data.turns, data.ledTimes].map(totals);
  const end = turnTimes.at(-1) ?? 0;
  const route = /** @type {SVGPolylineElement | null} */ (end ? find(".trail") : null);
  const trail = /** @type {Element | undefined} */ (route?.cloneNode());
  const points = Array.from(route?.points ?? [], ({ x, y }) => [x, y]);
  const axes = [0, 1].map((axis) => points.map((point) => point[axis]));
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "line");

  /** @param {number} now */
  function show(now) {
    const heading = between(turnTimes, turns, now);
    const place = route ? axes.map((values) => between(times, values, now)) : 0;
    set(find(".robot"), { transform: `translate(${place}) rotate(${heading})` });
    set(trail, { points: [...points.slice(0, lastBy(times, now) + 1), place] });
    set(find(".led"), { fill: data.leds?.split(" ")[lastBy(ledTimes, now)] ?? "none" });
    for (const mark of /** @type {NodeListOf<SVGElement>} */ (replay.querySelectorAll(".contact"))) {
      mark.style.opacity = Number(mark.dataset.time) <= now ? "1" : "0";
    }
    const degrees = end > LONGEST && now < end ? "" : ` · ${((Math.round(heading) % 360) + 360) % 360}°`;

    /** @type {SVGElement | null | undefined} */
    const chart = replay.closest(".block")?.querySelector("svg.chart[data-from]");
    const { from, to, top, bottom } = chart?.dataset ?? {};
    const [first, last] = [from, to].map(Number);
    const x = `${((now - first) / (last - first)) * 100}%`;
    if (now >= first && now <= last) {
      set(cursor, { class: "cursor", x1: x, x2: x, y1: top, y2: bottom });
      chart?.append(cursor);
    } else cursor.remove();
    return `${now.toFixed(1)} s${degrees}`;
  }

  set(route, { class: "route" });
  if (trail) route?.after(trail);
  return { end, max: Math.min(Math.ceil(end * 10), 300), rate: Math.max(end / LONGEST, 1), load: () => show };
}

/**
 * @param {HTMLElement} replay
 * @param {(text: string) => string} say
 */
export function enliven(replay, say) {
  if (replay.querySelector("button")) return;
  const { end, max, rate, load } = (replay.dataset.frames ? ofFrames : ofRobot)(replay);
  if (!end) return;

  const readout = /** @type {Element} */ (replay.querySelector("span"));
  const button = document.createElement("button");
  const slider = document.createElement("input");
  /** @type {ReturnType<Recording["load"]> | null} */
  let shower = null;
  let time = end;
  let frame = 0;

  /**
   * Whether it could be shown yet. If not, `time` is shown as soon as the frames have come.
   *
   * @param {number} now
   */
  function show(now) {
    if (!shower) {
      shower = load();
      if (shower instanceof Promise) shower.then(arrive, fail);
    }
    if (shower instanceof Promise) return false;
    readout.textContent = shower(now);
    slider.valueAsNumber = Math.floor((now / end) * max + 1e-6);
    set(slider, { "aria-valuetext": readout.textContent });
    return true;
  }

  /** @param {Show} loaded */
  function arrive(loaded) {
    shower = loaded;
    show(time);
  }

  function fail() {
    shower = null; // so that the next press tries again
    pause();
    readout.textContent = say("The frames could not be loaded.");
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    button.textContent = say("Play");
  }

  /** @param {number} [before] When the last frame was drawn. */
  function play(before) {
    frame = requestAnimationFrame((now) => {
      time = Math.min(time + (Math.min(now - (before ?? now), 250) / 1000) * rate, end);
      // Reduced motion: one still a second.
      const isShown = show(time < end && matchMedia("(prefers-reduced-motion)").matches ? time - (time % rate) : time);
      if (time < end && replay.isConnected) play(isShown ? now : undefined);
      else pause();
    });
  }

  button.onclick = () => {
    if (frame) return pause();
    if (time >= end) time = 0;
    button.textContent = say("Pause");
    play();
  };
  slider.oninput = () => {
    pause();
    time = (slider.valueAsNumber / max) * end;
    show(time);
  };
  set(slider, { type: "range", max, value: max, "aria-label": say("Time"), "aria-valuetext": readout.textContent });
  readout.before(button, slider);
  pause();
}
