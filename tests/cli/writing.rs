//! `--write`, for numbers that live in tables.

use crate::support::{Folder, Ran, case};

const FIGHT: &str = "mode = 'duel'\ninclude = 'pets.csv'\nclass.pet = { health = 7, melee = 1 }\n\
                     character = [{ class = 'ox' }, { class = 'fox' }]\n";

fn pets(table: impl AsRef<[u8]>) -> Folder {
    Folder::new().with("game.toml", FIGHT).with("pets.csv", table)
}

/// Has `tune` write these very values.
fn write(folder: &Folder, values: &[&str]) -> Ran {
    let mut words = vec!["tune", "game.toml", "--target", "turns>=0", "--trials", "2", "--write"];
    words.extend(values.iter().flat_map(|value| ["--vary", value]));
    folder.run(&words)
}

fn read(folder: &Folder, file: &str) -> String {
    std::fs::read_to_string(folder.path(file)).unwrap()
}

/// What becomes of a table, whose TOML file must stay as it was.
#[track_caller]
fn written(table: &str, values: &[&str]) -> String {
    let folder = pets(table);
    write(&folder, values).ok();
    assert_eq!(read(&folder, "game.toml"), FIGHT);
    folder.run(&["check", "game.toml"]).ok();
    read(&folder, "pets.csv")
}

#[test]
fn a_cell_changes_and_no_other_byte() {
    let table = "\u{feff}Our pets\n\nName, Health ,Notes,Melee\nOx,  30 ,\"big,\nand \"\"slow\"\"\",d4\n\n\
                 Fox,\"10\",6'2\" é,d6";
    let values = ["class.ox.health=9", "class.fox.health=125", "class.fox.melee=max(d4,d6)"];
    let wanted = table.replace("30", "9").replace("10", "125").replace("d6", "\"max(d4,d6)\"");
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(written(&table.replace('\n', ending), &values), wanted.replace('\n', ending));
    }
    let mixed = |text: &str| text.replacen('\n', "\r\n", 3).replace("d4\n", "d4\r");
    assert_eq!(written(&mixed(table), &values), mixed(&wanted));
}

#[test]
fn a_number_is_written_as_the_table_writes_numbers() {
    let table = "name;health;melee;luck;aim\nOx;30;luck + aim;0,5;70 %\nFox;10;2;1;5%\n";
    let values = ["class.fox.stats.luck=1.125", "class.ox.stats.aim=0.57"];
    assert_eq!(written(table, &values), table.replace(";1;", ";1,1250;").replace("70", "57"));
}

#[test]
fn a_row_that_inherits_a_number_gets_its_own_in_its_empty_cell() {
    let table = "name,extends,notes,melee,health\nBeast,,,2,30\nOx,Beast,,,\nFox,Beast\n";
    let values = ["class.ox.health=9", "class.fox.health=8", "class.fox.melee=3"];
    let wanted = "name,extends,notes,melee,health\nBeast,,,2,30\nOx,Beast,,,9\nFox,Beast,,3,8\n";
    assert_eq!(written(table, &values), wanted);
}

#[test]
fn a_number_changes_inside_a_cell_of_toml() {
    let table = "name,health,actions\nOx,30,\"[{ name = \"\"gore\"\", damage = 4, times = 1 }]\"\n\
                 Fox,10,[{ damage = 2 }]\n";
    let values = [
        "class.ox.actions.gore.times=2",
        "class.ox.actions.gore.damage=11",
        "class.fox.actions.1.damage=3",
    ];
    let wanted = table.replace("= 2", "= 3").replace("= 1 ", "= 2 ").replace("= 4", "= 11");
    assert_eq!(written(table, &values), wanted);
}

#[test]
fn what_no_column_holds_goes_into_toml_unless_that_would_override_a_cell() {
    let table = "name,extends,health,actions\nOx,pet,30,gore\nFox,pet,10,\n";
    let folder = pets(table).with("game.toml", format!("{FIGHT}action.gore.damage = 3\n"));
    let refusal = write(&folder, &["class.ox.actions.gore.damage=4"]).refusal();
    assert!(refusal.contains("`pets.csv` has no one cell for"), "{refusal}");
    write(&folder, &["class.fox.melee=2"]).ok();
    assert!(read(&folder, "game.toml").ends_with("[class.Fox]\nextends = \"Fox\"\nmelee = 2\n"));
    assert_eq!(read(&folder, "pets.csv"), table);
}

