// What goes to the engine and what comes back. generate.ts writes this file.

export type Message =
  | Edit
  | Moves
  | OddsRequest
  | RollRequest
  | RunRequest
  | SimRequest
  | Contents
  | Description
  | Mode
  | Problem
  | Index
  | IndexEntry
  | Hints
  | Replay
  | Scene
  | HealthBar
  | Piece
  | Ground
  | Reported
  | SheetPreview
  | ColumnPreview
  | Simulation
  | OutcomeSummary
  | MetricSummary
  | Possibility
  | CharacterSummary
  | ActionSummary
  | EncounterSummary
  | MapSummary
  | TeamPlaces
  | PlaceSummary
  | Turn
  | Prompt
  | Choice
  | Hand
  | HeldCard;
/**
 * A change under a key of the top level. As for the loader, a value that is no list is a list of one.
 */
export type Edit =
  | {
      set: {
        key: string;
        entry: unknown;
      };
    }
  | {
      push: {
        key: string;
        entry: unknown;
      };
    }
  | {
      amend: {
        key: string;
        at: number;
        entry: unknown;
      };
    }
  | {
      remove: {
        key: string;
        at: number;
      };
    }
  | {
      define: {
        key: string;
        name: string;
        entry: unknown;
      };
    };
/**
 * Which game a scenario is.
 */
export type Mode = "duel" | "battle" | "survival" | "brew";

/**
 * All that a game follows from: `side`, a team or a character, has made these choices.
 */
export interface Moves {
  side: string;
  seed: number;
  trial: number;
  choices: number[];
}
/**
 * The options of `odds`.
 */
export interface OddsRequest {
  /**
   * Give up beyond this many states; above the default, the other limits grow with it
   */
  max_states?: number;
  /**
   * Also give the chance of each value of this metric, and its percentiles (repeatable)
   */
  distribution?: string[];
}
/**
 * The options of `roll`.
 */
export interface RollRequest {
  /**
   * A formula without names. Quote one that has spaces or signs
   */
  formulas?: string[];
}
/**
 * The options of `run` and `play`.
 */
export interface RunRequest {
  /**
   * Replay this trial of `sim` with the same seed
   */
  trial?: number;
  /**
   * Take every draw from this text of numbers, in place of chance
   */
  rolls?: string | null;
  /**
   * The same seed gives the same result [default: drawn afresh, and shown]
   */
  seed?: number | null;
}
/**
 * The options of `sim`.
 */
export interface SimRequest {
  /**
   * How many runs; with --precision, the most [default: 100,000]
   */
  trials?: number | null;
  /**
   * Go on until every outcome's 95% interval is within this much of its share
   */
  precision?: number | null;
  /**
   * Also give the chance of each value of this metric, and its percentiles (repeatable)
   */
  distribution?: string[];
  /**
   * The same seed gives the same result [default: drawn afresh, and shown]
   */
  seed?: number | null;
}
/**
 * What a text says, as far as it can be read.
 */
export interface Contents {
  is_toml: boolean;
  /**
   * Those of the top level, in lower case.
   */
  keys: {
    [k: string]: unknown;
  };
}
/**
 * What the page shows of a scenario before any run.
 */
