//! Cards and runs, at the command line.

use serde_json::Value;

use crate::support::{Folder, case, tiltyard};

fn run(file: &str, words: &str) -> crate::support::Ran {
    let (file, mut words) = (case(file), words.split(' '));
    tiltyard(&words.next().into_iter().chain([&*file]).chain(words).collect::<Vec<_>>())
}

fn number(result: &Value, pointer: &str) -> f64 {
    result.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("{result}"))
}

fn added(result: &Value) -> Vec<&str> {
    result["weights"].as_array().unwrap().iter().map(|it| it["added"].as_str().unwrap()).collect()
}

#[test]
fn an_encounter_is_as_deadly_as_it_is_to_those_who_reach_it() {
    let result =
        run("tower.toml", "sim --set character.Hero.health=4 --seed 1 --trials 2000 --json").json();
    let [reached, cleared, deadliness] = ["reached", "cleared", "deadliness"]
        .map(|key| number(&result, &format!("/encounters/2/{key}")));
    assert!(reached < 0.8 && (deadliness - (1.0 - cleared / reached)).abs() < 1e-12, "{result}");
}

#[test]
fn one_more_card_is_worth_the_difference_of_two_exact_odds() {
    let odds = |set: &str| {
        number(
            &run("deck.toml", &format!("odds --json --set character.Hero.cards.{set}")).json(),
            "/outcomes/0/p",
        )
    };
    let today = odds("bash=1");
    let solved = run("deck.toml", "weights --add cards --exact --json").json();
    let truths: Vec<_> =
        added(&solved).iter().map(|card| odds(&format!("{card}+=1")) - today).collect();
    assert!(truths.len() == 3 && truths.is_sorted_by(|a, b| a > b), "{truths:?}");
    for (at, truth) in truths.iter().enumerate() {
        assert!((number(&solved, &format!("/weights/{at}/change")) - truth).abs() < 1e-9);
    }

    let sampled =
        run("deck.toml", "weights --add strike,defend --seed 1 --trials 4000 --json").json();
    assert_eq!(added(&sampled), ["defend", "strike"]);
    let [low, high] = ["low", "high"].map(|end| number(&sampled, &format!("/weights/0/{end}")));
    assert!((low..high).contains(&truths[0]), "{sampled}");
}

#[test]
fn a_card_that_is_not_in_the_deck_can_be_added_or_varied() {
    let text = std::fs::read_to_string(case("deck.toml")).unwrap();
    let text = text.replace("[action]", "[action]\nsmite = { cost.energy = 2, damage = 12 }");
    let folder = Folder::new().with("deck.toml", text);
    let run = |words: &str| folder.run(&words.split(' ').collect::<Vec<_>>()).json();
    let weights = run("weights deck.toml --add cards --exact --json");
    let sweep = run("sweep deck.toml --vary character.Hero.cards.smite=0,1 --exact --json");
    let [without, with] = [0, 1].map(|at| number(&sweep, &format!("/points/{at}/outcomes/0/p")));
    assert_eq!(added(&weights)[0], "smite");
    assert!((number(&weights, "/weights/0/change") - (with - without)).abs() < 1e-9);
}

#[test]
fn rewards_are_ranked_for_the_team_that_gets_them() {
    let result = run("tower.toml", "weights --add rewards --exact --json").json();
    assert_eq!(added(&result).last(), Some(&"charm"));
    let with_axe = run("tower.toml", "odds --set character.Hero.inventory=axe --json").json();
    let axe = added(&result).iter().position(|&name| name == "axe").unwrap();
    let after = number(&result, "/p") + number(&result, &format!("/weights/{axe}/change"));
    assert!((after - number(&with_axe, "/outcomes/0/p")).abs() < 1e-9);

    let result = run("deck.toml", "weights --add sword --to brute --trials 500 --json").json();
    assert_eq!([&result["name"], &result["to"]], ["Brute"; 2]);
}

#[test]
fn what_cannot_be_added_is_refused() {
    for (words, message) in [
        ("--add bosh", "did you mean `bash`?"),
        ("--add rewards", "there are no rewards to add"),
        ("--add cards --to Brute", "there are no cards to add"),
        ("--add bash --to Brute", "with one more `bash`"),
        ("--add bash --to Nobody", "unknown character"),
        ("--add bash --vary character", "weighed apart"),
        ("--to Hero", "nothing to add"),
    ] {
        let refusal = run("deck.toml", &format!("weights {words}")).refusal();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn play_shows_the_hand_and_offers_the_rewards() {
    let words = ["play", "bell-tower", "--as", "Climber", "--seed", "1"];
    let screen = Folder::new().run_with_input(&words, "1\n".repeat(40)).ok();
    let hand = screen.lines().find(|line| line.starts_with("Hand: ")).unwrap();
    assert!(
        hand.contains(" (1 energy)") && hand.ends_with("3 energy, 5 in the pile, 0 discarded."),
        "{hand}"
    );
    let (_, reward) = screen.split_once("On offer: ").unwrap();
    let (menu, _) = reward.split_once("Climber takes ").unwrap();
    assert!(menu.contains("2. take ") && !menu.contains("Hand: "), "{menu}");
}
