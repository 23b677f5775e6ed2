/** Measurements, kept one to a file, so that runs of different parts add up to one report. */
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Cpu } from "./cpus.ts";
import type { Code } from "./measure/assembly.ts";
import { Failure, writeWhole, type Usage } from "./process.ts";

export const STAGES = ["allocate", "compile"] as const;
export type Stage = (typeof STAGES)[number];

interface OfModule {
  readonly stage: Stage;
  readonly cpu: Cpu;
  readonly name: string;
}

export type Measurement =
  | (OfModule & { readonly kind: "code"; readonly ours: Code; readonly theirs: Code })
  | (OfModule & { readonly kind: "time"; readonly ours: Usage; readonly theirs: Usage })
  | {
      readonly kind: "batch";
      readonly cpu: Cpu;
      readonly jobs: number;
      readonly names: string[];
      readonly ours: Usage;
    }
  | {
      readonly kind: "builds";
      readonly cpu: Cpu;
      readonly names: string[];
      readonly seconds: Readonly<Record<"llc" | "lone" | "build" | "running" | "streams", number>>;
      /** Of the running server, at the end. */
      readonly mebibytes: number;
      readonly cpuSeconds: number;
    }
  | {
      readonly kind: "launcher";
      readonly cpu: Cpu;
      readonly files: number;
      readonly seconds: Readonly<Record<"clang" | "lone" | "build", number>>;
    }
  | { readonly kind: "startup"; readonly seconds: Readonly<Record<"ours" | "node" | "llc", number>> }
  | { readonly kind: "growth"; readonly shape: string; readonly runs: readonly (Usage & { size: number })[] }
  | { readonly kind: "failure"; readonly message: string };

export interface Setting {
  /** A hash of the command that was measured. */
  readonly build: string;
  readonly machine: string;
}

export type Result = Measurement & Setting & { readonly key: string };

export function ofKind<Kind extends Result["kind"]>(
  results: readonly Result[],
  kind: Kind,
): Extract<Result, { kind: Kind }>[] {
  return results.filter((each): each is Extract<Result, { kind: Kind }> => each.kind === kind);
}

export class Results {
  failures = 0;
  private readonly kept: ReadonlySet<string>;

  /** With `resume`, what this build has already given is not measured again. */
  constructor(
    private readonly folder: string,
    private readonly setting: Setting,
    resume: boolean,
  ) {
    mkdirSync(folder, { recursive: true });
    const earlier = resume ? this.all() : [];
    const good = earlier.filter(({ kind, build }) => kind !== "failure" && build === setting.build);
    this.kept = new Set(good.map(({ key }) => key));
  }

  isKept(key: string): boolean {
    return this.kept.has(key);
  }

  /** Takes a measurement in place of any earlier one. A failure is a result too, which the report lists. */
  take(key: string, measure: () => Measurement): void {
    if (this.isKept(key)) return;
    const measurement = attempt(measure);
    if (measurement.kind === "failure") this.failures++;
    console.log(measurement.kind === "failure" ? `FAILED ${key}: ${measurement.message}` : key);
    const file = join(this.folder, `${key.replace(/[^\w-]/g, ".")}.json`);
    writeWhole(file, JSON.stringify({ key, ...this.setting, ...measurement }), "utf8");
  }

  all(): Result[] {
    return this.files().map((file) => JSON.parse(readFileSync(file, "utf8")) as Result);
  }

  clear(): void {
    for (const file of this.files()) rmSync(file);
  }

  private files(): string[] {
    const names = readdirSync(this.folder).filter((name) => name.endsWith(".json"));
    return names.sort().map((name) => join(this.folder, name));
  }
}

function attempt(measure: () => Measurement): Measurement {
  try {
    return measure();
  } catch (error) {
    if (error instanceof Failure) return { kind: "failure", message: error.message };
    throw error;
  }
}
