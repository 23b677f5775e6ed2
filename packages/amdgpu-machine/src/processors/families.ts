/** What the CPUs of each family have in common. A family is the one before it, but for what it names. */
import * as addressing from "./addressing.ts";
import * as alu from "./alu.ts";
import * as behaviours from "./behaviour.ts";
import * as caches from "./caches.ts";
import * as units from "./compute-unit.ts";
import * as descriptors from "./descriptor.ts";
import * as counters from "./counters.ts";
import * as encodings from "./encoding.ts";
import * as hazards from "./hazards.ts";
import * as issue from "./issue.ts";
import * as launch from "./launch.ts";
import type { MachineCode, Processor } from "./processor.ts";
import * as files from "./register-files.ts";
import * as timings from "./timing.ts";

export type Family = Omit<Processor, "name" | "elfMachine">;
export type EmittedFamily = Family & { readonly code: MachineCode };

export const GFX6: Family = {
  registerFiles: files.GFX6_FILES,
  computeUnit: units.GFX6_UNIT,
  addressing: addressing.GFX6_ADDRESSING,
  alu: alu.GFX6_ALU,
  timing: timings.GCN_TIMING,
  launch: launch.GFX6_LAUNCH,
  errata: [],
  code: undefined,
};

export const GFX7: Family = {
  ...GFX6,
  computeUnit: units.GFX7_UNIT,
  addressing: addressing.GFX7_ADDRESSING,
};

export const GFX8: Family = {
  ...GFX7,
  registerFiles: files.GFX8_FILES,
  addressing: addressing.GFX8_ADDRESSING,
  launch: launch.GFX8_LAUNCH,
};

/** Vega. */
export const GFX9: EmittedFamily = {
  registerFiles: files.GFX8_FILES,
  computeUnit: units.GFX7_UNIT,
  addressing: addressing.GFX9_ADDRESSING,
  alu: alu.GFX9_ALU,
  timing: timings.GCN_TIMING,
  launch: launch.GFX9_LAUNCH,
  errata: ["negative-scratch-offset-bug", "image-gather4-d16-bug"],
  code: {
    instructions: "gfx900",
    behaviour: behaviours.GFX9_BEHAVIOUR,
    counters: counters.GFX9_COUNTERS,
    caches: caches.gfx9Caches,
    hazards: hazards.GFX9_HAZARDS,
    issue: issue.GFX9_ISSUE,
    encoding: encodings.GFX9_ENCODING,
    descriptor: descriptors.GFX9_DESCRIPTOR,
  },
};

/** MI100. */
export const CDNA1: EmittedFamily = {
  ...GFX9,
  registerFiles: files.CDNA1_FILES,
  timing: timings.CDNA1_TIMING,
  errata: [...GFX9.errata, "mfma-inline-literal-bug"],
  code: {
    ...GFX9.code,
    instructions: "gfx908",
    behaviour: behaviours.CDNA1_BEHAVIOUR,
    hazards: hazards.CDNA1_HAZARDS,
  },
};

/** MI200. */
export const CDNA2: EmittedFamily = {
  ...CDNA1,
  registerFiles: files.CDNA2_FILES,
  computeUnit: units.CDNA2_UNIT,
  timing: timings.CDNA2_TIMING,
  errata: ["negative-scratch-offset-bug"],
  code: {
    ...CDNA1.code,
    instructions: "gfx90a",
    behaviour: behaviours.CDNA2_BEHAVIOUR,
    caches: caches.cdna2Caches,
    hazards: hazards.CDNA2_HAZARDS,
    encoding: encodings.CDNA2_ENCODING,
    descriptor: descriptors.CDNA2_DESCRIPTOR,
  },
};

/** MI300. */
export const CDNA3: EmittedFamily = {
  ...CDNA2,
  addressing: addressing.CDNA3_ADDRESSING,
  alu: alu.CDNA3_ALU,
  timing: timings.CDNA3_TIMING,
  errata: [...CDNA2.errata, "cvt-fp8-vop1-bug"],
  code: {
    ...CDNA2.code,
    instructions: "gfx942",
    behaviour: behaviours.CDNA3_BEHAVIOUR,
    caches: caches.cdna3Caches,
    hazards: hazards.CDNA3_HAZARDS,
    encoding: encodings.CDNA3_ENCODING,
  },
};

