//! Duels written out by hand, with no engine, to hold tournaments against.

use fastrand::Rng;

/// Lurkers make for stalemates, and bombers for duels that leave nobody standing.
pub const RULES: &str = r#"
round_limit = 12

[class.lurker]
health = "level * 6"
melee = "strength"
hidden = true

[class.bomber]
health = "level * 6"
actions = [{ damage = 12, recoil = 6 }]
"#;

const CLASSES: [&str; 6] = ["adventurer", "fighter", "thief", "wizard", "lurker", "bomber"];

#[derive(Clone, Copy, Debug)]
pub struct Entrant {
    pub health: i32,
    class: &'static str,
    level: i32,
    strength: i32,
    speed: i32,
    fireballs: i32,
    hidden: bool,
}

/// Entrants whose stats go from 1 to `spread`. A small spread makes many alike.
pub fn field(seed: u64, count: usize, spread: i32) -> Vec<Entrant> {
    let mut rng = Rng::with_seed(seed);
    let entrant = |_| {
        let class = CLASSES[rng.u8(..6) as usize];
        let [level, strength, speed, fireballs] = [(); 4].map(|()| rng.i32(1..=spread));
        let health = match class {
            "fighter" => level * 12,
            "thief" => level * 8,
            _ => level * 6,
        };
        let hidden = matches!(class, "thief" | "lurker");
        Entrant { health, class, level, strength, speed, fireballs, hidden }
    };
    (0..count).map(entrant).collect()
}

/// A roster in which each entrant's name is its index.
pub fn csv(field: &[Entrant]) -> String {
    let rows = field.iter().enumerate().map(|(name, one)| {
        let Entrant { class, level, strength, speed, fireballs, .. } = one;
        format!("{name},{class},{level},{strength},{speed},{fireballs}\n")
    });
    format!("name,class,level,strength,speed,power\n{}", rows.collect::<String>())
}

impl Entrant {
    fn attack(&mut self, target: &mut Self) {
        match self.class {
            "thief" if self.hidden && target.hidden && target.speed > self.speed => {}
            "thief" if self.hidden => {
                target.health -= (self.speed + self.level) * 5;
                (self.hidden, target.hidden) = (false, false);
            }
            "wizard" if self.fireballs > 0 => {
                target.health -= self.level * 3;
                (self.fireballs, target.hidden) = (self.fireballs - 1, false);
            }
            _ if target.hidden => {}
            "bomber" => (target.health, self.health) = (target.health - 12, self.health - 6),
            "fighter" => target.health -= 2 * self.strength + 6,
            "lurker" => target.health -= self.strength,
            _ => target.health -= self.strength + 4,
        }
    }
}

/// The two as they end, and the corner that won.
pub fn duel([mut first, mut second]: [Entrant; 2]) -> ([Entrant; 2], Option<usize>) {
    for turn in 0..2 * 12 {
        match turn % 2 {
            _ if first.health <= 0 || second.health <= 0 => break,
            0 => first.attack(&mut second),
            _ => second.attack(&mut first),
        }
    }
    let stands = [first, second].map(|one| one.health > 0);
    ([first, second], (stands[0] != stands[1]).then_some(usize::from(stands[1])))
}

/// Each entrant's wins and draws, in fresh duels between these pairs.
pub fn records(field: &[Entrant], pairs: &[[usize; 2]]) -> Vec<(u32, u32)> {
    let mut records = vec![(0, 0); field.len()];
    for pair in pairs {
        match duel(pair.map(|one| field[one])).1 {
            Some(corner) => records[pair[corner]].0 += 1,
            None => pair.iter().for_each(|&one| records[one].1 += 1),
        }
    }
    records
}

pub fn ordered_pairs(count: usize) -> Vec<[usize; 2]> {
    (0..count).flat_map(|a| (0..count).filter(move |&b| a != b).map(move |b| [a, b])).collect()
}
