/** The values that a function is given besides its arguments. One that its attributes disclaim is undefined. */
import {
  AddressSpace,
  codeObjectVersion,
  DWORD_BYTES,
  isEntryPoint,
  isKernel,
  workGroupSizes,
  type AmdgpuFunction,
  type ArgumentLocation,
} from "@wavesmith/amdgpu-machine";
import type { ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import { InstructionFlag, physical } from "@wavesmith/mir-core";
import { offsetAddress } from "../graph/accesses.ts";
import type { Builder } from "../graph/builder.ts";
import { assumeAtMost } from "../graph/known-bits.ts";
import type { Node } from "../graph/node.ts";
import { DWORD, HALF, QWORD } from "../graph/operations.ts";
import { mayUse, WORK_GROUP_IDS, WORK_ITEM_IDS, type Input, type ScalarInput } from "./convention.ts";
import {
  hiddenArgumentOffset,
  kernargSegment,
  WORK_ITEM_ID_BITS,
  WORK_ITEM_ID_MASK,
} from "./entry-points.ts";
import { INVARIANT, loadAt } from "./memory.ts";

/** Where the high dword of each aperture is: a register from gfx9 on, and before that a hidden argument or, in version 4, a field of the queue. */
const APERTURES = {
  private: { register: "src_private_base", hidden: 192, queue: 68 },
  local: { register: "src_shared_base", hidden: 196, queue: 64 },
} as const;

/** The largest work-item id on each axis. */
export function largestWorkItemIds(fn: AmdgpuFunction, ir: ParsedFunction): number[] {
  const required = ir.metadata.get("reqd_work_group_size")?.operands;
  const largest = workGroupSizes(fn).max;
  return WORK_ITEM_IDS.map((_, axis) => {
    const size = required?.at(axis);
    const count = size?.kind === "number" && size.bits > 0n ? Number(size.bits) : largest;
    return Math.min(count - 1, WORK_ITEM_ID_MASK);
  });
}

export class Inputs {
  constructor(
    private readonly build: Builder,
    private readonly module: ParsedModule,
    private readonly largestIds: readonly number[],
  ) {}

  workItemId(axis: number): Node {
    const { build } = this;
    const largest = this.largestIds[axis];
    if (largest === 0) return build.constant(0);
    const { reg, mask } = this.locate(WORK_ITEM_IDS[axis]);
    if (!reg) return build.undefined(DWORD);
    const given = build.liveIn(reg);
    if (mask === undefined) {
      assumeAtMost(given, largest);
      return given;
    }
    // A mask that is no wider than the range tells the simplifier as much, at no cost.
    const usedBits = 2 ** (DWORD - Math.clz32(largest)) - 1;
    return build.int("and", build.int("lshr", given, axis * WORK_ITEM_ID_BITS), usedBits);
  }

  workGroupId(axis: number): Node {
    const { build } = this;
    if (!build.target.has("architected-sgprs")) return this.given(WORK_GROUP_IDS[axis], DWORD);
    const packed = build.reserved(build.target.register(axis === 0 ? "ttmp9" : "ttmp7"));
    if (axis === 0) return packed;
    if (axis === 2) return build.int("lshr", packed, HALF);
    // The hardware leaves the high half 0 for a kernel that does not ask for z.
    const { fn } = build.graph;
    if (!isEntryPoint(fn) || mayUse(fn.ir.attributes, "workGroupIDZ"))
      return build.extend(packed, HALF, false);
    assumeAtMost(packed, 2 ** HALF - 1);
    return packed;
  }

  dispatchPointer(): Node {
    return this.given("dispatchPtr", QWORD);
  }

  queuePointer(): Node {
    return this.given("queuePtr", QWORD);
  }

  dispatchId(): Node {
    return this.given("dispatchID", QWORD);
  }

  /** Null outside a kernel. */
  kernargSegmentPointer(): Node {
    return kernargSegment(this.build).address;
  }

  implicitArgumentPointer(): Node {
    const { fn } = this.build.graph;
    if (!isKernel(fn)) return this.given("implicitArgPtr", QWORD);
    return offsetAddress(this.build, this.kernargSegmentPointer(), hiddenArgumentOffset(fn));
  }

  ldsKernelId(): Node {
    return this.given("LDSKernelId", DWORD);
  }

  /** The high dword of a flat address in LDS or in scratch. */
  aperture(space: keyof typeof APERTURES): Node {
    const { build } = this;
    const { register, hidden, queue } = APERTURES[space];
    if (build.target.has("aperture-regs")) {
      // Only a read of all 64 bits gives the high half.
      return build.part(build.machine("S_MOV_B64", [physical(build.target.register(register))]), 1);
    }
    const isInQueue = codeObjectVersion(this.module) < 5;
    const area = {
      address: isInQueue ? this.queuePointer() : this.implicitArgumentPointer(),
      addressSpace: AddressSpace.Constant,
      alignment: DWORD_BYTES,
      flags: INVARIANT,
    };
    return loadAt(build, area, isInQueue ? queue : hidden, DWORD_BYTES);
  }

  /** What to pass to a callee that may use this input; `undefined` if there is nothing to pass. */
  forCallee(name: ScalarInput): Node | undefined {
    const { build } = this;
    let value: Node;
    if (name === "implicitArgPtr") value = this.implicitArgumentPointer();
    else if (name.startsWith("workGroupID") && build.target.has("architected-sgprs")) return undefined;
    else value = this.given(name, DWORD);
    return value.op === "undefined" ? undefined : value;
  }

  /** The work-item ids of these axes, ten bits each, as a callee takes them. */
  packedWorkItemIds(axes: readonly number[]): Node | undefined {
    const { build } = this;
    const places = WORK_ITEM_IDS.map((name) => this.locate(name));
    const packed = places.find(({ mask }) => mask !== undefined)?.reg;
    if (axes.length === 0) return undefined;
    if (packed) return build.liveIn(packed);
    let ids = build.constant(0);
    for (const axis of axes) {
      if (!places[axis].reg) continue;
      const shifted = build.int("shl", this.workItemId(axis), axis * WORK_ITEM_ID_BITS);
      ids = build.int("or", ids, shifted, InstructionFlag.Disjoint);
    }
    return ids;
  }

  private locate(name: Input): ArgumentLocation {
    const { fn } = this.build.graph;
    return (
      (isEntryPoint(fn) || mayUse(fn.ir.attributes, name) ? fn.info.argumentInfo[name] : undefined) ?? {}
    );
  }

  private given(name: ScalarInput, bits: number): Node {
    const { reg } = this.locate(name);
    return reg ? this.build.liveIn(reg) : this.build.undefined(bits);
  }
}
