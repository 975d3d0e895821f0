//! Two bands that close in on a grid with forests and a river, and answer each other's blows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

const WIDTH: usize = 9;
const MAP: &[u8; 45] = b"...f~........~.f....#...#.....f~f.......~....";
const MOVE: u32 = 4;

#[derive(Clone, Copy)]
struct Unit {
    is_crown: bool,
    at: usize,
    health: i32,
    guard: i32,
    skill: i32,
    range: usize,
}

/// What a tile costs to enter, and what it adds to avoiding and to guarding.
fn terrain(tile: usize) -> (u32, i32, i32) {
    match MAP[tile] {
        b'f' => (2, 20, 1),
        b'~' => (3, -10, 0),
        _ => (1, 0, 0),
    }
}

fn reaches(range: usize, from: usize, to: usize) -> bool {
    let (across, down) = ((from % WIDTH).abs_diff(to % WIDTH), (from / WIDTH).abs_diff(to / WIDTH));
    across + down == range && (across.max(down) < 2 || MAP[(from + to) / 2] != b'#')
}

/// Each tile that is within `most` of a start, with its cost: the cheapest first.
fn spread(
    starts: impl Iterator<Item = usize>,
    most: u32,
    step: impl Fn(usize, usize) -> u32,
) -> Vec<(u32, usize)> {
    let (mut costs, mut found) = ([u32::MAX; MAP.len()], Vec::with_capacity(MAP.len()));
    let mut open = BinaryHeap::with_capacity(MAP.len());
    open.extend(starts.inspect(|&tile| costs[tile] = 0).map(|tile| Reverse((0, tile))));
    while let Some(Reverse((cost, tile))) = open.pop() {
        if cost > costs[tile] {
            continue;
        }
        found.push((cost, tile));
        let left = if tile % WIDTH > 0 { tile - 1 } else { MAP.len() };
        let right = if tile % WIDTH < WIDTH - 1 { tile + 1 } else { MAP.len() };
        for next in [tile.wrapping_sub(WIDTH), left, right, tile + WIDTH] {
            if MAP.get(next).is_some_and(|&symbol| symbol != b'#') {
                let cost = cost + step(tile, next);
                if cost <= most && cost < costs[next] {
                    costs[next] = cost;
                    open.push(Reverse((cost, next)));
                }
            }
        }
    }
    found
}

fn strike(rng: &mut Rng, attacker: Unit, target: &mut Unit) {
    let (_, avoid, cover) = terrain(target.at);
    if rng.i32(0..100) < attacker.skill - avoid {
        target.health -= 9 - target.guard - cover;
    }
}

fn take_turn(rng: &mut Rng, units: &mut [Unit], me: usize) {
    let (unit, mut is_enemy) = (units[me], [None; MAP.len()]);
    for other in units.iter().filter(|other| other.health > 0 && other.at != unit.at) {
        is_enemy[other.at] = Some(other.is_crown != unit.is_crown);
    }
    let step = |_, to: usize| if is_enemy[to] == Some(true) { MOVE + 1 } else { terrain(to).0 };
    let mut tiles = spread([unit.at].into_iter(), MOVE, step);
    tiles.retain(|&(_, tile)| is_enemy[tile].is_none());
    let tiles = || tiles.iter().map(|&(_, tile)| tile);

    let enemies = units.iter().enumerate();
    let enemies = enemies.filter(|(_, it)| it.health > 0 && it.is_crown != unit.is_crown);
    let in_range = |at| tiles().filter(move |&tile| reaches(unit.range, tile, at));
    let targets = enemies.clone().filter(|(_, it)| in_range(it.at).next().is_some());
    if let Some((target, &Unit { at, range, .. })) = targets.min_by_key(|(_, it)| it.health) {
        units[me].at = in_range(at).min_by_key(|&tile| -terrain(tile).1).unwrap();
        strike(rng, units[me], &mut units[target]);
        if units[target].health > 0 && reaches(range, at, units[me].at) {
            strike(rng, units[target], &mut units[me]);
        }
    } else {
        let step = |from: usize, _| if is_enemy[from] == Some(true) { 1 } else { terrain(from).0 };
        let mut left = [0; MAP.len()];
        for (cost, tile) in spread(enemies.map(|(_, it)| it.at), u32::MAX, step) {
            left[tile] = cost;
        }
        units[me].at = tiles().min_by_key(|&tile| (left[tile], -terrain(tile).1)).unwrap();
    }
}

pub fn crown_wins(rng: &mut Rng) -> bool {
    let knight = |at| Unit { is_crown: true, at, health: 22, guard: 3, skill: 85, range: 1 };
    let raider = |at| Unit { is_crown: false, at, health: 26, guard: 1, skill: 75, range: 1 };
    let archer = Unit { health: 16, guard: 1, skill: 90, range: 2, ..knight(18) };
    let hunter = Unit { health: 14, range: 2, ..raider(26) };
    let ([a, b, c], [d, e, f, g]) = ([0, 10, 28].map(knight), [8, 17, 35, 44].map(raider));
    let mut units = [a, b, c, archer, d, e, f, g, hunter];
    for me in (0..units.len()).cycle().take(1_000 * units.len()) {
        if units[me].health > 0 {
            take_turn(rng, &mut units, me);
            let stands = |side| units.iter().any(|it| it.is_crown == side && it.health > 0);
            if !(stands(true) && stands(false)) {
                return stands(true);
            }
        }
    }
    false
}
