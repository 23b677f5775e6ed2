import { amdgpuTarget } from "@wavesmith/amdgpu-machine";
import { expect, test } from "vitest";
import {
  formatInResource,
  formatNumbered,
  loadedChannel,
  storedChannel,
} from "../src/instructions/memory/formats.ts";

test.for([
  ["gfx900", 0x77000, 126, 10],
  ["gfx1030", 0x4d000, 77, 56],
  ["gfx1100", 0x3f000, 63, 42],
])("%s numbers its formats", ([cpu, dword, floats, bytes]) => {
  const target = amdgpuTarget({ cpu });
  expect(formatInResource(dword, target)).toBe(floats);
  expect(formatNumbered(floats, target)).toEqual({ channels: 4, bits: 32, kind: "float" });
  expect(formatNumbered(bytes, target)).toEqual({ channels: 4, bits: 8, kind: "unorm" });
});

test.for([
  ["unorm", 255, 0x3f80_0000],
  ["snorm", -127, 0xbf80_0000 | 0],
  ["sscaled", -2, 0xc000_0000 | 0],
  ["sint", -5, -5],
])("a byte of the kind %s converts both ways", ([kind, stored, held]) => {
  const format = { channels: 1, bits: 8, kind };
  expect(loadedChannel(stored & 0xff, format, false) | 0).toBe(held);
  expect(storedChannel(held, format, false)).toBe(stored);
});
