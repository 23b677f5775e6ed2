import { parseIrModule, type IrModule, type ParsedModule } from "@wavesmith/llvm-ir";
import type { MachineModule } from "@wavesmith/mir-core";
import { AMDGPU_DATA_LAYOUT } from "./abi/data-layout.ts";

/** A module that was read from MIR has only a summary of its IR. */
export function wholeIr({ ir, irText = "", irLine }: MachineModule): ParsedModule {
  return isParsed(ir) ? ir : parseIrModule(irText, { firstLine: irLine, dataLayout: AMDGPU_DATA_LAYOUT });
}

function isParsed(ir: IrModule): ir is ParsedModule {
  return "symbols" in ir;
}
