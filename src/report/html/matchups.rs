//! Who is too strong, and against whom.

use super::figures::{Axis, Bars, Colour, Heat, Scale, Side, Table, clip, short};
use super::outcomes::{Palette, ranked, share_row, telling_class};
use super::page::{Page, Section};
use super::survey::{Series, Survey, described};
use super::sweep::MOST_LISTED;
use crate::analysis::Measure;
use crate::report::numbers::{percent, wanted};
use crate::text::grouped;
use crate::tournament::{EntrantShare, MatchupPoint, MatchupSweep, Matchups};

pub(crate) fn matchups(result: &Matchups, title: &str) -> Page {
    let ranked = ranked(&result.entrants, |one| one.p);
    let answer = match ranked[..] {
        [best, .., worst] if best.p == worst.p => "Every entrant takes an equal share.".into(),
        [best, next, ..] if next.high >= best.low => format!(
            "{} and {} lead, with {} and {} of their duels.",
            short(&best.name),
            short(&next.name),
            percent(best.p, 1),
            percent(next.p, 1)
        ),
        [best, ..] => {
            format!(
                "{} is the strongest, with {} of its duels.",
                short(&best.name),
                percent(best.p, 1)
            )
        }
        [] => "Nobody entered.".into(),
    };
    let weakest = ranked
        .last()
        .filter(|worst| worst.p < ranked[0].p)
        .map(|worst| format!("{} comes last, with {}.", short(&worst.name), percent(worst.p, 1)));
    let first = format!("Whoever strikes first takes {}.", percent(result.first_strike, 1));
    let outside = result.entrants.iter().filter(|one| one.outside).count();
    let verdict = result.between.map(|between| match outside {
        0 => format!("No share is clearly outside {}.", range(between)),
        1 => format!("1 share is clearly outside {}.", range(between)),
        _ => format!("{} shares are clearly outside {}.", grouped(outside as u64), range(between)),
    });
    let page = Page::new("Matchups", title, answer)
        .remarks(weakest.into_iter().chain([first]).chain(verdict));
    let page = if result.between.is_some() { page.verdict(result.passed) } else { page };
    page.fact("entrants", grouped(result.entrants.len() as u64))
        .method("duels a pair, each way", Some(result.trials), Some(result.seed))
        .sections([shares(result, &ranked), matrix(result)])
}

fn range(between: [f64; 2]) -> String {
    between.map(|end| wanted(Measure::Outcome, end)).join(" to ")
}

fn shares(result: &Matchups, ranked: &[&EntrantShare]) -> Section {
    let rows = ranked.iter().take(Heat::MOST).map(|one| {
        let colour = if one.outside { Colour::ORANGE } else { Colour::BLUE };
        let row = share_row(&one.name, [one.p, one.low, one.high], colour);
        row.aside(telling_class(&one.name, &one.class))
    });
    let bars = Bars::new(Axis::shares("share of all its duels"), rows).rule(0.5);
    Section::new("Against the whole field")
        .note("A duel without a winner counts as half. Brackets are 95% intervals.")
        .note_if(result.between.is_some(), "Orange bars end clearly outside the grey band.")
        .showing(Heat::MOST, ranked.len(), "strongest")
        .figure(bars.band(result.between.map(Into::into)))
}

