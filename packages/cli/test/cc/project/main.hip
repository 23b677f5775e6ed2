#include <hip/printf.h>

#ifdef RDC
__device__ int square(int x);
#else
__device__ static int square(int x) { return x * x; }
#endif

__global__ void greet(int first) {
  int x = first + __builtin_amdgcn_workitem_id_x();
  printf("%d squared is %d\n", x, square(x));
}

int main() {}
