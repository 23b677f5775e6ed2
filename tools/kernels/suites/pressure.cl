// Kernels that keep more values alive than they have registers for.
#include "prelude.h"

__attribute__((amdgpu_num_vgpr(24)))
kernel void many_vectors(global uint *data, uint rounds) {
  uint state[56];
  data += 56 * global_id(x);
  UNROLL for (int i = 0; i < 56; i++) state[i] = data[i];
  ROLLED for (uint round = 0; round < rounds + global_id(x) % 3; round++) {
    UNROLL for (int i = 0; i < 56; i++) state[i] += state[(i + 17) % 56] ^ round;
  }
  UNROLL for (int i = 0; i < 56; i++) data[i] = state[i];
}

kernel void many_scalars(constant uint *keys, global uint *data, uint rounds) {
  uint state[112], own = data[global_id(x)];
  UNROLL for (int i = 0; i < 112; i++) state[i] = keys[i];
  ROLLED for (uint round = 0; round < rounds; round++) {
    UNROLL for (int i = 0; i < 112; i++) state[i] += state[(i + 29) % 112];
    if ((own >> round) & 1) {
      UNROLL for (int i = 0; i < 112; i += 7) own = mix(own, state[i]);
    }
  }
  data[global_id(x)] = own;
}

// A 4 x 4 tile of doubles for each work-item, in tuples of registers.
__attribute__((amdgpu_num_vgpr(32)))
kernel void register_tile(global const double4 *in, global double4 *out, uint depth) {
  double4 tile[4] = {0, 0, 0, 0};
  uint item = global_id(x);
  ROLLED for (uint k = 0; k < depth; k++) {
    double4 left = in[item + k], right = in[2 * k + item % 2];
    UNROLL for (int row = 0; row < 4; row++) tile[row] += left[row] * right;
  }
  UNROLL for (int row = 0; row < 4; row++) out[4 * item + row] = tile[row];
}

// Each level of nesting holds a saved exec mask and a value.
#define NEST(level, inner)                                                                                   \
  if ((key >> level) % 8 != 0) {                                                                             \
    uint held = data[level] ^ hash;                                                                          \
    out[level] = hash = mix(hash, level);                                                                    \
    inner hash = mix(hash, held);                                                                            \
  } else out[level] = ~hash;

__attribute__((amdgpu_num_sgpr(32)))
kernel void deep_nesting(global const uint *data, global uint *out) {
  uint key = data[global_id(x)], hash = 1;
  out += 11 * global_id(x);
  NEST(0, NEST(1, NEST(2, NEST(3, NEST(4, NEST(5, NEST(6, NEST(7, NEST(8, NEST(9, ))))))))))
  out[10] = hash;
}
