import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { llvmFolder } from "../../../../tools/testing/llvm.ts";

/** For each line, its bytes in hex, or else llvm-mc's complaint. */
export function assembleWithLlvm({ cpu, waveSize }, lines, features = "") {
  const flags = [
    "-triple=amdgcn-amd-amdhsa",
    `-mcpu=${cpu}`,
    `-mattr=+wavefrontsize${waveSize}${features}`,
    "-show-encoding",
  ];
  const options = { input: lines.join("\n"), encoding: "utf8", maxBuffer: 1 << 28 };
  const { stdout, stderr } = spawnSync(join(llvmFolder(), "llvm-mc"), flags, options);
  const errors = new Map(
    [...stderr.matchAll(/<stdin>:(\d+):\d+: (error: .*)/g)].map(([, line, text]) => [line - 1, text]),
  );
  const encodings = [...stdout.matchAll(/encoding: \[(.*)\]/g)].map(([, bytes]) =>
    bytes.replace(/0x|,/g, ""),
  );
  let next = 0;
  return lines.map((_, index) => errors.get(index) ?? encodings[next++]);
}
