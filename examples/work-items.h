// OpenCL's work-item functions and barrier, for compiling without a device library: clang -include work-items.h
// Every work-group must be full, and the global offset zero.
#define BUILT_IN __attribute__((overloadable, always_inline)) inline
#define ALONG(d, name) \
  (d == 0 ? __builtin_amdgcn_##name##_x() : d == 1 ? __builtin_amdgcn_##name##_y() : __builtin_amdgcn_##name##_z())

BUILT_IN size_t get_local_id(uint d) { return ALONG(d, workitem_id); }
BUILT_IN size_t get_group_id(uint d) { return ALONG(d, workgroup_id); }
BUILT_IN size_t get_local_size(uint d) { return ALONG(d, workgroup_size); }
BUILT_IN size_t get_global_size(uint d) { return ALONG(d, grid_size); }
BUILT_IN size_t get_num_groups(uint d) { return get_global_size(d) / get_local_size(d); }
BUILT_IN size_t get_global_id(uint d) { return get_group_id(d) * get_local_size(d) + get_local_id(d); }

BUILT_IN void barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#undef ALONG
#undef BUILT_IN
