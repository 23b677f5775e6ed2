/** Writes `.debug_frame`: for each function, how the rules that find its caller's registers change along its code. */
import {
  amdgpu,
  calleeSavedRegisters,
  Cfa,
  CIE_ID,
  FRAME_VERSION,
  isEntryPoint,
  PROGRAM_COUNTER,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import { isDef, registerMaskOf, type Instruction } from "@wavesmith/mir-core";
import {
  frameRules,
  kernelRules,
  RETURN_ADDRESS,
  sameValue,
  undefinedValue,
  type Rule,
} from "./frame-rules.ts";
import { allNumbers, numbersIn, registerNumbers } from "./registers.ts";
import { execPlaces, SavedValues, STACK_POINTER, type Places } from "./saved-values.ts";
import { ADDRESS_BYTES, DebugSection, type Place } from "./section.ts";

/** Notes a function's rules while its code is written. */
export class CallFrame {
  size = 0;
  /** The rules of the common entry, which functions share. */
  readonly initial: readonly Rule[];
  readonly changes: { readonly offset: number; readonly rule: Rule }[] = [];
  /** The callee-saved registers that the function writes. */
  private readonly saved: readonly number[] = [];
  private readonly values: SavedValues | undefined;
  private readonly current = new Map<number, string>();
  private places: Places | undefined;
  private isStale = false;

  constructor(
    readonly label: string,
    private readonly fn: AmdgpuFunction,
  ) {
    if (isEntryPoint(fn)) {
      this.initial = kernelRules();
      return;
    }
    const target = amdgpu(fn);
    const hasNoOwnRule = (register: number): boolean =>
      register !== STACK_POINTER && !RETURN_ADDRESS.includes(register);
    const all = allNumbers(target).filter(hasNoOwnRule);
    const preserved = numbersIn(calleeSavedRegisters(fn).units(), target);
    const changed = changedRegisters(fn, all);
    this.saved = all.filter((register) => preserved.has(register) && changed.has(register));
    // A caller that knows this function keeps values, its own return address too, in any register that is left alone.
    // The common entry says what holds for most of those that need no saving, and the function lists the others.
    const volatile = all.filter((register) => !preserved.has(register));
    const lost = volatile.filter((register) => changed.has(register));
    const losesMost = 2 * lost.length > volatile.length;
    this.initial = all.filter((register) => !losesMost || preserved.has(register)).map(sameValue);
    const exceptions = losesMost
      ? volatile.filter((register) => !changed.has(register)).map(sameValue)
      : lost.map(undefinedValue);
    this.changes.push({ offset: 0, rule: exceptions.flat() });
    for (const register of this.saved) this.current.set(register, sameValue(register).join());
    this.values = new SavedValues(fn, [
      STACK_POINTER,
      ...RETURN_ADDRESS,
      ...execPlaces(amdgpu(fn)),
      ...this.saved,
    ]);
  }

  startBlock(id: number): void {
    this.places = this.values && new Map(this.values.atStart.get(id));
    this.isStale = true;
  }

  /** The instruction took the bytes from `start` up to `end`. */
  add(instruction: Instruction, start: number, end: number): void {
    this.size = end;
    const { places, values } = this;
    if (!places || !values) return;
    const isEarly = overwritesEarly(instruction);
    if (isEarly && values.step(places, instruction)) this.isStale = true;
    if (this.isStale && end > start) this.update(places, start);
    if (!isEarly && values.step(places, instruction)) this.isStale = true;
  }

  private update(places: Places, offset: number): void {
    this.isStale = false;
    for (const [register, rule] of frameRules(places, this.saved, amdgpu(this.fn))) {
      if (this.current.get(register) === rule.join()) continue;
      this.current.set(register, rule.join());
      this.changes.push({ offset, rule });
    }
  }
}

/** The rules at a call or at inline assembly are used halfway through it, so they cannot rely on what it overwrites. */
function overwritesEarly(instruction: Instruction): boolean {
  const { opcode } = instruction;
  return (
    opcode === "INLINEASM" || (registerMaskOf(instruction) !== undefined && !opcode.startsWith("SI_TCRETURN"))
  );
}

/** Those that the function or one of its callees may write. */
function changedRegisters(fn: AmdgpuFunction, all: readonly number[]): Set<number> {
  const target = amdgpu(fn);
  const operands = fn.blocks.flatMap((block) =>
    block.instructions.flatMap((instruction) => instruction.operands),
  );
  const changed = new Set(
    operands.flatMap((each) =>
      each.kind === "physical" && isDef(each) ? registerNumbers(each.register, target.waveSize) : [],
    ),
  );
  for (const mask of new Set(
    operands.flatMap((each) => (each.kind === "register-mask" ? [each.mask] : [])),
  )) {
    const kept = numbersIn(mask.preserved.units(), target);
    for (const register of all) if (!kept.has(register)) changed.add(register);
  }
  return changed;
}

export function callFrameSection(frames: readonly CallFrame[]): DebugSection {
  const section = new DebugSection("frame");
  const commonEntries = new Map<string, Place>();
  const writeEntry = (write: () => void): void => {
    section.sized(() => {
      write();
      section.align(ADDRESS_BYTES);
    });
  };
  for (const { label, size, initial, changes } of frames) {
    if (size === 0) continue;
    const key = initial.join();
    const common = commonEntries.get(key) ?? section.here;
    if (!commonEntries.has(key)) {
      commonEntries.set(key, common);
      writeEntry(() => {
        // There is no augmentation and no segment, and offsets in code and in data count bytes.
        section.u32(CIE_ID).u8(FRAME_VERSION).string("").u8(ADDRESS_BYTES).u8(0).unsigned(1).signed(1);
        section.unsigned(PROGRAM_COUNTER).append(Uint8Array.from(initial.flat()));
      });
    }
    writeEntry(() => {
      section.offset(common).address({ label, offset: 0 }).u64(size);
      let last = 0;
      for (const { offset, rule } of changes) {
        if (offset > last) section.u8(Cfa.Advance4).u32(offset - last);
        section.append(Uint8Array.from(rule));
        last = offset;
      }
    });
  }
  return section;
}
