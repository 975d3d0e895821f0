//! The three games at a prompt.

use crate::support::Folder;

/// What a game prints, with `changes` for `--set`. It must take exactly these rolls.
#[track_caller]
fn play(game: &str, changes: &[&str], keys: &str, rolls: &str) -> String {
    let mut args = vec!["play", game, "--rolls", "rolls"];
    args.extend(changes.iter().flat_map(|change| ["--set", change]));
    Folder::new().with("rolls", rolls).run_with_input(&args, keys).ok()
}

/// The screen has these pieces, in this order.
#[track_caller]
fn assert_shows(screen: &str, pieces: &[&str]) {
    pieces.iter().fold(screen, |rest, piece| {
        rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in its place in\n{screen}")).1
    });
}

#[test]
fn heroes_are_added_printed_and_sorted_and_a_fifth_is_refused() {
    let keys = "3\n1\nAl\n1\n\n Bo \n1\nCy\n1\nDi\n1\n3\n2\n3\n6\n5\n3\n";
    let screen = play("heroes-v-ogres", &[], keys, "150 500 320 499");
    assert_shows(
        &screen,
        &[
            "BATTLE SIMULATION",
            "Ogre 1, Ogre 2, Ogre 3, Ogre 4",
            "no heroes yet",
            "Please enter a name.",
            "The party is full",
            "Al - HP: 150\nBo - HP: 500\nCy - HP: 320\nDi - HP: 499\n",
            "Bo - HP: 500\nDi - HP: 499\nCy - HP: 320\nAl - HP: 150\n",
            "Please enter a number from 1 to 5.",
        ],
    );
    assert!(screen.ends_with("Choice (1-5): 5\n"));
}

#[test]
fn after_a_win_the_menu_returns_with_fresh_ogres_and_no_heroes() {
    let (keys, rolls) = ("1\nAl\n4\n3\n1\nBo\n4\n", "150 1 1  400 2 1 1 1");
    assert_shows(
        &play("heroes-v-ogres", &["character.Ogre.count=1"], keys, rolls),
        &[
            "Al drinks the potion",
            "Al's sword turns 250 into 500 (3 left)",
            "\nWIN\n",
            "no heroes yet",
            "Ogre enters with 1000 HP",
            "Bo's armour cuts 250 to 125",
            "Bo's sword turns 250 into 500 (4 left)",
            "\nWIN\n",
        ],
    );
}

#[test]
fn when_no_hero_stands_the_ogres_brawl_until_all_are_dead() {
    let ogres = ["character.Ogre.count=2", "class.ogre.health=500"];
    let brawl = [
        "Ogre 1 attacks Ogre 1 for 250 damage",
        "Ogre 2 attacks Ogre 1 for 250 damage\nOgre 1 is out",
        "Ogre 2 attacks Ogre 2 for 250 damage\nOgre 2 attacks Ogre 2 for 250 damage\nOgre 2 is out",
        "\nGAME OVER\n",
        "1. Add a hero",
    ];
    assert_shows(&play("heroes-v-ogres", &ogres, "4\n", "1 1  2 1"), &brawl);
    let defeat = play("heroes-v-ogres", &ogres, "1\nAl\n4\n", "200  3 0  1 1  2 1");
    assert_shows(&defeat, &[&["Al is out"][..], &brawl].concat());
}

#[test]
fn in_any_battle_file_the_first_character_is_the_one_to_add() {
    let file = "mode = 'battle'
        character = [
          { name = 'Elf', team = 'elves', count = 2, health = 7, melee = 5 },
          { name = 'Orc', health = 10, melee = 1, aim = 'first' },
        ]";
    let keys = "1\nAl\n1\nBo\n1\n4\n";
    let screen =
        Folder::new().with("own.toml", file).run_with_input(&["play", "own.toml"], keys).ok();
    assert_shows(&screen, &["room for only 2", "Al attacks Orc", "Bo attacks Orc", "\nWIN\n"]);
}

#[test]
fn every_game_ends_cleanly_wherever_its_input_does() {
    for (game, keys) in
        [("heroes-v-ogres", "1\nAl\n2\n4\n"), ("survival", "a\nd\nh\n"), ("potions", "1 2\n3\n1\n")]
    {
        for end in 0..=keys.len() {
            let ran = Folder::new().run_with_input(&["play", game, "--seed", "1"], &keys[..end]);
            assert!(ran.ok().ends_with('\n'), "{game}: {:?}", &keys[..end]);
        }
    }
}

