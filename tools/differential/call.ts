/** Calls a function that is not a kernel, as the calling convention says, and collects what it leaves. */
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  type Descriptor,
  EXIT_ADDRESS,
  flatScratchRegister,
  KERNARG_ADDRESS,
  lowMask,
  Mode,
  PACKET_ADDRESS,
  type Program,
  QUEUE_ADDRESS,
  scramble,
  signExtend,
  type Slot,
  type Wave,
  WORK_ITEM_ID_BITS,
  writeScratchDescriptor,
} from "@wavesmith/amdgpu-emulator/internal";
import type { IrArgument, IrAttributes } from "@wavesmith/llvm-ir";
import type { Observation } from "./observation.ts";
import { isFloat, type Leaf, leavesOf, type Subject } from "./subject.ts";
import { mix, PRIVATE_BYTES, type Trial } from "./trial.ts";

const Sgpr = {
  ScratchDescriptor: 0,
  Packet: 4,
  Queue: 6,
  Hidden: 8,
  DispatchId: 10,
  GroupIds: 12,
  KernelId: 15,
  Arguments: 16,
  Return: 30,
  Stack: 32,
};
const ARGUMENT_VGPRS = 31;
const RESULT_VGPRS = 32;
const WORK_ITEM_IDS = 31;
const STACK_BYTES = 1 << 16;
const STACK_ALIGNMENT = 16;
const ALL_VGPRS = 256;
const ALL_SGPRS = 106;
const KEEP_DENORMALS = 3;

/** Code object version 5's hidden arguments, as far as a function can count on them. */
export const HIDDEN_BYTES = 256;
export const HIDDEN_SLOTS: readonly Slot[] = [
  ...["x", "y", "z"].flatMap((axis, index) => [
    { valueKind: `hidden_block_count_${axis}`, offset: 4 * index, size: 4 },
    { valueKind: `hidden_group_size_${axis}`, offset: 12 + 2 * index, size: 2 },
  ]),
  { valueKind: "hidden_grid_dims", offset: 64, size: 2 },
  { valueKind: "hidden_hostcall_buffer", offset: 80, size: 8 },
  { valueKind: "hidden_heap_v1", offset: 96, size: 8 },
];

/** All callers of a local function are known, so it may break the convention. */
function isLocal({ linkage }: Subject["fn"]): boolean {
  return linkage === "internal" || linkage === "private";
}

export function whyNotCallable({ fn }: Subject): string | undefined {
  if (fn.isVariadic) return "it is variadic";
  if (isLocal(fn) && fn.arguments.some(({ attributes }) => attributes.inreg !== undefined))
    return "it is local and has an inreg parameter";
  return ["ccc", "fastcc", "coldcc"].includes(fn.callingConvention)
    ? undefined
    : `it is ${fn.callingConvention}`;
}

/** Starts a function as if it were a kernel that was given everything. */
export function descriptorFor({ fn }: Subject, { target }: Program, entry: number): Descriptor {
  const { computeUnit, registerFiles, alu } = target.processor;
  const features = fn.attributes["target-features"] ?? "";
  const denormals = (mode: string | undefined): number =>
    mode?.startsWith("preserve-sign") ? 0 : KEEP_DENORMALS;
  const others = fn.attributes["denormal-fp-math"];
  return {
    entry,
    ldsBytes: 0,
    scratchBytes: STACK_BYTES,
    hasScratch: true,
    hasDynamicStack: false,
    waveSize: features.includes("+wavefrontsize64") ? 64 : target.waveSize,
    spansTwoUnits: computeUnit.isPaired && !features.includes("+cumode"),
    allocation: { sgprs: ALL_SGPRS, vgprs: ALL_VGPRS, agprs: registerFiles.agprs === "none" ? 0 : ALL_VGPRS },
    mode:
      (denormals(fn.attributes["denormal-fp-math-f32"] ?? others) << Mode.FloatDenormals) |
      (denormals(others) << Mode.OtherDenormals) |
      (1 << Mode.Dx10Clamp) |
      (Number(alu.hasIeeeMode) << Mode.Ieee),
    userSgprs: [],
    userSgprCount: Sgpr.GroupIds,
    groupIds: [true, true, true],
    hasGroupInfo: false,
    workItemIds: 3,
  };
}

function isExtended({ signext, zeroext }: IrAttributes): boolean {
  return signext !== undefined || zeroext !== undefined;
}

