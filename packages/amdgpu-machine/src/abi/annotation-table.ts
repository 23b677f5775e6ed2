/**
 * What becomes of each annotation that LLVM 22's IR can carry. `annotations.ts` acts on this table.
 *
 * An attribute, a metadata kind or a module flag whose name is free text, and which is not listed, means nothing
 * to LLVM's AMDGPU back end either, and is dropped. An operand bundle that is not listed is refused.
 */

export type AnnotationKind = "attribute" | "metadata" | "module flag" | "instruction flag" | "operand bundle";

/**
 * - `honoured`: the code or the code object follows it.
 * - `harmless`: code is right without it.
 * - `refused`: an error, also in the IR that MIR embeds once that MIR is to become machine code.
 * - `refused in IR`: an error for selection. In MIR, the selector that wrote it has done what it asks.
 */
export type Treatment = "honoured" | "harmless" | "refused" | "refused in IR";

/** The names are separated by white space. A refusal's reason completes its error message. */
export type AnnotationRow = readonly [treatment: Treatment, reason: string, names: string];

const PROMISE = "it is a promise that allows an optimization";
const FOR_OPTIMIZER = "it steers the optimizer, which has run before";
const FOR_TOOLS = "it describes the program to debuggers, profilers and other tools";
const CHECKS = "its checks are in the IR already, or change nothing in a program without faults";
const OTHER_TARGETS = "it concerns other targets";
const TUNING = "it tunes llc's passes, and changes no result";
const RELAXES = "it allows a less exact or less ordered result than the one that is computed";
const NO_INSTRUMENTATION = "no instrumentation is added";

