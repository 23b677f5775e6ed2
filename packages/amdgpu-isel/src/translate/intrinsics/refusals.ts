/** The intrinsics of AMDGPU that are refused on purpose, each with the reason that users are given. */

/** A name, after `llvm.amdgcn.`, stands for itself and for all that continue it after a dot. `*` is any text. */
const REFUSALS: readonly (readonly [reason: string, names: string])[] = [
  [
    "it is for graphics shaders",
    `exp interp kill ps.live live.mask wqm softwqm strict.wqm init.exec lds.direct.load lds.param.load
     ds.add.gs.reg.rtn ds.sub.gs.reg.rtn pops.exiting.wave.id s.wait.event.export.ready implicit.buffer.ptr
     reloc.constant image.getlod image.msaa.load image.sample.cd image.sample.c.cd image.sample.*.nortn`,
  ],
  [
    "it is for ray tracing",
    "image.bvh image.bvh8 ds.bvh cs.chain init.whole.wave call.whole.wave set.inactive.chain.arg",
  ],
  ["it belongs to llc's own lowering of control flow", "if else loop end.cf"],
  ["CPUs up to gfx1201 have no clusters of work-groups", "cluster s.cluster.barrier"],
  ["only CPUs before gfx900 have it", "buffer.wbinvl1.sc log.clamp rcp.legacy rsq.legacy"],
  [
    "only CPUs after gfx1201 have it",
    `add.max add.min pk.add.max pk.add.min cooperative.atomic tensor tanh sat.pk4 perm.pk16
     ds.atomic.async.barrier ds.atomic.barrier ds.load.tr4 ds.load.tr6 ds.load.tr8 ds.load.tr16 global.load.tr4
     global.load.tr6 flat.load.monitor global.load.monitor flat.prefetch global.prefetch global.load.async
     global.store.async permlane.bcast permlane.down permlane.up permlane.xor permlane.idx.gen s.monitor.sleep
     s.setprio.inc.wg s.wait.asynccnt s.wait.tensorcnt s.wakeup.barrier
     cvt.f16.bf8 cvt.f16.fp8 cvt.pk.bf8.f16 cvt.pk.fp8.f16 cvt.pk.f16.bf8 cvt.pk.f16.fp8 cvt.sr.bf8.f16 cvt.sr.fp8.f16
     cvt.f32.fp8.e5m3 cvt.pk.fp8.f32.e5m3 cvt.sr.fp8.f32.e5m3 cvt.sr.pk cvt.scale cvt.scalef32.pk8 cvt.scalef32.pk16
     cvt.scalef32.sr.pk8 cvt.scalef32.sr.pk16 wmma.scale wmma.scale16 wmma.bf16f32 wmma.f16.16x16x64
     wmma.f16.16x16x128 wmma.f32.16x16x4 wmma.f32.16x16x64 wmma.f32.16x16x128 wmma.f32.32x16x128 wmma.i32.16x16x64
     swmmac.bf16f32 swmmac.bf16.16x16x64 swmmac.f16.16x16x64 swmmac.f16.16x16x128 swmmac.f32.16x16x64
     swmmac.f32.16x16x128 swmmac.i32.16x16x128`,
  ],
];

/** `name` is without `llvm.`. */
export function reasonToRefuse(name: string): string | undefined {
  const covers = (stem: string): boolean =>
    new RegExp(`^amdgcn.${stem}.`.replaceAll(".", "\\.").replace("*", ".*")).test(`${name}.`);
  return REFUSALS.find(([, names]) => names.split(/\s+/).some(covers))?.[0];
}
