/** The faults of the hardware that code must work around, under the names of LLVM's features for them. */

/** Each with what goes wrong. */
export const ERRATA = {
  "sgpr-init-bug": "A wave's SGPRs are set up wrongly unless it asks for exactly 96.",
  "image-gather4-d16-bug": "A gather of 16-bit texels counts its registers as if they were not packed.",
  "image-store-d16-bug": "A store of 16-bit texels counts its registers as if they were not packed.",
  "negative-scratch-offset-bug": "A scratch access with an SGPR and a negative offset faults.",
  "mfma-inline-literal-bug": "An MFMA cannot take an inline constant as its addend.",
  "cvt-fp8-vop1-bug": "The short encodings of the conversions from 8-bit floats are not reliable.",
  "flat-segment-offset-bug": "A flat access ignores its offset when the address is global.",
  "inst-fwd-prefetch-bug": "`s_inst_prefetch` hangs the wave.",
  "lds-branch-vmem-war-hazard":
    "An LDS access and a vector memory access, with a branch between, may change places.",
  "lds-misaligned-bug": "Outside `cumode`, a wide LDS access that is not aligned to its size is wrong.",
  "negative-unaligned-scratch-offset-bug":
    "A scratch access with a VGPR and a negative, unaligned offset is wrong.",
  "nsa-clause-bug": "An image instruction with separate addresses is not reliable in a hard clause.",
  "nsa-to-vmem-bug":
    "A buffer access straight after an image instruction with separate addresses may be wrong.",
  "offset-3f-bug": "A branch whose offset is 0x3f goes astray.",
  "smem-to-vector-write-hazard":
    "A vector instruction may overwrite an SGPR before a scalar load has read it.",
  "vcmpx-exec-war-hazard": "A vector instruction may overwrite exec before a scalar one has read it.",
  "vcmpx-permlane-hazard": "`v_permlane` straight after `v_cmpx` sees the old exec.",
  "vmem-to-scalar-write-hazard":
    "A scalar instruction may overwrite an SGPR before a vector access has read it.",
  "mad-intra-fwd-bug": "The result of a 64-bit multiply-add may not overlap its sources.",
  "msaa-load-dst-sel-bug": "`image_msaa_load` does not obey the resource's choice of channels.",
  "priv-enabled-trap2-nop-bug": "`s_trap 2` does nothing in a privileged wave.",
  "user-sgpr-init16-bug": "A wave of 32 must be given at least 16 SGPRs at its start.",
  "valu-trans-use-hazard": "A vector instruction may read a transcendental result before it is written.",
} as const;

export type Erratum = keyof typeof ERRATA;
