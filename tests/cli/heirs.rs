//! Changing a number that is inherited, given, rolled once or counted by dice.

use serde_json::Value;

use crate::support::{Folder, Ran};

fn json(folder: &Folder, line: &str) -> Value {
    folder.run(&line.split(' ').chain(["--json"]).collect::<Vec<_>>()).json()
}

/// The exact share of the first side.
fn share(folder: &Folder, more: &str) -> f64 {
    json(folder, &format!("odds s.toml{more}"))["outcomes"][0]["p"].as_f64().unwrap()
}

fn weighed(result: &Value) -> Vec<(&str, f64)> {
    let all = result["weights"].as_array().unwrap().iter();
    all.map(|it| (it["path"].as_str().unwrap(), it["change"].as_f64().unwrap())).collect()
}

#[test]
fn a_written_patch_gives_what_it_claims_where_a_character_inherits_a_list() {
    let folder = Folder::new().with(
        "s.toml",
        "mode = 'battle'
        class.wolf = { health = 10, actions = [{ name = 'bite', chance = 0.5, damage = 4 }] }
        character = [
          { name = 'Alpha', class = 'wolf', team = 'pack' },
          { name = 'Beta', class = 'wolf', team = 'pack' },
          { name = 'Bear', health = 30, melee = 'd6' },
        ]",
    );
    let patch = json(
        &folder,
        "tune s.toml --exact --write --target pack=0.3..0.45 \
         --vary character.Alpha.actions.bite.damage=3..4 \
         --vary class.wolf.actions.bite.chance=0.5..1.0",
    );
    let (claimed, got) = (patch["targets"][0]["p"].as_f64().unwrap(), share(&folder, ""));
    assert!((claimed - got).abs() < 1e-9 && (0.3..=0.45).contains(&got), "{claimed}, {got}");
}

#[test]
fn a_path_into_a_list_with_an_ellipsis_writes_what_it_reads() {
    let folder = Folder::new().with(
        "s.toml",
        "mode = 'duel'
        class.base = { health = 20, actions = [{ uses = 1, damage = 2 }, { name = 'bite', uses = 1, damage = 3 }] }
        class.heir = { extends = 'base', actions = ['...', { damage = 8 }] }
        character = [
          { name = 'A', class = 'heir', actions = [{ uses = 1, damage = 1 }, '...'] },
          { name = 'B', health = 30, melee = 'd6' },
        ]",
    );
    for path in ["class.heir.actions.2", "character.A.actions.3", "character.A.actions.bite"] {
        assert_eq!(share(&folder, &format!(" --set {path}.damage+=0")), share(&folder, ""));
        assert!(share(&folder, &format!(" --set {path}.damage+=9")) > share(&folder, ""));
    }
}

fn wolves(table: &str, class: &str) -> Folder {
    Folder::new().with("t.csv", table).with(
        "s.toml",
        format!(
            "mode = 'duel'\ninclude = {{ file = 't.csv', extends = 'base' }}\nclass.base = {class}\n\
             character = [{{ class = 'Wolf' }}, {{ class = 'Hound' }}]"
        ),
    )
}

#[test]
fn one_roll_stays_one_roll_after_a_step() {
    let table = |bite| format!("name,health,bite\nWolf,100,{bite}\nHound,100,7");
    let folder = |bite| wolves(&table(bite), "{ melee = 'bite' }");
    let stepped = share(&folder("(d20)"), " --set class.Wolf.stats.bite+=1");
    assert_eq!(stepped, share(&folder("(d20+1)"), ""));
}

#[test]
fn a_sweep_reads_a_column_as_set_does() {
    let table = "name,health,defense\nWolf,20,4\nHound,30,1";
    let folder = wolves(table, "{ stats.defense = 0, melee = 6 }");
    let change = "class.base.melee=d4+6-target.defense";
    let swept = json(&folder, &format!("sweep s.toml --exact --vary {change}"));
    let swept = swept["points"][0]["outcomes"][0]["p"].as_f64();
    assert_eq!(swept, Some(share(&folder, &format!(" --set {change}"))));
}

#[test]
fn enemies_that_dice_count_and_items_that_are_given_can_be_varied() {
    let folder = Folder::new().with(
        "s.toml",
        "mode = 'battle'
        class.rat = { health = 5, melee = 2 }
        item.axe.stats.power = 1
        action.draw = { target = 'self', uses = 1, give = 'axe' }
        character = [{ name = 'A', health = 12, stats.power = 0, melee = 'd6 + power', actions = ['draw'] }]
        encounter = [{ enemies.rat = 'd3' }]",
    );
    let result = json(&folder, "weights s.toml --exact");
    assert!(weighed(&result).iter().any(|it| it.0 == "class.rat.health" && it.1 < 0.0));
    let swept = json(&folder, "sweep s.toml --exact --vary item.axe.stats.power=1,3");
    assert_eq!(swept["points"].as_array().unwrap().len(), 2);
}

