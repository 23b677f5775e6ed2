#include "prelude.h"

kernel void saxpy(float a, global const float *x, global float *y, uint count) {
  uint i = global_id(x);
  if (i < count) y[i] = a * x[i] + y[i];
}

kernel void matmul_tiled(global const float *a, global const float *b, global float *c, uint size) {
  local float left[8][8], right[8][8];
  uint x = local_id(x), y = local_id(y), column = global_id(x), row = global_id(y);
  float total = 0;
  for (uint tile = 0; tile < size; tile += 8) {
    left[y][x] = a[row * size + tile + x];
    right[y][x] = b[(tile + y) * size + column];
    barrier();
    for (uint k = 0; k < 8; k++) total += left[y][k] * right[k][x];
    barrier();
  }
  c[row * size + column] = total;
}

// One group multiplies 16 x DEPTH by DEPTH x 16, on the matrix cores where the CPU has them. `b` is transposed.
kernel void matmul_cores(global const half *a, global const half *b, global float *c, uint depth) {
  uint lane = local_id(x), line = lane % 16, band = lane / 16;
  if (lane >= WAVE) return;
  a += line * depth;
  b += line * depth;
#if defined(__gfx942__)
  typedef half4 Strip;
  float4 tile = 0;
  for (uint k = 0; k < depth; k += 16) {
    Strip left = *(global Strip *)(a + k + 4 * band), right = *(global Strip *)(b + k + 4 * band);
    tile = __builtin_amdgcn_mfma_f32_16x16x16f16(left, right, tile, 0, 0, 0);
  }
  UNROLL for (uint i = 0; i < 4; i++) c[(4 * band + i) * 16 + line] = tile[i];
#elif defined(__gfx1100__)
  typedef half16 Strip;
  float8 tile = 0;
  for (uint k = 0; k < depth; k += 16)
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(*(global Strip *)(a + k), *(global Strip *)(b + k), tile);
  UNROLL for (uint i = 0; i < 8; i++) c[(2 * i + band) * 16 + line] = tile[i];
#elif defined(__gfx1200__)
  typedef half8 Strip;
  float8 tile = 0;
  for (uint k = 0; k < depth; k += 16) {
    Strip left = *(global Strip *)(a + k + 8 * band), right = *(global Strip *)(b + k + 8 * band);
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(left, right, tile);
  }
  UNROLL for (uint i = 0; i < 8; i++) c[(8 * band + i) * 16 + line] = tile[i];
#else
  for (uint row = band; row < 16; row += WAVE / 16) {
    float total = 0;
    for (uint k = 0; k < depth; k++) total += (float)(a - line * depth)[row * depth + k] * (float)b[k];
    c[row * 16 + line] = total;
  }
#endif
}

kernel void sparse_product(global const uint *starts, global const ushort *columns, global const int *values,
                           global const int *x, global long *y) {
  uint row = global_id(x);
  long total = 0;
  for (uint at = starts[row]; at < starts[row + 1]; at++) total += (long)values[at] * x[columns[at]];
  y[row] = total;
}

kernel void stencil_3d(global const int *in, global int *out) {
  int x = global_id(x), y = global_id(y), z = global_id(z);
  int width = global_size(x), plane = width * global_size(y), at = z * plane + y * width + x;
  int total = -6 * in[at];
  if (x > 0) total += in[at - 1];
  if (x + 1 < width) total += in[at + 1];
  if (y > 0) total += in[at - width];
  if (y + 1 < global_size(y)) total += in[at + width];
  if (z > 0) total += in[at - plane];
  if (z + 1 < global_size(z)) total += in[at + plane];
  out[at] = total;
}
