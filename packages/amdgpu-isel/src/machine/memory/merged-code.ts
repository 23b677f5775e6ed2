/** The instructions that stand for several merged accesses: the access itself, and copies to or from its data. */
import { DWORD_BYTES, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  immediate,
  RegisterFlag,
  virtual,
  type Instruction,
  type MemoryOperand,
  type Operand,
} from "@wavesmith/mir-core";
import { UNIT_BITS, type RegisterClass } from "@wavesmith/register-info";
import { defOf } from "../../mir.ts";
import { derived, type Registers } from "../code.ts";
import type { Access } from "./access.ts";
import type { Form } from "./forms.ts";
import type { Merger } from "./runs.ts";

const UNIT_BYTES = DWORD_BYTES / UNITS_PER_DWORD;

export interface MergedCode {
  readonly access: Instruction;
  readonly code: readonly Instruction[];
}

export function mergedCode(
  target: AmdgpuTarget,
  registers: Registers,
  form: Form,
  merger: Merger,
): MergedCode {
  const { opcode, members, pairStride } = merger;
  const [lowest] = members;
  const origin = lowest.instruction;
  const operands = origin.operands.slice();
  const dataOf = ({ instruction }: Access): Operand => instruction.operands[form.data];
  const widthOf = ({ start, end }: Access): number => (end - start) / UNIT_BYTES;
  const placeOf = (member: Access, index: number): number =>
    pairStride ? index * widthOf(member) : (member.start - lowest.start) / UNIT_BYTES;
  const dataClass = classOfData(merger, form);
  const before: Instruction[] = [];
  const after: Instruction[] = [];

  if (pairStride)
    operands.splice(form.offset, 1, ...members.map(({ start }) => immediate(start / pairStride)));
  if (!lowest.stores) {
    const data = registers.add(form.family === "scalar" ? scalarClass(target, dataClass) : dataClass);
    operands[form.data] = virtual(
      data,
      RegisterFlag.Def | (opcode.operands[0].earlyClobber ? RegisterFlag.EarlyClobber : 0),
    );
    members.forEach((member, index) => {
      const result = dataOf(member);
      const piece = registers.piece(data, 0, placeOf(member, index), widthOf(member));
      after.push(
        derived(member.instruction, "COPY", [
          result.kind === "virtual" ? defOf(result.register) : result,
          piece,
        ]),
      );
    });
  } else if (pairStride) {
    const both = members.map((member) => {
      const data = registers.add(dataClass);
      before.push(derived(member.instruction, "COPY", [defOf(data), dataOf(member)]));
      return virtual(data);
    });
    operands.splice(form.data, 1, ...both);
  } else {
    const data = registers.add(dataClass);
    const pieces = members.flatMap((member, index): Operand[] => {
      const { part } = registers.piece(data, 0, placeOf(member, index), widthOf(member));
      return part ? [dataOf(member), { kind: "part", part }] : [];
    });
    before.push(derived(origin, "REG_SEQUENCE", [defOf(data), ...pieces]));
    operands[form.data] = virtual(data);
  }
  const access = derived(origin, opcode.name, operands, mergedMemory(merger, dataClass.width));
  return { access, code: [...before, access, ...after] };
}

function classOfData({ opcode }: Merger, { data }: Form): RegisterClass {
  const found = opcode.operands[data].class;
  if (!found) throw new Error(`the data of ${opcode.name} has no class`);
  return found;
}

/** The opcode's own class may hold special registers, whose parts no value may take. */
function scalarClass(target: AmdgpuTarget, { width }: RegisterClass): RegisterClass {
  return target.registerClass(`sgpr_${width * UNIT_BITS}`);
}

/** What held for every member holds for the whole. */
function mergedMemory({ members, pairStride }: Merger, width: number): MemoryOperand[] {
  const all = members.flatMap(({ instruction }) => instruction.memory);
  if (pairStride) return all;
  const [lowest] = all;
  const isOneObject = members.every(({ object }) => object === members[0].object);
  return [
    {
      ...lowest,
      flags: lowest.flags.filter((flag) => all.every(({ flags }) => flags.includes(flag))),
      type: { bits: width * UNIT_BITS, addressSpace: undefined, elements: undefined, scalable: false },
      pointer: isOneObject ? lowest.pointer : undefined,
      annotations: lowest.annotations
        .filter(({ name, node }) =>
          all.every(({ annotations }) =>
            annotations.some((each) => each.name === name && each.node === node),
          ),
        )
        .filter(({ name }) => name === "alias.scope" || name === "noalias"),
    },
  ];
}
