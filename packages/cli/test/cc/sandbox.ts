import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { bundleCommand } from "../../../../tools/bundle/bundle.ts";
import { llvmFolder } from "../../../../tools/testing/llvm.ts";

/** The built command and LLVM on `PATH`, in a folder whose name needs quoting. No test may leave a temporary file. */
export function sandbox() {
  const root = fs.mkdtempSync(join(tmpdir(), "ws-"));
  const folder = join(root, "it's here");
  const [bin, temporary] = [join(root, "bin"), join(folder, "tmp")];
  const env = {
    ...process.env,
    PATH: [bin, llvmFolder(), process.env.PATH].join(delimiter),
    TMPDIR: temporary,
    XDG_RUNTIME_DIR: root,
    NO_COLOR: undefined,
    FORCE_COLOR: undefined,
  };

  beforeAll(async () => {
    await bundleCommand(join(root, "the command"));
    fs.cpSync(import.meta.dirname, folder, { recursive: true });
    for (const each of [bin, temporary]) fs.mkdirSync(each);
    fs.symlinkSync(join(root, "the command/wavesmith.js"), join(bin, "wavesmith"));
  });
  afterEach(() => expect(fs.readdirSync(temporary)).toEqual([]));
  afterAll(() => fs.rmSync(root, { recursive: true }));

  function shell(line: string) {
    const { status, signal, stdout, stderr } = spawnSync("sh", ["-c", line], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    return { status: status ?? signal, stdout, stderr };
  }

  /** Gives all that the line prints. */
  function succeed(line: string) {
    const { status, stdout, stderr } = shell(line);
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout + stderr;
  }

  const path = (name: string) => join(folder, name);
  const write = (name: string, text: string, mode?: number) => fs.writeFileSync(path(name), text, { mode });
  const read = (name: string) => fs.readFileSync(path(name), "latin1");
  return { folder, env, shell, succeed, path, write, read };
}
