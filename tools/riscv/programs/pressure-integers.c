// flags: -fno-inline
// Forty integers that are all live around a loop with branches and a call.
#include <stdio.h>

#define EACH _Pragma("unroll") for (int i = 0; i < 40; i++)

unsigned long stir(unsigned long seed, int rounds) {
  unsigned long v[40];
  EACH v[i] = seed = seed * 6364136223846793005 + 1;
  for (int round = 0; round < rounds; round++) {
    EACH v[i] += v[(i + 7) % 40] ^ v[(i + 19) % 40] >> 5;
    if (v[3] & 1) printf("%lx\n", v[11]);
    else EACH v[i] ^= v[39 - i] << 1;
  }
  EACH seed = seed * 31 + v[i];
  return seed;
}

int main(void) { printf("%lx\n", stir(1, 12)); }
