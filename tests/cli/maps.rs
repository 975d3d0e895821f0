//! Seeing a map: at a prompt, and in a simulation's heat map.

use serde_json::json;

use crate::support::{Folder, case, tiltyard};

/// A duel on a grid, whose rows are parted by spaces. The hero fells the rat with one blow.
fn hunt(grid: &str) -> Folder {
    let text = format!(
        "mode = 'duel'
        map.grid = \"{}\"
        terrain.forest = {{ symbol = 'f' }}
        character = [
          {{ name = 'Hero', at = 'H', health = 9, move = 2, melee = 1 }},
          {{ name = 'Rat', at = 'R', health = 1, melee = 1 }},
        ]",
        grid.replace(' ', "\\n")
    );
    Folder::new().with("hunt.toml", text)
}

fn play(grid: &str, keys: &str, more: &[&str]) -> String {
    let words = [&["play", "hunt.toml", "--as", "Hero", "--seed", "1"], more].concat();
    hunt(grid).run_with_input(&words, keys).ok()
}

#[test]
fn a_tile_is_chosen_by_its_number_on_the_map_or_by_its_column_and_row() {
    for answer in ["4", "3,1", "3 1", "[3, 1]"] {
        let screen = play("Hf.R .#..", &format!("{answer}\n1\n"), &[]);
        assert!(screen.contains("    H  2f 4  R\n    3  #  .  .\n"), "{screen}");
        assert!(
            screen.contains("  1. stay\n  2-4. move to the tile with that number\n"),
            "{screen}"
        );
        assert!(screen.contains("Hero moves to [3, 1]\n\n    . f H R\n"), "{screen}");
    }
}

#[test]
fn hints_list_the_best_tiles() {
    let screen = play("..... ..H.R .....", "q\n", &["--hints"]);
    assert_eq!(screen.matches("move to [").count(), 5, "{screen}");
}

#[test]
fn of_a_large_map_only_the_part_around_the_player_is_drawn() {
    let screen = play(&format!("H{}R", ".".repeat(200)), "q\n", &[]);
    assert!(screen.contains("    H 2 3 . . . . . . . .\n"), "{screen}");
}

#[test]
fn a_zone_is_chosen_by_its_name() {
    let words = ["play", &case("lair.toml"), "--as", "Drake", "--seed", "1"];
    let screen = Folder::new().run_with_input(&words, "Front\nq\n").ok();
    assert!(screen.contains("  2. move to front\n") && screen.contains("Drake moves to front"));
}

#[test]
fn a_simulation_counts_where_turns_end_and_where_fighters_fall() {
    let result = hunt("H....R").run(&["sim", "hunt.toml", "--seed", "1", "--json"]).json();
    let at = |place, turns, falls| json!({ "place": place, "turns": turns, "falls": falls });
    let teams = json!([
        { "name": "Hero", "places": [at(2, 1.0, 0.0), at(4, 1.0, 0.0)] },
        { "name": "Rat", "places": [at(5, 1.0, 1.0)] },
    ]);
    assert_eq!(result["maps"], json!([{ "rows": ["......"], "teams": teams }]));
    assert_eq!(tiltyard(&["sim", "duel", "--trials", "9", "--json"]).json().get("maps"), None);
}

#[test]
fn neither_threads_nor_shards_change_a_heat_map() {
    let mut folder = Folder::new();
    let sim = |more: &[&str]| {
        tiltyard(&[&["sim", "river-crossing", "--trials", "300", "--seed", "1"], more].concat())
    };
    for (file, shard) in [("a.json", "1/2"), ("b.json", "2/2")] {
        folder = folder.with(file, sim(&["--shard", shard, "--threads", "2"]).ok());
    }
    let merged = folder.run(&["merge", "a.json", "b.json", "--json"]).json();
    assert_eq!(merged["maps"][0]["teams"][1]["name"], "raiders");
    assert_eq!(merged, sim(&["--threads", "1", "--json"]).json());
}

#[test]
fn a_report_draws_each_team_on_a_grid_and_a_table_of_zones() {
    let report = |scenario: &str| {
        let folder = Folder::new();
        folder.run(&["sim", scenario, "--trials", "50", "--seed", "1", "--html", "page.html"]).ok();
        std::fs::read_to_string(folder.path("page.html")).unwrap()
    };
    assert_eq!(report("river-crossing").matches("<figure class=\"tiles").count(), 2);
    assert_eq!(report(&case("lair.toml")).matches("<figure class=\"heat").count(), 2);
}
