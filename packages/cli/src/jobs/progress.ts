import { printable } from "@wavesmith/diagnostics";
import { STDERR, writeStream } from "../io/files.ts";
import { isTerminal, terminalColumns } from "../io/terminal.ts";

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
const ERASE_LINE = "\r\x1b[K";

/** One line on standard error that says how far a run is. It shows only at a terminal, once the run is long. */
export class Progress {
  private due = Date.now() + QUIET_MILLISECONDS;
  private isShown = false;

  /** `describe` is called only when the line is drawn. */
  show(describe: () => string): void {
    if (Date.now() < this.due) return;
    if (!isTerminal(STDERR)) {
      this.due = Infinity;
      return;
    }
    // A line that wraps cannot be erased.
    writeStream(STDERR, ERASE_LINE + printable(describe()).slice(0, terminalColumns() - 1));
    this.isShown = true;
    this.due = Date.now() + REDRAW_MILLISECONDS;
  }

  /** Makes way for other output. */
  erase(): void {
    if (this.isShown) writeStream(STDERR, ERASE_LINE);
    this.isShown = false;
  }
}