function registerCount(leaves: readonly Leaf[]): number {
  return leaves.reduce((count, { bits, isUpperHalf }) => count + (isUpperHalf ? 0 : Math.ceil(bits / 32)), 0);
}

/** They come in stripes of eight. */
const SAVED_SGPRS = [...Array(ALL_SGPRS).keys()].filter(
  (n) => n >= Sgpr.Stack && (n >= 96 || (n >> 3) % 2 === 0),
);
const SAVED_VGPRS = [...Array(ALL_VGPRS).keys()].filter((n) => n >= 40 && (n >> 3) % 2 === 1);
const SAVED_NAMES = [...SAVED_SGPRS.map((n) => `s${n}`), ...SAVED_VGPRS.map((n) => `v${n}`)];

export class Call {
  readonly #result: readonly Leaf[];
  /** Where a result that is too large for registers goes. */
  readonly #resultAddress: number | undefined;
  readonly #stack: number;
  readonly #saved = new Map<Wave, number[]>();

  constructor(
    private readonly trial: Trial,
    private readonly program: Program,
  ) {
    const { fn, layout } = trial.subject;
    const end = trial.privateParameters().length * PRIVATE_BYTES;
    this.#result = leavesOf(fn.type.result, layout);
    this.#resultAddress = registerCount(this.#result) > RESULT_VGPRS ? end : undefined;
    this.#stack = alignUp(
      end + (this.#resultAddress === undefined ? 0 : layout.sizeOf(fn.type.result)) + 1,
      STACK_ALIGNMENT,
    );
  }

  enter(wave: Wave): void {
    const { target } = this.program;
    const flatScratch = flatScratchRegister(target);
    const { rows, scalars } = wave;
    if (flatScratch !== undefined) {
      writeScratchDescriptor(wave, Sgpr.ScratchDescriptor, wave.scratchBase);
      wave.setAddress(flatScratch, wave.scratchBase);
    }
    wave.setAddress(Sgpr.Packet, PACKET_ADDRESS);
    wave.setAddress(Sgpr.Queue, QUEUE_ADDRESS);
    wave.setAddress(Sgpr.Hidden, KERNARG_ADDRESS);
    wave.setAddress(Sgpr.DispatchId, 0);
    wave.setAddress(Sgpr.Return, EXIT_ADDRESS);
    scalars[Sgpr.KernelId] = 0;
    scalars[Sgpr.Stack] = this.#stack * (target.usesFlatScratch ? 1 : wave.size);
    for (const lane of lanesOf(wave)) {
      rows[WORK_ITEM_IDS][lane] = target.has("packed-tid")
        ? rows[0][lane]
        : [0, 1, 2].reduce((ids, axis) => ids | (rows[axis][lane] << (axis * WORK_ITEM_ID_BITS)), 0);
      this.#passArguments(wave, lane);
    }
    this.#saved.set(wave, this.#calleeSaved(wave));
  }

  /** What the call returned, what it left in the caller's private memory, and whether it kept what it must. */
  observe(wave: Wave, lanes: readonly number[]): Observation[] {
    const { floats } = this.trial.subject;
    const observations = lanes.flatMap((lane) => [
      ...this.#returned(wave, lane),
      ...this.trial
        .privateParameters()
        .map(({ id }, index) =>
          privateMemory(wave, lane, index * PRIVATE_BYTES, PRIVATE_BYTES, `argument ${id}`, floats),
        ),
    ]);
    const before = this.#saved.get(wave) ?? [];
    const dwords = Int32Array.from(this.#calleeSaved(wave), (value, index) =>
      Number(value !== before[index]),
    );
    return isLocal(this.trial.subject.fn)
      ? observations
      : [
          ...observations,
          { dwords, floats: [], name: (index) => `whether the callee-saved ${SAVED_NAMES[index]} changed` },
        ];
  }

