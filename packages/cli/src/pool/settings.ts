/** What a pool tells each of its threads as it starts. */
export interface ThreadSettings {
  /** The pool's own. A thread that finds other code on the disk does no job. */
  readonly build: string | undefined;
  readonly targetModule: string | undefined;
  /** Its one cell counts the jobs that the pool has been given. Only threads that have it practise. */
  readonly arrivals: Int32Array | undefined;
}
