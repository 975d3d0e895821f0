//! `weights`.

use serde_json::Value;

use crate::support::Folder;

const DUEL: &str = r#"
mode = "duel"
round_limit = 500
class.base = { health = 1, stats = { bonus = 1 }, melee = "d4 + bonus" }
class.knight = { extends = "base", health = 9, inventory = ["shield"] }
class.unused = { health = 77 }
item.shield.guard = { chance = 0.25, limit = 1 }
character = [
  { name = "Knight", class = "knight" },
  { name = "St. John", health = 8, melee = "d6", guard = { chance = 0.95, limit = 4 } },
]
"#;

fn run(words: &str) -> Value {
    let words: Vec<_> = words.split('|').chain(["--json"]).collect();
    Folder::new().with("duel.toml", DUEL).run(&words).json()
}

fn each(result: &Value) -> &[Value] {
    result["weights"].as_array().unwrap()
}

fn paths(result: &Value) -> Vec<&str> {
    let mut paths: Vec<_> = each(result).iter().map(|it| it["path"].as_str().unwrap()).collect();
    paths.sort_unstable();
    paths
}

#[test]
fn each_weight_is_the_difference_of_two_exact_odds() {
    for (of, pointer) in [("Knight", "/outcomes/0/p"), ("rounds", "/metrics/rounds/mean")] {
        let odds = |set: &str| {
            run(&format!("odds|duel.toml|--set|{set}")).pointer(pointer).unwrap().as_f64().unwrap()
        };
        let today = odds("round_limit=500");
        let solved = run(&format!("weights|duel.toml|--of|{of}|--exact"));
        let sampled = run(&format!("weights|duel.toml|--of|{of}|--seed|1"));
        for one in each(&sampled) {
            let truth =
                odds(&format!("{}+={}", one["path"].as_str().unwrap(), one["step"])) - today;
            let [change, low, high] = ["change", "low", "high"].map(|it| one[it].as_f64().unwrap());
            assert!((change - truth).abs() <= high - low + 1e-9, "{one} against {truth}");
            let exact = each(&solved).iter().find(|it| it["path"] == one["path"]).unwrap();
            assert!((exact["change"].as_f64().unwrap() - truth).abs() < 1e-9, "{exact}");
        }
        let sizes = each(&sampled).iter().map(|it| -it["change"].as_f64().unwrap().abs());
        assert!(sizes.is_sorted());
        let idle = each(&sampled).last().unwrap();
        assert_eq!(idle["path"], "round_limit");
        assert_eq!([&idle["change"], &idle["low"], &idle["high"]], [0.0; 3]);
    }
}

#[test]
fn the_numbers_are_those_in_use_where_they_are_written() {
    let all = run("weights|duel.toml|--trials|10");
    assert_eq!(
        paths(&all),
        [
            "character.\"St. John\".guard.chance",
            "character.\"St. John\".guard.limit",
            "character.\"St. John\".health",
            "class.base.stats.bonus",
            "class.knight.health",
            "item.shield.guard.chance",
            "item.shield.guard.limit",
            "round_limit",
        ]
    );
    let some = run("weights|duel.toml|--trials|10|--vary|item.shield|--vary|character.*.melee");
    assert_eq!(
        paths(&some)[1..],
        ["character.Knight.melee", "item.shield.guard.chance", "item.shield.guard.limit"]
    );
}

#[test]
fn every_view_is_the_same_on_any_threads() {
    let views = ["1", "3"].map(|threads| {
        let folder = Folder::new().with("duel.toml", DUEL);
        let line = "weights duel.toml --seed 4 --trials 3000 --csv w.csv --html w.html --threads";
        let text = folder.run(&line.split(' ').chain([threads]).collect::<Vec<_>>()).ok();
        [text]
            .into_iter()
            .chain(["w.csv", "w.html"].map(|it| std::fs::read_to_string(folder.path(it)).unwrap()))
            .collect::<Vec<_>>()
    });
    assert_eq!(views[0], views[1]);
    assert!(views[0][0].contains("changes nothing: round_limit"), "{}", views[0][0]);
    assert!(views[0][1].starts_with("path,value,step,change,low,high\n"));
}

#[test]
fn too_much_is_refused_at_once() {
    let refusal = Folder::new().run(&["weights", "party", "--trials", "1000000000"]).refusal();
    assert!(refusal.contains("numbers at 1,000,000,000 trials") && refusal.contains("--vary"));
}

#[test]
fn a_built_in_librarys_numbers_are_weighed_only_when_they_are_named() {
    let text = "include = ['d20']\nmode = 'battle'\nstats.ac = 10
        character = [{ name = 'A', count = 2, class = 'pc', health = 3, actions = [{ extends = 'attack', damage = 'd4' }] }]";
    let folder = Folder::new().with("pair.toml", text);
    let weigh = |more: &[&str]| {
        folder.run(&[&["weights", "pair.toml", "--trials", "10", "--json"], more].concat()).json()
    };
    let all = weigh(&[]);
    assert!(
        paths(&all).iter().all(|it| it.starts_with("character.") || *it == "stats.ac"),
        "{all}"
    );
    assert_eq!(paths(&weigh(&["--vary", "class.pc.stats.hit_die"])), ["class.pc.stats.hit_die"]);
}
