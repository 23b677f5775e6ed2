/** Computes a stack address into a register, using no other register and keeping SCC and vcc. */
import type { FrameAddress } from "@wavesmith/frame-lowering";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Emitter } from "./emitter.ts";

const NO_CLAMP = 0;

/** `result` is an SGPR or a VGPR, and is not the address's base. */
export function computeAddress(out: Emitter, result: PhysicalRegister, address: FrameAddress): void {
  const { base, shift, offset } = address;
  const isVector = result.bank === out.target.banks.vgpr;
  if (!base || (shift === 0 && offset === 0))
    out.op(isVector ? "V_MOV_B32_e32" : "S_MOV_B32", result, base ?? offset);
  else if (shift === 0 && isVector) addInVgpr(out, result, base, offset);
  else if (shift === 0) out.add(result, base, offset);
  else if (isVector) unscaleInVgpr(out, result, base, address);
  else
    out.site.holding(result, () => {
      unscaleInSgpr(out, result, base, address);
    });
}

/** Flat scratch came with gfx9, as did the add without a carry. */
function addInVgpr(out: Emitter, result: PhysicalRegister, base: PhysicalRegister, offset: number): void {
  if (out.target.has("vop3-literal") || out.target.isInlineConstant(offset)) {
    out.op("V_ADD_U32_e64", result, base, offset, NO_CLAMP);
    return;
  }
  out.op("V_MOV_B32_e32", result, offset);
  out.op("V_ADD_U32_e32", result, base, result);
}

function unscaleInVgpr(
  out: Emitter,
  result: PhysicalRegister,
  base: PhysicalRegister,
  { shift, offset }: FrameAddress,
): void {
  const { target } = out;
  const addsWithoutCarry = target.has("add-no-carry-insts");
  if (offset === 0 || addsWithoutCarry || !out.site.isLive(target.vcc)) {
    out.op("V_LSHRREV_B32_e64", result, shift, base);
    if (offset !== 0) out.op(addsWithoutCarry ? "V_ADD_U32_e32" : "V_ADD_CO_U32_e32", result, offset, result);
    return;
  }
  // Every add would write vcc or an SGPR pair. A multiply-add does not.
  out.op("V_MOV_B32_e32", result, offset);
  out.op("V_MAD_U32_U24_e64", result, result, 2 ** shift, base, NO_CLAMP);
  out.op("V_LSHRREV_B32_e32", result, shift, result);
}

function unscaleInSgpr(
  out: Emitter,
  result: PhysicalRegister,
  base: PhysicalRegister,
  { shift, offset }: FrameAddress,
): void {
  const unscale = (source: PhysicalRegister, amount: number): void => {
    out.op("S_LSHR_B32", result, source, shift);
    if (amount !== 0) out.op("S_ADD_I32", result, result, amount);
  };
  if (
    out.tryClobberingScc(() => {
      unscale(base, offset);
    })
  )
    return;
  // SCC goes in the bit that the shift brings to bit 0, which a dword-aligned base leaves clear.
  out.op("S_CSELECT_B32", result, 2 ** shift, 0);
  out.op("S_ADD_I32", result, result, base);
  unscale(result, offset & ~1);
  out.takeSccFrom(result, offset & 1);
}
