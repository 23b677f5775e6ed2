/** Symbols of the kinds that HIP and OpenCL kernels have, each with its signature and its bare name. */
export const SYMBOLS: readonly (readonly [symbol: string, signature: string, name: string])[] = [
  ["_ZN4demo3sumILi40EEEvPdi", "void demo::sum<40>(double*, int)", "demo::sum<40>"],
  [
    "_ZN12_GLOBAL__N_14fillEPfm",
    "(anonymous namespace)::fill(float*, unsigned long)",
    "(anonymous namespace)::fill",
  ],
  ["_Z5scalePDv4_fDF16_Dhu6__bf16", "scale(float vector[4]*, _Float16, half, __bf16)", "scale"],
  ["_Z7vload16mPU3AS1Kf", "vload16(unsigned long, float const AS1*)", "vload16"],
  [
    "_Z5applyIZ4mainEUlfE_EvPfT_",
    "void apply<main::'lambda'(float)>(float*, main::'lambda'(float))",
    "apply<main::'lambda'(float)>",
  ],
  [
    "_ZZ4mainENKUlT_E0_clIiEEDaS_",
    "auto main::'lambda0'(auto)::operator()<int>(auto) const",
    "main::'lambda0'(auto)::operator()<int>",
  ],
  ["_Z4packIJifEEvDpRKT_", "void pack<int, float>(int const&, float const&)", "pack<int, float>"],
  ["_Z4packIJEEviDpOT_", "void pack<>(int)", "pack<>"],
  ["_Z4moveIRiEvOT_", "void move<int&>(int&)", "move<int&>"],
  ["_ZN3BoxIfEC2ERA4_A2_f", "Box<float>::Box(float (&) [4][2])", "Box<float>::Box"],
  ["_Z4callPFfiEM1AKFvvE", "call(float (*)(int), void (A::*)() const)", "call"],
  ["_Z4tileILb1ELjn3EL4Mode2EEvv", "void tile<true, -3u, (Mode)2>()", "tile<true, -3u, (Mode)2>"],
  [
    "_Z4onlyILi8EENSt9enable_ifIXaagtT_Li1EeqrmT_Li2ELi0EEvE4typeEv",
    "std::enable_if<(8 > 1) && 8 % 2 == 0, void>::type only<8>()",
    "only<8>",
  ],
  ["_Z3addIiEDTplfp_fp0_ET_S1_", "decltype(fp + fp0) add<int>(int, int)", "add<int>"],
  ["_ZZ6reducevE7partial_0", "reduce()::partial", "reduce()::partial"],
  ["_ZTV5Shape", "vtable for Shape", "vtable for Shape"],
  ["_ZL6helperv.1", "helper() (.1)", "helper (.1)"],
];
