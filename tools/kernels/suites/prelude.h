// The little of OpenCL's library that the test kernels need, so that they build with -nogpulib.
#pragma once
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
// The host's answers round after every operation.
#pragma OPENCL FP_CONTRACT OFF

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define VECTOR(type, length) typedef type type##length __attribute__((ext_vector_type(length)));
#define VECTORS(type) VECTOR(type, 2) VECTOR(type, 4) VECTOR(type, 8) VECTOR(type, 16)
VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(uint) VECTORS(half) VECTORS(float) VECTORS(double)

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("nounroll")

#define BLOCK 128

#define local_id(axis) __builtin_amdgcn_workitem_id_##axis()
#define group_id(axis) __builtin_amdgcn_workgroup_id_##axis()
#define local_size(axis) __builtin_amdgcn_workgroup_size_##axis()
#define global_size(axis) __builtin_amdgcn_grid_size_##axis()
#define global_id(axis) (group_id(axis) * local_size(axis) + local_id(axis))
#define lane_id() __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))

#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define rotate __builtin_rotateleft32
#define atomic(operation, address, value) __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED)

INLINE void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Folds a word into a hash that depends on the order.
INLINE uint mix(uint hash, uint word) { return (rotate(hash, 5) ^ word) * 0x01000193u + 7; }
