/** Tells from a command line alone whether it is worth asking the compiler for its steps. */
import { basename } from "node:path";
import { withoutCaches } from "./caches.ts";
import type { Step } from "./workshop.ts";

/** Unlike hipcc or a script, these add no device code of their own accord. A target and a version may be in the name. */
const PLAIN_COMPILERS =
  /^(?!.*(amdgcn|hip))(.*-)?((amd)?clang(\+\+)?|gcc|g\+\+|cc|c\+\+|gfortran)(-[\d.]+)?$/;
/** CMake sends these through a link's launcher. */
const OTHER_TOOLS = /^(.*-)?(ar|ranlib|ld(\.\w+)?|lld|strip|objcopy|cmake)(-[\d.]+)?$/;

const DEVICE_FLAG =
  /^(--?offload-|--cuda-gpu-arch|--amdgpu-target|--hip-link|--hipstdpar|-fgpu-rdc|-fopenmp-targets|-x(hip|cu)|--language=(hip|cu)|--config)/;
const DEVICE_WORD = /^(hip|cuda)(-cpp-output)?$|\.(hip|hipi|cu)$|^(--target=)?amdgcn|(^|\/)hipcc$/;
/** With these, a compiler only answers. */
const QUESTION =
  /^(-###|--version|--?help.*|--?print-(?!ivar|rocm).*|-dump(full)?version|-dumpmachine|-ccc-print-.*)$/;
/** The word after one of these is for another tool, as in `-mllvm -print-after-all`. */
const FORWARDING_FLAG = /^-(mllvm$|X)/;

/** Takes a command with its response files expanded. */
export function mayHaveDeviceCode(command: Step): boolean {
  const program = basename(withoutCaches(command)[0]);
  const asks = command.some((word, at) => QUESTION.test(word) && !FORWARDING_FLAG.test(command[at - 1]));
  if (asks || OTHER_TOOLS.test(program)) return false;
  return !PLAIN_COMPILERS.test(program) || showsDeviceCode(command) || "CCC_OVERRIDE_OPTIONS" in process.env;
}

export function showsDeviceCode(command: Step): boolean {
  return command.some((word) => DEVICE_FLAG.test(word) || DEVICE_WORD.test(word));
}
