/** Runs a toy function, before or after allocation, and gives what each lane puts out. */
import { RegisterFlag } from "@wavesmith/mir-core";
import { LANES } from "./toy.ts";

const ALL = Array.from({ length: LANES }, (_, lane) => lane);
const mix = (values) => values.reduce((hash, value) => (Math.imul(hash, 31) + (value ?? NaN)) % 1000003, 7);

export function run(fn) {
  const cells = new Map();
  const outputs = ALL.map(() => []);
  const parked = new Map();
  const rounds = new Map();
  let on = ALL;

  const places = (operand) => {
    if (operand.kind === "physical") {
      return Array.from({ length: operand.register.width }, (_, at) => `r${operand.register.unit + at}`);
    }
    const { offset, width } = operand.part ?? { offset: 0, ...fn.virtualRegisters[operand.register].class };
    return Array.from({ length: width }, (_, at) => `%${operand.register}.${offset + at}`);
  };
  const read = (names, lane) => names.map((name) => cells.get(`${name} ${lane}`));
  const write = (names, lane, value) => names.forEach((name, at) => cells.set(`${name} ${lane}`, value(at)));
  const move = (to, from) =>
    on.forEach((lane) => read(from, lane).forEach((each, at) => write([to[at]], lane, () => each)));
  const slot = ([value, { object }, offset]) =>
    places(value).map((_, at) => `slot${object}.${offset.value + at}`);
  const narrow = (key, stays) => {
    parked.set(key, [...(parked.get(key) ?? []), ...on.filter((lane) => !stays(lane))]);
    on = on.filter(stays);
  };

  function execute({ opcode, operands }) {
    const [key, bits] = operands.map((each) => each.value);
    if (opcode === "COPY") move(places(operands[0]), places(operands[1]));
    else if (opcode === "STORE") move(slot(operands), places(operands[0]));
    else if (opcode === "LOAD") move(places(operands[0]), slot(operands));
    else if (opcode === "OUT") on.forEach((lane) => outputs[lane].push(read(places(operands[0]), lane)));
    else if (opcode === "STOP" || opcode === "NARROW") narrow(key, (lane) => bits & (1 << lane));
    else if (opcode === "LEAVE") {
      rounds.set(key, (rounds.get(key) ?? 0) + 1);
      narrow(key, (lane) => rounds.get(key) <= (bits + lane) % 3);
    } else if (opcode === "FLIP") {
      narrow(key, (lane) => !(bits & (1 << lane)));
    } else if (opcode === "RESUME") {
      on = [...on, ...(parked.get(key) ?? [])];
      parked.delete(key);
      rounds.delete(key);
    } else if (opcode === "CALL") {
      for (let unit = 0; !operands[0].mask.preserved.hasUnit(unit); unit++) {
        on.forEach((lane) => write([`r${unit}`], lane, () => undefined));
      }
    } else if (opcode === "CONST" || opcode === "MIX") {
      const [result, salt, ...sources] = operands.filter(({ flags }) => !(flags & RegisterFlag.Implicit));
      for (const lane of on) {
        // An early result is written before the sources are read.
        if (result.flags & RegisterFlag.EarlyClobber) write(places(result), lane, () => -1);
        const inputs = sources.flatMap((each) => read(places(each), lane));
        write(places(result), lane, (at) => mix([salt.value, at, opcode === "MIX" ? lane : 0, ...inputs]));
      }
    }
  }

  for (let block = fn.blocks[0]; block;) {
    block.instructions.forEach(execute);
    const last = block.instructions.at(-1)?.opcode;
    const takesSecond = (last === "SKIP_IF_NONE" || last === "REPEAT_IF_ANY") && on.length === 0;
    block = fn.blocks[block.successors[Number(takesSecond)]?.block];
  }
  return outputs;
}
