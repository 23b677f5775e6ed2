/** The part of the page's script that draws pressure and live ranges. It takes one sample for each pixel. */
export const CHART_SCRIPT = String.raw`
const RANGE_ROW = 16, MARKS_HEIGHT = 20, LETTER = 6.7, COUNT_WIDTH = 36, LEAST_DRAG = 5, FEWEST_SHOWN = 8, MOST_HEADROOM = 3;
const chart = byId("chart"), ranges = byId("ranges"), rangeCanvas = ranges.querySelector("canvas");
/** The instructions in the chart; the pixels left of the plot and across it; the ends of a drag. */
let from, to, gutter, plotWidth, dragStart, dragEnd;

const xOf = (row) => gutter + ((row - from) / (to - from)) * plotWidth;
const rowAt = (x) => clamp(Math.floor(from + ((x - gutter) / plotWidth) * (to - from)), from, to - 1);

function penFor(canvas, height) {
  const width = gutter + plotWidth, context = canvas.getContext("2d"), style = getComputedStyle(document.body);
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: width + "px", height: height + "px" });
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: "11px ui-monospace, monospace", textAlign: "right", textBaseline: "middle" });
  const colours = {};
  const use = (name) => (context.fillStyle = colours[name] ??= style.getPropertyValue("--" + name));
  return {
    box: (colour, x, y, w, h) => (use(colour), context.fillRect(x, y, w, h)),
    label: (colour, text, x, y) => (use(colour), context.fillText(text, x, y)),
  };
}

/** For each pixel, the instruction under it that is shortest of registers. */
function samples() {
  const excess = (row) => bank.live[row] - bank.available[row];
  return Array.from({ length: plotWidth }, (_, pixel) => {
    let worst = rowAt(gutter + pixel);
    for (let row = worst, end = rowAt(gutter + pixel + 1); row <= end; row++) if (excess(row) > excess(worst)) worst = row;
    return worst;
  });
}

function drawPressure() {
  const height = chart.parentElement.clientHeight, floor = height - MARKS_HEIGHT;
  const { box, label } = penFor(chart, height), rows = samples();
  const highest = (counts) => rows.reduce((most, row) => Math.max(most, counts[row]), 1);
  // A limit far above the pressure would flatten it.
  const top = clamp(highest(bank.available), highest(bank.live), highest(bank.live) * MOST_HEADROOM) * 1.08;
  const yOf = (count) => floor * (1 - count / top);
  const step = Math.max(1, 2 ** Math.ceil(Math.log2((top * 18) / floor)));
  for (let count = 0; count < top; count += step) {
    box("rule", gutter, yOf(count), plotWidth, 1);
    label("faint", count, gutter - 8, Math.max(6, yOf(count)));
  }
  rows.forEach((row, pixel) => {
    const x = gutter + pixel, live = yOf(bank.live[row]), limit = yOf(bank.available[row]);
    const before = yOf(bank.available[rows[Math.max(0, pixel - 1)]]);
    for (let depth = Math.min(4, timeline.loopDepths[row]); depth > 0; depth--) box("loop", x, 0, 1, floor);
    box("live", x, live, 1, floor - live);
    if (live < limit) box("bad", x, live, 1, limit - live);
    box("text", x, Math.min(limit, before) - 0.75, 1, Math.abs(limit - before) + 1.5);
  });
  for (const each of bank.ranges) drawMarks(box, each, floor + 3, 6);
  label("faint", "spill code", gutter - 8, floor + 12);
  if (dragEnd !== undefined) box("linked", dragStart, 0, dragEnd - dragStart, floor);
  drawCursor(box, height);
}

function drawMarks(box, { stores, reloads }, y, height) {
  for (const [colour, rows, top] of [["bad", stores, y], ["reload", reloads, y + height + 1]]) {
    let last;
    for (const row of rows) {
      const x = Math.round(xOf(row + 1)) - 2;
      if (row >= from && row < to && x !== last) box(colour, (last = x), top, 2, height);
    }
  }
}

function drawCursor(box, height) {
  if (current >= from && current < to) box("name", xOf(current + 0.5) - 1, 0, 2, height);
}

function drawRanges() {
  const height = ranges.clientHeight, letters = Math.floor((gutter - COUNT_WIDTH) / LETTER);
  const { box, label } = penFor(rangeCanvas, height), first = Math.floor(ranges.scrollTop / RANGE_ROW);
  bank.ranges.slice(first, first + height / RANGE_ROW + 2).forEach((each, at) => {
    const y = (first + at) * RANGE_ROW - ranges.scrollTop, thickness = Math.min(12, 3 + 1.5 * Math.log2(each.registers));
    const name = each.name.length > letters ? each.name.slice(0, letters - 1) + "\u2026" : each.name;
    label(name.startsWith("%") ? "faint" : "name", name, gutter - COUNT_WIDTH, y + RANGE_ROW / 2);
    label("faint", each.registers, gutter - 8, y + RANGE_ROW / 2);
    for (const [start, end] of each.spans) {
      const left = xOf(Math.max(from, start)), right = xOf(Math.min(to, end + 1));
      if (right > left) box("live", left, y + (RANGE_ROW - thickness) / 2, Math.max(1, right - left), thickness);
    }
    drawMarks(box, each, y + 2, 5);
  });
  drawCursor(box, height);
}

function drawChart() {
  ranges.firstElementChild.style.height = bank.ranges.length * RANGE_ROW + "px";
  gutter = clamp(Math.round(ranges.clientWidth / 5), 90, 150);
  plotWidth = Math.max(1, ranges.clientWidth - gutter);
  byId("zoom-in").disabled = to - from <= FEWEST_SHOWN;
  byId("zoom-out").disabled = to - from === timeline.code.length;
  drawRanges();
  drawPressure();
}

/** Puts this many instructions in the chart, from the first on, or as near to that as the function allows. */
function frame(first, count) {
  const { length } = timeline.code, shown = Math.min(length, Math.max(FEWEST_SHOWN, Math.round(count)));
  from = clamp(Math.round(first), 0, length - shown);
  to = from + shown;
}

function zoomBy(factor) {
  const count = (to - from) / factor;
  frame(current - count / 2, count);
  draw();
}

function revealInChart(row) {
  if (row < from || row >= to) frame(row - (to - from) / 2, to - from);
}

const stepBy = (count) => pointEverywhere(clamp(current + count, 0, timeline.code.length - 1));
const tenth = () => Math.ceil((to - from) / 10);
onKeys(chart, {
  ArrowLeft: () => stepBy(-1), ArrowRight: () => stepBy(1), ArrowUp: () => stepBy(-1), ArrowDown: () => stepBy(1),
  PageUp: () => stepBy(-tenth()), PageDown: () => stepBy(tenth()), Home: () => stepBy(-Infinity), End: () => stepBy(Infinity),
  "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(1 / 2), p: goToPeak, P: goToPeak,
});

// A finger cannot hover, so its drag points, where a mouse's zooms.
for (const canvas of [chart, rangeCanvas]) {
  canvas.onpointerdown = ({ offsetX, pointerId, pointerType, button }) => {
    if (pointerType === "mouse" && button === 0) {
      dragStart = offsetX;
      canvas.setPointerCapture(pointerId);
    }
    pointEverywhere(rowAt(offsetX));
  };
  canvas.onpointermove = ({ offsetX }) => {
    if (Math.abs(offsetX - dragStart) > LEAST_DRAG) dragEnd = offsetX;
    if (offsetX >= gutter || dragEnd !== undefined) pointEverywhere(rowAt(offsetX));
  };
  canvas.onlostpointercapture = () => {
    if (dragEnd !== undefined) {
      const [first, last] = [rowAt(dragStart), rowAt(dragEnd)].sort((a, b) => a - b);
      frame(first, last - first + 1);
    }
    dragStart = dragEnd = undefined;
    draw();
  };
}
ranges.onscroll = drawRanges;
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(1 / 2);
`;
