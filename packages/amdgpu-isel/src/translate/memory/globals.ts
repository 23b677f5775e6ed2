/** The addresses of functions, variables and aliases. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { IrSymbol } from "@wavesmith/llvm-ir";
import type { Operand } from "@wavesmith/mir-core";
import { INVARIANT } from "../../abi/memory.ts";
import type { Access, Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Context } from "../context.ts";

const MAX_ALIAS_CHAIN = 64;
const LOADED_SPACES: readonly number[] = [
  AddressSpace.Flat,
  AddressSpace.Global,
  AddressSpace.Constant,
  AddressSpace.Constant32,
];

const TABLE_ENTRY: Access = {
  addressSpace: AddressSpace.Constant,
  bytes: 8,
  alignment: 8,
  flags: INVARIANT,
  pointer: { kind: "area", area: "got" },
};

export function globalAddress(context: Context, name: string): Node {
  const { build, module } = context;
  const symbol = module.ir.symbols.get(name);
  if (!symbol || (symbol.kind === "function" && name.startsWith("llvm.")))
    throw context.invalid(`the intrinsic @${name} can only be called`);
  if (symbol.addressSpace === AddressSpace.Local) return localAddress(context, symbol);
  if (!LOADED_SPACES.includes(symbol.addressSpace))
    throw context.unsupported(`the global @${name} in address space ${symbol.addressSpace}`);
  if (symbol.kind === "ifunc" || (symbol.kind === "variable" && symbol.isThreadLocal)) {
    throw context.unsupported(`@${name}, whose address is chosen as the program runs`);
  }
  // A weak symbol may be null, which is at no fixed distance from the code.
  const isNear = symbol.isDsoLocal && symbol.linkage !== "extern_weak";
  const relocation = isNear ? "amdgpu-rel32" : "amdgpu-gotprel32";
  const half = (which: string): Operand => ({
    kind: "global",
    name,
    offset: 0,
    targetFlags: [`${relocation}-${which}`],
  });
  const relative = build.machine("SI_PC_ADD_REL_OFFSET", [half("lo"), half("hi")], { effect: "none" });
  const address = isNear ? relative : build.load(relative, TABLE_ENTRY);
  return context.layout.pointerBits(symbol.addressSpace) === DWORD ? build.part(address, 0) : address;
}

function localAddress(context: Context, symbol: IrSymbol): Node {
  const { ir, lds } = context.module;
  if (symbol.kind === "variable") return context.build.constant(lds.addressIn(context.fn, symbol));
  let links = 0;
  for (let name = ir.aliases.get(symbol.name); name !== undefined; name = ir.aliases.get(name)) links++;
  if (symbol.kind !== "alias" || links > MAX_ALIAS_CHAIN) throw context.unsupported(`@${symbol.name} in LDS`);
  return context.node(symbol.target);
}
