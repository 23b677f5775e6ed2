/** For every CPU, generic target and wave size, what a code object says of a few kernels beside what llc's says. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EMITTED_PROCESSORS } from "@wavesmith/amdgpu-machine";
import { compile } from "@wavesmith/compiler";
import { afterAll, expect, test } from "vitest";
import { runLlvm } from "../../../../tools/testing/llvm.ts";

const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Each kernel names its highest registers, so that no count follows the code. */
function kernel(name: string, highest: string, body = "", attributes = "") {
  const clobbers = ["vcc", ...highest.split(" ")].map((register) => `~{${register}}`);
  return `define amdgpu_kernel void @${name}() ${attributes} {
  call void asm sideeffect "", "${clobbers.join()}"()
  ${body}
  ret void
}`;
}

function kernels({ computeUnit, registerFiles }: (typeof EMITTED_PROCESSORS)[number]) {
  const small = '"amdgpu-flat-work-group-size"="1,64"';
  const store = (name: string) => `store volatile i8 1, ptr addrspace(3) @${name}`;
  const stack = "%slot = alloca [99 x i32], addrspace(5)\n  store volatile i32 1, ptr addrspace(5) %slot";
  return [
    'target triple = "amdgcn-amd-amdhsa"',
    "@some = addrspace(3) global [20000 x i8] poison",
    `@all = addrspace(3) global [${computeUnit.ldsBytes} x i8] poison`,
    kernel("plain", "v20 s30"),
    kernel("scalars", "v20 s90", "", small),
    ...[40, 68, 100, 200].map((count) => kernel(`vectors${count}`, `v${count} s30`, "", small)),
    kernel("fewWaves", "v20 s30", "", `${small} "amdgpu-waves-per-eu"="1,3"`),
    kernel(
      "someLds",
      "v20 s30",
      store("some"),
      '"amdgpu-flat-work-group-size"="256,256" "amdgpu-lds-size"="20000"',
    ),
    kernel("allLds", "v20 s30", store("all"), `"amdgpu-lds-size"="${computeUnit.ldsBytes}"`),
    kernel("stack", "v20 s30", stack),
    registerFiles.agprs === "none" ? "" : kernel("accumulators", "v21 a70 s30", "", small),
  ].join("\n");
}

const TARGETS = EMITTED_PROCESSORS.flatMap((processor) =>
  processor.computeUnit.waveSizes.map(
    (size) => [processor.name, `+wavefrontsize${size}`, processor] as const,
  ),
);
const WITH_SETTINGS = [
  ["gfx906:sramecc-:xnack+", "-sramecc,+xnack"],
  ["gfx90a:sramecc+:xnack-", "+sramecc,-xnack"],
  ["gfx1010:xnack-", "-xnack"],
  ["gfx9-4-generic:xnack+", "+xnack"],
];

test.each(TARGETS)("%s %s", (cpu, features, processor) => {
  compare(kernels(processor), { cpu, features }, [`-mcpu=${cpu}`, `-mattr=${features}`]);
});

test.each(WITH_SETTINGS)("%s", (id, features) => {
  const [processor] = EMITTED_PROCESSORS.filter(({ name }) => id.startsWith(`${name}:`));
  compare(kernels(processor), { cpu: id }, [`-mcpu=${processor.name}`, `-mattr=${features}`]);
});

function compare(ir: string, options: { cpu: string; features?: string }, flags: string[]) {
  const result = compile(ir, options);
  // llc adds a slot of its own to the 396 bytes of stack.
  const theirs = runLlvm("llc", flags, ir).replace(/(private_segment_fixed_size:? +)400/g, "$1396");
  const occupancies = Array.from(theirs.matchAll(/^; Occupancy: (\d+)/gm), ([, waves]) => Number(waves));
  expect(result.reports().map(({ occupancy }) => occupancy)).toEqual(occupancies);
  expect(paddingOf(result.assembly())).toEqual(paddingOf(theirs));

  const files = ["ours.o", "assembled.o", "llc.o"].map((name) => join(folder, name));
  writeFileSync(files[0], result.object());
  const assemble = (text: string, file: string) =>
    runLlvm("llvm-mc", [...flags, "-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", file], text);
  assemble(result.assembly(), files[1]);
  assemble(theirs, files[2]);
  const views = ["-h", "--notes", "--hex-dump=.rodata", "--hex-dump=.text"];
  const [ours, assembled, llc] = runLlvm("llvm-readelf", [...views, ...files])
    .split(/^File: .*/m)
    .slice(1)
    .map(facts);
  expect(ours).toEqual(assembled);
  expect(ours.descriptors.length).toBe(4 * occupancies.length);
  expect({ ...ours, code: [] }).toEqual({ ...llc, code: [] });
}

function facts(text: string) {
  const dump = (name: string) =>
    Array.from(
      text
        .split(`section '${name}':`)[1]
        .split("\n\n")[0]
        .matchAll(/^0x\w+ (.{35})/gm),
      ([, row]) => row,
    );
  return {
    header: text.match(/^ +(?:Flags|ABI Version):.*/gm),
    metadata: text.slice(text.indexOf("amdhsa.kernels"), text.indexOf("\n...")),
    descriptors: dump(".rodata"),
    code: dump(".text"),
  };
}

function paddingOf(assembly: string) {
  return /\.p2alignl\s(\d+), (\w+)\s+\.fill\s(\d+), 4, (\w+)/.exec(assembly)?.slice(1).map(Number);
}