fn matrix(result: &Matchups) -> Section {
    let mut order: Vec<usize> = (0..result.entrants.len()).collect();
    order.sort_by(|&a, &b| result.entrants[b].p.total_cmp(&result.entrants[a].p));
    // A phone shows only the start of a long name, and then its rank tells it apart.
    let long = result.entrants.iter().any(|one| one.name.as_str().chars().count() > 12);
    let name = |(rank, &at): (u32, &usize)| match &result.entrants[at].name {
        name if long => format!("{rank}. {name}"),
        name => name.to_string(),
    };
    let names: Vec<_> = (1..).zip(&order).map(name).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let map = Heat::new(
        Scale::diverging(Axis::shares("the row’s share against the column")),
        ["entrant", "opponent"].map(|label| Side { label, names: &names }),
        |row, column| result.pair(order[row], order[column]).map(|pair| pair.p),
        |share| percent(share, 0),
    );
    let pairs = (0..order.len()).flat_map(|a| (a + 1..order.len()).map(move |b| (a, b)));
    let seatings = pairs.filter_map(|(a, b)| result.pair(order[a], order[b])).map(|pair| {
        let shares = [pair.p, pair.first, pair.second].map(|share| percent(share, 1));
        [[&pair.a, &pair.b].map(|name| clip(name.as_str(), 25)).join(" against ")]
            .into_iter()
            .chain(shares)
    });
    let seatings = Table::new(
        ["pair", "share", "striking first", "striking second"],
        seatings.take(MOST_LISTED),
    );
    let listed = order.len() * order.len().saturating_sub(1) / 2 <= MOST_LISTED;
    Section::new("Who beats whom")
        .note("The strongest come first. Blue is a win for the row, and orange a loss.")
        .showing(Heat::MOST, order.len(), "ones at even steps down the ranking")
        .figure(map)
        .figures(listed.then(|| seatings.folded("What striking first is worth to each")))
}

pub(crate) fn matchup_sweep(result: &MatchupSweep, title: &str) -> Page {
    let extremes = |point: &MatchupPoint| {
        let shares = || point.matchups.entrants.iter().map(|one| one.p);
        [shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)]
    };
    let spread = |point: &&MatchupPoint| extremes(point)[1] - extremes(point)[0];
    let evenest = result.points.iter().min_by(|a, b| spread(a).total_cmp(&spread(b)));
    let answer = evenest.map(|point| {
        let [least, most] = extremes(point).map(|share| percent(share, 1));
        let at = described(&point.values);
        format!("The field is most even at {at}, with shares from {least} to {most}.")
    });
    let between = evenest.and_then(|point| point.matchups.between);
    let failed = result.points.iter().filter(|point| !point.matchups.passed).count() as u64;
    let points = grouped(result.points.len() as u64);
    let verdict = between.map(|between| {
        let (failed, range) = (grouped(failed), range(between));
        format!("At {failed} of {points} points, some share is clearly outside {range}.")
    });

    // Names may repeat, and a varied `count` changes who enters.
    let field = evenest.map_or(&[][..], |point| &point.matchups.entrants);
    let palette = Palette::new(field.iter().map(|one| &one.name));
    let series = field.iter().enumerate().take(Colour::COUNT).map(|(at, entrant)| {
        let is_namesake = |one: &&EntrantShare| one.name == entrant.name;
        let earlier = field[..at].iter().filter(is_namesake).count();
        let reading = |point: &MatchupPoint| {
            let one = point.matchups.entrants.iter().filter(is_namesake).nth(earlier)?;
            Some([one.p, one.low, one.high])
        };
        Series {
            name: entrant.name.clone(),
            kind: Measure::Outcome,
            colour: palette.colour(&entrant.name),
            readings: result.points.iter().map(reading).collect(),
        }
    });
    let section = Section::new("Each entrant’s share of its duels").showing(
        Colour::COUNT,
        field.len(),
        "first entrants",
    );
    let survey = Survey::new(result.points.iter().map(|point| &point.values));
    let series: Vec<_> = series.collect();
    let shares = survey.draw(section, &series, between.map(Into::into), Colour::COUNT);

    let rows = result.points.iter().take(MOST_LISTED).map(|point| {
        let shares = extremes(point).into_iter().chain([point.matchups.first_strike]);
        point.values.values().map(ToString::to_string).chain(shares.map(|it| percent(it, 1)))
    });
    let paths = evenest.into_iter().flat_map(|point| point.values.keys().map(|it| it.as_str()));
    let listing = Section::new("Point by point")
        .showing(MOST_LISTED, result.points.len(), "first")
        .figure(Table::new(paths.chain(["weakest", "strongest", "first striker"]), rows));

    let page = Page::new("Matchups", title, answer.unwrap_or_default()).remarks(verdict);
    let page = if between.is_some() { page.verdict(result.passed) } else { page };
    page.fact("points", points)
        .method("duels a pair, each way", Some(result.trials), Some(result.seed))
        .sections([shares, listing])
}
