/** Intrinsics for the scalar unit's own instructions: registers, waits, caches, tracing and hints to the scheduler. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { physical } from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import type { MachineOptions } from "../../graph/node.ts";
import { QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { argumentsOf } from "../operands.ts";
import { UNIFORM } from "../wave/lanes.ts";
import { assembly } from "./assembly.ts";
import {
  control,
  emit,
  immediateOf,
  KEPT,
  lacking,
  misuse,
  ORDERED,
  packed,
  row,
  rows,
  spelled,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

const READABLE_REGISTERS = ["exec", "exec_lo", "exec_hi", "m0"];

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

function registerNameOf(context: Context, call: IrInstruction): string {
  const [operand] = call.operands;
  const name =
    operand.kind === "metadata" && operand.metadata?.kind === "node"
      ? operand.metadata.operands.at(0)
      : undefined;
  if (name?.kind !== "string") throw misuse(context, call);
  return name.text;
}

function readRegister(context: Context, call: IrInstruction): Value {
  const name = registerNameOf(context, call);
  if (!READABLE_REGISTERS.includes(name)) throw context.unsupported(`reading the register '${name}'`);
  const register = context.target.register(name);
  return unpacked(
    context,
    call,
    emit(context, call, `S_MOV_B${register.width * UNIT_BITS}`, [physical(register)], KEPT),
  );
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

export const waveControlIntrinsics = (): IntrinsicTable => ({
  ...rows(["read_register", "read_volatile_register"], () => row("n:*", readRegister)),
  write_register: row("v:*n", writeRegister),
  "amdgcn.sched.barrier": control("SCHED_BARRIER", 1),
  "amdgcn.sched.group.barrier": control("SCHED_GROUP_BARRIER", 3),
  "amdgcn.iglp.opt": control("IGLP_OPT", 1),
  ...rows(
    ["sleep", "setprio", "nop", "incperflevel", "decperflevel"],
    (name) => control(`S_${name.toUpperCase()}`, 1),
    "amdgcn.s.",
  ),
  "amdgcn.s.waitcnt": control("S_WAITCNT", 1, ORDERED),
  ...rows(
    ["load", "store", "ds", "km", "exp", "sample", "bvh"],
    (name) => control(`S_WAIT_${name.toUpperCase()}CNT`, 1, ORDERED),
    "amdgcn.s.wait.",
    "cnt",
  ),
  "amdgcn.s.dcache.inv": control("S_DCACHE_INV", 0, ORDERED),
  "amdgcn.s.getreg": row("i:#", (context, call) => [
    emit(context, call, "S_GETREG_B32", [immediateOf(context, call, 0)], KEPT),
  ]),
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
  ...rows(["s.ttracedata.imm", "s.sethalt"], (name) => control(spelled(name), 1), "amdgcn."),
  ...rows(
    ["s.dcache.inv.vol", "s.dcache.wb", "s.dcache.wb.vol", "buffer.wbinvl1", "buffer.wbinvl1.vol"],
    (name) => control(spelled(name), 0, ORDERED),
    "amdgcn.",
  ),
});
