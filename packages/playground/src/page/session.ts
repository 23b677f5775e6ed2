/** All that a reload, Back or a link brings back. */
import type { Sources } from "../protocol.ts";

/** The most that the page takes of a file, or unpacks of a link. */
export const MOST_MEBIBYTES = 32;
export const MOST_BYTES = MOST_MEBIBYTES * 2 ** 20;

/** The value of each control by its name in a link. One that is empty or absent has its default. */
export type Settings = Readonly<Partial<Record<string, string>>>;

export interface Session {
  readonly text: string;
  /** The source files that the user gave. */
  readonly sources: Sources;
  readonly settings: Settings;
}

/** Anyone can write a link, so its shape is checked. Each control checks its own setting. */
export function isSession(value: unknown): value is Session {
  return (
    isRecord(value) && typeof value.text === "string" && holdsText(value.sources) && holdsText(value.settings)
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function holdsText(value: unknown): boolean {
  return isRecord(value) && Object.values(value).every((each) => typeof each === "string");
}
