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
    let mut inventor = Inventor { rng: Rng::with_seed(seed), clock: false };
    inventor.clock = inventor.rng.bool();
    inventor.scenario()
}

const STATUSES: &[&str] = &["\"red\"", "\"blue\"", "[\"red\", \"blue\"]"];

struct Inventor {
    rng: Rng,
    /// Whether formulas may read the counts of turns, rounds and fights. Exact odds leave those out
    /// of their states when nothing does, so both kinds of scenario are needed.
    clock: bool,
}

impl Inventor {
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
        let plain = ["0", "1", "1", "2", "3", "d2", "d2", "d3 - 1", "2d2kh1", "min(might, 3)"];
        self.formula(&plain, more, &["turn % 3", "min(round, 3)", "encounter"])
    }

    fn condition(&mut self, more: &[&str]) -> String {
        let plain = ["chance(0.3)", "health < 3", "enemies > 1", "allies", "not status.red"];
        self.formula(&plain, more, &["turn == 1", "round % 2", "encounter > 1"])
    }

    fn aim(&mut self) -> String {
        let words = ["random", "first", "weakest", "strongest"];
        self.formula(&words, &["target.might", "-target.status.red", "d2"], &["target.turn"])
    }

    fn action(&mut self) -> String {
        let target = self.one(&["enemy", "enemy", "enemy", "ally", "self", "fallen ally"]);
        let hostile = u8::from(target == "enemy");
        let on = self.one(&["", "", "", "", "turn", "hit", "hurt", "kill", "encounter end"]);
        let read: &[_] = match &*on {
            "hit" | "hurt" => &["trigger.dealt", "trigger.roll"],
            _ => &["target.ticks.blue == 1"],
        };
        let rolled = self.rng.u8(..4) == 0;
        let rows = [
            (100, "name", self.one(&["\"jab\"", "\"hex\""])),
            (100, "target", format!("\"{target}\"")),
            (100 * u8::from(!on.is_empty()), "on", format!("\"{on}\"")),
            (25, "when", self.condition(&["target.health > 2", "not target.status.blue"])),
            (20, "aim", self.aim()),
            (20, "targets", self.one(&["2", "\"all\"", "\"d2\""])),
            (60 - 35 * hostile, "uses", self.one(&["1", "2", "\"d2\""])),
            (25, "cooldown", self.one(&["0", "1", "\"d2\""])),
            (15, "cost", "{ mana = 1 }".into()),
            (20, "times", self.one(&["2", "\"d2\"", "\"d2 - 1\""])),
            (100 * u8::from(rolled), "roll", "\"d3\"".into()),
            (100 * u8::from(rolled), "hit", "\"roll > 1\"".into()),
            (20, "chance", "0.6".into()),
            (10 + 75 * hostile, "damage", self.amount(read)),
            (85 - 80 * hostile, "heal", self.amount(read)),
            (10, "gain", self.one(&["{ might = 1 }", "{ max_health = 1 }", "{ mana = 1 }"])),
            (35, "apply", self.one(STATUSES)),
            (12, "drain", self.amount(&["dealt"])),
            (12, "recoil", self.amount(&["dealt"])),
            (25, "reveals", "true".into()),
        ];
        self.table(&rows)
    }

    fn status(&mut self) -> String {
        let rows = [
            (80, "turns", self.one(&["1", "2", "3", "\"d2\""])),
            (35, "ticks", "\"every turn\"".into()),
            (30, "max_stacks", "2".into()),
            (50, "damage", self.amount(&["stacks", "source.might"])),
            (20, "heal", self.amount(&["stacks"])),
            (10, "gain", "{ mana = \"mana < 2\" }".into()),
            (25, "stats", self.one(&["{ might = 1 }", "{ might = \"stacks * d2\" }"])),
            (20, "absorb", self.one(&["1", "\"d2\""])),
            (20, "stun", "true".into()),
        ];
        self.table(&rows)
    }

    /// Keys that an item can have as well as a fighter.
    fn gear(&mut self) -> Vec<(u8, &'static str, String)> {
        vec![
            (45, "actions", self.several(1..=2, Self::action)),
            (10, "boost", "{ factor = 2, hits = \"d2\" }".into()),
            (10, "guard", "{ chance = 0.4, limit = 1 }".into()),
            (10, "restore", "{ below = 3, to = 5 }".into()),
            (8, "revive", self.one(&["1", "\"d2 - 1\""])),
            (8, "recover", self.one(&["{ within = 0.4 }", "{ within = 0.5, uses = 1 }"])),
            (8, "special", "{ every = 2, heal = 1 }".into()),
            (5, "defense", "100".into()),
            (8, "damage_taken", "\"blow - chance(0.5)\"".into()),
        ]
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
        let mut rows = self.gear();
        rows.extend([
            (100, "health", self.one(&["1", "2", "3", "4", "5", "\"d2 + 1\"", "\"2 + allies\""])),
            (90, "melee", self.amount(&["d3", "d4", "if(health > 2, 2, 1)"])),
            (15, "stats", "{ might = \"d2\", speed = \"d2\" }".into()),
            (40, "aim", self.aim()),
            (60, "initiative", self.amount(&["health"])),
            (12, "hidden", "true".into()),
            (20, "sneak_attack", self.amount(&[])),
            (12, "fireballs", "1".into()),
            (15, "defend_when", self.condition(&["target.health > health"])),
            (30, "anger", self.one(&anger)),
            (25, "enrage", "{ turns = 2, factor = 2 }".into()),
            (15, "drain_defender", "1".into()),
            (20, "statuses", self.one(&["[\"red\"]", "[\"blue\", \"red\"]"])),
            (25, "inventory", self.one(&["[\"charm\"]", "[\"charm\", \"charm\"]"])),
        ]);
        self.table(&rows)
    }

    fn class_name(&mut self) -> String {
        self.one(&["\"x\"", "\"y\"", "\"z\""])
    }

    /// The mode's own keys, the team of each character, and what its metrics can ask.
    fn mode(&mut self) -> (Vec<String>, Vec<&'static str>, &'static [&'static str]) {
        let order = ["listed", "random", "initiative", "initiative each round"];
        let battle = |this: &mut Self| {
            vec!["mode = \"battle\"".into(), format!("turn_order = \"{}\"", this.one(&order))]
        };
        match self.rng.u8(..4) {
            0 => {
                let pairs = ["A\", \"B", "B\", \"A", "C\", \"A", "B\", \"C", "A\", \"A"];
                let duels = self.several(1..=3, |this| format!("[\"{}\"]", this.one(&pairs)));
                (vec!["mode = \"duel\"".into(), format!("duels = {duels}")], vec![""; 3], &[])
            }
            1 => {
                let teams: [&[_]; 4] =
                    [&["us", "them"], &["us", "them", "us"], &["us", "", ""], &["us", "us", ""]];
                let teams = teams[self.rng.usize(..4)].to_vec();
                (battle(self), teams, &["team.us.standing", "team.us.health"])
            }
            2 => {
                let rooms = self.several(1..=3, |this| {
                    format!("{{ enemies = {} }}", this.several(1..=2, Self::class_name))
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

    fn scenario(&mut self) -> String {
        let (mut lines, teams, questions) = self.mode();
        lines.push(format!("round_limit = {}", self.one(&["1", "2", "3", "4", "6", "10"])));
        lines.push("stats = { might = 1, mana = 2, speed = 1, level = 1 }".into());
        let cauldron = "stir = \"11 + 5 * chance(0.5)\", heat = 4, mishap = \"d2\"";
        lines.push(format!("cauldron = {{ {cauldron}, {THRESHOLDS} }}"));
        lines.extend(["red", "blue"].map(|name| format!("status.{name} = {}", self.status())));
        lines.push(format!("item.charm = {}", self.item()));
        lines.extend(["x", "y", "z"].map(|name| format!("class.{name} = {}", self.class())));
        let own = ["character.A.health", "character.A.status.red", "character.A.might"];
        let timed = ["rounds > 2", "turns % 2", "character.A.turn"];
        lines.push(format!("metric.asked = {}", self.formula(&own, questions, &timed)));
        for (name, team) in ["A", "B", "C"].into_iter().zip(teams) {
            lines.push(format!("[[character]]\nname = \"{name}\"\nclass = {}", self.class_name()));
            lines.extend((!team.is_empty()).then(|| format!("team = \"{team}\"")));
        }
        lines.join("\n")
    }
}

const THRESHOLDS: &str = "perfect_strength = [16, 30], perfect_quality = [4, 14], \
                          unstable_strength = 11, unstable_quality = 4";
