import { compilerFor, type BackendOptions, type CompileOptions, type Compiler } from "@wavesmith/compiler";
import { printable } from "@wavesmith/diagnostics";
import { readIrModule } from "@wavesmith/llvm-ir";
import type { MachineFunction, PassEvent, Timer } from "@wavesmith/mir-core";
import { STDERR, writeStream } from "../io/files.ts";

const TIME_COLUMN_WIDTH = 10;

export interface Watching {
  readonly timesPasses: boolean;
  readonly printsAfterAll: boolean;
}

/** Serves `-time-passes` and `-print-after-all`. It prints as it goes, so it runs only in the command's own process. */
export class PassWatcher {
  private readonly milliseconds = new Map<string, number>();
  private readonly start: number | undefined;
  private readonly compiler: Compiler;

  constructor(
    private readonly watching: Watching,
    text: string,
    private readonly given: CompileOptions & BackendOptions,
  ) {
    this.compiler = compilerFor(text, given);
    this.start = watching.timesPasses ? performance.now() : undefined;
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
        if (this.watching.printsAfterAll) this.dump(label, after);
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
    const text = this.compiler.print(alone, this.given);
    writeStream(STDERR, `# *** MIR after ${label}: ${printable(fn.name)} ***\n${text}`);
  }
}
