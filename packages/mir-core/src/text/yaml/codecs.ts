/** What a target needs to describe its `machineFunctionInfo`. */
export {
  badNode,
  convert,
  emptyIfAbsent,
  ifPresent,
  list,
  optional,
  optionalFor,
  record,
  type Codec,
  type Field,
  type Fields,
} from "./codec.ts";
export { alignment, boolean, count, flag, frameIndex, offset, register, size, unsigned } from "./scalars.ts";
