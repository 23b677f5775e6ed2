/** The limits on what the parser takes. docs/internals/mir.md states them. */

/** The highest number of a virtual register, block, stack object or table entry. */
export const MAX_ID = 2 ** 22 - 1;
export const MAX_OPERANDS = 2 ** 16 - 1;
export const MAX_YAML_DEPTH = 32;
/** The most characters in one number. */
export const MAX_NUMBER_LENGTH = 4096;
/** The widest integer or scalar type. */
export const MAX_TYPE_BITS = 2 ** 23;
/** After this many errors the parser gives up. */
export const MAX_ERRORS = 100;
/** Searching every opcode for a near name is slow, so only this many errors, the first, get one. */
export const MAX_OPCODE_SEARCHES = 5;
