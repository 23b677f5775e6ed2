/** Functions that strain frame lowering. Each is run before and after it, and is also shown to llc. */
import { mir, names, program, range, tuple } from "./harness.ts";

export const MACHINES = [
  "fiji",
  "gfx908",
  "gfx900 +enable-flat-scratch",
  "gfx90a",
  "gfx942",
  "gfx1010",
  "gfx1100",
  "gfx1200 +wavefrontsize64",
];

const BUDGET = `"amdgpu-flat-work-group-size"="1,64" "amdgpu-num-sgpr"="48" "amdgpu-num-vgpr"="24"`;
const SPILL_SLOT = "type: spill-slot, alignment: 4";
const CALL = "dead $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @callee, csr_amdgpu";
const isFlat = (machine) => /flat|gfx942|gfx1[12]/.test(machine);
const isWave32 = (machine) => /gfx1\d\d\d/.test(machine) && !machine.includes("size64");

/** Each may use %stack.1, a big slot; %stack.2, an SGPR slot; and %stack.3, a byte at an odd address. */
const ACTIONS = {
  "a VGPR tuple spill": () => ({
    body: [
      `SI_SPILL_V160_SAVE ${tuple("vgpr", 2, 5)}, %stack.1, $sgpr32, 4, implicit $exec`,
      program({ writes: [tuple("vgpr", 2, 5)] }),
      `$vgpr2_vgpr3 = SI_SPILL_V64_RESTORE %stack.1, $sgpr32, 8, implicit $exec`,
      program({ reads: ["$vgpr2_vgpr3"] }),
      `${tuple("vgpr", 2, 5)} = SI_SPILL_V160_RESTORE %stack.1, $sgpr32, 4, implicit $exec`,
    ],
  }),
  "an AGPR spill": (machine) =>
    /gfx908|gfx942/.test(machine) && {
      body: [
        program({ writes: ["$agpr0_agpr1"] }),
        "SI_SPILL_A64_SAVE $agpr0_agpr1, %stack.1, $sgpr32, 0, implicit $exec",
        "$agpr2_agpr3 = SI_SPILL_A64_RESTORE %stack.1, $sgpr32, 0, implicit $exec",
        program({ reads: ["$agpr2_agpr3"] }),
      ],
    },
  "a spill of a lane VGPR": () => ({
    info: "wwmReservedRegs: ['$vgpr8']",
    body: [
      program({ writes: ["$vgpr8"], wholeWave: true }),
      "SI_SPILL_WWM_V32_SAVE $vgpr8, %stack.1, $sgpr32, 0, implicit $exec",
      program({ writes: ["$vgpr8"], wholeWave: true }),
      "$vgpr8 = SI_SPILL_WWM_V32_RESTORE %stack.1, $sgpr32, 0, implicit $exec",
      program({ reads: ["$vgpr8"], wholeWave: true }),
    ],
  }),
  "an SGPR spill that got no lane": () => ({
    body: [
      `SI_SPILL_S128_SAVE ${tuple("sgpr", 8, 4)}, %stack.2, implicit $exec, implicit $sgpr32`,
      program({ writes: [tuple("sgpr", 8, 4)] }),
      `${tuple("sgpr", 8, 4)} = SI_SPILL_S128_RESTORE %stack.2, implicit $exec, implicit $sgpr32`,
    ],
  }),
  "addresses in scalar instructions": () => ({
    body: [
      program({ writes: ["$scc"] }),
      "$sgpr8 = S_MOV_B32 %stack.3",
      "$sgpr9 = S_CSELECT_B32 $sgpr9, %stack.3, implicit $scc",
      "$sgpr10 = S_ADD_I32 %stack.3, 1001, implicit-def $scc",
      "$sgpr11 = S_OR_B32 $sgpr11, %stack.1, implicit-def $scc",
    ],
  }),
  "addresses in vector instructions": (machine) => ({
    body: [
      "$vgpr1 = V_MOV_B32_e32 %stack.3, implicit $exec",
      "$vgpr2 = V_OR_B32_e64 %stack.3, $vgpr2, implicit $exec",
      "$vgpr3 = V_OR_B32_e64 %stack.1, $sgpr8, implicit $exec",
      "$vgpr4 = V_OR_B32_e32 2, %stack.1, implicit $exec",
      machine === "fiji"
        ? "$vgpr5 = V_ADD_CO_U32_e32 2, %stack.1, implicit-def $vcc, implicit $exec"
        : "$vgpr5 = V_ADD_U32_e32 2, %stack.1, implicit $exec",
    ],
  }),
  "an address in whole-wave mode": (machine) => {
    const [mask, exec] = isWave32(machine) ? ["$sgpr8", "$exec_lo"] : ["$sgpr8_sgpr9", "$exec"];
    return {
      info: "wwmReservedRegs: ['$vgpr8']",
      body: [
        `${mask} = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec`,
        program({ writes: ["$vgpr8"] }),
        "$vgpr8 = V_OR_B32_e32 $vgpr8, %stack.1, implicit $exec",
        program({ reads: ["$vgpr8"] }),
        `${exec} = EXIT_STRICT_WWM ${mask}`,
      ],
    };
  },
  "the program's own accesses": (machine) => ({
    body: isFlat(machine)
      ? [
          "SCRATCH_STORE_DWORD_SADDR $vgpr1, %stack.1, 2040, 0, implicit $exec, implicit $flat_scr",
          "$vgpr2 = SCRATCH_LOAD_DWORD_SADDR %stack.1, 2040, 0, implicit $exec, implicit $flat_scr",
        ]
      : [
          "BUFFER_STORE_DWORD_OFFEN $vgpr1, %stack.1, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 2040, 0, 0, implicit $exec",
          "$vgpr2 = BUFFER_LOAD_DWORD_OFFEN %stack.1, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 2040, 0, 0, implicit $exec",
        ],
  }),
};

