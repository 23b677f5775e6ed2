// flags: -fno-inline
// Frames on both sides of what an immediate reaches, with arguments and spills beyond them.
#include <stdio.h>

unsigned long fill(unsigned char *bytes, long count, unsigned long seed) {
  for (long i = 0; i < count; i++) seed = seed * 33 + (bytes[i] = seed >> 7);
  return seed;
}

#define FRAME(size)                                                                                  \
  double frame##size(long a, long b, long c, long d, long e, long f, long g, long h, long i, int j) { \
    unsigned char low[size], high[24];                                                               \
    volatile double kept = a * 0.5;                                                                  \
    unsigned long hash = fill(low, size, a) ^ fill(high, 24, j);                                     \
    return (hash + low[size - 1] + high[3] + b * c + d * e + f * g + h * i + j) % 1000003 + kept;    \
  }
#define SIZES(each) each(1880) each(1900) each(1920) each(1960) each(2048) each(4000) each(70000) each(900000)
#define PRINT(size) printf("%.1f\n", frame##size(size, 2, 3, 4, 5, 6, 7, 8, 9, 10));

SIZES(FRAME)

int main(void) { SIZES(PRINT) }
