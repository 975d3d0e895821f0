// Numbers, written as the reports write them.

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

/** Never rounded to certainty, or to nothing. */
export function percent(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${(share * 100).toFixed(1)}%`;
}

/** With two decimals at most. */
export function brief(amount: number): string {
  return String(Number(amount.toFixed(2)));
}
