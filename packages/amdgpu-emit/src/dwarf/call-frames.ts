/** Writes `.debug_frame`: for each function, how the rules that find its caller's registers change along its code. */
import { amdgpu, calleeSavedRegisters, isEntryPoint, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDef, type Instruction } from "@wavesmith/mir-core";
import { Cfa, frameRules, kernelRules, RETURN_ADDRESS, sameValue, type Rule } from "./frame-rules.ts";
import { numbersIn, PROGRAM_COUNTER, registerNumbers } from "./registers.ts";
import { SavedValues, STACK_POINTER, type Places } from "./saved-values.ts";
import { ADDRESS_BYTES, DebugSection, type Place } from "./section.ts";

const CIE_ID = 0xffff_ffff;
const FRAME_VERSION = 4;

/** Notes a function's rules while its code is written. */
export class CallFrame {
  size = 0;
  /** What holds on entry. Functions of one convention share it. */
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
    const preserved = [...numbersIn(calleeSavedRegisters(fn).units(), amdgpu(fn))].filter(
      (register) => register !== STACK_POINTER && !RETURN_ADDRESS.includes(register),
    );
    const written = writtenRegisters(fn);
    this.initial = preserved.map(sameValue);
    this.saved = preserved.filter((register) => written.has(register));
    for (const register of this.saved) this.current.set(register, sameValue(register).join());
    this.values = new SavedValues(fn, [STACK_POINTER, ...RETURN_ADDRESS, ...this.saved]);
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
    if (this.isStale && end > start) this.update(places, start);
    if (values.step(places, instruction)) this.isStale = true;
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

function writtenRegisters(fn: AmdgpuFunction): Set<number> {
  const { waveSize } = amdgpu(fn);
  return new Set(
    fn.blocks.flatMap(({ instructions }) =>
      instructions.flatMap(({ operands }) =>
        operands.flatMap((each) =>
          each.kind === "physical" && isDef(each) ? registerNumbers(each.register, waveSize) : [],
        ),
      ),
    ),
  );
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
