//! A simulation: who wins, how long it takes, and who does the work.

use crate::analysis::{CharacterSummary, EncounterSummary, Simulation};
use crate::base::{grouped, ranked};
use crate::dice::Distribution;
use crate::report::bands::even_bands;
use crate::report::document::{
    Axis, Bars, Colour, Document, Figure, Medium, Phrase, Plot, Point, Position, Row, Rows,
    Section, Unit, short,
};
use crate::report::footfall::footfall;
use crate::report::histogram::{Scale, chances};
use crate::report::numbers::{counted, figure, percent, span, value};
use crate::report::phrases::givens;
use crate::report::runs::{MOST_ROWS, Runs, listed, palette, run_noun};
use crate::report::{Context, Views};
use crate::scenario::Mode;

impl Views for Simulation {
    fn document(&self, context: &Context) -> Document {
        let partial = if self.partial { " (partial: interrupted)" } else { "" };
        let method = format!("{}, seed {}{partial}", counted(self.trials, "trial"), self.seed);
        let mut document = Document::new("Simulation", &self.title, method).headed();
        let cut_short = "This result is partial: it was interrupted before all its trials had run.";
        document.explain(self.partial.then_some(cut_short));

        let metrics = listed(&self.metrics, &self.captions).into_iter();
        let runs = Runs {
            mode: self.mode,
            // A run of encounters is more than one battle.
            noun: if self.encounters.is_empty() { run_noun(self.mode) } else { "run" },
            is_exact: false,
            outcomes: self.outcomes.iter().map(|it| (&it.name, [it.p, it.low, it.high])).collect(),
            metrics: metrics.map(|(metric, it)| (metric, [it.mean, it.low, it.high])).collect(),
        };
        open(self, &runs, &mut document);
        document.add(encounters(&self.encounters));
        document.add(means(self));
        document.say(givens(&self.captions, |name| self.metrics.contains_key(name), ""));
        runs.spreads(&mut document, &self.distributions, &self.captions);
        document.add(lengths(self, runs.noun));
        document.add(damage(self, runs.noun));
        footfall(self, runs.noun).for_each(|section| document.add(section));

        let replay = context.replay.as_deref().unwrap_or("tiltyard run SCENARIO");
        let examples = ranked(&self.outcomes, |one| one.p).into_iter().filter_map(|one| {
            let command = format!("  {replay} --seed {} --trial {}  ", self.seed, one.example?);
            Some(Phrase::from(command) + Phrase::faint(format_args!("# {}", one.name)))
        });
        document.print(["To read a run that ends each way:"]);
        document.print(examples.take(MOST_ROWS));
        document
    }
}

fn open(result: &Simulation, runs: &Runs, document: &mut Document) {
    if let ([_, .., last], [won, ..]) = (&result.encounters[..], &result.outcomes[..]) {
        let (share, count) = (percent(last.cleared, 1), grouped(result.encounters.len() as u64));
        let ending = format!("{share} of runs clear all {count} encounters.");
        runs.open(document, ending, Some(span(won.low, won.high)));
        return document.explain(hardest(&result.encounters));
    }
    let [top, rest @ ..] = &ranked(&result.outcomes, |one| one.p)[..] else {
        return runs.open(document, "No trial was finished.".into(), None);
    };
    let kills = result.metric("kills").ok().filter(|_| result.mode == Mode::Survival);
    let kills = kills.map(|kills| format!(", after {} kills on average", value(kills.mean)));
    let ending = format!("{}{}.", runs.how_often(&top.name, top.p), kills.unwrap_or_default());
    runs.open(document, ending, Some(span(top.low, top.high)));
    // The commonest outcome may not be the likeliest.
    if let Some(rival) = rest.first().filter(|rival| rival.high >= top.low && !runs.is_practice()) {
        let (name, share) = (short(&rival.name), percent(rival.p, 1));
        document.explain([format!("It is too close to call against {name}, at {share}.")]);
    }
}

fn lost(encounter: &EncounterSummary) -> f64 {
    encounter.reached - encounter.cleared
}

