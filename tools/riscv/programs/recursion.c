// flags: -fno-inline
// Values that live across recursive calls, direct and mutual.
#include <stdio.h>

static long ackermann(long m, long n) {
  return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

static long male(long n);
static long female(long n) { return n == 0 ? 1 : n - male(female(n - 1)); }
static long male(long n) { return n == 0 ? 0 : n - female(male(n - 1)); }

static int queens(int size, int row, unsigned columns, unsigned left, unsigned right) {
  int count = row == size;
  for (unsigned bit = 1; row < size && bit < 1u << size; bit <<= 1)
    if (!((columns | left | right) & bit))
      count += queens(size, row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  return count;
}

int main(void) {
  for (int n = 4; n < 9; n++) printf("%ld %ld %d\n", ackermann(2, n), female(3 * n), queens(n, 0, 0, 0, 0));
}
