//! A tournament's winner and standings.

use super::layout::{Table, bar, bold, dim};
use crate::base::text::grouped;
use crate::report::numbers::{counted, percent};
use crate::report::phrases::{caveats, contest, favourite, only_wins};
use crate::tournament::{TitleChance, Tournament};

pub(crate) fn tournament(result: &Tournament) -> String {
    let winner = match &result.winner {
        Some(winner) => {
            let class =
                winner.class.as_ref().map(|class| format!(" ({class})")).unwrap_or_default();
            format!("Winner: {}{class}, with {} health", bold(&winner.name), winner.health)
        }
        None if result.entrants == 0 => "No winner: nobody entered".into(),
        None => "No winner: the last two fell together".into(),
    };
    let (entrants, duels) =
        (counted(result.entrants as u64, "entrant"), counted(result.bouts, "duel"));
    let which = result.trials.map_or("", |_| ", as the first trial went");
    let heading =
        format!("{winner}\nA {} of {entrants}, in {duels}{which}\n", contest(result.format));
    let titles = result
        .titles
        .as_deref()
        .zip(result.trials)
        .map(|(chances, trials)| titles(chances, trials, result.standings.len()));
    let sections = [Some(heading), standings(result), titles].into_iter().flatten();
    let caveats = caveats(result).map(|caveat| format!("{}\n", dim(caveat)));
    sections.chain(caveats).collect::<Vec<_>>().join("\n")
}

fn standings(result: &Tournament) -> Option<String> {
    let has_opposition = result.standings.iter().any(|one| one.buchholz.is_some());
    let columns = if has_opposition {
        7
    } else if only_wins(&result.standings) {
        4
    } else {
        6
    };
    let headings = [">#", "name", "class", ">wins", ">draws", ">points", ">opponents' points"];
    let mut table = Table::new(&headings[..columns]);
    for (rank, one) in (1..).zip(&result.standings) {
        let (class, [wins, draws]) = (
            one.class.clone().unwrap_or_default(),
            [one.wins, one.draws].map(|count| grouped(count.into())),
        );
        table.row(
            [
                grouped(rank),
                one.name.to_string(),
                class.to_string(),
                wins,
                draws,
                one.points.to_string(),
                one.buchholz.unwrap_or_default().to_string(),
            ]
            .into_iter()
            .take(columns),
        );
    }
    (!result.standings.is_empty()).then(|| table.to_string())
}

fn titles(chances: &[TitleChance], trials: u64, top: usize) -> String {
    let mut table = Table::new(&["name", ">title", ">95% interval", ""]).at_most(top.max(1));
    for one in chances {
        let interval = format!("{} to {}", percent(one.low, 1), percent(one.high, 1));
        table.row([one.name.to_string(), percent(one.p, 1), interval, bar(one.p, 30)]);
    }
    let verdict = chances
        .split_first()
        .map(|(first, rest)| format!("\n{}\n", favourite(first, rest, ToString::to_string)));
    let verdict = verdict.unwrap_or_default();
    format!("Chances over {}:\n{table}{verdict}", counted(trials, "trial"))
}
