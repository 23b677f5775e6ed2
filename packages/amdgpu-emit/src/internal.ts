/** For Wavesmith's other packages. It promises nothing. */
export { usesDynamicLds } from "./object/hidden-arguments.ts";
export { timeTrip, type Wait } from "./schedule/trip.ts";
