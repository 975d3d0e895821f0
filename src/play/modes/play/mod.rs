//! The games at a prompt.

mod battle;
mod brew;
mod environment;
mod game;
mod hand;
mod menu;
mod places;
mod survival;
mod view;

use std::fmt::Display;
use std::io::{BufRead, Read, Write};

pub use self::environment::{Environment, Score};
pub use self::game::Game;
pub use self::hand::{Hand, HeldCard};
pub use self::view::{Choice, Contestant, Hints, Prompt};
use super::{Audience, Luck, Runner};
use crate::base::{Diagnostic, Plain, Result};
use crate::engine::Capability;
use crate::scenario::{Plan, Scenario};

/// Where a played game reads its answers and writes its text.
pub struct Console<'io> {
    input: Box<dyn BufRead + 'io>,
    output: Box<dyn Write + 'io>,
    echo: bool,
    hints: bool,
}

impl<'io> Console<'io> {
    /// The most bytes in one answer.
    const LINE: u64 = 1 << 20;

    /// A console that repeats each answer after its prompt, so that the output reads like a typed game.
    pub fn new(input: impl BufRead + 'io, output: impl Write + 'io) -> Self {
        Self { input: Box::new(input), output: Box::new(output), echo: true, hints: false }
    }

    /// Whether answers are repeated. A terminal shows what is typed by itself.
    pub fn echo(self, echo: bool) -> Self {
        Self { echo, ..self }
    }

    /// Whether a [`Game`]'s menu has what each option is worth beside it.
    pub fn hints(self, hints: bool) -> Self {
        Self { hints, ..self }
    }

    fn say(&mut self, line: impl Display) -> Result<()> {
        Ok(writeln!(self.output, "{line}")?)
    }

    fn tell(&mut self, event: impl Display) -> Result<()> {
        Ok(write!(self.output, "{event}")?)
    }

    /// An answer without the space around it, or `None` once the input has ended.
    fn ask(&mut self, prompt: impl Display) -> Result<Option<String>> {
        self.tell(prompt)?;
        self.output.flush()?;
        let mut line = Vec::new();
        match (&mut self.input).take(Self::LINE).read_until(b'\n', &mut line)? as u64 {
            0 => return self.say("").map(|()| None),
            Self::LINE => {
                return Err(Diagnostic::error("an answer is longer than the limit of 1 MiB")
                    .hint("give one answer a line")
                    .into());
            }
            _ => {}
        }
        let line = encoding_rs::UTF_8.decode(&line).0;
        if self.echo {
            self.say(Plain(&line.trim_end_matches(['\r', '\n']).replace('\t', " ")))?;
        }
        Ok(Some(line.trim().to_owned()))
    }
}

impl Scenario {
    /// Plays a survival, battle or brew scenario, until it ends or the input does. To play a
    /// side in a duel or a battle, see [`game`](Self::game).
    ///
    /// ```
    /// use tiltyard::{Console, Scenario};
    ///
    /// let mut screen = Vec::new();
    /// Scenario::open("survival")?.play(7, Console::new(&b"a\nq\n"[..], &mut screen))?;
    /// assert!(String::from_utf8_lossy(&screen).contains("[ 100.00 HP ] > a\nYou attack!"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn play(&self, luck: impl Into<Luck>, mut console: Console) -> Result<()> {
        let (luck, console) = (luck.into(), &mut console);
        // The scenario itself takes orders, since a planner must have the same rules as the game.
        let mut scenario = self.recast(|_| {});
        scenario.ruleset.enable(Capability::TAKE_ORDERS);
        scenario.ruleset.enable(Capability::DEFEND);
        let mut runner = Runner::new(&scenario, Audience::Reader)?;
        runner.arena.bout().restart(luck.dice());
        let played = match &self.plan {
            Plan::Survival { encounter_limit } => {
                survival::play(&mut runner, *encounter_limit, &luck, console)
            }
            Plan::Battle { recruits, .. } => battle::play(&mut runner, *recruits, &luck, console),
            Plan::Brew { cauldron, ingredients, .. } => {
                brew::play(&mut runner, cauldron, ingredients, console)
            }
            Plan::Duel { .. } => {
                let side = self.players().into_iter().next().unwrap_or_default();
                Err(Diagnostic::error("a duel is played as one of its characters")
                    .hint(format!(
                        "choose one, as in `--as {:?}`, or read it with `run`",
                        side.as_str()
                    ))
                    .into())
            }
        };
        console.output.flush()?;
        played?;
        Ok(runner.arena.bout().dice.finish()?)
    }
}
