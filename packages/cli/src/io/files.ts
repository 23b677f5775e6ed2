/** Files and standard streams. All of it is synchronous, so the process may end as soon as it returns. */
import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { dirname, join } from "node:path";

/** The file name that stands for standard input or output. */
export const STANDARD_STREAM = "-";
export const NULL_DEVICE = "/dev/null";
export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
export type Stream = typeof STDOUT | typeof STDERR;

const MEBIBYTE = 1 << 20;
/** Just under the longest string that V8 can hold. */
const MAX_INPUT_MEBIBYTES = 500;
const RETRY_MILLISECONDS = 2;

/** Takes the place of the standard streams while a request is served. */
let captured: Uint8Array[] | undefined;

/** Runs a step that has no standard input, and whose two output streams go to a list. */
export function captureStreams<Result>(printed: Uint8Array[], step: () => Result): Result {
  captured = printed;
  try {
    return step();
  } finally {
    captured = undefined;
  }
}

/** Whether the running step is part of a request to a server. */
export function isServing(): boolean {
  return captured !== undefined;
}

export function inputName(path: string): string {
  return path === STANDARD_STREAM ? "<stdin>" : path;
}

export function outputName(path: string): string {
  return isStandardOutput(path) ? "<stdout>" : path;
}

export function readBytes(path: string): Buffer {
  const name = inputName(path);
  if (captured && (path === STANDARD_STREAM || path === "/dev/stdin"))
    throw invalid({ message: "a request has no standard input", hint: "name a file" });
  try {
    if (path === STANDARD_STREAM) return readAll(STDIN, name);
    const descriptor = fs.openSync(path, "r");
    try {
      return readAll(descriptor, name);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    throw codeOf(error) === undefined ? error : fileError("read", name, error);
  }
}

function readAll(descriptor: number, name: string): Buffer {
  const checkSize = (bytes: number): void => {
    if (bytes <= MAX_INPUT_MEBIBYTES * MEBIBYTE) return;
    throw unsupported({
      message: `'${name}' is larger than ${MAX_INPUT_MEBIBYTES} MiB`,
      hint: "split the module",
    });
  };
  const stats = fs.fstatSync(descriptor);
  checkSize(stats.size);
  if (stats.isFile()) return fs.readFileSync(descriptor);

  const buffer = Buffer.allocUnsafe(MEBIBYTE);
  const chunks: Buffer[] = [];
  for (let total = 0; ;) {
    const count = whenReady(() => fs.readSync(descriptor, buffer));
    if (count === 0) return Buffer.concat(chunks);
    checkSize((total += count));
    chunks.push(Buffer.from(buffer.subarray(0, count)));
  }
}

/** Writes a message to a standard stream. */
export function writeStream(descriptor: Stream, text: string): void {
  try {
    writeAll(descriptor, [text]);
  } catch (error) {
    if (descriptor === STDOUT) rethrowWriteError("<stdout>", error);
  }
}

/** Replaces a file in one step, so that a failure leaves it as it was. Devices and pipes are written to directly. */
export function writeOutput(path: string, chunks: Iterable<string | Uint8Array>): void {
  try {
    if (isStandardOutput(path)) {
      writeAll(STDOUT, chunks);
      return;
    }
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (!existing) replaceFile(path, chunks);
    else if (!existing.isFile() || /^\/(dev\/(fd\/|stderr)|proc\/)/.test(path)) writeFile(path, "w", chunks);
    else replaceFile(fs.realpathSync.native(path), chunks, existing.mode);
  } catch (error) {
    rethrowWriteError(outputName(path), error);
  }
}

/** If a pipe's reader has gone, as `head` does, the rest is dropped quietly. */
function rethrowWriteError(name: string, error: unknown): void {
  if (codeOf(error) !== "EPIPE") throw codeOf(error) === undefined ? error : fileError("write", name, error);
}

function replaceFile(path: string, chunks: Iterable<string | Uint8Array>, mode?: number): void {
  // Threads share a process id, and may write to one folder in the same millisecond.
  const draft = join(dirname(path), `.wavesmith-${process.pid}-${Math.random()}.tmp`);
  try {
    writeFile(draft, "wx", chunks);
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
  } catch (error) {
    if (fs.existsSync(draft)) fs.unlinkSync(draft);
    throw error;
  }
}

function writeFile(path: string, flags: string, chunks: Iterable<string | Uint8Array>): void {
  const descriptor = fs.openSync(path, flags);
  try {
    writeAll(descriptor, chunks);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeAll(descriptor: number, chunks: Iterable<string | Uint8Array>): void {
  for (const chunk of chunks) {
    const bytes = Buffer.from(chunk);
    if (captured && descriptor <= STDERR) {
      if (!isUtf8(bytes))
        throw invalid({ message: "a response can hold only text", hint: "name an output with -o" });
      captured.push(bytes);
    } else
      for (let done = 0; done < bytes.length;) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
  }
}

/** Waits for a pipe or a terminal that another process has made non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(
        new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
        0,
        0,
        RETRY_MILLISECONDS,
      );
    }
  }
}

export function isStandardOutput(path: string): boolean {
  return path === STANDARD_STREAM || path === "/dev/stdout";
}

export function isFile(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isFile();
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

export function fileError(action: string, name: string, error: unknown): CompileError {
  // Node says "ENOENT: no such file or directory, open 'x'".
  const reason = (error instanceof Error ? error.message : String(error)).replace(/^\w+: ([^,]*).*/s, "$1");
  return invalid({ message: `cannot ${action} '${name}': ${reason}` });
}
