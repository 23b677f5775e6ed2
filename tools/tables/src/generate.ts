/** Rewrites the committed machine tables from the installed LLVM. */
import { writeFileSync } from "node:fs";
import { amdgpuTables } from "./amdgpu/tables.ts";
import { riscvTables } from "./riscv/tables.ts";

const ROOT = new URL("../../../", import.meta.url);

for (const [path, text] of [...amdgpuTables(), ...riscvTables()]) {
  writeFileSync(new URL(path, ROOT), text);
  console.log(`${path}: ${text.length} bytes`);
}
