//! What `sim` and `odds` both say: how runs end, and what their metrics come to.

use super::bands::bands;
use super::document::{
    Axis, Bars, Document, Medium, Palette, Phrase, Position, Row, Rows, Section, short,
};
use super::histogram::{Scale, chances};
use super::numbers::{exact, percent, percents, settled};
use super::quantity::Quantity;
use crate::analysis::{Distributions, PERCENTILES};
use crate::base::{Name, ranked, sorted_by_key};
use crate::scenario::{Captions, Mode};

/// The most outcomes or characters that are listed.
pub(super) const MOST_ROWS: usize = 24;

/// Each share or mean comes with the ends of its interval, which for an exact one are the same.
pub(super) struct Runs<'r> {
    pub mode: Mode,
    /// What a run is called.
    pub noun: &'static str,
    pub is_exact: bool,
    pub outcomes: Vec<(&'r Name, [f64; 3])>,
    pub metrics: Vec<(Quantity<'r>, [f64; 3])>,
}

pub(super) fn run_noun(mode: Mode) -> &'static str {
    match mode {
        Mode::Duel => "duel",
        Mode::Battle => "battle",
        Mode::Survival => "run",
        Mode::Brew => "brew",
    }
}

/// Gives each outcome a colour, unless nobody wins it.
pub(super) fn palette<'n>(outcomes: impl Iterator<Item = &'n Name>) -> Palette<'n> {
    const UNWON: [&str; 4] = ["nobody", "stalemate", "exploded", "died"];
    Palette::new(outcomes.filter(|name| !UNWON.contains(&name.as_str())))
}

/// Each metric with its summary, the headlines first.
pub(super) fn listed<'r, M>(
    metrics: impl IntoIterator<Item = (&'r Name, &'r M)>,
    captions: &'r Captions,
) -> Vec<(Quantity<'r>, &'r M)> {
    let each = metrics.into_iter().map(|(name, one)| (Quantity::metric(name, captions), one));
    sorted_by_key(each, |(metric, _)| !metric.is_headline())
}

