/** The bar above the panels: which function they speak of, and what it takes of the hardware. */
import type { CompiledFunction, Figures } from "../protocol.ts";
import { byId, element, setChildren } from "./dom.ts";

export class FunctionBar {
  /** What the user chose. It outlasts a text that lacks it, as one does while it is edited. */
  wanted = "";
  private readonly picker = byId("function", HTMLSelectElement);
  private readonly figures = byId("figures", HTMLElement);
  private functions: readonly CompiledFunction[] = [];

  constructor(onChoice: () => void) {
    this.picker.addEventListener("change", () => {
      this.choose(this.picker.value);
      onChoice();
    });
  }

  /** The name of the function that is wanted, if it is there, or else of the first. */
  get chosen(): string {
    return this.picker.value;
  }

  /** The same, as people would write it. */
  get title(): string {
    return this.picker.selectedOptions.item(0)?.text ?? "";
  }

  show(functions: readonly CompiledFunction[]): void {
    this.functions = functions.filter(({ figures }) => figures);
    setChildren(
      this.picker,
      this.functions.map(({ name, title }) => new Option(title, name)),
    );
    this.choose(this.wanted);
  }

  choose(name: string): void {
    this.wanted = name;
    const fn = this.functions.find((each) => each.name === name) ?? this.functions.at(0);
    this.picker.value = fn?.name ?? "";
    this.picker.hidden = !fn;
    setChildren(this.figures, fn?.figures ? describe(fn.figures) : []);
  }
}

function describe(figures: Figures): Node[] {
  const { registers, spills, scratchBytes, hasDynamicStack, occupancy } = figures;
  const lacksLds = figures.hasDynamicLds && figures.dynamicLdsBytes === undefined;
  const figure = (count: number | string, words: string, tone = ""): Node =>
    element("li", tone, element("strong", "", String(count)), ` ${words}`);
  const spilled = Object.entries(spills).filter(([, count]) => count > 0);
  return [
    ...Object.entries(registers).map(([bank, count]) => figure(count, bank)),
    ...spilled.map(([place, count]) => figure(count, `spilled to ${place}`, "spilled")),
    ...(scratchBytes > 0 || hasDynamicStack
      ? [figure(`${scratchBytes}${hasDynamicStack ? "+" : ""}`, "bytes of scratch")]
      : []),
    ...(occupancy === undefined
      ? []
      : [
          element(
            "li",
            "",
            lacksLds ? "occupancy at most " : "occupancy ",
            element("strong", "", String(occupancy)),
          ),
        ]),
    ...(lacksLds ? [element("li", "undecided", "give the launch's LDS")] : []),
  ];
}
