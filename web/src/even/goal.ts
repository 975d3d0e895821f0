// What "even" means, and how far from it a fight is.

/** Each outcome's share, and the trials that it is from. Exact shares are from `Infinity`. */
export interface Result {
  shares: Map<string, number>;
  trials: number;
}

export interface Goal {
  outcome: string;
  /** If the outcome is one of `sides`, this is its share of their wins, so a draw counts for none. */
  share: number;
  sides: string[];
}

export interface Miss {
  /** How far the outcome's share is above the goal, and the standard error of that. */
  offset: number;
  error: number;
  /** The share of all runs that count. */
  counted: number;
}

export function isOfWins({ outcome, sides }: Goal): boolean {
  return sides.length > 1 && sides.includes(outcome);
}

/** In whole percent, as the page shows it. */
export function fairShare(sides: string[]): number {
  return Math.round(100 / Math.max(2, sides.length)) / 100;
}

/** A fair share for one side asks for all to be level. */
export function isLevel(goal: Goal): boolean {
  return isOfWins(goal) && goal.share === fairShare(goal.sides);
}

export function missOf(goal: Goal, { shares, trials }: Result): Miss {
  const own = shares.get(goal.outcome) ?? 0;
  const wins = goal.sides.map((side) => shares.get(side) ?? 0);
  const counted = isOfWins(goal) ? wins.reduce((sum, share) => sum + share) : 1;
  // Where nobody wins, the fight is further from even than any that somebody does.
  if (counted === 0) return { offset: 1, error: 0, counted };
  const error = 0.5 / Math.sqrt(trials * counted);
  if (!isLevel(goal)) return { offset: own / counted - goal.share, error, counted };
  const lead = (Math.max(...wins) - Math.min(...wins)) / counted / 2;
  return { offset: own * wins.length < counted ? -lead : lead, error, counted };
}
