#include "prelude.h"

kernel void collatz(global uint *data) {
  uint steps = 0;
  for (ulong n = data[global_id(x)] + 1; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  data[global_id(x)] = steps;
}

kernel void mandelbrot(global const float *points, global uchar *out, int limit) {
  float cx = points[2 * global_id(x)], cy = points[2 * global_id(x) + 1], x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && x * x + y * y <= 4; steps++) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[global_id(x)] = steps;
}

// A stack machine: a divergent switch in a loop, over a private array.
kernel void interpreter(global const uchar *code, global uint *out) {
  uint stack[8] = {1, 2, 3, 4, 5, 6, 7, 8}, top = 0, hash = 0;
  code += 16 * global_id(x);
  for (uint at = 0; at < 16; at++) {
    uint operand = code[at] / 16;
    switch (code[at] % 16) {
    case 0: case 1: stack[++top % 8] = operand; break;
    case 2: top--; // Falls through.
    case 3: stack[top % 8] += stack[(top + 1) % 8]; break;
    case 5: stack[top % 8] *= operand; break;
    case 8: at += operand % 4; continue;
    case 13: if (operand < 4) goto done; break;
    default: stack[operand % 8] ^= at;
    }
    hash = mix(hash, stack[top % 8]);
  }
done:
  out[global_id(x)] = hash;
}

// The counters are uniform inside the loops, and each lane leaves with its own.
kernel void nested_exits(global const uint *table, global uint *data, uint size) {
  uint key = data[global_id(x)], row, column = 0;
  bool odd = 0;
  for (row = 0; row < size; row++) {
    if ((key + row) % 3 == 0) continue;
    for (column = 0; column < size; column++) {
      uint entry = table[row * size + column];
      if (entry == key) goto found;
      if (entry + 1 == key) break;
      odd ^= entry < key;
    }
  }
found:
  data[global_id(x)] = row * 1000 + column * 10 + odd;
}

kernel void irreducible(global uint *data) {
  uint value = data[global_id(x)], fuel = value % 11;
  if (value & 16) goto second;
first:
  value = mix(value, 1);
  if (fuel-- == 0) goto done;
second:
  value = mix(value, fuel);
  if (value & 64) goto first;
  if (fuel-- != 0) goto second;
done:
  data[global_id(x)] = value;
}

kernel void private_counts(global const uchar *text, global uint *out, uint shared) {
  ushort counts[80] = {0};
  uint i = global_id(x), hash = 0;
  for (uint at = 0; at < 30; at++) counts[text[i + at] % 80] += at;
  counts[shared] += 1000;
  ROLLED for (uint at = 0; at < 80; at++) hash = mix(hash, counts[at]);
  out[i] = hash;
}

kernel void vector_indices(global uint8 *data, uint shared) {
  uint8 row = data[global_id(x)];
  uint own = row[shared] % 8;
  row[own] += row[(own + 3) % 8];
  row[(shared + 1) % 8] ^= own;
  data[global_id(x)] = row.s76543210;
}
