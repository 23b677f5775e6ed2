import { withOutline, type Bitcode, type IrInput } from "@wavesmith/llvm-ir";
import type { CompileResult } from "./options.ts";

/** Compiles an input's text, or its outline. Output is made on demand, so its errors too must be placed if the input is bitcode. */
export function compileInput<Result extends CompileResult>(
  input: IrInput,
  compileText: (text: string, bitcode: Bitcode | undefined) => Result,
): Result {
  return withOutline(input, (text, bitcode) => {
    const result = compileText(text, bitcode);
    if (!bitcode) return result;
    const { guard } = bitcode;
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

function* guardEach(chunks: Iterable<string>, guard: Bitcode["guard"]): Generator<string> {
  const iterator = chunks[Symbol.iterator]();
  const next = (): IteratorResult<string> => guard(() => iterator.next());
  for (let step = next(); step.done !== true; step = next()) yield step.value;
}
