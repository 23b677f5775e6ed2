#define STEP(a, i, v) a[i] = a[i] * v + 1.0f
#define LOAD(a, i) a[i] = in[i * 64 + id]
kernel void macros(global float *in, global float *out, int n) {
  int id = __builtin_amdgcn_workitem_id_x();
  float acc[24];
#pragma unroll
  for (int i = 0; i < 24; i++) LOAD(acc, i);
  for (int k = 0; k < n; k++) {
    float x = in[k];
#pragma unroll
    for (int i = 0; i < 24; i++) STEP(acc, i, x);
  }
#pragma unroll
  for (int i = 0; i < 24; i++) {
    float last = acc[i];
    out[i * 64 + id] = last * last;
  }
}
kernel void choice(global float *in, global float *out, int n) {
  int id = __builtin_amdgcn_workitem_id_x();
  float best[24] = {0};
  for (int k = 0; k < n; k++) {
    float x = in[k + id];
#pragma unroll
    for (int i = 0; i < 24; i++) {
      float old = best[i];
      best[i] = x * i > old ? x : old;
    }
  }
#pragma unroll
  for (int i = 0; i < 24; i++) out[i * 64 + id] = best[i];
}
#define SET(a, i, v) a[i] = v
kernel void through(global float *in, global float *out, int n) {
  int id = __builtin_amdgcn_workitem_id_x();
  float kept[24] = {0};
  for (int k = 0; k < n; k++) {
    float x = in[k + id];
#pragma unroll
    for (int i = 0; i < 24; i++) {
      float next = kept[i] * x + i;
      SET(kept, i, next);
    }
  }
#pragma unroll
  for (int i = 0; i < 24; i++) out[i * 64 + id] = kept[i];
}
kernel void straight(global float *in, global float *out) {
  int id = __builtin_amdgcn_workitem_id_x();
  float row[24];
#pragma unroll
  for (int i = 0; i < 24; i++) LOAD(row, i);
#pragma unroll
  for (int i = 0; i < 24; i++) {
    float each = row[i];
    in[(23 - i) * 64 + id] = each * each;
  }
}
