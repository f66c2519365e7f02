// Gives a robot's replay, which is a still picture without this, its Play button and its slider.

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
 * @param {HTMLElement} replay
 * @param {(text: string) => string} say
 */
export function enliven(replay, say) {
  /** @param {string} selector */
  const find = (selector) => replay.querySelector(selector);
  const data = replay.dataset;
  const [times, turnTimes, turns, ledTimes] = [data.times, data.turnTimes, data.turns, data.ledTimes].map(totals);
  const end = turnTimes.at(-1) ?? 0;
  if (!end || find("button")) return;

  const readout = /** @type {Element} */ (find("span"));
  const route = /** @type {SVGPolylineElement | null} */ (find(".trail"));
  const trail = /** @type {Element | undefined} */ (route?.cloneNode());
  const points = Array.from(route?.points ?? [], ({ x, y }) => [x, y]);
  const axes = [0, 1].map((axis) => points.map((point) => point[axis]));
  const button = document.createElement("button");
  const slider = document.createElement("input");
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "line");
  const max = Math.min(Math.ceil(end * 10), 300);
  let time = end;
  let frame = 0;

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
    readout.textContent = `${now.toFixed(1)} s${degrees}`;
    slider.valueAsNumber = (now / end) * max;
    set(slider, { "aria-valuetext": readout.textContent });

    /** @type {SVGElement | null | undefined} */
    const chart = replay.closest(".block")?.querySelector("svg.chart[data-from]");
    const { from, to, top, bottom } = chart?.dataset ?? {};
    const [first, last] = [from, to].map(Number);
    const x = `${((now - first) / (last - first)) * 100}%`;
    if (now >= first && now <= last) {
      set(cursor, { class: "cursor", x1: x, x2: x, y1: top, y2: bottom });
      chart?.append(cursor);
    } else cursor.remove();
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    button.textContent = say("Play");
  }

  /** @param {number} [before] When the last frame was drawn. */
  function play(before) {
    frame = requestAnimationFrame((now) => {
      const rate = Math.max(end / LONGEST, 1);
      time = Math.min(time + (Math.min(now - (before ?? now), 250) / 1000) * rate, end);
      // Reduced motion: one still a second.
      show(time < end && matchMedia("(prefers-reduced-motion)").matches ? time - (time % rate) : time);
      if (time < end && replay.isConnected) play(now);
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
  set(route, { class: "route" });
  if (trail) route?.after(trail);
  readout.before(button, slider);
  pause();
}
