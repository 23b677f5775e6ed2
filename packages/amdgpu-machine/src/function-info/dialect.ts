import type { MirDialect, Target, YamlNode } from "@wavesmith/mir-core";
import { AmdgpuTarget, amdgpuTarget } from "../target.ts";
import { delaySyntax } from "./delay-syntax.ts";
import { deriveInfo } from "./derive.ts";
import { statedInfo } from "./fields.ts";
import type { AmdgpuFunctionInfo } from "./function-info.ts";

/** By address space: flat, global, region, local, constant, private, 32-bit constant, and the three of buffers. */
const POINTER_BITS = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];
const DEFAULT_POINTER_BITS = 64;
const MAX_TUPLE_DWORDS = 32;
const ASSEMBLY_REGISTER = /^([vsa])(?:(\d+)(?:\.([lh]))?|\[(\d+):(\d+)\])$/;

/** How `parseMir` and `printMir` read and write AMDGPU's MIR. */
export const amdgpuDialect: MirDialect<AmdgpuFunctionInfo> = {
  target: amdgpuTarget,
  functionInfo: {
    read(given, context) {
      const empty: YamlNode = { kind: "mapping", entries: [], start: 0 };
      return deriveInfo({ ...context.fn, info: statedInfo.read(given ?? empty, context) });
    },
    write: statedInfo.write,
  },
  pointerBits: (addressSpace) => POINTER_BITS.at(addressSpace) ?? DEFAULT_POINTER_BITS,
  immediates: new Map([["S_DELAY_ALU", delaySyntax]]),
  // In wave32, llc prints `implicit $vcc_lo`, but reads only `implicit $vcc`, which it takes to mean the same.
  implicitAlias: (target: Target) =>
    target instanceof AmdgpuTarget && target.waveSize === 32
      ? { written: target.register("vcc"), meant: target.vcc }
      : undefined,
  registerFromAssembly,
};

function registerFromAssembly(name: string): string | undefined {
  const match = ASSEMBLY_REGISTER.exec(name);
  if (!match) return undefined;
  const [, bank, only, half, first, last] = match;
  if (only) return `${bank}gpr${only}${half ? (half === "l" ? "_lo16" : "_hi16") : ""}`;
  const length = Math.min(Number(last) - Number(first) + 1, MAX_TUPLE_DWORDS + 1);
  return Array.from({ length }, (_, index) => `${bank}gpr${Number(first) + index}`).join("_");
}
