import styles, { type CSPair } from "ansi-styles";

const { bold, dim, red, green, cyan } = styles;

type Style = "bold" | "dim" | "red" | "green" | "cyan";

const STYLES: Readonly<Record<Style, readonly CSPair[]>> = {
  bold: [bold],
  dim: [dim],
  red: [bold, red],
  green: [bold, green],
  cyan: [cyan],
};

/** Wraps text in a terminal's escape sequences for a style. */
export function paint(style: Style, text: string): string {
  return STYLES[style].reduceRight((inner, { open, close }) => open + inner + close, text);
}
