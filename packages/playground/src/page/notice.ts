/** The banner that says why something that the user asked for was not done. */
import { byId } from "./dom.ts";

const banner = byId("notice", HTMLElement);
const words = byId("notice-text", HTMLElement);

function showNotice(text: string): void {
  words.textContent = text;
  banner.hidden = text === "";
}

/** Does what the user asked for. The message of what it throws is shown. */
export function attempt(work: () => Promise<void> | void): void {
  showNotice("");
  void (async () => {
    try {
      await work();
    } catch (error) {
      showNotice(error instanceof Error ? error.message : String(error));
    }
  })();
}

byId("dismiss", HTMLElement).addEventListener("click", () => {
  showNotice("");
});
