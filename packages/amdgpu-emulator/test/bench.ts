/** Runs a few lines of assembly in one wave, with no code object around them. */
import { amdgpuTarget, instructionSet, Scalar } from "@wavesmith/amdgpu-machine";
import { Code } from "../src/instructions/code.ts";
import { Garbage } from "../src/machine/garbage.ts";
import { Memory, region } from "../src/machine/memory.ts";
import { Wave } from "../src/machine/wave.ts";

export const BUFFER = 0x1000;
const KEEP_DENORMALS_AND_CLAMP_NANS = 0x1f0;
const garbage = new Garbage(0);

function assemble(context, text) {
  const instructions = instructionSet(context);
  const dwords = [];
  const sink = { dword: (value) => dwords.push(value), fixup: () => undefined };
  for (const each of instructions.assemble(`${text.replaceAll(";", "\n")}\ns_endpgm`))
    instructions.encode(each, sink);
  return new Uint8Array(Uint32Array.from(dwords).buffer);
}

/**
 * `registers` sets `s3` or `v3` to a number, or `v3` to a function of the lane. v0 starts as the lane's number,
 * and s[0:1] as the address of a buffer that holds 0, 1, 2…
 */
export function run(cpu, text, registers = {}, features = "") {
  const context = amdgpuTarget({ cpu, features });
  const bytes = assemble(context, text);
  const buffer = new Int32Array(256).map((_, index) => index);
  const wave = new Wave(0, {
    global: new Memory([region("the buffer", BUFFER, buffer, true)]),
    lds: new Memory([region("LDS", 0, new Uint8Array(1024), true)]),
    gds: new Memory([]),
    images: undefined,
    garbage,
    waveSize: context.waveSize,
    allocation: { sgprs: 32, vgprs: 64, agprs: 32 },
    scratchBytes: 64,
  });
  wave.reset();
  wave.mode = KEEP_DENORMALS_AND_CLAMP_NANS;
  wave.scalars.fill(-1, Scalar.Exec, Scalar.Exec + 2);
  for (const [name, value] of Object.entries({ v0: (lane) => lane, s0: BUFFER, s1: 0, ...registers })) {
    const index = Number(name.slice(1));
    if (name[0] === "s") wave.scalars[index] = value;
    else
      wave.rows[index].set(
        wave.rows[index].map((_, lane) => (typeof value === "function" ? value(lane) : value)),
      );
  }
  new Code({ bytes, segments: [{ start: 0, end: bytes.length, isExecutable: true }] }, context).run(
    wave,
    1000,
  );
  const read = (name, lane = 0) => {
    if (name === "scc") return wave.scc;
    const index = Number(name.slice(1));
    return (name[0] === "s" ? wave.scalars[index] : wave.rows[index][lane]) >>> 0;
  };
  return { read, buffer, size: wave.size };
}