export interface Description {
  /**
   * A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  title: string;
  mode: Mode;
  /**
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  players: string[];
  /**
   * Every way in which a run can end, and those of them in which a team wins.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  outcomes: string[];
  /**
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  sides: string[];
  warnings: Problem[];
  index: Index;
}
/**
 * An error or a warning.
 */
export interface Problem {
  /**
   * All of it, as the command line prints it.
   */
  text: string;
  message: string;
  help: string | null;
  is_warning: boolean;
  file: string | null;
  line: number | null;
  column: number | null;
  /**
   * Where in the file it starts and ends.
   *
   * @minItems 2
   * @maxItems 2
   */
  bytes: [number, number] | null;
}
/**
 * Everything that a file or a command can name, from `Loader::index`.
 */
export interface Index {
  /**
   * The built-in scenarios.
   */
  scenarios: IndexEntry[];
  /**
   * The classes.
   */
  classes: IndexEntry[];
  /**
   * The items.
   */
  items: IndexEntry[];
  /**
   * The ingredients.
   */
  ingredients: IndexEntry[];
  /**
   * The definitions of each other section that has any, such as `status` and `action`.
   */
  sections: {
    [k: string]: IndexEntry[];
  };
  /**
   * The keys of classes, characters and items.
   */
  components: IndexEntry[];
}
/**
 * One name in an `Index`.
 */
export interface IndexEntry {
  /**
   * What to call it in a file or a command.
   */
  name: string;
  /**
   * One line about it. For a definition without a `description`, that is its first keys.
   */
  description: string;
}
/**
 * What each option of a `Prompt` is worth, if the player does as well as can be from there on.
 */
export interface Hints {
  /**
   * By option, the team's chance to win, or the mean of its `[goal]` if it has one.
   */
  chances: number[];
  /**
   * Whether they are exact. Those of a game too large to solve are sampled with simple play after
   * each option, and serve only to compare the options.
   */
  is_exact: boolean;
  /**
   * Whether they are means of a goal, and so need not be between 0 and 1.
   */
  is_goal: boolean;
}
export interface Replay {
  scenes: Scene[];
  /**
   * The maps that they are on.
   */
  grounds: Ground[];
  /**
   * Whether the run goes on after them.
   */
  is_cut_short: boolean;
}
export interface Scene {
  text: string;
  /**
   * Everyone in the fight just before, unless they are as the last scene left them.
   */
  before: HealthBar[] | null;
  /**
   * Everyone in the fight afterwards.
   */
  fighters: HealthBar[];
  /**
   * The number of its map, if it has one, and who is on that.
   */
  ground: number | null;
  pieces: Piece[];
}
/**
 * A fighter, as an onlooker sees it.
 */
export interface HealthBar {
  /**
   * Its seat, which others of its kind may have before it and after it.
   */
  seat: number;
  /**
   * The number of the fight that it came for, or 0 for a character, who is there for the whole run.
   * With its seat and its name, this tells it from those others.
   */
  arrival: number;
  /**
   * Its name.
   */
  name: string;
  /**
   * Its team, if it has one.
   */
  team: string | null;
  /**
   * Its health, which is 0 or less if it is out.
   */
  health: number;
  /**
   * The most that it can heal to.
   */
  max_health: number;
  /**
   * Those of its stats that may change. One that it has only gained is left out while it is 0.
   */
  stats: {
    [k: string]: number;
  };
  /**
   * The stats with which it pays for its actions.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  funds: string[];
  /**
   * The stacks of each status that it has.
   */
  statuses: {
    [k: string]: number;
  };
}
/**
 * A fighter on a map.
 */
export interface Piece {
  /**
   * Its name.
   */
  name: string;
  /**
   * The number of its tile or zone.
   */
  place: number;
  /**
   * Whether it has health left.
   */
  standing: boolean;
  /**
   * Its name, short enough for a tile.
   */
  token: string;
}
/**
 * A map with nobody on it. Its places are numbered from 0, in reading order.
 */
export interface Ground {
  /**
   * A grid's rows, with a symbol for each tile: `.` is open, and `#` is a wall.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  rows?: string[];
  /**
   * Whether every second row is half a tile to the right.
   */
  hexes?: boolean;
  /**
   * Or else the name of each zone.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  zones?: string[];
}
/**
 * A result, as `--json` prints it and as `--html` draws it.
 */
export interface Reported {
  json: string;
  html: string;
}
/**
 * A sheet of a table, from `Loader::preview`.
 */
export interface SheetPreview {
  /**
   * Its name, if the file has several sheets.
   */
  sheet: string | null;
  /**
   * Those that have a heading of their own, from left to right.
   */
  columns: ColumnPreview[];
}
/**
 * A column of a `SheetPreview`.
 */
export interface ColumnPreview {
  /**
   * As the table has it.
   */
  heading: string;
  /**
   * Its cell in the first row.
   */
  example: string;
  /**
   * What it is likely to be in a class, such as `name`, `health` or `stats.ac`.
   */
  path: string | null;
}
/**
 * The result of `sim`. Intervals are 95% ones.
 */
export interface Simulation {
  /**
   * A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  title: string;
  mode: Mode;
  seed: number;
  trials: number;
  partial?: boolean;
  outcomes: OutcomeSummary[];
  metrics: {
    [k: string]: MetricSummary;
  };
  lengths: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^\d+$".
     */
    [k: string]: number;
  };
  characters: CharacterSummary[];
  encounters?: EncounterSummary[];
  maps?: MapSummary[];
}
/**
 * How often runs ended one way.
 */
export interface OutcomeSummary {
  /**
   * The outcome.
   */
  name: string;
  /**
   * Its share of the runs.
   */
  p: number;
  /**
   * The low end of Wilson's interval.
   */
  low: number;
  /**
   * The high end.
   */
  high: number;
  /**
   * How many runs ended so.
   */
  count: number;
  /**
   * The first trial that did, for `Luck::Trial` to replay.
   */
  example: number | null;
}
/**
 * A number that each run ends with.
 */
export interface MetricSummary {
  /**
   * Its mean.
   */
  mean: number;
  /**
   * The low end of the mean's interval. Where the metric never varied and its formula sets no
   * bounds, nothing can be said: both ends are then the mean.
   */
  low: number;
  /**
   * The high end.
   */
  high: number;
  /**
   * The least in any run.
   */
  min: number;
  /**
   * The most in any run.
   */
  max: number;
  /**
   * What reports call it, in place of its name.
   */
  label?: string | null;
  /**
   * Whether reports lead with it.
   */
  headline?: boolean;
  /**
   * Whether it holds or does not, so that its mean is a share of the runs.
   */
  condition?: boolean;
  /**
   * The condition that a run must meet to count. Where none does, the metric is not listed.
   */
  given?: string | null;
  percentiles?: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^\d+$".
     */
    [k: string]: number;
  } | null;
  /**
   * Every value that something can have, from the least up, and how likely each is.
   */
  distribution?: Possibility[] | null;
}
/**
 * One value of a `Distribution`.
 */
