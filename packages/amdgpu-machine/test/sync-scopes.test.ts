import { expect, test } from "vitest";
import { syncScopeNames } from "../src/abi/sync-scopes.ts";

test("scopes are numbered as the IR first names them, outside comments and strings", () => {
  const text = [
    '; fence syncscope("cluster") acquire',
    '@text = constant [11 x i8] c";syncscope(", section "one-as"',
    'fence syncscope("wavefront") acquire ; syncscope("one-as")',
    'call void @"a;b"() fence syncscope("workgroup") acquire',
    'fence syncscope("wavefront") release',
    'fence syncscope("unclosed',
  ].join("\n");
  expect(syncScopeNames(text).slice(0, 5)).toEqual(["singlethread", "", "wavefront", "workgroup", "agent"]);
});
