#include "prelude.h"

kernel void sort_bitonic(global int *data) {
  local int keys[BLOCK];
  uint t = local_id(x);
  keys[t] = data[global_id(x)];
  for (uint size = 2; size <= BLOCK; size *= 2) {
    for (uint step = size / 2; step > 0; step /= 2) {
      barrier();
      uint other = t ^ step;
      if (other < t) continue;
      int a = keys[t], b = keys[other];
      if ((a > b) == ((t & size) == 0)) keys[t] = b, keys[other] = a;
    }
  }
  barrier();
  data[global_id(x)] = keys[t];
}

kernel void sort_by_rank(global const short *in, global short *out, uint count) {
  uint i = global_id(x), rank = 0;
  if (i >= count) return;
  for (uint j = 0; j < count; j++) rank += in[j] < in[i] || (in[j] == in[i] && j < i);
  out[rank] = in[i];
}

kernel void sort_private(global float *data) {
  float keys[12];
  data += 12 * global_id(x);
  for (int i = 0; i < 12; i++) {
    float key = data[i];
    int j = i;
    for (; j > 0 && keys[j - 1] > key; j--) keys[j] = keys[j - 1];
    keys[j] = key;
  }
  for (int i = 0; i < 12; i++) data[i] = keys[i];
}

kernel void binary_search(global const uint *sorted, int count, global const uint *keys, global int *places) {
  uint key = keys[global_id(x)];
  for (int low = 0, high = count - 1;;) {
    if (low > high) {
      places[global_id(x)] = ~low;
      return;
    }
    int middle = (low + high) / 2;
    if (sorted[middle] == key) {
      places[global_id(x)] = middle;
      return;
    }
    if (sorted[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
}
