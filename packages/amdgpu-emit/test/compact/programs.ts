/** Random straight-line code over a few registers, so that pairs and conflicts are both common. */
import fc from "fast-check";

export const VGPRS = 12;
const FLOAT = "implicit $mode, implicit $exec";
const vgpr = fc.nat(VGPRS - 1).map((index) => `$vgpr${index}`);
const source = fc.oneof(
  { weight: 4, arbitrary: vgpr },
  fc.constantFrom("$sgpr0", "$sgpr1", "1", "1000", "2000", "-33"),
);

const FORMS = [
  (d, a) => `${d} = V_MOV_B32_e32 ${a}, implicit $exec`,
  (d, a, b) => `${d} = V_SUB_F32_e64 0, ${a}, 0, ${b}, 0, 0, ${FLOAT}`,
  (d, a, b) => `${d} = V_MUL_F32_e64 0, ${b}, 0, ${a}, 0, 0, ${FLOAT}`,
  (d, a, b) => `${d} = V_FMAC_F32_e32 ${a}, ${b}, ${d}, ${FLOAT}`,
  (d, a, b) => `${d} = V_FMAMK_F32 ${a.startsWith("$") ? a : "1"}, 1000, ${b}, ${FLOAT}`,
  (d, a, b) => `${d} = V_LSHLREV_B32_e32 ${a}, ${b}, implicit $exec`,
  (d, a, b) => `${d} = V_CNDMASK_B32_e32 ${a}, ${b}, implicit $vcc, implicit $exec`,
  (d, a, b) => `${d} = V_XOR_B32_e32 ${a}, ${b}, implicit $exec`,
  (d, a, b) => `$vcc_lo = V_CMP_LT_U32_e64 ${a}, ${b}, implicit $exec`,
  (d) => `$sgpr0 = V_READFIRSTLANE_B32 ${d}, implicit $exec`,
];

const line = fc
  .tuple(fc.constantFrom(...FORMS), vgpr, source, vgpr)
  .map(([form, ...operands]) => form(...operands));

/** Marks each VGPR's last use before it is written again. */
function withKills(lines) {
  const isRead = (text, register) => new RegExp(`V_.*\\${register}\\b`).test(text);
  return lines.map((text, index) =>
    text.replace(/(?<=V_.*)\$vgpr\d+/g, (register) => {
      const next = lines
        .slice(index + 1)
        .find((later) => isRead(later, register) || later.startsWith(`${register} `));
      return text.startsWith(`${register} `) || (next && isRead(next, register))
        ? register
        : `killed ${register}`;
    }),
  );
}

export const programs = (minLength) =>
  fc.array(line, { minLength, maxLength: minLength + 30 }).map(withKills);
