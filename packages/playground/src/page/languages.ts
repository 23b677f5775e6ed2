/** Highlighting. No token spans lines, so a language is a table of patterns, of which the first to match wins. */
import { StreamLanguage, type Language } from "@codemirror/language";

/** The style is the name of a tag of `@lezer/highlight`. */
type Rule = readonly [pattern: RegExp, style: string | null];

const STRING: Rule = [/^"[^"]*"?/, "string"];
const NUMBER: Rule = [/^-?(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)\b/i, "number"];
const OTHER_WORD: Rule = [/^[\w.]+/, null];

function oneOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})(?![\\w.-])`);
}

const IR_KEYWORDS = `define declare attributes target source_filename global constant type to
  ret br switch unreachable call tail phi select freeze alloca load store fence cmpxchg atomicrmw getelementptr
  f?add f?sub f?mul [fsu]div [fsu]rem fneg shl [al]shr and or xor [fi]cmp
  (?:fp)?trunc (?:fp|[sz])ext fpto[su]i [su]itofp ptrtoint inttoptr bitcast addrspacecast
  (?:extract|insert)(?:element|value) shufflevector`;

/** MIR embeds IR, so one table serves both. */
const IR_AND_MIR: readonly Rule[] = [
  [/^(?:;|#(?!\w)).*/, "comment"],
  STRING,
  [/^'[^']*'/, "string"],
  [/^%?bb\.\d[\w.-]*/, "labelName"],
  [/^[%$](?:[\w.$-]+|"[^"]*")(?::\w+)?/, "variableName"],
  [/^@(?:[\w.$-]+|"[^"]*")/, "labelName"],
  [/^[!#][\w.]*/, "meta"],
  [/^[\w.-]+:(?=\s|$)/, "propertyName"],
  [/^[A-Z][A-Z_]\w+/, "keyword"],
  [oneOf(IR_KEYWORDS), "keyword"],
  [oneOf("i\\d+ half bfloat float double ptr void label metadata addrspace"), "typeName"],
  [oneOf("true false null undef poison zeroinitializer"), "number"],
  [oneOf("implicit implicit-def killed dead renamable early-clobber internal debug-location"), "meta"],
  NUMBER,
  OTHER_WORD,
];

const ASSEMBLY: readonly Rule[] = [
  [/^(?:;|\/\/).*/, "comment"],
  [/^(?:[\w.$]+|"[^"]*"):(?=\s|$)|^\.L[\w.$]+/, "labelName"],
  STRING,
  [/^\.[\w.]+/, "meta"],
  [/^(?:[vsa]|ttmp)(?:\d+\b(?:\.[lh])?|\[\d+:\d+\])/, "variableName"],
  [oneOf("(?:vcc|exec|flat_scratch)(?:_lo|_hi)? m0 scc null off"), "variableName"],
  [/^(?:[sv]|t?buffer|ds|flat|global|scratch|image)_\w+/, "keyword"],
  NUMBER,
  OTHER_WORD,
];

function languageOf(name: string, rules: readonly Rule[]): Language {
  return StreamLanguage.define({
    name,
    languageData: { commentTokens: { line: ";" } },
    token(stream) {
      if (stream.eatSpace()) return null;
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
}

export const irAndMir = languageOf("llvm", IR_AND_MIR);
export const assembly = languageOf("amdgpu", ASSEMBLY);