#[test]
fn a_class_is_weighed_without_its_heirs() {
    let classes = "class.Knight = { health = 20, melee = 'd8' }\nclass.Paladin.extends = 'Knight'";
    let result =
        json(&Folder::new().with("s.toml", classes), "weights s.toml --seed=1 --trials=2000");
    let weights = weighed(&result);
    assert!(weights.len() == 4 && weights.iter().all(|it| it.1 > 0.02), "{weights:?}");
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

const ONCE: &str = "--seed 1 --trials 200 --between 0,1 --write --vary";

fn balance(folder: &Folder, vary: &str) -> Ran {
    folder.run(&format!("balance s.toml {ONCE} {vary}").split(' ').collect::<Vec<_>>())
}

#[test]
fn changing_an_entry_before_an_ellipsis_leaves_the_rest_inherited() {
    let folder = Folder::new().with(
        "s.toml",
        "mode = 'duel'
        class.base = { health = 20, actions = [{ name = 'bite', damage = 3 }] }
        character = [
          { name = 'A', class = 'base', actions = [{ uses = 1, damage = 8 }, '...'] },
          { name = 'B', health = 30, melee = 'd6' },
        ]",
    );
    let bite = " --set class.base.actions.bite.damage=6";
    let both = format!(" --set character.A.actions.1.damage=8{bite}");
    assert_eq!(share(&folder, &both), share(&folder, bite));
}

#[test]
fn the_right_entry_is_written_after_an_ellipsis_that_stands_for_nothing() {
    let folder = Folder::new().with(
        "s.toml",
        "class.b = { health = 20, melee = 'd6', actions = [] }
        class.A = { extends = 'b', actions = ['...', { uses = 1, damage = 3 }, { uses = 1, damage = 2 }] }",
    );
    balance(&folder, "class.A.actions.2.damage=8..8");
    let text = read(&folder, "s.toml");
    assert!(text.contains("damage = 3") && text.contains("damage = 8"), "{text}");
}

#[test]
fn a_built_in_parent_that_is_written_stays_out_of_the_roster() {
    let folder = Folder::new().with(
        "s.toml",
        "class.Knight = { health = 1200, melee = 'd500' }\nclass.Troll.extends = 'ogre'\n",
    );
    balance(&folder, "class.ogre.health=700..701");
    assert!(read(&folder, "s.toml").contains("health = 70"));
    let matchups = json(&folder, "matchups s.toml --seed 1 --trials 10");
    assert_eq!(matchups["entrants"].as_array().unwrap().len(), 2);
}

#[test]
fn a_cell_is_not_written_if_that_would_change_more() {
    let table = "name,health,skill\nWolf,20,1\nBear,30,2\n";
    let base = "class.base = { abstract = true, melee = 'd6 + attack - target.block' }";
    let columns = "extends = 'base', columns.skill = ['stats.attack', 'stats.block']";
    for (vary, harm) in [
        ("class.Wolf.stats.attack=3..4", "also change `class.Wolf.stats.block`"),
        ("class.Wolf.health=34..35", "also lose `class.Wolf."),
    ] {
        let include = format!("include = {{ file = 't.csv', {columns}, where = 'health <= 30' }}");
        let folder =
            Folder::new().with("t.csv", table).with("s.toml", format!("{include}\n{base}"));
        let said = balance(&folder, vary).err;
        assert!(said.contains(harm) && read(&folder, "t.csv") == table, "{said}");
    }
}

#[test]
fn a_table_with_a_total_is_written_though_the_total_is_then_stale() {
    let table = "name,health,melee\nWolf,20,3\nBear,30,2\nBoar,25,4\nTotal,75,9\n";
    let folder = Folder::new().with("t.csv", table).with("s.toml", "include = 't.csv'");
    let said = balance(&folder, "class.Wolf.health=22..22").err;
    assert!(
        said.contains("sums up the old") && read(&folder, "t.csv").contains("Wolf,22"),
        "{said}"
    );
}

#[test]
fn a_fallen_summoner_keeps_its_win_on_a_ladder() {
    let folder = Folder::new().with(
        "s.toml",
        "[class]\nskeleton = { abstract = true, health = 50, melee = 10 }
        Necro = { health = 12, actions = [{ target = 'self', uses = 1, summon = 'skeleton' }] }
        Knight = { health = 20, melee = 12, aim = 'first' }",
    );
    assert_eq!(json(&folder, "tournament s.toml --seed 1")["winner"]["name"], "Necro");
}

#[test]
fn a_wildcard_is_varied_after_a_parent_and_before_its_exception() {
    let folder = Folder::new().with(
        "s.toml",
        "mode = 'duel'
        class.wolf = { health = 20, actions = [{ name = 'bite', chance = 0.5, damage = 4 }] }
        class.dire.extends = 'wolf'
        character = [{ class = 'dire' }, { class = 'wolf', health = 25 }]",
    );
    let (all, one) = ("class.*.actions.bite.chance=80%", "class.wolf.actions.bite.damage=6");
    let swept = json(&folder, &format!("sweep s.toml --exact --vary {all} --vary {one}"));
    let set = share(&folder, &format!(" --set {one} --set {all}"));
    assert_eq!(swept["points"][0]["outcomes"][0]["p"], set);

    let (all, one) = ("class.*.actions.bite.damage=6", "class.dire.actions.bite.damage=9");
    let swept = json(&folder, &format!("sweep s.toml --exact --vary {all} --vary {one}"));
    let set = share(&folder, &format!(" --set {all} --set {one}"));
    assert_eq!(swept["points"][0]["outcomes"][0]["p"], set);
}

#[test]
fn an_entry_without_a_name_is_weighed_as_one_with_a_name() {
    let weights = |name: &str| {
        let folder = Folder::new().with(
            "s.toml",
            format!(
                "class.Knight = {{ health = 20, actions = [{{ {name} damage = 'd8' }}] }}
                class.Paladin = {{ extends = 'Knight', actions = [{{ uses = 1, damage = 3 }}, '...'] }}"
            ),
        );
        let line = "weights s.toml --vary class.Knight.actions.*.damage --seed 1 --trials 200";
        json(&folder, line)["weights"][0]["change"].as_f64().unwrap()
    };
    assert_eq!(weights(""), weights("name = 'cut',"));
}
