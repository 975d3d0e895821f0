// Playing a fight. A game is only its trial and the choices so far, so any worker can take the next
// turn, and undoing is forgetting a choice.

import { button, element, find } from "../dom";
import { Latest, type Pool, problemsOf } from "../engine/pool";
import type { Source } from "../engine/source";
import type { Choice, Description, HealthBar, Hints, Moves, Turn } from "../engine/types";
import { percent } from "../format";
import { Board } from "./board";
import { drawHand, priceOf } from "./hand";
import { logLine, Stage } from "./stage";

const MOST_SIDES = 100;

/** The second click of a double click, or a key that is held down, would land on the next turn. */
function ignoreRepeats(place: HTMLElement): void {
  const ignoreIf = (isRepeat: boolean, event: Event) => {
    if (!isRepeat) return;
    event.preventDefault();
    event.stopPropagation();
  };
  place.addEventListener("click", (it) => ignoreIf(it.detail > 0 && it.detail % 2 === 0, it), true);
  place.addEventListener("keydown", (it) => ignoreIf(it.repeat && it.key !== "Tab", it), true);
}

export class Play {
  private readonly turns = new Latest();
  /** Hints outlive their turn, since stopping them would lose what they have solved. */
  private readonly solving = new Latest();
  private hinting: Promise<unknown> = Promise.resolve();
  private readonly stage = new Stage(find("play-stage"));
  private readonly board = new Board(find("play-board"));
  private readonly side = find<HTMLSelectElement>("play-side");
  private readonly wantsHints = find<HTMLInputElement>("play-hints");
  private version: { source: Source; signal: AbortSignal } | undefined;
  private game: Moves = { side: "", seed: 0, trial: 0, choices: [] };
  /** The game at each decision up to the one that is showing, so that what is new can stand out. */
  private readonly history: { told: number; fighters: HealthBar[] }[] = [];

  constructor(private readonly pool: Pool) {
    this.side.onchange = () => this.change({ side: this.side.value, choices: [] });
    this.wantsHints.onchange = () => {
      this.cancel();
      void this.change({});
    };
    find("play-undo").onclick = () => this.change({ choices: this.game.choices.slice(0, -1) });
    find("play-again").onclick = () => this.change({ trial: this.game.trial + 1, choices: [] });
    for (const place of [find("play-options"), find("play-board")]) ignoreRepeats(place);
  }

  /** A new version of the scenario starts the fight again. */
  show(source: Source, { mode, players }: Description, seed: number): void {
    if (source === this.version?.source) return;
    this.version = { source, signal: this.solving.restart() };
    const isPlayable = mode === "duel" || mode === "battle";
    find("play-none").hidden = isPlayable;
    find("play").classList.toggle("behind", isPlayable);
    const sides = players.slice(0, MOST_SIDES);
    this.side.replaceChildren(...sides.map((value) => element("option", { value }, value)));
    if (sides.includes(this.game.side)) this.side.value = this.game.side;
    if (isPlayable) void this.change({ side: this.side.value, seed, choices: [] });
  }

  /** Stops the work in hand, hints and all. */
  cancel(): void {
    this.turns.restart();
    if (this.version) this.version.signal = this.solving.restart();
  }

  clear(): void {
    this.cancel();
    this.version = undefined;
    this.game = { side: "", seed: 0, trial: 0, choices: [] };
    this.side.replaceChildren();
    find("play-none").hidden = true;
    this.erase();
  }

  private erase(): void {
    this.stage.show([]);
    this.board.show({ ground: null, pieces: [], fighters: [] });
    for (const part of ["hand", "prompt", "options", "note", "log", "problems"]) {
      find(`play-${part}`).replaceChildren();
    }
    find<HTMLButtonElement>("play-undo").disabled = true;
    find("play").classList.remove("behind");
  }

