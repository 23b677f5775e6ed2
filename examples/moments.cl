// The first 32 moments of each work-item's samples. All the sums are live around the loop, and the
// attribute allows only 24 VGPRs, so some of them spill.
#define MOMENTS 32

__attribute__((amdgpu_num_vgpr(24)))
kernel void moments(global const float *samples, global float *result, uint count) {
  uint id = __builtin_amdgcn_workitem_id_x();
  float sum[MOMENTS] = {0};
#pragma nounroll
  for (uint i = 0; i < count; i++) {
    float sample = samples[i * 64 + id], power = 1;
#pragma unroll
    for (int k = 0; k < MOMENTS; k++) sum[k] += power *= sample;
  }
#pragma unroll
  for (int k = 0; k < MOMENTS; k++) result[id * MOMENTS + k] = sum[k];
}
