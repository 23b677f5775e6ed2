import fc from "fast-check";
import { expect, test } from "vitest";
import { LocationMap } from "../src/domain/location-map.ts";
import { Value } from "../src/domain/value.ts";

const CAPACITY = 5000;
const values = [undefined, ...[1, 2, 3].map((id) => new Value(id, "result"))];
const location = fc.oneof(fc.nat(40), fc.nat(CAPACITY - 1));
const step = fc.record({
  map: fc.nat(),
  action: fc.constantFrom("set", "set", "set", "clone", "retain"),
  location,
  value: fc.constantFrom(...values),
});

test("copies of a map change apart, and differ exactly where plain maps do", () => {
  const property = fc.property(fc.array(step, { maxLength: 80, size: "max" }), (steps) => {
    const maps = [{ real: LocationMap.empty(CAPACITY), model: new Map<number, Value | undefined>() }];
    for (const { map, action, location, value } of steps) {
      const { real, model } = maps[map % maps.length];
      if (action === "clone") maps.push({ real: real.clone(), model: new Map(model) });
      else if (action === "set") {
        real.set(location, value);
        model.set(location, value);
      } else {
        const keeps = (at: number) => at % 3 !== location % 3;
        real.retain(keeps);
        for (const at of model.keys()) if (!keeps(at)) model.delete(at);
      }
    }
    const used = [...new Set(steps.map((each) => each.location))].sort((a, b) => a - b);
    for (const { real, model } of maps) {
      expect(used.map((at) => real.get(at))).toEqual(used.map((at) => model.get(at)));
      const differences: number[] = [];
      real.visitDifferences(maps[0].real, (at) => differences.push(at));
      expect(differences).toEqual(used.filter((at) => model.get(at) !== maps[0].model.get(at)));
    }
  });
  fc.assert(property, { seed: 1 });
});
