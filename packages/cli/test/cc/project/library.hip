#include <hip/hip_runtime.h>

__device__ __attribute__((noinline)) int square(int x) { return x * x; }

__global__ void squares(int *out) { out[__builtin_amdgcn_workitem_id_x()] = square(__builtin_amdgcn_workitem_id_x()); }
