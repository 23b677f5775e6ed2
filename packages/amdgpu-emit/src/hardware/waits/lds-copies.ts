/** Which accesses to LDS must wait for the copies to LDS that are under way. */
import { amdgpu, type AliasScopes, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import { factTable } from "../facts.ts";

export class LdsCopies {
  /** One copy for each set of alias scopes. They are found when an access first has scopes. */
  private copies: Instruction[] | undefined;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly scopes: AliasScopes,
  ) {}

  /** False if alias scopes set the access apart from every copy of the function. */
  mayReach(access: Instruction): boolean {
    if (!access.memory.at(0)?.annotations.length) return true;
    this.copies ??= this.findCopies();
    return !this.copies.every((copy) => this.scopes.areApart(access, copy));
  }

  private findCopies(): Instruction[] {
    const table = factTable(amdgpu(this.fn));
    const all = this.fn.blocks.flatMap(({ instructions }) =>
      instructions.filter((each) => table.of(each).copiesToLds),
    );
    const scopesOf = ({ memory }: Instruction): string =>
      JSON.stringify(memory.map(({ annotations }) => annotations));
    return [...new Map(all.map((copy) => [scopesOf(copy), copy])).values()];
  }
}
