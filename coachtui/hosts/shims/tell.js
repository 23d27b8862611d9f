// A host denies a call when its handler throws. So nothing here may throw, or wait past the deadline.
import { spawn, spawnSync } from "node:child_process";

const DEADLINE_MS = 5000;
// A finish may wait for a model, if the user has asked for that.
const FINISH_MS = DEADLINE_MS + 1000 * (/--finish-wait=(\d+)/.exec(COMMAND)?.[1] ?? 0);
// The user's copy of this file and the project's may both be loaded.
const ROUTE = String(Math.random());
const OPTIONS = { cwd: "/", stdio: ["pipe", "pipe", "ignore"], killSignal: "SIGKILL" };

const deadlineOf = (payload) => (payload.hook_event_name === "Stop" ? FINISH_MS : DEADLINE_MS);
const optionsFor = (payload) => ({ ...OPTIONS, timeout: deadlineOf(payload) });
const encoded = (payload) => JSON.stringify({ ...payload, route: ROUTE });

// What the coach says: `hold` and `context` are for the agent, `notice` for the person. Each may be missing.
function decoded(output) {
  try {
    return Object.fromEntries(Object.entries(JSON.parse(output)).filter(([, text]) => typeof text === "string"));
  } catch {
    return {};
  }
}

const inTime = (promise, otherwise, deadline = DEADLINE_MS) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, deadline, otherwise);
    promise.then(resolve, () => resolve(otherwise)).finally(() => clearTimeout(timer));
  });

function tell(payload) {
  const answer = new Promise((resolve, reject) => {
    const input = encoded(payload);
    const hook = spawn("/bin/sh", ["-c", COMMAND], optionsFor(payload));
    let output = "";
    hook.on("error", reject).on("close", () => resolve(decoded(output)));
    hook.stdout.setEncoding("utf8").on("data", (piece) => (output += piece));
    hook.stdin.on("error", () => {}).end(input);
  });
  return inTime(answer, {}, deadlineOf(payload));
}

// For an event that the host does not wait for, and may exit after.
const tellAtOnce = (payload) =>
  decoded(
    spawnSync("/bin/sh", ["-c", COMMAND], { ...optionsFor(payload), input: encoded(payload), encoding: "utf8" }).stdout,
  );

const harmless = (handler) => async (...given) => {
  try {
    return await handler(...given);
  } catch {
    return undefined;
  }
};
