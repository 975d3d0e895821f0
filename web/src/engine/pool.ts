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
  const nowhere = { file: null, line: null, column: null, bytes: null };
  return [{ is_warning: false, message, help: null, text: `error: ${message}`, ...nowhere }];
}

interface Task {
  request: Request;
  signal: AbortSignal;
  resolve(answer: unknown): void;
  reject(reason: unknown): void;
}

/** Some workers, and the calls that wait for them. */
class Crew {
  readonly idle: Worker[] = [];
  readonly waiting: Task[] = [];

  /** How many more calls it can take on at once. */
  constructor(public free: number) {}
}

export class Pool {
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  /** Shards fill every core. Other calls have workers of their own, so they never wait for those. */
  private readonly shards = new Crew(navigator.hardwareConcurrency || 2);
  private readonly others = new Crew(4);
  /** Always the same worker, which remembers what it has solved of a game. */
  private readonly hints = new Crew(1);

  constructor(private readonly engine: WebAssembly.Module) {}

  /** Fails with a `Refusal`, or with the reason of `signal` once that has been aborted. */
  call<Name extends keyof Calls>(
    signal: AbortSignal,
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      const crew = name === "shard" ? this.shards : name === "hints" ? this.hints : this.others;
      crew.waiting.push({ request: { name, parameters }, signal, resolve, reject });
      this.dispatch(crew);
    });
  }

  private dispatch(crew: Crew): void {
    while (crew.free > 0) {
      const task = crew.waiting.shift();
      if (!task) return;
      if (task.signal.aborted) task.reject(task.signal.reason);
      else this.run(task, crew);
    }
  }

  private run({ request, signal, resolve, reject }: Task, crew: Crew): void {
    crew.free -= 1;
    const worker = crew.idle.pop() ?? this.spawn();
    let deadline: ReturnType<typeof setTimeout> | undefined;
    const finish = (isSound: boolean) => {
      clearTimeout(deadline);
      signal.removeEventListener("abort", cancel);
      worker.onmessage = worker.onerror = null;
      if (isSound) crew.idle.push(worker);
      else worker.terminate();
      crew.free += 1;
      this.dispatch(crew);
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
