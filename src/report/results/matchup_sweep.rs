//! Each entrant's share, as some values are varied.

use indexmap::{IndexMap, IndexSet};

use super::matchups::{MOST_COLUMNS, Nouns, open, range, weighs_members};
use crate::base::{Name, ranked, sorted_by_key};
use crate::report::document::{Colour, Document, Palette, Rows, Section, ends};
use crate::report::numbers::{counted, percent, percents, span};
use crate::report::phrases::{described, incomplete, left_out};
use crate::report::quantity::Quantity;
use crate::report::survey::{MOST_POINTS, Series, Survey};
use crate::report::{Context, Views, WriteCsv, csv};
use crate::tournament::{MatchupSweep, Matchups};

/// A name, and how many namesakes come before it. Names may repeat, and a varied `count` changes who enters.
type Key<'r> = (&'r Name, usize);

/// Those who are to be level at one point, each with its share and the ends of its interval.
type Shares<'r> = IndexMap<Key<'r>, [f64; 3]>;

impl Views for MatchupSweep {
    const CSV: Option<WriteCsv<Self>> = Some(csv::matchup_sweep);

    fn document(&self, context: &Context) -> Document {
        let first = &self.points[0].matchups;
        let (nouns, points) = (Nouns::of(first), counted(self.points.len() as u64, "point"));
        let (whose, heading) = match weighs_members(first) {
            true => ("members'", "The mean share of each member’s teams".into()),
            false => ("overall", format!("Each {}’s share of its {}s", nouns.side, nouns.fight)),
        };
        let (each, seed) = (nouns.each(self.trials), self.seed);
        let mut document =
            open(context, format!("{whose} shares at {points}, {each}, seed {seed}"));
        document.say(left_out(&first.left_out));
        document.say(incomplete(self.points.iter().flat_map(|point| &point.matchups.incomplete)));

        let fields: Vec<_> = self.points.iter().map(|point| field(&point.matchups)).collect();
        let evenest = ranked(0..fields.len(), |&at| {
            let [least, most] = extremes(&fields[at]);
            least[0] - most[0]
        })[0];
        let (at, even) = (described(&self.points[evenest].values), &fields[evenest]);
        let [least, most] = extremes(even);
        let shares = percents(least[0], most[0], 1);
        document.answer = format!("The field is most even at {at}, with shares from {shares}.");
        document.interval =
            Some([least, most].map(|[_, low, high]| span(low, high)).join(", and "));

        let survey = Survey::new(self.points.iter().map(|point| &point.values));
        let drawn = ends(&ranked(even.keys(), |key| even[*key][0]), Colour::COUNT);
        let drawn = sorted_by_key(drawn.into_iter().flatten(), |key| even.get_index_of(*key));
        let palette = Palette::new(drawn.iter().map(|(name, _)| *name));
        let curves = drawn.iter().map(|&&key| series(&fields, key, palette.colour(key.0)));
        let section =
            Section::new(heading).showing(Colour::COUNT, even.len(), "strongest and the weakest");
        document.add(survey.draw(section, &Vec::from_iter(curves), first.between, Colour::COUNT));

        let listed: IndexSet<_> =
            fields.iter().flat_map(|it| it.keys().take(MOST_COLUMNS)).collect();
        let rows = survey.listing(Rows::first(MOST_POINTS, "first", 0..fields.len()));
        let rows = (listed.into_iter())
            .fold(rows, |rows, &key| series(&fields, key, Colour::Grey).list(rows, 1))
            .number(nouns.first, |&at| percent(self.points[at].matchups.first_strike, 1))
            .remark(|&at| match self.points[at].matchups.passed {
                _ if first.between.is_none() => "",
                true => "ok",
                false => "outside",
            })
            .folded((fields.len() > 12).then_some("The numbers"));
        document.add(Section::new("Point by point").table(rows));

        let failed = self.points.iter().filter(|point| !point.matchups.passed).count();
        if let Some(range) = first.between.map(range) {
            let whose =
                if failed > 0 { format!("at {failed} of {points}, some") } else { "no".into() };
            document.judge(self.passed, format!("{whose} share is clearly outside {range}."));
        }
        document
    }
}

fn field(result: &Matchups) -> Shares<'_> {
    let all: Vec<_> = match weighs_members(result) {
        true => result.members.iter().map(|it| (&it.name, [it.p, it.low, it.high])).collect(),
        false => result.entrants.iter().map(|it| (&it.name, [it.p, it.low, it.high])).collect(),
    };
    let mut namesakes = IndexMap::new();
    let keyed = all.into_iter().map(|(name, share)| {
        ((name, *namesakes.entry(name).and_modify(|before| *before += 1).or_default()), share)
    });
    keyed.collect()
}

/// The weakest and the strongest.
fn extremes(field: &Shares) -> [[f64; 3]; 2] {
    let ranking = ranked(field.values().copied(), |[share, ..]| *share);
    [ranking.last(), ranking.first()].map(|end| end.copied().unwrap_or_default())
}

fn series<'r>(fields: &[Shares<'r>], key: Key<'r>, colour: Colour) -> Series<'r> {
    let readings = fields.iter().map(|field| field.get(&key).copied()).collect();
    Series { quantity: Quantity::outcome(key.0), colour, readings }
}
