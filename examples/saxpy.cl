// y = a * x + y. The bounds check is a divergent branch.
kernel void saxpy(float a, global const float *x, global float *y, uint count) {
  uint i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  if (i < count) y[i] = a * x[i] + y[i];
}