/** MI350. */
export const CDNA4: EmittedFamily = {
  ...CDNA3,
  computeUnit: units.CDNA4_UNIT,
  timing: timings.CDNA4_TIMING,
  errata: CDNA2.errata,
  code: {
    ...CDNA3.code,
    instructions: "gfx950",
    behaviour: behaviours.CDNA4_BEHAVIOUR,
    hazards: hazards.CDNA4_HAZARDS,
  },
};

/** RX 5000. */
export const RDNA1: EmittedFamily = {
  registerFiles: files.RDNA1_FILES,
  computeUnit: units.RDNA1_UNIT,
  addressing: addressing.RDNA1_ADDRESSING,
  alu: alu.RDNA1_ALU,
  timing: timings.RDNA1_TIMING,
  launch: launch.RDNA_LAUNCH,
  errata: [
    "flat-segment-offset-bug",
    "inst-fwd-prefetch-bug",
    "lds-branch-vmem-war-hazard",
    "lds-misaligned-bug",
    "negative-unaligned-scratch-offset-bug",
    "nsa-clause-bug",
    "nsa-to-vmem-bug",
    "offset-3f-bug",
    "smem-to-vector-write-hazard",
    "vcmpx-exec-war-hazard",
    "vcmpx-permlane-hazard",
    "vmem-to-scalar-write-hazard",
  ],
  code: {
    instructions: "gfx1010",
    behaviour: behaviours.RDNA1_BEHAVIOUR,
    counters: counters.RDNA1_COUNTERS,
    caches: caches.rdna1Caches,
    hazards: hazards.RDNA1_HAZARDS,
    issue: issue.RDNA1_ISSUE,
    encoding: encodings.RDNA1_ENCODING,
    descriptor: descriptors.RDNA1_DESCRIPTOR,
  },
};

/** RX 6000. */
export const RDNA2: EmittedFamily = {
  ...RDNA1,
  registerFiles: files.RDNA2_FILES,
  computeUnit: units.RDNA2_UNIT,
  addressing: addressing.RDNA2_ADDRESSING,
  alu: alu.RDNA2_ALU,
  errata: [],
  code: {
    ...RDNA1.code,
    instructions: "gfx1030",
    encoding: encodings.RDNA2_ENCODING,
  },
};

/** RX 7000. */
export const RDNA3: EmittedFamily = {
  ...RDNA2,
  registerFiles: files.RDNA3_FILES,
  addressing: addressing.RDNA3_ADDRESSING,
  timing: timings.RDNA3_TIMING,
  errata: [
    "mad-intra-fwd-bug",
    "msaa-load-dst-sel-bug",
    "priv-enabled-trap2-nop-bug",
    "valu-trans-use-hazard",
    "vcmpx-permlane-hazard",
  ],
  code: {
    ...RDNA2.code,
    instructions: "gfx1100",
    behaviour: behaviours.RDNA3_BEHAVIOUR,
    counters: counters.RDNA3_COUNTERS,
    caches: caches.rdna3Caches,
    hazards: hazards.RDNA3_HAZARDS,
    issue: issue.RDNA3_ISSUE,
    encoding: encodings.RDNA3_ENCODING,
    descriptor: descriptors.RDNA3_DESCRIPTOR,
  },
};

/** The Strix and Krackan APUs. */
export const RDNA3_5: EmittedFamily = {
  ...RDNA3,
  errata: ["vcmpx-permlane-hazard"],
  code: {
    ...RDNA3.code,
    instructions: "gfx1150",
    encoding: encodings.RDNA3_5_ENCODING,
  },
};

/** RX 9000. */
export const RDNA4: EmittedFamily = {
  ...RDNA3_5,
  addressing: addressing.RDNA4_ADDRESSING,
  alu: alu.RDNA4_ALU,
  timing: timings.RDNA4_TIMING,
  code: {
    ...RDNA3_5.code,
    instructions: "gfx1200",
    behaviour: behaviours.RDNA4_BEHAVIOUR,
    counters: counters.RDNA4_COUNTERS,
    caches: caches.rdna4Caches,
    hazards: hazards.RDNA4_HAZARDS,
    encoding: encodings.RDNA4_ENCODING,
    descriptor: descriptors.RDNA4_DESCRIPTOR,
  },
};

export const GFX1250: Family = {
  ...RDNA4,
  registerFiles: files.RDNA2_FILES,
  computeUnit: units.GFX1250_UNIT,
  alu: alu.GFX1250_ALU,
  code: undefined,
};
