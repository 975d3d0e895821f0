//! What a tournament came to.

use schemars::JsonSchema;
use serde::Serialize;

use super::contest::Contest;
use super::entrants::{Record, Roll, Title};
use super::field::StartingField;
use super::round::Grounds;
use super::swiss::History;
use super::titles::{TitleChance, Titles};
use super::{TournamentFormat, TournamentJob};
use crate::base::{Amount, Name};
use crate::scenario::LeftOut;

/// The result of [`Roster::tournament`](crate::Roster::tournament).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tournament {
    /// The seed.
    pub seed: u64,
    /// The format.
    pub format: TournamentFormat,
    /// How many entered.
    pub entrants: usize,
    /// The classes that did not, if one of each entered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// How many duels there were.
    pub bouts: u64,
    /// In a swiss tournament, how many duels were between two who had met, since no pairing avoided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematches: Option<u64>,
    /// Whether the roster's order, unshuffled, had a say in who wins: in the title chances if there
    /// are any, and otherwise in the winner.
    pub order_matters: bool,
    /// The winner, unless nobody entered or the ladder's last two fell together.
    pub winner: Option<Champion>,
    /// The winner, and then the rest by points, by [`buchholz`](Standing::buchholz), and in roster order.
    pub standings: Vec<Standing>,
    /// How many times it was held, if title chances were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// Each entrant that won or shared any of those, the likeliest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub titles: Option<Vec<TitleChance>>,
}

/// A tournament's winner.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Champion {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Its health after its last duel in a ladder or a knockout, and otherwise its starting health.
    pub health: Amount,
}

/// One entrant's record.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Duels won. In a ladder or a knockout, going on from a duel without a winner counts.
    pub wins: u32,
    /// Duels without a winner, in a round-robin or a swiss tournament.
    pub draws: u32,
    /// 1 for each win or bye, and ½ for each draw.
    pub points: f64,
    /// In a swiss tournament, the points of all its opponents, which rank those of equal points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buchholz: Option<f64>,
}

impl Contest {
    /// The roster's numbers for the winner, and for those whom only their place kept behind it.
    pub fn champions(&self) -> Vec<usize> {
        let (title, field) =
            (self.world.resource::<Title>(), self.world.resource::<StartingField>());
        let places = title.winner.iter().map(|winner| &winner.0).chain(&title.equals);
        places.map(|&place| field.entrant_at(place)).collect()
    }

    /// Whether the order of the places decided who met whom, or who struck first.
    pub fn is_paired_by_order(&self, format: TournamentFormat) -> bool {
        let field = self.world.resource::<StartingField>();
        match format {
            TournamentFormat::Ladder => field.has_level_health(),
            TournamentFormat::Knockout | TournamentFormat::Swiss => field.len() > 1,
            TournamentFormat::RoundRobin => false,
        }
    }

    /// The first `top` places: the winner, and then by rank.
    fn ranking(&mut self, top: usize) -> Vec<u32> {
        let winner = self.world.resource::<Title>().winner.map(|(place, _)| place);
        let mut best = Vec::new();
        for rank in self.world.query::<Record>().iter(&self.world).map(|record| record.rank()) {
            best.push((Some(rank.1) != winner, rank));
            // A large field is never copied whole for the sake of a few.
            if best.len() / 2 > top.max(512) {
                best.select_nth_unstable(top);
                best.truncate(top);
            }
        }
        best.sort_unstable();
        best.iter().take(top).map(|(_, rank)| rank.1).collect()
    }

    pub fn summarize(&mut self, job: &TournamentJob, titles: Option<Titles>) -> Tournament {
        let records = self.world.query::<Record>();
        let (ranking, world, roster) = (self.ranking(job.request.top()), &self.world, job.on);
        let (field, roll) = (world.resource::<StartingField>(), world.resource::<Roll>());
        let standing = |place: u32| {
            let record = records.get_manual(world, roll.at(place)).expect("every entrant has one");
            Standing {
                name: roster.name(field.entrant_at(place)),
                class: roster.class(field.entrant_at(place)),
                wins: record.wins.0,
                draws: record.draws.map_or(0, |it| it.0),
                points: f64::from(record.half_points()) / 2.0,
                buchholz: record.opposition.map(|it| f64::from(it.0) / 2.0),
            }
        };
        let order_decides = match &titles {
            Some(titles) => titles.paired_by_order,
            None => self.is_paired_by_order(job.request.format) || self.champions().len() > 1,
        };
        Tournament {
            seed: job.request.seed.get(),
            format: job.request.format,
            entrants: roster.len(),
            left_out: roster.left_out().to_vec(),
            bouts: world.non_send::<Grounds>().with_dependent(|_, venue| venue.held),
            rematches: world.get_resource::<History>().map(|history| history.rematches),
            order_matters: order_decides && !job.request.draws_order(),
            winner: world.resource::<Title>().winner.map(|(place, health)| {
                let Standing { name, class, .. } = standing(place);
                Champion { name, class, health }
            }),
            standings: ranking.into_iter().map(standing).collect(),
            trials: job.request.trials(),
            titles: titles.map(|titles| titles.chances(roster)),
        }
    }
}
