import { withText, type Guard } from "@wavesmith/llvm-ir";
import type { CompileResult } from "./options.ts";

/** Compiles an input's text. Machine code is made on demand, so its errors too must be placed if the input is bitcode. */
export function compileInput<Result extends CompileResult>(
  input: string | Uint8Array,
  compileText: (text: string) => Result,
): Result {
  return withText(input, (text, guard) => {
    const result = compileText(text);
    return {
      ...result,
      finalModule: () => guard(() => result.finalModule()),
      assembly: () => guard(() => result.assembly()),
      assemblyChunks: () =>
        guardEach(
          guard(() => result.assemblyChunks()),
          guard,
        ),
      object: () => guard(() => result.object()),
      codeObject: () => guard(() => result.codeObject()),
    };
  });
}

function* guardEach(chunks: Iterable<string>, guard: Guard): Generator<string> {
  const iterator = chunks[Symbol.iterator]();
  const next = (): IteratorResult<string> => guard(() => iterator.next());
  for (let step = next(); step.done !== true; step = next()) yield step.value;
}
