//! Changing a number that is inherited, given, rolled once or counted by dice.

use serde_json::Value;

use crate::support::Folder;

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
