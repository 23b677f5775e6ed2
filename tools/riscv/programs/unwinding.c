// flags: -g -fno-inline -fno-omit-frame-pointer -fstack-protector-all
// Backtraces by call-frame notes and by frame pointers, in a build with debug information.
#include <execinfo.h>
#include <stdio.h>

int by_pointers(void *top) {
  int depth = 0;
  for (void **frame = __builtin_frame_address(0); frame != top; frame = frame[-2]) depth++;
  return depth;
}

int descend(int levels, void *top) {
  void *trace[400];
  char padding[levels * 24 + 1];
  snprintf(padding, sizeof padding, "%d", levels);
  if (levels == 0) return printf("%d %d %d\n", backtrace(trace, 400), by_pointers(top), trace[1] == __builtin_return_address(0));
  return descend(levels - 1, top) + padding[0];
}

int main(void) {
  for (int levels = 0; levels < 9; levels += 4) printf("%d\n", descend(levels, __builtin_frame_address(0)));
}