export interface Possibility {
  /**
   * The value.
   */
  value: number;
  /**
   * Its probability.
   */
  p: number;
}
/**
 * One character's work, in means per run.
 */
export interface CharacterSummary {
  /**
   * Its name.
   */
  name: string;
  /**
   * Its team, if the mode has teams.
   */
  team: string | null;
  /**
   * The share of runs that it ended standing. For a monster, the share of the times it was met.
   */
  survival: number;
  /**
   * The health that it took from others, overkill aside.
   */
  damage_dealt: number;
  /**
   * The damage that it did beyond its targets' health.
   */
  overkill: number;
  /**
   * The health that it lost, overkill aside.
   */
  damage_taken: number;
  /**
   * The health that it gave, to itself or to others.
   */
  healing: number;
  /**
   * Its attacks and actions, used or not, and the statuses that it applied, by name.
   */
  actions: ActionSummary[];
}
/**
 * What one attack, action or status did, in means per run.
 */
export interface ActionSummary {
  /**
   * Its name.
   */
  name: string;
  /**
   * The times that it was taken.
   */
  uses: number;
  /**
   * Its blows that landed.
   */
  hits: number;
  /**
   * The health that it took, overkill aside.
   */
  damage: number;
  /**
   * The health that it gave.
   */
  healing: number;
}
/**
 * How one encounter in a row went.
 */
