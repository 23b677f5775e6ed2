/** The immediate by which `S_GETREG` and `S_SETREG` name a field of a hardware register. */
export function hardwareField({
  register,
  offset,
  bits,
}: Record<"register" | "offset" | "bits", number>): number {
  return ((register | (offset << 6) | ((bits - 1) << 11)) << 16) >> 16;
}
