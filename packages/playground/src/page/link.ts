/**
 * A session as the fragment of a link, which browsers send to no server. Settings are plain parameters.
 * `example` names the text, or `files` holds it and its sources: JSON, compressed by gzip, in base64url.
 */
import { exampleNamed, examples, FIRST_EXAMPLE } from "./examples.ts";
import { isSession, MOST_BYTES, MOST_MEBIBYTES, type Session } from "./session.ts";
import { neededSources } from "./source-files.ts";

/** Browsers take addresses of a mebibyte or two. */
const LONGEST_FILES = 1_000_000;
const LONGEST_SETTING = 10_000;
/** A piece is unpacked whole, to at most about a thousand times its size. */
const PIECE_BYTES = 4096;
/** In place of files that do not fit, so that the link does not seem to be an example's. */
const TOO_LARGE = "too-large";
const DAMAGED = "This link is damaged or cut short.";

export interface Link {
  readonly fragment: string;
  /** Whether the text fitted in. */
  readonly isWhole: boolean;
}

let last: { readonly json: string; readonly packed: Promise<string> } | undefined;

export async function linkTo({ text, sources, settings }: Session): Promise<Link> {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(settings)) if (value) parameters.set(name, value);
  const example = exampleNamed(text);
  const needed = neededSources(text, sources);
  if (example !== undefined && Object.keys(needed).length === 0) parameters.set("example", example);
  else {
    const json = JSON.stringify({ text, sources: needed });
    if (last?.json !== json) last = { json, packed: pack(json) };
    parameters.set("files", await last.packed);
  }
  return { fragment: parameters.toString(), isWhole: parameters.get("files") !== TOO_LARGE };
}

/** Throws an error whose message is for the user. */
export async function readLink(fragment: string): Promise<Session> {
  const {
    files,
    example = FIRST_EXAMPLE,
    ...settings
  } = Object.fromEntries<string | undefined>(new URLSearchParams(fragment));
  if (Object.values(settings).some((value = "") => value.length > LONGEST_SETTING)) throw new Error(DAMAGED);
  if (files === undefined) {
    const text = examples.get(example);
    if (text === undefined) throw new Error("This link names an example that the playground does not have.");
    return { text, sources: {}, settings };
  }
  if (files === TOO_LARGE || files.length > LONGEST_FILES)
    throw new Error("The text was too large for a link. Ask for its file, and open that.");
  const session = { ...(await unpack(files)), settings };
  if (!isSession(session)) throw new Error(DAMAGED);
  return session;
}

async function pack(json: string): Promise<string> {
  const plain = new Blob([json]);
  if (plain.size > MOST_BYTES) return TOO_LARGE;
  const bytes = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > LONGEST_FILES) return TOO_LARGE;
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A short link can unpack to gigabytes, so it is stopped on the way. */
async function unpack(packed: string): Promise<object> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const plain = inPieces(bytes).pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
    return (await new Response(plain).json()) as object;
  } catch (cause) {
    const message = size > MOST_BYTES ? `This link holds more than ${MOST_MEBIBYTES} MiB of text.` : DAMAGED;
    throw new Error(message, { cause });
  }
}

function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  return new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES)
        controller.enqueue(bytes.subarray(at, at + PIECE_BYTES));
      controller.close();
    },
  });
}
