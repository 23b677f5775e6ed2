/** Kernels in which a wave's lanes work together: atomics on one address, reductions, and DPP. */
import { GLOBAL, kernel } from "./translation-cases.ts";

/** About half of the lanes run the body. */
function inSomeLanes(name, body) {
  return kernel(
    name,
    `%bit = and i32 %x, 16
    %runs = icmp ne i32 %bit, 0
    br i1 %runs, label %then, label %end
  then:
    ${body}
    br label %end
  end:`,
  );
}

/** `%v`, from the lane's own input or from the first lane's. Floats are small integers, so that sums are exact. */
function operand(type, isUniform) {
  const from = `${GLOBAL} ${isUniform ? "%ins" : "%in"}`;
  if (type.startsWith("i")) return `%v = load ${type}, ${from}`;
  return `%byte = load i8, ${from}\n%v = sitofp i8 %byte to ${type}`;
}

const INTEGER = "add sub and or xor min max umin umax".split(" ");
const FLOAT = "fadd fsub fmin fmax".split(" ");
const TYPED = [
  ...INTEGER.map((name) => [name, "i32"]),
  ...["add", "xor", "min"].map((name) => [name, "i64"]),
  ...FLOAT.map((name) => [name, "float"]),
  ["fadd", "double"],
];
const BOTH = [true, false];

function atomics() {
  return TYPED.flatMap(([name, type]) =>
    BOTH.flatMap((isUniform) =>
      (/add|min/.test(name) ? BOTH : [true]).map((isUsed) =>
        inSomeLanes(
          `atomic.${name}.${type}.${isUniform}.${isUsed}`,
          `${operand(type, isUniform)}
          %cell = getelementptr i8, ${GLOBAL} %outs, i32 128
          store ${type} ${type.startsWith("i") ? "1234567" : "5.0"}, ${GLOBAL} %cell
          %r = atomicrmw ${name} ${GLOBAL} %cell, ${type} %v syncscope("agent") monotonic
          ${isUsed ? `store ${type} %r, ${GLOBAL} %out` : ""}`,
        ),
      ),
    ),
  );
}

/** Those of divergent values are among the system's cases. */
function uniformReductions() {
  return TYPED.filter(([, type]) => type !== "double").map(([name, type]) =>
    inSomeLanes(
      `reduce.${name}.${type}`,
      `${operand(type, true)}
      %r = call ${type} @llvm.amdgcn.wave.reduce.${name}(${type} %v, i32 0)
      store ${type} %r, ${GLOBAL} %out`,
    ),
  );
}

/** Every lane is active, and `old` is what a lane gets that the move leaves out. */
function dppUsers() {
  const users = [
    ["add i32 %moved, %x", 0],
    ["sub i32 %moved, %x", 0],
    ["sub i32 %x, %moved", 0],
    ["and i32 %x, %moved", -1],
    ["call i32 @llvm.smin(i32 %x, i32 %moved)", 2 ** 31 - 1],
    ["call i32 @llvm.umax(i32 %x, i32 %moved)", 0],
  ];
  const settings = [
    "15, i32 15, i1 false",
    "15, i32 15, i1 true",
    "10, i32 7, i1 false",
    "5, i32 15, i1 true",
  ];
  return users.flatMap(([user, identity], which) =>
    [identity, 77, "%x"].map((old) => {
      const steps = settings.map(
        (
          masks,
          n,
        ) => `%moved${n} = call i32 @llvm.amdgcn.update.dpp(i32 ${old}, i32 %x, i32 ${0x112}, i32 ${masks})
        %v${n} = ${user.replace("%moved", `%moved${n}`)}
        %r${n} = insertelement <4 x i32> ${n ? `%r${n - 1}` : "poison"}, i32 %v${n}, i32 ${n}`,
      );
      return kernel(`dpp.${which}.${old}`, `${steps.join("\n")}\nstore <4 x i32> %r3, ${GLOBAL} %out`);
    }),
  );
}

export function waveCases() {
  return [...atomics(), ...uniformReductions(), ...dppUsers()];
}
