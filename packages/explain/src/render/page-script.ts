/**
 * What runs in the page. It is text, so that no bundler changes it. This part holds what is chosen: a function,
 * a bank and an instruction, which the chart and the listings all show.
 */
import { CHART_SCRIPT } from "./page-chart.ts";
import { LISTINGS_SCRIPT } from "./page-listings.ts";

export const PAGE_SCRIPT = String.raw`
"use strict";
const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const { sources, functions } = JSON.parse(byId("data").textContent);
const picker = byId("function"), findings = byId("findings"), explorer = byId("explorer"), isFramed = parent !== window;
let chosen, timeline, bank, current;

function create(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function onKeys(element, actions) {
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
}
${CHART_SCRIPT}${LISTINGS_SCRIPT}
function draw() {
  if (!timeline) return;
  drawChart();
  for (const each of listings) each.draw();
}

/** The followers scroll to the instruction. A listing under the pointer must not. */
function point(row, followers) {
  current = row;
  const line = timeline.files[row] >= 0 ? ", line " + timeline.lines[row] : "";
  const words = "Instruction " + (row + 1) + line + ": " + bank.live[row] + " live, " + bank.available[row] + " available";
  byId("status").textContent = words;
  Object.assign(chart, { ariaValueMax: timeline.code.length, ariaValueNow: row + 1, ariaValueText: words });
  showFileOf(row);
  revealInChart(row);
  for (const each of followers) each.reveal();
  draw();
}

function pointEverywhere(row) {
  point(row, listings);
}

function goToPeak() {
  frame(0, timeline.code.length);
  pointEverywhere(bank.peakAt);
}

function showBank(name) {
  bank = timeline.banks.find((each) => each.bank === name);
  for (const button of byId("banks").children) button.ariaPressed = button.value === name;
  indexListings();
  ranges.scrollTop = 0;
  goToPeak();
}

function showFindings() {
  findings.querySelectorAll("article").forEach((each, at) => (each.hidden = at !== chosen));
  findings.querySelectorAll("[data-function]").forEach((each, at) => (each.ariaPressed = at === chosen));
}

/** A name that is not there stands for the worst function, which is the first. */
function showFunction(name) {
  const place = Math.max(0, functions.findIndex((each) => each.name === name));
  picker.selectedIndex = place;
  if (place === chosen) return;
  chosen = place;
  showFindings();
  timeline = functions[chosen]?.timeline;
  explorer.hidden = byId("jumps").hidden = !timeline;
  if (!timeline) return;
  byId("banks").replaceChildren(...timeline.banks.map(({ bank: value }) =>
    Object.assign(create("button", value.toUpperCase() + "s"), { value, onclick: () => showBank(value) })));
  showBank(functions[chosen].bank);
}

/** Alone, the page keeps the choice in its address. In a frame, it tells the page around it. */
function choose(place) {
  const { name } = functions[place];
  showFunction(name);
  if (isFramed) parent.postMessage({ function: name }, "*");
  else history.replaceState(null, "", "#" + new URLSearchParams({ function: name }));
}

function followAddress() {
  showFunction(new URLSearchParams(location.hash.slice(1)).get("function"));
}

picker.onchange = () => choose(picker.selectedIndex);
findings.onclick = ({ target }) => {
  const button = target.closest("tr")?.querySelector("[data-function]");
  if (button) choose(Number(button.dataset.function));
};
byId("peak").onclick = goToPeak;
byId("to-findings").onclick = () => scrollTo(0, 0);
byId("to-explorer").onclick = () => {
  scrollTo(0, document.documentElement.scrollHeight);
  chart.focus({ preventScroll: true });
};
addEventListener("hashchange", followAddress);
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
// A page that is loaded out of sight has no size until it is shown.
new ResizeObserver(() => timeline && pointEverywhere(current)).observe(explorer);

// The page around it keeps the reader's place from one report to the next, and may send findings that came late.
if (isFramed) {
  let isExploring = false;
  document.body.classList.add("framed");
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data.fullerPage) {
      findings.replaceChildren(...new DOMParser().parseFromString(data.fullerPage, "text/html").getElementById("findings").children);
      showFindings();
    }
    if (data.function !== undefined) showFunction(data.function);
    if (data.isExploring) scrollTo(0, document.documentElement.scrollHeight);
  });
  addEventListener("scroll", () => {
    const isPast = explorer.getBoundingClientRect().top < innerHeight / 2;
    if (innerHeight > 0 && isPast !== isExploring) parent.postMessage({ isExploring: (isExploring = isPast) }, "*");
  });
}
followAddress();
`;
