import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished, vi } from "vitest";
import { main } from "../src/main.ts";

/** A scratch folder for a test file, and the command with what it prints. The folder's name is left out of that. */
export function inProcess() {
  const folder = fs.mkdtempSync(join(tmpdir(), "wavesmith-"));
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  function file(name: string, text: string | Uint8Array) {
    fs.writeFileSync(join(folder, name), text);
    return join(folder, name);
  }

  function wavesmith(...args: string[]) {
    const streams = ["", "", ""];
    const write = fs.writeSync;
    const spy = vi.spyOn(fs, "writeSync").mockImplementation(((
      descriptor: number,
      bytes: Buffer,
      from: number,
    ) => {
      if (descriptor > 2) return write(descriptor, bytes, from);
      streams[descriptor] += bytes.toString().replaceAll(`${folder}/`, "");
      return bytes.length;
    }) as typeof fs.writeSync);
    onTestFinished(() => spy.mockRestore());
    const status = main(args);
    spy.mockRestore();
    return { status, stdout: streams[1], stderr: streams[2] };
  }

  return { folder, file, wavesmith };
}
