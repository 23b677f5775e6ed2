/** Bundles the playground from source: into a folder, or into memory to serve it. */
import { EMITTED_PROCESSORS } from "@wavesmith/amdgpu-machine";
import { build, context, type BuildOptions } from "esbuild";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../testing/folders.ts";

const SOURCE = join(ROOT, "packages/playground/src");
const EXAMPLES = join(ROOT, "examples");
const EXAMPLE_FILE = /\.(?:ll|mir|cl|hip|py|h)$/;
const LOOPBACK = "127.0.0.1";

const FOR_BROWSERS: BuildOptions = {
  bundle: true,
  minify: true,
  target: "es2023",
  conditions: ["@wavesmith/source"],
  logLevel: "warning",
};

export interface Site {
  readonly url: string;
  close(): Promise<void>;
}

export async function buildSite(folder: string): Promise<void> {
  await build({ ...(await pageOptions()), outdir: folder });
}

/** Only this machine can reach it. Port 0 is any that is free. */
export async function serveSite(port: number): Promise<Site> {
  const bundler = await context({ ...(await pageOptions()), outdir: "site", write: false });
  try {
    const served = await bundler.serve({ host: LOOPBACK, port });
    return { url: `http://${LOOPBACK}:${served.port}/`, close: () => bundler.dispose() };
  } catch (error) {
    await bundler.dispose();
    throw error;
  }
}

async function pageOptions(): Promise<BuildOptions> {
  const worker = await build({
    ...FOR_BROWSERS,
    entryPoints: [join(SOURCE, "worker/main.ts")],
    write: false,
  });
  const names = readdirSync(EXAMPLES).filter((name) => EXAMPLE_FILE.test(name));
  const examples = names.sort().map((name) => [name, readFileSync(join(EXAMPLES, name), "utf8")]);
  return {
    ...FOR_BROWSERS,
    entryPoints: ["index.html", "main.ts", "style.css"].map((name) => join(SOURCE, "page", name)),
    loader: { ".html": "copy" },
    define: {
      WORKER_CODE: JSON.stringify(worker.outputFiles[0].text),
      CPUS: JSON.stringify(EMITTED_PROCESSORS.map(({ name }) => name)),
      EXAMPLES: JSON.stringify(Object.fromEntries(examples)),
    },
  };
}
