/** The page: compiles whenever the input or a choice changes. */
import type { Compiled, Job, Sources } from "../protocol.ts";
import { byId } from "./dom.ts";
import { inputEditor, scrollToTop, setText } from "./editors.ts";
import { Output } from "./output.ts";
import { FAILURE_WORDS, showProblems } from "./problems.ts";
import { Remote } from "./remote.ts";
import { verdictBadge } from "./verdicts.ts";

/** The build fills these in. The worker's code is in the page, since a page opened as a file can load none. */
declare const WORKER_CODE: string;
/** The files of `examples/`, by name. */
declare const EXAMPLES: Sources;
/** The CPUs that there is assembly for. The build lists them, which spares the page the machine's tables. */
declare const CPUS: readonly string[];

const PAUSE_IN_TYPING_MS = 300;
const INPUT_FILE = /\.(?:ll|mir)$/;
/** It spills, so every panel has something to show. */
const FIRST_EXAMPLE = "moments";

const choices = byId("choices", HTMLFormElement);
const example = byId("example", HTMLSelectElement);
const cpu = byId("cpu", HTMLSelectElement);
const status = byId("status", HTMLElement);
const problems = byId("problems", HTMLElement);

const script = URL.createObjectURL(new Blob([WORKER_CODE], { type: "text/javascript" }));
const compiler = new Remote(script);
const output = new Output({ compiler, explainer: new Remote(script) }, EXAMPLES);
const editor = inputEditor(byId("input", HTMLElement), () => {
  example.value = "";
  compileAfter(PAUSE_IN_TYPING_MS);
});
let timer: number | undefined;
/** Rises with every change. An answer to an older version would put its errors in the wrong places. */
let version = 0;

function compileAfter(delay: number): void {
  version++;
  output.outdate();
  setStatus("working", "Compiling…");
  clearTimeout(timer);
  timer = setTimeout(() => void compile(), delay);
}

async function compile(): Promise<void> {
  const asked = version;
  const job = currentJob();
  const obstacle = obstacleTo(job);
  if (obstacle !== undefined) {
    compiler.cancel();
    showProblems(editor, problems);
    setStatus("waiting", obstacle);
    return;
  }
  const reply = await compiler.ask("compile", job);
  if (!reply || asked !== version) return;
  if ("failure" in reply) {
    showProblems(editor, problems, reply.failure);
    setStatus("failed", FAILURE_WORDS[reply.failure.kind]);
    return;
  }
  const { assembly, verdict } = reply.value;
  showProblems(editor, problems, typeof assembly === "string" ? undefined : assembly);
  setStatus("done", summarize(reply.value), verdictBadge(verdict));
  output.show(job, reply.value);
}

/** Each field of the budget has the name of the attribute that it sets. */
function budgetFields(): HTMLInputElement[] {
  return [...choices.querySelectorAll("input")];
}

function currentJob(): Job {
  const given = budgetFields().filter(({ value }) => value !== "");
  return {
    text: editor.state.doc.toString(),
    cpu: cpu.value || undefined,
    budget: Object.fromEntries(given.map(({ name, valueAsNumber }) => [name, String(valueAsNumber)])),
  };
}

function obstacleTo({ text }: Job): string | undefined {
  const wrong = budgetFields().find(({ validity }) => !validity.valid);
  if (wrong) return `${wrong.name} takes a whole number from ${wrong.min} to ${wrong.max}`;
  return text.trim() === "" ? "Nothing to compile" : undefined;
}

function summarize({ cpus, functions: { length }, milliseconds }: Compiled): string {
  const count = `${length} function${length === 1 ? "" : "s"}`;
  return [count, ...cpus, `${Math.round(milliseconds)} ms`].join(" · ");
}

function setStatus(state: "working" | "waiting" | "failed" | "done", ...content: (Node | string)[]): void {
  status.dataset.state = state;
  status.replaceChildren(...content);
}

function loadExample(name: string): void {
  setText(editor, EXAMPLES[name]);
  scrollToTop(editor);
  example.value = name;
  // MIR is for one CPU only.
  if (name.endsWith(".mir")) cpu.value = "";
  compileAfter(0);
}

const inputs = Object.keys(EXAMPLES).filter((name) => INPUT_FILE.test(name));
example.append(...inputs.map((name) => new Option(name)));
cpu.append(...CPUS.map((name) => new Option(name)));
choices.addEventListener("input", ({ target }) => {
  if (target === example) loadExample(example.value);
  else compileAfter(target === cpu ? 0 : PAUSE_IN_TYPING_MS);
});
loadExample(inputs.find((name) => name.startsWith(FIRST_EXAMPLE)) ?? inputs[0]);
