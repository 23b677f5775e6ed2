/** Random allocated MIR that is dense in hazards: few registers, many kinds of instruction, any control flow. */
import { amdgpuTarget, perTarget, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { Dice } from "../../testing/dice.ts";

export interface Machine {
  readonly cpu: string;
  readonly features: string;
}

// `<v2>` is a random pair of VGPRs, and `<mask>` a lane mask. `<=0>` repeats the first register.
const GLOBAL_LOAD = " :: (load (s32), addrspace 1)";
const GLOBAL_STORE = " :: (store (s32), addrspace 1)";
const COMMON = [
  "<v> = V_MOV_B32_e32 <s>",
  "<v> = V_ADD_F32_e32 <v>, <v>",
  "<v> = V_MUL_F32_e32 <v>, <v>",
  "<v> = V_RCP_F32_e32 <v>",
  "<v2> = V_FMA_F64_e64 0, <v2>, 0, <v2>, 0, <v2>, 0, 0",
  "<v> = V_CNDMASK_B32_e32 <v>, <v>",
  "<v> = V_CNDMASK_B32_e64 0, <v>, 0, <v>, <mask>",
  "<v>, <mask> = V_ADDC_U32_e64 <v>, <v>, <mask>, 0",
  "<v> = V_DIV_FMAS_F32_e64 0, <v>, 0, <v>, 0, <v>, 0, 0",
  "<v> = V_MOV_B32_dpp <=0>, <v>, 1, 15, 15, 1",
  "<v> = V_PK_ADD_F16 8, <v>, 8, <v>, 0, 0, 0, 0, 0",
  "V_CMP_EQ_U32_e32 <v>, <v>",
  "<mask> = V_CMP_EQ_U32_e64 <v>, <s>",
  "<s> = V_READLANE_B32 <v>, <s>",
  "<s> = V_READFIRSTLANE_B32 <v>",
  "<v> = V_WRITELANE_B32 1, <s>, <=0>",
  "<s> = S_ADD_U32 <s>, <s>",
  "<s> = S_MOV_B32 $ttmp9",
  "<v> = V_MOV_B32_e32 $ttmp9",
  "<s2> = S_MOV_B64 <s2>",
  "$vcc_lo = S_MOV_B32 <s>",
  "$exec_lo = S_MOV_B32 <s>",
  "$m0 = S_MOV_B32 <s>",
  "S_SETREG_B32 <s>, 1",
  "<s> = S_GETREG_B32 1",
  "S_SENDMSG 1",
  "S_NOP 0",
  "<s> = S_LOAD_DWORD_IMM <s2>, 0, 0",
  `<v> = GLOBAL_LOAD_DWORD <v2>, 0, 0${GLOBAL_LOAD}`,
  `<v2> = GLOBAL_LOAD_DWORDX2_SADDR <s2>, <v>, 0, 0${GLOBAL_LOAD}`,
  `<v> = GLOBAL_LOAD_SHORT_D16_HI <v2>, 0, 0, <=0>${GLOBAL_LOAD}`,
  `GLOBAL_STORE_DWORDX4 <v2>, <v4>, 0, 0${GLOBAL_STORE}`,
  `BUFFER_STORE_DWORDX4_OFFSET <v4>, <s4>, <s>, 0, 0, 0${GLOBAL_STORE}`,
  "<v> = FLAT_LOAD_DWORD <v2>, 0, 0 :: (load (s32))",
  "FLAT_STORE_DWORD <v2>, <v>, 0, 0 :: (store (s32))",
  "<v> = DS_READ_B32_gfx9 <v>, 0, 0 :: (load (s32), addrspace 3)",
  "DS_WRITE_B32_gfx9 <v>, <v>, 0, 0 :: (store (s32), addrspace 3)",
  "ATOMIC_FENCE 6, 1",
  "$sgpr30_sgpr31 = SI_CALL <s2>, 0, csr_amdgpu",
];
const SAMPLED = " :: (load (s32), addrspace 8)";
/** Each is used on the CPUs that have its opcode. */
const OPTIONAL = [
  "EXP 32, <v>, <v>, <v>, <v>, 0, 0, 15",
  "S_BARRIER",
  "S_DENORM_MODE 0",
  "S_SETPRIO 1",
  "<v2> = V_LSHLREV_B64_e64 $vgpr7, <v2>",
  "<v2> = V_LSHLREV_B64_e64 $vgpr15, <=0>",
  "<s> = S_ADD_F32 <s>, <s>",
  "V_CMPX_EQ_U32_e32 <v>, <v>",
  "V_CMPX_EQ_U32_nosdst_e32 <v>, <v>",
  "<v> = V_ADD_U16_sdwa 0, <v>, 0, <v>, 0, 1, 0, 3, 3",
  "<v> = V_PERMLANE16_B32_e64 0, <v>, 0, <s>, 0, <s>, <=0>, 0",
  "<v>, <v> = V_PERMLANE16_SWAP_B32_e32 <=0>, <=1>",
  "<v> = V_DOT2_F32_F16 8, <v>, 8, <v>, 8, <v>, 0, 0, 0, 0, 0",
  "GLOBAL_LOAD_LDS_DWORD <v2>, 0, 0 :: (load (s32), addrspace 1), (store (s32), addrspace 3)",
  `<v> = BUFFER_LOAD_DWORD_OFFSET <s4>, <s>, 4, 0, 0${GLOBAL_LOAD}`,
  "GLOBAL_ATOMIC_FMIN <v2>, <v>, 0, 0 :: (load store monotonic (s32), addrspace 1)",
  `<v> = IMAGE_SAMPLE_V1_V2 <v2>, <s8>, <s4>, 1, 0, 0, 0, 0, 0, 0, 0${SAMPLED}`,
  `<v> = IMAGE_SAMPLE_V1_V2_gfx10 <v2>, <s8>, <s4>, 1, 1, 0, 0, 0, 0, 0, 0, 0${SAMPLED}`,
  `<v> = IMAGE_SAMPLE_D_V1_V6_nsa_gfx10 <v>, <v>, <v>, <v>, <v>, <v>, <s8>, <s4>, 1, 1, 0, 0, 0, 0, 0, 0, 0${SAMPLED}`,
  `<v> = IMAGE_SAMPLE_V1_V2_gfx11 <v2>, <s8>, <s4>, 1, 1, 0, 0, 0, 0, 0, 0, 0${SAMPLED}`,
  `<v> = IMAGE_SAMPLE_V1_V2_gfx12 <v>, <v>, <s8>, <s4>, 1, 1, 0, 0, 0, 0, 0, 0, 0${SAMPLED}`,
];
const WAVE32 = [
  "<v8> = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, <v8>, 8, <v8>, 8, <=0>, 0, 0",
  "<v8> = V_WMMA_F32_16X16X16_F16_w32_twoaddr 8, <v4>, 8, <v4>, 8, <=0>, 0, 0",
];
const AGPR_COPIES = ["<a> = V_ACCVGPR_WRITE_B32_e64 <v>", "<v> = V_ACCVGPR_READ_B32_e64 <a>"];

function opcodeOf(code: string): string {
  return /\b[A-Z]\w+/.exec(code)?.[0] ?? "";
}

/** A template for each opcode whose name matches. `immediateFor` gives the operands that are not registers. */
function templatesFor(
  target: AmdgpuTarget,
  names: RegExp,
  immediateFor: (operand: string | undefined) => number,
): string[] {
  const opcodes = [...target.opcodeNames()].filter((name) => names.test(name) && target.hasOpcode(name));
  return opcodes.map((name) => {
    const [result, ...sources] = target.describe(name).operands.map((operand) => {
      if (!operand.class) return String(immediateFor(operand.name));
      if (operand.tiedTo === 0) return "<=0>";
      const bank = operand.class.banks.includes(target.banks.vgpr) ? "v" : "a";
      return `<${bank}${operand.class.width / UNITS_PER_DWORD}>`;
    });
    return `${result} = ${name} ${sources.join(", ")}`;
  });
}

/** Lists of templates. Each is as likely to be drawn on as the next, however long it is. */
function menusOf(target: AmdgpuTarget): string[][] {
  const has = (template: string): boolean => target.hasOpcode(opcodeOf(template));
  const plain = [...COMMON, ...[...OPTIONAL, ...(target.waveSize === 32 ? WAVE32 : [])].filter(has)];
  if (!AGPR_COPIES.every(has)) return [plain];
  const products = templatesFor(target, /^V_S?MFMA(?!.*_f[46]_).*_e64$/, () => 0);
  const doubles = products.filter((each) => each.includes("F64_"));
  const conversions = ["", "src0_modifiers", "src2_modifiers"].flatMap((selector, index) =>
    templatesFor(target, /^V_CVT_(SCALEF32_(?!.*PK(16|32))|SR_).*_e64$/, (operand) =>
      operand === selector ? [0, 8, 4][index] : 0,
    ),
  );
  return [plain, plain, plain, plain, plain, AGPR_COPIES, products, products, doubles, conversions].filter(
    (menu) => menu.length > 0,
  );
}

const menus = perTarget(menusOf);

const REGISTERS_PER_BANK = 12;
const MENU_ITEMS = 9;
const MOST_BLOCKS = 6;
const MOST_INSTRUCTIONS = 14;

function randomRegister(dice: Dice, bank: string, dwords: number): string {
  const alignment = Math.min(dwords, bank === "s" ? 4 : 2);
  const first = dice.below(REGISTERS_PER_BANK / alignment) * alignment;
  return `$${Array.from({ length: dwords }, (_, index) => `${bank}gpr${first + index}`).join("_")}`;
}

function fillIn(template: string, dice: Dice, { cpu, features }: Machine): string {
  const target = amdgpuTarget({ cpu, features });
  const chosen: string[] = [];
  const text = template.replace(/<(mask|=|[sva])(\d*)>/g, (_, form: string, dwords: string) => {
    if (form === "=") return chosen[Number(dwords)];
    const isMask = form === "mask";
    chosen.push(
      randomRegister(dice, isMask ? "s" : form, isMask ? target.waveSize / 32 : Number(dwords || 1)),
    );
    return chosen[chosen.length - 1];
  });
  const [code, ...memory] = text.split(" :: ");
  const opcode = target.describe(opcodeOf(code));
  const implicit = [
    ...opcode.implicitDefs.map(({ name }) => `implicit-def $${name}`),
    ...opcode.implicitUses.map(({ name }) => `implicit $${name}`),
  ];
  return [[code, ...implicit].join(", "), ...memory].join(" :: ");
}

function randomBody(dice: Dice, machine: Machine, ending: string): string[] {
  const all = menus(amdgpuTarget(machine));
  // Each function draws on a few kinds of instruction, so that those meet often.
  const drawn = Array.from({ length: MENU_ITEMS }, () => dice.pick(dice.pick(all)));
  // If a sample has ever written part of a tuple, llc has a load of that tuple wait for all of it, which is too much.
  const hasSamples = drawn.some((each) => each.includes("IMAGE_SAMPLE"));
  const menu = drawn.filter((each) => !(hasSamples && each.startsWith("<v2> = GLOBAL_LOAD")));
  // Where paths meet, llc takes the wait states of one path's matrix product and the distance of another's, and so asks too much.
  const mayBranch = !menu.some((each) => each.includes("MFMA"));
  const count = 1 + dice.below(MOST_BLOCKS);
  return Array.from({ length: count }, (_, block) => {
    const templates = Array.from({ length: dice.below(MOST_INSTRUCTIONS) }, () => dice.pick(menu));
    const branch = `S_CBRANCH_${dice.pick(["SCC1", "VCCNZ"])} %bb.${1 + dice.below(count - 1)}`;
    const endings = block === count - 1 ? [ending] : !mayBranch || dice.oneIn(3) ? [] : [branch];
    return [
      `  bb.${block}:`,
      ...[...templates, ...endings].map((each) => `    ${fillIn(each, dice, machine)}`),
    ];
  }).flat();
}

/** A module of random kernels and functions, as they are after `postrapseudos`. */
export function randomModule(machine: Machine, seed: number, functions: number): string {
  const dice = new Dice(seed);
  const kernels = Array.from({ length: functions }, (_, index) => index % 2 === 0);
  const ir = kernels.map(
    (isKernel, at) => `  define ${isKernel ? "amdgpu_kernel " : ""}void @f${at}() { ret void }`,
  );
  const documents = kernels.flatMap((isKernel, at) => [
    "---",
    `name: f${at}`,
    `machineFunctionInfo: { isEntryFunction: ${String(isKernel)} }`,
    "body: |",
    ...randomBody(dice, machine, isKernel ? "S_ENDPGM 0" : "S_SETPC_B64_return $sgpr30_sgpr31"),
    "...",
  ]);
  return ["--- |", ...ir, "...", ...documents, ""].join("\n");
}
