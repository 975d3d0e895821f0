//! Eight classes that differ only in their numbers, in duels and in teams.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy)]
pub struct Class {
    pub health: i32,
    pub attack: i32,
    /// The sides of the die that it adds to a blow.
    pub die: i32,
    /// How many blows in twenty hit.
    pub skill: i32,
    pub armour: i32,
}

/// The same game as a scenario.
pub fn toml(classes: &[Class]) -> String {
    let mut text = String::from(
        "[action.strike]\nhit = 'chance(skill / 20)'\n\
         damage = 'max(1, attack + dice(1, die) - target.armour)'\n",
    );
    for (at, Class { health, attack, die, skill, armour }) in classes.iter().enumerate() {
        let stats = format!("attack = {attack}, die = {die}, skill = {skill}, armour = {armour}");
        writeln!(text, "[class.c{at}]\nhealth = {health}\nstats = {{ {stats} }}").unwrap();
        writeln!(text, "actions = ['strike']\n[[character]]\nclass = 'c{at}'").unwrap();
    }
    text
}

/// For each class, the mean share of the teams of `size` that have it, in about so many fights.
pub fn shares(classes: &[Class], size: u32, fights: u64, rng: &mut Rng) -> Vec<f64> {
    let members = |team: u32| (0..classes.len()).filter(move |at| team >> at & 1 == 1);
    let teams: Vec<u32> =
        (0..1 << classes.len()).filter(|it: &u32| it.count_ones() == size).collect();
    let trials = fights.div_ceil((teams.len() * (teams.len() - 1)) as u64);
    let (mut won, mut fought) = (vec![0; classes.len()], vec![0; classes.len()]);
    for &first in &teams {
        for &second in teams.iter().filter(|&&second| second != first) {
            let sides = [first, second].map(|it| members(it).map(|at| classes[at]).collect());
            let mut standing = sides.clone();
            let wins =
                (0..trials).filter(|_| first_wins(&sides, &mut standing, rng)).count() as u64;
            for (team, wins) in [(first, wins), (second, trials - wins)] {
                members(team)
                    .for_each(|at| (won[at], fought[at]) = (won[at] + wins, fought[at] + trials));
            }
        }
    }
    won.iter().zip(fought).map(|(&won, fought)| won as f64 / fought as f64).collect()
}

/// Each side strikes in turn, each of its members at any one foe. `standing` is room to work in.
fn first_wins(sides: &[Vec<Class>; 2], standing: &mut [Vec<Class>; 2], rng: &mut Rng) -> bool {
    standing.iter_mut().zip(sides).for_each(|(standing, side)| standing.clone_from(side));
    let [mut ours, mut theirs] = standing.each_mut();
    let mut is_first = true;
    loop {
        for striker in ours.iter() {
            let at = rng.usize(..theirs.len());
            if rng.i32(0..20) < striker.skill {
                theirs[at].health -=
                    (striker.attack + rng.i32(1..=striker.die) - theirs[at].armour).max(1);
            }
            if theirs[at].health <= 0 {
                theirs.remove(at);
            }
            if theirs.is_empty() {
                return is_first;
            }
        }
        (ours, theirs, is_first) = (theirs, ours, !is_first);
    }
}
