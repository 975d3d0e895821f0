//! `tiltyard tune`.

use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, count};
use super::patching::{Claimed, Delivery};
use super::views::context;
use super::workbench::{Exact, path_or_range};
use super::{Status, examples, output};
use crate::Rules;
use crate::base::error::Result;
use crate::report::Context;
use crate::scenario::Loader;

/// Find the values that bring outcomes, or metrics' means, to their targets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tune heroes-v-ogres --vary class.ogre.melee=200..400 --target heroes=0.5\n  tiltyard tune heroes-v-ogres --vary item.armour.guard.chance=0..1:0.01 --target heroes=0.6\n  tiltyard tune arena --vary 'class.*.health=-20%..+20%' --target dawn=0.5 --target 'turns<=50'",
    mut_arg("csv", |flag| flag.help(
        "Write a table to this file: every value that was tried, or with several paths or targets, each path's old and new value"
    ))
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// A path to tune and its range: FROM..TO[:STEP], a list, or -50%..+50% if none is given. The
    /// step is 1, or 0.01 if an end has a decimal point. Each match of a * varies by itself (repeatable)
    #[arg(long, value_name = "PATH[=RANGE]", value_parser = path_or_range, required = true)]
    vary: Vec<(String, String)>,

    /// An outcome and its share, or a metric and its mean: party=0.7, party=0.6..0.7, 'deaths<=0.1'
    /// or 'rounds>=5' (repeatable)
    #[arg(long, value_name = "NAME=P", required = true)]
    target: Vec<String>,

    /// How near to a target of one value counts as reached
    #[arg(long, value_name = "P", default_value = "0.01", allow_negative_numbers = true)]
    tolerance: f64,

    /// The most runs for one value, and the runs that confirm the answer [default: what the
    /// targets need, up to 1,000,000]
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    #[command(flatten)]
    method: Exact,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    delivery: Delivery,

    #[command(flatten)]
    changes: Changes,
}

/// The name and the number of a target that is one value.
fn one_value(target: &str) -> Option<(&str, f64)> {
    let (name, value) = target.rsplit_once('=')?;
    (!name.ends_with(['<', '>', '='])).then_some(name).zip(value.trim().parse().ok())
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut delivery = self.delivery.claim()?;
        let load = |changes: &Changes| changes.loader(rules, Some(&self.scenario));
        let loader = load(&self.changes)?;
        delivery.rehearse(&self.changes, load, &self.vary)?;
        match (&self.vary[..], &self.target[..]) {
            ([(path, range)], [target])
                if !loader.is_pattern(path)
                    && let Some(target) = one_value(target) =>
            {
                self.nearest_value(&loader, (path, range), target, &mut delivery)
            }
            _ => self.least_patch(&loader, &mut delivery),
        }
    }

    fn nearest_value(
        &self,
        loader: &Loader,
        (path, range): (&str, &str),
        (name, target): (&str, f64),
        delivery: &mut Claimed,
    ) -> Result<Status> {
        let job = loader.tune(path, range, name, target).tolerance(self.tolerance);
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            self.trials.into_iter().fold(job.seed(self.seed.get()), |job, most| job.trials(most))
        };
        let unit = if self.method.exact { "steps" } else { "trials" };
        let result = self.threads.with_progress(unit, |control| job.control(control).run())?;
        let found = (result.path().as_str(), result.value().as_str());
        output::diagnose(loader.clone().set(found.0, found.1)?.scenario()?.warnings());
        let examples = delivery.outputs.examples(|| {
            let replay = self.changes.command("run", &self.scenario);
            Ok(vec![examples::trial_at(loader, &result.values, result.seed, &replay)?])
        })?;
        delivery.outputs.show(&result, Context { examples, ..context(result.seed) })?;
        delivery.conclude(result.reached, [found])
    }

    fn least_patch(&self, loader: &Loader, delivery: &mut Claimed) -> Result<Status> {
        let job = loader.patch().tolerance(self.tolerance);
        let job = self.vary.iter().fold(job, |job, (path, range)| job.vary(path, range));
        let job = self.target.iter().fold(job, |job, target| job.target(target));
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            self.trials.into_iter().fold(job.seed(self.seed.get()), |job, each| job.trials(each))
        };
        let patch =
            self.threads.with_progress("measurements", |control| job.control(control).run())?;
        let tuned = patch.sets().try_fold(loader.clone(), |it, (path, value)| it.set(path, value));
        output::diagnose(tuned?.scenario()?.warnings());
        delivery.deliver(&patch)
    }
}
