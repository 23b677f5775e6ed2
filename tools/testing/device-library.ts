/** HIP without ROCm: the least of a device library that `printf`, `assert` and `malloc` need. */
import { runLlvm } from "./llvm.ts";

/** All active lanes do the same to the stacks of packets. The emulator's waves take turns, so that needs no atomics. */
const LIBRARY = String.raw`
#define __global__ __attribute__((global))
#define DEVICE extern "C" __attribute__((device, used, noinline))
typedef unsigned long u64;
extern "C" __attribute__((device)) int printf(const char *, ...);
#define threadId __builtin_amdgcn_workitem_id_x()
#define hidden(offset) ((const u64 *)__builtin_amdgcn_implicitarg_ptr())[(offset) / 8]

struct Header { u64 next, lanes; unsigned service, control; };
struct Queue { volatile Header *headers; volatile u64 *payloads; u64 doorbell, free, ready, mask; };

DEVICE u64 hostcall(unsigned service, const u64 *qwords) {
  auto queue = (volatile Queue *)hidden(80);
  unsigned lane = __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0));
  u64 link = queue->free, index = link & queue->mask;
  auto header = queue->headers + index;
  auto own = queue->payloads + (index * 64 + lane) * 8;
  for (int at = 0; at < 8; at++) own[at] = qwords[at];
  queue->free = header->next;
  header->lanes = __builtin_amdgcn_ballot_w64(true), header->service = service, header->control = 1;
  header->next = queue->ready, queue->ready = link;
  __builtin_amdgcn_s_sendmsg(1, 0);
  do __builtin_amdgcn_s_sleep(1); while (header->control);
  u64 answer = own[0];
  header->next = queue->free, queue->free = link;
  return answer;
}

DEVICE u64 __ockl_printf_begin(u64 stream) { u64 q[8] = {1 | 1 << 5, stream}; return hostcall(2, q); }
DEVICE u64 __ockl_printf_append_args(u64 id, unsigned count, u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, unsigned ends) {
  u64 q[8] = {id & ~0xe0ul | count << 5 | ends << 1, a, b, c, d, e, f, g};
  return hostcall(2, q);
}
DEVICE u64 __ockl_printf_append_string_n(u64 id, const char *text, u64 length, unsigned ends) {
  for (u64 at = 0; at < length; at += 8) {
    u64 qword = 0;
    for (u64 byte = 0; byte < 8 && at + byte < length; byte++) qword |= u64((unsigned char)text[at + byte]) << 8 * byte;
    id = __ockl_printf_append_args(id, 1, qword, 0, 0, 0, 0, 0, 0, ends && at + 8 >= length);
  }
  return id;
}
DEVICE void fail() { __ockl_printf_append_string_n(__ockl_printf_begin(1), "failed\n", 8, 1), __builtin_trap(); }
DEVICE void *allocate(u64 bytes) { u64 q[8] = {0, bytes}; return (void *)hostcall(3, q); }
DEVICE void release(void *block) { u64 q[8] = {(u64)block}; hostcall(3, q); }
`;

/** Clang gives it a type that HIP cannot spell. */
const PRINTF_ALLOC = `
define internal ptr addrspace(1) @__printf_alloc(i32 %bytes) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %slot
  %used = atomicrmw add ptr addrspace(1) %buffer, i32 %bytes monotonic
  %offset = add i32 %used, 8
  %record = getelementptr i8, ptr addrspace(1) %buffer, i32 %offset
  ret ptr addrspace(1) %record
}`;

function clang(flags: string, source: string): string {
  const ir = runLlvm("clang", `${flags} -w -O2 -nogpulib -S -emit-llvm -o - -`.split(" "), source);
  return ir.replace(/^declare .*@__printf_alloc.*/m, PRINTF_ALLOC);
}

/** The source may use `printf`, `fail`, `allocate`, `release` and `threadId`. */
export function hipIr(source: string, cpu: string, printfKind = "hostcall"): string {
  return clang(
    `-x hip --offload-device-only -nogpuinc --offload-arch=${cpu} -mprintf-kind=${printfKind}`,
    LIBRARY + source,
  );
}

/** The source may use `printf`. */
export function openClIr(source: string, cpu: string): string {
  return clang(`-x cl -target amdgcn-amd-amdhsa -mcpu=${cpu}`, source);
}
