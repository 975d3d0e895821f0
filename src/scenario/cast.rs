//! Who has a seat: a file's characters with their copies and teams, and the monsters they meet.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::listing::Listing;
use super::needs::{self, Participant};
use super::summons::Summonses;
use super::{Actor, Loader};
use crate::base::{Diagnostic, Name, Span, fold, is_reencoded, same_choice};
use crate::compile::{Linker, Template};
use crate::engine::{Format, Lent, Reserve, Seat};
use crate::input::document::{Node, Table};
use crate::narration::Role;

/// The most characters in a battle.
pub(super) const MOST_CHARACTERS: u32 = 100_000;

/// The most fighters and items between them.
const MOST_ENTITIES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Cast {
    pub templates: Vec<Template>,
    pub actors: Vec<Actor>,
    pub characters: usize,
    pub reserves: Vec<Reserve>,
    /// Each team's name, under that name in lower case.
    pub teams: IndexMap<String, Name>,
    /// How many seats the first `[[character]]` table has.
    pub first_count: usize,
    /// What the party is lent after its fights.
    pub aftermaths: HashMap<(String, usize), Lent>,
    /// Where each character was written.
    spans: Vec<Span>,
    /// The teams that a `team` key has named, which others can join.
    open_teams: HashMap<String, u32>,
    empty_teams: Vec<(Name, Span)>,
    ids: HashMap<String, Option<Seat>>,
    /// Each monster's template and name, by its class and by where its `at` is written.
    monsters: HashMap<(usize, Option<Spot>), (usize, Name)>,
    entities: usize,
}

/// The [identity](Span::identity) of a place in a file.
type Spot = (usize, u32);

impl Cast {
    /// Seats the file's characters. Their teams are still to be formed.
    pub fn read(loader: &Loader, linker: &mut Linker, role: Role) -> Self {
        let mut cast = Self::default();
        for (index, node) in loader.list("character").iter().enumerate() {
            let most = (MOST_CHARACTERS, "characters in a battle");
            let Some(listing) =
                Listing::read(linker, &loader.top, node, most, role == Role::Player)
            else {
                continue;
            };
            let (items, count) = (listing.template.items.len(), listing.count);
            if linker.problems.is_full() || !cast.make_room(linker, items, count, &listing.span) {
                break;
            }
            for (name, id) in listing.copies(&listing.name).zip(listing.copies(&listing.id)) {
                let seat = Seat(cast.actors.len() as u32);
                let known = cast.ids.entry(id_key(id.as_str()));
                known.and_modify(|taken| *taken = None).or_insert(Some(seat));
                let actor = Actor::new(name, cast.templates.len(), seat.0);
                cast.actors.push(Actor { id, team_name: listing.team.clone(), role, ..actor });
                cast.spans.push(listing.span.clone());
            }
            if index == 0 {
                cast.first_count = cast.actors.len();
            }
            cast.empty_teams.extend(
                listing.team.filter(|_| listing.count == 0).map(|team| (team, listing.span)),
            );
            cast.templates.push(listing.template);
        }
        cast.characters = cast.actors.len();
        cast
    }

    fn make_room(&mut self, linker: &mut Linker, items: usize, count: u32, span: &Span) -> bool {
        self.entities += count as usize * (1 + items);
        let limit = if self.actors.len() + count as usize > MOST_CHARACTERS as usize {
            "100,000 characters in a battle"
        } else if self.entities > MOST_ENTITIES {
            "2,000,000 characters and items in a battle"
        } else {
            return true;
        };
        let problem = span.error(format!("more than the limit of {limit}"));
        let hint = match self.reserves.is_empty() {
            true => "lower a `count`",
            false => "each class that can be summoned keeps seats: set a lower `team_limit`",
        };
        linker.problems.add(problem.hint(hint).once());
        false
    }

