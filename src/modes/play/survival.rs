//! Survival at a prompt.

use super::Console;
use crate::engine::{LoggedEvent, Order, Progress};
use crate::error::Result;
use crate::modes::survival::{Encountered, Fate, PLAYER};
use crate::modes::{Luck, Runner};
use crate::text::{Plain, fold};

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
    runner.engine.bout(0).pilot = Some((PLAYER, None));
    runner.begin(0);
    let mut last_played = 0;
    loop {
        let mut tell = |event: LoggedEvent| {
            console.tell(&event)?;
            event.get::<Encountered>().map_or(Ok(()), |_| console.say(COMMANDS))
        };
        runner.fight(&mut tell)?;
        let bout = runner.engine.bout(0);
        if bout.progress == Progress::Waiting {
            last_played = bout.position.encounter;
            let Some(order) = ask(runner, console)? else { break };
            let bout = runner.engine.bout(0);
            (bout.pilot, bout.progress) = (Some((PLAYER, Some(order))), Progress::Open);
            continue;
        }
        if bout.position.encounter - last_played >= encounter_limit {
            bout.pilot = None;
        }
        if runner.tell(luck, &mut tell)?.is_some() {
            return Ok(());
        }
    }
    runner.call_roll(0, Fate::Quit);
    runner.engine.bout(0).take_events().into_iter().try_for_each(|event| console.tell(event))
}

/// The player's next order, or `None` if they have had enough.
fn ask(runner: &mut Runner, console: &mut Console) -> Result<Option<Order>> {
    let health = runner.engine.health(&runner.casts[0][PLAYER.index()]).current();
    while let Some(answer) = console.ask(format_args!("[ {health:>#6} HP ] > "))? {
        match &*fold(&answer) {
            "a" | "attack" => return Ok(Some(Order::Attack)),
            "d" | "defend" => return Ok(Some(Order::Defend)),
            "i" | "inspect" => return Ok(Some(Order::Inspect)),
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
