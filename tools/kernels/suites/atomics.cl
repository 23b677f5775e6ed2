#include "prelude.h"

kernel void histogram(global const uchar *in, uint count, global uint *bins) {
  local uint own[32];
  uint t = local_id(x);
  if (t < 32) own[t] = 0;
  barrier();
  for (uint i = global_id(x); i < count; i += global_size(x)) atomic(add, &own[in[i] / 8], 1);
  barrier();
  if (t < 32) atomic(add, &bins[t], own[t]);
}

kernel void global_atomics(global const int *in, global int *words, global long *longs) {
  int value = in[global_id(x)];
  atomic(min, &words[0], value);
  atomic(max, &words[1], value);
  atomic(max, (global uint *)&words[2], value);
  atomic(xor, &words[3], value);
  atomic(sub, &words[4], 3);
  if (value & 1) atomic(or, &words[5], 1 << (value & 15));
  else atomic(and, &words[6], ~(1 << (value & 15)));
  atomic(add, &longs[0], (long)value * 4096);
  atomic(min, &longs[1], (long)value * value);
}

kernel void local_atomics(global const int *in, global long *out) {
  local int least, most;
  local long total;
  if (local_id(x) == 0) least = 0x7fffffff, most = -0x7fffffff, total = 0;
  barrier();
  int value = in[global_id(x)];
  atomic(min, &least, value);
  atomic(max, &most, value);
  atomic(add, &total, (long)value);
  barrier();
  out[global_id(x)] = total + most - least + value;
}

// Each work-item draws a ticket. Who gets which is open, but each is drawn once.
kernel void tickets(global uint *next, global uint *drawn) {
  uint ticket = __atomic_fetch_add(next, 1, __ATOMIC_SEQ_CST);
  drawn[ticket] += ticket + 1;
}

kernel void compare_and_swap(global const uint *in, global uint *products, global float *total, global uchar *counts) {
  uint value = in[global_id(x)];
  global uint *product = &products[value % 8];
  uint seen = __atomic_load_n(product, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(product, &seen, seen * (value | 1), 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {}
  atomic(add, total, (float)(value % 100));
  atomic(add, &counts[value % 8], 1);
}