  #calleeSaved({ scalars, rows }: Wave): number[] {
    return [
      ...SAVED_SGPRS.map((n) => scalars[n]),
      ...SAVED_VGPRS.map((n) => rows[n].reduce((state, value) => scramble(state + value), 0)),
    ];
  }

  #passArguments(wave: Wave, lane: number): void {
    const { trial } = this;
    const { fn, layout } = trial.subject;
    const workItem = wave.index * wave.size + lane;
    const fill = (id: number, address: number, bytes: number): void => {
      for (let at = 0; at < bytes; at += 4)
        wave.scratch.store(address + at, 4, trial.memory(id, workItem * PRIVATE_BYTES + at));
    };
    const isFree = (n: number): boolean =>
      n >= Sgpr.Arguments || (n < Sgpr.Packet && this.program.target.usesFlatScratch);
    const sgprs = [...Array(Sgpr.Return).keys()].filter(isFree);
    let register = 0;
    let stack = this.#stack;
    const pass = (dword: number): void => {
      if (register < ARGUMENT_VGPRS) wave.rows[register++][lane] = dword;
      else wave.scratch.store((stack += 4) - 4, 4, dword);
    };
    const passUniform = (dword: number): void => {
      const sgpr = sgprs.shift();
      if (sgpr === undefined) pass(dword);
      else wave.scalars[sgpr] = dword;
    };
    wave.scratch.lane = lane;
    for (const [index, { id }] of trial.privateParameters().entries())
      fill(id, index * PRIVATE_BYTES, PRIVATE_BYTES);
    if (this.#resultAddress !== undefined) pass(this.#resultAddress);
    for (const parameter of fn.arguments) {
      const { attributes, pointeeType, id } = parameter;
      if (attributes.byval !== undefined && pointeeType) {
        const bytes = alignUp(layout.sizeOf(pointeeType), 4);
        stack = alignUp(stack, Number(attributes.align ?? 4));
        fill(id, stack, bytes);
        stack += bytes;
      } else if (attributes.inreg !== undefined) this.#dwordsOf(parameter, 0).forEach(passUniform);
      else this.#dwordsOf(parameter, workItem).forEach(pass);
    }
  }

  #dwordsOf(parameter: IrArgument, workItem: number): number[] {
    const dwords: number[] = [];
    leavesOf(parameter.type, this.trial.subject.layout).forEach((leaf, index) => {
      const value = this.trial.argument(parameter, leaf, index, workItem);
      if (leaf.isUpperHalf) dwords.push(((dwords.pop() ?? 0) & 0xffff) | (value[0] << 16));
      else if (leaf.bits >= 32 || parameter.attributes.zeroext !== undefined) dwords.push(...value);
      else if (parameter.attributes.signext !== undefined) dwords.push(signExtend(value[0], leaf.bits));
      else dwords.push(value[0] | (mix(workItem, index) << leaf.bits));
    });
    return dwords;
  }

  #returned(wave: Wave, lane: number): Observation[] {
    const { fn, floats } = this.trial.subject;
    const address = this.#resultAddress;
    let next = 0;
    return this.#result.map(({ kind, bits, offset, isUpperHalf }): Observation => {
      if (address !== undefined)
        return privateMemory(wave, lane, address + offset, Math.ceil(bits / 8), "the result", floats);
      const first = isUpperHalf ? next - 1 : next;
      next = first + Math.ceil(bits / 32);
      const kept = isExtended(fn.returnAttributes) ? alignUp(bits, 32) : bits;
      const dwords = new Int32Array(next - first).map(
        (_, index) => (wave.rows[first + index][lane] >> (isUpperHalf ? 16 : 0)) & lowMask(kept - 32 * index),
      );
      return {
        dwords,
        floats: isFloat(kind) ? [kind] : [],
        isTyped: true,
        name: (index) => `the result in v${first + index}${isUpperHalf ? ".h" : ""}, ${laneName(wave, lane)}`,
      };
    });
  }
}

export function lanesOf(wave: Wave): number[] {
  const { count, list } = wave.activeLanes();
  return [...list.subarray(0, count)];
}

function laneName({ index }: Wave, lane: number): string {
  return `lane ${lane} of wave ${index}`;
}

function privateMemory(
  wave: Wave,
  lane: number,
  address: number,
  bytes: number,
  what: string,
  floats: Subject["floats"],
): Observation {
  wave.scratch.lane = lane;
  const dwords = new Int32Array(Math.ceil(bytes / 4));
  for (let index = 0; index < dwords.length; index++)
    dwords[index] = wave.scratch.load(address + 4 * index, Math.min(bytes, 4));
  return {
    dwords,
    floats,
    name: (index) => `byte ${4 * index} of ${what}, ${laneName(wave, lane)}`,
    home: { space: "scratch", address, wave: wave.index, lane },
  };
}
