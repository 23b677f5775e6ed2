/** The worker: one reply for each request. */
import type { Method, Reply, Request, Service } from "../protocol.ts";
import { failureOf, Workbench } from "./workbench.ts";

const service: Service = new Workbench();

function answer<Name extends Method>({ method, parameters }: Request<Name>): Reply<Name> {
  try {
    return { value: service[method](...parameters) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  postMessage(answer(data));
});
