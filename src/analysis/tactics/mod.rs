//! What good play is worth to a team, which of its actions matter, and where its list goes wrong.

mod guesses;
mod mistakes;
mod solved;

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::guesses::MixedChoice;
pub use self::mistakes::Mistake;
use self::solved::Solved;
use super::estimate::Estimate;
use super::sim::{Totals, sample_all};
use crate::base::{Control, Diagnostic, Name, Result, same_choice};
use crate::engine::Policy;

use crate::play::solver::{Budget, Stop};
use crate::request::{Job, TacticsRequest, check_trials};
use crate::scenario::{Actor, Scenario};

/// The result of [`Scenario::tactics`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tactics {
    /// The scenario's title.
    pub title: Name,
    /// Whose play it is about.
    pub team: Name,
    /// The seed, if anything was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The team's chance under `list`, `random` and `best`; or `lookahead`, where `best` is out of reach.
    pub policies: Vec<PolicyChance>,
    /// Each action that the team can choose.
    pub actions: Vec<ActionWorth>,
    /// The situations in which the list loses most: the costliest for each pair of a best move and
    /// the list's, and then the others. None under `lookahead`.
    pub mistakes: Vec<Mistake>,
    /// The commonest hidden choices at which best play mixes its moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mixes: Vec<MixedChoice>,
}

/// A team's chance of winning under one policy.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PolicyChance {
    /// The policy.
    pub name: Name,
    /// The chance.
    pub p: f64,
    /// How sure that is, if it was sampled.
    #[serde(flatten)]
    pub sampled: Option<Sampled>,
}

/// How much an action matters to good play.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ActionWorth {
    /// Who has it.
    pub character: Name,
    /// The action.
    pub name: Name,
    /// How often good play chooses it in a run, on average.
    pub uses: f64,
    /// The chance of good play that never chooses it.
    pub p_without: f64,
    /// How sure that chance is, if it was sampled.
    #[serde(flatten)]
    pub sampled: Option<Sampled>,
}

/// The 95% interval of a chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sampled {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// How many runs it comes from.
    pub trials: u64,
}

/// A study of a team's play that is being set up, from [`Scenario::tactics`].
pub type TacticsJob<'s> = Job<&'s Scenario, TacticsRequest>;

impl Scenario {
    /// Compares a team's list with random play and with the best.
    ///
    /// ```
    /// let duel = tiltyard::Loader::new(&tiltyard::Rules::standard()).text("duel.toml", r#"
    ///     mode = "duel"
    ///     character = [
    ///         { name = "Hero", health = 1, actions = [{ name = "poke", damage = 1 }, { name = "lunge", damage = 2, chance = 0.75 }] },
    ///         { name = "Ogre", health = 2, melee = 1 },
    ///     ]
    /// "#)?.scenario()?;
    /// let tactics = duel.tactics().team("Hero").run()?;
    /// assert_eq!(tactics.policies.iter().map(|policy| policy.p).collect::<Vec<_>>(), [0.0, 0.375, 0.75]);
    /// assert_eq!(tactics.mistakes[0].to_string(), "with 1 health: lunge, not poke (+75%)");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn tactics(&self) -> TacticsJob<'_> {
        Job::on(self)
    }
}

/// A character's id, and an action that it can choose.
type Choice = (Name, Name);

/// What stands in for best play in a game that is too large.
const LOOKAHEAD: Policy = Policy::Lookahead(Policy::USUAL_FUTURES);

