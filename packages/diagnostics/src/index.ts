export { CompileError, invalid, unsupported } from "./diagnostic.ts";
export type { Diagnostic, ErrorKind, Location } from "./diagnostic.ts";
