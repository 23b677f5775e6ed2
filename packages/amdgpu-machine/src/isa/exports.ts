/** An export's `en` is not spelled out: a source that it leaves out is written `off`. */
import type { MachineOperand } from "./model.ts";

/** The indices of an export's operands. */
const ExportOperand = { FirstSource: 1, Compressed: 6, Enabled: 7 } as const;
const SOURCES = [0, 1, 2, 3];

/** Drops the sources that `en` leaves out. A compressed export has two sources, each of two channels. */
export function withoutDisabledSources(operands: readonly MachineOperand[]): MachineOperand[] {
  const enabled = Number(operands[ExportOperand.Enabled]);
  const result = [...operands];
  for (const source of SOURCES) {
    const channels = operands[ExportOperand.Compressed] ? 0b11 << (2 * source) : 1 << source;
    if (!(enabled & channels)) result[ExportOperand.FirstSource + source] = undefined;
  }
  return result;
}

/** The operands with a source for each channel, as the text has them. */
export function byChannel(operands: readonly MachineOperand[]): readonly MachineOperand[] {
  if (!operands[ExportOperand.Compressed]) return operands;
  const channels = SOURCES.map((channel) => operands[ExportOperand.FirstSource + (channel >> 1)]);
  return operands.toSpliced(ExportOperand.FirstSource, SOURCES.length, ...channels);
}

/** The inverse of `byChannel`, which also works out `en`. */
export function bySource(operands: readonly MachineOperand[]): MachineOperand[] {
  const isCompressed = Boolean(operands[ExportOperand.Compressed]);
  const sources = SOURCES.map((source) =>
    isCompressed && source > 1
      ? undefined
      : operands[ExportOperand.FirstSource + (isCompressed ? 2 * source : source)],
  );
  const enabled = SOURCES.filter((channel) => sources[isCompressed ? channel >> 1 : channel] !== undefined);
  const mask = enabled.reduce((bits, channel) => bits | (1 << channel), 0);
  return operands
    .toSpliced(ExportOperand.FirstSource, SOURCES.length, ...sources)
    .with(ExportOperand.Enabled, mask);
}