    /// Puts each character in its `team`, or else in one of its own.
    pub fn form_teams(&mut self, linker: &mut Linker) {
        for seat in 0..self.characters {
            let (actor, span) = (self.actors[seat].clone(), self.spans[seat].clone());
            let team = match &actor.team_name {
                Some(name) => self.join(linker, name, &span),
                None if self.teams.contains_key(&fold(actor.name.as_str())) => {
                    self.found(linker, &actor.id, &span)
                }
                None => self.found(linker, &actor.name, &span),
            };
            self.actors[seat].team = team;
            self.actors[seat].team_name =
                self.teams.get_index(team as usize).map(|(_, name)| name.clone());
        }
        // A team whose `count` is 0 is still an outcome, so that a sweep's points all have it.
        for (name, span) in std::mem::take(&mut self.empty_teams) {
            self.join(linker, &name, &span);
        }
    }

    fn join(&mut self, linker: &mut Linker, name: &Name, span: &Span) -> u32 {
        if let Some(team) = self.open_teams.get(&fold(name.as_str())) {
            if is_reencoded(&self.teams[*team as usize], name) {
                let hint = "it is one team; copy one spelling over the other";
                linker.problems.add(Diagnostic::two_encodings(name).at(span).hint(hint).once());
            }
            return *team;
        }
        let team = self.found(linker, name, span);
        self.open_teams.insert(fold(name.as_str()), team);
        team
    }

    /// A new team. Its name is an outcome, and so must be its alone.
    pub fn found(&mut self, linker: &mut Linker, name: &Name, span: &Span) -> u32 {
        let mut key = fold(name.as_str());
        if self.teams.get(&key).is_some_and(|earlier| is_reencoded(earlier, name)) {
            let hint = "they are two outcomes that look alike; give one another name";
            linker.problems.add(Diagnostic::two_encodings(name).at(span).hint(hint));
            key = format!(" {}", name.as_str().to_lowercase());
        }
        let (team, earlier) = self.teams.insert_full(key, name.clone());
        if earlier.is_some()
            || ["nobody", "stalemate"].iter().any(|taken| same_choice(taken, name.as_str()))
        {
            let problem = span.error(format!("two outcomes would both be called `{name}`"));
            linker.problems.add(problem.hint("give this one another name, `id` or `team`"));
        }
        team as u32
    }

    /// The number of the team with a name, or of the character that is a team by itself. `None`
    /// for a team with nobody in it.
    pub fn find_team(&self, name: &str) -> Result<Option<u32>, Diagnostic> {
        let sides = || self.actors.iter().map(|actor| actor.side().as_str());
        match sides().position(|side| same_choice(side, name)) {
            None if !self.teams.contains_key(&fold(name)) => {
                Err(Diagnostic::unknown("team", name, sides()))
            }
            at => Ok(at.map(|at| self.actors[at].team)),
        }
    }

    /// Adds the seats that wait for summonses. They come after all others.
    pub fn add_reserves(&mut self, linker: &mut Linker, top: &Table, format: &Format) {
        let mut summonses = Summonses::default();
        for alike in self.actors.chunk_by(|a, b| a.template == b.template) {
            summonses.add(linker, top, &alike[0].name, &self.templates[alike[0].template]);
        }
        let fighters =
            self.actors.iter().map(|actor| (actor.team, &self.templates[actor.template]));
        let mut sizes = HashMap::<u32, u32>::default();
        self.actors.iter().for_each(|actor| *sizes.entry(actor.team).or_default() += 1);
        for reserve in summonses.reserves(fighters, |team| sizes[&team], self.actors.len(), format)
        {
            let (template, count) = (summonses.get(reserve.class).1.clone(), reserve.seats.len());
            let class = linker.library.entries("class").nth(reserve.class.0 as usize).cloned();
            let items = template.items.len();
            if !class.is_some_and(|it| self.make_room(linker, items, count as u32, &it.span)) {
                return;
            }
            let mate = self.actors.iter().find(|actor| actor.team == reserve.team);
            let mut actor = Actor::new(reserve.name.clone(), self.templates.len(), reserve.team);
            actor.team_name = mate.map(|mate| mate.side().clone());
            if mate.is_some_and(|mate| mate.role == Role::Monster) {
                actor.role = Role::Monster;
            }
            self.actors.extend(std::iter::repeat_n(actor, count));
            self.templates.push(template);
            self.reserves.push(reserve);
        }
    }

    pub fn span(&self, seat: Seat) -> &Span {
        &self.spans[seat.index()]
    }

