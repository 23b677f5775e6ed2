// flags: -fno-inline
// Values in pairs of registers, atomic loops with early clobbers, thread-local data and inline assembly.
#include <stdatomic.h>
#include <stdio.h>

_Thread_local long counter = 5;
_Atomic short flags;

unsigned __int128 power(unsigned __int128 base, int exponent, unsigned __int128 modulus) {
  unsigned __int128 result = 1;
  for (; exponent; exponent >>= 1, base = base * base % modulus)
    if (exponent & 1) result = result * base % modulus;
  return result;
}

long through_memory(long x) {
  long far[600], near = x;
  far[599] = 3;
  __asm__("ld t2, %1\n ld %0, %2\n add %0, %0, t2" : "=&r"(x) : "m"(near), "m"(far[599]) : "t2", "s3");
  return x;
}

int main(void) {
  long double series = 0;
  for (int i = 1; i < 6; i++) {
    short expected = flags;
    atomic_compare_exchange_strong(&flags, &expected, expected * 3 + i);
    counter += atomic_fetch_xor(&flags, i) + through_memory(i);
    series += 1.0L / counter;
    printf("%lu %ld %La\n", (unsigned long)power(counter, 1000 + i, -59ul), counter, series);
  }
}
