//! Who is too strong, and against whom.

use super::figures::{Axis, Bars, Colour, Heat, Row, Scale, Side, Table, clip, short};
use super::outcomes::{Palette, ends, share_row, telling_class};
use super::page::{Page, Section};
use super::survey::{Series, Survey};
use super::sweep::MOST_LISTED;
use super::words::{described, path_words, setting_words};
use crate::analysis::Measure;
use crate::base::ranking::{ranked, sorted_by_key};
use crate::base::text::{Name, grouped};
use crate::report::matchups::{self as shared, Nouns};
use crate::report::numbers::{percent, span, wanted};
use crate::report::phrases::left_out;
use crate::tournament::{EntrantShare, MatchupPoint, MatchupSweep, Matchups};

/// The most teams that are shown, of all those of a size.
const MOST_TEAMS: usize = 12;

/// `top` is how many of the ranking to show, if not as many as usual.
pub(crate) fn matchups(result: &Matchups, title: &str, top: Option<usize>) -> Page {
    let ranked = ranked(&result.entrants, |one| one.p);
    let Nouns { side, fight, first } = Nouns::of(result);
    let answer = match ranked[..] {
        [best, .., worst] if best.p == worst.p => format!("Every {side} takes an equal share."),
        [best, next, ..] if next.high >= best.low => format!(
            "{} and {} are level at the top, with {} and {} of their {fight}s.",
            short(&best.name),
            short(&next.name),
            percent(best.p, 1),
            percent(next.p, 1)
        ),
        [best, ..] => {
            format!(
                "{} is the strongest, with {} of its {fight}s.",
                short(&best.name),
                percent(best.p, 1)
            )
        }
        [] => "Nobody entered.".into(),
    };
    let interval = ranked
        .first()
        .map(|best| format!("{} for {}", span(best.low, best.high), short(&best.name)));
    let weakest = ranked
        .last()
        .filter(|worst| ranked.iter().rev().nth(1).is_some_and(|next| worst.high < next.low))
        .filter(|_| !shared::is_sampled(result))
        .map(|worst| format!("{} comes last, with {}.", short(&worst.name), percent(worst.p, 1)));
    let first = format!("The {first} takes {}.", percent(result.first_strike, 1));
    let outside = result.outside().count();
    let whose = if shared::weighs_members(result) { "member" } else { side };
    let verdict = result.between.map(|between| match outside {
        0 => format!("No share is clearly outside {}.", range(between)),
        1 => format!("1 {whose} is clearly outside {}.", range(between)),
        _ => {
            format!("{} {whose}s are clearly outside {}.", grouped(outside as u64), range(between))
        }
    });
    let page = Page::new("Matchups", title, answer).interval(interval).remarks(
        weakest
            .into_iter()
            .chain(shared::answer(result, |name| short(name)))
            .chain([first])
            .chain(verdict)
            .chain(left_out(&result.left_out)),
    );
    let page = if result.between.is_some() { page.verdict(result.passed) } else { page };
    let page = match &result.teams {
        Some(teams) => (page.fact("teams", grouped(teams.count)))
            .fact("battles in all", grouped(teams.battles)),
        None => page.fact("entrants", grouped(result.entrants.len() as u64)),
    };
    page.method(&format!("{fight}s a pair, each way"), Some(result.trials), Some(result.seed))
        .sections([shares(result, &ranked, top), members(result), mix(result), matrix(result)])
}

fn range(between: [f64; 2]) -> String {
    between.map(|end| wanted(Measure::Outcome, end)).join(" to ")
}

