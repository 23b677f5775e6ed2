#include "prelude.h"

kernel void sum_tree(global const uint *in, global uint *sums, uint count) {
  local uint partial[BLOCK];
  uint t = local_id(x), own = 0;
  for (uint i = global_id(x); i < count; i += global_size(x)) own += in[i];
  partial[t] = own;
  for (uint step = BLOCK / 2; step > 0; step /= 2) {
    barrier();
    if (t < step) partial[t] += partial[t + step];
  }
  if (t == 0) sums[group_id(x)] = partial[0];
}

// The local memory comes from the launch, and lies beside some of the kernel's own.
kernel void arg_max(global const float *in, global uint *places, local float *best) {
  local ushort place[BLOCK];
  uint t = local_id(x);
  best[t] = in[global_id(x)];
  place[t] = t;
  for (uint step = local_size(x) / 2; step > 0; step /= 2) {
    barrier();
    if (t < step && best[t + step] > best[t]) {
      best[t] = best[t + step];
      place[t] = place[t + step];
    }
  }
  if (t == 0) places[group_id(x)] = place[0];
}

kernel void dot_double(global const double *a, global const double *b, global double *out) {
  local double partial[BLOCK];
  uint t = local_id(x);
  partial[t] = a[global_id(x)] * b[global_id(x)];
  for (uint step = 1; step < BLOCK; step *= 2) {
    barrier();
    if (t % (2 * step) == 0) partial[t] += partial[t + step];
  }
  if (t == 0) out[group_id(x)] = partial[0];
}

INLINE uint inclusive_scan(local uint *cells, uint own) {
  uint t = local_id(x);
  for (uint step = 1; step < BLOCK; step *= 2) {
    cells[t] = own;
    barrier();
    if (t >= step) own += cells[t - step];
    barrier();
  }
  return own;
}

kernel void scan_inclusive(global uint *data) {
  local uint cells[BLOCK];
  data[global_id(x)] = inclusive_scan(cells, data[global_id(x)]);
}

// An exclusive scan by a sweep up a tree and one down, of two elements for each work-item.
kernel void scan_sweeps(global ulong *data) {
  local ulong tree[2 * BLOCK];
  uint t = local_id(x);
  data += group_id(x) * 2 * BLOCK;
  tree[t] = data[t];
  tree[t + BLOCK] = data[t + BLOCK];
  for (uint step = 1; step <= BLOCK; step *= 2) {
    barrier();
    uint right = (2 * t + 2) * step - 1;
    if (right < 2 * BLOCK) tree[right] = step == BLOCK ? 0 : tree[right] + tree[right - step];
  }
  for (uint step = BLOCK; step > 0; step /= 2) {
    barrier();
    uint right = (2 * t + 2) * step - 1;
    if (right >= 2 * BLOCK) continue;
    ulong left = tree[right - step];
    tree[right - step] = tree[right];
    tree[right] += left;
  }
  barrier();
  data[t] = tree[t];
  data[t + BLOCK] = tree[t + BLOCK];
}

kernel void compact(global const int *in, global int *out, int threshold) {
  local uint cells[BLOCK];
  int value = in[global_id(x)];
  bool keep = value > threshold;
  uint place = inclusive_scan(cells, keep);
  if (keep) out[group_id(x) * BLOCK + place - 1] = value;
}
