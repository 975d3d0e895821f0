//! `--slider PATH[=LOW..HIGH]`: which numbers that means, and how far each can go.

use std::ops::Range;

use serde::Serialize;

use super::numbers::{path_of, places};
use crate::answer::Host;
use crate::base::{Amount, Diagnostic, Error, Name, Result, Source, Span, finite};
use crate::input::document::Quoted;
use crate::scenario::{Bundle, Loader, Quantity, path_keys, percentage};

const FLAG: &str = "--slider";

/// As many as the playground shows.
const MOST_SLIDERS: usize = 24;

/// A slider as the playground keeps it.
#[derive(Serialize)]
pub(super) struct Pin {
    path: String,
    nth: usize,
    #[serde(flatten)]
    travel: Travel,
}

#[derive(Clone, Copy, Serialize)]
struct Travel {
    min: f64,
    max: f64,
    step: f64,
}

/// One number of the value at a path.
struct Number {
    path: Name,
    value: Quantity,
    /// Which of the value's numbers it is, from 0, and where in a formula.
    nth: usize,
    place: Range<usize>,
    today: f64,
    /// The path as it was typed.
    typed: Span,
}

/// Makes the sliders, and brings their numbers into the scenario's own text, which is what they change.
pub(super) fn pin(
    bundle: &mut Bundle,
    asked: &[(String, Option<String>)],
    host: &mut dyn Host,
) -> Result<Vec<Pin>> {
    let mut groups = Vec::new();
    for (path, range) in asked {
        if leaves_count_unsaid(&bundle.loader, path) {
            bundle.set(path, "1")?;
        }
        groups.push(sliders(&bundle.loader, path.trim(), range.as_deref(), host)?);
    }

    // A class that nobody has today may come in with another slider.
    let highest =
        groups.iter().flatten().try_fold(bundle.loader.clone(), |loader, (it, travel)| {
            loader.assign(FLAG, it.path.as_str(), &it.at(travel.max))
        });
    let highest = highest.ok().filter(|loader| loader.scenario().is_ok());
    let mut all = Vec::new();
    for group in groups {
        let holds = |number: &Number| match &highest {
            Some(highest) => {
                number.takes_hold(highest).or_else(|_| number.takes_hold(&bundle.loader))
            }
            None => number.takes_hold(&bundle.loader),
        };
        let (held, idle): (Vec<_>, Vec<_>) = group.into_iter().partition(|it| holds(&it.0).is_ok());
        if held.is_empty() {
            idle.iter().try_for_each(|(number, _)| holds(number))?;
        }
        all.extend(held);
    }
    check_distinct(&all)?;

    let paths: Vec<_> = all.iter().map(|(number, _)| number.path.as_str()).collect();
    let values = bundle.adopt(FLAG, &paths)?;
    bundle.loader.scenario()?;
    let pins = all.iter().zip(&values);
    pins.map(|((it, travel), value)| {
        Ok(Pin { path: path_of(value)?, nth: it.nth, travel: *travel })
    })
    .collect()
}

/// A file seldom says `count = 1`, but a slider needs a number to change.
fn leaves_count_unsaid(loader: &Loader, path: &str) -> bool {
    let keys = path_keys(path);
    matches!(&keys[..], [list, name, key] if list == "character" && name != "*" && key == "count")
        && loader.value(path).is_none()
        && path.rsplit_once('.').is_some_and(|(character, _)| loader.value(character).is_some())
}

/// The sliders of one flag.
fn sliders(
    loader: &Loader,
    path: &str,
    range: Option<&str>,
    host: &mut dyn Host,
) -> Result<Vec<(Number, Travel)>> {
    let source = Source::new(FLAG, range.map_or(path.into(), |range| format!("{path}={range}")));
    let numbers = numbers(loader, &source.span(0..path.len()), range.is_some())?;
    let range = range.map(|_| source.span(path.len() + 1..source.text.len()));
    let slider = |number: Number| {
        let travel = match &range {
            Some(range) => number.travel_within(loader, range, host)?,
            None => number.usual_travel(loader),
        };
        Ok((number, travel))
    };
    numbers.into_iter().map(slider).collect()
}

