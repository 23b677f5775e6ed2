/** What becomes of the options that `-mllvm` hands to LLVM. Its optimizer still gets them all, but its back end does not run. */
import { say } from "./fallback.ts";

/** These do all their work in the optimizer, or on the host, or repeat what the IR says. */
const OF_OPTIMIZER =
  /inline|unroll|unswitch|vectoriz|^slp-|licm|gvn|instcombine|simplifycfg|sroa|attributor|internalize|^amdgpu-(function-calls|simplify-libcall|use-native|enable-hipstdpar)|^(enable-)?(pgo|memprof|profile)|^amdhsa-code-object-version|^x86-|^aarch64-/;
/** A program may be wrong without these. */
const OF_MEANING =
  /^(amdgpu-(waitcnt-|snop-padding|mfma-padding|assume-|enable-lower-module-lds)|denormal-fp-math|fp-contract|trap-unreachable)/;

const noted = new Set<string>();

const nameOf = (option: string): string => option.replace(/^-+|=.*/gs, "");

/** Gives a reason if the back end must obey one of the options. */
export function refuseLlvmOptions(options: readonly string[]): string | undefined {
  const option = options.find((each) => OF_MEANING.test(nameOf(each)));
  return option === undefined ? undefined : `only LLVM's back end obeys -mllvm ${option}`;
}

/** Names, once, the options that may have been meant to tune the back end. */
export function noteLlvmOptions(options: readonly string[]): void {
  const unheeded = options.filter(
    (each) => each.startsWith("-") && !OF_OPTIMIZER.test(nameOf(each)) && !noted.has(each),
  );
  if (unheeded.length === 0) return;
  for (const each of unheeded) noted.add(each);
  say("note", `only LLVM's optimizer got -mllvm ${unheeded.join(" ")}, since its back end did not run`);
}