fn hardest(encounters: &[EncounterSummary]) -> Option<String> {
    let numbered = encounters.iter().enumerate().rev();
    let (index, worst) = numbered.max_by(|a, b| lost(a.1).total_cmp(&lost(b.1)))?;
    let title = worst.title.as_ref().map(|title| format!(" ({})", short(title)));
    (lost(worst) > 0.0).then(|| {
        let (title, share) = (title.unwrap_or_default(), percent(lost(worst), 1));
        let there = match worst.reached < 1.0 {
            true => format!(", and {} of those that reach it", percent(worst.deadliness, 1)),
            false => String::new(),
        };
        format!("Encounter {}{title} stops the most: {share} of all runs{there}.", index + 1)
    })
}

fn encounters(encounters: &[EncounterSummary]) -> Section {
    let numbered = || (1_u32..).map(f64::from).zip(encounters);
    let across = Axis::tight("encounter", Unit::Count, [0.5, encounters.len() as f64 + 0.5]);

    let cleared: Vec<_> = numbered().map(|(at, one)| Point::exact(at, one.cleared)).collect();
    let losses = numbered().map(|(at, one)| {
        ((at - 0.3, at + 0.3), lost(one), format!("{} end here", percent(lost(one), 1)))
    });
    let progress = Plot::new(across.clone(), Axis::shares("share of all runs"))
        .curve("cleared it", Colour::BLUE, &cleared)
        .columns("ended there", Colour::ORANGE, losses);

    let won = numbered().filter(|(_, one)| one.cleared > 0.0);
    let health: Vec<_> = won.clone().map(|(at, one)| Point::exact(at, one.health)).collect();
    let rested: Vec<_> = won.filter_map(|(at, one)| Some(Point::exact(at, one.rested?))).collect();
    let heights = health.iter().chain(&rested).map(|point| point.y).chain([0.0]);
    let wear = Plot::new(across, Axis::round("party’s health after a win", Unit::Number, heights));
    let rests = !rested.is_empty();
    let wear = if rests {
        wear.curve("before resting", Colour::BLUE, &health).curve("after", Colour::ORANGE, &rested)
    } else {
        wear.curve("mean total", Colour::BLUE, &health)
    };

    let rows = Rows::first(100, "first", numbered())
        .name("encounter", |(at, one)| format!("{at}. {}", one.title.clone().unwrap_or_default()))
        .number("reached", |(_, one)| percent(one.reached, 1))
        .number("ends here", |(_, one)| percent(lost(one), 1))
        .optional("of those there", |(_, one)| {
            (one.reached > 0.0).then(|| percent(one.deadliness, 1))
        })
        .optional("health after", |(_, one)| (one.cleared > 0.0).then(|| figure(one.health)))
        .optional("after rest", |(_, one)| one.rested.filter(|_| one.cleared > 0.0).map(figure))
        .number("cleared", |(_, one)| percent(one.cleared, 1))
        .blocks(14, |(_, one)| one.cleared);
    let section = Section::new("The difficulty curve");
    if encounters.len() <= 1 && !rests {
        return section.table(rows.only(Medium::Terminal));
    }
    section
        .note("Where runs end, and how worn the party is when it goes on.")
        .figures(encounters.iter().any(|one| lost(one) > 0.0).then_some(Figure::Plot(progress)))
        .figures((!health.is_empty()).then_some(Figure::Plot(wear)))
        .table(rows)
}

fn means(result: &Simulation) -> Section {
    let end = |is_share, end| if is_share { String::new() } else { value(end) };
    let rows = Rows::of(listed(&result.metrics, &result.captions))
        .name("metric", |(metric, _)| metric.label())
        .number("mean", |(metric, one)| metric.show(one.mean))
        .interval(|(metric, one)| Some(metric.sampled_between(one.low, one.high)))
        .number("min", |(metric, one)| end(metric.is_share(), one.min))
        .number("max", |(metric, one)| end(metric.is_share(), one.max));
    Section::new("Metrics").at(Position::Last).table(rows)
}

