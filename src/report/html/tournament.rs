//! A tournament's winner, standings and title chances.

use super::figures::{Axis, Bars, Colour, Row, Unit, short};
use super::outcomes::{Palette, share_row, telling_class};
use super::page::{Page, Section};
use crate::base::text::grouped;
use crate::report::numbers::{counted, span, value};
use crate::report::phrases::{caveats, contest, favourite, only_wins};
use crate::tournament::{TitleChance, Tournament, TournamentFormat};

/// `--top` decides how many are shown, up to this.
const MOST_PLACES: usize = 100;

pub(crate) fn tournament(result: &Tournament) -> Page {
    let format = contest(result.format);
    let title = format!("A {format} of {}", counted(result.entrants as u64, "entrant"));
    let victory = victory(result, format);
    let chances = result.titles.as_deref().zip(result.trials);
    let page = match chances {
        Some(([first, rest @ ..], trials)) => {
            let (name, interval) = (short(&first.name), span(first.low, first.high));
            Page::new("Tournament", title, favourite(first, rest, |name| short(name)))
                .interval(Some(format!("{interval} for {name}")))
                .remarks([format!("The first trial: {victory}")])
                .fact("trials", grouped(trials))
        }
        _ => Page::new("Tournament", title, victory),
    };
    let places = result.standings.len().clamp(1, MOST_PLACES);
    page.remarks(caveats(result))
        .fact("entrants", grouped(result.entrants as u64))
        .fact("duels", grouped(result.bouts))
        .fact("seed", result.seed)
        .sections(chances.and_then(|(chances, _)| titles(chances, places)))
        .sections(standings(result))
}

fn victory(result: &Tournament, format: &str) -> String {
    let Some(winner) = &result.winner else {
        let why =
            if result.entrants == 0 { "nobody entered" } else { "the last two fell together" };
        return format!("There is no winner: {why}.");
    };
    let class =
        telling_class(&winner.name, &winner.class).map(|class| format!(" the {}", short(class)));
    let how = match (result.format, result.standings.first()) {
        _ if result.entrants == 1 => " unopposed".into(),
        (TournamentFormat::Ladder | TournamentFormat::Knockout, _) => {
            format!(", with {} health left", winner.health)
        }
        (_, Some(first)) => format!(", with a score of {}", first.points),
        (_, None) => String::new(),
    };
    format!("{}{} wins the {format}{how}.", short(&winner.name), class.unwrap_or_default())
}

fn titles(chances: &[TitleChance], places: usize) -> Option<Section> {
    let axis = Axis::round("chance of the title", Unit::Share, [0.0, chances.first()?.high]);
    let row = |one: &TitleChance| share_row(&one.name, [one.p, one.low, one.high], Colour::Grey);
    let section = Section::new("Title chances")
        .note("The bracket on each bar is its 95% interval. Those level at the top share a title.")
        .showing(places, chances.len(), "title holders who won most often");
    Some(section.figure(Bars::new(axis, chances.iter().take(places).map(row))))
}

fn standings(result: &Tournament) -> Option<Section> {
    let shown = &result.standings[..result.standings.len().min(MOST_PLACES)];
    let most = shown.iter().map(|one| one.points).reduce(f64::max)?;
    let only_wins = only_wins(shown);
    let palette = Palette::new(shown.iter().filter_map(|one| one.class.as_ref()));
    let rows = (1..).zip(shown).map(|(rank, one): (u32, _)| {
        let colour = one.class.as_ref().map_or(Colour::Grey, |class| palette.colour(class));
        let points =
            if one.points.fract() == 0.0 { value(one.points) } else { one.points.to_string() };
        let record =
            format!("{} won, {} drawn", grouped(one.wins.into()), grouped(one.draws.into()));
        let row = Row::new(format!("{rank}. {}", one.name), points, colour);
        let row = row.aside(telling_class(&one.name, &one.class)).bar(one.points);
        if only_wins { row } else { row.detail(record) }
    });
    let axis = if only_wins { "duels won" } else { "points: 1 for a win or a bye, ½ for a draw" };
    let heading =
        if result.trials.is_some() { "Standings in the first trial" } else { "Standings" };
    let section = Section::new(heading)
        .note_if(
            result.format == TournamentFormat::Swiss,
            "Equal points rank by the opponents’ points.",
        )
        .note_if(
            result.format == TournamentFormat::Ladder && result.winner.is_some(),
            "A ladder goes to the last one standing, who need not have won the most duels.",
        )
        .showing(shown.len(), result.entrants, "best placed");
    Some(section.figure(Bars::new(Axis::round(axis, Unit::Count, [0.0, most]), rows)))
}