#[test]
fn skills_characters_and_the_entries_of_lists_change_in_their_cells_too() {
    let game = "mode = 'duel'\nclass.pet = { health = 9, actions = [{ name = 'bite', damage = 1 }] }\ninclude = [\
        { file = 'pets.csv', extends = 'pet', columns = { bite = 'actions.bite.damage' } },\
        { file = 'skills.csv', as = 'action' }, { file = 'cast.csv', as = 'character' }]";
    let folder = pets("name,bite\nOx,2\nFox,\n")
        .with("skills.csv", "name,owner,damage\nGore,Ox,5\n")
        .with("cast.csv", "name,class,health\nAl,Ox,20\nBo,Fox,\n")
        .with("game.toml", game);
    let refusal = write(&folder, &["class.ox.actions.gore.damage=6"]).refusal();
    assert!(refusal.contains("has no one cell"), "{refusal}");
    let bites = ["class.ox.actions.bite.damage=3", "class.fox.actions.bite.damage=4"];
    write(&folder, &[bites[0], bites[1], "action.gore.damage=6", "character.Bo.health=7"]).ok();
    assert_eq!(read(&folder, "pets.csv"), "name,bite\nOx,3\nFox,4\n");
    assert_eq!(read(&folder, "skills.csv"), "name,owner,damage\nGore,Ox,6\n");
    assert_eq!(read(&folder, "cast.csv"), "name,class,health\nAl,Ox,20\nBo,Fox,7\n");
    assert_eq!(read(&folder, "game.toml"), game);
}

#[test]
fn a_row_of_totals_is_said_to_be_out_of_date() {
    let folder = pets("name,health,melee\nOx,30,2\nFox,10,3\nTotal,40,5\n");
    let said = write(&folder, &["class.ox.health=9"]).err;
    assert!(said.contains("row 4 of `pets.csv` sums up the old numbers"), "{said}");
}

#[test]
fn a_workbook_stays_as_it_is_and_its_sheet_is_written_beside_it_over_nothing() {
    let book = std::fs::read(case("../../examples/guild.xlsx")).unwrap();
    let game = "mode = 'duel'\ncharacter = [{ class = 'warden' }, { class = 'reaver' }]\n\
        include = { file = 'guild.xlsx', sheet = 'Classes', columns = { hp = 'health', attack = 'melee' } }";
    let folder = Folder::new().with("guild.xlsx", &book).with("game.toml", game);
    let said = write(&folder, &["class.reaver.health=50", "class.warden.melee=4"]).err;
    assert!(said.contains("B3, C2") && said.contains("wrote guild-Classes.csv"), "{said}");
    let first = read(&folder, "guild-Classes.csv");
    let top =
        "Name,HP,Attack,Armour,Speed,Notes\nWarden,62,4,3,1,holds the line\nReaver,50,5,1,3,\n";
    assert!(first.starts_with(top), "{first}");

    write(&folder, &["class.reaver.health=51"]).ok();
    assert!(read(&folder, "guild-Classes-2.csv").contains("Reaver,51,"));
    assert_eq!([read(&folder, "guild-Classes.csv"), read(&folder, "game.toml")], [&first, game]);
    assert_eq!(std::fs::read(folder.path("guild.xlsx")).unwrap(), book);
}

#[test]
fn no_text_becomes_a_formula_in_the_copy_of_a_table() {
    let table = "\u{feff}name\thealth\tmelee\tnotes\nOx\t30\t-1\t@café\nFox\t10\t2\t-\n";
    let bytes: Vec<u8> = table.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = pets(&bytes);
    write(&folder, &["class.fox.health=9"]).ok();
    assert_eq!(read(&folder, "pets-new.csv"), table.replace("10", "9").replace('@', "'@"));
    assert_eq!(std::fs::read(folder.path("pets.csv")).unwrap(), bytes);
}

#[test]
fn a_table_that_was_edited_during_the_search_is_left_alone() {
    let folder = pets("name,health\nOx,30\nFox,10\n");
    let loader = tiltyard::Loader::new(&tiltyard::Rules::standard());
    let loader = loader.open(folder.path("game.toml")).unwrap();
    let _edited = folder.with("pets.csv", "name,health\nFox,10\nOx,30\n");
    let error = loader.rewritten([("class.ox.health", "9")]).unwrap_err().to_string();
    assert!(error.contains("`pets.csv` has changed since it was read"), "{error}");
}