  private async change(change: Partial<Moves>): Promise<void> {
    if (!this.version) return;
    const [signal, version] = [this.turns.restart(), this.version];
    const game = { ...this.game, ...change };
    this.game = game;
    let isDrawn = false;
    try {
      const turn = await this.pool.call(signal, "play", version.source, game);
      this.draw(game, turn);
      isDrawn = true;
      if (!this.wantsHints.checked || !turn.prompt) return;
      find("play-note").textContent = "Working out the hints… You can move meanwhile.";
      await this.hinting;
      signal.throwIfAborted();
      const hints = this.pool.call(version.signal, "hints", version.source, game);
      this.hinting = hints.catch(() => {});
      const found = await hints;
      signal.throwIfAborted();
      this.drawHints(found);
    } catch (error) {
      const [problem] = problemsOf(error);
      if (!problem || signal.aborted) return;
      // What is showing is then another game.
      if (!isDrawn && game.choices.length === 0) this.erase();
      find("play-note").textContent = "";
      find("play-problems").replaceChildren(element("pre", { className: "error" }, problem.text));
    }
  }

  private draw({ choices }: Moves, turn: Turn): void {
    const { fighters, prompt, costs, outcome, side } = turn;
    find("play").classList.remove("behind");
    this.history.splice(choices.length, Infinity, {
      told: turn.first + turn.lines.length,
      fighters,
    });
    this.stage.load(this.history.map((decision) => decision.fighters));
    this.stage.show(fighters, this.history.at(-2)?.fighters, prompt?.name);
    drawHand(find("play-hand"), prompt);
    this.drawLog(turn);

    const take = (at: number) => () => this.change({ choices: [...choices, at] });
    const moves = (prompt?.options ?? []).flatMap(({ place, text }, option) =>
      typeof place === "number" ? [{ option, place, text, take: take(option) }] : [],
    );

    const option = ({ action, target, place, text }: Choice, at: number) => {
      const name = text !== action && fighters.find(({ seat }) => seat === target)?.name;
      const price = priceOf(costs[at] ?? []);
      const label = element(
        "span",
        {},
        element("b", {}, action),
        name && element("small", {}, name),
        price && element("small", { className: "price" }, price),
      );
      return Object.assign(button("option", take(at), label), {
        hidden: typeof place === "number",
      });
    };
    const menu = find("play-options");
    const hadFocus = [menu, find("play-board")].some((it) => it.contains(document.activeElement));
    this.board.show(turn, prompt?.name, moves);
    menu.replaceChildren(...(prompt?.options.map(option) ?? []));
    if (hadFocus)
      (menu.querySelector("button") ?? find("play-again")).focus({ preventScroll: true });

    const ending = outcome === side ? "You win!" : `You did not win. The outcome is “${outcome}”.`;
    const question = (name: string) =>
      moves.length > 0 ? `Where will ${name} go? Choose on the map.` : `What will ${name} do?`;
    find("play-prompt").textContent = prompt ? question(prompt.name) : ending;
    find("play-note").textContent = "";
    find("play-problems").replaceChildren();
    find<HTMLButtonElement>("play-undo").disabled = choices.length === 0;
  }

  private drawLog({ lines, first }: Turn): void {
    const entries = lines.map(logLine);
    const old = Math.max(0, (this.history.at(-2)?.told ?? 0) - first);
    for (const entry of entries.slice(0, old)) entry.classList.add("earlier");
    const log = find("play-log");
    log.replaceChildren(...entries.filter((entry) => entry.textContent));
    log.scrollTop = log.scrollHeight;
  }

  private drawHints({ chances, is_exact, is_goal }: Hints): void {
    const texts = chances.map((chance) => {
      if (is_goal) return chance.toFixed(2);
      return is_exact ? percent(chance) : (100 * chance).toFixed(0);
    });
    const best = texts[chances.indexOf(Math.max(...chances))];
    const differ = texts.some((text) => text !== best);
    texts.forEach((text, at) => {
      const option = find("play-options").children[at];
      option?.append(element("span", { className: "hint" }, text));
      option?.classList.toggle("best", differ && text === best);
      this.board.hint(at, text, differ && text === best);
    });
    const worth = is_goal ? "the mean of your goal" : "your chance of winning";
    find("play-note").textContent = is_exact
      ? `Each hint is ${worth}, exactly, with best play from then on.`
      : "Each hint is a rough rating, from simple play after that option. Higher is better.";
  }
}
