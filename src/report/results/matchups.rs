//! Who is too strong, and against whom.

use crate::base::{Name, grouped, ranked};
use crate::report::document::{
    Axis, Bars, Colour, Document, Figure, Heat, Medium, Phrase, Position, Role, Row, Rows, Scale,
    Section, Side, clip, short,
};
use crate::report::numbers::{counted, given_share, percent, percents, span};
use crate::report::phrases::{INCOMPLETE, all_of, incomplete, left_out, some_of};
use crate::report::{Context, Views, WriteCsv, csv};
use crate::tournament::{EntrantShare, Matchups};

/// The most entrants that get a column.
pub(super) const MOST_COLUMNS: usize = 16;
/// The most teams that are shown, of all those of a size.
const MOST_TEAMS: usize = 12;
/// The most pairs whose seatings are listed.
const MOST_PAIRS: usize = 200;
const OUTSIDE: &str = "Orange bars end clearly outside the grey band.";

impl Views for Matchups {
    const CSV: Option<WriteCsv<Self>> = Some(csv::matchups);

    fn document(&self, context: &Context) -> Document {
        let nouns = Nouns::of(self);
        let (field, each, seed) = (field(self), nouns.each(self.trials), self.seed);
        let sampled = self.teams.as_ref().filter(|teams| teams.sampled);
        let effort = sampled
            .map_or(each.clone(), |it| format!("sampled in {}", counted(it.battles, "battle")));
        let mut document = open(context, format!("{field}, {effort}, seed {seed}"));
        let contenders = self.entrants.len();
        document.say(sampled.map(|_| format!("The {contenders} contenders all met, with {each}.")));
        document.say(left_out(&self.left_out));
        document.say(incomplete(&self.incomplete));

        let ranking = ranked(&self.entrants, |one| one.p);
        answer(self, &ranking, &mut document);
        matrix(self, &mut document);
        document.add(shares(self, ranking, context.top));
        document.add(members(self));
        equilibrium(self, &mut document);
        let (first, share) = (nouns.first, percent(self.first_strike, 1));
        document.say([format!("The {first}'s share is {share}.")]);
        if let Some(range) = self.between.map(range) {
            let reason = match self.passed {
                true => format!("no share is clearly outside {range}."),
                false => format!("clearly outside {range}: {}.", some_of(self.outside())),
            };
            document.judge(self.passed, reason);
        }
        document
    }
}

pub(super) fn open(context: &Context, method: String) -> Document {
    let document = Document::new("Matchups", "Matchups", method).headed();
    Document { title: context.roster().into(), ..document }
}

pub(super) fn range(between: [f64; 2]) -> String {
    between.map(given_share).join(" to ")
}

/// What the sides and their fights are called.
pub(super) struct Nouns {
    pub side: &'static str,
    pub fight: &'static str,
    /// Whoever has the first seating.
    pub first: &'static str,
}

impl Nouns {
    pub fn of(result: &Matchups) -> Self {
        match result.teams {
            Some(_) => Self { side: "team", fight: "battle", first: "first-listed team" },
            None if result.has_turn_order => {
                Self { side: "entrant", fight: "duel", first: "first-listed entrant" }
            }
            None => Self { side: "entrant", fight: "duel", first: "first striker" },
        }
    }

    pub fn each(&self, trials: u64) -> String {
        format!("{} for each pair in each seating", counted(trials, self.fight))
    }
}

fn is_sampled(result: &Matchups) -> bool {
    result.teams.as_ref().is_some_and(|teams| teams.sampled)
}

/// `8 entrants`, or `56 teams of 3`.
fn field(result: &Matchups) -> String {
    let Some(teams) = &result.teams else {
        return counted(result.entrants.len() as u64, "entrant");
    };
    let size = teams.size.map(|size| format!(" of {size}")).unwrap_or_default();
    format!("{}{size}", counted(teams.count, if teams.ordered { "ordered team" } else { "team" }))
}

/// Whether it is the members who are to be level, since the teams are all that they can form.
pub(super) fn weighs_members(result: &Matchups) -> bool {
    result.teams.as_ref().is_some_and(|teams| teams.size.is_some())
}

fn answer(result: &Matchups, ranking: &[&EntrantShare], document: &mut Document) {
    let Nouns { side, fight, .. } = Nouns::of(result);
    let told = |one: &EntrantShare| (short(&one.name), percent(one.p, 1));
    let Some(best) = ranking.first() else {
        document.answer = "Nobody entered.".into();
        return;
    };
    let (name, share) = told(best);
    document.answer = match ranking {
        [_, .., worst] if best.p == worst.p => format!("Every {side} takes an equal share."),
        [_, next, ..] if next.high >= best.low => {
            let (rival, other) = told(next);
            format!(
                "{name} and {rival} are level at the top, with {share} and {other} of their {fight}s."
            )
        }
        _ => format!("{name} is the strongest, with {share} of its {fight}s."),
    };
    document.interval = Some(format!("{} for {name}", span(best.low, best.high)));
    if let [.., next, worst] = ranking
        && worst.high < next.low
        && !is_sampled(result)
    {
        let (name, share) = told(worst);
        document.explain([format!("{name} comes last, with {share}.")]);
    }
}

