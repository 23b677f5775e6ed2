const PLAIN_NAME = /^[A-Za-z_.][\w.$]*$/;
/** Names that the assembler would take for a register or another operand. */
const RESERVED_NAME =
  /^(?:(?:[sva]|acc|ttmp)(?:\d+(?:\.[hl])?)?|(?:vcc|exec|flat_scratch|xnack_mask|tba|tma)(?:_lo|_hi)?|m0|scc|vccz|execz|null|off|pc|abs|neg|sext|lit|lit64|src_\w+|(?:shared|private)_(?:base|limit)|lds_direct|pops_exiting_wave_id)$/;

/** The name of a symbol or a section as a directive or a label spells it. It must have no control character. */
export function quoteSymbol(name: string): string {
  return PLAIN_NAME.test(name) && name !== "." ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** The name of a symbol as an instruction's operand spells it. */
export function quoteOperand(name: string): string {
  return RESERVED_NAME.test(name) ? `"${name}"` : quoteSymbol(name);
}
