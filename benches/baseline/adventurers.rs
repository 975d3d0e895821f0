//! Fighters, thieves and wizards, and tournaments among them.

use std::collections::BinaryHeap;
use std::fmt::Write;

/// A roster of `count` entrants as CSV, the same every time.
pub fn roster(count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut csv = String::from("name,class,level,strength,speed,power\n");
    for number in 0..count {
        let class = ["fighter", "thief", "wizard"][rng.usize(..3)];
        let [level, strength, speed, power] = [20, 10, 10, 6].map(|most| rng.u32(1..=most));
        writeln!(csv, "E{number},{class},{level},{strength},{speed},{power}").unwrap();
    }
    csv
}

#[derive(Clone, Copy)]
pub struct Entrant {
    pub health: i32,
    melee: i32,
    /// The damage of its sneak attack or its fireball.
    special: i32,
    speed: i32,
    fireballs: i32,
    hidden: bool,
}

/// The names and the entrants of a [`roster`].
pub fn read(csv: &str) -> (Vec<&str>, Vec<Entrant>) {
    csv.lines().skip(1).map(row).unzip()
}

fn row(line: &str) -> (&str, Entrant) {
    let mut cells = line.split(',');
    let mut cell = || cells.next().unwrap();
    let (name, class) = (cell(), cell());
    let [level, strength, speed, power]: [i32; 4] =
        std::array::from_fn(|_| cell().parse().unwrap());
    let plain =
        Entrant { health: 0, melee: strength + 4, special: 0, speed, fireballs: 0, hidden: false };
    let entrant = match class {
        "fighter" => Entrant { health: level * 12, melee: 2 * strength + 6, ..plain },
        "thief" => {
            Entrant { health: level * 8, special: (speed + level) * 5, hidden: true, ..plain }
        }
        _ => Entrant { health: level * 6, special: level * 3, fireballs: power, ..plain },
    };
    (name, entrant)
}

impl Entrant {
    /// Takes a turn, and says whether that was the end of `foe`.
    fn fells(&mut self, foe: &mut Self) -> bool {
        let sneaks = self.hidden && !(foe.hidden && foe.speed > self.speed);
        if sneaks || self.fireballs > 0 {
            self.fireballs -= i32::from(!sneaks);
            (self.hidden, foe.hidden) = (false, false);
            foe.health -= self.special;
        } else if !foe.hidden {
            foe.health -= self.melee;
        }
        foe.health <= 0
    }
}

/// The corner that wins, and how it ends.
fn duel(mut first: Entrant, mut second: Entrant) -> (usize, Entrant) {
    loop {
        if first.fells(&mut second) {
            return (0, first);
        }
        if second.fells(&mut first) {
            return (1, second);
        }
    }
}

/// The winner's place in the field, and its health.
pub fn ladder(mut field: Vec<Entrant>) -> (usize, i32) {
    let mut queue: BinaryHeap<(i32, u32, u32)> =
        (0..).zip(&field).map(|(place, one)| (one.health, place, place)).collect();
    for joined in field.len() as u32.. {
        let (health, _, top) = queue.pop().unwrap();
        let Some((_, _, challenger)) = queue.pop() else { return (top as usize, health) };
        let (corner, winner) = duel(field[challenger as usize], field[top as usize]);
        let place = [challenger, top][corner];
        field[place as usize] = winner;
        queue.push((winner.health, joined, place));
    }
    unreachable!("every duel shortens the queue")
}

/// The winner's place in the field.
pub fn knockout(field: &[Entrant]) -> usize {
    let mut left: Vec<usize> = (0..field.len()).collect();
    while left.len() > 1 {
        let duellists = left.split_off(left.len().next_power_of_two() - left.len());
        left.extend(duellists.chunks(2).map(|pair| pair[duel(field[pair[0]], field[pair[1]]).0]));
    }
    left[0]
}

/// Each entrant's wins when these pairs duel, fresh.
pub fn wins(field: &[Entrant], pairs: impl Iterator<Item = [usize; 2]>) -> Vec<u32> {
    let mut wins = vec![0; field.len()];
    pairs.for_each(|pair| wins[pair[duel(field[pair[0]], field[pair[1]]).0]] += 1);
    wins
}

/// Each entrant's wins.
pub fn round_robin(field: &[Entrant]) -> Vec<u32> {
    let others = |first| (0..field.len()).filter(move |&second| second != first);
    wins(field, (0..field.len()).flat_map(|first| others(first).map(move |second| [first, second])))
}
