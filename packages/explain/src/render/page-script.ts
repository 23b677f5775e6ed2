/**
 * What runs in the page. It is text, so that no bundler changes it. Only the rows in sight exist as
 * elements, and the chart takes one sample for each pixel, so a function of any size stays quick.
 */
export const PAGE_SCRIPT = String.raw`
"use strict";
const ROW = 18, RANGE_ROW = 16, GUTTER = 150, CHART = 190, RANGES_IN_SIGHT = 12, DRAG = 5;
const byId = (id) => document.getElementById(id);
const { sources, functions } = JSON.parse(byId("data").textContent);
const sourceLines = sources.map(({ text }) => text.split("\n"));
const chart = byId("chart"), ranges = byId("ranges"), rangeCanvas = ranges.querySelector("canvas");
let timeline, bank, marks, rowsOfLine, file, from, to, current, dragStart, dragEnd;

function create(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function listing(id, count, describe, onPoint) {
  const pane = byId(id), body = pane.firstElementChild;
  function draw() {
    body.style.height = count() * ROW + "px";
    const first = Math.floor(pane.scrollTop / ROW), rows = [];
    for (let at = first; at < Math.min(count(), first + pane.clientHeight / ROW + 1); at++) {
      const { number, row, text, note = "", isLinked } = describe(at);
      const isOver = bank.live[row] > bank.available[row];
      const element = create("div", "", "row" + (isLinked ? " linked" : "") + (isOver ? " over" : ""));
      element.append(create("span", number), create("span", bank.live[row] ?? ""), text, create("em", note));
      element.style.top = at * ROW + "px";
      rows.push(element);
    }
    body.replaceChildren(...rows);
  }
  function reveal(at) {
    body.style.height = count() * ROW + "px";
    const top = at * ROW - pane.scrollTop;
    if (top < 0 || top > pane.clientHeight - ROW) pane.scrollTop = at * ROW - pane.clientHeight / 2;
  }
  pane.onscroll = draw;
  pane.onmousemove = (event) => onPoint(Math.floor((event.clientY - body.getBoundingClientRect().top) / ROW));
  return { draw, reveal };
}

const lineKey = (row) => timeline.files[row] + ":" + timeline.lines[row];
const source = listing(
  "source",
  () => sourceLines[file]?.length ?? 0,
  (at) => ({
    number: at + 1,
    row: rowsOfLine.get(file + ":" + (at + 1)),
    text: sourceLines[file][at],
    isLinked: lineKey(current) === file + ":" + (at + 1),
  }),
  (at) => point(rowsOfLine.get(file + ":" + (at + 1)), [code]),
);
const code = listing(
  "code",
  () => timeline.code.length,
  (row) => ({
    number: row + 1,
    row,
    text: timeline.code[row],
    note: marks.has(row) ? "  ; then " + marks.get(row).join(", ") : "",
    isLinked: row === current || (timeline.files[row] >= 0 && lineKey(row) === lineKey(current)),
  }),
  (row) => point(row, [source]),
);

function point(row, followers) {
  if (timeline.code[row] === undefined || row === current) return;
  current = row;
  if (timeline.files[row] >= 0) file = timeline.files[row];
  const name = sources[file]?.file ?? "Source", hasLine = timeline.files[row] >= 0;
  byId("file").textContent = name + (sources[file]?.text ? "" : " (not found)");
  byId("status").textContent = "Instruction " + (row + 1) + (hasLine ? ", line " + timeline.lines[row] : "") + ": " +
    bank.live[row] + " live, " + bank.available[row] + " available. Point at the chart or at a line; drag across the chart to zoom.";
  if (followers.includes(code)) code.reveal(row);
  if (followers.includes(source) && hasLine) source.reveal(timeline.lines[row] - 1);
  draw();
}

const plotWidth = () => Math.max(1, ranges.clientWidth - GUTTER);
const xOf = (row) => GUTTER + ((row - from) / (to - from)) * plotWidth();
const rowAt = (x) => Math.max(from, Math.min(to - 1, Math.floor(from + ((x - GUTTER) / plotWidth()) * (to - from))));

function prepare(canvas, height) {
  const width = ranges.clientWidth, context = canvas.getContext("2d"), style = getComputedStyle(document.body);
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
  return Array.from({ length: plotWidth() }, (_, pixel) => {
    let worst = rowAt(GUTTER + pixel);
    for (let row = worst, end = rowAt(GUTTER + pixel + 1); row <= end; row++) if (excess(row) > excess(worst)) worst = row;
    return worst;
  });
}

function drawChart() {
  const { box, label } = prepare(chart, CHART), rows = samples(), floor = CHART - 20;
  const top = rows.reduce((most, row) => Math.max(most, bank.live[row], bank.available[row]), 1) * 1.08;
  const yOf = (count) => floor * (1 - count / top);
  const step = Math.max(1, 2 ** Math.ceil(Math.log2(top / 6)));
  for (let count = 0; count < top; count += step) {
    box("rule", GUTTER, yOf(count), plotWidth(), 1);
    label("faint", count, GUTTER - 8, Math.max(6, yOf(count)));
  }
  rows.forEach((row, pixel) => {
    const x = GUTTER + pixel, live = yOf(bank.live[row]), limit = yOf(bank.available[row]);
    const before = yOf(bank.available[rows[Math.max(0, pixel - 1)]]);
    for (let depth = Math.min(4, timeline.loopDepths[row]); depth > 0; depth--) box("loop", x, 0, 1, floor);
    box("live", x, live, 1, floor - live);
    if (live < limit) box("bad", x, live, 1, limit - live);
    box("text", x, Math.min(limit, before) - 0.75, 1, Math.abs(limit - before) + 1.5);
  });
  for (const each of bank.ranges) drawMarks(box, each, floor + 3, 6);
  label("faint", "spill code", GUTTER - 8, floor + 12);
  if (dragEnd !== undefined) box("linked", dragStart, 0, dragEnd - dragStart, floor);
  drawCursor(box, CHART);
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
  if (current >= from && current < to) box("name", xOf(current + 0.5), 0, 1, height);
}

function drawRanges() {
  const height = Math.min(RANGES_IN_SIGHT, bank.ranges.length) * RANGE_ROW;
  ranges.firstElementChild.style.height = bank.ranges.length * RANGE_ROW + "px";
  const { box, label } = prepare(rangeCanvas, height), first = Math.floor(ranges.scrollTop / RANGE_ROW);
  bank.ranges.slice(first, first + RANGES_IN_SIGHT + 1).forEach((each, at) => {
    const y = (first + at) * RANGE_ROW - ranges.scrollTop, thickness = Math.min(12, 3 + 1.5 * Math.log2(each.registers));
    const name = each.name.length > 16 ? each.name.slice(0, 15) + "\u2026" : each.name;
    label(name.startsWith("%") ? "faint" : "name", name, GUTTER - 36, y + RANGE_ROW / 2);
    label("faint", each.registers, GUTTER - 8, y + RANGE_ROW / 2);
    for (const [start, end] of each.spans) {
      const left = xOf(Math.max(from, start)), right = xOf(Math.min(to, end + 1));
      if (right > left) box("live", left, y + (RANGE_ROW - thickness) / 2, Math.max(1, right - left), thickness);
    }
    drawMarks(box, each, y + 2, 5);
  });
  drawCursor(box, height);
}

function draw() {
  if (!timeline) return;
  byId("whole").disabled = to - from === timeline.code.length;
  drawRanges();
  drawChart();
  source.draw();
  code.draw();
}

function zoom(first, end) {
  [from, to] = [first, end];
  draw();
}

function goToPeak() {
  [from, to, current] = [0, timeline.code.length, undefined];
  point(bank.peakAt, [code, source]);
}

function showBank(name) {
  bank = timeline.banks.find((each) => each.bank === name);
  for (const button of byId("banks").children) button.setAttribute("aria-pressed", button.value === name);
  marks = new Map();
  for (const { name, stores, reloads } of bank.ranges) {
    for (const [verb, rows] of [["store ", stores], ["reload ", reloads]])
      for (const row of rows) marks.set(row, [...(marks.get(row) ?? []), verb + name]);
  }
  rowsOfLine = new Map();
  bank.live.forEach((live, row) => {
    if (!(bank.live[rowsOfLine.get(lineKey(row))] >= live)) rowsOfLine.set(lineKey(row), row);
  });
  ranges.scrollTop = 0;
  goToPeak();
}

function showFunction() {
  const chosen = byId("function").selectedIndex;
  document.querySelectorAll("article").forEach((each, at) => (each.hidden = at !== chosen));
  timeline = functions[chosen]?.timeline;
  byId("explorer").hidden = !timeline;
  if (!timeline) return;
  file = timeline.files.find((each) => each >= 0);
  byId("banks").replaceChildren(...timeline.banks.map(({ bank: value }) =>
    Object.assign(create("button", value.toUpperCase() + "s"), { value, onclick: () => showBank(value) })));
  showBank(functions[chosen].bank);
}

for (const canvas of [chart, rangeCanvas]) {
  canvas.onmousedown = ({ offsetX }) => { dragStart = offsetX; };
  canvas.onmousemove = ({ offsetX }) => {
    if (Math.abs(offsetX - dragStart) > DRAG) dragEnd = offsetX;
    point(rowAt(offsetX), [code, source]);
  };
}
addEventListener("mouseup", () => {
  const ends = [dragStart, dragEnd].sort((a, b) => a - b), isDrag = dragEnd !== undefined;
  dragStart = dragEnd = undefined;
  if (isDrag) zoom(rowAt(ends[0]), rowAt(ends[1]) + 1);
});
addEventListener("resize", draw);
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
ranges.onscroll = drawRanges;
byId("function").onchange = showFunction;
byId("peak").onclick = goToPeak;
byId("whole").onclick = () => zoom(0, timeline.code.length);
showFunction();
`;