fn lengths(result: &Simulation, noun: &str) -> Section {
    let unit = if result.mode == Mode::Survival { "kill" } else { "round" };
    let (section, units) = (Section::new(format!("How long {noun}s last")), format!("{unit}s"));
    let ends = result.lengths.keys().min().zip(result.lengths.keys().max());
    let Some((&least, &most)) = ends.filter(|_| !result.distributions.contains_key(&*units)) else {
        return section;
    };
    if least == most {
        return section.finding(format!("Every one lasted {}.", counted(most, unit)));
    }
    let up_to = |top: f64| {
        let share = |(&length, &runs)| (top.min(length as f64), runs as f64 / result.trials as f64);
        Distribution::new(result.lengths.iter().map(share))
    };
    let all = up_to(f64::MAX);
    let top = all.percentile(99.9);
    let section = section
        .note(format!("From {} to {}.", grouped(least), counted(most, unit)))
        .note_if(top < most as f64, "The last column takes in the few that went on longer.");
    let drawn = [&up_to(top)];
    Scale::new(&units, &drawn)
        .draw(section, &format!("share of {noun}s"), &drawn, &[""])
        .table(chances([&units, "runs"], &all, even_bands(&all, top, 8), 1).only(Medium::Terminal))
}

fn damage(result: &Simulation, noun: &str) -> Section {
    // The characters as they are listed, or if not all will fit, the heaviest hitters first.
    let is_crowd = result.characters.len() > MOST_ROWS;
    let cast = ranked(&result.characters, |one| if is_crowd { one.damage_dealt } else { 0.0 });
    let most = cast.iter().map(|one| one.damage_dealt).fold(0.0, f64::max);
    // With nothing but melee, actions would only repeat the characters.
    let by_action = cast.iter().flat_map(|one| &one.actions).any(|action| action.name != "melee");

    let deeds = cast.iter().filter(|_| by_action).flat_map(|one| {
        let names = [one.name.as_str()].into_iter().chain(std::iter::repeat(""));
        names.zip(&one.actions)
    });
    let shown = |mean: f64| (mean > 0.0).then(|| figure(mean));
    let actions = Rows::first(2 * MOST_ROWS, "first", deeds)
        .name("per run", |(name, _)| *name)
        .name("action", |(_, it)| &it.name)
        .optional("uses", |(_, it)| {
            shown(it.uses).or((it.damage + it.healing == 0.0).then(|| "0".into()))
        })
        .optional("hits", |(_, it)| shown(it.hits))
        .optional("damage", |(_, it)| shown(it.damage))
        .optional("healing", |(_, it)| shown(it.healing))
        .folded("Every action");

    let fates = Rows::first(MOST_ROWS, "heaviest hitters", cast)
        .name("per run", |one| &one.name)
        .number("standing", |one| percent(one.survival, 1))
        .number("taken", |one| figure(one.damage_taken))
        .number("healing", |one| figure(one.healing))
        .number("overkill", |one| figure(one.overkill))
        .value("dealt", |one| figure(one.damage_dealt))
        .scaled_blocks(16, |one| one.damage_dealt)
        .folded("Who is standing at the end, damage taken and healing");
    let section = Section::new("Who deals the damage").note("Overkill is left out.");
    if most == 0.0 && !result.characters.is_empty() {
        return section.table(fates).table(actions).finding("Nobody dealt any.");
    }
    let palette = palette(result.outcomes.iter().map(|one| &one.name));
    let row = |one: &&CharacterSummary| {
        let team = one.team.as_ref().filter(|_| result.mode != Mode::Survival).unwrap_or(&one.name);
        let row = Row::bar(palette.colour(team), one.damage_dealt).aside(team);
        if by_action { split_by_action(Row { pieces: Vec::new(), ..row }, one) } else { row }
    };
    let axis = Axis::round(format!("mean damage dealt in a {noun}"), Unit::Number, [0.0, most]);
    section.table(fates.ranked_chart(Bars::on(axis), |one| one.damage_dealt, row)).table(actions)
}

/// The greatest first, and those for which no shade is left as one.
fn split_by_action(row: Row, character: &CharacterSummary) -> Row {
    let mut actions = ranked(&character.actions, |action| action.damage);
    actions.retain(|action| action.damage > 0.0);
    let named = if actions.len() > Row::SHADES { Row::SHADES - 1 } else { actions.len() };
    let (named, rest) = actions.split_at(named);
    let others = rest.iter().map(|action| action.damage).reduce(|sum, more| sum + more);
    let others = others.map(|damage| (counted(rest.len() as u64, "other"), damage));
    let pieces = named.iter().map(|action| (short(&action.name), action.damage)).chain(others);
    pieces.fold(row, |row, (name, damage)| row.piece(damage, format!("{name} {}", figure(damage))))
}
