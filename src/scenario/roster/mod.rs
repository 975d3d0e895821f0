//! A tournament's entrants as they were written, kept as rows so that millions fit.

mod chances;
mod classes;
mod random;
mod stages;
mod stakes;
mod table;
mod teams;

use std::sync::Arc;

use indexmap::IndexSet;

pub use self::classes::LeftOut;
use self::stages::Stages;
use self::stakes::Stakes;
use super::listing::Listing;
use super::needs::{self, Participant};
use super::summons::Summonses;
use super::{Character, Loader, Mode};
use crate::base::{Diagnostic, Name, Result, Span};

use crate::compile::{Linker, Template};
use crate::engine::{Format, Ruleset};
use crate::formula::Stat;
use crate::input::document::Node;
use crate::narration::Voice;

/// The most entrants in a tournament.
const MOST_ENTRANTS: u32 = 10_000_000;

type Kinds = IndexSet<smallvec::SmallVec<[u64; 5]>, foldhash::fast::RandomState>;

/// The entrants of a tournament. A [`Loader`] makes one from CSV, from a scenario's characters,
/// from [`Character`]s or at random. A clone shares the entrants.
#[derive(Clone)]
pub struct Roster {
    pub(crate) ruleset: Ruleset,

    pub(crate) format: Format,
    stakes: Stakes,
    pub(crate) moulds: Arc<[Mould]>,
    summonses: Summonses,
    stages: Arc<Stages>,
    /// Each distinct entrant: the number of its mould, and then the bits of its values.
    kinds: Arc<Kinds>,
    /// Each entrant's kind.
    pub(crate) entrants: Arc<Vec<u32>>,
    names: Arc<Names>,
    teams: Arc<Names>,
    /// Where each entrant was written, as far as that is kept.
    places: Arc<Places>,
    warnings: Vec<Diagnostic>,
    left_out: Vec<LeftOut>,
    /// Whether its entrants were drawn at random.
    pub(crate) is_drawn: bool,
}

/// A template, and the stats that each of its entrants fills in.
#[derive(Clone)]
pub(crate) struct Mould {
    pub template: Template,
    pub blanks: Vec<Stat>,
}

/// All the names in one string. With none, entrants go by class and number.
#[derive(Default)]
struct Names {
    text: String,
    ends: Vec<u32>,
}

impl Names {
    fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
    }

    fn get(&self, entrant: usize) -> Option<&str> {
        let end = *self.ends.get(entrant)?;
        let start = entrant.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.text[start as usize..end as usize])
    }
}

enum Places {
    Nowhere,
    /// One for each mould.
    Tables(Vec<Span>),
    /// The file, and where in it.
    Lines(String, Lines),
}

/// The entrant that starts each run of consecutive lines, and its line.
#[derive(Default)]
struct Lines(Vec<(u32, u32)>);

impl Lines {
    fn note(&mut self, entrant: u32, line: u32) {
        if self.0.last().is_none_or(|last| line - last.1 != entrant - last.0) {
            self.0.push((entrant, line));
        }
    }

    fn of(&self, entrant: u32) -> u32 {
        let (first, line) = self.0[self.0.partition_point(|run| run.0 <= entrant) - 1];
        line + (entrant - first)
    }
}

impl Roster {
    /// How many entrants it has.
    pub fn len(&self) -> usize {
        self.entrants.len()
    }

    /// Whether it has no entrants.
    pub fn is_empty(&self) -> bool {
        self.entrants.is_empty()
    }

    /// What looked like a mistake but did not stop it loading, such as an ignored column.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The classes that did not enter, if it has one entrant of each.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    pub(crate) fn name(&self, entrant: usize) -> Name {
        let numbered =
            || format!("{} {}", self.class(entrant).unwrap_or_default().as_str(), entrant + 1);
        self.names.get(entrant).map_or_else(|| numbered().into(), Name::from)
    }

    pub(crate) fn class(&self, entrant: usize) -> Option<Name> {
        self.template_of(entrant).class.clone()
    }

    fn template_of(&self, entrant: usize) -> &Template {
        &self.moulds[self.kind(self.entrants[entrant]).0].template
    }

    /// What each `incomplete` entrant lacks, by name.
    pub(crate) fn incomplete(&self) -> indexmap::IndexMap<Name, Name> {
        let lack = |at| self.template_of(at).incomplete.clone().map(|lack| (self.name(at), lack));
        (0..self.len()).filter_map(lack).collect()
    }

    /// The bytes that one thread takes to hold a tournament of its own, erring high.
    pub(crate) fn footprint(&self) -> u64 {
        250 * self.len() as u64
    }

    pub(crate) fn kinds(&self) -> usize {
        self.kinds.len()
    }

    /// A kind's mould, and the values of that mould's blanks.
    pub(crate) fn kind(&self, kind: u32) -> (usize, impl Iterator<Item = f64>) {
        let row = &self.kinds[kind as usize];
        (row[0] as usize, row[1..].iter().copied().map(f64::from_bits))
    }

    /// Says where the entrant that a problem is about was written.
    pub(crate) fn locate(&self, problem: Diagnostic, entrant: usize) -> Diagnostic {
        match &*self.places {
            Places::Nowhere => problem,
            Places::Tables(spans) => problem.at(&spans[self.kind(self.entrants[entrant]).0]),
            Places::Lines(file, lines) => {
                problem.note(format!("see {file}:{0}, row {0}", lines.of(entrant as u32)))
            }
        }
    }
}

