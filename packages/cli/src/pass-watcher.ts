import type { CompileOptions, Compiler } from "@wavesmith/compiler";
import { printable } from "@wavesmith/diagnostics";
import { readIrModule } from "@wavesmith/llvm-ir";
import type { MachineFunction, PassEvent, Timer } from "@wavesmith/mir-core";
import { STDERR, writeStream } from "./files.ts";
import type { Arguments } from "./flags.ts";

const TIME_COLUMN_WIDTH = 10;

/** Serves `-time-passes` and `-print-after-all`. */
export class PassWatcher {
  private readonly milliseconds = new Map<string, number>();
  private readonly start: number | undefined;

  constructor(
    private readonly compiler: Compiler,
    private readonly given: Arguments,
  ) {
    this.start = given.has("time-passes") ? performance.now() : undefined;
  }

  readonly timer: Timer = (step, work) => {
    if (this.start === undefined) return work();
    const start = performance.now();
    const result = work();
    this.count(step, performance.now() - start);
    return result;
  };

  options(): CompileOptions {
    return {
      timer: this.timer,
      clock: this.start === undefined ? undefined : () => performance.now(),
      afterPass: ({ label, after, elapsed }: PassEvent) => {
        this.count(label, elapsed);
        if (this.given.has("print-after-all")) this.dump(label, after);
      },
    };
  }

  finish(): void {
    if (this.start === undefined) return;
    const total = performance.now() - this.start;
    const inPasses = [...this.milliseconds.values()].reduce((sum, each) => sum + each, 0);
    const rows = new Map(this.milliseconds).set("(other)", total - inPasses).set("total", total);
    const lines = [...rows].map(
      ([label, time]) => `${time.toFixed(1).padStart(TIME_COLUMN_WIDTH)} ms  ${label}\n`,
    );
    writeStream(STDERR, lines.join(""));
  }

  private count(label: string, elapsed: number): void {
    this.milliseconds.set(label, (this.milliseconds.get(label) ?? 0) + elapsed);
  }

  private dump(label: string, fn: MachineFunction): void {
    const alone = { irText: undefined, ir: readIrModule(""), functions: [fn] };
    const text = this.compiler.print(alone, { simplify: this.given.has("simplify-mir") });
    writeStream(STDERR, `# *** MIR after ${label}: ${printable(fn.name)} ***\n${text}`);
  }
}
