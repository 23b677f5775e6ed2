/** What a client loads once it finds that no server will do its work. */
export { claimEngine } from "./engine.ts";
export { main, start } from "./main.ts";
export { perform } from "./jobs/perform.ts";
export { ThreadPool } from "./pool/pool.ts";
export { serveThread } from "./pool/thread.ts";
