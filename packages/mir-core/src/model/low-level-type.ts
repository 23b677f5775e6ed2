/** GlobalISel's idea of a type, such as `s32`, `p1` or `<2 x s16>`. Memory operands use it for their size. */
export interface LowLevelType {
  /** The width of the value, or of one element of a vector. */
  readonly bits: number;
  /** Set if the value, or each element, is a pointer. */
  readonly addressSpace: number | undefined;
  /** `undefined` unless it is a vector. */
  readonly elements: number | undefined;
  /** Whether `elements` is multiplied by `vscale`. */
  readonly scalable: boolean;
}

const BYTE_BITS = 8;

function scalarType(bits: number): LowLevelType {
  return { bits, addressSpace: undefined, elements: undefined, scalable: false };
}

/** The bytes that a value of the type takes; for a scalable vector, the least that it takes. */
export function byteSize({ bits, elements = 1 }: LowLevelType): number {
  return Math.ceil((bits * elements) / BYTE_BITS);
}

export function byteType(bytes: number): LowLevelType {
  return scalarType(bytes * BYTE_BITS);
}