    /// The character with an id. An underscore can stand for a space.
    pub fn find(&self, id: &str) -> Result<Seat, Diagnostic> {
        match self.ids.get(&id_key(id)) {
            Some(Some(seat)) => Ok(*seat),
            Some(None) if let Some(seat) = self.spelled(id) => Ok(seat),
            Some(None) => {
                Err(Diagnostic::error(format!("more than one character is called `{id}`"))
                    .hint("give each an `id`"))
            }
            None => {
                let known = self.actors[..self.characters].iter().map(|actor| actor.id.as_str());
                Err(Diagnostic::unknown("character", id, known))
            }
        }
    }

    /// Tells apart ids that differ only in how their accents are encoded.
    fn spelled(&self, id: &str) -> Option<Seat> {
        let plain = |id: &str| id.trim().to_lowercase().replace(' ', "_");
        let actors = (0..).map(Seat).zip(&self.actors[..self.characters]);
        let mut seats = actors.filter(|(_, actor)| plain(actor.id.as_str()) == plain(id));
        seats.next().filter(|_| seats.next().is_none()).map(|(seat, _)| seat)
    }

    /// Seats a monster of the class that `class` names, perhaps `at` some place.
    pub fn add_monster(
        &mut self,
        linker: &mut Linker,
        top: &Table,
        (class, at): (&Node, Option<&Node>),
        role: Role,
    ) -> Option<Seat> {
        let index = linker.library.find("class", class);
        let index = (linker.problems.keep(index)?, at.map(|at| at.span.identity()));
        if !self.monsters.contains_key(&index) {
            let mut own = Table::of("class", class.clone());
            at.into_iter().for_each(|at| own.set("at", at.clone()));
            let own = Node::from_table(own, &class.span);
            let listing = Listing::read(linker, top, &own, (1, ""), false)?;
            self.monsters.insert(index, (self.templates.len(), listing.name));
            self.templates.push(listing.template);
        }
        let (template, name) = self.monsters[&index].clone();
        self.make_room(linker, self.templates[template].items.len(), 1, &class.span)
            .then_some(())?;
        let team_name = Some(if role == Role::Monster { "monsters" } else { "enemies" }.into());
        self.actors.push(Actor { team_name, role, ..Actor::new(name, template, 1) });
        Some(Seat(self.actors.len() as u32 - 1))
    }

    /// Has the mechanics check those who begin the fight of an encounter.
    pub fn check_lineup(
        &self,
        linker: &mut Linker,
        seats: impl Iterator<Item = Seat>,
        encounter: u32,
    ) {
        let actors = seats.map(|seat| &self.actors[seat.index()]);
        let lineup = actors.map(|actor| (&actor.name, &self.templates[actor.template].own));
        linker.check_lineup(&lineup.collect::<Vec<_>>(), encounter);
    }

    /// Checks that those in `seats` have every stat that they will read of each other.
    pub fn check_fight(&self, linker: &mut Linker, seats: impl IntoIterator<Item = Seat>) {
        let mut actors: Vec<&Actor> =
            seats.into_iter().map(|seat| &self.actors[seat.index()]).collect();
        let is_in_fight =
            |reserve: &&Reserve| actors.iter().any(|actor| actor.team == reserve.team);
        let reserves: Vec<_> = self.reserves.iter().filter(is_in_fight).collect();
        actors.extend(reserves.iter().filter_map(|it| self.actors.get(it.seats.start as usize)));
        // Two of each are enough to read each other's stats.
        let kind = |at: usize| (actors[at].template, actors[at].team);
        let kept = (0..actors.len())
            .filter(|&at| at < 2 || kind(at) != kind(at - 1) || kind(at) != kind(at - 2));
        let actors: Vec<&Actor> = kept.map(|at| actors[at]).collect();
        let fight = actors.into_iter().map(|actor| Participant {
            name: &actor.name,
            template: &self.templates[actor.template],
            team: actor.team,
        });
        needs::check_fight(linker, &fight.collect::<Vec<_>>());
    }
}

fn id_key(id: &str) -> String {
    fold(id).replace(' ', "_")
}
