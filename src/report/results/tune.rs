//! The value that a search found, on the curve that led to it.

use crate::analysis::Tuning;
use crate::base::grouped;
use crate::report::document::{
    Colour, Document, Figure, Phrase, Plot, Point, Rows, Section, Tone, short,
};
use crate::report::numbers::counted;
use crate::report::phrases::{described, set_flag};
use crate::report::survey::{curve, path_axis};
use crate::report::{Context, Views, WriteCsv, csv};

/// How many values on each side of the answer are listed, and drawn close up.
const BESIDE: usize = 3;

impl Views for Tuning {
    const CSV: Option<WriteCsv<Self>> = Some(csv::tuning);

    fn document(&self, _: &Context) -> Document {
        let tried = counted(self.probes.len() as u64, "value");
        let spent = counted(self.probes.iter().filter_map(|probe| probe.trials).sum(), "trial");
        let method = match self.seed {
            Some(seed) => format!("tried {tried} in {spent}, seed {seed}"),
            None => format!("solved {tried} exactly"),
        };
        let mut document = Document::new("Tuning", &self.title, method).headed();
        document.add(search(self));

        let (quantity, path, value) = (self.quantity(), self.path(), self.value());
        let (name, subject, p) = (quantity.mention(), quantity.subject(), quantity.show(self.p));
        let goal = [self.target, self.tolerance].map(|it| quantity.given(it)).join(" ± ");
        let interval = quantity.between(self.low, self.high);
        if self.reached {
            document.answer =
                format!("Setting {} brings {subject} to {p}.", described(&self.values));
            document.interval = self.trials.map(|_| interval.clone());
            document.explain([format!("The target was {goal}.")]);
            let effect = format!(" brings {name} to {p}, for a target of {goal}.");
            document.print([Phrase::strong(format_args!("{path} = {value}")) + effect]);
        } else {
            document.answer = format!("No value was found that brings {subject} to {goal}.");
            document
                .print([format!("Not reached: no value was found that brings {name} to {goal}.")]);
            let nearest = Phrase::from("The nearest is ") + Phrase::new(Tone::Path, path);
            document.say([nearest + format!(" = {value}, with {p}."), advice(self).into()]);
        }
        document.say(self.trials.zip(self.confirmation_seed).map(|(trials, seed)| {
            let trials = counted(trials, "fresh trial");
            format!("Measured on {trials} (seed {seed}): 95% interval {interval}.")
        }));
        document.say(self.skipped.first().map(|(value, reason)| {
            let skipped = counted(self.skipped.len() as u64, "value");
            format!("Skipped {skipped} that cannot run. With {value}: {reason}.")
        }));
        document.flags.push(set_flag((path.as_str(), value.as_str())));
        document
    }
}

/// What to try when the target was not reached.
fn advice(result: &Tuning) -> String {
    let show = |value| result.quantity().show(value);
    match result.crossing() {
        crossing
            if result.low - result.tolerance <= result.target
                && result.target <= result.high + result.tolerance =>
        {
            let wider = if crossing.is_none() { "try a wider range, or " } else { "" };
            format!("That is too close to call: {wider}raise --trials or --tolerance.")
        }
        Some([a, b]) => format!(
            "It jumps from {} at {} to {} at {}: try a finer step, or another path.",
            show(a.p),
            a.value,
            show(b.p),
            b.value
        ),
        None if result.probes.iter().all(|probe| show(probe.p) == show(result.probes[0].p)) => {
            "Every value tried gives the same: try a much wider range, or another path.".into()
        }
        None => {
            let side = if result.p < result.target { "below" } else { "above" };
            // Only a curve that is still nearing the target at an end gains from more room.
            let mut ends = result.probes.first().into_iter().chain(result.probes.last());
            let is_at_an_end = ends.any(|end| end.value == *result.value());
            let wider =
                if is_at_an_end && result.skipped.is_empty() { "a wider range, or " } else { "" };
            format!("Every value tried is {side} the target: try {wider}another path.")
        }
    }
}

fn search(result: &Tuning) -> Section {
    let (quantity, found) = (result.quantity(), result.value());
    let readings = result.probes.iter().map(|it| (&it.value, [it.p, it.low, it.high]));
    let points = curve(readings).unwrap_or_default();
    let near = points.iter().position(|point| Some(point.x) == found.number());
    let near = near.map(|at| &points[at.saturating_sub(BESIDE)..points.len().min(at + BESIDE + 1)]);
    let band = [result.target - result.tolerance, result.target + result.tolerance];
    let plot = |name: &str, points: &[Point]| {
        let heights = points.iter().flat_map(|point| [point.low, point.high]);
        let up = quantity.axis(heights.chain([result.target, result.p]));
        let plot = Plot::new(path_axis(result.path(), points), up).band(Some(band));
        let plot = plot.curve(name, Colour::BLUE, points);
        Figure::Plot(
            found.number().into_iter().fold(plot, |it, x| it.mark(x, result.p, short(found))),
        )
    };

    // The ends of the range, and the values nearest to the answer.
    let answer = result.probes.iter().position(|probe| probe.value == *found);
    let is_end = |at| at == 0 || at + 1 == result.probes.len();
    let is_listed = |at| is_end(at) || answer.is_some_and(|it| it.abs_diff(at) <= BESIDE);
    let probes = result.probes.iter().enumerate();
    let mut listed: Vec<_> = probes.map(|(at, probe)| is_listed(at).then_some(probe)).collect();
    listed.dedup_by(|a, b| a.is_none() && b.is_none());
    let rows = Rows::with_gaps(listed)
        .number(Phrase::new(Tone::Path, result.path()), |it| it.value.to_string())
        .number(quantity.label(), |it| quantity.show(it.p))
        .interval(|it| it.trials.map(|_| quantity.between(it.low, it.high)))
        .optional("trials", |it| it.trials.map(grouped))
        .remark(|it| if it.value == *found { "<- nearest" } else { "" });

    let marks = "The grey band is the target, and the ring is the value chosen, as last measured.";
    let shading = "Blue shading is the 95% interval: values far from the target got few trials.";
    Section::new("The search")
        .note_if(!points.is_empty(), marks)
        .note_if(!points.is_empty() && !result.exact, shading)
        .figures((!points.is_empty()).then(|| plot("every value tried", &points)))
        .figures(near.filter(|near| near.len() < points.len()).map(|near| plot("close up", near)))
        .table(rows.folded("The numbers"))
}
