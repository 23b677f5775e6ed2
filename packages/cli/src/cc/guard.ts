import fs from "node:fs";

/**
 * clang and the linkers remove or truncate their output when they fail. This keeps a copy of a file, and gives the
 * step that puts it back, with its date, so that `make` still finds it stale. A file that was not there is removed.
 */
export function guardFile(path: string, copy: string): () => void {
  const before = statsOf(path);
  if (before && !before.isFile()) return () => undefined;
  if (before) fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
  return () => {
    const after = statsOf(path);
    if (after?.ino === before?.ino && after?.ctimeMs === before?.ctimeMs) return;
    if (!before) fs.rmSync(path, { force: true });
    else {
      fs.copyFileSync(copy, path);
      fs.utimesSync(path, before.atimeMs / 1000, before.mtimeMs / 1000);
    }
  };
}

function statsOf(path: string): fs.Stats | undefined {
  return fs.existsSync(path) ? fs.statSync(path) : undefined;
}
