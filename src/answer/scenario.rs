//! The answers about a scenario as it is, and about some dice.

use super::{Host, job};
use crate::analysis::{Comparison, Odds, RollOdds, SimJob, Tactics, TestSuite};
use crate::base::{Name, Result};
use crate::dice::Rolls;
use crate::play::modes::Luck;
use crate::request::{
    CompareRequest, OddsRequest, RollRequest, RunRequest, SimRequest, TacticsRequest, TestRequest,
};
use crate::scenario::Scenario;

impl RunRequest {
    /// The dice on which to narrate or play the run.
    pub fn luck(mut self, host: &mut dyn Host) -> Result<Luck> {
        Ok(match (self.file, self.rolls) {
            (Some(file), _) => Rolls::open(file)?.into(),
            (_, Some(numbers)) => Rolls::parse(&numbers)?.into(),
            _ => Luck::Trial { seed: self.seed.settle(host), trial: self.trial },
        })
    }
}

impl SimRequest {
    /// The simulation, to be run whole, as a shard, or trial by trial.
    pub fn job<'s>(mut self, scenario: &'s Scenario, host: &mut dyn Host) -> SimJob<'s> {
        self.seed.settle(host);
        job(scenario, self, host, "trials")
    }
}

impl OddsRequest {
    /// See [`Scenario::odds`].
    pub fn answer(self, scenario: &Scenario, host: &mut dyn Host) -> Result<Odds> {
        job(scenario, self, host, "states allowed").run()
    }
}

impl RollRequest {
    /// See [`RollJob`](crate::RollJob).
    pub fn answer(self, host: &mut dyn Host) -> Result<RollOdds> {
        job((), self, host, "formulas").run()
    }
}

impl TacticsRequest {
    /// See [`Scenario::tactics`].
    pub fn answer(mut self, scenario: &Scenario, host: &mut dyn Host) -> Result<Tactics> {
        self.seed.settle(host);
        job(scenario, self, host, "chances").run_telling(|policies| {
            let each = policies.iter().map(|one| format!("{} {:.1}%", one.name, 100.0 * one.p));
            let chances = each.collect::<Vec<_>>().join(", ");
            host.foretell(&format!("So far: {chances}. Now trying it without each action."));
        })
    }
}

impl CompareRequest {
    /// See [`Scenario::compare`]. The old scenario comes first.
    pub fn answer(mut self, scenarios: [&Scenario; 2], host: &mut dyn Host) -> Result<Comparison> {
        self.method.settle(host)?;
        let unit = if self.method.exact { "states" } else { "trials" };
        job(scenarios, self, host, unit).run()
    }
}

impl TestRequest {
    /// [Tests](Scenario::test) each scenario, which goes by the name of its file.
    pub fn answer(self, files: &[(Name, Scenario)], host: &mut dyn Host) -> Result<TestSuite> {
        self.method.check()?;
        let mut control = host.control("trials");
        let test = |(file, scenario): &(Name, Scenario)| {
            let report = job(scenario, self.clone(), &mut control, "trials").run();
            Ok((file.clone(), report.map_err(|error| error.note(format!("in {file}")))?))
        };
        files.iter().map(test).collect()
    }
}
