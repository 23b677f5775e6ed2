// flags: -fno-inline
// Two interpreters, one on a switch and one on computed gotos, with much state live across the jumps.
#include <stdio.h>

typedef unsigned long Word;
#define STATE Word a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10
#define RESULT a + b + c + d + e + f + g + h + i + j

Word by_switch(const char *code) {
  STATE;
  for (;;) switch (*code++) {
    case '0': a += b * j; break;
    case '1': b ^= c << 3; i += a; break;
    case '2': c -= d; printf("%lu\n", c); break;
    case '3': d *= e | 1;
    case '4': e += f + g; break;
    case '5': f = g ^ h; g += i; break;
    case '6': h += j; j = a; break;
    default: return RESULT;
  }
}

Word by_goto(const char *code) {
  static void *const labels[] = {&&add, &&show, &&mix, &&stop};
  STATE;
#define NEXT goto *labels[*code++ - '0']
  NEXT;
add: a += b; c += d; e += f; g += h; i += j; NEXT;
show: printf("%lu\n", a ^ j); b += i; NEXT;
mix: d ^= a; f *= c; h -= e; j += g; NEXT;
stop: return RESULT;
}

int main(void) { printf("%lu %lu\n", by_switch("0123456654321003152"), by_goto("0120210220013")); }