/// The numbers that a path means. One range cannot serve all the numbers of a formula.
fn numbers(loader: &Loader, typed: &Span, has_range: bool) -> Result<Vec<Number>> {
    let picked = typed.text().rsplit_once('#');
    let picked = picked.and_then(|(path, nth)| Some((path, nth.parse::<usize>().ok()?)));
    let mut numbers = Vec::new();
    for (path, value) in loader.quantities(FLAG, picked.map_or(typed.text(), |it| it.0))? {
        let text = match &value {
            Quantity::Formula(formula) => formula.as_str().into(),
            number => number.to_string(),
        };
        let places = places(&text);
        let is_clear = match picked {
            Some((_, nth)) => (1..=places.len()).contains(&nth),
            None => !has_range || places.len() == 1,
        };
        if !is_clear && !places.is_empty() {
            let each = (1..).zip(places).map(|(nth, at)| format!("#{nth} for {}", &text[at]));
            let problem = format!("`{path}` is `{text}`, and this names no one number of it");
            let hint = format!("end the path with {}", each.collect::<Vec<_>>().join(", or "));
            return Err(Diagnostic::error(problem).at(typed).hint(hint).into());
        }
        for (nth, place) in places.into_iter().enumerate() {
            if picked.is_none_or(|it| it.1 == nth + 1) {
                let today = finite(&text[place.clone()]).unwrap_or_default();
                let (path, value, typed) = (path.clone(), value.clone(), typed.clone());
                numbers.push(Number { path, value, nth, place, today, typed });
            }
        }
    }
    if numbers.is_empty() {
        let problem = Diagnostic::error(format!("there is no number in `{}`", typed.text()));
        return Err(problem.at(typed).hint("name a number, or a formula that has one").into());
    }
    check_count(numbers.len())?;
    Ok(numbers)
}

impl Number {
    /// The whole value, as `--set` takes it, with this number changed.
    fn at(&self, number: f64) -> String {
        let Quantity::Formula(formula) = &self.value else { return number.to_string() };
        let mut formula = formula.as_str().to_owned();
        formula.replace_range(self.place.clone(), &number.to_string());
        Quoted(&formula).to_string()
    }

    fn loads_at(&self, loader: &Loader, number: f64) -> Result<()> {
        let changed = loader.clone().assign(FLAG, self.path.as_str(), &self.at(number))?;
        changed.scenario().map(drop)
    }

    fn takes_hold(&self, loader: &Loader) -> Result<()> {
        let path = self.path.as_str();
        if !Loader::can_be_idle(path) {
            return Ok(());
        }
        let watched = loader.clone().assign_watched(path, &self.at(self.today))?;
        let loaded = watched.watching(path, false).scenario();
        loaded.map(drop).map_err(|error| error.map(|problem| problem.at(&self.typed)))
    }

    /// From nothing to twice today's value, or as much of that as the rules allow.
    fn usual_travel(&self, loader: &Loader) -> Travel {
        let today = self.today;
        let loads = |number: &f64| self.loads_at(loader, *number).is_ok();
        let is_chance = (0.0..=1.0).contains(&today) && (today.fract() != 0.0 || !loads(&2.0));
        let reach = if is_chance { 1.0 } else { (today.abs() * 2.0).ceil().max(10.0) };
        let step = if is_chance && loads(&0.5) { fine_step(&[today]) } else { step_for(&[today]) };
        // A fighter with no health, or a count of none, is seldom what a slider is for.
        let is_size = path_keys(self.path.as_str()).last().is_some_and(|key| {
            self.value.number().is_some() && today >= 1.0 && (key == "health" || key == "count")
        });
        let lowest = if today < 0.0 { -reach } else { f64::from(is_size) };
        let min = [lowest, step].into_iter().find(|end| *end <= today && loads(end));
        Travel { min: min.unwrap_or(today), max: Some(reach).filter(loads).unwrap_or(today), step }
    }

