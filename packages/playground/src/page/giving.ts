/** Handing things to the user: as a file, or on the clipboard. */
import { byId } from "./dom.ts";
import { attempt } from "./notice.ts";

const CONFIRMATION_MS = 1500;
/** The browser may read a download some time after the click. */
const DOWNLOAD_LIFE_MS = 60_000;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, DOWNLOAD_LIFE_MS);
}

export function copyOnClick(id: string, textOf: () => Promise<string> | string): void {
  const button = byId(id, HTMLButtonElement);
  const label = button.textContent;
  button.addEventListener("click", () => {
    attempt(async () => {
      const text = await textOf();
      if (!isSecureContext)
        throw new Error("Only a page from HTTPS, localhost or a file may use the clipboard.");
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), CONFIRMATION_MS);
    });
  });
}
