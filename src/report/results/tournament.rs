//! A tournament's winner, standings and title chances.

use crate::base::{fold, grouped};
use crate::report::document::{
    Axis, Bars, Colour, Document, Palette, Phrase, Position, Row, Rows, Section, Unit, short,
};
use crate::report::numbers::{counted, percent, percents, span};
use crate::report::phrases::{all_of, left_out};
use crate::report::{Context, Views, WriteCsv, csv};
use crate::tournament::{TitleChance, Tournament, TournamentFormat};

impl Views for Tournament {
    const CSV: Option<WriteCsv<Self>> = Some(csv::standings);

    fn document(&self, _: &Context) -> Document {
        let is_swiss = self.format == TournamentFormat::Swiss;
        let contest = if is_swiss { "swiss tournament" } else { self.format.name() };
        let title = format!("A {contest} of {}", counted(self.entrants as u64, "entrant"));
        let duels = counted(self.bouts, "duel");
        let mut document =
            Document::new("Tournament", &title, format!("{duels}, seed {}", self.seed));
        let which = match self.trials {
            Some(all @ 2..) => format!(", as the first of {} trials went", grouped(all)),
            _ => String::new(),
        };
        let (winner, victory) = victory(self, contest);
        document.print([winner, format!("{title}, in {duels}{which}").into()]);
        document.add(standings(self));

        if let Some((all @ [first, rest @ ..], trials)) = self.titles.as_deref().zip(self.trials) {
            document.method = format!("{}, seed {}", counted(trials, "trial"), self.seed);
            document.answer = favourite(first, rest);
            document.interval =
                Some(format!("{} for {}", span(first.low, first.high), short(&first.name)));
            document.explain([format!("The first trial: {victory}")]);

            document.add(titles(all, self.standings.len().max(1)));
            document.print([document.answer.clone()]);
        } else {
            document.answer = victory;
        }
        document.pause().say(caveats(self).map(Phrase::faint));
        document
    }
}

/// Who won, as a heading and as a sentence.
fn victory(result: &Tournament, contest: &str) -> (Phrase, String) {
    let Some(winner) = &result.winner else {
        let why =
            if result.entrants == 0 { "nobody entered" } else { "the last two fell together" };
        return (format!("No winner: {why}").into(), format!("There is no winner: {why}."));
    };
    let (name, health) = (&winner.name, winner.health);
    let class = winner.class.as_ref().map(|class| format!(" ({class})")).unwrap_or_default();
    let heading =
        Phrase::from("Winner: ") + Phrase::strong(name) + format!("{class}, with {health} health");

    let news =
        winner.class.iter().find(|class| !fold(name.as_str()).contains(&fold(class.as_str())));
    let class = news.map(|class| format!(" the {}", short(class))).unwrap_or_default();
    let how = match (result.format, result.standings.first()) {
        _ if result.entrants == 1 => " unopposed".into(),
        (TournamentFormat::Ladder | TournamentFormat::Knockout, _) => {
            format!(", with {health} health left")
        }
        (_, Some(first)) => format!(", with a score of {}", first.points),
        (_, None) => String::new(),
    };
    (heading, format!("{}{class} wins the {contest}{how}.", short(name)))
}

/// Whether the `first` of the title chances is clearly ahead of the `rest`.
fn favourite(first: &TitleChance, rest: &[TitleChance]) -> String {
    let level = rest.iter().take_while(|rival| rival.high >= first.low).count();
    if level == 0 {
        let (name, share) = (short(&first.name), percent(first.p, 1));
        return format!("{name} is the favourite, with {share} of the titles.");
    }
    let names = [first].into_iter().chain(&rest[..level]).map(|one| short(&one.name));
    format!("There is no clear favourite: {} are level.", all_of(names.collect()))
}

/// What a tournament's result owes to its pairings, and not to its entrants.
fn caveats(result: &Tournament) -> impl Iterator<Item = String> {
    let rematches = result.rematches.filter(|&count| count > 0).map(|count| {
        let were = if count == 1 { "was a rematch" } else { "were rematches" };
        format!("{} {were}, which no pairing could avoid.", counted(count, "duel"))
    });
    let order = result.order_matters.then(|| {
        let effect = match result.format {
            TournamentFormat::Ladder => "ranked entrants of equal health",
            TournamentFormat::RoundRobin => "broke a tie for first place",
            _ => "decided who met whom, and who struck first",
        };
        let remedy =
            if result.trials.is_some() { "leave out --keep-order" } else { "add --trials 1000" };
        format!("The roster's order {effect}. For fair chances, {remedy}.")
    });
    left_out(&result.left_out).into_iter().chain(rematches).chain(order)
}

fn titles(chances: &[TitleChance], places: usize) -> Section {
    let axis = Axis::round("chance of the title", Unit::Share, [0.0, chances[0].high]);
    let rows = Rows::first(places, "title holders who won most often", chances)
        .name("name", |one| &one.name)
        .value("title", |one| percent(one.p, 1))
        .interval(|one| Some(percents(one.low, one.high, 1)))
        .blocks(30, |one| one.p)
        .chart(Bars::on(axis), |one| Row::bar(Colour::Grey, one.p).within(one.low, one.high));
    Section::new("Title chances")
        .at(Position::First)
        .note("The bracket on each bar is its 95% interval. Those level at the top share a title.")
        .table(rows)
}

fn standings(result: &Tournament) -> Section {
    let all = &result.standings;
    // Else points would only repeat the wins.
    let has_points = all.iter().any(|one| one.points != f64::from(one.wins));
    let is_full = has_points || all.iter().any(|one| one.buchholz.is_some());
    let axis = if has_points { "points: 1 for a win or a bye, ½ for a draw" } else { "duels won" };
    let axis = Axis::round(axis, Unit::Count, all.iter().map(|one| one.points).chain([0.0]));
    let palette = Palette::new(all.iter().filter_map(|one| one.class.as_ref()));
    let rows = Rows::of((1..).zip(all))
        .number("#", |(rank, _)| grouped(*rank))
        .name("name", |(_, one)| &one.name)
        .name("class", |(_, one)| one.class.clone().unwrap_or_default())
        .value("wins", |(_, one)| grouped(one.wins.into()))
        .optional("draws", |(_, one)| is_full.then(|| grouped(one.draws.into())))
        .optional("points", |(_, one)| is_full.then(|| one.points.to_string()))
        .optional("opponents' points", |(_, one)| one.buchholz.map(|it| it.to_string()))
        .chart(Bars::on(axis), |(rank, one)| {
            let colour = one.class.as_ref().map_or(Colour::Grey, |class| palette.colour(class));
            let row = Row::bar(colour, one.points).named(format!("{rank}. {}", one.name));
            let [wins, draws] = [one.wins, one.draws].map(|count| grouped(count.into()));
            let (value, detail) = (one.points.to_string(), format!("{wins} won, {draws} drawn"));
            if has_points { Row { value, detail, ..row } } else { row }
        });
    let is_won_ladder = result.format == TournamentFormat::Ladder && result.winner.is_some();
    let ladder = "A ladder goes to the last one standing, who need not have won the most duels.";
    let swiss = "Equal points rank by the opponents’ points.";
    Section::new(if result.trials.is_some() { "Standings in the first trial" } else { "Standings" })
        .note_if(result.format == TournamentFormat::Swiss, swiss)
        .note_if(is_won_ladder, ladder)
        .showing(all.len().min(Bars::MOST), result.entrants, "best placed")
        .table(rows)
}
