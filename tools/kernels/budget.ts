/** The smallest register budget that each function can be allocated in, found by trying. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import type { AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import { amdgpu, CompileError } from "@wavesmith/compiler";
import type { MachineFunction, MachineModule } from "@wavesmith/mir-core";

type Routine = MachineFunction<AmdgpuFunctionInfo>;
type Module = MachineModule<AmdgpuFunctionInfo>;

const BANKS = [
  { attribute: "amdgpu-num-sgpr", bank: "sgprs", name: /SGPR/i },
  { attribute: "amdgpu-num-vgpr", bank: "vgprs", name: /[AV]GPR/i },
] as const;
type Bank = (typeof BANKS)[number];

const ALL_REGISTERS = 256;

const STATED_BUDGET = / "amdgpu-num-[sv]gpr"="\d+"/g;
/** Up to and with the group of attributes. */
const DEFINITION = /^ {2}define .*?@(\w+)\(.*#\d+/gm;

function withAttribute(fn: Routine, name: string, count: number): Routine {
  return { ...fn, ir: { ...fn.ir, attributes: { ...fn.ir.attributes, [name]: String(count) } } };
}

/** Why the function does not fit, if it does not. */
function refusal(module: Module, fn: Routine): CompileError | undefined {
  try {
    amdgpu.run({ ...module, functions: [fn] });
    return undefined;
  } catch (error) {
    if (error instanceof CompileError && error.kind !== "internal") return error;
    throw error;
  }
}

/** The smallest request that is granted, and gives more than so many registers. */
function askForMore(fn: Routine, { attribute, bank }: Bank, least: number): Routine {
  const whole = registerBudget(withAttribute(fn, attribute, ALL_REGISTERS))[bank];
  for (let count = 1; count < whole; count++) {
    const asking = withAttribute(fn, attribute, count);
    const granted = registerBudget(asking)[bank];
    if (granted > least && granted < whole) return asking;
  }
  return withAttribute(fn, attribute, ALL_REGISTERS);
}

/** Starts from nothing and adds to the bank that each refusal names, as refusals cost less than an allocation. */
function squeeze(module: Module, original: Routine): Routine {
  let fn = BANKS.reduce((each, bank) => askForMore(each, bank, 0), original);
  for (let tries = 0; ; tries++) {
    const error = refusal(module, fn);
    if (!error) return fn;
    if (tries === ALL_REGISTERS) throw error;
    const named = BANKS.filter(({ name }) => name.test(error.message));
    for (const bank of named.length > 0 ? named : BANKS)
      fn = askForMore(fn, bank, registerBudget(fn)[bank.bank]);
  }
}

/** The same MIR, with the budgets as attributes of the IR that it embeds. */
export function withSmallestBudgets(mir: string): string {
  const free = mir.replace(STATED_BUDGET, "");
  const module = amdgpu.parse(free);
  const squeezed = new Map(module.functions.map((fn) => [fn.name, squeeze(module, fn).ir.attributes]));
  return free.replace(DEFINITION, (heading, name: string) => {
    const budgets = BANKS.map(
      ({ attribute }) => `"${attribute}"="${squeezed.get(name)?.[attribute] ?? ALL_REGISTERS}"`,
    );
    return [heading, ...budgets].join(" ");
  });
}
