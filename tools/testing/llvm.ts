/** Finding and running LLVM, which is the tests' oracle and supplies the machine tables. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const MAJOR_VERSION = 22;
const DEBIAN_FOLDER = `/usr/lib/llvm-${MAJOR_VERSION}/bin`;
const MAX_OUTPUT_BYTES = 1 << 30;

let found: string | undefined;

function holdsRightVersion(folder: string): boolean {
  const llc = join(folder, "llc");
  if (!existsSync(llc)) return false;
  return execFileSync(llc, ["--version"], { encoding: "utf8" }).includes(`LLVM version ${MAJOR_VERSION}.`);
}

/** The folder of LLVM's programs: `LLVM_BIN`, or else the first on `PATH`, or else Debian's. */
export function llvmFolder(): string {
  const { LLVM_BIN, PATH = "" } = process.env;
  found ??= (LLVM_BIN ? [LLVM_BIN] : [...PATH.split(delimiter), DEBIAN_FOLDER]).find(holdsRightVersion);
  if (found === undefined) {
    throw new Error(
      `LLVM ${MAJOR_VERSION} was not found. Install it, or set LLVM_BIN to the folder of its llc.`,
    );
  }
  return found;
}

/** Runs one of LLVM's programs and gives what it prints. Throws, with its messages, if it fails or runs past `timeout` milliseconds. */
export function runLlvm(program: string, args: readonly string[], input = "", timeout?: number): string {
  return execFileSync(join(llvmFolder(), program), args, {
    input,
    timeout,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: MAX_OUTPUT_BYTES,
  });
}
