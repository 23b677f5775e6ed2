import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { bundleCommand } from "../../../tools/bundle/bundle.ts";
import { EXAMPLES_FOLDER } from "../../../tools/examples/build.ts";
import { perform } from "../src/jobs/perform.ts";
import { ThreadPool } from "../src/pool/pool.ts";
import { Threads } from "../src/pool/threads.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "ws-"));
const program = join(folder, "dist/wavesmith.js");
const sockets = join(folder, `wavesmith-${process.getuid()}`);
const env = { ...process.env, WAVESMITH_SERVER: undefined, NO_COLOR: undefined, XDG_RUNTIME_DIR: folder };
const SAXPY = "llc examples/saxpy.ll -o -";
const SLOWLY = { timeout: 60_000, interval: 100 };

function wavesmith(line: string, variables = {}, script = program) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...line.split(" ")], {
    cwd: folder,
    env: { ...env, ...variables },
    encoding: "latin1",
  });
  return { status, stdout, stderr };
}

const alone = (line: string, variables = {}) => wavesmith(line, { ...variables, WAVESMITH_SERVER: "off" });
const figure = (pattern: RegExp) => Number(pattern.exec(wavesmith("server status").stdout)?.[1] ?? NaN);
const pid = () => figure(/pid (\d+)/);
const served = () => figure(/(\d+) files compiled/);
const hasSocket = () => fs.readdirSync(sockets).some((name) => name !== "last-run");

beforeAll(async () => {
  await bundleCommand(join(folder, "dist"));
  fs.cpSync(EXAMPLES_FOLDER, join(folder, "examples"), { recursive: true });
  fs.writeFileSync(join(folder, "typo.ll"), "define void @f() {\n  rte void\n}\n");
  const steps = Array.from({ length: 100_000 }, (_, n) => `%v${n + 1} = fdiv float 3.0, %v${n}`);
  const long = `define float @f(float %v0) {\n${steps.join("\n")}\nret float %v${steps.length}\n}`;
  fs.writeFileSync(join(folder, "long.ll"), long);
});

