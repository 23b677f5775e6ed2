// As much of HIP as the launcher's tests need, in place of ROCm's headers, device library and runtime.
#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

struct dim3 {
  unsigned x, y, z;
};

// clang calls these. A program links and starts with them, and launches nothing.
#define RUNTIME(name, ...) extern "C" __attribute__((weak)) long name(__VA_ARGS__) { return 0; }
#ifndef __HIP_DEVICE_COMPILE__
RUNTIME(hipLaunchKernel, const void *, dim3, dim3, void **, unsigned long, void *)
RUNTIME(__hipPopCallConfiguration, ...)
RUNTIME(__hipRegisterFatBinary, ...)
RUNTIME(__hipUnregisterFatBinary, ...)
RUNTIME(__hipRegisterFunction, ...)
RUNTIME(__hipRegisterVar, ...)
RUNTIME(__hipRegisterManagedVar, ...)
RUNTIME(__hipRegisterSurface, ...)
RUNTIME(__hipRegisterTexture, ...)
#endif
