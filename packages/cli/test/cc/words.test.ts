import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { contentsOf } from "../../src/cc/link-inputs.ts";
import { refuseLlvmOptions } from "../../src/cc/llvm-options.ts";
import { mayHaveDeviceCode } from "../../src/cc/signs.ts";
import { readListing, resultsOf } from "../../src/cc/steps.ts";
import { expandResponseFiles, joinWords, splitWords } from "../../src/cc/words.ts";
import { inProcess } from "../in-process.ts";

const { folder, file, wavesmith } = inProcess();

describe("response files", () => {
  test("quotes and backslashes are read as clang reads them", () => {
    expect(splitWords(`a\\ b "c d"'e "f' "\\"\\\\"\r\n\t-DX="1 2" ""`)).toEqual([
      "a b",
      'c de "f',
      '"\\',
      "-DX=1 2",
      "",
    ]);
  });

  test("any words come back as they were written", () => {
    const words = ["a b", '"', "'", "\\", "$x", "line\nbreak", "é"];
    expect(splitWords(joinWords(words))).toEqual(words);
  });

  test.each([
    ["a byte-order mark", Buffer.from("\ufeff-x hip\r\n")],
    ["UTF-16", Buffer.from("\ufeff-x hip\r\n", "utf16le")],
    ["big-endian UTF-16", Buffer.from("\ufeff-x hip\r\n", "utf16le").swap16()],
  ])("one may have %s", (_, bytes) => {
    expect(expandResponseFiles(["cc", `@${file("saved", bytes)}`, "a"])).toEqual(["cc", "-x", "hip", "a"]);
  });

  test("they nest; a cycle and a missing file are left to the compiler", () => {
    file("inner", `b @${folder}/outer @missing`);
    const outer = `@${file("outer", `a @${folder}/inner c`)}`;
    expect(expandResponseFiles([outer])).toEqual(["a", "b", outer, "@missing", "c"]);
  });
});

test.each([
  ["clang++ -O2 -c a.cpp -o a.o", false],
  ["ccache /usr/bin/x86_64-linux-gnu-g++-12 a.o -o app", false],
  ["/usr/bin/llvm-ar-22 qc lib.a a.hip.o", false],
  ["clang++ --offload-arch=gfx942 --version", false],
  ["clang++ -### a.hip", false],
  ["clang++ -c a.hip", true],
  ["clang++ -x hip -c a.cpp", true],
  ["clang++ -xhip -c a.cpp", true],
  ["clang++ --hip-link a.o", true],
  ["clang -target amdgcn-amd-amdhsa a.cl", true],
  ["amdgcn-amd-amdhsa-clang a.c", true],
  ["hipcc -c a.cpp", true],
  ["clang++ --hipstdpar a.cpp", true],
  ["clang++ -mllvm -print-after-all a.hip", true],
  ["clang++ -Xlinker --print-gc-sections a.hip", true],
  ["clang++ --print-rocm-search-dirs a.hip", true],
  ["ccache ./my-compiler -c a.cpp", true],
])("%s may have device code: %s", (line, expected) => {
  expect(mayHaveDeviceCode(line.split(" "))).toBe(expected);
});

test("a listing gives the steps, whatever their words hold, and the files that they are run for", () => {
  const listing = readListing(
    [
      "InstalledDir: /bin",
      "clang: warning: unused",
      " (in-process)",
      ' "clang" "-cc1" "-DX=\\"error: \\$\n\\"" "-o" "a, b.o"',
      ' "bundler" "-input=a, b.o" "-output=a.out"',
    ].join("\n"),
  );
  expect(listing).toMatchObject({ isFromClang: true, hasErrors: false, saysMore: true });
  expect(listing.steps[0]).toEqual(["clang", "-cc1", '-DX="error: $\n"', "-o", "a, b.o"]);
  expect(resultsOf(listing.steps)).toEqual(["a.out"]);
});

test("a link of 200,000 files is read", () => {
  const link = [
    "ld",
    ...Array.from({ length: 200_000 }, (_, n) => `a long path/to/object-${n}.o`),
    "-o",
    "app",
  ];
  expect(resultsOf(readListing(` ${joinWords(link)}\n`).steps)).toEqual(["app"]);
});

test("an archive holds what its members do", () => {
  const member = (text: string) =>
    `${"name/".padEnd(48)}${String(text.length).padEnd(10)}\`\n${text}${text.length % 2 ? "\n" : ""}`;
  const archive = (...members: string[]) =>
    contentsOf(file("lib.a", Buffer.from(`!<arch>\n${members.map(member).join("")}`, "latin1")));
  expect(archive("index", "BC\xc0\xde")).toBe("bitcode");
  expect(archive("index", "\x7fELF")).toBe("machine code");
  expect(archive("BC\xc0\xde.", "\x7fELF")).toBe("mixed");
  expect(archive()).toBe("nothing");
  fs.truncateSync(file("cut.a", `!<arch>\n${member("\x7fELF")}`), 40);
  expect(contentsOf(`${folder}/cut.a`)).toBe("nothing");
});

test("only the options of LLVM's that a program may depend on are refused", () => {
  expect(refuseLlvmOptions(["-inline-threshold=5", "-enable-post-misched=0"])).toBeUndefined();
  expect(refuseLlvmOptions(["--amdgpu-waitcnt-forcezero=1"])).toContain("-amdgpu-waitcnt-forcezero");
});

test("the launcher is in the help, but cannot run inside another program", () => {
  expect(wavesmith("help", "cc").stdout).toContain("--no-fallback");
  expect(wavesmith("cc", "clang").stderr).toContain("needs a process of its own");
});
