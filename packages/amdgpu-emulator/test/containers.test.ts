import { deflateSync, inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { unbundle } from "../src/index.ts";

const join = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : part)));
const longs = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);

function bundle(entries) {
  const ids = Object.keys(entries);
  let end = ids.reduce((size, id) => size + 24 + id.length, 32);
  const table = ids.map((id) =>
    join(longs((end += entries[id].length) - entries[id].length, entries[id].length, id.length), id),
  );
  return join("__CLANG_OFFLOAD_BUNDLE__", longs(ids.length), ...table, ...Object.values(entries));
}

function compressed(plain, size = plain.length) {
  const data = deflateSync(plain);
  return join("CCOB\x03\0\0\0", longs(32 + data.length, size, 0), data);
}

function offloadBinary(cpu, image) {
  const strings = `triple\0amdgcn-amd-amdhsa\0arch\0${cpu}\0`;
  const start = 104 + strings.length;
  const [header, entry, pairs] = [
    [start + image.length, 32, 40],
    [0, 72, 2, start, image.length],
    [104, 111, 129, 134],
  ];
  return join("\x10\xff\x10\xad\x01\0\0\0", longs(...header, ...entry, ...pairs), strings, image);
}

/** Its count of sections is in the first one's header, as in a file that has very many. */
function hostFile(name, contents) {
  const header = Buffer.alloc(64);
  header.write("\x7fELF\x02\x01", "latin1");
  header.writeUInt32LE(64, 40);
  header.writeUInt16LE(1, 62);
  const section = (nameAt, offset, size) => longs(nameAt, 0, 0, offset, size, 0, 0, 0);
  const names = `\0${name}\0`;
  return join(
    header,
    section(0, 0, 3),
    section(0, 256, names.length),
    section(1, 256 + names.length, contents.length),
    names,
    contents,
  );
}

const archive = (...members) =>
  join(
    "!<arch>\n",
    ...members.flatMap((member) => [
      `${"x.o/".padEnd(48)}${String(member.length).padEnd(10)}\`\n`,
      member,
      "\n".repeat(member.length % 2),
    ]),
  );

const FIRST = bundle({
  "host-x86_64-unknown-linux-gnu-": "",
  "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+": "a",
  "hip-spirv64-amd-amdhsa--amdgcnspirv": "spirv",
  "hip-amdgcn-amd-amdhsa-gfx11-generic": "b",
});
const SECOND = bundle({ "hipv4-amdgcn-amd-amdhsa--gfx942": "c" });
const EVERYTHING = archive(
  join("an index"),
  hostFile(".hip_fatbin", join(FIRST, "\0\0\0", compressed(SECOND))),
  hostFile(".llvm.offloading", offloadBinary("gfx1201", "d")),
);

function decompress(_, data, size) {
  try {
    return inflateSync(data, { maxOutputLength: size });
  } catch {
    return undefined;
  }
}

const read = (file) =>
  unbundle(file, decompress)?.map(({ target, bytes }) => `${target}=${Buffer.from(bytes)}`);

test("finds the code of each unit and target, however it is wrapped", () => {
  expect(read(EVERYTHING)).toEqual(["gfx90a:xnack+=a", "gfx11-generic=b", "gfx942=c", "gfx1201=d"]);
  expect(read(SECOND)).toEqual(["gfx942=c"]);
  expect(read(hostFile(".text", join("code")))).toEqual([]);
  expect(read(join("plain text"))).toBeUndefined();
});

test("does not believe a size that the data does not bear out", () => {
  expect(() => read(compressed(SECOND, 2 ** 29))).toThrow("does not decompress");
  expect(() => read(compressed(SECOND, 2 ** 40))).toThrow("more than 1 GiB");
  expect(() => read(join("__CLANG_OFFLOAD_BUNDLE__", longs(2 ** 50)))).toThrow("past its end");
  expect(() => unbundle(compressed(SECOND))).toThrow("compressed with zlib");
});

test("answers any damaged byte, and any cut, with a result or an error of its own", () => {
  const crashes = [];
  for (let at = 0; at < EVERYTHING.length; at++) {
    const changed = [0, 0x7f, 0xff].map((byte) => Uint8Array.from(EVERYTHING).with(at, byte));
    for (const file of [...changed, EVERYTHING.subarray(0, at)]) {
      try {
        read(file);
      } catch (error) {
        if (error.name !== "CompileError") crashes.push(`${at}: ${error.stack}`);
      }
    }
  }
  expect(crashes).toEqual([]);
});
