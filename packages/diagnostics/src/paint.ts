const STYLES = { bold: "1", dim: "2", red: "1;31", green: "1;32", cyan: "36" } as const;

/** Wraps text in a terminal's escape sequences for a style. */
export function paint(style: keyof typeof STYLES, text: string): string {
  return `\x1b[${STYLES[style]}m${text}\x1b[0m`;
}