export interface EncounterSummary {
  /**
   * Its title, if it has one.
   */
  title: string | null;
  /**
   * The share of all runs that got as far.
   */
  reached: number;
  /**
   * The share of all runs that won it.
   */
  cleared: number;
  /**
   * The share of the runs that got as far which ended there, or 0 if none got as far.
   */
  deadliness: number;
  /**
   * The party's mean total health after winning it, or 0 if it never did.
   */
  health: number;
  /**
   * The same after the `rest` that follows it, if it has one.
   */
  rested?: number | null;
}
/**
 * Where each team stood and fell on one map.
 */
export interface MapSummary {
  /**
   * A grid's rows, with a symbol for each tile: `.` is open, and `#` is a wall.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  rows?: string[];
  /**
   * Whether every second row is half a tile to the right.
   */
  hexes?: boolean;
  /**
   * Or else the name of each zone.
   *
   * Items: A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  zones?: string[];
  /**
   * If it is an encounter's own, the number of the first fight on it.
   */
  encounter?: number | null;
  /**
   * Each team that was ever on it.
   */
  teams: TeamPlaces[];
}
/**
 * Where one team stood and fell.
 */
export interface TeamPlaces {
  /**
   * Its name.
   */
  name: string;
  /**
   * Each place where it ever did, in reading order.
   */
  places: PlaceSummary[];
}
/**
 * What a team did at one place, in means per run.
 */
export interface PlaceSummary {
  /**
   * The number of the tile or zone, from 0 in reading order.
   */
  place: number;
  /**
   * The turns that its members ended there.
   */
  turns: number;
  /**
   * The times that they went out there.
   */
  falls: number;
}
/**
 * Where a game has come to: a decision, or else its outcome.
 */
export interface Turn {
  /**
   * The latest events in words.
   */
  lines: string[];
  /**
   * How many came before them.
   */
  first: number;
  fighters: HealthBar[];
  /**
   * The map, if there is one, and who is on it.
   */
  ground: Ground | null;
  pieces: Piece[];
  prompt: Prompt | null;
  /**
   * What each of its options costs: stats and their amounts.
   */
  costs: [string, string][][];
  /**
   * A name that a user wrote. It prints with control characters escaped, so that it cannot steer
   * a terminal; `as_str` and JSON have it as written.
   */
  outcome: string | null;
  /**
   * The outcome in which the player wins.
   */
  side: string;
}
/**
 * The decision that a `Game` is waiting for.
 */
export interface Prompt {
  /**
   * The seat of the fighter whose decision it is.
   */
  seat: number;
  /**
   * That fighter's name.
   */
  name: string;
  /**
   * What it can do. There is at least one.
   */
  options: Choice[];
  /**
   * Its cards, if it has a deck and the fight is not over.
   */
  hand?: Hand | null;
}
/**
 * One of the options at a `Prompt`. It prints in words, as "strike → Ogre 2".
 */
export interface Choice {
  /**
   * The name of the action or attack.
   */
  action: string;
  /**
   * The seat of its target, where that is the player's to choose.
   */
  target: number | null;
  /**
   * Where it moves to, as the game's `picture` numbers places.
   */
  place?: number | null;
  /**
   * The action in words, with its target unless it can only be the fighter itself.
   */
  text: string;
}
/**
 * A fighter's cards. It prints as "Hand: bash (2 energy), jab ×2. 3 energy, 5 in the pile, 0 discarded."
 */
export interface Hand {
  /**
   * Each kind that it holds.
   */
  cards: HeldCard[];
  /**
   * How much it has of each stat that those cost.
   */
  funds: {
    [k: string]: number;
  };
  /**
   * How many cards its pile has.
   */
  pile: number;
  /**
   * How many it has discarded since they last became the pile.
   */
  discards: number;
}
/**
 * One kind of card in a `Hand`.
 */
export interface HeldCard {
  /**
   * The name of its action.
   */
  name: string;
  /**
   * How many of it there are.
   */
  count: number;
  /**
   * What playing it costs of each stat: a number or a formula, as it is written.
   */
  cost: {
    /**
     * A name that a user wrote. It prints with control characters escaped, so that it cannot steer
     * a terminal; `as_str` and JSON have it as written.
     */
    [k: string]: string;
  };
}
