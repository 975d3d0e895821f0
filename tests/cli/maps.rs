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

/// The narration of a duel beside a river that neither can ford.
fn by_the_river(grid: &str) -> String {
    let river = "terrain.forest.cost=3";
    let words = ["run", "hunt.toml", "--set", river, "--set", "round_limit=20"];
    hunt(grid).run(&words).ok()
}

#[test]
fn terrain_that_costs_more_than_a_whole_move_is_gone_round() {
    let story = by_the_river("HfR .f. .f. .f. ...");
    assert!(story.contains("Hero wins!"), "{story}");
}

#[test]
fn those_whom_such_terrain_parts_come_to_its_edge_and_are_told_so() {
    let story = by_the_river("H..fR");
    assert!(story.contains("Hero moves to [3, 1]"), "{story}");
    assert!(story.contains("Nobody can ever get within range of an enemy."), "{story}");
}

#[test]
fn a_table_can_write_a_range_with_a_dash() {
    let wins = |grid: &str| {
        let text = format!(
            "mode = 'duel'\nmap.grid = '{grid}'\ninclude = ['units.csv']
            character = [{{ class = 'Archer', at = 'A' }}, {{ class = 'Rat', at = 'R' }}]"
        );
        let units = "Name,Health,Melee,Range\nArcher,5,1,2-3\nRat,1,0,1\n";
        let folder = Folder::new().with("shot.toml", text).with("units.csv", units);
        folder.run(&["run", "shot.toml", "--set", "round_limit=2"]).ok().contains("Archer wins!")
    };
    assert_eq!(["AR", "A.R", "A..R", "A...R"].map(wins), [false, true, true, false]);
}

#[test]
fn lookahead_goes_where_the_list_would_when_no_place_seems_better() {
    let grid = format!("H{0}. .{0}R", ".".repeat(20));
    let sets = [
        "character.Hero.policy={lookahead=1}",
        "character.Rat.health=40",
        "character.Hero.melee=d20",
        "character.Rat.melee=0",
        "round_limit=60",
    ];
    let words: Vec<_> = sets.into_iter().flat_map(|set| ["--set", set]).collect();
    let story = hunt(&grid).run(&[&["run", "hunt.toml", "--seed", "1"], &words[..]].concat()).ok();
    assert!(story.contains("Hero wins!"), "{story}");
}

#[test]
fn tactics_finds_no_fault_with_a_list_that_walks_straight_to_its_win() {
    let words = ["tactics", "hunt.toml", "--team", "Hero", "--set", "round_limit=2", "--json"];
    let result = hunt("H....R").run(&words).json();
    assert_eq!(result["mistakes"], json!([]));
    assert_eq!(result["actions"].as_array().unwrap().len(), 1, "a place is no action: {result}");
}
