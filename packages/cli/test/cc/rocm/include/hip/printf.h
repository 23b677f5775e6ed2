// The device's printf, for -mprintf-kind=buffered.
#pragma once
#include <hip/hip_runtime.h>
#define GLOBAL __attribute__((address_space(1)))

extern "C" __device__ int printf(const char *, ...);

// The buffer's first two words are the bytes that are taken, and those that it has.
extern "C" __device__ __attribute__((used)) inline GLOBAL char *__printf_alloc(unsigned bytes) {
  auto buffer = ((GLOBAL unsigned **)__builtin_amdgcn_implicitarg_ptr())[9];
  unsigned taken = __atomic_fetch_add(buffer, bytes, __ATOMIC_RELAXED);
  return taken + bytes > buffer[1] ? nullptr : (GLOBAL char *)(buffer + 2) + taken;
}
