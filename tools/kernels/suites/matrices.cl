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

#define STRIP(length, address) (*(global half##length *)(address))

// One group multiplies 16 x DEPTH by DEPTH x 16, on the matrix cores where the CPU has them. `b` is transposed.
kernel void matmul_cores(global const half *a, global const half *b, global float *c, uint depth) {
  uint lane = local_id(x), line = lane % 16, band = lane / 16;
  if (lane >= WAVE) return;
  a += line * depth;
  b += line * depth;
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
  float4 tile = 0;
  uint k = 0;
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x32_f16)
  for (; k + 32 <= depth; k += 32)
    tile = __builtin_amdgcn_mfma_f32_16x16x32_f16(STRIP(8, a + k + 8 * band), STRIP(8, b + k + 8 * band), tile, 0, 0, 0);
#endif
  for (; k < depth; k += 16)
    tile = __builtin_amdgcn_mfma_f32_16x16x16f16(STRIP(4, a + k + 4 * band), STRIP(4, b + k + 4 * band), tile, 0, 0, 0);
  UNROLL for (uint i = 0; i < 4; i++) c[(4 * band + i) * 16 + line] = tile[i];
#elif defined(WMMA_COPIED) && WAVE == 32
  float8 tile = 0;
  for (uint k = 0; k < depth; k += 16)
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(STRIP(16, a + k), STRIP(16, b + k), tile);
  UNROLL for (uint i = 0; i < 8; i++) c[(2 * i + band) * 16 + line] = tile[i];
#elif defined(WMMA_COPIED)
  float4 tile = 0;
  for (uint k = 0; k < depth; k += 16)
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64(STRIP(16, a + k), STRIP(16, b + k), tile);
  UNROLL for (uint i = 0; i < 4; i++) c[(4 * i + band) * 16 + line] = tile[i];
#elif defined(WMMA_SHARED) && WAVE == 32
  float8 tile = 0;
  for (uint k = 0; k < depth; k += 16)
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(STRIP(8, a + k + 8 * band), STRIP(8, b + k + 8 * band), tile);
  UNROLL for (uint i = 0; i < 8; i++) c[(8 * band + i) * 16 + line] = tile[i];
#elif defined(WMMA_SHARED)
  float4 tile = 0;
  for (uint k = 0; k < depth; k += 16)
    tile = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64_gfx12(STRIP(4, a + k + 4 * band), STRIP(4, b + k + 4 * band), tile);
  UNROLL for (uint i = 0; i < 4; i++) c[(8 * (band % 2) + 4 * (band / 2) + i) * 16 + line] = tile[i];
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
