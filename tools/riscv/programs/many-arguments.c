// flags: -fno-inline
// Arguments that overflow both banks, and the wider convention of static functions.
#include <stdio.h>

#define PARAMETERS(T, p) T p##0, T p##1, T p##2, T p##3, T p##4, T p##5, T p##6, T p##7, T p##8, T p##9, T p##a, T p##b, T p##c
#define ROTATED(p) p##c, p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9, p##a, p##b + p##0
#define WEIGHED(p) (p##0 + 2 * p##1 + 3 * p##2 + p##3 - p##4 + 5 * p##5 - p##6 + p##7 * p##8 - p##9 + p##a * p##b + p##c)
#define SPIN(name)                                                                       \
  double name(int depth, PARAMETERS(long, n), PARAMETERS(float, x)) {                    \
    return (depth ? name(depth - 1, ROTATED(n), ROTATED(x)) / 2 : 0) + WEIGHED(n) * WEIGHED(x); \
  }
#define NUMBERS 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13

SPIN(outer)
static SPIN(inner)

int main(void) {
  for (int depth = 0; depth < 20; depth += 6) printf("%a %a\n", outer(depth, NUMBERS, NUMBERS), inner(depth, NUMBERS, NUMBERS));
}
