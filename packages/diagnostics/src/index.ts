export { demangle, matchesSymbol, readableNames, type DemangleOptions } from "./demangle/demangle.ts";
export { CompileError, invalid, unsupported } from "./diagnostic.ts";
export type { Diagnostic, ErrorKind, Location } from "./diagnostic.ts";
export { paint } from "./paint.ts";
export { Refusals } from "./refusals.ts";
export { printable, renderError, type Source } from "./render.ts";
export { didYouMean } from "./suggest.ts";
export { plainText } from "./text.ts";
