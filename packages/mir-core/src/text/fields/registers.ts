/** An entry of a function's `registers:` list. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { FunctionScope } from "../parse/scope.ts";
import { emptyIfAbsent, list, optional, record, required, type Codec } from "../yaml/codec.ts";
import { oneOf, string } from "../yaml/scalars.ts";
import { anyRegister, id, type ScopedCodec } from "./references.ts";

export interface RegisterEntry {
  readonly id: number;
  readonly class: string;
  readonly "preferred-register": PhysicalRegister | number | undefined;
  readonly flags: readonly string[];
}

const registerFlag: Codec<string> = {
  read: (node, context) => oneOf(context.target.names.virtualRegisterFlags).read(node, context),
  write: string.write,
};

export const registerEntry: ScopedCodec<RegisterEntry> = record<RegisterEntry, FunctionScope>(
  {
    id: required(id),
    class: required(string),
    "preferred-register": emptyIfAbsent(anyRegister),
    flags: optional(list(registerFlag, "flow"), []),
  },
  "flow",
);
