import type { CheckedBackend } from "@wavesmith/checker";
import { isFramed } from "@wavesmith/mir-core";
import { reservedRegisters } from "./abi.ts";
import { allocateRegisters } from "./allocation.ts";
import { checkModel } from "./check.ts";
import { buildFrame } from "./frame.ts";
import { reportFunction } from "./report.ts";
import { riscvDialect, type RiscvFunctionInfo } from "./target.ts";

/** 64-bit RISC-V: rv64gc with the lp64d calling convention. */
export const riscvBackend: CheckedBackend<RiscvFunctionInfo> = {
  architectures: ["riscv64"],
  dialect: riscvDialect,
  pipeline: {
    passes: [
      { name: "greedy", run: allocateRegisters },
      { name: "prologepilog", run: buildFrame },
    ],
    optionalPasses: [],
    settledAfter: "prologepilog",
  },
  readableAnywhere: reservedRegisters,
  nextPass: (fn) => (isFramed(fn) ? undefined : "greedy"),
  report: ({ functions }) => functions.map(reportFunction),
  checkModel,
};
