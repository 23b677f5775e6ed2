import styles from "ansi-styles";

const { bold, dim, red, green, cyan } = styles;
const STYLES = { bold: [bold], dim: [dim], red: [bold, red], green: [bold, green], cyan: [cyan] };

/** Wraps text in a terminal's escape sequences for a style. */
export function paint(style: keyof typeof STYLES, text: string): string {
  return STYLES[style].reduceRight((inner, { open, close }) => open + inner + close, text);
}
