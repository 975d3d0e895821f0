//! An encounter's `enemies`: seats for all who could come, and how it is drawn who does.

use std::ops::Range;

use foldhash::HashMap;

use super::cast::{Cast, MOST_CHARACTERS};
use crate::base::{Diagnostic, Name, fold};
use crate::compile::{Linker, Scope};
use crate::engine::{Fight, Formula, Seat, Seats};
use crate::formula::Variable;
use crate::input::document::{Field, Node, Table, Value};
use crate::narration::Role;

pub(crate) struct Enemies {
    pub seats: Range<u32>,
    /// One group is drawn from each of these.
    choices: Vec<Vec<Group>>,
}

type Group = Vec<Squad>;

/// Enemies of one class. If fewer come than there are seats, they take the first ones.
struct Squad {
    seats: Range<u32>,
    count: Formula,
}

/// Reads the enemies of one `[[encounter]]`.
struct Muster<'m> {
    linker: &'m mut Linker,
    top: &'m Table,
    cast: &'m mut Cast,
    /// The encounter's `at`, and the numbers of its fights.
    at: Option<&'m Node>,
    fights: Range<u32>,
}

impl Enemies {
    pub(super) fn read(
        linker: &mut Linker,
        top: &Table,
        cast: &mut Cast,
        encounter: &Node,
        fights: Range<u32>,
    ) -> Option<Self> {
        let (keys, start) = (encounter.as_table()?, cast.actors.len());
        let mut muster = Muster { linker, top, cast, at: keys.enabled("at"), fights };
        let mut choices = Vec::new();
        for entry in keys.entries("enemies") {
            let mut fields = muster.linker.problems.keep(entry.counted())?;
            let one_of = muster.take_key(&mut fields, "one_of");
            let at = muster.take_key(&mut fields, "at");
            if !fields.is_empty() {
                choices.push(vec![muster.group(fields, at.as_ref())]);
            }
            if let Some(list) = one_of {
                let groups =
                    list.items().iter().map(|group| muster.alternative(group, at.as_ref()));
                choices.push(groups.collect::<Option<Vec<_>>>()?);
            }
        }
        if choices.is_empty() || choices.iter().any(Vec::is_empty) {
            let problem = encounter.span.error("this encounter has no enemies");
            linker.problems.add(problem.hint("list their classes, as in `enemies = [\"ogre\", \"ogre\"]` or `enemies = { ogre = 2 }`"));
            return None;
        }
        number_namesakes(cast, start);
        Some(Self { seats: start as u32..cast.actors.len() as u32, choices })
    }

    /// Whether the same ones come every time.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        let is_fixed = |group: &Group| group.iter().all(|squad| squad.count.number().is_some());
        self.choices.iter().all(|groups| matches!(&groups[..], [only] if is_fixed(only)))
    }

    /// Those who come to the encounter with this number.
    pub fn draw(&self, encounter: u32, fight: &mut Fight) -> Seats {
        let mut seats = Seats::new();
        for groups in &self.choices {
            for squad in &groups[fight.dice().pick(groups.len())] {
                let count = Fight::as_count(fight.eval_overall(squad.count, &[encounter.into()]));
                seats.extend(squad.seats.clone().take(count as usize).map(Seat));
            }
        }
        seats
    }

    /// Lineups at their largest, enough for every group that can be drawn to be in one.
    pub(super) fn lineups(&self) -> impl Iterator<Item = Vec<Seat>> {
        let ways = self.choices.iter().map(Vec::len).max().unwrap_or(0);
        (0..ways).map(|way| {
            let squads = self.choices.iter().flat_map(|groups| &groups[way % groups.len()]);
            squads.flat_map(|squad| squad.seats.clone().map(Seat)).collect()
        })
    }
}

