/** The form with the CPU, the budget and the size of dynamic LDS. */
import type { Job } from "../protocol.ts";
import { byId } from "./dom.ts";
import type { Settings } from "./session.ts";

/** The CPUs that there is assembly for. The build lists them, which spares the page the machine's tables. */
declare const CPUS: readonly string[];

export class Choices {
  private readonly form = byId("choices", HTMLFormElement);
  private readonly cpu = byId("cpu", HTMLSelectElement);
  private readonly lds = byId("lds", HTMLInputElement);
  private readonly numbers = [...this.form.querySelectorAll("input")];

  constructor(onChange: (isTyped: boolean) => void) {
    this.cpu.append(...CPUS.map((name) => new Option(name)));
    this.form.addEventListener("input", ({ target }) => {
      onChange(target !== this.cpu);
    });
  }

  get settings(): Settings {
    return Object.fromEntries([this.cpu, ...this.numbers].map(({ id, value }) => [id, value]));
  }

  set settings(settings: Settings) {
    for (const field of this.numbers) field.value = settings[field.id] ?? "";
    this.cpu.value = CPUS.find((name) => name === settings.cpu) ?? "";
  }

  /** What is wrong with a number, if anything is. */
  get fault(): string | undefined {
    const wrong = this.numbers.find(({ validity }) => !validity.valid);
    return (
      wrong &&
      `${wrong.labels?.[0].textContent.trim() ?? ""} takes a whole number from ${wrong.min} to ${wrong.max}`
    );
  }

  /** A field of the budget has the name of the attribute that it sets. */
  jobFor(text: string): Job {
    const budget = this.numbers.filter((field) => field !== this.lds && field.value !== "");
    return {
      text,
      cpu: this.cpu.value || undefined,
      budget: Object.fromEntries(budget.map(({ name, valueAsNumber }) => [name, String(valueAsNumber)])),
      dynamicLds: this.lds.value === "" ? undefined : this.lds.valueAsNumber,
    };
  }

  /** MIR is for one CPU only, so new MIR drops the choice. */
  suit(fileName: string): void {
    if (fileName.endsWith(".mir")) this.cpu.value = "";
  }
}
