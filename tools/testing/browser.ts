/** Finding and starting Chromium, for the tests of pages. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];
/** A test needs no network, so the browser should not reach for it either. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts the browser that `CHROMIUM` names, or else the first on `PATH`, without a window. */
export function launchBrowser(): Promise<Browser> {
  const { CHROMIUM, PATH = "" } = process.env;
  const onPath = PROGRAMS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (executablePath === undefined)
    throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: FLAGS });
}
