/** The arguments with which programs, and not people, start the command. */

/** As one thread of a pool. */
export const THREAD_ARGUMENT = "--pool-thread";
/** As a persistent worker. Bazel adds it to a tool's own arguments. */
export const WORKER_ARGUMENT = "--persistent_worker";
