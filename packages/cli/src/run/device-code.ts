/** From a file to the code objects that it holds for one CPU. */
import {
  loadCodeObject,
  unbundle,
  type CodeObject,
  type Decompress,
  type DeviceCode,
} from "@wavesmith/amdgpu-emulator";
import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { isBitcode } from "@wavesmith/llvm-ir";
import { createRequire } from "node:module";

/** A code object for each translation unit. One that cannot be loaded does not keep the others from running. */
export type Units = readonly (CodeObject | CompileError)[];

type Inflate = (compressed: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

export function loadUnits(file: Uint8Array, cpu: string | undefined): Units {
  const codes = unbundle(file, decompress);
  if (!codes) {
    const code = loadCodeObject(file);
    chooseTarget([code.cpu], cpu?.split(":")[0]);
    return [code];
  }
  if (codes.length === 0) throw invalid({ message: "the file holds no code for an AMD GPU" });
  const chosen = chooseTarget([...new Set(codes.map(({ target }) => target))], cpu);
  return codes.filter(({ target }) => target === chosen).map(loadUnit);
}

/** A target is a CPU and perhaps features, such as `gfx90a:xnack+`. They may be left out where that is clear. */
function chooseTarget(targets: readonly string[], wanted: string | undefined): string {
  if (wanted !== undefined && targets.includes(wanted)) return wanted;
  const fitting = targets.filter((target) => wanted === undefined || target.split(":")[0] === wanted);
  if (fitting.length === 1) return fitting[0];
  if (fitting.length === 0 && wanted !== undefined)
    throw invalid({
      message: `the file holds no code for '${wanted}'`,
      hint: `it has code for: ${targets.join(" ")}`,
    });
  throw invalid({
    message: "the file holds code for several CPUs",
    hint: `pick one with --cpu: ${fitting.join(" ")}`,
  });
}

function loadUnit({ bytes }: DeviceCode): CodeObject | CompileError {
  if (isBitcode(bytes)) {
    return invalid({
      message: "the device code is still bitcode, as -fgpu-rdc leaves it in an object",
      hint: "link the program, and run the executable or the shared library",
    });
  }
  try {
    return loadCodeObject(bytes);
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

const decompress: Decompress = (method, compressed, size) => {
  // Loaded only here, since it brings all of Node's streams with it.
  const zlib = createRequire(process.execPath)("node:zlib") as {
    inflateSync: Inflate;
    zstdDecompressSync?: Inflate;
  };
  const inflate = method === "zlib" ? zlib.inflateSync : zlib.zstdDecompressSync;
  if (!inflate) {
    throw unsupported({
      message: `the device code is compressed with zstd, which Node ${process.versions.node} cannot read`,
      hint: "use Node 22.15 or later, or build with --no-offload-compress",
    });
  }
  try {
    return inflate(compressed, { maxOutputLength: size });
  } catch {
    return undefined;
  }
};
