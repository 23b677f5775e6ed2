/** A machine with eight registers, whose loads and stores reach 64 bytes from a base. */
import {
  immediate,
  instruction,
  physical,
  RegisterFlag,
  stackSlot,
  withOperands,
  type MachineFunction,
} from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { lowerFrame, registersToSave, SlotMaker, type FrameTarget } from "../src/index.ts";

const bank = { name: "r", firstUnit: 0, unitCount: 8, registerWidth: 1 };
export const r = Array.from({ length: 8 }, (_, unit) => ({ name: `r${unit}`, bank, unit, width: 1 }));
const sp = r[7];
const calleeSaved = [r[4], r[5], r[6]];
const REACH = 64;

export const set = (registers) => new RegisterSet(8, registers);
export const def = (register) => physical(register, RegisterFlag.Def);
export const use = (register) => physical(register);
export const op = (opcode, ...operands) => instruction(opcode, operands);
export const object = (id, size, more = {}) => ({
  id,
  type: "default",
  offset: 0,
  size,
  alignment: 4,
  stackId: "default",
  ...more,
});

const target = {
  registers: { unitCount: 8 },
  opcode: (name) => ({
    name,
    isReturn: name === "RET",
    isTerminator: name === "RET",
    isCall: name === "CALL",
  }),
};

function toyFrames(growth): FrameTarget<unknown> {
  const sign = growth === "up" ? 1 : -1;
  return {
    stack: { growth, alignment: 16, slotBytes: 4, reach: REACH, limit: 4096 },
    stackPointer: sp,
    callFrameBytes: ({ opcode, operands }) => (opcode === "CALLFRAME" ? operands[0].value : undefined),
    plan(fn, usage) {
      const maker = new SlotMaker(fn);
      const saves = registersToSave(r, set(calleeSaved), usage).map((each) => maker.make(4, 4, each));
      return {
        fn,
        saveSlots: saves,
        held: [],
        reserved: set([sp]),
        preserved: set(calleeSaved),
        saved: set(saves.map((each) => each.calleeSavedRegister)),
        code(layout) {
          // The body addresses the frame from the incoming stack pointer, which r7 keeps.
          const address = (slot) => ({ base: sp, shift: 0, offset: layout.object(slot).offset });
          const access = (opcode, register, slot) =>
            op(opcode, register, use(sp), immediate(address(slot).offset));
          return {
            address,
            prologue(site) {
              for (const { id, calleeSavedRegister } of saves) {
                site.addLiveIn(calleeSavedRegister);
                site.emit(access("STORE", use(calleeSavedRegister), stackSlot(id)));
              }
            },
            epilogue(site) {
              for (const { id, calleeSavedRegister } of saves)
                site.emit(access("LOAD", def(calleeSavedRegister), stackSlot(id)));
            },
            adjustStack: (site, bytes) => site.emit(op("ADD", def(sp), use(sp), immediate(sign * bytes))),
            lower(site, original) {
              const [data, slot] = original.operands;
              const { offset } = address(slot);
              if (Math.abs(offset) < REACH) return site.emitOwn(access(original.opcode, data, slot));
              const through = (temporary) => {
                site.emit(op("ADD", def(temporary), use(sp), immediate(offset)));
                site.emitOwn(withOperands(original, [data, use(temporary), immediate(0)]));
              };
              const free = site.findFree(r);
              if (free) return through(free);
              const victim = site.findVictim(r);
              site.withEmergencySlot((emergency) => {
                site.emit(access("STORE", use(victim), emergency));
                through(victim);
                site.emit(access("LOAD", def(victim), emergency));
              });
            },
          };
        },
      };
    },
  };
}

export function block(id, instructions, liveIns = [], successors = []) {
  return {
    id,
    instructions,
    liveIns: liveIns.map((register) => ({ register, partMask: undefined })),
    successors: successors.map((block) => ({ block, probability: undefined })),
    line: 1,
  };
}

export function lower({ growth = "down", stack = [], fixedStack = [], localFrameSize = 0, blocks }) {
  const frame = { maxAlignment: 1, localFrameSize, hasCalls: false };
  const fn = { name: "f", target, stack, fixedStack, frame, blocks, liveIns: [], line: 1 } as MachineFunction;
  return lowerFrame(fn, toyFrames(growth));
}

export function listing(fn, index = 0) {
  const text = (each) => each.register?.name ?? each.node ?? each.value ?? each.kind;
  return fn.blocks[index].instructions.map(({ opcode, operands }) =>
    [opcode, ...operands.map(text)].join(" "),
  );
}