impl TacticsJob<'_> {
    /// How many times more runs a policy gets that does not think ahead.
    const QUICK_POLICY: u64 = 100;

    /// Works out each chance exactly if it can, and else samples it.
    pub fn run(self) -> Result<Tactics> {
        self.run_telling(|_| {})
    }

    /// If the rest will take long, `tell` hears of the policies' chances as soon as they are known.
    pub(crate) fn run_telling(self, tell: impl FnOnce(&[PolicyChance])) -> Result<Tactics> {
        let (trials, max_states) = (check_trials(self.request.trials())?, self.request.max_states);
        let (member, victory) = self.find_team()?;
        let team = member.team;
        let under = |policy: Policy, without: Option<&Choice>| {
            self.on.recast(|actor| {
                if actor.team == team {
                    actor.policy = Some(policy);
                    actor.banned = without
                        .filter(|choice| choice.0 == actor.id)
                        .map(|choice| choice.1.clone());
                }
            })
        };
        let mut choices = self.choices(team);
        let steps = 4 + choices.len() as u64;
        let within =
            |step: usize| self.control.clone().within(step as u64, steps.max(step as u64 + 1));

        // The game is solved again without each action, and all of that must fit one budget.
        let budget = max_states.budget().shared_by(1 + choices.len() as u64);
        // A played team waits at every decision, even one with a single move, so all can be counted.
        let solved = Solved::of(&under(Policy::Played, None), team, budget, &within(0));
        let solved = Stop::unless_too_large(solved)?;

        // Beside a sampled chance, an exact one is not worth a wait.
        let budget = if solved.is_some() { budget.quick() } else { budget.cheap() };
        let mut policies = Vec::new();
        for (name, policy) in [("list", Policy::List), ("random", Policy::Random)] {
            let control = within(1 + policies.len());
            let (p, sampled) = self.chance(&under(policy, None), victory, budget, &control)?;
            policies.push(PolicyChance { name: name.into(), p, sampled });
        }
        let (mut mistakes, mut mixes) = Default::default();
        let (name, policy, p, sampled) = match solved {
            Some(solved) => {
                choices.extend(solved.uses);
                (mistakes, mixes) = (solved.mistakes, solved.mixes);
                ("best", Policy::Best, solved.outcomes[victory], None)
            }
            None => {
                let totals = self.sample(&under(LOOKAHEAD, None), 0..trials, &within(3))?;
                choices.iter_mut().for_each(|(choice, uses)| *uses = self.uses(&totals, choice));
                let (p, sampled) = share(&totals, victory);
                ("lookahead", LOOKAHEAD, p, sampled)
            }
        };
        policies.push(PolicyChance { name: name.into(), p, sampled });

        if policy != Policy::Best {
            tell(&policies);
        }

        // An enemy who plans is wary even of what is never chosen.
        let plans =
            |(seat, actor): (usize, &Actor)| actor.team != team && self.on.policy(seat).waits();
        let is_feared = policy == Policy::Best && self.on.cast.iter().enumerate().any(plans);
        let mut actions = Vec::new();
        for (choice, uses) in choices {
            let (control, without) = (within(4 + actions.len()), |it| under(it, Some(&choice)));
            let (p_without, sampled) = if uses == 0.0 && !is_feared {
                (p, sampled)
            } else if policy == Policy::Best
                // A game can grow without an action, since its fights last longer.
                && let Some(p) = self.solved(&without(policy), victory, max_states.budget(), &control)?
            {
                (p, None)
            } else {
                self.sample_enough(&without(LOOKAHEAD), victory, &control)?
            };
            let (character, name) = choice;
            actions.push(ActionWorth { character, name, uses, p_without, sampled });
        }
        let is_sampled = policies.iter().any(|policy| policy.sampled.is_some())
            || actions.iter().any(|action| action.sampled.is_some());
        let seed = is_sampled.then_some(self.request.seed.get());
        Ok(Tactics {
            title: self.on.title.clone(),
            team: member.side().clone(),
            seed,
            policies,
            actions,
            mistakes,
            mixes,
        })
    }

    /// One of the team, and the outcome in which it wins.
    fn find_team(&self) -> Result<(&Actor, usize)> {
        let cast = &self.on.cast;
        let sides = cast.iter().filter_map(|actor| Some((actor, self.on.victory(actor.team)?)));
        let wanted = self.request.team.as_deref();
        let found = sides
            .clone()
            .find(|(actor, _)| wanted.is_none_or(|team| same_choice(actor.side().as_str(), team)));
        Ok(found.ok_or_else(|| match wanted.filter(|_| !cast.is_empty()) {
            Some(team) => {
                Diagnostic::unknown("team", team, sides.map(|(actor, _)| actor.side().as_str()))
            }
            None => Diagnostic::error("nobody here has a choice to make")
                .hint("tactics are for duels, battles and survival"),
        })?)
    }

    /// What the team's own keys say that it can choose, each with no uses yet.
    fn choices(&self, team: u32) -> indexmap::IndexMap<Choice, f64> {
        let members = self.on.cast.iter().filter(|actor| actor.team == team);
        let of = |actor: &Actor| {
            let (id, choices) =
                (actor.id.clone(), self.on.templates[actor.template].demands.choices.clone());
            choices.into_iter().map(move |action| ((id.clone(), action), 0.0))
        };
        members.flat_map(of).collect()
    }

    /// The exact chance of an outcome, if that is within a budget.
    fn solved(
        &self,
        scenario: &Scenario,
        outcome: usize,
        budget: Budget,
        control: &Control,
    ) -> Result<Option<f64>> {
        let odds = scenario.odds().control(control.clone()).run_within(budget)?;
        Ok(odds.map(|odds| odds.share(scenario, outcome)))
    }

    /// The chance of an outcome: exact if that is within a budget, and else sampled.
    fn chance(
        &self,
        scenario: &Scenario,
        outcome: usize,
        budget: Budget,
        control: &Control,
    ) -> Result<(f64, Option<Sampled>)> {
        let trials = self.request.trials().saturating_mul(Self::QUICK_POLICY);
        Ok(match self.solved(scenario, outcome, budget, control)? {
            Some(p) => (p, None),
            None => share(&self.sample(scenario, 0..trials, control)?, outcome),
        })
    }

    /// The chance of an outcome under a policy that takes long. Near 0 or 1, a part of the usual trials
    /// gives as narrow an interval as all of them do near a half, and is enough.
    fn sample_enough(
        &self,
        scenario: &Scenario,
        outcome: usize,
        control: &Control,
    ) -> Result<(f64, Option<Sampled>)> {
        let most = self.request.trials();
        let batch = if self.request.has_trials() { most } else { most / 4 };
        let error = |count: f64, trials| Estimate::share(count, trials).error();
        let mut totals = self.sample(scenario, 0..batch, control)?;
        while totals.trials < most
            && error(totals.outcomes[outcome].count as f64, totals.trials)
                > error(most as f64 / 2.0, most)
        {
            totals.merge(&self.sample(scenario, totals.trials..totals.trials + batch, control)?);
        }
        Ok(share(&totals, outcome))
    }

    fn sample(&self, scenario: &Scenario, trials: Range<u64>, control: &Control) -> Result<Totals> {
        sample_all(scenario, self.request.seed.get(), trials, control)
    }

    fn uses(&self, totals: &Totals, (id, action): &Choice) -> f64 {
        let names: Vec<&Name> =
            self.on.cast.iter().filter(|actor| actor.id == *id).map(|actor| &actor.name).collect();
        let characters =
            totals.characters.iter().filter(|one| one.name == *id || names.contains(&&one.name));
        characters
            .filter_map(|one| one.actions.get(action.as_str()))
            .map(|sums| sums[0].0 as f64)
            .sum::<f64>()
            / totals.trials as f64
    }
}

fn share(totals: &Totals, outcome: usize) -> (f64, Option<Sampled>) {
    let (count, trials) = (totals.outcomes[outcome].count as f64, totals.trials);
    let Estimate { value, low, high } = Estimate::share(count, trials);
    (value, Some(Sampled { low, high, trials }))
}
