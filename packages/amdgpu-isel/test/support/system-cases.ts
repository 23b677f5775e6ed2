/** Kernels for the intrinsics of the floating-point mode and of the wave. Floats are stored as bits, to compare exactly. */
import { kernel } from "./translation-cases.ts";

const OUT = "ptr addrspace(1) %out";
const DYNAMIC = 'metadata !"round.dynamic", metadata !"fpexcept.strict"';
const BITS = { half: "i16", float: "i32", double: "i64" };

const store = (type, value, slot = 0) =>
  `%at${slot} = getelementptr i64, ${OUT}, i32 ${slot}
  %bits${slot} = bitcast ${type} ${value} to ${BITS[type] ?? type}
  store ${BITS[type] ?? type} %bits${slot}, ptr addrspace(1) %at${slot}`;

/** `%a`, `%b` and `%c`: floats that need all their digits, and are no NaNs. */
const floats = (type) =>
  ["a", "b", "c"]
    .map(
      (name, place) => `%${name}.at = getelementptr i16, ptr addrspace(1) %in, i32 ${place}
      %${name}.raw = load i16, ptr addrspace(1) %${name}.at
      %${name}.whole = sitofp i16 %${name}.raw to ${type}
      %${name} = fmul ${type} %${name}.whole, ${type === "double" ? "0.0037" : "0x3F6E4C0000000000"}`,
    )
    .join("\n");

/** Runs the body in about half of the lanes. */
const inSomeLanes = (name, body) =>
  kernel(
    name,
    `%mixed = xor i32 %x, %id
    %isOn = trunc i32 %mixed to i1
    br i1 %isOn, label %on, label %end
    on: ${body}
    br label %end
    end:`,
  );

/** The operands pass through volatile memory, so that llc computes them before the first change of mode. */
function directed(type) {
  const operations = { fadd: "ab", fsub: "aa", fmul: "ab", fma: "abc" };
  return Object.entries(operations).map(([name, operands]) => {
    const list = [...operands].map((each) => `${type} %${each}`).join(", ");
    const rounds = [0, 1, 2, 3].map(
      (mode) => `call void @llvm.set.rounding(i32 ${mode})
      %r${mode} = call ${type} @llvm.experimental.constrained.${name}(${list}, ${DYNAMIC})
      ${store(type, `%r${mode}`, mode)}`,
    );
    const settled = [..."abc"].map((each) => `store volatile ${type} %${each}, ${OUT}`);
    return kernel(`${name}.${type}`, [floats(type), ...settled, ...rounds].join("\n"));
  });
}

function modes() {
  const narrowings = [
    ["float", "half"],
    ["double", "float"],
  ];
  return [
    ...Object.keys(BITS).flatMap(directed),
    ...narrowings.flatMap(([from, to]) =>
      ["upward", "downward", "towardzero"].map((direction) =>
        kernel(
          `${from}.${direction}`,
          `${floats(from)}
          %r = call ${to} @llvm.fptrunc.round(${from} %a, metadata !"round.${direction}")
          ${store(to, "%r")}`,
        ),
      ),
    ),
    kernel(
      "roundings",
      [0, 1, 2, 3, ...Array.from({ length: 12 }, (_, mixed) => 8 + mixed)]
        .map(
          (mode) => `call void @llvm.set.rounding(i32 ${mode})
          %r${mode} = call i32 @llvm.get.rounding()
          %e${mode} = call i64 @llvm.get.fpenv()
          %wide${mode} = zext i32 %r${mode} to i64
          %high${mode} = shl i64 %wide${mode}, 40
          %both${mode} = or i64 %high${mode}, %e${mode}
          ${store("i64", `%both${mode}`, mode)}`,
        )
        .join("\n"),
    ),
    kernel(
      "environment",
      `call void @llvm.set.fpenv(i64 12884902390)
      call void @llvm.amdgcn.s.setreg(i32 2049, i32 1)
      %e = call i64 @llvm.get.fpenv()
      %m = call i32 @llvm.get.fpmode()
      ${store("i64", "%e")}
      ${store("i32", "%m", 1)}`,
    ),
  ];
}

function reductions() {
  const reduce = (name, type, operand) =>
    inSomeLanes(
      `reduce.${name}.${type}`,
      `${operand}
      %r = call ${type} @llvm.amdgcn.wave.reduce.${name}(${type} %a, i32 0)
      ${store(type, "%r")}`,
    );
  return [
    ...["add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"].flatMap((name) =>
      ["i32", "i64"].map((type) => reduce(name, type, `%a = load ${type}, ptr addrspace(1) %in`)),
    ),
    ...["fadd", "fsub", "fmin", "fmax"].map((name) => reduce(name, "float", floats("float"))),
  ];
}

/** A scan of each row, and a lane's total, with the inactive lanes taking part. */
function wholeWave(type) {
  const steps = [0, 1, 2, 3].map(
    (
      step,
    ) => `%m${step} = call ${type} @llvm.amdgcn.update.dpp(${type} 77, ${type} %s${step}, i32 ${0x110 + 2 ** step}, i32 15, i32 15, i1 false)
    %s${step + 1} = add ${type} %s${step}, %m${step}`,
  );
  return inSomeLanes(
    `wwm.${type}`,
    `%a = load ${type}, ptr addrspace(1) %in
    ${store(type, "77", 2)}
    %s0 = call ${type} @llvm.amdgcn.set.inactive(${type} %a, ${type} 1001)
    ${steps.join("\n")}
    %last = call ${type} @llvm.amdgcn.readlane(${type} %s4, i32 15)
    %scan = call ${type} @llvm.amdgcn.strict.wwm(${type} %s4)
    %total = call ${type} @llvm.amdgcn.wwm(${type} %last)
    ${store(type, "%scan")}
    ${store(type, "%total", 1)}`,
  );
}

function others(cpu) {
  const ofUniform = (name, result, type) =>
    kernel(
      `${name}.${type}`,
      `%a = load ${type}, ptr addrspace(1) %ins
      %r = call ${result} @llvm.amdgcn.${name}(${type} %a)
      ${store(result, "%r")}`,
    );
  const counter = "ptr addrspace(3) @room";
  return [
    ofUniform("s.bitreplicate", "i64", "i32"),
    ...["s.quadmask", "s.wqm"].flatMap((name) => ["i32", "i64"].map((type) => ofUniform(name, type, type))),
    kernel(
      "shuffle",
      `%from = and i32 %x, 31
      %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %x, i32 %from)
      ${store("i32", "%r")}`,
    ),
    inSomeLanes(
      "counter",
      `store volatile i32 500, ${counter}
      %first = call i32 @llvm.amdgcn.ds.append(${counter}, i1 false)
      %second = call i32 @llvm.amdgcn.ds.consume(${counter}, i1 false)
      %third = load volatile i32, ${counter}
      ${["%first", "%second", "%third"].map((value, slot) => store("i32", value, slot)).join("\n")}`,
    ),
    kernel(
      "end",
      `${store("i32", "%x")}
      %stops = icmp eq i32 %id, 40
      br i1 %stops, label %stop, label %end
      stop: call void @llvm.amdgcn.endpgm()
      unreachable
      end:`,
    ),
    ...(cpu === "gfx1200"
      ? [kernel("waveId", `%r = call i32 @llvm.amdgcn.wave.id()\n${store("i32", "%r")}`)]
      : []),
  ];
}

export function systemCases(cpu) {
  return [...modes(), ...reductions(), ...["i32", "i64"].map(wholeWave), ...others(cpu)];
}
