// Spreads one simulation over the workers as shards. The engine merges them, so the last result is
// the command line's to the byte, and each earlier one is the command line's for fewer trials.

import type { Pool } from "./pool";
import type { Source } from "./source";
import type { Reported } from "./types";

/** Milliseconds for a shard: short enough to cancel, and long enough to be worth its messages. */
const SHARD_TIME = 80;
const MOST_SHARDS = 1_000;
/** Milliseconds between results, at least. */
const PAUSE = 200;

/** Results of more and more trials, up to `trials`. */
export async function* sample(
  pool: Pool,
  signal: AbortSignal,
  source: Source,
  seed: number,
  trials: number,
): AsyncGenerator<Reported> {
  // A trial can take a microsecond or a second, so small runs come first, and are timed.
  let [tried, spent] = [0, 0];
  while (spent < SHARD_TIME / 4) {
    tried = Math.min(trials, Math.max(4, tried * 6));
    const start = performance.now();
    const result = await pool.call(signal, "sim", source, { seed, trials: tried });
    spent = performance.now() - start;
    if (tried === trials || (spent >= SHARD_TIME / 4 && (tried > 100 || spent > PAUSE)))
      yield result;
    if (tried === trials) return;
  }

  const wanted = Math.ceil((trials * spent) / tried / SHARD_TIME);
  const count = Math.min(wanted, trials, MOST_SHARDS);
  const running = Array.from({ length: count }, (_, at) =>
    pool.call(signal, "shard", source, { seed, trials }, at + 1, count),
  );
  // Taken in order, the first fault is that of the lowest trial. The rest go unheard.
  for (const shard of running) shard.catch(() => {});

  const done: string[] = [];
  let [merged, mergedAt] = [0, performance.now()];
  for (const shard of running) {
    done.push(await shard);
    const isDue = done.length > merged * 1.2 && performance.now() - mergedAt > PAUSE;
    if (isDue || done.length === count) {
      yield await pool.call(signal, "merge", done.slice());
      [merged, mergedAt] = [done.length, performance.now()];
    }
  }
}
