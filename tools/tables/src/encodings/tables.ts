/** The generated module of instruction encodings. */
import type { PackedEncodings } from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import { EMITTED_PROCESSORS } from "../../../../packages/amdgpu-machine/src/processors/table.ts";
import { moduleTexts, type Constant } from "../module-text.ts";
import { packDictionary, packRow, Pool, type Entry } from "../packing.ts";
import { readSubtargets, type RawMachine } from "../reader.ts";
import { candidatesOf, TRIPLE, type Candidate, type Cpu } from "./candidates.ts";
import { fieldNamesById } from "./field-names.ts";
import { fitFields, type FittedField } from "./fit-fields.ts";
import { fitSyntax } from "./fit-syntax.ts";
import { RegisterSamples } from "./register-samples.ts";
import { shareDictionaries } from "./sharing.ts";

const MISMATCHED = /^V_INTERP_P2_F32_e64$|^V_DOT4_F32_\w+_dpp$/;

/** What the generator must know of each family, by the ending of its opcodes. */
const FAMILIES: Readonly<Record<string, Pick<Cpu, "family" | "lacks" | "mismatched">>> = {
  "": { family: /^IMAGE.*(_vi|_V\d+)$|_alt_gfx9$/, lacks: /_agpr|_F64_(\w32_)?dpp/ },
  _gfx90a: { family: /_gfx90a$|_alt_gfx9$/, lacks: /_TFE_/ },
  _gfx940: { family: /_gfx940$|_alt_gfx9$/, lacks: /_TFE_/ },
  _gfx10: { family: /_gfx10$/ },
  _gfx11: { family: /_gfx11$/, mismatched: MISMATCHED },
  _gfx12: { family: /_gfx12$/, mismatched: MISMATCHED },
};

const CPUS: readonly Cpu[] = EMITTED_PROCESSORS.flatMap((processor) => {
  const { name, code } = processor;
  const rules = code.encoding;
  return code.instructions === name ? { name, processor, rules, ...FAMILIES[rules.opcodeSuffix] } : [];
});

/** The text of the module, by its path from the root of the repository. */
export function encodingTables(machine: RawMachine): Map<string, string> {
  const modules = { encodings: encodingConstants(machine) };
  return moduleTexts("amdgpu-machine", machine.version, modules, "constant", "../isa/format.ts");
}

function encodingConstants(machine: RawMachine): Constant[] {
  const sources = { machine, names: fieldNamesById(machine), samples: new RegisterSamples(machine) };
  const subtargets = readSubtargets(
    TRIPLE,
    CPUS.map(({ name }) => `${name}:`),
  );
  const pools = { names: new Pool(), layouts: new Pool(), fields: new Pool() };
  const dictionaries = shareDictionaries(
    CPUS.map((cpu, index) => [
      cpu.name,
      entriesOf(cpu, candidatesOf(sources, cpu, subtargets[index]), pools),
    ]),
  );
  const shared: PackedEncodings = {
    members: dictionaries.map(({ members }) => members.join(" ")),
    names: pools.names.list(),
    layouts: pools.layouts.list(),
    fields: pools.fields.list(),
  };
  return [
    {
      name: "DICTIONARIES",
      type: "Dictionaries",
      comment: "The opcodes of each group of CPUs.",
      value: Object.fromEntries(
        dictionaries.map(({ members, entries }) => [members[0], packDictionary(entries)]),
      ),
    },
    { name: "ENCODINGS", type: "PackedEncodings", comment: "What the CPUs share.", value: shared },
  ];
}

function entriesOf(
  cpu: Cpu,
  candidates: readonly Candidate[],
  pools: Record<"names" | "layouts" | "fields", Pool>,
): Entry[] {
  const fits = fitFields(cpu, candidates);
  const syntaxes = fitSyntax(cpu, candidates, fits);
  // DPP8 opcodes have no pseudos, and their own names follow the CPU's mnemonics.
  const operations = new Map(
    candidates.flatMap((each, index) =>
      each.hasPseudo ? [[syntaxes[index].mnemonic, operationOf(each)]] : [],
    ),
  );
  return candidates.flatMap((candidate, index) => {
    const { base, fields } = fits[index];
    const { mnemonic, template, modifiers } = syntaxes[index];
    const operation =
      (candidate.extension === "dpp8" ? operations.get(mnemonic) : undefined) ?? operationOf(candidate);
    const name = pools.names.add(
      operation === mnemonic.toUpperCase() ? mnemonic : `${mnemonic} ${operation}`,
    );
    const fieldRow = packRow(fields.map((field) => pools.fields.add(fieldText(field))));
    const layout = [candidate.form, candidate.extension, fieldRow, template, modifiers.join(" ")].join(";");
    return candidate.keys.map((key, place) => ({
      name: key,
      row: [pools.layouts.add(layout), name, Number(place > 0), ...base],
    }));
  });
}

/** The parts of a name that choose a form, a CPU or an address mode. */
const FORM_WORDS = /_\d*[a-z][a-z\d]*|\/\d+$/g;
const ADDRESS_WORDS = /_(SADDR|ST|SV|SVS|IMM|SGPR|VBUFFER|TFE|OFFSET|OFFEN|IDXEN|BOTHEN)(?=_|$)/g;
const MEMORY_FORMS = new Set(["SMEM", "FLAT", "MUBUF", "MTBUF"]);

function operationOf({ keys, form }: Candidate): string {
  const name = keys[0].replace(FORM_WORDS, "");
  if (form === "VOPD") return name.replace("V_DUAL_", "V_").replace("_X_", "+V_");
  return MEMORY_FORMS.has(form) ? name.replace(ADDRESS_WORDS, "") : name;
}

function fieldText({ name, kind, type, dwords, accepts, implied, tiedTo, places }: FittedField): string {
  return `${name} ${kind} ${type} ${packRow([dwords, accepts, implied, tiedTo, ...runsOf(places)])}`;
}

/** No run crosses from one dword to the next. */
function runsOf(places: ReadonlyMap<number, number>): number[] {
  const runs: [number, number, number][] = [];
  for (const [bit, place] of [...places].sort(([a], [b]) => a - b)) {
    const last = runs.at(-1);
    if (last && last[0] + last[2] === bit && last[1] + last[2] === place && place % 32 !== 0) last[2]++;
    else runs.push([bit, place, 1]);
  }
  return runs.flat();
}