afterEach(() => void wavesmith("server stop"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

test("a lone run starts no server; runs that follow it do, and leave it none of their pipes", async () => {
  wavesmith(SAXPY);
  expect(fs.readdirSync(sockets)).toEqual(["last-run"]);
  // The shell waits until every copy of the pipe is closed.
  const script = `text=$("$0" "$1" ${SAXPY} 40>&1); echo "$text"`;
  const { stdout } = spawnSync("bash", ["-c", script, process.execPath, program], {
    cwd: folder,
    env,
    timeout: 30_000,
  });
  expect(stdout.toString()).toBe(alone(SAXPY).stdout);
  await vi.waitUntil(hasSocket, SLOWLY);
  wavesmith(SAXPY);
  alone(SAXPY);
  expect(served()).toBe(1);
});

test("bytes, messages, colours and status are the same with it", () => {
  wavesmith("server start");
  const lines = [
    "llc -filetype=obj examples/moments.ll -o -",
    "compile examples/collatz.ll --check",
    "compile typo.ll examples/saxpy.mir none.ll --cpu gfx1200 -o /dev/null",
    "compile examples/saxpy.ll -o no/such/folder.o",
  ];
  for (const line of lines)
    expect(wavesmith(line, { FORCE_COLOR: "1" })).toEqual(alone(line, { FORCE_COLOR: "1" }));
  expect(served()).toBe(5);
});

test("a target module, and a server of another build, are left out of it", () => {
  wavesmith("server start");
  const target =
    "{ architectures: ['none'], dialect: {}, pipeline: {}, readableAnywhere() {}, nextPass() {}, report() {} }";
  fs.writeFileSync(join(folder, "target.cjs"), `module.exports = ${target};`);
  expect(wavesmith(`${SAXPY} --target-module target.cjs`).status).toBe(0);
  const other = join(folder, "dist/other.js");
  const [build] = fs.readdirSync(sockets)[0].split("-");
  fs.writeFileSync(other, fs.readFileSync(program, "utf8").replaceAll(build, "0".repeat(build.length)));
  expect(wavesmith(SAXPY, {}, other)).toEqual(alone(SAXPY));
  expect(served()).toBe(0);
});

test.for(["SIGKILL", "SIGSTOP"])(
  "after %s a client compiles by itself, and another server can start",
  (signal) => {
    wavesmith("server start");
    const first = pid();
    process.kill(first, signal);
    onTestFinished(() => void (signal === "SIGSTOP" && process.kill(first, "SIGKILL")));
    expect(wavesmith(SAXPY)).toEqual(alone(SAXPY));
    wavesmith("server start");
    wavesmith(SAXPY);
    expect(served()).toBe(1);
  },
);

test("a folder that others can enter is not used", () => {
  wavesmith("server start");
  fs.chmodSync(sockets, 0o755);
  expect(wavesmith(SAXPY)).toEqual(alone(SAXPY));
  expect(wavesmith("server start")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("only this user"),
  });
  fs.chmodSync(sockets, 0o700);
  expect(served()).toBe(0);
});

test("of servers that race, one stays, and it goes when it has been idle", async () => {
  const racers = [1, 2, 3].map(() =>
    spawn(process.execPath, [program, "server", "run", "--idle", "3"], { env }),
  );
  const running = () => racers.filter(({ exitCode }) => exitCode === null).map((each) => each.pid);
  await vi.waitUntil(() => running().length === 1, SLOWLY);
  expect([pid()]).toEqual(running());
  await vi.waitUntil(() => running().length === 0, SLOWLY);
  expect(hasSocket()).toBe(false);
});

test("an interrupted client's work is dropped", async () => {
  wavesmith("server start --idle 2");
  const client = spawn(process.execPath, [program, "llc", "-mcpu=gfx942", "long.ll"], { cwd: folder, env });
  await vi.waitUntil(() => figure(/([\d.]+) s of CPU/) > 1, SLOWLY);
  client.kill("SIGINT");
  await once(client, "exit");
  expect(served()).toBe(0);
  await vi.waitUntil(() => !hasSocket(), SLOWLY);
  expect(fs.existsSync(join(folder, "long.s"))).toBe(false);
});

test("a large module's functions are spread over threads, with the same bytes and errors", async () => {
  const [, build] = /build: "(\w+)"/.exec(fs.readFileSync(program, "utf8"));
  const pool = new ThreadPool({ program, build }, { threads: 2 });
  const run = vi.spyOn(Threads.prototype, "run");
  onTestFinished(() => run.mock.contexts[0].close());
  const jobOf = (last: string) => ({
    file: "big.ll",
    output: "big.o",
    format: "obj",
    options: { cpu: "gfx942" },
    input: Buffer.from(
      `define void @f() { ret void }\ndefine void @g() { ${last} }\n;${" ".repeat(5 << 20)}`,
    ),
  });
  const { contents } = await pool.perform(jobOf("ret void"));
  expect(run.mock.calls.map(([name]) => name)).toEqual(["divide", "compileShare", "compileShare", "perform"]);
  expect(Buffer.concat(contents)).toEqual(Buffer.concat(perform(jobOf("ret void")).contents));
  expect(await pool.perform(jobOf("rte void"))).toEqual(perform(jobOf("rte void")));
});

describe("as a persistent worker", () => {
  async function converse(line: string, ...requests: unknown[]) {
    const worker = spawn(process.execPath, [program, ...line.split(" ")], { cwd: folder, env });
    worker.stdin.end(
      requests.map((each) => (typeof each === "string" ? each : JSON.stringify(each, null, 1))).join(""),
    );
    const responses = [];
    for await (const response of createInterface(worker.stdout)) responses.push(JSON.parse(response));
    return responses;
  }

  test("it answers each request with the status and the text of a lone run", async () => {
    const lines = [SAXPY, "compile typo.ll --cpu gfx942", "explain examples/moments.ll"];
    const responses = await converse(
      "server --stdio",
      ...lines.map((line) => ({ arguments: line.split(" ") })),
    );
    expect(
      responses.map(({ exitCode, output }) => [exitCode, Buffer.from(output).toString("latin1")]),
    ).toEqual(
      lines.map((line) => alone(line)).map(({ status, stdout, stderr }) => [status, stdout + stderr]),
    );
  });

  test("it keeps its own arguments, follows sandboxes, and cancels one request of several", async () => {
    const responses = await converse(
      "llc -mcpu=gfx1200 --persistent_worker",
      { requestId: 1, arguments: ["long.ll"] },
      { requestId: 2, arguments: ["saxpy.ll", "-o", '{"}.s'], sandboxDir: "examples" },
      { requestId: 1, cancel: true },
    );
    expect(responses.toSorted((a, b) => a.requestId - b.requestId)).toEqual([
      { requestId: 1, exitCode: 0, output: "", wasCancelled: true },
      { requestId: 2, exitCode: 0, output: "" },
    ]);
    expect(fs.readFileSync(join(folder, 'examples/{"}.s'), "latin1")).toBe(alone(SAXPY).stdout);
  });

  test("it says why it cannot serve a request, and goes on", async () => {
    const lines = ["llc -", `${SAXPY} -filetype=obj`, `${SAXPY} -target-module x`, "server stop"];
    const responses = await converse(
      "server --stdio",
      "junk\n",
      ...lines.map((line) => ({ arguments: line.split(" ") })),
    );
    const causes = ["JSON object", "no standard input", "only text", "no target module", "cannot be asked"];
    expect(responses).toMatchObject(
      causes.map((cause) => ({ exitCode: 1, output: expect.stringContaining(cause) })),
    );
  });

  test("without a worker, the file of flags is read", () => {
    fs.writeFileSync(join(folder, "flags"), "examples/saxpy.ll\r\n-o\r\n-\r\n");
    expect(alone("llc @flags")).toEqual(alone(SAXPY));
  });
});
