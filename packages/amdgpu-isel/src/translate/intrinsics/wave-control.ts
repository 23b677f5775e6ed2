/** Intrinsics for the scalar unit's own instructions: masks, caches, tracing, and the wave's place and end. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { MachineOptions } from "../../graph/node.ts";
import { QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { assembly } from "./assembly.ts";
import {
  emit,
  immediateOf,
  KEPT,
  lacking,
  ORDERED,
  packed,
  row,
  rows,
  unpacked,
  argumentsOf,
  type Intrinsic,
  type IntrinsicTable,
} from "./intrinsic.ts";
import { UNIFORM } from "../wave/lanes.ts";
import { control, registerNameOf } from "./system.ts";

/** The wave's number in its work-group is five bits of `ttmp8`. */
const WaveId = { Shift: 25, Mask: 0x1f } as const;

/** In `opcode`, `#` is the width of the result. */
function scalarInstruction(signature: string, opcode: string, options: MachineOptions): Intrinsic {
  return row(signature, (context, call) => {
    const operands = argumentsOf(call).map((value) => packed(context, value));
    const name = opcode.replace("#", () => String(context.elementBits(call.type)));
    return unpacked(context, call, emit(context, call, name, operands, options));
  });
}

function waveId(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  if (!target.has("architected-sgprs")) throw lacking(context, call);
  return [
    build.int("and", build.int("lshr", build.reserved(target.register("ttmp8")), WaveId.Shift), WaveId.Mask),
  ];
}

function prefetch(context: Context, call: IrInstruction): Value {
  const [address, length] = argumentsOf(call).map((value) => context.node(value));
  if (address.bits !== QWORD) throw lacking(context, call);
  emit(context, call, "S_PREFETCH_DATA", [address, 0, length, 0], KEPT);
  return [];
}

function prefetchBuffer(context: Context, call: IrInstruction): Value {
  const [resource, , length] = call.operands;
  const operands = [packed(context, resource), immediateOf(context, call, 1), context.node(length), 0];
  emit(context, call, "S_BUFFER_PREFETCH_DATA", operands, KEPT);
  return [];
}

function trace(context: Context, call: IrInstruction): Value {
  emit(context, call, "S_TTRACEDATA", [], {
    ...KEPT,
    reads: [[context.target.m0, context.node(call.operands[0])]],
  });
  return [];
}

/** Control flow depends on exec, and scratch on its own registers, so only m0 may be written. */
function writeRegister(context: Context, call: IrInstruction): Value {
  const name = registerNameOf(context, call);
  if (name.startsWith("exec"))
    throw context.unsupported(
      `writing the register '${name}'`,
      "the compiler moves arithmetic past such a write; branch on the lane instead",
    );
  if (name !== "m0") throw context.unsupported(`writing the register '${name}'`);
  emit(context, call, "S_MOV_B32", [packed(context, call.operands[1])], {
    ...KEPT,
    fixedResults: [context.target.m0],
  });
  return [];
}

const opcodeNamed = (name: string): string => name.toUpperCase().replaceAll(".", "_");

export const waveControlIntrinsics = (): IntrinsicTable => ({
  write_register: row("v:*n", writeRegister),
  "amdgcn.endpgm": row("v:", (context, call) => assembly(context, call, "s_endpgm")),
  "amdgcn.wave.id": row("i:", waveId),
  "amdgcn.s.get.waveid.in.workgroup": scalarInstruction("i:", "S_GET_WAVEID_IN_WORKGROUP", KEPT),
  "amdgcn.s.getpc": scalarInstruction("l:", "S_GETPC_B64_pseudo", KEPT),
  "amdgcn.s.bitreplicate": scalarInstruction("l:i", "S_BITREPLICATE_B64_B32", UNIFORM),
  "amdgcn.s.quadmask": scalarInstruction("I:I", "S_QUADMASK_B#", UNIFORM),
  "amdgcn.s.wqm": scalarInstruction("I:I", "S_WQM_B#", UNIFORM),
  "amdgcn.s.sleep.var": scalarInstruction("v:i", "S_SLEEP_VAR", KEPT),
  "amdgcn.s.prefetch.data": row("v:pi", prefetch),
  "amdgcn.s.buffer.prefetch.data": row("v:p#i", prefetchBuffer),
  "amdgcn.s.ttracedata": row("v:i", trace),
  ...rows(["s.ttracedata.imm", "s.sethalt"], (name) => control(opcodeNamed(name), 1), "amdgcn."),
  ...rows(
    ["s.dcache.inv.vol", "s.dcache.wb", "s.dcache.wb.vol", "buffer.wbinvl1", "buffer.wbinvl1.vol"],
    (name) => control(opcodeNamed(name), 0, ORDERED),
    "amdgcn.",
  ),
});
