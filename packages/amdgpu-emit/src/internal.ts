/** For Wavesmith's other packages. It promises nothing. */
export { usesDynamicLds } from "./object/hidden-arguments.ts";
