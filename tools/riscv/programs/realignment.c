// flags: -fno-inline
// Objects that are aligned further than the stack, entered at many depths.
#include <stdio.h>
#include <string.h>

long use(char *object, long size, volatile long alignment, long a, long b, long c, long d, long e, long f) {
  memset(object, a, size);
  return (long)object % alignment * 1000000 + a + b + c + d + e + f;
}

long small(long n) {
  _Alignas(64) char object[40];
  return use(object, 40, 64, n, 1, 2, 3, 4, 5) + object[39] * n;
}

long page(long a, long b, long c, long d, long e, long f, long g, long h, long on_stack) {
  _Alignas(8192) char object[5000];
  return use(object, 5000, 8192, a, b, c, d, e, f) + object[4999] * on_stack + g * h;
}

long with_array(long n) {
  _Alignas(128) char object[3000];
  char array[n];
  long inner = use(array, n, 16, 7, 0, 0, 0, 0, n) + small(n) + page(n, 2, 3, 4, 5, 6, 7, 8, n);
  return use(object, 3000, 128, n, inner, 0, 0, 0, 1) + array[n - 1] + object[0];
}

int main(void) {
  for (long n = 1; n < 120; n += 17) printf("%ld\n", with_array(n));
}
