#include "prelude.h"

kernel void wave_sum(global uint *data) {
  uint total = data[global_id(x)];
  for (uint step = 1; step < 32; step *= 2) total += __builtin_amdgcn_ds_bpermute(4 * (lane_id() ^ step), total);
  // On some CPUs a permute does not cross between the halves of a wave64.
  if (WAVE == 64) total = __builtin_amdgcn_readlane(total, 0) + __builtin_amdgcn_readlane(total, 32);
  data[global_id(x)] = total;
}

kernel void wave_ballot(global uint *data) {
  uint value = data[global_id(x)];
  if (value % 4 == 0) return;
  ulong odd = __builtin_amdgcn_ballot_w64(value & 1);
  uint before = __builtin_amdgcn_mbcnt_hi(odd >> 32, __builtin_amdgcn_mbcnt_lo(odd, 0));
  data[global_id(x)] = 100 * __builtin_popcountl(odd) + before;
}

kernel void wave_broadcast(global uint *data, uint lane) {
  uint value = data[global_id(x)], result = __builtin_amdgcn_readlane(value, lane);
  if (value & 1) result ^= __builtin_amdgcn_readfirstlane(value);
  data[global_id(x)] = result;
}

// A scan within each row of 16 lanes, by DPP's row shifts; then neighbours swap.
kernel void row_scan(global int *data) {
  int total = data[global_id(x)];
  total += __builtin_amdgcn_update_dpp(0, total, 0x111, 15, 15, 0);
  total += __builtin_amdgcn_update_dpp(0, total, 0x112, 15, 15, 0);
  total += __builtin_amdgcn_update_dpp(0, total, 0x114, 15, 15, 1);
  total += __builtin_amdgcn_update_dpp(0, total, 0x118, 15, 15, 1);
  data[global_id(x)] = __builtin_amdgcn_ds_swizzle(total, 0x041f);
}
