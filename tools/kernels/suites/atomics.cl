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

#define device_atomic(operation, address, value) \
  __scoped_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

// With these promises, the CPUs that have atomics on floats use them.
kernel void float_atomics(global const int *in, global float *floats, global double *doubles) {
  local double total;
  if (local_id(x) == 0) total = 0;
  barrier();
  int value = in[global_id(x)];
  [[clang::__atomic__(no_remote_memory, no_fine_grained_memory, ignore_denormal_mode)]] {
    device_atomic(add, &floats[0], (float)value);
    device_atomic(max, &floats[1], (float)value);
    device_atomic(add, &doubles[0], (double)value);
    device_atomic(min, &doubles[1], (double)value);
    device_atomic(add, &total, (double)value);
    barrier();
    if (local_id(x) == 0) device_atomic(add, &doubles[2], total);
  }
}
