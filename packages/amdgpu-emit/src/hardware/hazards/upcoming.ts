/** The rest of a block, from which an instruction may be taken early to serve as a wait state. */
import { areIndependent, perTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, isInsideBundle, type Instruction } from "@wavesmith/mir-core";
import { Kind, OpcodeCache, type Facts, type FactTable } from "../facts.ts";

/** How many instructions are searched for one that can move up. */
const REACH = 16;

/** Whether an instruction may move up, may only be passed by others, or is neither moved nor passed. */
type Mobility = "moves" | "stays" | "blocks";

function mobilityOf({ kind, opcode }: Facts): Mobility {
  const setsMode = opcode.implicitDefs.some(({ name }) => name === "mode");
  const isPlaced = /^(BUNDLE|S_GETPC|S_WAIT|\w+_LABEL)/.test(opcode.name);
  if (setsMode || isPlaced || opcode.hasSideEffects || opcode.isTerminator || kind & (Kind.Call | Kind.Asm))
    return "blocks";
  return kind & (Kind.Valu | Kind.Salu) && !opcode.mayLoad && !opcode.mayStore ? "moves" : "stays";
}

const mobilities = perTarget(() => new OpcodeCache(mobilityOf));

export class Upcoming {
  /** An instruction that was taken early leaves a hole. */
  private readonly instructions: (Instruction | undefined)[];
  private readonly mobilities: OpcodeCache<Mobility>;
  private next = 0;

  constructor(
    private readonly table: FactTable,
    instructions: readonly Instruction[],
  ) {
    this.instructions = [...instructions];
    this.mobilities = mobilities(table.target);
  }

  take(): Instruction | undefined {
    while (this.next < this.instructions.length) {
      const instruction = this.instructions[this.next++];
      if (instruction) return instruction;
    }
    return undefined;
  }

  /**
   * Takes the nearest ALU instruction that is ready and may go before `stalled`, the last one taken. It
   * passes no wait, so whatever it needs from memory has arrived.
   */
  takeFiller(stalled: Instruction, isReady: (candidate: Instruction) => boolean): Instruction | undefined {
    if (this.mobility(stalled) === "blocks") return undefined;
    const passed = [stalled];
    for (let at = this.next; at < this.instructions.length && passed.length <= REACH; at++) {
      const candidate = this.instructions[at];
      if (!candidate || isDebug(candidate)) continue;
      const mobility = this.mobility(candidate);
      if (mobility === "blocks") break;
      if (
        mobility === "moves" &&
        passed.every((each) => areIndependent(candidate, each)) &&
        isReady(candidate)
      ) {
        this.instructions[at] = undefined;
        return candidate;
      }
      passed.push(candidate);
    }
    return undefined;
  }

  private mobility(instruction: Instruction): Mobility {
    const { extras } = instruction;
    if (isInsideBundle(instruction) || (extras?.preSymbol ?? extras?.postSymbol) !== undefined)
      return "blocks";
    return this.mobilities.of(this.table.of(instruction));
  }
}
