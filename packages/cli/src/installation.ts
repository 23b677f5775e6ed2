/** Where a process's code comes from. */
export interface Installation {
  /** The script that threads and the server start from. */
  readonly program: string;
  /** A hash of the code. Without one there is no server, which could not tell that it was stale. */
  readonly build: string | undefined;
}
