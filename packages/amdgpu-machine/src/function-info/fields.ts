/** How each field of `machineFunctionInfo` is written, what it may hold, and its fixed default. */
import { codecs, type InfoContext, type Target } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import {
  ARGUMENT_NAMES,
  PLACEHOLDERS,
  type AmdgpuFunctionInfo,
  type ArgumentInfo,
  type ArgumentLocation,
  type ArgumentName,
  type FloatMode,
} from "./function-info.ts";

const { badNode, boolean, convert, count, emptyIfAbsent, flag, ifPresent, list, optional, record, register } =
  codecs;

const DEFAULT_CLUSTER_DWORDS = 8;

const CLASS_DESCRIPTIONS = {
  sgpr_32: "an SGPR, such as '$sgpr32'",
  sreg_64: "an aligned pair of SGPRs, such as '$sgpr4_sgpr5'",
  sgpr_128: "four aligned SGPRs, such as '$sgpr0_sgpr1_sgpr2_sgpr3'",
  vgpr_32: "a VGPR, such as '$vgpr31'",
};

type ClassName = keyof typeof CLASS_DESCRIPTIONS;

const ARGUMENT_CLASSES: Readonly<Record<ArgumentName, ClassName>> = {
  privateSegmentBuffer: "sgpr_128",
  dispatchPtr: "sreg_64",
  queuePtr: "sreg_64",
  kernargSegmentPtr: "sreg_64",
  dispatchID: "sreg_64",
  flatScratchInit: "sreg_64",
  privateSegmentSize: "sgpr_32",
  firstKernArgPreloadReg: "sgpr_32",
  workGroupIDX: "sgpr_32",
  workGroupIDY: "sgpr_32",
  workGroupIDZ: "sgpr_32",
  workGroupInfo: "sgpr_32",
  LDSKernelId: "sgpr_32",
  privateSegmentWaveByteOffset: "sgpr_32",
  implicitArgPtr: "sreg_64",
  implicitBufferPtr: "sreg_64",
  workItemIDX: "vgpr_32",
  workItemIDY: "vgpr_32",
  workItemIDZ: "vgpr_32",
};

function registerIn(className: ClassName, placeholder?: string): codecs.Codec<PhysicalRegister> {
  return {
    read(node, context) {
      const found = register.read(node, context);
      if (found.name === placeholder || context.target.registers.registerClass(className)?.has(found))
        return found;
      throw badNode(
        node,
        `$${found.name} is in the wrong register class for this field`,
        `use ${CLASS_DESCRIPTIONS[className]}`,
      );
    },
    write: register.write,
  };
}

function registerOrPlaceholder(className: ClassName, placeholder: string): codecs.Field<PhysicalRegister> {
  return codecs.optionalFor(registerIn(className, placeholder), ({ registers }: Target) => {
    const found = registers.register(placeholder);
    if (!found) throw new Error(`AMDGPU has no register ${placeholder}`);
    return found;
  });
}

function argument(className: ClassName): codecs.Field<ArgumentLocation | undefined> {
  const keys = record<ArgumentLocation>(
    {
      reg: ifPresent(registerIn(className)),
      offset: ifPresent(codecs.unsigned),
      mask: ifPresent(codecs.unsigned),
    },
    "flow",
  );
  return ifPresent(
    convert(
      keys,
      (location, node) => {
        if ((location.reg === undefined) !== (location.offset === undefined)) return location;
        throw badNode(node, "an argument needs either a 'reg' or an 'offset'");
      },
      (location) => location,
    ),
  );
}

const argumentInfo = record<ArgumentInfo>(
  Object.fromEntries(
    ARGUMENT_NAMES.map((name) => [name, argument(ARGUMENT_CLASSES[name])]),
  ) as codecs.Fields<ArgumentInfo>,
);

const enabled = optional(boolean, true);

const mode = record<FloatMode>({
  ieee: enabled,
  "dx10-clamp": enabled,
  "fp32-input-denormals": enabled,
  "fp32-output-denormals": enabled,
  "fp64-fp16-input-denormals": enabled,
  "fp64-fp16-output-denormals": enabled,
});

const DEFAULT_MODE: FloatMode = Object.freeze({
  ieee: true,
  "dx10-clamp": true,
  "fp32-input-denormals": true,
  "fp32-output-denormals": true,
  "fp64-fp16-input-denormals": true,
  "fp64-fp16-output-denormals": true,
});

/** The fields as the text gives them, before anything is worked out from the function. */
export const statedInfo: codecs.Codec<AmdgpuFunctionInfo, InfoContext> = record<
  AmdgpuFunctionInfo,
  InfoContext
>({
  explicitKernArgSize: optional(codecs.size, 0),
  maxKernArgAlign: optional(codecs.alignment, 1, "always"),
  ldsSize: count,
  gdsSize: count,
  dynLDSAlign: optional(codecs.alignment, 1),
  isEntryFunction: flag,
  isChainFunction: flag,
  noSignedZerosFPMath: flag,
  memoryBound: flag,
  waveLimiter: flag,
  hasSpilledSGPRs: flag,
  hasSpilledVGPRs: flag,
  numWaveDispatchSGPRs: count,
  numWaveDispatchVGPRs: count,
  scratchRSrcReg: registerOrPlaceholder("sgpr_128", PLACEHOLDERS.scratchRSrcReg),
  frameOffsetReg: registerOrPlaceholder("sgpr_32", PLACEHOLDERS.frameOffsetReg),
  stackPtrOffsetReg: registerOrPlaceholder("sgpr_32", PLACEHOLDERS.stackPtrOffsetReg),
  bytesInStackArgArea: count,
  returnsVoid: enabled,
  argumentInfo: optional(argumentInfo, {}, "never"),
  psInputAddr: count,
  psInputEnable: count,
  maxMemoryClusterDWords: optional(codecs.unsigned, DEFAULT_CLUSTER_DWORDS),
  mode: optional(mode, DEFAULT_MODE),
  highBitsOf32BitAddress: count,
  occupancy: count,
  spillPhysVGPRs: optional(list(register), [], "never"),
  wwmReservedRegs: optional(list(register), [], "never"),
  scavengeFI: ifPresent(codecs.frameIndex),
  vgprForAGPRCopy: emptyIfAbsent(register),
  sgprForEXECCopy: emptyIfAbsent(register),
  longBranchReservedReg: emptyIfAbsent(register),
  hasInitWholeWave: flag,
  dynamicVGPRBlockSize: count,
  scratchReservedForDynamicVGPRs: count,
  numKernargPreloadSGPRs: count,
  isWholeWaveFunction: flag,
});