impl std::fmt::Debug for Roster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Roster").field("entrants", &self.len()).finish_non_exhaustive()
    }
}

/// A roster that is being filled.
#[derive(Default)]
struct Draft {
    moulds: Vec<Mould>,
    /// For each mould, its first entrant's name and how many entrants it has.
    uses: Vec<(Name, u32)>,
    kinds: Kinds,
    entrants: Vec<u32>,
    /// The rows of the latest entrants, end to end. Finding a row's kind misses the cache, so that
    /// is done for many at once, and the misses overlap.
    unsorted: Vec<u64>,
    count: u32,
    names: Names,
    teams: Names,
    /// What a file's formulas call each, if that can differ from its name.
    ids: Names,
}

impl Draft {
    fn add_mould(&mut self, mould: Mould, first: Name) -> u64 {
        self.moulds.push(mould);
        self.uses.push((first, 0));
        self.moulds.len() as u64 - 1
    }

    /// Adds an entrant whose `row` is its mould's number and then the bits of its values.
    #[inline]
    fn add(&mut self, name: Option<&str>, row: &[u64]) -> Result<(), Diagnostic> {
        if self.count == MOST_ENTRANTS || self.names.text.len() > (u32::MAX / 2) as usize {
            return Err(too_many());
        }
        self.unsorted.extend(row.iter().copied());
        self.count += 1;
        if self.count.is_multiple_of(1_024) {
            self.find_kinds();
        }
        self.uses[row[0] as usize].1 += 1;
        if let Some(name) = name {
            self.names.push(name);
        }
        Ok(())
    }

    /// Finds the kind of each entrant that has none yet.
    fn find_kinds(&mut self) {
        let mut rows = &self.unsorted[..];
        while let Some(&mould) = rows.first() {
            let row;
            (row, rows) = rows.split_at(1 + self.moulds[mould as usize].blanks.len());
            let known = self.kinds.get_index_of(row);
            self.entrants
                .push(known.unwrap_or_else(|| self.kinds.insert_full(row.into()).0) as u32);
        }
        self.unsorted.clear();
    }

    /// Anyone can meet anyone, so each mould fights every other, and itself if it has two entrants.
    fn participants(&self) -> (Vec<Participant<'_>>, Vec<usize>) {
        let copies = |(mould, (_, count)): (_, &(_, u32))| vec![mould; (*count).min(2) as usize];
        let moulds: Vec<usize> = self.uses.iter().enumerate().flat_map(copies).collect();
        let participant = |(team, &mould): (u32, &usize)| Participant {
            name: &self.uses[mould].0,
            template: &self.moulds[mould].template,
            team,
        };
        ((0..).zip(&moulds).map(participant).collect(), moulds)
    }

    fn finish(mut self, loader: &Loader, linker: &mut Linker, places: Places) -> Result<Roster> {
        self.find_kinds();
        let mut summonses = Summonses::default();
        for (mould, (name, _)) in self.moulds.iter().zip(&self.uses) {
            summonses.add(linker, &loader.top, name, &mould.template);
        }
        let mut fight = self.participants().0;
        for ((name, template), team) in summonses.all().zip(fight.len() as u32..) {
            fight.push(Participant { name, template, team });
        }
        needs::check_fight(linker, &fight);
        self.check_chances(linker, &summonses);
        linker.take_demands();
        let stakes = Stakes::read(loader, linker, &mut self);
        let demands = linker.take_demands();
        let Self { moulds, kinds, entrants, names, teams, .. } = self;
        let fighters =
            || moulds.iter().map(|mould| &mould.template).chain(summonses.all().map(|one| &one.1));
        let mut format = Format { voice: Voice::Duel, ..loader.format(linker, Mode::Battle) };
        loader.heed_initiative(&mut format, fighters());
        let idle = loader.idle_gauges(&format, fighters());
        linker.problems.extend(idle);
        let warnings = loader.conclude(linker)?;
        Ok(Roster {
            ruleset: linker.ruleset(fighters(), &demands),

            format,
            stakes,
            stages: Arc::default(),
            moulds: moulds.into(),
            summonses,
            kinds: kinds.into(),
            entrants: entrants.into(),
            names: names.into(),
            teams: teams.into(),
            places: places.into(),
            warnings,
            left_out: Vec::new(),
            is_drawn: false,
        })
    }
}

