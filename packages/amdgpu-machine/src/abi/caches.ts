import { perTarget } from "../per-target.ts";

/** The caches as a target's features and operating system set them up. */
export const cachesOf = perTarget((target) =>
  target.code.caches({
    tgsplit: target.has("tgsplit"),
    cumode: target.has("cumode"),
    marksVolatile: target.os !== "amdpal" && target.os !== "mesa3d",
  }),
);