/// `top` is how many to show, if not as many as usual.
fn shares(result: &Matchups, ranking: Vec<&EntrantShare>, top: Option<usize>) -> Section {
    let (Nouns { side, fight, .. }, of_all_teams) = (Nouns::of(result), weighs_members(result));
    let heading = if result.teams.is_some() { "members" } else { "class" };
    let about = |one: &EntrantShare| {
        let mut all: Vec<_> = one.class.iter().chain(&one.members).map(Name::to_string).collect();
        if all.len() > 6 {
            let rest = all.split_off(5).len();
            all.push(format!("{rest} more"));
        }
        (!of_all_teams).then(|| all.join(", "))
    };
    let is_incomplete = |one: &EntrantShare| {
        one.members.iter().chain([&one.name]).any(|it| result.incomplete.contains_key(it))
    };
    let most = top.unwrap_or(if of_all_teams { MOST_TEAMS } else { Bars::MOST });
    let which = if is_sampled(result) { "strongest that a search found" } else { "strongest" };
    let between = result.between.filter(|_| !of_all_teams);
    let bars = Bars::on(Axis::shares(format!("share of all its {fight}s"))).rule(0.5).band(between);
    let rows = Rows::first(most, which, (1_u32..).zip(ranking))
        .name(side, |(_, one)| &one.name)
        .column(Role::Name, heading, |(_, one)| about(one))
        .value("overall", |(_, one)| percent(one.p, 1))
        .interval(|(_, one)| Some(percents(one.low, one.high, 1)))
        .blocks(30, |(_, one)| one.p)
        .mark(INCOMPLETE, |(_, one)| is_incomplete(one))
        .chart(bars, |(rank, one)| {
            let row = Row::bar(Colour::of(!one.outside), one.p).within(one.low, one.high);
            match () {
                _ if is_incomplete(one) => row.aside(INCOMPLETE),
                _ if of_all_teams => row.aside(format!("#{rank}")),
                _ => row,
            }
        });
    Section::new(if of_all_teams { "The best teams" } else { "Against the whole field" })
        .note(format!("A {fight} without a winner counts as half. Brackets are 95% intervals."))
        .note_if(between.is_some(), OUTSIDE)
        .table(rows)
}

fn members(result: &Matchups) -> Section {
    // Members who are in one team each would only repeat their teams' shares.
    let places: usize = result.entrants.iter().map(|team| team.members.len()).sum();
    let tell = weighs_members(result) || places > result.members.len();
    let points = |gap: f64| format!("{:+.1}%", (gap * 1_000.0).round() / 10.0 + 0.0);
    let between = result.between.filter(|_| weighs_members(result));
    let bars =
        Bars::on(Axis::shares("mean share of the teams that have it")).rule(0.5).band(between);
    let ranking = ranked(result.members.iter().filter(|_| tell), |one| one.p);
    let rows = Rows::first(Bars::MOST, "strongest", ranking)
        .name("member", |one| &one.name)
        .value("its teams", |one| percent(one.p, 1))
        .interval(|one| Some(percents(one.low, one.high, 1)))
        .number("adds", |one| points(one.adds))
        .blocks(30, |one| one.p)
        .mark(INCOMPLETE, |one| result.incomplete.contains_key(&one.name))
        .chart(bars, |one| {
            let row = Row::bar(Colour::of(!one.outside), one.p).within(one.low, one.high);
            row.aside(format!("adds {}", points(one.adds)))
        });
    Section::new("What each member adds")
        .note("What a member adds is the gap between the teams that have it and those that do not.")
        .note_if(between.is_some(), OUTSIDE)
        .table(rows)
}