fn too_many() -> Diagnostic {
    Diagnostic::error("more than the limit of 10,000,000 entrants")
        .hint("hold a smaller tournament")
}

impl Loader {
    /// The `[[character]]`s that have been read, as entrants. If there are none, one of each of your
    /// own classes enters, unless it is `abstract` or could not fight as it stands.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).text("classes.toml", r#"
    ///     class.unit = { abstract = true, health = 9, melee = "d4" }
    ///     class.ox = { extends = "unit", health = 12 }
    ///     class.fox = { extends = "unit", melee = "d6" }
    /// "#)?;
    /// let roster = loader.roster()?;
    /// assert_eq!((roster.len(), roster.left_out()[0].name.as_str()), (2, "unit"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn roster(&self) -> Result<Roster> {
        match self.list("character") {
            [] => self.roster_of_classes(),
            characters => self.roster_of_tables(characters),
        }
    }

    /// The characters of a file that a scenario may include. Its endings and goals can be about others.
    pub(crate) fn roster_of_part(&self) -> Result<Roster> {
        let mut part = self.clone();
        ["ending", "goal"].into_iter().for_each(|key| _ = part.top.remove(key));
        part.roster_of_tables(self.list("character"))
    }

    /// These characters, as entrants.
    ///
    /// ```
    /// use tiltyard::{Character, Loader, Rules};
    ///
    /// let entrant = |name, level| Character::new(name, "fighter").stat("level", level).stat("strength", 4);
    /// let roster = Loader::new(&Rules::standard()).roster_of([entrant("Ash", 3), entrant("Birch", 9), entrant("Cedar", 4)])?;
    /// let winner = roster.tournament().run()?.winner.unwrap();
    /// assert_eq!((winner.name.as_str(), winner.health.get()), ("Birch", 10.0));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn roster_of(&self, characters: impl IntoIterator<Item = Character>) -> Result<Roster> {
        let tables: Result<Vec<Node>> =
            characters.into_iter().map(|character| character.node()).collect();
        self.roster_of_tables(&tables?)
    }

    fn roster_of_tables(&self, tables: &[Node]) -> Result<Roster> {
        let stats = tables.iter().filter_map(|it| it.as_table()?.inner("stats"));
        let stats: Vec<Name> = stats.flat_map(|it| it.iter().map(|it| it.0.into())).collect();
        let (mut linker, mut draft) = (self.linker_for(Some(&stats)), Draft::default());
        let read = |table| {
            Listing::read(&mut linker, &self.top, table, (MOST_ENTRANTS, "entrants"), false)
        };
        let listings: Vec<Listing> = tables.iter().filter_map(read).collect();
        for listing in &listings {
            let mould = Mould { template: listing.template.clone(), blanks: Vec::new() };
            let mould = draft.add_mould(mould, listing.name.clone());
            for (name, id) in listing.copies(&listing.name).zip(listing.copies(&listing.id)) {
                draft.ids.push(id.as_str());
                let added = draft.add(Some(name.as_str()), &[mould]);
                added.map_err(|problem| problem.at(&listing.span))?;
                draft.teams.push(listing.team.as_ref().map_or("", Name::as_str));
            }
        }
        let spans = listings.into_iter().map(|listing| listing.span).collect();
        draft.finish(self, &mut linker, Places::Tables(spans))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Loader, Rules};

    #[test]
    fn an_entrant_is_found_on_its_own_line_after_gaps() {
        let csv = "name,health,melee\nAsh,5,1\n\n\nBirch,5,1\nCedar,1 - 1 * 1,1\n\nElm,5,1\n";
        let roster =
            Loader::new(&Rules::standard()).csv_roster("gaps.csv", csv.as_bytes()).unwrap();
        let error = roster.check().unwrap_err().to_string();
        assert!(error.contains("gaps.csv:6"), "{error}");
    }
}
