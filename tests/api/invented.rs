//! Small scenarios drawn from a seed, which between them use every key in every mode of fighting.

use std::ops::{Range, RangeInclusive};

use fastrand::Rng;

/// The first `count` seeds. For a wider search, set `TILTYARD_SEEDS` to a range such as `0..50000`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("TILTYARD_SEEDS") else { return 0..count };
    let (from, to) = range.split_once("..").expect("TILTYARD_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

/// The text of a scenario that loads, runs without a fault, and is most often small enough to solve.
pub fn scenario(seed: u64) -> String {
    Inventor::new(seed, false).scenario()
}

/// The same, but every other one also has keys of the [`outsiders`](crate::outsiders).
pub fn extended_scenario(seed: u64) -> String {
    Inventor::new(seed, seed % 2 == 1).scenario()
}

/// The same, but in every fourth some characters have the policy [`BEST`] or [`LOOKAHEAD`].
pub fn planned_scenario(seed: u64) -> String {
    Inventor { plans: seed % 8 < 2, ..Inventor::new(seed, seed % 2 == 1) }.scenario()
}

pub const BEST: &str = "policy = \"best\"";
pub const LOOKAHEAD: &str = "policy.lookahead = 8";

/// A battle of the same kind, but with so many fighters that the engine keeps an index of them.
pub fn crowded_battle(seed: u64) -> String {
    Inventor { is_crowded: true, ..Inventor::new(seed, seed % 2 == 1) }.scenario()
}

/// The text of some entrants, many of them alike, with the keys of an [`extended_scenario`].
pub fn roster(seed: u64) -> String {
    let mut inventor = Inventor::new(seed, seed % 2 == 1);
    let mut lines = inventor.definitions();
    for name in ["A", "B", "C", "D"] {
        let (class, count) = (inventor.class_name(), inventor.rng.u8(1..=3));
        let level = inventor.rng.u8(1..=2);
        lines.push(format!("[[character]]\nname = '{name}'\nclass = {class}\ncount = {count}"));
        lines.push(format!("stats.level = {level}"));
    }
    lines.join("\n")
}

const STATUSES: &[&str] =
    &["\"red\"", "\"blue\"", "[\"red\", \"blue\"]", "{ red = 2 }", "{ blue = \"d2 - 1\" }"];

/// Each function and kind of dice, with few and small results.
const FUNCTIONS: &[&str] = &[
    "d2 ** 2 - 1",
    "floor(sqrt(abs(might) + 3))",
    "ceil(log(d3))",
    "floor(exp(d2 - 1))",
    "clamp(might, 1, 2)",
    "pick(0, 1, d2)",
    "nth(d3, 1, 2)",
    "nth_highest(2, d2, d3, 1)",
    "repeat(2, d4 >= 3)",
    "reroll(d3, 1)",
    "min(d2!, 3)",
    "2d2dl1",
    "2d2dh1",
    "1dF + 1",
    "total(allies, each.level)",
    "most(enemies, each.health > 2)",
    "least(enemies, each.mana)",
    "min(enemy.health, 2)",
    "place",
    "takes.fire",
    "twice(d2) - 1",
];

/// Each `on`, and what it is about: a blow, another fighter, going out, or none of those.
const BLOW_TRIGGERS: &[&str] = &["hit", "hurt", "attacked", "struck", "miss", "dodge"];
const OTHER_TRIGGERS: &[&str] = &[
    "ally out",
    "enemy out",
    "ally hurt",
    "ally summoned",
    "enemy summoned",
    "ally turn",
    "enemy turn end",
    "acts",
    "ally acts",
    "enemy acts",
    "enemy acts",
    "damaged",
    "damaged",
    "ally damaged",
    "enemy damaged",
    "ally attacked",
    "enemy struck",
    "ally struck",
    "ally hit",
    "enemy miss",
    "ally dodge",
    "enemy kill",
];
const FALLEN_TRIGGERS: &[&str] = &["out", "fallen turn"];
const PLAIN_TRIGGERS: &[&str] =
    &["turn", "kill", "encounter end", "fight start", "round start", "round end", "turn end"];

struct Inventor {
    rng: Rng,
    /// Whether formulas may read the counts of turns, rounds and fights. Exact odds leave those out
    /// of their states when nothing does, so both kinds of scenario are needed.
    clock: bool,
    /// Likewise, these turn shortcuts off for a whole scenario, so each is only in some.
    provides: bool,
    summons: bool,
    policies: bool,
    outsiders: bool,
    /// Whether reactions chain. Everything that reacts then has few uses, so that they end.
    chain: bool,
    map: bool,
    cards: bool,
    plans: bool,
    is_crowded: bool,
}

impl Inventor {
    fn new(seed: u64, outsiders: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let [clock, provides, summons, policies, chain, map, cards] =
            [50, 25, 30, 35, 20, 35, 30].map(|percent| rng.u8(..100) < percent);
        Self {
            rng,
            clock,
            provides,
            summons,
            policies,
            outsiders,
            chain,
            map,
            cards,
            plans: false,
            is_crowded: false,
        }
    }

    fn one(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())].into()
    }

    fn several(
        &mut self,
        count: RangeInclusive<usize>,
        mut make: impl FnMut(&mut Self) -> String,
    ) -> String {
        let made: Vec<_> = (0..self.rng.usize(count)).map(|_| make(self)).collect();
        format!("[{}]", made.join(", "))
    }

    /// `key = value` for each row whose chance, in percent, comes up.
    fn keys(&mut self, rows: &[(u8, &str, String)]) -> Vec<String> {
        let chosen = rows.iter().filter(|(percent, ..)| self.rng.u8(..100) < *percent);
        chosen.map(|(_, key, value)| format!("{key} = {value}")).collect()
    }

    fn table(&mut self, rows: &[(u8, &str, String)]) -> String {
        format!("{{ {} }}", self.keys(rows).join(", "))
    }

    fn formula(&mut self, plain: &[&str], more: &[&str], timed: &[&str]) -> String {
        let timed = if self.clock { timed } else { &[] };
        format!("\"{}\"", self.one(&[plain, more, timed].concat()))
    }

    fn amount(&mut self, more: &[&str]) -> String {
        if self.rng.u8(..5) == 0 {
            let provided: &[_] = if self.provides { &["draw(luck)", "cut"] } else { &[] };
            return self.formula(FUNCTIONS, &provided.repeat(8), &[]);
        }
        let plain = ["0", "1", "1", "2", "3", "d2", "d2", "d3 - 1", "2d2kh1", "min(might, 3)"];
        self.formula(&plain, more, &["turn % 3", "min(round, 3)", "encounter"])
    }

    fn condition(&mut self, more: &[&str]) -> String {
        let mut plain =
            vec!["chance(0.3)", "health < 3", "enemies > 1", "allies", "not status.red"];
        let spatial = ["moved", "terrain.bog", "most(enemies, distance(each, self)) > 1"];
        plain.extend(spatial.into_iter().filter(|_| self.map));
        plain.extend(
            ["hand.size", "pile.ace + discards.size > 1"].into_iter().filter(|_| self.cards),
        );
        self.formula(&plain, more, &["turn == 1", "round % 2", "encounter > 1"])
    }

    fn aim(&mut self) -> String {
        let words =
            &["random", "first", "weakest", "strongest", "nearest"][..4 + usize::from(self.map)];
        self.formula(words, &["target.might", "-target.status.red", "d2"], &["target.turn"])
    }

    fn trigger(&mut self) -> String {
        let kinds = [BLOW_TRIGGERS, BLOW_TRIGGERS, OTHER_TRIGGERS, FALLEN_TRIGGERS, PLAIN_TRIGGERS];
        let steps = self.map && self.rng.u8(..4) == 0;
        let kind =
            if steps { &["enemy leaves", "enemy enters"] } else { self.rng.choice(kinds).unwrap() };
        if self.rng.u8(..5) < 2 { String::new() } else { self.one(kind) }
    }

    fn action(&mut self) -> String {
        let on = self.trigger();
        let is = |kind: &[&str]| kind.contains(&&*on);
        let mut targets = vec!["enemy", "enemy", "enemy", "enemy", "ally", "self", "fallen ally"];
        targets.extend([
            "other ally",
            "anyone",
            "fallen enemy",
            "ally ahead",
            "ally behind",
            "bench",
        ]);
        if is(BLOW_TRIGGERS) || is(OTHER_TRIGGERS) {
            targets.push("same");
        }
        targets.retain(|target| on != "encounter end" || *target != "enemy");
        let target = self.one(&targets);
        let hostile = u8::from(["enemy", "anyone"].contains(&&*target));
        let lets = self.rng.u8(..6) == 0;
        let mut read = match &*on {
            "hit" | "hurt" => vec!["trigger.dealt", "trigger.roll"],
            "struck" | "ally struck" => vec!["blow", "type.fire"],
            "damaged" => vec!["trigger.dealt", "type.fire"],
            "enemy acts" => vec!["tag.spell", "type.fire"],
            _ => vec!["target.ticks.blue == 1"],
        };
        read.extend(["burst"; 6].into_iter().filter(|_| lets));
        let read = &read[..];
        let (rolled, again) = (self.rng.u8(..4) == 0, self.rng.u8(..10) == 0);
        let summons = self.summons && self.rng.u8(..3) == 0;
        let may_not_end = again || summons || !on.is_empty() && self.chain;
        let is_limited = may_not_end || is(FALLEN_TRIGGERS) || is(OTHER_TRIGGERS);
        let is_optional = !on.is_empty() && self.rng.u8(..6) == 0;
        let in_parts = self.rng.u8(..8) == 0;
        let damage = match self.amount(read) {
            one if in_parts => format!("{{ fire = {one}, ice = 1 }}"),
            all => all,
        };
        let (map, cards) = (u8::from(self.map), u8::from(self.cards));
        let (always, is_choice) = (|is: bool| 100 * u8::from(is), u8::from(on.is_empty()));
        let rows = [
            (100, "name", self.one(&["\"jab\"", "\"hex\""])),
            (100, "target", format!("\"{target}\"")),
            (always(!on.is_empty()), "on", format!("\"{on}\"")),
            (25, "when", self.condition(&["target.health > 2", "not target.status.blue"])),
            (always(is_optional), "optional", "true".into()),
            (
                15 * is_choice + always(is_optional) / 2,
                "prefer",
                self.condition(&["target.health > 2"]),
            ),
            (20 * is_choice, "priority", self.one(&["1", "-1", "\"d2\""])),
            (always(target == "bench"), "swap", "true".into()),
            (25 * is_choice, "weight", self.one(&["0", "2", "\"1 + allies\""])),
            (20, "aim", self.aim()),
            (20, "targets", self.one(&["2", "\"all\"", "\"d2\""])),
            (always(is_limited).max(60 - 35 * hostile), "uses", self.one(&["1", "2", "\"d2\""])),
            (25, "cooldown", self.one(&["0", "1", "\"d2\""])),
            (15, "cost", "{ mana = 1 }".into()),
            (always(lets), "let", "{ spark = \"d2\", burst = \"spark + 1\" }".into()),
            (20, "times", self.one(&["2", "\"d2\"", "\"d2 - 1\""])),
            (always(rolled), "roll", "\"d3\"".into()),
            (always(rolled), "hit", "\"roll > 1\"".into()),
            (20, "chance", "0.6".into()),
            (10 + 75 * hostile, "damage", damage),
            (25, "tags", "[\"spell\"]".into()),
            (8, "fallen", "true".into()),
            (60 * u8::from(on.ends_with("acts")), "cancel", "true".into()),
            (15 * u8::from(self.provides), "shuffle", "\"luck\"".into()),
            (12, "on_hit", self.several(1..=2, |this| this.follower(lets, rolled))),
            (30 * u8::from(!in_parts), "type", "\"fire\"".into()),
            (85 - 80 * hostile, "heal", self.amount(read)),
            (
                10,
                "gain",
                self.one(&[
                    "{ might = 1 }",
                    "{ max_health = 1 }",
                    "{ mana = 1 }",
                    "{ health = 1 }",
                ]),
            ),
            (10, "set", self.one(&["{ might = 2 }", "{ mana = \"d2\" }"])),
            (35, "apply", self.one(STATUSES)),
            (10, "remove", self.one(&STATUSES[..3])),
            (12, "drain", self.amount(&["dealt"])),
            (12, "recoil", self.amount(&["dealt"])),
            (always(summons), "summon", self.one(&["\"imp\"", "[\"imp\", \"imp\"]"])),
            (15, "then", self.several(1..=2, |this| this.follower(lets, false))),
            (always(again), "again", self.condition(&[])),
            (70 * u8::from(on.ends_with("struck")), "damage_taken", "\"blow - d2\"".into()),
            (10, "quiet", "true".into()),
            (25, "reveals", "true".into()),
            (8 * u8::from(is_limited && !self.is_crowded), "give", "\"token\"".into()),
            (40 * map, "range", self.one(&["2", "[1, 2]", "\"any\"", "0"])),
            (20 * map, "area", self.one(&["{ burst = 1 }", "{ cone = 2 }", "{ line = 3 }"])),
            (20 * map, "push", self.one(&["1", "-1", "\"d2\""])),
            (10 * cards, "add_cards", "{ dud = 1 }".into()),
            // A trigger that drew without limit could keep a turn going for ever.
            (10 * cards * u8::from(is_limited || on.is_empty()), "draw", "1".into()),
            (10 * cards, "discard", "1".into()),
        ];
        self.table(&rows).replace("target.", if target == "self" { "0 + " } else { "target." })
    }

    /// An action in a `then` or an `on_hit`.
    fn follower(&mut self, lets: bool, reads_roll: bool) -> String {
        let rows = [
            (
                100,
                "target",
                self.one(&["\"same\"", "\"same\"", "\"self\"", "\"enemy\"", "\"beside\""]),
            ),
            (25, "when", self.condition(if reads_roll { &["roll > 2"; 6] } else { &[] })),
            (60, "damage", self.amount(if lets { &["burst"; 6] } else { &[] })),
            (25, "heal", "1".into()),
            (35, "apply", self.one(STATUSES)),
        ];
        self.table(&rows)
    }

    fn status(&mut self, other: &str) -> String {
        let ticks = ["\"every turn\"", "\"turn end\"", "\"round end\"", "\"source turn\""];
        // What a status lends starts afresh each time that it takes hold, so a chain might never end.
        let mut rows = self.gear();
        rows.retain(|row| !self.chain || row.1 != "actions");
        rows.iter_mut().for_each(|row| row.0 /= 2);
        let lends = |on: &&str| rows.iter().any(|row| row.2.contains(&format!("on = \"{on}\"")));
        let mut alert = [BLOW_TRIGGERS, OTHER_TRIGGERS, &["kill", "enemy leaves", "enemy enters"]]
            .concat()
            .into_iter();
        let may_stun = !alert.any(|on| !["hurt", "damaged"].contains(&on) && lends(&on));
        let (is_separate, soaks_stacks) = (self.rng.u8(..6) == 0, self.rng.u8(..8) == 0);
        rows.extend([
            (100 * u8::from(is_separate), "separate", "true".into()),
            (15, "lasts", "\"fight\"".into()),
            (100 * u8::from(soaks_stacks), "absorb_stacks", "true".into()),
            (70 + 30 * u8::from(is_separate), "turns", self.one(&["1", "2", "3", "\"d2\""])),
            (50, "ticks", self.one(&ticks)),
            (15, "until", self.condition(&[])),
            (15, "decay", "1".into()),
            (12, "linked", format!("\"{other}\"")),
            (40, "max_stacks", "2".into()),
            (50, "damage", self.amount(&["stacks", "source.might"])),
            (25, "type", "\"fire\"".into()),
            (20, "heal", self.amount(&["stacks"])),
            (10, "gain", "{ mana = \"mana < 2\" }".into()),
            (25, "stats", self.one(&["{ might = 1 }", "{ might = \"stacks * d2\" }"])),
            (20 * u8::from(!soaks_stacks), "absorb", self.one(&["1", "\"d2\""])),
            (30 * u8::from(may_stun), "stun", "true".into()),
        ]);
        self.table(&rows)
    }

    /// Keys that an item or a status can have as well as a fighter.
    fn gear(&mut self) -> Vec<(u8, &'static str, String)> {
        let mut rows = vec![
            (55, "actions", self.several(1..=2, Self::action)),
            (10, "boost", "{ factor = 2, hits = \"d2\" }".into()),
            (10, "guard", "{ chance = 0.4, limit = 1 }".into()),
            (10, "restore", "{ below = 3, to = 5 }".into()),
            (8, "revive", self.one(&["1", "\"d2 - 1\""])),
            (8, "recover", self.one(&["{ within = 0.4 }", "{ within = 0.5, uses = 1 }"])),
            (8, "special", "{ every = 2, heal = 1 }".into()),
            (5, "defense", "100".into()),
            (
                8,
                "damage_taken",
                self.one(&[
                    "\"blow - chance(0.5)\"",
                    "\"blow + type.fire\"",
                    "\"blow - tag.spell\"",
                ]),
            ),
            (12, "takes", self.one(&["{ fire = 0.5 }", "{ fire = 2 }"])),
            (8, "immune", self.one(&STATUSES[..3])),
            (10, "taunt", self.one(&["true", "\"health > 1\""])),
        ];
        if self.outsiders {
            rows.extend([
                (12, "aura", "{ might = 1 }".into()),
                (12, "daze", "\"chance(0.4)\"".into()),
                (8, "turtle", "\"chance(0.4)\"".into()),
                (12, "roar", "true".into()),
                (25, "timid", "\"d2 - 1\"".into()),
                (12, "bandage", "\"d2\"".into()),
                (12, "riposte", "1".into()),
                (8, "vendetta", "1".into()),
                (5, "bane", self.one(&["\"A\"", "\"B 2\""])),
            ]);
        }
        rows
    }

    fn item(&mut self) -> String {
        let recipe = r#"{ ingredients = ["Fries", "Fries", "Fries"], stirs = 1, heat = 1 }"#;
        let mut rows = self.gear();
        rows.iter_mut().for_each(|row| row.0 = row.0.max(20));
        rows.extend([(30, "stats", "{ might = 1 }".into()), (30, "brewed", recipe.into())]);
        self.table(&rows)
    }

    fn class(&mut self) -> String {
        let anger = ["{ threshold = 1 }", "{ threshold = 2, per_hit = \"d2\", per_defend = 2 }"];
        let policies = ["\"list\"", "\"random\"", "\"random\"", "\"bully\""];
        let policies = &policies[..3 + usize::from(self.outsiders)];
        let mut rows = self.gear();
        rows.extend([
            (100, "health", self.one(&["1", "2", "3", "4", "5", "\"d2 + 1\"", "\"2 + allies\""])),
            (90, "melee", self.amount(&["d3", "d4", "if(health > 2, 2, 1)"])),
            (15, "stats", "{ might = \"(d2)\", speed = \"d2\" }".into()),
            (40, "aim", self.aim()),
            (60, "initiative", self.amount(&["health"])),
            (12, "hidden", "true".into()),
            (80 * u8::from(self.map), "move", self.one(&["1", "2", "\"d2\""])),
            (30 * u8::from(self.map), "stand", self.one(&["\"distance\"", "\"might\""])),
            (30 * u8::from(self.map), "range", "2".into()),
            (
                100 * u8::from(self.cards),
                "cards",
                self.one(&["{ ace = 2, dud = 1 }", "[\"trick\", \"ace\"]"]),
            ),
            (
                80 * u8::from(self.cards),
                "hand",
                self.one(&["1", "2", "{ draw = 1, start = 1, keep = true, most = 2 }"]),
            ),
            (20, "sneak_attack", self.amount(&[])),
            (12, "fireballs", "1".into()),
            (15, "defend_when", self.condition(&["target.health > health"])),
            (30 * u8::from(!self.chain), "anger", self.one(&anger)),
            (25 * u8::from(!self.chain), "enrage", "{ turns = 2, factor = 2 }".into()),
            (60 * u8::from(self.policies), "policy", self.one(policies)),
            (10 * u8::from(self.outsiders), "scout", "1".into()),
            (100, "extends", "\"base\"".into()),
            (15, "drain_defender", "1".into()),
            (20, "statuses", self.one(&["[\"red\"]", "[\"blue\", \"red\"]"])),
            (25, "inventory", self.one(&["[\"charm\"]", "[\"charm\", \"charm\"]"])),
        ]);
        self.table(&rows)
    }

    /// A map, on which everyone can start `at = 1`.
    fn ground(&mut self) -> String {
        let (rows, neighbours) = (r"1.1b\n.#11\n1b11\n1111\n", self.one(&["4", "6", "8"]));
        let rows = rows.repeat(if self.is_crowded { 6 } else { 1 });
        let grid = format!("{{ grid = \"{rows}\", neighbours = {neighbours} }}");
        let (line, ring) = (r#"["1", "bog", "far"]"#, r#"{ 1 = ["bog", "far"], bog = ["far"] }"#);
        self.one(&[
            &grid,
            &grid,
            &format!("{{ zones = {line} }}"),
            &format!("{{ zones = {ring} }}"),
        ])
    }

    fn terrain(&mut self) -> String {
        let rows = [
            (100, "symbol", "\"b\"".into()),
            (80, "cost", self.one(&["2", "0", "0.5", "\"d2\"", "\"1 + (health < 3)\""])),
            (60, "stats", "{ might = 1 }".into()),
            (40, "defense", "100".into()),
            (20, "taunt", "true".into()),
            (30, "actions", "[{ on = \"turn end\", target = \"self\", damage = 1 }]".into()),
        ];
        self.table(&rows)
    }

    fn class_name(&mut self) -> String {
        self.one(&["\"x\"", "\"y\"", "\"z\""])
    }

    /// The mode's own keys, the team of each character, and what its metrics can ask.
    fn mode(&mut self) -> (Vec<String>, Vec<&'static str>, &'static [&'static str]) {
        let order = ["listed", "random", "initiative", "initiative each round"];
        let order = [
            &order[..],
            &["simultaneous", "simultaneous", "speed", "teams", "declared", "declared"],
        ]
        .concat();
        let battle = |this: &mut Self| {
            let order = this.one(&order);
            let mut keys = vec!["mode = \"battle\"".into(), format!("turn_order = \"{order}\"")];
            keys.extend((order == "speed").then(|| "turn_cost = 2".into()));
            let rows = [
                (25 * u8::from(!this.map), "active", this.one(&["1", "1", "2"])),
                (20, "goal.us", "\"outcome.us * team.us.health - rounds / 10\"".into()),
            ];
            keys.extend(this.keys(&rows));
            let endings = ["team.us.standing == 1 and rounds > 1", "character.A.damage_taken > 2"];
            let ending = format!("\"{}\"", this.one(&endings));
            keys.extend(this.keys(&[(25, "ending.retreat", ending)]));
            keys
        };
        match if self.is_crowded { 1 } else { self.rng.u8(..5) } {
            0 => {
                let pairs = ["A\", \"B", "B\", \"A", "C\", \"A", "B\", \"C", "A\", \"A"];
                let duels = self.several(1..=3, |this| format!("[\"{}\"]", this.one(&pairs)));
                (vec!["mode = \"duel\"".into(), format!("duels = {duels}")], vec![""; 3], &[])
            }
            1 | 4 => {
                let teams: [&[_]; 4] =
                    [&["us", "them"], &["us", "them", "us"], &["us", "", ""], &["us", "us", ""]];
                let teams = teams[self.rng.usize(..4)].to_vec();
                (
                    battle(self),
                    teams,
                    &["team.us.standing", "total(team.us, each.health)", "outcome.us"],
                )
            }
            2 => {
                let rooms = self.several(1..=3, |this| {
                    let listed = this.several(1..=2, Self::class_name);
                    let rest = ["[{ heal = \"d2\" }]", "[{ remove = \"red\" }, { set.mana = 2 }]"];
                    let rows = [
                        (
                            100,
                            "enemies",
                            this.one(&[
                                &listed,
                                &listed,
                                "{ x = 2 }",
                                "{ y = \"d2\" }",
                                "{ one_of = [\"x\", \"z\"] }",
                            ]),
                        ),
                        (15, "repeat", "2".into()),
                        (30 * u8::from(this.map), "map", this.ground()),
                        (
                            40,
                            "reward",
                            "{ offer = 2, from = [\"token\", \"charm\", \"ace\"] }".into(),
                        ),
                        (40, "rest", this.one(&rest)),
                    ];
                    this.table(&rows)
                });
                let keys = [battle(self), vec![format!("encounter = {rooms}")]].concat();
                (keys, vec!["us"; self.rng.usize(1..=2)], &["cleared == 1", "team.enemies.health"])
            }
            _ => {
                let keys = vec![
                    "mode = \"survival\"".into(),
                    format!("monsters = {}", self.several(1..=2, Self::class_name)),
                    format!("encounter_limit = {}", self.rng.u8(1..=4)),
                ];
                (keys, vec![""], &["kills == 2", "kills * kills"])
            }
        }
    }

    /// All that the characters of a scenario or a roster need.
    fn definitions(&mut self) -> Vec<String> {
        let rounding = self.one(&["\"down\"", "\"up\"", "\"nearest\""]);
        let rows = [
            (100, "round_limit", self.one(&["1", "2", "3", "4", "6", "10"])),
            (100, "stats", "{ might = 1, mana = 2, speed = 1, level = 1 }".into()),
            (100, "function", "{ \"twice(x)\" = \"x + x\" }".into()),
            (30, "rounding", rounding),
            (100 * u8::from(self.chain), "chain", "true".into()),
            (100 * u8::from(self.summons), "team_limit", self.one(&["2", "3"])),
        ];
        let mut lines = self.keys(&rows);
        let cauldron = "stir = \"11 + 5 * chance(0.5)\", heat = 4, mishap = \"d2\"";
        lines.push(format!("cauldron = {{ {cauldron}, {THRESHOLDS} }}"));
        for (name, other) in [("red", "blue"), ("blue", "red")] {
            lines.push(format!("status.{name} = {}", self.status(other)));
        }
        lines.push(format!("item.charm = {}", self.item()));
        let provided = "decks.luck = [0, 1, 1, 2], formulas.cut = \"d2 + (health > 2)\"";
        let mut base = Vec::from_iter(self.provides.then_some(provided));
        if self.map {
            lines.push(format!("map = {}", self.ground()));
            lines.push(format!("terrain.bog = {}", self.terrain()));

            base.push("at = 1");
        }
        lines.push(format!("class.base = {{ {} }}", base.join(", ")));
        lines.push(
            "item.token.stats.might = 1\naction.ace.damage = 1\naction.dud.when = false".into(),
        );
        if self.cards {
            let invented = self.action().replacen('{', "{ exhaust = true,", 1);
            let trick = self.one(&["{ damage = 1, exhaust = true, draw = 1 }", &invented]);
            lines.push(format!("action.trick = {trick}"));
        }
        let imp = [
            (100, "extends", "\"base\"".into()),
            (100, "health", self.one(&["1", "\"d2\"", "\"1 + source.level\""])),
            (100, "melee", "1".into()),
            (50, "initiative", "1".into()),
            (20, "revive", "1".into()),
            (30, "actions", "[{ on = \"out\", damage = 1 }]".into()),
        ];
        lines.push(format!("class.imp = {}", self.table(&imp)));
        lines.extend(["x", "y", "z"].map(|name| format!("class.{name} = {}", self.class())));
        lines
    }

    fn scenario(&mut self) -> String {
        let (mut lines, teams, questions) = self.mode();
        let is_battle = lines[0].contains("battle");
        let is_by_speed = lines.iter().any(|line| line == "turn_order = \"speed\"");
        lines.extend(self.definitions());
        let tallies = ["damage_dealt", "damage_taken", "healing"];
        let tally = format!("\"character.A.{}\"", self.one(&tallies));
        lines.extend(self.keys(&[(15, "metric.tally", tally)]));
        let own = ["character.A.health", "character.A.status.red", "character.A.might"];
        let timed = ["rounds > 2", "turns % 2", "character.A.turn"];
        lines.push(format!("metric.asked = {}", self.formula(&own, questions, &timed)));
        let has_stunt = self.rng.u8(..6) == 0;
        lines.extend(has_stunt.then(|| "metric.stunts = \"character.A.uses.stunt\"".into()));
        for (name, team) in ["A", "B", "C"].into_iter().zip(teams) {
            lines.push(format!("[[character]]\nname = \"{name}\"\nclass = {}", self.class_name()));
            let stunt =
                "actions = [{ name = \"stunt\", when = \"chance(0.5)\", damage = 1 }, \"...\"]";
            lines.extend((has_stunt && name == "A").then(|| stunt.into()));
            lines.extend((is_by_speed && name == "A").then(|| "initiative = \"d2\"".into()));
            if self.plans && (name == "A" || name == "B" && self.rng.bool()) {
                lines.push(self.one(&[BEST, BEST, LOOKAHEAD]));
            }
            lines.extend((!team.is_empty()).then(|| format!("team = \"{team}\"")));
            // Copies are what exact odds can merge.
            if name != "A" && is_battle {
                let count = if self.is_crowded { 24 } else { 1 + u8::from(self.rng.u8(..3) == 0) };
                lines.push(format!("count = {count}"));
            }
        }
        lines.join("\n")
    }
}

const THRESHOLDS: &str = "perfect_strength = [16, 30], perfect_quality = [4, 14], \
                          unstable_strength = 11, unstable_quality = 4";
