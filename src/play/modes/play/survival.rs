//! Survival at a prompt.

use super::Console;
use crate::base::{Plain, Result, fold};
use crate::engine::{Answer, Policy};
use crate::narration::LoggedEvent;
use crate::play::modes::survival::{Encountered, Fate, PLAYER};
use crate::play::modes::{Luck, Runner};

const COMMANDS: &str = "Battle commands: i=inspect, a=attack, d=defend, h=help:";

const HELP: &str = "\
a, attack   strike the monster
d, defend   halve the blows that you take until your next turn
i, inspect  see the monster's health; this takes your turn
h, help     show this list
q, quit     stop, and see the roll call";

/// A player may go on past `encounter_limit`. It still ends a run of fights that are each over
/// before the player has a say, which nobody could otherwise stop.
pub(super) fn play(
    runner: &mut Runner,
    encounter_limit: u32,
    luck: &Luck,
    console: &mut Console,
) -> Result<()> {
    runner.arena.bout().members[PLAYER.index()].policy = Policy::Played;
    runner.begin();
    let mut last_played = 0;
    loop {
        let mut tell = |event: LoggedEvent| {
            console.tell(&event)?;
            event.get::<Encountered>().map_or(Ok(()), |_| console.say(COMMANDS))
        };
        runner.fight(&mut tell)?;
        let bout = runner.arena.bout();
        if bout.decision().is_some() {
            last_played = bout.position.clock.encounter;
            let Some(order) = ask(runner, console)? else { break };
            let bout = runner.arena.bout();
            let chosen = bout
                .decision()
                .and_then(|(_, moves)| moves.iter().position(|one| one.action == order));
            bout.answer(chosen.map_or(Answer::Habit, Answer::Move));
            continue;
        }
        if bout.position.clock.encounter - last_played >= encounter_limit {
            bout.members[PLAYER.index()].policy = Policy::List;
        }
        if runner.tell(luck, &mut tell)?.is_some() {
            return Ok(());
        }
    }
    runner.call_roll(Fate::Quit);
    runner.arena.bout().take_events().into_iter().try_for_each(|event| console.tell(event))
}

/// The player's next order, or `None` if they have had enough.
fn ask(runner: &mut Runner, console: &mut Console) -> Result<Option<&'static str>> {
    let health = runner.arena.bout().members[PLAYER.index()].health.current();
    while let Some(answer) = console.ask(format_args!("[ {health:>#6} HP ] > "))? {
        match &*fold(&answer) {
            "a" | "attack" => return Ok(Some("attack")),
            "d" | "defend" => return Ok(Some("defend")),
            "i" | "inspect" => return Ok(Some("inspect")),
            "q" | "quit" => break,
            "h" | "help" | "?" => console.say(HELP)?,
            "" => console.say("Type a, d, i, h or q.")?,
            _ => console.say(format_args!(
                "`{}` is not a command. Type a, d, i, h or q.",
                Plain(&answer)
            ))?,
        }
    }
    Ok(None)
}