impl Runs<'_> {
    /// `69.0% of battles end in victory for heroes`. No verb has to agree with a name, since there is
    /// no telling whether it is plural.
    pub fn how_often(&self, outcome: &Name, share: f64) -> String {
        let ending = match (self.mode, outcome.as_str()) {
            (_, "stalemate") => "end in a stalemate".into(),
            (Mode::Brew, "exploded") => "explode".into(),
            (Mode::Brew, "failed") => "fail".into(),
            (Mode::Brew, _) => format!("come out {outcome}"),
            (Mode::Survival, "died") => "end in the player’s death".into(),
            (Mode::Survival, _) => "end with the player alive".into(),
            (_, "nobody") => "end with nobody standing".into(),
            _ => format!("end in victory for {}", short(outcome)),
        };
        let share =
            if settled(share) == 1.0 { "All".into() } else { format!("{} of", percent(share, 1)) };
        format!("{share} {}s {ending}", run_noun(self.mode))
    }

    /// Whether the outcomes are beside the point, as when a dummy is struck for one round: a metric
    /// is the headline, and no run is won.
    pub fn is_practice(&self) -> bool {
        self.metrics.iter().any(|(metric, _)| metric.is_headline())
            && self.outcomes.iter().all(|(name, [p, ..])| *p == 0.0 || **name == "stalemate")
    }

    /// Leads with the headlines, and then with the outcomes, which `ending` sums up within `interval`.
    pub fn open(&self, document: &mut Document, ending: String, interval: Option<String>) {
        let mut answers = Vec::new();
        document.pause();
        for (at, &(metric, all)) in self.metrics.iter().enumerate() {
            let (label, [mean, low, high]) = (metric.label(), all.map(|it| metric.rounded(it, 1)));
            if metric.is_headline() {
                let of = if let Some(given) = metric.condition() {
                    format!("where `{given}` holds")
                } else if metric.is_share() {
                    format!("of {}s", self.noun)
                } else {
                    "on average".into()
                };
                let headline = format!("{label}: {mean} {of}");
                document.print([Phrase::from("  ") + Phrase::strong(&headline)]);
                let interval = (low != high).then(|| format!("{low} to {high}"));
                answers.extend((at == 0).then_some((headline + ".", interval)));
            }
            if at < 3 || metric.is_headline() {
                let prefix = if metric.is_share() || label != metric.name { "" } else { "mean " };
                document.facts.push((short(format_args!("{prefix}{label}")), mean));
            }
        }
        if !self.is_practice() {
            answers.push((ending, interval));
            document.add(self.endings());
        }
        let mut answers = answers.into_iter();
        (document.answer, document.interval) = answers.next().unwrap_or_default();
        for (answer, interval) in answers {
            document.explain([answer]);
            document.explain(interval.map(|it| format!("Its 95% interval is {it}.")));
        }
    }

    fn endings(&self) -> Section {
        let (noun, palette) = (self.noun, palette(self.outcomes.iter().map(|(name, _)| *name)));
        let (heading, axis, decimals) = match self.is_exact {
            true => ("probability", "probability".into(), 7),
            false => ("share", format!("share of {noun}s"), 2),
        };
        // If all ended alike, a page's answer has said so.
        let is_sure = self.outcomes.iter().filter(|(_, [p, ..])| *p > 0.0).count() <= 1;
        let rows =
            Rows::first(MOST_ROWS, "likeliest", ranked(self.outcomes.clone(), |(_, [p, ..])| *p))
                .name("outcome", |(name, _)| *name)
                .value(heading, |&(_, [p, ..])| percent(settled(p), decimals))
                .interval(|&(_, [_, low, high])| (!self.is_exact).then(|| percents(low, high, 2)))
                .blocks(36, |&(_, [p, ..])| p)
                .chart(Bars::on(Axis::shares(axis)), |&(name, [p, low, high])| {
                    Row::bar(palette.colour(name), p).within(low, high)
                });
        Section::new(format!("How {noun}s end"))
            .note_if(!self.is_exact, "The bracket on each bar is its 95% interval.")
            .table(rows.only(is_sure.then_some(Medium::Terminal)))
    }

    /// The spread of each metric for which that was asked.
    pub fn spreads(&self, document: &mut Document, all: &Distributions, captions: &Captions) {
        let (noun, decimals) = (self.noun, if self.is_exact { 4 } else { 2 });
        for (name, spread) in all {
            let metric = Quantity::metric(name, captions);
            let (label, mention) = (metric.label().as_str(), metric.mention());
            let section =
                Section::new(format!("The spread of {}", short(&mention))).at(Position::First);
            let percentile = |at: u8| exact(spread.percentile(at.into()));
            let [low, middle, high] = [5, 50, 95].map(percentile);
            if spread.possibilities().len() == 1 {
                document.print([format!("  {mention} is {middle} in every run.")]);
                document.add(section.finding(format!("It is {middle} in every {noun}.")));
                continue;
            }
            let marks = Rows::of([label]).name("percentile", |label| *label).folded("Percentiles");
            let marks = PERCENTILES
                .iter()
                .fold(marks, |marks, &at| marks.number(format!("{at}%"), |_| percentile(at)));
            let section = section.note(format!(
                "The median is {middle}, and nine {noun}s in ten have {low} to {high}."
            ));
            let scale = Scale::new(&short(label), &[spread]);
            let section = scale.draw(section, &format!("share of {noun}s"), &[spread], &[""]);
            let listing =
                |most| chances([label, "share"], spread, bands(&[spread], most), decimals);
            let (brief, full) =
                (listing(24).only(Medium::Terminal), listing(100).only(Medium::Page));
            document.add(section.table(brief).table(marks).table(full));
        }
    }
}
