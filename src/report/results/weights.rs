//! What one step of each number is worth, or one more of each item or card, largest first.

use crate::analysis::{Weight, Weights};
use crate::report::document::{
    Axis, Bars, Colour, Document, Row, Rows, Section, Unit, path_words, short,
};
use crate::report::numbers::{counted, method};
use crate::report::phrases::some_of;
use crate::report::{Context, Views, WriteCsv, csv};

impl Views for Weights {
    const CSV: Option<WriteCsv<Self>> = Some(csv::weights);

    fn document(&self, _: &Context) -> Document {
        let noun = if self.to.is_some() { "addition" } else { "number" };
        let numbers = counted(self.weights.len() as u64, noun);
        let method = format!("{numbers}, {}", method(self.trials, self.seed));
        let mut document = Document::new("Weights", &self.title, method).headed();
        let (quantity, told) = (self.quantity(), self.weights.iter().find(|one| one.clear));
        let (subject, today) = (quantity.subject(), quantity.show(self.p));
        document.print([format!("{} is {today} today.", quantity.mention())]);
        document.answer = match told {
            Some(one @ Weight { added: Some(name), .. }) => {
                format!("One more {} {}.", short(name), quantity.shift(self.p, self.p + one.change))
            }
            Some(one) => {
                let (path, effect) =
                    (path_words(one.path.as_str()), quantity.shift(self.p, self.p + one.change));
                format!("The largest step is {:+} to {path}, which {effect}.", one.step)
            }
            None => format!("No single step makes a clear difference to {subject}, now {today}."),
        };
        document.interval = (told.filter(|_| !self.exact))
            .map(|one| format!("a change of {}", quantity.signed_between(one.low, one.high)));
        document.explain([match &self.to {
            Some(to) => format!("{} began every run with one more of each in turn.", short(to)),
            None => {
                "Each number took one step by itself: 1 if it is whole, and else a tenth of it."
                    .into()
            }
        }]);

        let (idle, moving): (Vec<_>, Vec<_>) =
            self.weights.iter().partition(|one| one.low == 0.0 && one.high == 0.0);
        let has_doubt = moving.iter().any(|one| !one.clear);
        document.add(tornado(self, &moving).note_if(has_doubt, "Grey could be luck."));
        document.print(
            has_doubt.then_some("A change with no bar could be luck: raise --trials to tell."),
        );
        let idle = some_of(idle.iter().map(|one| one.added.as_ref().unwrap_or(&one.path)));
        let captions = match self.to {
            Some(_) => ["One more changes nothing", "These cannot be added"],
            None => ["A step changes nothing", "No step is allowed"],
        };
        for (what, paths) in captions.into_iter().zip([idle, some_of(&self.fixed)]) {
            document.say((!paths.is_empty()).then(|| format!("{what}: {paths}.")));
        }
        document
    }
}

fn tornado(result: &Weights, moving: &[&Weight]) -> Section {
    let quantity = result.quantity();
    let reach = moving.iter().map(|one| one.high.max(-one.low)).fold(0.0, f64::max);
    let unit = if quantity.is_share() { Unit::Share } else { Unit::Number };
    let axis = Axis::round(format!("change in {}", quantity.subject()), unit, [-reach, reach]);
    let most = moving.iter().map(|one| one.change.abs()).fold(0.0, f64::max);
    let heading = result.to.as_ref().map_or("number".into(), |to| format!("for {}", short(to)));
    let rows = Rows::first(40, "largest", moving)
        .name(&heading, |one| one.added.as_ref().unwrap_or(&one.path))
        .number("today", |one| one.value.to_string())
        .number("step", |one| format!("{:+}", one.step))
        .value(quantity.label(), |one| quantity.signed(one.change))
        .interval(|one| (!result.exact).then(|| quantity.signed_between(one.low, one.high)))
        .blocks(16, |one| if one.clear { (one.change / most).abs().max(0.01) } else { 0.0 })
        .chart(Bars::on(axis).rule(0.0), |one| {
            let colour = if one.clear { Colour::of(one.change > 0.0) } else { Colour::Grey };
            Row::bar(colour, one.change)
                .within(one.low, one.high)
                .named(one.added.as_ref().map_or_else(|| path_words(one.path.as_str()), short))
                .aside(format!("{:+} on {}", one.step, one.value))
        });
    let (title, caption) = match result.to {
        Some(_) => ("What one more is worth", "The figures"),
        None => ("What a step is worth", "The numbers, by their paths"),
    };
    Section::new(title).note("Blue raises it, and orange lowers it.").table(rows.folded(caption))
}
