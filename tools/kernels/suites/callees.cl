#include "calls.h"

// `used` keeps the optimiser from changing how the arguments are passed.
#define CALLEE __attribute__((noinline, used))

CALLEE uint fibonacci(uint n) { return n < 2 ? n : mix(fibonacci(n - 1), fibonacci(n - 2)); }

// More arguments than there are registers for.
CALLEE uint fold_rows(Row a, Row b, Row c, uchar last) {
  uint hash = last;
  UNROLL for (int i = 0; i < 16; i++) hash = mix(hash, a[i] + 2 * b[i] + 3 * c[i]);
  return hash;
}

CALLEE Record reverse_record(Record record, uint by) {
  Record reversed;
  record.words[by % 20] += record.tag;
  for (int i = 0; i < 20; i++) reversed.words[i] = record.words[19 - i];
  reversed.tag = record.tag + 1;
  return reversed;
}

CALLEE Triple scale_triple(Triple triple, char by) {
  return (Triple){triple.low * by, triple.scale * by, triple.wide * by};
}

CALLEE uint step_add(uint a, uint b) { return a + b; }
CALLEE uint step_mix(uint a, uint b) { return mix(a, b); }
// The outer call is a tail call.
CALLEE uint step_twice(uint a, uint b) { return step_mix(step_add(a, b), b); }

CALLEE uint apply_times(Step step, uint value, uint times) {
  for (uint i = 0; i < times; i++) value = step(value, i);
  return value;
}

CALLEE void add_through(uint *anywhere, uint amount) { *anywhere += amount; }

CALLEE uint position(void) { return global_id(x) + 100 * global_id(y) + 10000 * global_size(y); }

// Keeps so much alive across a call that it needs the registers that its own caller relies on.
CALLEE uint crowd(global const uint *in, uint seed) {
  uint held[24];
  UNROLL for (int i = 0; i < 24; i++) held[i] = in[i] * seed;
  seed = step_twice(seed, held[0]);
  UNROLL for (int i = 0; i < 24; i++) seed = mix(seed, held[i]);
  return seed;
}
