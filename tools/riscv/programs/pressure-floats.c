// flags: -fno-inline
// More floats and doubles than there are registers, spilled from under a big frame.
#include <stdio.h>

#define EACH _Pragma("unroll") for (int i = 0; i < 20; i++)

double relax(double seed, int rounds) {
  char line[3000];
  double d[20];
  float f[20];
  EACH f[i] = d[i] = seed = seed * 1.37 - i;
  for (int round = 0; round < rounds; round++) {
    EACH d[i] = d[i] * 0.75 + f[(i + 3) % 20] / 7;
    EACH f[i] = f[i] * 0.5f - (float)d[(i + 11) % 20];
    if (round % 3 == 0) snprintf(line + round, 100, "%a", f[5]), puts(line + round);
  }
  EACH seed += d[i] * f[i];
  return seed;
}

int main(void) { printf("%a\n", relax(0.1, 10)); }