/** How full the registers are around an action. */
const PRESSURES = {
  "registers to spare": { sgprs: range(8, 12), vgprs: range(0, 8), more: [] },
  "SCC and vcc live": { sgprs: range(8, 12), vgprs: range(0, 8), more: ["$scc", "$vcc"] },
  "every register live": {
    sgprs: [...range(4, 32), ...range(34, 102)],
    vgprs: range(0, 256),
    more: ["$scc", "$vcc"],
  },
};

/** `budgetOf` gives the register budget of a function's text. */
export function stackCases(machine, budgetOf) {
  const cases = [];
  for (const convention of ["", "amdgpu_kernel"]) {
    const budget = budgetOf(mir({ convention, attributes: BUDGET, body: [] }));
    for (const [action, make] of Object.entries(ACTIONS)) {
      for (const [pressure, { sgprs, vgprs, more }] of Object.entries(PRESSURES)) {
        for (const padding of [4, 9000]) {
          const made = make(machine);
          if (!made) continue;
          const spare = convention && sgprs.includes(34) ? [33] : [];
          const live = [
            ...names(
              "sgpr",
              [...sgprs, ...spare].filter((each) => each < budget.sgprs),
            ),
            ...names(
              "vgpr",
              vgprs.filter((each) => each < budget.vgprs),
            ),
            ...more,
          ];
          const stack = [
            `${SPILL_SLOT}, size: ${padding}`,
            `${SPILL_SLOT}, size: 2048`,
            `${SPILL_SLOT}, size: 16, stack-id: sgpr-spill`,
            "size: 1, alignment: 1, local-offset: 1",
          ];
          const body = [
            program({ writes: live }),
            ...made.body,
            program({ reads: live }),
            convention ? "S_ENDPGM 0" : "SI_RETURN",
          ];
          const text = mir({
            convention,
            attributes: BUDGET,
            info: made.info,
            frame: "localFrameSize: 2",
            stack,
            body,
          });
          cases.push({
            name: `${action}, ${padding > 4 ? "far" : "near"}, with ${pressure}, in a ${convention ? "kernel" : "function"}`,
            text,
          });
        }
      }
    }
  }
  return cases;
}

