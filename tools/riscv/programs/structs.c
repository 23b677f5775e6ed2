// flags: -fno-inline
// Structs by value: in integer registers, in float registers, in both, and in memory.
#include <stdio.h>

typedef struct { int a; short b; char c; } Small;
typedef struct { float x; double y; } Floats;
typedef struct { long n; float f; } Mixed;
typedef struct { long v[9]; } Large;

Small bump(Small s) { return (Small){s.a * 3, s.b + s.c, s.c - 1}; }
Floats turn(Floats p, Mixed m) { return (Floats){p.y * m.f, p.x - m.n}; }

Large shuffle(Large l, Small s, Floats p, Large other) {
  for (int i = 0; i < 9; i++) l.v[i] += other.v[8 - i] * bump(s).a + (long)p.y;
  return l;
}

int main(void) {
  Small s = {1, 2, 3};
  Floats p = {1.5f, -2.25};
  Large l = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  for (int i = 0; i < 5; i++) {
    l = shuffle(l, s = bump(s), p = turn(p, (Mixed){i, 1.5f}), l);
    printf("%d %d %g %g %ld %ld\n", s.a, s.b, p.x, p.y, l.v[0], l.v[8]);
  }
}