/// Says whether the game has one answer, and else shows the mix.
fn equilibrium(result: &Matchups, document: &mut Document) {
    let side = if is_sampled(result) { "contender" } else { Nouns::of(result).side };
    // Among those who are level, luck would decide the weights, so there are none to show.
    let mix = result.equilibrium.iter().filter(|one| one.weight > 0.0 && result.level.is_empty());
    let mix = ranked(mix, |one| one.weight);
    let outsiders = result.equilibrium.iter().filter(|one| one.weight == 0.0);
    let sentences = match (&result.answer, outsiders.rev().max_by(|a, b| a.p.total_cmp(&b.p))) {
        _ if !result.level.is_empty() => {
            let all = all_of(result.level.iter().map(Name::to_string).collect());
            vec![format!("No {side} clearly beats all the rest. Head to head, {all} are level.")]
        }
        _ if result.exploitability > 0.0 => vec![
            "There is no single answer, and too many contend to find the mix exactly.".into(),
            format!(
                "The best reply to this one takes {}.",
                percent(0.5 + result.exploitability, 1)
            ),
        ],
        (Some(only), Some(reply)) => vec![
            format!("There is one answer: no {side} beats {only}."),
            format!("The best reply, {}, takes {}.", reply.name, percent(reply.p, 1)),
        ],
        _ => vec![format!(
            "There is no single answer: the mix that no {side} beats has {} of the {}.",
            grouped(mix.len() as u64),
            grouped(result.entrants.len() as u64)
        )],
    };
    document.say(sentences);
    let rows = Rows::first(20, "heaviest", mix.iter().filter(|_| mix.len() > 1))
        .name("equilibrium", |one| &one.name)
        .value("weight", |one| percent(one.weight, 1))
        .blocks(30, |one| one.weight)
        .chart(Bars::on(Axis::shares("how often to choose it")), |one| {
            Row::bar(Colour::BLUE, one.weight)
        });
    let section = Section::new("The mix that cannot be exploited")
        .note("Choose at random with these weights, and no opponent’s choice takes more than half.")
        .note_if(is_sampled(result), "It is worked out among the contenders.");
    document.add(section.table(rows));
}

fn matrix(result: &Matchups, document: &mut Document) {
    let (count, section) = (result.entrants.len(), heat_map(result));
    // Such teams' names are long, and the ranking says more.
    if weighs_members(result) && count > MOST_COLUMNS / 2 {
        return document.add(section);
    }
    if count > MOST_COLUMNS {
        let excuse = Phrase::faint("The matrix is too wide to show; --json lists every pair.");
        document.pause().print([excuse]);
        return document.add(section);
    }
    let names: Vec<_> = result.entrants.iter().map(|one| one.name.to_string()).collect();
    // Where names would make it too wide, columns go by their rows' numbers.
    let numbered = names.iter().map(|name| name.chars().count().max(6) + 2).sum::<usize>() > 80;
    let rows = Rows::of(0..count).name("row against column", |&a| {
        if numbered { format!("{}. {}", a + 1, names[a]) } else { names[a].clone() }
    });
    let rows = (0..count).fold(rows, |rows, b| {
        let heading = if numbered { (b + 1).to_string() } else { names[b].clone() };
        rows.optional(heading, |&a| Some(percent(result.pair(a, b)?.p, usize::from(!numbered))))
    });
    document.add(section.table(rows.only(Medium::Terminal)));
}

fn heat_map(result: &Matchups) -> Section {
    let mut order = ranked(0..result.entrants.len(), |&at| result.entrants[at].p);
    let of_all_teams = weighs_members(result);
    if of_all_teams {
        order.truncate(MOST_TEAMS);
    }
    // A phone shows only the start of a long name, and then its rank tells it apart.
    let long = result.entrants.iter().any(|one| one.name.as_str().chars().count() > 12);
    let name = |(rank, &at): (u32, &usize)| match &result.entrants[at].name {
        _ if of_all_teams => format!("#{rank}"),
        name if long => format!("{rank}. {name}"),
        name => name.to_string(),
    };
    let names: Vec<_> = (1..).zip(&order).map(name).collect();
    let map = Heat::new(
        Scale::diverging(Axis::shares("the row’s share against the column")),
        &[Nouns::of(result).side, "opponent"]
            .map(|it| Side { label: it.into(), names: names.clone() }),
        |row, column| result.pair(order[row], order[column]).map(|pair| pair.p),
        |share| percent(share, 0),
    );
    let is_few = order.len() * order.len().saturating_sub(1) / 2 <= MOST_PAIRS && !of_all_teams;
    let listed = if is_few { order.len() } else { 0 };
    let pairs = (0..listed).flat_map(|a| (a + 1..listed).map(move |b| (a, b)));
    let seatings = Rows::of(pairs.filter_map(|(a, b)| result.pair(order[a], order[b])))
        .name("pair", |it| [&it.a, &it.b].map(|name| clip(name.as_str(), 25)).join(" against "))
        .number("share", |it| percent(it.p, 1))
        .number("striking first", |it| percent(it.first, 1))
        .number("striking second", |it| percent(it.second, 1));
    Section::new("Who beats whom")
        .at(Position::Last)
        .note("The strongest come first. Blue is a win for the row, and orange a loss.")
        .note_if(of_all_teams, "These are the best teams, numbered as above.")
        .showing(Heat::MOST, order.len(), "ones at even steps down the ranking")
        .figures([Figure::Heat(map)])
        .table(seatings.folded("What striking first is worth to each").only(Medium::Page))
}
