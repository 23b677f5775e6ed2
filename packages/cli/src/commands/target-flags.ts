/** The flags with which `compile`, `check` and `explain` are told what the code is for. */
import type { InputOptions, TargetOptions } from "@wavesmith/compiler";
import { invalid, printable } from "@wavesmith/diagnostics";
import type { Arguments, Flag } from "./flags.ts";

export const TARGET_FLAGS: readonly Flag[] = [
  { name: "cpu", value: "CPU", help: "Such as gfx942 or gfx90a:xnack- (default: what the file says)" },
  { name: "triple", value: "TRIPLE", help: "Such as amdgcn-amd-amdhsa (default: what the file says)" },
  { name: "features", value: "+A,-B", isList: true, help: "Added to those that the file gives" },
];

const FP_CONTRACTS = ["fast", "on", "off"] as const;

export const FP_CONTRACT_FLAG: Flag = {
  name: "fp-contract",
  value: "WHEN",
  help: "Fuse products with sums: fast for all, on where the IR allows (default), off not in fmuladd",
};

export function fpContractOf(given: Arguments): InputOptions["fpContract"] {
  const value = given.value(FP_CONTRACT_FLAG.name);
  const choice = FP_CONTRACTS.find((each) => each === value);
  if (value === undefined || choice) return choice;
  throw invalid({ message: `fp-contract takes fast, on or off, not '${printable(value)}'` });
}

export function targetOptions(given: Arguments): TargetOptions {
  return { cpu: given.value("cpu"), triple: given.value("triple"), features: given.value("features") };
}
