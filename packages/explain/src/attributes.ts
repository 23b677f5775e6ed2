/** Changing the attributes that set a function's budget: in the model to see what follows, and in text to compile it. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { quoteName, quoteString } from "@wavesmith/llvm-ir";
import type { Advice } from "./model.ts";

/** New values by name; `null` takes an attribute away. */
export type AttributeChanges = Advice["attributes"];

export const Attribute = {
  vgprs: "amdgpu-num-vgpr",
  sgprs: "amdgpu-num-sgpr",
  agprs: "amdgpu-agpr-alloc",
  waves: "amdgpu-waves-per-eu",
  groupSize: "amdgpu-flat-work-group-size",
} as const;

export function supposing(fn: AmdgpuFunction, changes: AttributeChanges): AmdgpuFunction {
  const attributes = { ...fn.ir.attributes };
  for (const [name, value] of Object.entries(changes)) attributes[name] = value ?? undefined;
  return { ...fn, ir: { ...fn.ir, attributes } };
}

const DEFINITION = /^[ \t]*define\b[^@\n]*@("[^"\n]*"|[-\w$.]+)\s*(\(.*)$/gm;
const GROUP = /^[ \t]*attributes #(\d+) = \{(.*)\}/gm;
const STRING_ATTRIBUTE = /\s*"([^"]*)"(?:\s*=\s*"[^"]*")?/g;
/** Of what follows a function's name: the parameters, and what must stand between them and its attributes. */
const BEFORE_ATTRIBUTES = /^\s*(?:(?:local_)?unnamed_addr\s*)?(?:addrspace\(\d+\)\s*)?/;

/**
 * LLVM IR, or MIR with IR in it, with some string attributes of some functions changed. Every line keeps
 * its number. The header of each function must be on one line, as LLVM prints it; any other is left as it is.
 */
export function withAttributes(text: string, changes: ReadonlyMap<string, AttributeChanges>): string {
  const wanted = new Map(
    Array.from(changes).flatMap(([name, own]) =>
      [name, quoteName(name), quoteString(name)].map((key) => [key, own] as const),
    ),
  );
  const groups = new Map(Array.from(text.matchAll(GROUP), ([, id, contents]) => [id, contents]));
  return text.replace(DEFINITION, (header: string, name: string, rest: string) => {
    const own = wanted.get(name);
    const end = own && parametersEnd(rest);
    if (!own || end === undefined) return header;
    const opening = BEFORE_ATTRIBUTES.exec(rest.slice(end))?.[0] ?? "";
    const kept = rest
      .slice(end + opening.length)
      // Outside a group, a number follows its attribute in parentheses.
      .replace(/(?<=^|\s)#(\d+)/g, (_, id: string) =>
        (groups.get(id) ?? "").replace(/ alignstack=(\d+)/, " alignstack($1)"),
      )
      .replace(STRING_ATTRIBUTE, (whole, key: string) => (Object.hasOwn(own, key) ? "" : whole));
    const added = Object.entries(own).map(([key, value]) =>
      value === null ? "" : ` ${quoteString(key)}=${quoteString(value)}`,
    );
    return `${header.slice(0, header.length - rest.length + end)}${opening}${added.join("")} ${kept}`;
  });
}

function parametersEnd(text: string): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|[()]/g)) {
    if (token === "(") depth++;
    else if (token === ")" && --depth === 0) return index + 1;
  }
  return undefined;
}
