/** What one line of assembly costs, reads, writes and waits for, as far as the estimate of run time cares. */
import {
  costOf,
  instructionSet,
  perTargetAndKey,
  TAKEN_BRANCH_CYCLES,
  Unit,
  type AmdgpuTarget,
  type Cost,
} from "@wavesmith/amdgpu-machine";

export interface Operation extends Cost {
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** The counter that counts it until it is back. */
  readonly counter?: string;
  /** Each is a counter, and how many accesses may still be out. */
  readonly waits?: readonly (readonly [string, number])[];
}

const REGISTER = /\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])|\b(vcc|exec|m0)/g;
const NO_RESULT = /^s_(cmp|bitcmp|cbranch|set)/;
const TWO_RESULTS = /^v_((add|sub|subrev)[cb]?(rev)?_co_|div_scale|mad_(co_)?[iu]64|swap)/;
const READS_RESULT = /^v_(dual_|pk_)?(s?m?fmac|mac|dot\d+a?c?c|writelane|swmmac|swap)|^s_(add|mul|cmov)k/;
const READS_VCC = /^(s_cbranch_vcc|v_div_fmas|v_dual_cndmask)/;
const READS_SCC = /^s_(cselect|cmov|cbranch_scc|addc|subb|\w+_ci_)/;
const WRITES_SCC = /^s_(cmp|bitcmp|add|sub|min|max|abs|and|x?n?or|nand|not|lsh|ashr|bfe|bcnt)/;
const GIVES_RESULT = /load|read|rtn|sample|gather|get_|permute|swizzle|append|consume/;
const RETURNING_ATOMIC = /atomic.*(\b(glc|sc0)\b|ATOMIC_RETURN)/;
/** A callee begins by waiting for these. */
const LOAD_COUNTERS = ["vm", "lgkm", "load", "sample", "ds", "km"];
/** Stands for every result of the vector unit, which `s_wait_alu` can wait for. */
const VECTOR_RESULTS = "vector results";
/** The fields of the two counters that one wait names, and where `va_vdst` starts in an ALU wait. */
const COUNT_MASK = 63;
const FIRST_COUNT_SHIFT = 8;
const VECTOR_RESULTS_SHIFT = 12;

export const operationOf: (target: AmdgpuTarget, line: string) => Operation = perTargetAndKey(
  (target, line: string) => {
    if (line.includes("::")) {
      const [x, y] = line.split("::").map((half) => operationOf(target, half.trim()));
      return { ...x, reads: [...x.reads, ...y.reads], writes: [...x.writes, ...y.writes] };
    }
    const [name] = line.split(/\s/, 1);
    const operands = line.slice(name.length).split(",");
    const { issue } = target.processor.timing;
    if (/^s_(delay_alu|clause|endpgm|code_end)/.test(name)) return idle(0);
    if (name === "s_nop") return idle((Number(operands[0]) + 1) * issue);
    if (/^s_barrier(_wait)?$/.test(name)) return idle(TAKEN_BRANCH_CYCLES);
    if (/^s_(swappc|call)/.test(name))
      return { ...idle(TAKEN_BRANCH_CYCLES), waits: LOAD_COUNTERS.map((counter) => [counter, 0]) };
    if (name.startsWith("s_wait")) return { ...idle(issue), ...wait(name, operands.at(-1) ?? "") };
    const cost = costOf(
      target,
      /^v_s?(mfma|wmma)/.test(name) ? decodedName(target, line) : name.toUpperCase(),
    );
    const isAccess =
      cost.unit === Unit.ScalarMemory || cost.unit === Unit.Lds || cost.unit === Unit.VectorMemory;
    return {
      ...cost,
      ...(isAccess ? access(target, cost.unit, line, operands) : computation(name, operands)),
    };
  },
);

function idle(issue: number): Operation {
  return { unit: Unit.None, issue, busy: 0, latency: 0, reads: [], writes: [] };
}

