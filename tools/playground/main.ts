/** `npm run playground`: serves the playground, or builds it into a folder. */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildSite, serveSite } from "./site.ts";

const USAGE = `usage: npm run playground -- [--port PORT | --out FOLDER]

  --port PORT    serve on this port of localhost (default: 8642)
  --out FOLDER   write the page there, and serve nothing`;
const LAST_PORT = 65_535;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "8642" },
      out: { type: "string" },
      help: { type: "boolean" },
    },
  });
  if (values.help) console.log(USAGE);
  else if (values.out !== undefined) {
    // npm runs scripts from the repository's root, wherever it was called.
    const folder = resolve(process.env.INIT_CWD ?? "", values.out);
    await buildSite(folder);
    console.log(`Open ${resolve(folder, "index.html")}, or copy its folder to any web server.`);
  } else {
    const { url } = await serveSite(portOf(values.port));
    console.log(`The playground is at ${url} (Ctrl+C stops it).`);
  }
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LAST_PORT) return Number(text);
  throw new Error(`--port takes a number up to ${LAST_PORT}, not '${text}'`);
}

try {
  await main();
} catch (error) {
  console.error(`playground: ${error instanceof Error ? error.message : String(error)}\n\n${USAGE}`);
  process.exitCode = 1;
}
