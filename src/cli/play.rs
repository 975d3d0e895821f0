//! `tiltyard play`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::Changes;
use super::terminal::Terminal;
use super::{Status, output};
use crate::Rules;
use crate::base::Result;
use crate::play::modes::Console;
use crate::request::RunRequest;

/// Play a side in any duel or battle, or a survival or potion game, at a prompt
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard play party --as party\n  tiltyard play survival\n  tiltyard play heroes-v-ogres\n  tiltyard play potions"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// Make the decisions of this character or team, from a menu
    #[arg(long = "as", value_name = "NAME")]
    player: Option<String>,

    /// Put each option's chance to win beside it, if you play your best from there on
    #[arg(long, requires = "player")]
    hints: bool,

    #[command(flatten)]
    request: RunRequest,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let luck = self.request.luck(&mut Terminal::default())?;
        let input = std::io::stdin().lock();
        let piped = !input.is_terminal();
        let console = Console::new(input, output::stdout()).echo(piped).hints(self.hints);
        match &self.player {
            Some(player) => scenario.game(player, luck)?.play(console)?,
            None => scenario.play(luck, console)?,
        }
        Ok(Status::Done)
    }
}
