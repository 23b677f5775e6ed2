// flags: -fno-inline
// Callers keep doubles in the saved registers, whose low halves callees use for floats.
#include <stdio.h>

volatile float noise = 1.25f;
float sample(float x) { return x * noise + 1; }

float narrow(float x) {
  float a = sample(x), b = sample(a), c = sample(b), d = sample(c), e = sample(d);
  return sample(a - e) * a + b * c - d / e;
}

double wide(double x, int depth) {
  double v[14];
#pragma unroll
  for (int i = 0; i < 14; i++) v[i] = narrow(x + i) / 3.0;
  double total = depth ? wide(x / 7, depth - 1) : 0;
#pragma unroll
  for (int i = 0; i < 14; i++) total = total / 3 + v[i];
  return total;
}

int main(void) { printf("%a\n", wide(0.3, 3)); }