const PTERODACTYLS: &[&str] = &["monsters=['pterodactyl']"];

#[test]
fn survival_forgives_case_and_spaces_and_only_three_commands_take_a_turn() {
    let screen =
        play("survival", PTERODACTYLS, " A \nh\nflee\n\nD\nInspect\nd\r\nDEFEND\nq\na\n", "2.5 41");
    assert_shows(
        &screen,
        &[
            "You hit the Pterodactyl for 2.50 damage!",
            "q, quit",
            "`flee` is not a command",
            "> D\nYou defend!\n[ 100.00 HP ] > Inspect\nThe Pterodactyl has 12.50 HP left.\n",
            "> DEFEND\nYou defend!\nThe Pterodactyl retaliates for 20.50 damage!\n[  79.50 HP ] > q\n",
            "You killed 0 monsters",
        ],
    );
    assert!(screen.ends_with("Monster roll call:\n"));
}

#[test]
fn quitting_and_the_end_of_input_both_go_to_the_roll_call() {
    let roll_call =
        "1. Pterodactyl <Strength=50.00, Hits taken=2, Damage taken/inflicted=19.00/0.00>\n";
    for keys in ["a\na\nquit\n", "a\na"] {
        assert!(play("survival", PTERODACTYLS, keys, "10 9").ends_with(roll_call), "{keys}");
    }
}

#[test]
fn a_player_is_held_to_neither_the_encounter_limit_nor_defend_when() {
    let changes = [PTERODACTYLS[0], "encounter_limit=1", "character.You.defend_when=1"];
    let screen = play("survival", &changes, "a\na\na\na\n", "10 10 10 10");
    assert_shows(&screen, &["You killed 2 monsters"]);
}

#[test]
fn a_game_in_which_the_player_never_gets_a_say_ends_at_the_encounter_limit() {
    let changes = [PTERODACTYLS[0], "encounter_limit=3", "class.pterodactyl.health=0"];
    assert_shows(&play("survival", &changes, "", ""), &["You killed 3 monsters and survived."]);
}

#[test]
fn a_fourth_ingredient_explodes_the_brew_at_once() {
    let screen = play("potions", &[], "1\n2 3 4 5\n", "");
    assert_shows(&screen, &["Added Wormwood Essence to the potion.\n\n", "exploded!\n"]);
    assert!(!screen.contains("Stirs"));
}

#[test]
fn a_bad_answer_in_brewing_is_explained_and_asked_again() {
    let screen = play("potions", &[], "0\n1 7\n3 3 6\n4\n1 1\n1\nhot\n1\n", "1 4 4");
    let again =
        ["to 6.", "to 6.", "Added Armadillo Bile", "to 3.", "to 3.", "to 3.", "is perfect!"];
    assert_shows(&screen, &again);
}

#[test]
fn the_ghost_and_the_bubbles_come_only_over_a_potion_that_is_not_perfect() {
    for (rolls, noises, result) in [
        ("1 0 2", (true, false), "failed."),
        ("1 0 3", (false, true), "failed."),
        ("1 0 4", (false, false), "failed."),
        ("1 4 2", (false, false), "is perfect!"),
        ("1 4 3", (false, false), "is perfect!"),
        ("1 4 1", (false, false), "exploded!"),
    ] {
        let screen = play("potions", &[], "3 3 6\n1\n1\n", rolls);
        assert_eq!((screen.contains("Yinz!"), screen.contains("bubbles")), noises, "{rolls}");
        assert!(screen.ends_with(&format!("Your potion {result}\n")), "{screen}");
    }
}

const SKIRMISH: &str = r#"
mode = "battle"
status.braced = { turns = 2, absorb = 3 }
class.wolf = { health = 3, melee = 2 }

[[character]]
name = "Ann"
team = "wardens"
health = 10
actions = [
  { name = "stab", damage = 4 },
  { name = "brace", target = "self", apply = "braced" },
  { name = "howl", target = "self", summon = "wolf", uses = 1 },
]

[[character]]
name = "Bo"
team = "wardens"
health = 10
melee = 1

[[character]]
name = "Rat"
team = "vermin"
count = 2
health = 4
melee = 1
"#;

