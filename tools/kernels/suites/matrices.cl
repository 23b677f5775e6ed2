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

// The same for 32 x DEPTH, whose tile takes 16 registers.
kernel void matmul_wide(global const half *a, global const half *b, global float *c, uint depth) {
  uint line = local_id(x) % 32, band = local_id(x) / 32;
  float16 tile = 0;
  b += line * depth;
#if __has_builtin(__builtin_amdgcn_mfma_f32_32x32x8f16)
  a += line * depth;
  for (uint k = 0; k < depth; k += 8)
    tile = __builtin_amdgcn_mfma_f32_32x32x8f16(STRIP(4, a + k + 4 * band), STRIP(4, b + k + 4 * band), tile, 0, 0, 0);
#else
  for (uint k = 0; k < depth; k++)
    UNROLL for (uint i = 0; i < 16; i++) tile[i] += (float)a[(i / 4 * 8 + 4 * band + i % 4) * depth + k] * (float)b[k];
#endif
  UNROLL for (uint i = 0; i < 16; i++) c[(i / 4 * 8 + 4 * band + i % 4) * 32 + line] = tile[i];
}

kernel void matmul_doubles(global const half *a, global const half *b, global float *c, uint depth) {
  uint line = local_id(x) % 16, band = local_id(x) / 16;
  double4 tile = 0;
  b += line * depth;
// clang offers this one on gfx908 too, which does not have it.
#if __has_builtin(__builtin_amdgcn_mfma_f64_16x16x4f64) && !defined(AGPRS_SEPARATE)
  for (uint k = 0; k < depth; k += 4)
    tile = __builtin_amdgcn_mfma_f64_16x16x4f64(a[line * depth + k + band], b[k + band], tile, 0, 0, 0);
#else
  for (uint k = 0; k < depth; k++)
    UNROLL for (uint i = 0; i < 4; i++) tile[i] += (double)a[(4 * i + band) * depth + k] * (double)b[k];
#endif
  UNROLL for (uint i = 0; i < 4; i++) c[(4 * i + band) * 16 + line] = tile[i];
}

kernel void dot_products(global const uint *a, global const uint *b, global uint *out) {
  uint x = a[global_id(x)], y = b[global_id(x)], total = x;
#if __has_builtin(__builtin_amdgcn_udot4)
  total = __builtin_amdgcn_udot4(x, y, total, 0);
  total = __builtin_amdgcn_udot8(x, total, y, 0);
#else
  UNROLL for (uint at = 0; at < 32; at += 8) total += (x >> at & 255) * (y >> at & 255);
  UNROLL for (uint at = 0; at < 32; at += 4) y += (x >> at & 15) * (total >> at & 15);
  total = y;
#endif
  out[global_id(x)] = total;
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
