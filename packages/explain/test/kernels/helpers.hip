// Three arrays fill the registers. Helpers reach one by value, one by reference, and one as a lambda's capture.
#define DEVICE __attribute__((device, always_inline)) inline
template <class T> DEVICE T load(const T *p) { return *p; }
template <class T> DEVICE T add(T a, T b) { return a + b; }
template <int N> DEVICE void scale(float (&row)[N], const float *by) {
#pragma unroll
  for (int i = 0; i < N; i++) row[i] *= load(by + 64 * i);
}
template <int N> DEVICE void scaleTwice(const float *by, float (&values)[N]) {
  scale(values, by);
  scale(values, by + 4096);
}

namespace demo {
template <int N> __attribute__((global)) void mix(float *p, int n) {
  float sums[N] = {}, products[N / 2], squares[N / 4] = {};
  p += __builtin_amdgcn_workitem_id_x();
  auto square = [&](int i, float x) { squares[i] += x * x; };
#pragma unroll
  for (int i = 0; i < N / 2; i++) products[i] = 1;
#pragma nounroll
  for (int turn = 0; turn < n; turn++, p += 8192) {
#pragma unroll
    for (int i = 0; i < N; i++) sums[i] = add(sums[i], load(p + 64 * i));
    scaleTwice(p + 1, products);
#pragma unroll
    for (int i = 0; i < N / 4; i++) square(i, load(p + 64 * i + 2));
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
    p[64 * i] = sums[i];
    p[64 * i + 1] = products[i / 2];
    p[64 * i + 2] = squares[i / 4];
  }
}
template __attribute__((global)) void mix<40>(float *, int);
}
