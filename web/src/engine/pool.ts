// The workers, and the queue of calls that wait for one. The page's own thread never runs the engine.

import type { Problem } from "./types";
import type { Calls, Reply, Request } from "./worker";

/** The script of worker.ts, which the build puts here. */
declare const WORKER: string;

/** Milliseconds that a cancelled call may take to end by itself, which keeps its worker warm. */
const GRACE = 200;

/** The engine's "no": the input is bad, or beyond a limit. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map((problem) => problem.text).join("\n\n"));
  }
}

/** The problems that `error` stands for. A cancelled call has none. */
export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Refusal) return error.problems;
  if (error instanceof DOMException && error.name === "AbortError") return [];
  const message = error instanceof Error ? error.message : String(error);
  return [{ warning: false, message, text: `error: ${message}` }];
}

interface Task {
  request: Request;
  signal: AbortSignal;
  resolve(answer: unknown): void;
  reject(reason: unknown): void;
}

export class Pool {
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  private readonly idle: Worker[] = [];
  /** Shards fill every core. Other calls have workers of their own, so they never wait for those. */
  private readonly shards = { waiting: [] as Task[], free: navigator.hardwareConcurrency || 2 };
  private readonly others = { waiting: [] as Task[], free: 4 };

  constructor(private readonly engine: WebAssembly.Module) {}

  /** Fails with a `Refusal`, or with the reason of `signal` once that has been aborted. */
  call<Name extends keyof Calls>(
    signal: AbortSignal,
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      const queue = name === "shard" ? this.shards : this.others;
      queue.waiting.push({ request: { name, parameters }, signal, resolve, reject });
      this.dispatch();
    });
  }

  private dispatch(): void {
    for (const queue of [this.others, this.shards]) {
      while (queue.free > 0) {
        const task = queue.waiting.shift();
        if (!task) break;
        if (task.signal.aborted) {
          task.reject(task.signal.reason);
          continue;
        }
        queue.free -= 1;
        this.run(task, () => {
          queue.free += 1;
          this.dispatch();
        });
      }
    }
  }

  private run({ request, signal, resolve, reject }: Task, done: () => void): void {
    const worker = this.idle.pop() ?? this.spawn();
    let deadline: ReturnType<typeof setTimeout> | undefined;
    const finish = (isSound: boolean) => {
      clearTimeout(deadline);
      signal.removeEventListener("abort", cancel);
      worker.onmessage = worker.onerror = null;
      if (isSound) this.idle.push(worker);
      else worker.terminate();
      done();
    };
    const cancel = () => {
      reject(signal.reason);
      deadline = setTimeout(() => finish(false), GRACE);
    };
    const crash = (why: string) => {
      reject(new Error(`the engine stopped (${why}): this may need more memory than a page has`));
      finish(false);
    };
    signal.addEventListener("abort", cancel);
    worker.onerror = (event) => crash(event.message);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("crashed" in data) return crash(data.crashed);
      if ("refused" in data) reject(new Refusal(JSON.parse(data.refused)));
      else resolve(data.answer);
      finish(true);
    };
    worker.postMessage(request);
  }

  private spawn(): Worker {
    const worker = new Worker(this.script);
    worker.postMessage(this.engine);
    return worker;
  }
}

/** For a call that nothing cancels. */
export const ALWAYS = new AbortController().signal;

/** Work of which only the latest matters. */
export class Latest {
  private controller = new AbortController();

  /** Cancels the earlier work, and gives the signal for the next. */
  restart(): AbortSignal {
    this.controller.abort();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}
