//! A large battle has an index, and must go as it would if everyone were looked at each time.

use crate::support::scenario;

const STATUSES: &str = "
status.loud = { turns = 2, taunt = true }
status.focus = { turns = 3 }
status.hex = { linked = 'focus', damage = 1 }
status.brand = { ticks = 'source turn', turns = 2, damage = 1 }
status.chain = { linked = 'hex', stats = { fury = 1 } }
status.itch = { ticks = 'every turn', turns = 30 }
class.imp = { health = 4, melee = 'd4' }
stats.fury = 0
";

/// Keys that each use another part of the index.
const KEYS: [&str; 18] = [
    "taunt = true",
    "taunt = 'health > 6'",
    "taunt = 'round == 2 or fury > 0'",
    "taunt = 'chance(0.1)'",
    "taunt = 'allies > 9'",
    "hidden = true, actions = [{ damage = 'd6', reveals = true }]",
    "actions = [{ on = 'hurt', target = 'self', apply = 'loud' }]",
    "actions = [{ targets = 3, damage = 'd3' }]",
    "actions = [{ targets = 'd20', damage = 1 }]",
    "actions = [{ uses = 1, apply = 'hex', then = [{ target = 'self', apply = 'focus' }] }]",
    "actions = [{ cooldown = 1, targets = 2, apply = ['chain', 'brand'] }]",
    "actions = [{ when = 'place == 2', uses = 1, apply = 'itch' }]",
    "actions = [{ target = 'self', uses = 2, summon = ['imp', 'imp'] }]",
    "actions = [{ on = 'out', target = 'self', summon = 'imp' }]",
    "actions = [{ target = 'fallen ally', uses = 1, heal = 5 }]",
    "actions = [{ target = 'ally', uses = 2, apply = 'loud' }]",
    "actions = [{ target = 'other ally', aim = 'random', targets = 3, cooldown = 1, heal = 'd4' }]",
    "actions = [{ target = 'other ally', targets = 2, cooldown = 1, heal = 2 }]",
];

const AIMS: [&str; 4] = ["random", "first", "weakest", "strongest"];
const ORDERS: [&str; 5] = ["listed", "listed", "simultaneous", "initiative", "teams"];

fn battle(seed: u64) -> String {
    let mut luck = fastrand::Rng::with_seed(seed);
    let teams = &["red", "blue", "green"][..luck.usize(2..=3)];
    let character = |at: usize| {
        let (team, keys) = (teams[at % teams.len()], KEYS[luck.usize(..KEYS.len())]);
        let (aim, count) = (AIMS[luck.usize(..AIMS.len())], luck.usize(4..8));
        format!(
            "{{ name = 'N{at}', team = '{team}', count = {count}, health = '8 + d6', melee = 'd6', \
             aim = '{aim}', {keys} }},\n"
        )
    };
    let mut characters: Vec<String> = (0..6).map(character).collect();
    if luck.bool() {
        characters.sort_by_key(|line| line.split("team").nth(1).map(str::to_owned));
    }
    format!(
        "mode = 'battle'\nturn_order = '{}'\nteam_limit = 40\nround_limit = 40\n{STATUSES}
        ending.rout = 'team.red.health < 15 and team.blue.standing > 4'
        character = [\n{}]",
        ORDERS[luck.usize(..ORDERS.len())],
        characters.concat()
    )
}

/// Keys that each move someone, or put someone on the map, in another way.
const MAP_KEYS: [&str; 10] = [
    "aim = 'nearest'",
    "stats.flies = 1",
    "range = [2, 4], stand = 'distance'",
    "hidden = true",
    "actions = [{ damage = 'd4', push = 'd5 - 3' }]",
    "actions = [{ range = 3, area.burst = 1, cooldown = 2, damage = 'd4' }]",
    "actions = [{ on = 'enemy leaves', damage = 'd4' }]",
    "actions = [{ target = 'self', uses = 2, summon = 'imp' }]",
    "actions = [{ target = 'fallen ally', range = 3, uses = 2, heal = 5 }]",
    "policy = 'random'",
];

fn battle_on_a_map(seed: u64) -> String {
    let mut luck = fastrand::Rng::with_seed(seed);
    let mut tiles: Vec<_> = (0..20 * 14).map(|_| luck.choice(*b".......#fr").unwrap()).collect();
    (0..30).for_each(|at| tiles[at] = b'A' + at as u8 / 5);
    luck.shuffle(&mut tiles);
    let rows: Vec<_> = tiles.chunks(20).map(String::from_utf8_lossy).collect();
    let teams = luck.usize(2..=3);
    let character = |(at, mark): (usize, char)| {
        let (team, keys) = (at % teams, MAP_KEYS[luck.usize(..MAP_KEYS.len())]);
        format!(
            "{{ name = '{mark}', at = '{mark}', class = 'imp', team = 't{team}', count = 5, {keys} }},\n"
        )
    };
    let characters: String = ('A'..='F').enumerate().map(character).collect();
    format!(
        "mode = 'battle'\nturn_order = '{}'\nround_limit = 12\nteam_limit = 20\nstats.flies = 0
        map = {{ grid = \"{}\", neighbours = {} }}
        terrain.forest = {{ symbol = 'f', cost = 'if(flies, 1, 2)' }}
        terrain.road = {{ symbol = 'r', cost = {} }}
        class.imp = {{ health = 9, move = 2, melee = 'd6' }}
        character = [\n{characters}]",
        ORDERS[luck.usize(..ORDERS.len())],
        rows.join("\\n"),
        [4, 6, 8][luck.usize(..3)],
        ["0", "0.5", "1", "1"][luck.usize(..4)],
    )
}

#[test]
fn large_battles_on_a_map_go_as_in_the_reference_mode() {
    for text in (0..12).map(battle_on_a_map) {
        scenario(&text).verify(1).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}

#[test]
fn large_battles_go_as_in_the_reference_mode() {
    for text in (0..60).map(battle) {
        scenario(&text).verify(3).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}
