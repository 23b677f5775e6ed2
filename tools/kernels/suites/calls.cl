#include "calls.h"

kernel void call_recursive(global uint *data) { data[global_id(x)] = fibonacci(data[global_id(x)]); }

kernel void call_stack_arguments(global const Row *rows, global uint *out) {
  uint i = global_id(x);
  out[i] = fold_rows(rows[i], rows[i + 1], rows[0], i * 7);
}

kernel void call_records(global uint *data) {
  Record record;
  data += 20 * global_id(x);
  for (int i = 0; i < 20; i++) record.words[i] = data[i];
  record.tag = global_id(x);
  Record reversed = reverse_record(record, data[0]);
  for (int i = 0; i < 20; i++) data[i] = reversed.words[i] + 2 * record.words[i] + reversed.tag;
}

kernel void call_small_struct(global const char *factors, global long *out) {
  int i = global_id(x);
  Triple scaled = scale_triple((Triple){i - 100, i * 0.5f, (ulong)i << 33}, factors[i]);
  out[i] = scaled.wide + scaled.low + (int)scaled.scale;
}

INLINE Step step_of(uint choice) { return choice == 0 ? step_add : choice == 1 ? step_mix : step_twice; }

kernel void call_indirect(global uint *data, uint shared) {
  uint value = data[global_id(x)];
  Step own = step_of(value % 3);
  data[global_id(x)] = apply_times(own, step_of(shared)(own(value, 5), 9), value % 4);
}

kernel void call_generic_pointers(global uint *data) {
  local uint shared[BLOCK];
  uint own = 1, t = local_id(x), i = global_id(x), choice = data[i] % 3;
  shared[t] = 2;
  add_through(choice == 0 ? (uint *)&own : choice == 1 ? (uint *)&shared[t] : (uint *)&data[i], 100);
  data[i] += 3 * own + 5 * shared[t];
}

kernel void call_work_item_ids(global uint *out) { out[global_id(y) * global_size(x) + global_id(x)] = position(); }

kernel void call_under_pressure(global const uint *in, global uint *out) {
  uint i = global_id(x), held[24], hash = i;
  UNROLL for (int k = 0; k < 24; k++) held[k] = in[i + k];
  for (uint round = 0; round < i % 3; round++) hash = crowd(in + round, hash);
  UNROLL for (int k = 0; k < 24; k++) hash = mix(hash, held[k]);
  out[i] = hash;
}