    fn travel_within(&self, loader: &Loader, range: &Span, host: &mut dyn Host) -> Result<Travel> {
        let Travel { min, max, step } =
            read_range(range.text(), self.today).map_err(|problem| {
                let hint = "write a range such as 10..80, 0..1:0.05 or -25%..+25%";
                Diagnostic::error(problem).at(range).hint(hint)
            })?;
        for number in [min, max, tidy(min + step)] {
            let note = format!("a slider can reach {}={}", self.path, self.at(number));
            self.loads_at(loader, number).map_err(|error| error.note(note))?;
        }
        let today = self.today;
        if !(min..=max).contains(&today) {
            let warning = format!("`{}` starts at {today}, so its slider goes that far", self.path);
            let hint = "to keep to this range, start within it, as `--set` can";
            host.warn(&[Diagnostic::warning(warning).at(range).hint(hint)]);
        }
        Ok(Travel { min: min.min(today), max: max.max(today), step })
    }
}

/// Reads `LOW..HIGH[:STEP]`. The error is what is wrong.
fn read_range(text: &str, today: f64) -> Result<Travel, String> {
    let number = |text: &str| {
        let number = finite(&text.trim().replace('_', ""));
        // `1...5` must not pass for `1` to `.5`.
        let number = number.filter(|it| it.abs() <= Amount::LIMIT && !text.starts_with('.'));
        number.ok_or_else(|| format!("`{text}` is not a number within ±10¹²"))
    };
    let end = |text: &str| match percentage(text).map(|it| tidy(today * (100.0 + it) / 100.0)) {
        Some(end) if today.fract() == 0.0 && today.abs() > 1.0 => Ok(end.round()),
        Some(end) => Ok(end),
        None => number(text),
    };
    let (ends, step) = text.split_once(':').map_or((text, None), |(ends, step)| (ends, Some(step)));
    let (low, high) = ends.split_once("..").ok_or("a slider needs both its ends")?;
    let (from, to) = (end(low)?, end(high)?);
    let (min, max) = (from.min(to), from.max(to));
    let step = match step {
        Some(step) => number(step)?,
        None if low.contains('.') || high.contains('.') => fine_step(&[min, max, today]),
        None => step_for(&[min, max, today]),
    };
    if min == max {
        Err("this range has only one value".into())
    } else if step <= 0.0 || step > tidy(max - min) {
        Err("a step is more than 0, and no longer than its range".into())
    } else {
        Ok(Travel { min, max, step })
    }
}

fn step_for(numbers: &[f64]) -> f64 {
    if numbers.iter().all(|number| number.fract() == 0.0) { 1.0 } else { fine_step(numbers) }
}

/// A hundredth, or as much less as it takes to reach all the numbers.
fn fine_step(numbers: &[f64]) -> f64 {
    let decimals = |number: &f64| number.to_string().split_once('.').map_or(0, |it| it.1.len());
    let most = numbers.iter().map(decimals).max().unwrap_or(0);
    1.0 / 10_f64.powi(most.clamp(2, 9) as i32)
}

/// Rounds to twelve figures, so that 0.1 + 0.2 is 0.3.
fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

fn check_distinct(sliders: &[(Number, Travel)]) -> Result<()> {
    check_count(sliders.len())?;
    let key = |(number, _): &(Number, Travel)| (path_keys(number.path.as_str()), number.nth);
    for (at, slider) in sliders.iter().enumerate() {
        if sliders[..at].iter().any(|earlier| key(earlier) == key(slider)) {
            let problem = Diagnostic::error(format!("`{}` has two sliders", slider.0.path));
            return Err(problem.at(&slider.0.typed).hint("leave one of them out").into());
        }
    }
    Ok(())
}

fn check_count(count: usize) -> Result<(), Error> {
    if count <= MOST_SLIDERS {
        return Ok(());
    }
    let problem = format!("{count} sliders are more than the limit of {MOST_SLIDERS} on a page");
    Err(Diagnostic::error(problem)
        .hint("ask for fewer, or name the classes in place of `*`")
        .into())
}
