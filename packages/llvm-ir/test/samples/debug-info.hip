// debug-info.bc is made from this file by clang 22: -x hip --cuda-device-only -nogpulib -nogpuinc
// --offload-arch=gfx942 -g -O2 -fdebug-compilation-dir=. -emit-llvm -c
namespace shapes {
enum class Mode : unsigned { plain, large = 4000000000u };
template <class T, int N> struct Row {
  T items[N];
  int bias : 3;
  __attribute__((device)) T get(int i) const { return items[i] + bias; }
};
}
using shapes::Mode;
__attribute__((device)) int counter = 3;

__attribute__((global)) void sum(shapes::Row<float, 3> *rows, Mode mode, float *out, int count) {
  float total = 0;
  for (int i = 0; i < count; i++) {
    int column = i * 2 + count;
    total += rows[i].get(column);
  }
  __atomic_fetch_add(&counter, (int)mode, __ATOMIC_RELAXED);
  asm volatile("s_nop 0");
  *out = total;
}