const ATTRIBUTES: readonly AnnotationRow[] = [
  [
    "honoured",
    "it decides how a value is passed",
    "align alignstack byref byval inreg signext zeroext disable-tail-calls amdgpu-hidden-argument",
  ],
  [
    "honoured",
    "it sets the float mode",
    "denormal-fp-math denormal-fp-math-f32 denormal_fpenv amdgpu-ieee amdgpu-dx10-clamp",
  ],
  ["honoured", "it chooses the machine", "target-cpu target-features"],
  ["honoured", "it shapes the frame", "frame-pointer no-realign-stack stackrealign"],
  ["honoured", "it keeps an operation with the lanes that reach it", "convergent"],
  ["honoured", "it lets a call be shared, or a load after it be scalar", "memory nosync"],
  ["honoured", "it decides whether a call is inlined", "alwaysinline noinline"],
  ["honoured", "a call of the function is an error", "dontcall-error"],
  [
    "honoured",
    "it bounds registers, waves or LDS",
    `amdgpu-agpr-alloc amdgpu-flat-work-group-size amdgpu-lds-size amdgpu-num-sgpr amdgpu-num-vgpr
    amdgpu-waves-per-eu`,
  ],
  ["honoured", "it limits the addresses of atomics in GDS", "amdgpu-gds-size"],
  ["honoured", "it completes a 32-bit address", "amdgpu-32bit-address-high-bits amdgpu-git-ptr-high"],
  [
    "honoured",
    "it goes into the descriptor or the metadata",
    `amdgpu-cluster-dims amdgpu-implicitarg-num-bytes amdgpu-max-num-workgroups device-fini device-init
    uniform-work-group-size norecurse`,
  ],
  [
    "honoured",
    "it leaves out an input",
    `amdgpu-no-cluster-id-x amdgpu-no-cluster-id-y amdgpu-no-cluster-id-z amdgpu-no-completion-action
    amdgpu-no-default-queue amdgpu-no-dispatch-id amdgpu-no-dispatch-ptr amdgpu-no-flat-scratch-init
    amdgpu-no-heap-ptr amdgpu-no-hostcall-ptr amdgpu-no-implicitarg-ptr amdgpu-no-lds-kernel-id
    amdgpu-no-multigrid-sync-arg amdgpu-no-queue-ptr amdgpu-no-workgroup-id-x amdgpu-no-workgroup-id-y
    amdgpu-no-workgroup-id-z amdgpu-no-workitem-id-x amdgpu-no-workitem-id-y amdgpu-no-workitem-id-z`,
  ],
  [
    "harmless",
    PROMISE,
    `allocalign allockind allocptr allocsize alloc-family alloc-variant-zeroed argmemonly captures dead_on_return
    dead_on_unwind dereferenceable dereferenceable_or_null inaccessiblemem_or_argmemonly inaccessiblememonly
    initializes mustprogress noalias nocallback nocapture nocreateundeforpoison nodivergencesource nofpclass
    nofree nonnull noreturn noundef nounwind range readnone readonly returned speculatable vscale_range
    willreturn writable writeonly amdgpu-no-agpr`,
  ],
  [
    "harmless",
    FOR_OPTIMIZER,
    `builtin cold coro_elide_safe coro_only_destroy_when_complete hot inlinehint minsize modular-format
    nobuiltin no-builtins noduplicate nomerge nooutline optdebug optforfuzzing optnone optsize
    no-inline-line-tables min-legal-vector-width vector-function-abi-variant amdgpu-unroll-threshold`,
  ],
  [
    "harmless",
    "the value is passed as any other of its type",
    "elementtype immarg nest noext sret swiftasync swiftself",
  ],
  ["harmless", "it matters only to instructions and intrinsics that are refused", "gc personality"],
  ["harmless", "no optimization takes an access of address 0 for impossible", "null_pointer_is_valid"],
  ["honoured", "it keeps float operations in their place among changes of the mode", "strictfp"],
  [
    "harmless",
    "it forbids what is never done",
    "no-jump-tables noimplicitfloat nonlazybind noredzone no-stack-arg-probe",
  ],
  [
    "harmless",
    RELAXES,
    `approx-func-fp-math less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math no-trapping-math
    unsafe-fp-math amdgpu-unsafe-fp-atomics`,
  ],
  [
    "harmless",
    CHECKS,
    `disable_sanitizer_instrumentation nosanitize_bounds nosanitize_coverage safestack sanitize_address
    sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
    sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type ssp sspreq sspstrong
    stack-protector-buffer-size`,
  ],
  [
    "harmless",
    FOR_TOOLS,
    "noprofile profile-sample-accurate skipprofile use-sample-profile uwtable dontcall-warn warn-stack-size",
  ],
  [
    "harmless",
    OTHER_TARGETS,
    `allow_direct_access_in_hot_patch_function fn_ret_thunk_extern hybrid_patchable indirect-tls-seg-refs jumptable
    loader-replaceable marked_for_windows_hot_patching nocf_check patchable-function probe-stack shadowcallstack
    speculative_load_hardening stack-probe-size thunk zero-call-used-regs`,
  ],
  [
    "harmless",
    TUNING,
    `amdgpu-expand-waitcnt-profiling amdgpu-expert-scheduling-mode amdgpu-hard-clause-length-limit
    amdgpu-max-memory-clause amdgpu-max-memory-cluster-dwords amdgpu-memory-bound amdgpu-nsa-threshold
    amdgpu-post-ra-direction amdgpu-prealloc-sgpr-spill-vgprs amdgpu-promote-alloca-to-vector-max-regs
    amdgpu-promote-alloca-to-vector-vgpr-ratio amdgpu-sched-strategy amdgpu-sgpr-hazard-boundary-cull
    amdgpu-sgpr-hazard-mem-wait-cull amdgpu-sgpr-hazard-mem-wait-cull-threshold amdgpu-sgpr-hazard-wait
    amdgpu-wave-limiter amdgpu-wave-priority-threshold`,
  ],
  [
    "harmless",
    "it concerns killed pixels and whole-quad mode, whose intrinsics are refused",
    "amdgpu-color-export amdgpu-depth-export amdgpu-ps-wqm-outputs",
  ],
  ["refused in IR", "arguments are not passed in that way", "inalloca preallocated swifterror"],
  ["refused in IR", "a pixel shader's inputs follow from its parameters alone", "InitialPSInputAddr"],
  ["refused in IR", "a trap is always an instruction", "trap-func-name"],
  ["refused in IR", "coroutines must be split first", "presplitcoroutine"],
  [
    "refused in IR",
    NO_INSTRUMENTATION,
    `instrument-function-entry instrument-function-entry-inlined instrument-function-exit
    instrument-function-exit-inlined`,
  ],
  ["refused", "a call returns at most once", "returns_twice"],
  ["refused", "every function gets the prologue that it needs", "naked split-stack"],
  ["refused", "nothing is put in front of a function's code", "prefix prologue"],
  [
    "refused",
    NO_INSTRUMENTATION,
    `fentry-call function-instrument patchable-function-entry patchable-function-prefix xray-instruction-threshold`,
  ],
  ["refused", "a kernel's VGPRs are allocated at its launch", "amdgpu-dynamic-vgpr-block-size"],
  [
    "refused",
    "only 'section' chooses a section",
    "bss-section data-section implicit-section-name relro-section rodata-section",
  ],
];

