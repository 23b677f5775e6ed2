// The softmax of rows of up to 64 numbers, with one work-group for a row. It uses LDS and barriers.
// Without ROCm's headers, these few lines stand in for <hip/hip_runtime.h>.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

__device__ static void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

constexpr unsigned WIDTH = 64;

template <typename Combine> __device__ static float reduce(float value, unsigned id, Combine combine) {
  __shared__ float partial[WIDTH];
  partial[id] = value;
  __syncthreads();
#pragma nounroll
  for (unsigned step = WIDTH / 2; step > 0; step /= 2) {
    if (id < step) partial[id] = combine(partial[id], partial[id + step]);
    __syncthreads();
  }
  return partial[0];
}

extern "C" __global__ void softmax(const float *in, float *out, unsigned count) {
  unsigned id = __builtin_amdgcn_workitem_id_x();
  unsigned at = __builtin_amdgcn_workgroup_id_x() * count + id;
  float x = id < count ? in[at] : -__builtin_inff();
  float largest = reduce(x, id, [](float a, float b) { return __builtin_fmaxf(a, b); });
  float power = __builtin_expf(x - largest);
  float sum = reduce(power, id, [](float a, float b) { return a + b; });
  if (id < count) out[at] = power / sum;
}
