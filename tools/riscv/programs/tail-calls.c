// flags: -fno-inline
// Direct and indirect tail calls, too many for the stack if they were ordinary ones.
#include <stdio.h>

typedef unsigned long Word;
typedef Word Step(Word, Word, Word, Word, Word, Word, Word, Word);
Step ping, pong;
Step *volatile steps[] = {ping, pong};

Word mix(Word x) { return x * 2654435761u >> 3; }

Word ping(Word n, Word a, Word b, Word c, Word d, Word e, Word f, Word g) {
  if (n == 0) return a ^ b ^ c ^ d ^ e ^ f ^ g;
  __attribute__((musttail)) return pong(n - 1, g, mix(a), b, c, d + n, e, f);
}

Word pong(Word n, Word a, Word b, Word c, Word d, Word e, Word f, Word g) {
  __attribute__((musttail)) return steps[n % 3 == 1 && a & 1](n - (n > 0), b, a + g, d, c, f, mix(e), g + 1);
}

int main(void) { printf("%lu\n", ping(200000, 1, 2, 3, 4, 5, 6, 7)); }
