#include "prelude.h"

kernel void blend_bytes(global const uchar4 *a, global uchar4 *b, uchar weight) {
  uint i = global_id(x);
  ushort4 first = __builtin_convertvector(a[i], ushort4), second = __builtin_convertvector(b[i], ushort4);
  ushort4 blend = (first * (ushort)weight + second * (ushort)(255 - weight)) / (ushort)255;
  b[i] = __builtin_elementwise_add_sat(__builtin_convertvector(blend, uchar4), a[i].wzyx >> (uchar)2);
}

kernel void packed_shorts(global const short2 *a, global short2 *b, short floor) {
  uint i = global_id(x);
  short2 difference = __builtin_elementwise_sub_sat(a[i], b[i].yx);
  b[i] = max(difference >> (short)3, (short2)floor) * (short)5 ^ a[i];
}

kernel void divide_32(global const int *a, global const int *b, global int *out, int shared) {
  uint i = global_id(x);
  out += 8 * i;
  out[0] = a[i] / b[i];
  out[1] = a[i] % b[i];
  out[2] = (uint)a[i] / (uint)b[i];
  out[3] = (uint)a[i] % (uint)shared;
  out[4] = a[i] / 7;
  out[5] = (short)a[i] / (short)(b[i] | 1);
  out[6] = (uchar)a[i] % (uchar)(b[i] | 1);
  out[7] = a[0] / shared;
}

kernel void divide_64(global const long *a, global const long *b, global long *out, ulong shared) {
  uint i = global_id(x);
  out += 4 * i;
  out[0] = a[i] / b[i];
  out[1] = (ulong)a[i] % (ulong)b[i];
  out[2] = a[i] % 1000003;
  out[3] = (ulong)a[0] / shared;
}

kernel void bit_counts(global const ulong *in, global ulong *out) {
  ulong value = in[global_id(x)];
  out += 6 * global_id(x);
  out[0] = __builtin_popcountl(value);
  out[1] = value ? __builtin_clzl(value) : 64;
  out[2] = (uint)value ? __builtin_ctz(value) : 32;
  out[3] = __builtin_bitreverse64(value);
  out[4] = (long)~value >> (value % 64);
  out[5] = (unsigned __int128)value * ~value >> 64;
}

kernel void float_rounding(global const float *a, global const float *b, global float *out) {
  float x = a[global_id(x)], y = b[global_id(x)];
  out += 8 * global_id(x);
  out[0] = x / y;
  out[1] = __builtin_sqrtf(__builtin_fabsf(x));
  out[2] = __builtin_floorf(x) - __builtin_ceilf(y);
  out[3] = __builtin_fminf(__builtin_fmaxf(x, -10), 10);
  out[4] = __builtin_copysignf(__builtin_truncf(x), y);
  out[5] = __builtin_fmaf(x, y, -(x * y));
  out[6] = (long)(x * 0x1p30f) + 1;
  out[7] = __builtin_ldexpf(x, (int)y - 60);
}

kernel void double_newton(global double *data, double tolerance) {
  double target = __builtin_fabs(data[global_id(x)]), root = 1;
  while (__builtin_fabs(root * root - target) > tolerance) root = (root + target / root) * 0.5;
  data[global_id(x)] = root - __builtin_sqrt(target) + (float)target + (long)(target * 1e9);
}

kernel void half_polynomial(global half2 *data, global float *out, float scale) {
  half2 x = data[global_id(x)];
  half2 y = (x * (half)scale + (half)0.25f) * x - x.yx;
  data[global_id(x)] = y;
  half least = y.x < y.y ? y.x : y.y;
  out[global_id(x)] = (float)least + (short)x.x;
}

typedef struct { char tag; short offset; int factor; long base; } Settings;

kernel void mixed_arguments(char a, global long *out, ushort b, long c, Settings settings, float d, double e) {
  int i = global_id(x);
  out[i] = a * i + b + c + settings.tag + settings.offset + (long)settings.factor * i + settings.base + (long)(d * e);
}
