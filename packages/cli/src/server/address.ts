/** Where a user's servers listen: sockets in a folder that nobody else can enter. */
import { lstatSync, mkdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";

export interface Address {
  /** Of this build's server, under this version of Node. */
  readonly socket: string;
  /** An empty file, as old as the last run that found no server. */
  readonly stamp: string;
}

const OWNER_ONLY = 0o700;
const OTHERS = 0o077;
/** The system cuts a socket's path at about 104 bytes, in silence. This leaves room for a process's id. */
const LONGEST_SOCKET_BYTES = 90;

/** Makes the folder if it is missing. Gives the reason if there can be no server. */
export function findAddress(build: string | undefined): Address | string {
  const user = process.getuid?.();
  if (build === undefined) return "only the built command has one";
  if (user === undefined) return "this system has no private sockets";
  const { XDG_RUNTIME_DIR = "", TMPDIR = "" } = process.env;
  const folder = join([XDG_RUNTIME_DIR, TMPDIR].find(isAbsolute) ?? "/tmp", `wavesmith-${user}`);
  const socket = join(folder, `${build}-${process.versions.node}`);
  if (Buffer.byteLength(socket) > LONGEST_SOCKET_BYTES)
    return `the path of '${folder}' is too long for a socket`;
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false }))
      mkdirSync(folder, { mode: OWNER_ONLY, recursive: true });
    const stats = lstatSync(folder);
    if (stats.isDirectory() && stats.uid === user && (stats.mode & OTHERS) === 0)
      return { socket, stamp: join(folder, "last-run") };
    return `'${folder}' is not a folder that only this user can enter`;
  } catch {
    return `the folder '${folder}' cannot be made`;
  }
}
