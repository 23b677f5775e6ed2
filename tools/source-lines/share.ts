/** Compares the source lines in our line tables with those in llc's. */
import { compile } from "@wavesmith/compiler";
import { cpuNamedIn, llcObject, withFile } from "../testing/code-objects.ts";
import { runLlvm } from "../testing/llvm.ts";

/** Each as `file:line`, without the file's directory. */
function sourceLines(object: Uint8Array): Set<string> {
  const dump = withFile(object, (path) => runLlvm("llvm-dwarfdump", ["--debug-line", path]));
  const lines = new Set<string>();
  for (const table of dump.split(/^debug_line\[/m)) {
    const names = table.matchAll(/^file_names\[ *(\d+)\]:\n +name: "(?:.*\/)?(.*)"/gm);
    const files = new Map(Array.from(names, ([, index, name]) => [index, name]));
    for (const [, line, file] of table.matchAll(/^0x\w{16} +([1-9]\d*) +\d+ +(\d+)/gm))
      lines.add(`${files.get(file) ?? file}:${line}`);
  }
  return lines;
}

/** How many lines llc's table has, and those of them that ours lacks. */
export function compareSourceLines(ir: string, cpu = cpuNamedIn(ir)): { total: number; missing: string[] } {
  const ours = sourceLines(compile(ir, { cpu }).object());
  const theirs = sourceLines(llcObject(ir, [], undefined, cpu));
  return { total: theirs.size, missing: [...theirs].filter((line) => !ours.has(line)) };
}