/** The mnemonics of matrix instructions differ from CPU to CPU, and from the names that costs go by. */
function decodedName(target: AmdgpuTarget, line: string): string {
  const isa = instructionSet(target);
  const words = isa.assemble(line).flatMap((each) => each.words);
  const operation = isa.decode(new Uint8Array(Uint32Array.from(words).buffer), 0)?.operation ?? "";
  // An opcode of mixed formats also says whether a factor has 8 bits.
  return operation.includes("F8F6F4") && !/cbsz:[2-4] blgp:[2-4]/.test(line) ? `${operation}_f8` : operation;
}

function registersIn(operands: readonly string[]): string[] {
  return [...operands.join().matchAll(REGISTER)].flatMap((match) => {
    const [first, last] = [Number(match.at(3)), Number(match.at(4))];
    return Number.isNaN(first)
      ? [match[0]]
      : Array.from({ length: last - first + 1 }, (_, at) => `${match[1]}${first + at}`);
  });
}

function wait(name: string, operand: string): Partial<Operation> {
  const count = Number(operand);
  if (/^s_wait(_alu|cnt_depctr)$/.test(name)) {
    const drains = Number.isNaN(count) ? operand.includes("va_vdst(0)") : count >> VECTOR_RESULTS_SHIFT === 0;
    return { reads: drains ? [VECTOR_RESULTS] : [] };
  }
  const counters = [...name.replace("s_waitcnt", "").matchAll(/_([a-z]+)cnt/g)].map((match) => match[1]);
  const counts = counters.length > 1 ? [count >> FIRST_COUNT_SHIFT, count] : [count];
  if (counters.length > 0)
    return { waits: counters.map((counter, at) => [counter, counts[at] & COUNT_MASK]) };
  return {
    waits: [...operand.matchAll(/([a-z]+)cnt\((\d+)\)/g)].map((match) => [match[1], Number(match[2])]),
  };
}

function access(
  target: AmdgpuTarget,
  unit: Unit,
  line: string,
  operands: readonly string[],
): Pick<Operation, "reads" | "writes" | "counter"> {
  const loads = GIVES_RESULT.test(line) || RETURNING_ATOMIC.test(line);
  const results = loads && !/\blds\b|_lds_/.test(line) ? 1 : 0;
  const counter = counterOf(target, unit, line, loads);
  return {
    reads: registersIn(operands.slice(results)),
    writes: registersIn(operands.slice(0, results)),
    counter,
  };
}

/** By the name that waits give it. */
function counterOf(target: AmdgpuTarget, unit: Unit, line: string, loads: boolean): string {
  if (!target.hasOpcode("S_WAIT_LOADCNT")) {
    if (unit !== Unit.VectorMemory) return "lgkm";
    return loads || !target.has("vscnt") ? "vm" : "vs";
  }
  if (unit !== Unit.VectorMemory) return unit === Unit.Lds ? "ds" : "km";
  if (/sample|gather/.test(line)) return "sample";
  return loads ? "load" : "store";
}

function computation(name: string, operands: readonly string[]): Pick<Operation, "reads" | "writes"> {
  const results = TWO_RESULTS.test(name) ? 2 : NO_RESULT.test(name) ? 0 : 1;
  const writes = registersIn(operands.slice(0, results));
  const reads = registersIn(
    operands.slice(READS_RESULT.test(name) || name.startsWith("v_cmpx") ? 0 : results),
  );
  if (READS_VCC.test(name)) reads.push("vcc");
  if (READS_SCC.test(name)) reads.push("scc");
  if (WRITES_SCC.test(name)) writes.push("scc");
  if (/^v_|exec/.test(name)) reads.push("exec");
  if (/v_cmpx|saveexec/.test(name)) writes.push("exec");
  if (name.startsWith("v_")) writes.push(VECTOR_RESULTS);
  return { reads, writes };
}
