//! Brewing at a prompt.

use super::Console;
use crate::base::Result;
use crate::engine::Fight;
use crate::play::modes::Runner;
use crate::rules::cauldron::{Cauldron, Ingredient, Pot};

pub(super) fn play(
    runner: &mut Runner,
    cauldron: &Cauldron,
    ingredients: &[Ingredient],
    console: &mut Console,
) -> Result<()> {
    let book = &runner.scenario.ruleset.rulebook;
    let listed: Vec<_> = (1..)
        .zip(ingredients)
        .map(|(number, one)| format!("({number}) {}", book.label(one.name)))
        .collect();
    console.say(format_args!("Choose three ingredients:\n{}", listed.join(", ")))?;

    let mut pot = Pot::default();
    let mut stage = |console: &mut Console, stage: &mut dyn FnMut(&mut Fight)| {
        stage(runner.arena.fight());
        runner.arena.bout().take_events().into_iter().try_for_each(|event| console.tell(event))?;
        runner.check()
    };
    while pot.ingredients < Pot::INGREDIENTS {
        let Some(numbers) =
            ask(console, &format!("Ingredient {}", pot.ingredients + 1), ingredients.len(), true)?
        else {
            return Ok(());
        };
        for number in numbers.into_iter().take(Pot::INGREDIENTS + 1 - pot.ingredients) {
            stage(console, &mut |fight| pot.add(&ingredients[number - 1], fight))?;
        }
    }
    if !pot.is_overfull() {
        console.say("")?;
        let Some(stirs) = ask(console, "Stirs", Pot::MOST_TIMES as usize, false)? else {
            return Ok(());
        };
        stage(console, &mut |fight| cauldron.stir(&mut pot, stirs[0] as u64, fight))?;
        console.say("\nBe careful, it may explode!")?;
        let Some(heat) = ask(console, "Heat", Pot::MOST_TIMES as usize, false)? else {
            return Ok(());
        };
        stage(console, &mut |fight| cauldron.heat(&mut pot, heat[0] as u64, fight))?;
    }
    stage(console, &mut |fight| _ = cauldron.finish(&pot, fight))
}

/// At least one number from 1 to `most`, or `None` once the input has ended.
fn ask(
    console: &mut Console,
    what: &str,
    most: usize,
    several: bool,
) -> Result<Option<Vec<usize>>> {
    while let Some(answer) = console.ask(format_args!("{what} (1-{most}): "))? {
        let words =
            answer.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        let numbers: Option<Vec<usize>> = words
            .map(|word| word.parse().ok().filter(|number| (1..=most).contains(number)))
            .collect();
        match numbers {
            Some(numbers) if numbers.len() == 1 || several && numbers.len() > 1 => {
                return Ok(Some(numbers));
            }
            _ => console.say(format_args!("Please enter a number from 1 to {most}."))?,
        }
    }
    Ok(None)
}
