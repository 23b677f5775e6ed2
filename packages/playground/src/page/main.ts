/** The page: compiles whenever the input or a choice changes, and keeps its address in step. */
import type { Compiled } from "../protocol.ts";
import { Address } from "./address.ts";
import { Choices } from "./choices.ts";
import { byId } from "./dom.ts";
import { InputEditor } from "./editors.ts";
import { exampleNamed, examples } from "./examples.ts";
import { copyOnClick } from "./giving.ts";
import { attempt } from "./notice.ts";
import { onOpen, type Opened } from "./opening.ts";
import { Output } from "./output.ts";
import { FAILURE_WORDS, showProblems } from "./problems.ts";
import { Remote } from "./remote.ts";
import type { Session } from "./session.ts";
import { SourcePanel } from "./source-panel.ts";
import { Tabs } from "./tabs.ts";
import { verdictBadge } from "./verdicts.ts";

/** The build fills this in. The worker's code is in the page, since a page opened as a file can load none. */
declare const WORKER_CODE: string;

const PAUSE_IN_TYPING_MS = 300;

const example = byId("example", HTMLSelectElement);
const status = byId("status", HTMLElement);
const problems = byId("problems", HTMLElement);

const script = URL.createObjectURL(new Blob([WORKER_CODE], { type: "text/javascript" }));
const compiler = new Remote(script);
const address = new Address(currentSession);
const output = new Output({ compiler, adviser: new Remote(script) }, () => {
  address.update();
});
const choices = new Choices((isTyped) => {
  changed(isTyped ? PAUSE_IN_TYPING_MS : 0);
});
const editor = new InputEditor(byId("input", HTMLElement), () => {
  example.value = "";
  changed(PAUSE_IN_TYPING_MS);
});
const sources = new SourcePanel(() => {
  changed(PAUSE_IN_TYPING_MS);
});
const inputTabs = new Tabs(byId("input-tabs", HTMLElement));
let timer: number | undefined;
/** Rises with every change. An answer to an older version would put its errors in the wrong places. */
let version = 0;

function currentSession(): Session {
  return { text: editor.text, sources: sources.given, settings: { ...choices.settings, ...output.settings } };
}

async function restore(): Promise<void> {
  try {
    const session = await address.read();
    if (!session) return;
    editor.reset(session.text);
    sources.given = session.sources;
    choices.settings = output.settings = session.settings;
    address.update();
  } finally {
    compileAfter(0);
  }
}

function changed(delay: number): void {
  address.update();
  compileAfter(delay);
}

function compileAfter(delay: number): void {
  version++;
  output.outdate();
  setStatus("working", "Compiling…");
  clearTimeout(timer);
  timer = setTimeout(() => void compile(), delay);
}

async function compile(): Promise<void> {
  const asked = version;
  const { text, view } = editor;
  example.value = exampleNamed(text) ?? "";
  sources.follow(text);
  const obstacle = choices.fault ?? (text.trim() === "" ? "Nothing to compile" : undefined);
  if (obstacle !== undefined) {
    compiler.cancel();
    showProblems(view, problems);
    setStatus("waiting", obstacle);
    return;
  }
  const job = choices.jobFor(text);
  const reply = await compiler.ask("compile", job);
  if (!reply || asked !== version) return;
  if ("failure" in reply) {
    showProblems(view, problems, reply.failure);
    setStatus("failed", FAILURE_WORDS[reply.failure.kind]);
    return;
  }
  const { assembly, verdict } = reply.value;
  showProblems(view, problems, typeof assembly === "string" ? undefined : assembly);
  setStatus("done", summarize(reply.value), verdictBadge(verdict));
  output.show({ job, sources: sources.known, compiled: reply.value });
}

function summarize({ cpus, functions: { length }, milliseconds }: Compiled): string {
  const count = `${length} function${length === 1 ? "" : "s"}`;
  return [count, ...cpus, `${Math.round(milliseconds)} ms`].join(" · ");
}

function setStatus(state: "working" | "waiting" | "failed" | "done", ...content: (Node | string)[]): void {
  status.dataset.state = state;
  status.replaceChildren(...content);
}

function load(name: string, text: string): void {
  editor.replace(text);
  choices.suit(name);
  changed(0);
}

function open({ input, sources: opened }: Opened): void {
  sources.given = { ...sources.given, ...opened };
  if (input) load(input.name, input.text);
  else changed(0);
  sources.follow(editor.text);
  inputTabs.current = input ? "program" : "source";
  const stranger = Object.keys(opened).find((name) => !sources.wants(name));
  if (stranger !== undefined && sources.hasSeveral(stranger))
    throw new Error(
      `The input names several files called ${stranger}. Choose each under Source, and paste its text.`,
    );
  if (stranger !== undefined)
    throw new Error(
      `${stranger} was taken as a source, but the input asks for none of that name. ` +
        "Only IR and MIR are compiled here: make them with clang -g -S -emit-llvm, or take Triton's .llir file.",
    );
}

example.append(...Array.from(examples.keys(), (name) => new Option(name)));
example.addEventListener("input", () => {
  const name = example.value;
  load(name, examples.get(name) ?? "");
  example.value = name;
});
onOpen(open);
copyOnClick("copy-link", async () => {
  const { fragment, isWhole } = await address.save();
  if (!isWhole) throw new Error("This text is too large for a link. Share its file instead.");
  return new URL(`#${fragment}`, location.href).href;
});
addEventListener("popstate", () => {
  attempt(restore);
});
attempt(restore);
