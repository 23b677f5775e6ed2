/** Packs the CPUs, the features and the MIR vocabulary of any target. */
import type { MirNames, PackedProcessors } from "@wavesmith/mir-core";
import { packRow } from "./packing.ts";
import type { RawMachine } from "./reader.ts";

function names(items: readonly { readonly name: string }[]): string[] {
  return items.map(({ name }) => name);
}

export function packProcessors(machine: RawMachine): PackedProcessors {
  const features = names(machine.features);
  const implied = ({ implies }: { readonly implies: readonly string[] }): string =>
    packRow(implies.map((name) => features.indexOf(name)));
  return {
    features,
    implications: machine.features.map(implied),
    cpus: names(machine.cpus),
    cpuFeatures: machine.cpus.map(implied),
  };
}

export function packMirNames(machine: RawMachine): MirNames {
  return {
    indices: names(machine.targetIndices),
    genericBanks: names(machine.genericBanks),
    registerClasses: machine.classes.map(({ spelling }) => spelling).join(" "),
    operandFlags: names([...machine.directOperandFlags, ...machine.bitmaskOperandFlags]),
    memoryFlags: names(machine.memoryFlags),
  };
}