export function saveCases(machine) {
  const spill = [
    "SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0, implicit $exec",
    CALL,
    "$vgpr0 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec",
  ];
  const slot = [`${SPILL_SLOT}, size: 4`];
  const calleeSaved = [...names("sgpr", [34, 35, 48]), ...names("vgpr", [41, 42, 43, 44, 45, 47, 56])];
  const callerSavedSgprs = names("sgpr", [
    ...range(4, 30),
    ...range(40, 48),
    ...range(56, 64),
    ...range(72, 80),
    ...range(88, 96),
  ]);
  const lanes = range(0, isWave32(machine) ? 31 : 63);
  const mask = isWave32(machine) ? "$sgpr8" : "$sgpr8_sgpr9";
  const address = (object) => [
    `$vgpr1 = V_MOV_B32_e32 ${object}, implicit $exec`,
    program({ reads: ["$vgpr1"] }),
  ];
  const cases = {
    "callee-saved registers in a leaf": {
      body: [program({ writes: [...calleeSaved, "$sgpr30_sgpr31"] }), "SI_RETURN"],
    },
    "a spill across a call": {
      stack: slot,
      liveIns: ["$vgpr0"],
      body: [...spill, program({ writes: calleeSaved }), "SI_RETURN implicit $vgpr0"],
    },
    "a local across a call": {
      stack: ["size: 8, alignment: 4"],
      liveIns: ["$vgpr0"],
      body: [...spill, ...address("%stack.0"), "SI_RETURN implicit $vgpr0"],
    },
    "a realigned frame with stack arguments": {
      stack: ["size: 4, alignment: 128"],
      fixedStack: ["offset: 8, size: 4, alignment: 4"],
      liveIns: ["$vgpr0"],
      body: [
        ...spill,
        ...address("%stack.0"),
        ...address("%fixed-stack.0"),
        program({ writes: ["$vgpr40"] }),
        "SI_RETURN implicit $vgpr0",
      ],
    },
    "a realigned leaf": {
      stack: ["size: 4, alignment: 64"],
      fixedStack: ["offset: 0, size: 4, alignment: 4"],
      body: [...address("%stack.0"), ...address("%fixed-stack.0"), "SI_RETURN"],
    },
    "a dynamic alloca": {
      stack: ["size: 4, alignment: 64", "type: variable-sized, alignment: 1"],
      liveIns: ["$vgpr0"],
      body: ["$sgpr32 = S_ADD_I32 $sgpr32, 4096, implicit-def $scc", ...spill, "SI_RETURN implicit $vgpr0"],
    },
    "saves beyond large stack arguments": {
      fixedStack: ["offset: 0, size: 9000, alignment: 4"],
      body: [program({ writes: calleeSaved }), CALL, "SI_RETURN"],
    },
    "arguments and results in every caller-saved SGPR": {
      stack: ["size: 4, alignment: 4"],
      info: "wwmReservedRegs: ['$vgpr2']",
      liveIns: [...callerSavedSgprs, ...(isFlat(machine) ? names("sgpr", range(0, 4)) : []), "$vcc"],
      body: [
        program({
          reads: [...callerSavedSgprs, ...(isFlat(machine) ? names("sgpr", range(0, 4)) : []), "$vcc"],
          writes: ["$vgpr2"],
          wholeWave: true,
        }),
        CALL,
        ...address("%stack.0"),
        program({ writes: [...callerSavedSgprs, "$vcc"] }),
        `SI_RETURN ${[...callerSavedSgprs, "$vcc"].map((each) => `implicit ${each}`).join(", ")}`,
      ],
    },
    "no VGPR free for lanes": {
      attributes: BUDGET,
      stack: ["size: 4, alignment: 4"],
      body: [
        program({ writes: [...names("vgpr", range(0, 24)), "$sgpr34_sgpr35"] }),
        CALL,
        ...address("%stack.0"),
        "SI_RETURN",
      ],
    },
    "more saves than a lane VGPR has lanes left": {
      info: "wwmReservedRegs: ['$vgpr40']",
      liveIns: ["$sgpr8"],
      body: [
        "$vgpr40 = IMPLICIT_DEF",
        ...lanes.map((lane) => `$vgpr40 = SI_SPILL_S32_TO_VGPR $sgpr8, ${lane}, $vgpr40`),
        CALL,
        "$sgpr34 = SI_RESTORE_S32_FROM_VGPR $vgpr40, 0",
        program({ reads: ["$sgpr34"] }),
        "SI_RETURN",
      ],
    },
    "results in a callee-saved and in a whole-wave VGPR": {
      info: "wwmReservedRegs: ['$vgpr0']",
      body: [
        program({ writes: ["$vgpr0", "$vgpr40", "$vgpr41"], wholeWave: true }),
        "SI_RETURN implicit $vgpr0, implicit $vgpr40",
      ],
    },
    "a frame pointer that the body overwrites": {
      stack: ["size: 4, alignment: 64"],
      body: [program({ writes: ["$sgpr33"] }), CALL, ...address("%stack.0"), "SI_RETURN"],
    },
    "a tail call": {
      body: [
        program({ writes: calleeSaved }),
        CALL,
        program({ writes: ["$sgpr4_sgpr5", "$vgpr0"] }),
        "SI_TCRETURN $sgpr4_sgpr5, @callee, 0, csr_amdgpu, implicit $vgpr0",
      ],
    },
    "a whole-wave function": {
      convention: "amdgpu_gfx_whole_wave",
      info: "isWholeWaveFunction: true",
      body: [
        `${mask} = SI_WHOLE_WAVE_FUNC_SETUP implicit-def $exec, implicit $exec`,
        program({ writes: names("vgpr", [0, 1, 2, 3, 40, 41]) }),
        `SI_WHOLE_WAVE_FUNC_RETURN ${mask}, implicit $vgpr0`,
      ],
    },
  };
  return Object.entries(cases).map(([name, parts]) => ({ name, text: mir(parts) }));
}
