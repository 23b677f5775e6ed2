/** The part of the page's script that lists the source and the code. Only the rows in sight exist as elements. */
export const LISTINGS_SCRIPT = String.raw`
const ROW = 18;
const sourceLines = sources.map(({ text }) => (text ? text.split("\n") : []));
/** The file in view; the spill code after each instruction; each source line's instruction of most pressure. */
let file, spillNotes, rowsOfLine;

const lineKey = (row) => timeline.files[row] + ":" + timeline.lines[row];

/** An instruction that belongs to no line is looked for at the line before it, or else at the first. */
function placedRow(row) {
  while (row >= 0 && timeline.files[row] < 0) row--;
  return row >= 0 ? row : timeline.files.findIndex((each) => each >= 0);
}

function indexListings() {
  spillNotes = new Map();
  for (const { name, stores, reloads } of bank.ranges) {
    for (const [verb, rows] of [["store ", stores], ["reload ", reloads]])
      for (const row of rows) spillNotes.set(row, [...(spillNotes.get(row) ?? []), verb + name]);
  }
  rowsOfLine = new Map();
  bank.live.forEach((live, row) => {
    if (!(bank.live[rowsOfLine.get(lineKey(row))] >= live)) rowsOfLine.set(lineKey(row), row);
  });
}

/**
 * Each of a listing's lines may stand for an instruction, which "rowOf" gives. "here" is the current one's
 * line, if it has one, and "near" is the line to scroll to.
 */
function listing(id, { count, here, near = here, rowOf, describe }) {
  const pane = byId(id), body = pane.firstElementChild;
  const fit = () => (body.style.height = count() * ROW + "px");
  function draw() {
    fit();
    const first = Math.floor(pane.scrollTop / ROW), elements = [];
    for (let at = first; at < Math.min(count(), first + pane.clientHeight / ROW + 1); at++) {
      const { text, note = "", isLinked } = describe(at), row = rowOf(at), element = create("div", "", "row");
      element.classList.toggle("current", at === here());
      element.classList.toggle("linked", isLinked || at === here());
      element.classList.toggle("over", bank.live[row] > bank.available[row]);
      element.append(create("span", at + 1), create("span", bank.live[row] ?? ""), text, create("em", note));
      element.style.top = at * ROW + "px";
      elements.push(element);
    }
    body.replaceChildren(...elements);
  }
  function reveal() {
    fit();
    const top = near() * ROW - pane.scrollTop;
    if (top < 0 || top > pane.clientHeight - ROW) pane.scrollTop = near() * ROW - (pane.clientHeight - ROW) / 2;
  }
  const step = (direction) => () => {
    let at = near() + direction;
    while (at >= 0 && at < count() && rowOf(at) === undefined) at += direction;
    if (at >= 0 && at < count()) pointEverywhere(rowOf(at));
  };
  const self = { draw, reveal };
  pane.onscroll = draw;
  // A tap comes as a move of the mouse too, and a finger that scrolls does not.
  pane.onmousemove = ({ clientY }) => {
    const row = rowOf(Math.floor((clientY - body.getBoundingClientRect().top) / ROW));
    if (timeline.code[row] !== undefined && row !== current) point(row, listings.filter((each) => each !== self));
  };
  onKeys(pane, { ArrowUp: step(-1), ArrowDown: step(1) });
  return self;
}

const listings = [
  listing("source", {
    count: () => sourceLines[file]?.length ?? 0,
    here: () => (timeline.files[current] >= 0 ? timeline.lines[current] - 1 : undefined),
    near: () => timeline.lines[placedRow(current)] - 1,
    rowOf: (at) => rowsOfLine.get(file + ":" + (at + 1)),
    describe: (at) => ({ text: sourceLines[file][at] }),
  }),
  listing("code", {
    count: () => timeline.code.length,
    here: () => current,
    rowOf: (row) => row,
    describe: (row) => ({
      text: timeline.code[row],
      note: spillNotes.has(row) ? "  ; then " + spillNotes.get(row).join(", ") : "",
      isLinked: timeline.files[row] >= 0 && lineKey(row) === lineKey(current),
    }),
  }),
];

function showFileOf(row) {
  file = timeline.files[placedRow(row)];
  const path = sources[file]?.file ?? "Source", isMissing = sources[file]?.text === "";
  Object.assign(byId("file"), { textContent: path.replace(/.*[/\\]/, ""), title: path });
  byId("no-source").hidden = !isMissing;
  byId("source").hidden = isMissing;
}
`;
