/** The CPUs that there is assembly for. */
export const CPUS = ["gfx900", "gfx942", "gfx1100", "gfx1200"];

/** For a text that names none. */
export const DEFAULT_CPU = "gfx1200";
