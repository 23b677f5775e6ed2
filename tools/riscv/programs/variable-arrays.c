// flags: -fno-inline
// Variable-length arrays and alloca, in loops and around calls that pass arguments on the stack.
#include <stdio.h>

long many(long *p, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  return *p += a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

long triangle(int rows) {
  long total = 0, fixed[600] = {1};
  for (int n = 1; n <= rows; n++) {
    long row[n];
    for (int i = 0; i < n; i++) row[i] = many(&fixed[i * 50], n, i, total & 255, 4, 5, 6, 7, 8, rows, n * i);
    total += many(row, row[n / 2], row[n - 1], 3, 4, 5, 6, 7, 8, 9, n);
  }
  return total;
}

long chain(int links) {
  long **last = 0, count = 0;
  for (int i = 0; i < links; i++) {
    long **link = __builtin_alloca(8 + i * 8);
    *link = (long *)last;
    last = link;
  }
  for (; last; last = (long **)*last) many(&count, 1, 0, 0, 0, 0, 0, 0, 0, 0, links);
  return count;
}

int main(void) {
  for (int n = 1; n < 12; n += 3) printf("%ld %ld\n", triangle(n), chain(n));
}