const METADATA: readonly AnnotationRow[] = [
  ["honoured", "it chooses among instructions", "fpmath nontemporal invariant.load amdgpu.last.use"],
  [
    "honoured",
    "it lets an atomic be one instruction",
    "amdgpu.ignore.denormal.mode amdgpu.no.fine.grained.memory amdgpu.no.remote.memory noalias.addrspace",
  ],
  ["honoured", "it lets accesses change places", "alias.scope noalias"],
  ["honoured", "it fixes the address of a variable in LDS", "absolute_symbol"],
  [
    "honoured",
    "it goes into the kernel's metadata",
    `associated kernel_arg_access_qual kernel_arg_base_type kernel_arg_name kernel_arg_type kernel_arg_type_qual
    reqd_work_group_size vec_type_hint work_group_size_hint`,
  ],
  [
    "harmless",
    PROMISE,
    `align callback callees captures dereferenceable dereferenceable_or_null invariant.group
    llvm.access.group llvm.mem.parallel_loop_access nofree nonnull noundef range tbaa tbaa.struct
    amdgpu.noclobber amdgpu.uniform`,
  ],
  [
    "harmless",
    FOR_OPTIMIZER,
    `alloc_token callsite coro.outside.frame irr_loop llvm.loop make.implicit memprof prof section_prefix type
    unpredictable vcall_visibility`,
  ],
  ["harmless", RELAXES, "mmra"],
  ["harmless", FOR_TOOLS, "annotation callee_type dbg DIAssignID kernel_arg_addr_space srcloc"],
  ["harmless", CHECKS, "nosanitize"],
  ["harmless", OTHER_TARGETS, "implicit.ref kcfi_type llvm.preserve.access.index"],
  ["harmless", "the section is only kept where it could be left out", "exclude"],
  ["refused", NO_INSTRUMENTATION, "func_sanitize pcsections"],
];

const MODULE_FLAGS: readonly AnnotationRow[] = [
  ["honoured", "it sets the code object's version", "amdhsa_code_object_version amdgpu_code_object_version"],
  ["harmless", "clang has lowered printf by it", "amdgpu_printf_kind"],
  [
    "harmless",
    "all code is position-independent, and reaches any address",
    "PIC_Level PIE_Level Code_Model Large_Data_Threshold direct-access-external-data RtLibUseGOT",
  ],
  ["harmless", "each function or symbol says the same itself", "frame-pointer uwtable SemanticInterposition"],
  [
    "harmless",
    "it lets the IR's linker compare modules",
    "wchar_size short_enum short_wchar openmp openmp-device",
  ],
  [
    "harmless",
    FOR_OPTIMIZER,
    "EnableSplitLTOUnit ThinLTO UnifiedLTO Virtual_Function_Elim ProfileSummary CG_Profile",
  ],
  ["harmless", FOR_TOOLS, "CodeView Debug_Info_Version DWARF64 Dwarf_Version debug-info-assignment-tracking"],
  [
    "harmless",
    CHECKS,
    `nosanitize_address stack-protector-guard stack-protector-guard-offset stack-protector-guard-reg
    stack-protector-guard-symbol`,
  ],
  ["harmless", OTHER_TARGETS, "override-stack-alignment target-abi kcfi"],
];

const INSTRUCTION_FLAGS: readonly AnnotationRow[] = [
  ["honoured", "the access is made as it is written", "volatile"],
  ["honoured", "only a call that asks for it becomes a jump", "tail musttail"],
  ["harmless", "no call becomes a jump unasked", "notail"],
  ["harmless", PROMISE, "nuw nsw exact disjoint nneg samesign inbounds nusw nnan ninf"],
  ["harmless", RELAXES, "nsz arcp contract afn reassoc weak"],
];

const OPERAND_BUNDLES: readonly AnnotationRow[] = [
  ["harmless", "the structure of the control flow decides which lanes converge", "convergencectrl"],
  [
    "refused in IR",
    "a call passes only its arguments",
    `align cfguardtarget clang.arc.attachedcall deactivation-symbol deopt funclet gc-live gc-transition kcfi
    preallocated ptrauth`,
  ],
];

/** In a module flag's name, `_` also stands for a space. */
export const ANNOTATIONS: Readonly<Record<AnnotationKind, readonly AnnotationRow[]>> = {
  attribute: ATTRIBUTES,
  metadata: METADATA,
  "module flag": MODULE_FLAGS,
  "instruction flag": INSTRUCTION_FLAGS,
  "operand bundle": OPERAND_BUNDLES,
};
