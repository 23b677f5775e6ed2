// How long Collatz sequences take to reach 1. It has nested calls, a loop that lanes leave at
// different times, and an array on the stack.
#define HISTORY 32

__attribute__((noinline)) static uint next(uint n, global uint *peak) {
  if (n % 2 == 0) return n / 2;
  if (n > *peak) *peak = n;
  return 3 * n + 1;
}

__attribute__((noinline)) static uint walk(uint n, uint *history, global uint *peak) {
  uint steps = 0;
  for (; n > 1; n = next(n, peak)) history[steps++ % HISTORY] = n;
  return steps;
}

kernel void collatz(global uint *steps, global uint *last, global uint *peaks) {
  uint id = __builtin_amdgcn_workitem_id_x();
  uint history[HISTORY];
  uint count = walk(id + 2, history, peaks + id);
  steps[id] = count;
  last[id] = history[(count - 1) % HISTORY];
}
