/**
 * What `!alias.scope` and `!noalias` promise. Two accesses are apart if, in some domain, one of them is in some
 * scopes and the other names all of those as `noalias`.
 */
import type { IrMetadata, IrModule, ParsedModule } from "@wavesmith/llvm-ir";
import type { Instruction, MachineModule, MemoryOperand } from "@wavesmith/mir-core";
import { wholeIr } from "../whole-ir.ts";

const known = new WeakMap<IrModule, AliasScopes>();

export function aliasScopesOf(module: MachineModule): AliasScopes {
  let scopes = known.get(module.ir);
  if (!scopes) known.set(module.ir, (scopes = new AliasScopes(module)));
  return scopes;
}

export class AliasScopes {
  /** Parsed only when some access has scopes. */
  private ir: ParsedModule | undefined;
  /** By a list of scopes, then by a list of those that are excluded. */
  private readonly answers = new Map<string, Map<string, boolean>>();

  constructor(private readonly module: MachineModule) {}

  /** Whether the scopes promise that two instructions touch different bytes. */
  areApart({ memory: ours }: Instruction, { memory: theirs }: Instruction): boolean {
    if (ours.length === 0 || theirs.length === 0 || ours[0].annotations.length === 0) return false;
    return ours.every((a) => theirs.every((b) => this.excludes(a, b) || this.excludes(b, a)));
  }

  private excludes(access: MemoryOperand, other: MemoryOperand): boolean {
    const excluded = access.annotations.find(({ name }) => name === "noalias")?.node;
    const scopes = other.annotations.find(({ name }) => name === "alias.scope")?.node;
    if (excluded === undefined || scopes === undefined) return false;
    let answers = this.answers.get(scopes);
    if (!answers) this.answers.set(scopes, (answers = new Map<string, boolean>()));
    let answer = answers.get(excluded);
    if (answer === undefined)
      answers.set(excluded, (answer = coversDomain(this.listOf(excluded), this.listOf(scopes))));
    return answer;
  }

  private listOf(reference: string): readonly IrMetadata[] {
    this.ir ??= wholeIr(this.module);
    return this.ir.metadataNode(Number(reference.slice(1)))?.operands ?? [];
  }
}

function coversDomain(excluded: readonly IrMetadata[], scopes: readonly IrMetadata[]): boolean {
  const named = new Set(excluded.map(numberOf));
  const uncovered = new Set(scopes.filter((each) => !named.has(numberOf(each) ?? NaN)).map(domainOf));
  return scopes.map(domainOf).some((domain) => domain !== undefined && !uncovered.has(domain));
}

function domainOf(scope: IrMetadata): number | undefined {
  return scope?.kind === "node" ? numberOf(scope.operands[1]) : undefined;
}

function numberOf(node: IrMetadata | undefined): number | undefined {
  return node?.kind === "node" ? node.id : undefined;
}
