import { invalid } from "@wavesmith/diagnostics";
import type { Command } from "../commands/command.ts";

/** The launcher's entry in the help. A process that is started for it goes to `main.ts`, and loads no other command. */
export const ccCommand: Command = {
  name: "cc",
  usage: "[FLAGS] COMPILER ARGUMENTS...",
  summary: "Run clang or hipcc, with Wavesmith as the back end for device code",
  examples: [
    "wavesmith cc clang++ -O3 --offload-arch=gfx942 app.hip -o app",
    "wavesmith cc --no-fallback --report hipcc -c kernels.cpp",
    'cmake -B build -DCMAKE_HIP_COMPILER_LAUNCHER="wavesmith;cc"',
    'cmake -B build -DCMAKE_PROJECT_INCLUDE="$(wavesmith cc --cmake)"',
  ],
  dashes: "--",
  flags: [
    {
      name: "no-fallback",
      help: "Fail rather than leave device code to LLVM (or set WAVESMITH_FALLBACK=off)",
    },
    { name: "report", help: "Print a line for each function, as compile does" },
    { name: "check", help: "Prove the allocation and the frames; what is not proved counts as refused" },
    { name: "covers-link", help: "Say that the link runs through this command too, as -fgpu-rdc needs" },
    { name: "cmake", help: "Print the path of a CMake file that sends compiles and links here" },
  ],
  run() {
    throw invalid({ message: "'cc' needs a process of its own" });
  },
};
