// flags: -fno-inline -fno-math-errno
// Floats and doubles side by side in loops, with conversions and constants.
#include <math.h>
#include <stdio.h>

int escape(float re, float im) {
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 200 && x * x + y * y < 4; steps++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return steps;
}

double integrate(double (*curve)(double), float from, double to, int slices) {
  double area = 0, width = (to - from) / slices;
  for (int i = 0; i < slices; i++) area += curve(from + (i + 0.5f) * width) * width;
  return area;
}

int main(void) {
  for (float re = -2; re < 1; re += 0.37f)
    printf("%d %a %a %ld\n", escape(re, re / 3), integrate(sin, re, 3.1, 50), sqrtf(fabsf(re)), lrint(re * 1e9));
}
