const LONGEST = 30;

const totals = (steps, sum = 0) => steps?.split(" ").map((step) => (sum = +(sum + +step).toFixed(2))) ?? [];
const lastBy = (times, time) => times.findLastIndex((at) => at <= time);
const set = (element, values) => Object.entries(values).forEach((entry) => element?.setAttribute(...entry));

function between(times, values, time) {
  const i = Math.max(lastBy(times, time), 0);
  const share = Math.max((time - times[i]) / (times[i + 1] - times[i]) || 0, 0);
  return values[i] + share * ((values[i + 1] ?? 0) - values[i]);
}

export function enliven(replay, say) {
  const find = (selector) => replay.querySelector(selector);
  const data = replay.dataset;
  const [times, turnTimes, turns, ledTimes] = [data.times, data.turnTimes, data.turns, data.ledTimes].map((steps) => totals(steps));
  const end = turnTimes.at(-1);
  if (!end || find("button")) return;

  const readout = find("span"), route = find(".trail"), trail = route?.cloneNode();
  const points = Array.from(route?.points ?? []), xs = points.map((p) => p.x), ys = points.map((p) => p.y);
  const button = document.createElement("button"), slider = document.createElement("input");
  const cursor = document.createElementNS(find("svg").namespaceURI, "line");
  const max = Math.min(Math.ceil(end * 10), 300);
  let time = end, frame;

  function show(now) {
    const heading = between(turnTimes, turns, now);
    const place = route ? [between(times, xs, now), between(times, ys, now)] : 0;
    set(find(".robot"), { transform: `translate(${place}) rotate(${heading})` });
    set(trail, { points: [...points.slice(0, lastBy(times, now) + 1).map((p) => [p.x, p.y]), place] });
    set(find(".led"), { fill: data.leds?.split(" ")[lastBy(ledTimes, now)] ?? "none" });
    for (const mark of replay.querySelectorAll(".contact")) mark.style.opacity = +(mark.dataset.time <= now);
    const degrees = end > LONGEST && now < end ? "" : ` · ${((Math.round(heading) % 360) + 360) % 360}°`;
    readout.textContent = `${now.toFixed(1)} s${degrees}`;
    slider.value = (now / end) * max;
    set(slider, { "aria-valuetext": readout.textContent });

    const chart = replay.closest(".block")?.querySelector("svg.chart");
    const { from, to, top, bottom } = chart?.dataset ?? {};
    const x = `${((now - from) / (to - from)) * 100}%`;
    if (now >= from && now <= to) {
      set(cursor, { class: "cursor", x1: x, x2: x, y1: top, y2: bottom });
      chart.append(cursor);
    } else cursor.remove();
  }

  function pause() {
    frame = cancelAnimationFrame(frame);
    button.textContent = say("Play");
  }

  function play(before) {
    frame = requestAnimationFrame((now) => {
      const rate = Math.max(end / LONGEST, 1);
      time = Math.min(time + (Math.min(now - (before ?? now), 250) / 1000) * rate, end);
      // Reduced motion: one still a second.
      show(time < end && matchMedia("(prefers-reduced-motion)").matches ? time - (time % rate) : time);
      time < end && replay.isConnected ? play(now) : pause();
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
    show((time = (slider.value / max) * end));
  };
  set(slider, { type: "range", max, value: max, "aria-label": say("Time"), "aria-valuetext": readout.textContent });
  set(route, { class: "route" });
  route?.after(trail);
  readout.before(button, slider);
  pause();
}
