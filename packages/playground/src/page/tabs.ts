/** A row of tabs. The arrow keys, Home and End move along it, and Tab leaves it. */
import { byId } from "./dom.ts";

export class Tabs {
  private readonly tabs: readonly HTMLButtonElement[];
  private place = 0;

  constructor(
    list: HTMLElement,
    private readonly onChange?: () => void,
  ) {
    this.tabs = [...list.querySelectorAll("button")];
    for (const [place, tab] of this.tabs.entries()) {
      tab.addEventListener("click", () => {
        this.choose(place);
      });
    }
    list.addEventListener("keydown", (event) => {
      const place = this.placeAfter(event.key);
      if (place === undefined) return;
      event.preventDefault();
      this.choose(place);
    });
    this.draw();
  }

  /** The id of the panel in view. */
  get current(): string {
    return panelOf(this.tabs[this.place]).id;
  }

  /** An id that is no panel's stands for the first. */
  set current(id: string) {
    this.place = Math.max(
      0,
      this.tabs.findIndex((tab) => panelOf(tab).id === id),
    );
    this.draw();
  }

  private placeAfter(key: string): number | undefined {
    const { length } = this.tabs;
    const places: Partial<Record<string, number>> = {
      ArrowLeft: (this.place + length - 1) % length,
      ArrowRight: (this.place + 1) % length,
      Home: 0,
      End: length - 1,
    };
    return places[key];
  }

  private choose(place: number): void {
    this.place = place;
    this.draw();
    this.tabs[place].focus();
    this.onChange?.();
  }

  private draw(): void {
    for (const [place, tab] of this.tabs.entries()) {
      const isChosen = place === this.place;
      tab.ariaSelected = String(isChosen);
      tab.tabIndex = isChosen ? 0 : -1;
      panelOf(tab).hidden = !isChosen;
    }
  }
}

function panelOf(tab: HTMLElement): HTMLElement {
  return byId(tab.getAttribute("aria-controls") ?? "", HTMLElement);
}