fn skirmish(flags: &[&str], keys: &str) -> crate::support::Ran {
    let args = [&["play", "s.toml", "--seed", "1"], flags].concat();
    Folder::new().with("s.toml", SKIRMISH).run_with_input(&args, keys)
}

#[test]
fn a_character_chooses_its_action_and_target_from_a_menu() {
    let screen = skirmish(&["--as", "ann"], "9\nstab\n2\nbrace\n1\n").ok();
    assert_shows(
        &screen,
        &[
            "  Ann    10/10 health\n",
            "Ann can:\n  1. stab → Rat 1\n  2. stab → Rat 2\n  3. brace\n  4. howl\n",
            "9\nPlease enter a number from 1 to 4",
            "stab\nPlease enter a number from 1 to 4",
            "Ann can:\n  1. stab → Rat 1\n  2. brace\n",
            "health, braced\n",
            "Victory for wardens!",
        ],
    );
    assert!(!screen.contains("Bo can:"), "{screen}");
}

#[test]
fn a_team_is_played_with_all_that_it_summons() {
    let screen = skirmish(&["--as", "wardens"], "howl\n1\nbrace\nq\n").ok().to_lowercase();
    assert_shows(&screen, &["ann can:", "bo can:", "ann can:", "wolf can:", "q\n"]);
    assert!(!screen.contains("victory"), "{screen}");
}

#[test]
fn a_duel_with_nothing_to_choose_goes_as_its_run_does() {
    let duel = "mode = 'duel'\ncharacter = [{ name = 'A', health = 20, melee = 'd6' }, { name = 'B', health = 20, melee = 'd6' }]";
    let folder = Folder::new().with("d.toml", duel);
    let told = folder.run(&["run", "d.toml", "--seed", "5"]).ok();
    let args = ["play", "d.toml", "--seed", "5", "--as", "B"];
    let screen = folder.run_with_input(&args, "1\n".repeat(20)).ok();
    assert_shows(&screen, &told.lines().collect::<Vec<_>>());
    assert_shows(&screen, &["B can:\n  1. melee → A\n"]);
}

#[test]
fn only_a_side_that_exists_can_be_played() {
    let refusal = skirmish(&["--as", "wardns"], "").refusal();
    assert_shows(&refusal, &["unknown character or team `wardns`", "`wardens`"]);
    let refusal = Folder::new().run(&["play", "survival", "--as", "me"]).refusal();
    assert!(refusal.contains("without `--as`"), "{refusal}");
}

/// A gamble wins at once or not at all, since the Ox kills on its first turn.
const WAGER: &str = r#"
mode = "duel"
character = [
  { name = "Al", health = 1, actions = [{ name = "tap", damage = 1 }, { name = "gamble", chance = 0.25, damage = 9 }] },
  { name = "Ox", health = 9, melee = 5 },
]
"#;

#[test]
fn hints_give_each_options_chance_or_else_its_goal() {
    let folder = Folder::new().with("w.toml", WAGER);
    let args = ["play", "w.toml", "--seed", "1", "--as", "Al", "--hints"];
    let menu =
        "Al can (your chance to win):\n  1. tap → Ox       0.00%\n  2. gamble → Ox   25.00%\n";
    assert_shows(&folder.run(&args).ok(), &[menu]);
    let screen = folder.run(&[&args[..], &["--set", "goal.Al=8 * outcome.Al"]].concat()).ok();
    assert_shows(&screen, &["the mean of your goal", "0.00\n", "2.00\n"]);
}

#[test]
fn an_opponent_that_plays_its_best_answers_by_itself() {
    let args =
        ["play", "w.toml", "--rolls", "rolls", "--as", "Ox", "--set", "character.Al.policy=best"];
    let screen =
        Folder::new().with("w.toml", WAGER).with("rolls", "0").run_with_input(&args, "1\n").ok();
    assert_shows(&screen, &["gamble", "Ox can:", "Ox wins!"]);
}

#[test]
fn a_recruit_that_plays_its_best_does_so_in_the_battle_game() {
    let args = [
        "play",
        "w.toml",
        "--seed",
        "1",
        "--set",
        "mode=battle",
        "--set",
        "character.Al.policy=best",
    ];
    let screen = Folder::new().with("w.toml", WAGER).run_with_input(&args, "1\nAl\n4\n5\n").ok();
    assert_shows(&screen, &["Al uses gamble"]);
}
