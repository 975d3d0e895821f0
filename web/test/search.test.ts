// The search behind "Make it even", on curves whose best values are known.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fairShare } from "../src/even/goal";
import { type Finding, Search } from "../src/even/search";

/** The wins of each side at a value. A value with none cannot run. */
type Curve = (value: number) => number[] | undefined;

async function search(today: number, [min, max]: [number, number], curve: Curve, seed?: number) {
  const sides = curve(today)?.map((_, at) => `side ${at}`) ?? [];
  const tried = new Set<number>();
  const measure = async (value: number, trials: number) => {
    tried.add(value);
    const wins = curve(value);
    // With a seed, each reading is off by up to 1.7 standard errors, whatever its neighbours are.
    const luck = seed === undefined ? 0 : (Math.sin(seed + value * 12.9898 + trials) * 43758.5) % 1;
    const [first = 0] = wins ?? [];
    const noise = 1.7 * luck * Math.sqrt((first * (1 - first)) / trials);
    const shares = wins?.map((p, at) => [sides[at] ?? "", p + (at ? -noise : noise)] as const);
    return shares && { shares: new Map(shares), trials: seed === undefined ? Infinity : trials };
  };
  const goal = { outcome: "side 0", share: fairShare(sides), sides };
  const finding = await new Search({ today, min, max, step: 1 }, goal, measure).run();
  return { ...(finding as Finding), tried: [...tried] };
}

const rising = (middle: number, width: number) => (value: number) => {
  const p = 1 / (1 + Math.exp((middle - value) / width));
  return [p, 1 - p];
};

test("the very best value is found near today's, however vast the range", async () => {
  const { value, tried } = await search(42, [1, 100_000], rising(33.4, 20));
  assert.equal(value, 33);
  assert.ok(tried.length < 15 && Math.max(...tried) < 100, String(tried));
  assert.equal((await search(5, [1, 100_000], rising(77_777.1, 300))).value, 77_777);
});

test("noise neither hides a slope nor passes for one", async () => {
  for (let seed = 0; seed < 30; seed += 1) {
    const { value, tried } = await search(100, [1, 2_000], rising(900, 200), seed);
    assert.ok(Math.abs(value - 900) < 15, `${value}, of ${tried}`);
    assert.equal((await search(100, [1, 2_000], () => [0.7, 0.3], seed)).value, 100);
  }
});

test("three sides are levelled together, and a fight that nobody wins is not even", async () => {
  const three = (value: number) => [0.3 + value / 3_000, 0.35 + value / 300, 0.35 - value / 273];
  assert.equal((await search(0, [0, 90], three)).value, 0);
  const cutShort = (rounds: number) => (rounds < 3 ? [0.01, 0.01] : [0.6, 0.3]);
  assert.equal((await search(5, [1, 10], cutShort)).value, 5);
});

test("the reason for falling short is the true one", async () => {
  const outcome = async (max: number, curve: Curve) => {
    const { value, limit } = await search(10, [1, max], curve);
    return `${value} ${Object.values(limit).join(" ")}`;
  };
  assert.equal(await outcome(20, rising(50, 20)), "20 range 80");
  assert.equal(await outcome(20, (at) => (at < 14 ? [0.1, 0.9] : [0.7, 0.3])), "14 jump 13");
  assert.equal(await outcome(20, () => [0.8, 0.2]), "10 idle");
  assert.equal(await outcome(100_000, (at) => rising(50, 20)(Math.min(at, 37))), "37 best");
  assert.equal(await outcome(100, (at) => (at > 37 ? undefined : rising(50, 20)(at))), "37 best");
});