impl Muster<'_> {
    /// Takes a key out from among the counts, unless a class has its name.
    fn take_key(&self, fields: &mut Vec<Field>, key: &str) -> Option<Node> {
        let at = fields.iter().position(|field| fold(field.name.as_str()) == key)?;
        let is_class =
            self.linker.library.position("class", &Node::text(key, &fields[at].span)).is_some();
        (!is_class).then(|| fields.remove(at).node)
    }

    fn alternative(&mut self, group: &Node, at: Option<&Node>) -> Option<Group> {
        let mut fields = self.linker.problems.keep(group.counted())?;
        let own = self.take_key(&mut fields, "at");
        Some(self.group(fields, own.as_ref().or(at)))
    }

    fn group(&mut self, counts: Vec<Field>, at: Option<&Node>) -> Group {
        counts.into_iter().filter_map(|count| self.squad(count, at)).collect()
    }

    /// An `at` under a class comes first, then one beside the counts, and then the encounter's, which
    /// may be a table by class.
    fn squad(&mut self, Field { name, span, node }: Field, at: Option<&Node>) -> Option<Squad> {
        let (class, one) = (Node::text(name.as_str(), &span), Node::new(Value::Integer(1), &span));
        let known = self.linker.library.find("class", &class);
        self.linker.problems.keep(known)?;
        let keys = node.as_table();
        keys.into_iter()
            .for_each(|keys| keys.check_keys(&["count", "at"], &mut self.linker.problems));
        let common = self.at.and_then(|at| at.table().map_or(Some(at), |by| by.get(name.as_str())));
        let at = keys.and_then(|keys| keys.get("at")).or(at).or(common);
        let (count, most) =
            self.count(keys.map_or(&node, |keys| keys.get("count").unwrap_or(&one)))?;
        let start = self.cast.actors.len() as u32;
        for _ in 0..most {
            self.cast.add_monster(self.linker, self.top, (&class, at), Role::Fighter)?;
        }
        Some(Squad { seats: start..start + most, count })
    }

    /// A count, and the most that it can come to.
    fn count(&mut self, node: &Node) -> Option<(Formula, u32)> {
        let errors = self.linker.problems.count();
        let count = self.linker.compile_with(node, |_, path, _| match &*fold(&path.join(".")) {
            "encounter" => Ok(Variable::Given(0)),
            other => Err(Diagnostic::error(format!("`{other}` cannot be read here"))
                .hint("a number of enemies has numbers, dice and `encounter`")),
        });
        let Some(program) = self.linker.rulebook.program(count) else {
            let is_sound = self.linker.problems.count() == errors;
            let most =
                is_sound.then(|| self.linker.fixed_count(node, MOST_CHARACTERS, "enemies"))??;
            return Some((count, most));
        };
        let at = |number: u32| {
            program.expr.knowing(&|_| Some(number.into())).bounds().map(|bounds| bounds[1])
        };
        let most = self.fights.clone().try_fold(0.0, |most, number| Some(at(number)?.max(most)));
        let problem = node.span.error("nothing keeps this within the limit of 100,000 enemies");
        let most = most.filter(|&most| most <= MOST_CHARACTERS.into());
        let most = most.ok_or(problem.hint("cap it, as in `clamp(…, 1, 8)`"));
        let most = self.linker.problems.keep(most)?;
        self.linker.admit_overall(count, Scope::OWN);
        Some((count, Fight::as_count(most) as u32))
    }
}

/// Adds a number to each name that several actors share, from the seat `start` on.
fn number_namesakes(cast: &mut Cast, start: usize) {
    let mut counts: HashMap<Name, (u32, u32)> = HashMap::default();
    cast.actors[start..]
        .iter()
        .for_each(|actor| counts.entry(actor.id.clone()).or_default().0 += 1);
    for actor in &mut cast.actors[start..] {
        if let Some((2.., seen)) = counts.get_mut(&actor.id) {
            *seen += 1;
            actor.name = format!("{} {seen}", actor.id.as_str()).into();
        }
    }
}