fn shares(result: &Matchups, ranked: &[&EntrantShare], top: Option<usize>) -> Section {
    let (fight, of_all_teams) = (Nouns::of(result).fight, shared::weighs_members(result));
    let usual = if of_all_teams { MOST_TEAMS } else { Heat::MOST };
    let most = top.unwrap_or(usual).min(ranked.len()).min(100);
    let rows = (1..).zip(ranked).take(most).map(|(rank, one): (u32, _)| {
        let row = share_row(&one.name, [one.p, one.low, one.high], colour(one.outside));
        if of_all_teams {
            return row.aside(Some(format!("#{rank}")));
        } else if one.members.is_empty() {
            return row.aside(telling_class(&one.name, &one.class));
        }
        row.aside(Some(one.members.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")))
    });
    let bars = Bars::new(Axis::shares(format!("share of all its {fight}s")), rows).rule(0.5);
    let between = result.between.filter(|_| !of_all_teams);
    let all = result.teams.as_ref().map_or(ranked.len(), |teams| teams.count as usize);
    let found =
        if shared::is_sampled(result) { "strongest that a search found" } else { "strongest" };
    Section::new(if of_all_teams { "The best teams" } else { "Against the whole field" })
        .note(format!("A {fight} without a winner counts as half. Brackets are 95% intervals."))
        .note_if(between.is_some(), OUTSIDE)
        .showing(most, all, found)
        .figure(bars.band(between.map(Into::into)))
}

const OUTSIDE: &str = "Orange bars end clearly outside the grey band.";

fn colour(outside: bool) -> Colour {
    if outside { Colour::ORANGE } else { Colour::BLUE }
}

fn members(result: &Matchups) -> Section {
    let rows = ranked(&result.members, |one| one.p).into_iter().take(Heat::MOST).map(|one| {
        let row = share_row(&one.name, [one.p, one.low, one.high], colour(one.outside));
        row.aside(Some(format!("adds {}", shared::points(one.adds))))
    });
    let between = result.between.filter(|_| shared::weighs_members(result));
    let bars = Bars::new(Axis::shares("mean share of the teams that have it"), rows).rule(0.5);
    Section::new("What each member adds")
        .note("What a member adds is the gap between the teams that have it and those that do not.")
        .note_if(between.is_some(), OUTSIDE)
        .showing(Heat::MOST, result.members.len(), "strongest")
        .figures(shared::members_tell(result).then(|| bars.band(between.map(Into::into))))
}

/// One answer needs no chart: the page has opened with it.
fn mix(result: &Matchups) -> Section {
    let mix = shared::mix(result);
    let rows = (mix.iter().take(Heat::MOST))
        .map(|one| Row::new(&one.name, percent(one.weight, 1), Colour::BLUE).bar(one.weight));
    Section::new("The mix that cannot be exploited")
        .note("Choose at random with these weights, and no opponent’s choice takes more than half.")
        .note_if(shared::is_sampled(result), "It is worked out among the contenders.")
        .showing(Heat::MOST, mix.len(), "heaviest")
        .figures((mix.len() > 1).then(|| Bars::new(Axis::shares("how often to choose it"), rows)))
}

fn matrix(result: &Matchups) -> Section {
    let mut order = ranked(0..result.entrants.len(), |&at| result.entrants[at].p);
    let of_all_teams = shared::weighs_members(result);
    if of_all_teams {
        order.truncate(MOST_TEAMS);
    }
    // A phone shows only the start of a long name, and then its rank tells it apart.
    let long = result.entrants.iter().any(|one| one.name.as_str().chars().count() > 12);
    let name = |(rank, &at): (u32, &usize)| match &result.entrants[at].name {
        _ if of_all_teams => format!("#{rank}"),
        name if long => format!("{rank}. {name}"),
        name => name.to_string(),
    };
    let names: Vec<_> = (1..).zip(&order).map(name).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let map = Heat::new(
        Scale::diverging(Axis::shares("the row’s share against the column")),
        [Nouns::of(result).side, "opponent"].map(|label| Side { label, names: &names }),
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
    let listed = order.len() * order.len().saturating_sub(1) / 2 <= MOST_LISTED && !of_all_teams;
    Section::new("Who beats whom")
        .note("The strongest come first. Blue is a win for the row, and orange a loss.")
        .note_if(of_all_teams, "These are the best teams, numbered as above.")
        .showing(Heat::MOST, order.len(), "ones at even steps down the ranking")
        .figure(map)
        .figures(listed.then(|| seatings.folded("What striking first is worth to each")))
}

pub(crate) fn matchup_sweep(result: &MatchupSweep, title: &str) -> Page {
    let extremes = |point: &MatchupPoint| {
        let shares = || shared::weighed(&point.matchups).into_iter().map(|(_, [p, ..])| p);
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
    let field = evenest.map(|point| shared::weighed(&point.matchups)).unwrap_or_default();
    let places: Vec<_> = (0..field.len()).collect();
    let drawn = ends(&ranked(&places, |&&at| field[at].1[0]), Colour::COUNT);
    let drawn = sorted_by_key(drawn.into_iter().flatten(), |&&at| at);
    let palette = Palette::new(drawn.iter().map(|&&at| field[at].0));
    let series = drawn.into_iter().map(|&at| {
        let name = field[at].0;
        let earlier = field[..at].iter().filter(|one| one.0 == name).count();
        let reading = |point: &MatchupPoint| {
            let namesakes =
                shared::weighed(&point.matchups).into_iter().filter(|one| one.0 == name);
            namesakes.map(|(_, share)| share).nth(earlier)
        };
        Series {
            name: name.clone(),
            kind: Measure::Outcome,
            colour: palette.colour(name),
            readings: result.points.iter().map(reading).collect(),
        }
    });
    let Nouns { side, fight, first } = Nouns::of(&result.points[0].matchups);
    let heading = match shared::weighs_members(&result.points[0].matchups) {
        true => "The mean share of each member’s teams".into(),
        false => format!("Each {side}’s share of its {fight}s"),
    };
    let section =
        Section::new(heading).showing(Colour::COUNT, field.len(), "strongest and the weakest");
    let survey = Survey::new(result.points.iter().map(|point| &point.values));
    let series: Vec<_> = series.collect();
    let shares = survey.draw(section, &series, between.map(Into::into), Colour::COUNT);

    let is_long = result.points.len() > MOST_LISTED;
    let listed = ranked(&result.points, |point| if is_long { -spread(point) } else { 0.0 });
    let rows = listed.into_iter().take(MOST_LISTED).map(|point| {
        let shares = extremes(point).into_iter().chain([point.matchups.first_strike]);
        point.values.values().map(setting_words).chain(shares.map(|it| percent(it, 1)))
    });
    let paths = evenest.into_iter().flat_map(|point| point.values.keys().map(path_words));
    let listing = Section::new("Point by point")
        .showing(MOST_LISTED, result.points.len(), "most even")
        .figure(Table::new(paths.chain(["weakest", "strongest", first].map(String::from)), rows));

    let ends = ranked(&field, |one| one.1[0]);
    let interval = ends.last().zip(ends.first()).map(|ends| {
        <[_; 2]>::from(ends).map(|(_, [_, low, high])| span(*low, *high)).join(", and ")
    });
    let absent = evenest.and_then(|point| left_out(&point.matchups.left_out));
    let page = Page::new("Matchups", title, answer.unwrap_or_default()).interval(interval);
    let page = page.remarks(verdict.into_iter().chain(absent));
    let page = if between.is_some() { page.verdict(result.passed) } else { page };
    page.fact("points", points)
        .method(&format!("{fight}s a pair, each way"), Some(result.trials), Some(result.seed))
        .sections([shares, listing])
}
