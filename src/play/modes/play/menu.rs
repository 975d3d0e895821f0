//! A game at a prompt, with a numbered menu at each decision.

use foldhash::HashMap;

use super::places::{self, Tiles};
use super::{Console, Contestant, Game, Hints, Prompt};
use crate::base::{Name, Result, fold, same_choice};
use crate::narration::Picture;

impl Game<'_> {
    /// Plays on at a prompt, until the run ends, the player quits or the input ends.
    ///
    /// ```
    /// use tiltyard::{Console, Scenario};
    ///
    /// let (battle, mut screen) = (Scenario::open("heroes-v-ogres")?, Vec::new());
    /// battle.game("heroes", 1)?.play(Console::new(&b"2\nq\n"[..], &mut screen))?;
    /// assert!(String::from_utf8_lossy(&screen).contains("2. melee → Ogre 2"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn play(&mut self, mut console: Console) -> Result<()> {
        let played = self.converse(&mut console);
        console.output.flush()?;
        played
    }

    fn converse(&mut self, console: &mut Console) -> Result<()> {
        let (mut told, mut chosen, mut board) = (0, Ok(()), Board::default());
        loop {
            // What led up to a fault is told before the fault is.
            let mut events = self.events()[told..].iter().filter(|event| {
                // The map is about to be drawn as it now is.
                self.prompt().is_none() || event.get::<Picture>().is_none()
            });
            events.try_for_each(|event| console.tell(event))?;
            told = self.events().len();
            chosen?;
            let Some(prompt) = self.prompt().cloned() else { return Ok(()) };
            let mut tiles = Tiles::default();
            if let Some(picture) = self.picture() {
                tiles = Tiles::of(&prompt, &picture);
                console.say(format_args!("\n{}", tiles.drawn(&prompt, &picture)))?;
            }
            board.show(&self.fighters(), console)?;
            prompt.hand.iter().try_for_each(|hand| console.say(hand))?;
            // Hints may take a while, and the player can read meanwhile.
            console.output.flush()?;
            let hints = console.hints.then(|| self.hints()).transpose()?;
            show_menu(&prompt, &tiles, hints.as_ref(), console)?;
            let Some(option) = ask(&prompt, console)? else { return Ok(()) };
            chosen = self.choose(option);
        }
    }
}

fn show_menu(
    prompt: &Prompt,
    tiles: &Tiles,
    hints: Option<&Hints>,
    console: &mut Console,
) -> Result<()> {
    let caption = hints.map(|hints| match (hints.is_exact, hints.is_goal) {
        (true, true) => " (the mean of your goal)",
        (true, false) => " (your chance to win)",
        (false, _) => " (rough ratings, from simple play after each)",
    });
    console.say(format_args!("{} can{}:", prompt.name, caption.unwrap_or_default()))?;
    let listed = tiles.listed(prompt, hints);
    let digits = listed.iter().max().map_or(0, |last| (last + 1).to_string().len());
    let width = widest(prompt.options.iter().map(|option| &option.text));
    for (at, option) in listed.into_iter().map(|at| (at, &prompt.options[at])) {
        let line = match hints.map(|hints| (hints, hints.chances[at])) {
            None => option.to_string(),
            Some((Hints { is_goal: true, .. }, mean)) => format!("{option:<width$}  {mean:>7.2}"),
            Some((hints, chance)) => {
                let (decimals, unit) = if hints.is_exact { (2, "%") } else { (0, "") };
                format!("{option:<width$}  {:>6.decimals$}{unit}", 100.0 * chance)
            }
        };
        console.say(format_args!("  {:>digits$}. {line}", at + 1))?;
    }
    tiles.line().map_or(Ok(()), |line| console.say(format_args!("  {line}")))
}

/// How many characters a column of names is padded to.
fn widest<'n>(names: impl Iterator<Item = &'n Name>) -> usize {
    names.map(|name| name.as_str().chars().count()).max().unwrap_or(0).min(40)
}

/// The table of fighters above a menu. Most stats never change, and would only crowd it.
#[derive(Default)]
struct Board {
    /// By seat and stat, the value that it was first seen with, until it has had another.
    steady: HashMap<(usize, Name), Option<f64>>,
}

impl Board {
    fn show(&mut self, fighters: &[Contestant], console: &mut Console) -> Result<()> {
        let standing = || fighters.iter().filter(|one| one.state.health.get() > 0.0);
        let width = widest(standing().map(|one| &one.state.name));
        console.say("")?;
        for Contestant { seat, state, max_health, statuses, .. } in standing() {
            let stats =
                state.stats.iter().filter(|(name, value)| self.has_changed(*seat, name, **value));
            let stats = stats.map(|(name, value)| format!("{name} {}", rounded(*value)));
            let statuses = statuses.iter().map(|(name, &stacks)| {
                if stacks == 1.0 { name.to_string() } else { format!("{name} ×{stacks}") }
            });
            let health = format!("{}/{max_health} health", state.health);
            let facts: Vec<_> = [health].into_iter().chain(stats).chain(statuses).collect();
            console.say(format_args!("  {:<width$}  {}", state.name, facts.join(", ")))?;
        }
        Ok(())
    }

    fn has_changed(&mut self, seat: usize, stat: &Name, value: f64) -> bool {
        let first = self.steady.entry((seat, stat.clone())).or_insert(Some(value));
        first.take_if(|first| *first != value);
        first.is_none()
    }
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// The option that the player names by its number or its action, or `None` if they have had enough.
fn ask(prompt: &Prompt, console: &mut Console) -> Result<Option<usize>> {
    let count = prompt.options.len();
    let numbers = if count == 1 { "1".into() } else { format!("1-{count}") };
    while let Some(answer) = console.ask(format_args!("Choice ({numbers}, q): "))? {
        let is_named = |at: &usize| {
            let option = &prompt.options[*at];
            same_choice(option.action.as_str(), &answer) || places::is_named(option, &answer)
        };
        let named: Vec<_> = (0..count).filter(is_named).collect();
        match (answer.parse::<usize>(), &named[..]) {
            (Ok(number), _) if (1..=count).contains(&number) => return Ok(Some(number - 1)),
            (_, &[only]) => return Ok(Some(only)),
            _ if matches!(&*fold(&answer), "q" | "quit") => break,
            _ => console
                .say(format_args!("Please enter a number from 1 to {count}, or q to quit."))?,
        }
    }
    Ok(None)
}
