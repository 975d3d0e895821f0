//! An `include` makes classes, actions, items, statuses or characters of a table's rows.

use crate::support::{Folder, Ran, case};

/// A folder with some tables, and the file `s.toml`.
fn folder(tables: &[(&str, &str)], file: &str) -> Folder {
    let folder = Folder::new().with("s.toml", file);
    tables.iter().fold(folder, |folder, (name, text)| folder.with(name, text))
}

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

/// The start of a file in which a class `a` has so many rounds against a class `b`.
fn duel(rounds: u32) -> String {
    format!(
        "mode = 'duel'\nround_limit = {rounds}\nmetric.dealt = 'character.a.damage_dealt'\n\
         character = [{{ name = 'a', class = 'a' }}, {{ name = 'b', class = 'b' }}]\n"
    )
}

/// The mean of the metric `dealt`, which must come without a warning.
#[track_caller]
fn dealt(folder: &Folder, flags: &str) -> f64 {
    let ran = run(folder, format!("odds s.toml --json {flags}").trim());
    assert_eq!(ran.err, "");
    (ran.json()["metrics"]["dealt"]["mean"].as_f64().unwrap() * 1e6).round() / 1e6
}

/// The names of those who enter from `s.toml`.
#[track_caller]
fn entrants(folder: &Folder) -> String {
    let ran = run(folder, "matchups s.toml --trials=2 --seed=1 --json");
    assert_eq!(ran.err, "");
    let result = ran.json();
    let names = result["entrants"].as_array().unwrap().iter();
    names.map(|entrant| entrant["name"].as_str().unwrap()).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn owners_have_their_skills_after_their_own_actions() {
    let skills = "Skill,Class,Power,Uses\nSmite,\"a, c\",100,1\nJab,a,1,\nHex,c,5000,\n";
    let file = duel(4)
        + "include = { file = 'k.csv', as = 'action', extends = 'skill', name = 'skill', \
                       columns = { class = 'owner', power = 'let.power' } }\n\
           action.skill = { let.power = 0, damage = 'power' }\n\
           class.a = { health = 9, actions = [{ name = 'opener', uses = 1, damage = 10 }] }\n\
           class.b.health = 999\nclass.c.health = 9";
    let folder = folder(&[("k.csv", skills)], &file);
    assert_eq!(dealt(&folder, ""), 112.0);
    assert_eq!(dealt(&folder, "--set round_limit=1"), 10.0);
    assert_eq!(dealt(&folder, "--set action.smite.let.power=200"), 212.0);
    assert_eq!(dealt(&folder, "--set class.a.actions.jab.times=2"), 114.0);

    let folder = folder.with("k.csv", skills.replace("Hex,c", "Hex,d"));
    assert_has(&run(&folder, "check s.toml").refusal(), &["unknown class `d`", "cell B4"]);
}

#[test]
fn a_column_that_is_no_key_of_an_action_says_how_to_map_it() {
    let table = [("k.csv", "name,damage,Power,Range\nJab,1,2,3\n")];
    let checked = |more: &str| {
        let file = format!("include = {{ file = 'k.csv', as = 'action'{more} }}");
        run(&folder(&table, &file), "check s.toml").err
    };
    assert_has(&checked(""), &["`Power = \"let.power\"`", "the column `Range` is ignored"]);
    assert_has(&checked(", columns.power = 'damge'"), &["error", "did you mean `damage`?"]);
}

#[test]
fn two_spellings_of_a_type_get_a_warning() {
    let table = [("k.csv", "name,damage,type\nA,1,Fire\nB,1,fire\nC,1,Fire.\nD,1,Ice\n")];
    let told =
        run(&folder(&table, "include = { file = 'k.csv', as = 'action' }"), "check s.toml").err;
    assert_eq!(told.matches("warning:").count(), 1, "{told}");
    assert_has(&told, &["`Fire.` and `Fire` are not the same", "cell C4"]);
}

#[test]
fn a_column_reaches_an_entry_of_an_inherited_list() {
    let file = |rest: &str| {
        let columns = "{ bite = 'actions.Big Bite.damage', n = 'actions.Big Bite.uses' }";
        let include = format!("{{ file = 't.csv', extends = 'base', columns = {columns} }}");
        format!("{}include = {include}\n{rest}", duel(2))
    };
    let table = [("t.csv", "name,health,bite,n\na,9,2 D6,1\nb,999,0,\n")];
    let listed =
        "class.base.actions = [{ name = 'big bite', times = 2 }, { name = 'x', damage = 1 }]";
    let inline = folder(&table, &file(listed));
    assert_eq!(dealt(&inline, ""), 15.0);
    // The row has no copy of the list, so a change to its class reaches it.
    assert_eq!(dealt(&inline, "--set class.base.actions.1.times=3"), 22.0);
    assert_eq!(dealt(&inline, "--set class.a.actions.x.damage=2"), 16.0);

    let named = "action.'big bite'.times = 2\nclass.base";
    for base in [".actions = ['big bite']", " = {}"] {
        assert_eq!(dealt(&folder(&table, &file(&format!("{named}{base}"))), ""), 14.0, "{base}");
    }
    assert_eq!(dealt(&folder(&table, &file("class.base = {}")), ""), 7.0);
}

#[test]
fn two_types_and_a_chart_give_a_doubly_weak_monster_four_times_the_damage() {
    const TYPES: usize = 18;
    // Each type is weak to the two before it, and resists the one after.
    let factor = |defender: usize, attacker: usize| match (defender + TYPES - attacker) % TYPES {
        1 | 2 => "2",
        17 => "1/2",
        _ => "",
    };
    let mut chart = (0..TYPES).fold(String::from("Defender"), |row, at| format!("{row},T{at}"));
    for defender in 0..TYPES {
        chart += &format!("\nT{defender}");
        (0..TYPES).for_each(|attacker| chart += &format!(",{}", factor(defender, attacker)));
    }
    let mut monsters = String::from("Name,Type 1,Type 2,HP\na,T0,,9\nb,T1,T2,999\n");
    for at in 2..800 {
        monsters += &format!("m{at},T{},T{},{}\n", at % TYPES, (at + 7) % TYPES, 500 + at);
    }
    let file = duel(1)
        + "class.monster.actions = [{ name = 'strike', damage = 10 }]\n\
           [[include]]\nfile = 'chart.csv'\nas = 'item'\nname = 'defender'\ncolumns.'*' = 'takes.*'\n\
           [[include]]\nfile = 'monsters.csv'\nextends = 'monster'\n\
           columns = { hp = 'health', type_1 = ['inventory', 'actions.strike.type'], type_2 = 'inventory' }";
    let folder = folder(&[("chart.csv", &chart), ("monsters.csv", &monsters)], &file);
    for (foe, damage) in [("b", 40.0), ("m2", 20.0), ("m3", 10.0), ("m17", 5.0), ("m798", 10.0)] {
        assert_eq!(dealt(&folder, &format!("--set character.b.class={foe}")), damage, "{foe}");
    }
}

#[test]
fn rows_can_be_statuses_items_and_characters() {
    let tables = [
        ("statuses.csv", "name,turns,damage,might\nVenom,2,3,-1\n"),
        ("items.csv", "name,might,defense\nAxe,4,7\n"),
        ("cast.csv", "name,class,team,count,inventory,might\na,brute,1,,axe,2\nb,post,2,1,,0\n"),
    ];
    let file = "mode = 'battle'\nround_limit = 1\nmetric.dealt = 'character.a.damage_dealt'\n\
        include = [{ file = 'statuses.csv', as = 'status' }, { file = 'items.csv', as = 'item' }, \
                   { file = 'cast.csv', as = 'character' }]\n\
        class.post.health = 99\n[class.brute]\nhealth = 9\n\
        actions = [{ name = 'hew', damage = 'might * 10 + defense * 100', apply = 'venom' }]";
    let folder = folder(&tables, file);
    assert_eq!(dealt(&folder, "--set class.post.health=999"), 763.0);

    // Words in a column that a rule reads never give way to a default.
    let folder = folder.with("cast.csv", tables[2].1.replace("axe,2", "axe,d4"));
    let refusal = run(&folder, "odds s.toml --set stats.might=0").refusal();
    assert_has(&refusal, &["`might = \"stats.might\"`", "cell F2"]);
}

const ARMY: &str = "Faction,Unit,Model,Class,W,Special,Sv,Cost,Rank,Legend\n\
    Orks,Boyz,Boy,Infantry,1,2,5+,9,1/4,no\n\
    Orks,Boyz,Nob,Infantry,2,3,4+,21,1,no\n\
    Orks,Big Rig,,Vehicle,16,1,3+,185,9,yes\n\
    Elves,Boyz,Boy,Infantry,1,1,4+,,1/2,no\n\
    Elves,Seer,,Leader,4,1,6+,70,2,yes\n";

fn army(condition: &str) -> Folder {
    let file = format!(
        "class.unit = {{ abstract = true, melee = 'd6 >= target.save' }}\n\
         [[include]]\nfile = 't.csv'\nname = ['unit', 'model']\nextends = 'unit'\nonly = true\n\
         columns = {{ w = 'health', sv = 'save' }}\nwhere = \"{condition}\""
    );
    folder(&[("t.csv", ARMY)], &file)
}

#[test]
fn where_picks_rows_by_text_and_by_numbers() {
    for (condition, names) in [
        ("faction == 'Orks' and cost < 100", "Boyz Boy, Boyz Nob"),
        ("'orks' != Faction", "Boyz Boy, Seer"),
        ("cost != '' and cost > 50", "Big Rig, Seer"),
        ("legend or rank < 0.3", "Boyz Boy, Big Rig, Seer"),
        ("health > 1 and save <= 4", "Boyz Nob, Big Rig"),
    ] {
        assert_eq!(entrants(&army(condition)), names, "{condition}");
    }
}

#[test]
fn a_where_that_could_mislead_is_told() {
    for (condition, told) in [
        ("cost < 10", "row 5, column `cost` has no number"),
        ("faction == Orks", "text goes in quotes"),
        ("faction < 'Orks'", "text can only be compared with a column"),
        ("faction == 'Ork'", "did you mean `orks`?"),
        ("w > 99", "holds for no row"),
        ("d6 > 3", "cannot leave anything to chance"),
        ("w / 0", "in row 2"),
        ("w < 2", "has the same name as row 2"),
        ("faction == 'Orks", "cannot read"),
    ] {
        assert_has(&run(&army(condition), "check s.toml").err, &[told]);
    }
}

#[test]
fn two_columns_fill_one_list_only_if_they_are_mapped() {
    let table = [("t.csv", "name,health,inventory,inventory\na,9,sword,armour\n")];
    let refusal = run(&folder(&table, "include = 't.csv'"), "check s.toml").refusal();
    assert_has(&refusal, &["two `inventory` columns"]);
}

#[test]
fn a_key_of_maps_is_a_stat_where_there_is_no_map() {
    let table = [("t.csv", "name,health,melee,move\na,9,1,6\nb,9,1,5\n")];
    assert_eq!(entrants(&folder(&table, "include = 't.csv'")), "a, b");
}

#[test]
fn many_cells_that_fail_alike_are_told_once_with_a_line_that_mends_them() {
    let rows: String = (1..=30).map(|at| format!("n{at},kind{at},9,1\n")).collect();
    let table = format!("name,Class,health,melee\n{rows}");
    let tables = [("t.csv", &*table)];
    let refusal = run(&folder(&tables, "include = 't.csv'"), "check s.toml").refusal();
    assert_eq!(refusal.matches("error:").count(), 1, "{refusal}");
    assert_has(&refusal, &["30 cells of this column", "rows 2, 3, 4"]);
    let (_, line) = refusal.split_once("in its `include`: ").unwrap();
    let mended = format!("[[include]]\nfile = 't.csv'\n{}", line.lines().next().unwrap());
    assert_eq!(run(&folder(&tables, &mended), "check s.toml").err, "");
}

const BEASTS: &str = r#"[
  { "name": "a", "base": { "HP": 9, "Might": 1.125 }, "kit": ["club", "charm"], "note": null,
    "attacks": [{ "name": "Nip", "dice": "1d4 − 1" }, { "name": "Maul", "dice": "2D6" }] },
  { "base": { "Might": 2, "hp": "999" }, "name": "b", "kit": [], "tame": true }
]"#;

#[test]
fn json_is_a_table_whose_nested_fields_have_dotted_headings() {
    let file = duel(1)
        + "item = { club.stats.might = 1, charm.stats.might = 2 }\n\
           class.beast.actions = [{ name = 'maul', damage = 'bite + 8 * might' }]\n\
           [[include]]\nfile = 't.json'\nextends = 'beast'\nonly = true\n\
           [include.columns]\nbase.hp = 'health'\n'base.*' = '*'\nkit = 'inventory'\n\
           attacks.2.dice = 'bite'";
    let folder = folder(&[("t.json", BEASTS)], &format!("stats.bite = 0\n{file}"));
    assert_eq!(dealt(&folder, ""), 40.0);
}

#[test]
fn json_of_any_usual_shape_is_a_roster_too() {
    let (rat, ox) = (r#""health": 3, "melee": 1"#, r#""health": 9, "melee": "d4""#);
    let list = format!(r#"[{{ "name": "Rat", {rat} }}, {{ "name": "Ox", {ox} }}]"#);
    let object = format!(r#"{{ "Rat": {{ {rat} }}, "ox_1": {{ "name": "Ox", {ox} }} }}"#);
    let wrapped = [&list, &object].map(|it| format!(r#"{{ "count": 2, "beasts": {it} }}"#));
    for json in wrapped.into_iter().chain([list, object]) {
        let folder = folder(&[("t.json", &json)], "include = 't.json'");
        assert_eq!(entrants(&folder), "Rat, Ox", "{json}");
        let [roster, classes] = ["t.json", "s.toml"]
            .map(|file| run(&folder, &format!("tournament {file} --seed=1 --json")).json());
        assert_eq!(roster["winner"]["name"], "Ox");
        assert_eq!(classes["winner"]["name"], "Ox");
    }
}

#[test]
fn json_that_is_no_table_or_past_a_limit_is_refused() {
    let wide: String = (0..2_000).map(|at| format!(r#", "f{at}": 1"#)).collect();
    for (json, told) in [
        ("[\n{ \"name\": \"a\", }\n]".into(), "t.json:2:16"),
        (String::new(), "cannot read this JSON"),
        ("[1, 2]".into(), "no list of objects"),
        (r#"[{ "name": "a", "health": 1, "health": 2 }]"#.into(), "two `health` columns"),
        (r#"{ "a": { "health": 1 }, "a": { "health": 2 } }"#.into(), "the same name as row 2"),
        ("[".repeat(100_000), "limit of 32 levels"),
        (format!(r#"[{{ "name": "a"{wide} }}]"#), "limit of 2,000 different fields"),
        (format!(r#"[{{ "{}": 1 }}]"#, "k".repeat(501)), "limit of 500 bytes"),
        (" ".repeat(17 << 20), "limit of 16 MiB"),
    ] {
        let folder = folder(&[("t.json", &json)], "include = 't.json'");
        assert_has(&run(&folder, "check s.toml").refusal(), &[told]);
    }
}

#[test]
fn new_includes_each_sheet_as_far_as_is_safe() {
    let game = r#"{
      "Heroes": [{ "Hero": "a", "Role": "tank", "HP": 30, "Defense": 5, "Crit %": "5%" },
                 { "Hero": "b", "Role": "tank", "HP": 20, "Defense": 1, "Crit %": "9%" }],
      "Skills": [{ "Name": "Jab", "Class": "a", "Damage": "d6", "Cost": 2, "Target": "Everyone" }],
      "Log": [{ "Date": "May", "Change": "nerfed" }]
    }"#;
    let folder = Folder::new().with("game.json", game);
    run(&folder, "new s --from game.json").ok();
    assert_has(
        &std::fs::read_to_string(folder.path("s.toml")).unwrap(),
        &[
            "\nname = [\"Hero\"]",
            "\n# Role = \"\" # words, which no formula can read\nHP = \"health\"\nDefense = \"stats.defense\"\n\"Crit %\" = \"stats.crit\"",
            "\nas = \"action\"",
            "\nClass = \"owner\"\nDamage = \"damage\"\nCost = \"let.cost\" # as `cost`",
            "\n# Target = \"target\" # as `target`",
            "\n# sheet = \"Log\"",
        ],
    );
    assert_eq!(entrants(&folder), "a, b");

    std::fs::create_dir(folder.path("below")).unwrap();
    let folder = folder.with("t.xlsx", std::fs::read(case("tables/bestiary.xlsx")).unwrap());
    run(&folder, "new below/s --from t.xlsx").ok();
    run(&folder, "check below/s.toml").ok();
    assert_has(&run(&folder, "new x --from missing.csv").refusal(), &["cannot read"]);
}

/// The grid that is read from a CSV file.
fn grid(table: &str) -> Ran {
    let file = "include = { file = 'm.csv', as = 'map' }\nterrain.forest.symbol = 'f'";
    run(&folder(&[("m.csv", table)], file), "show map --rules s.toml")
}

#[test]
fn a_map_is_read_however_it_is_laid_out() {
    for table in [
        "A,,#\n,,\nf,.,B\n",
        "A;;#\r\n\r\nf;;B",
        "The ford,v2\n\n,,A,,#,\n,,,,,\n,,f,,B,\n,,,,,\nf is forest\n",
        "Map\n,A,B,C\n1,A,,#\n2,,,\n3,f,,B\n",
        "3,A,,#\n2,,,\n1,f,,B\n,a,b,c\n",
        ",0,1,2,\n0,A,,#,0\n1,,,,1\n2,f,,B,2\n,0,1,2,\n",
        "a,b,c\nA,,#\n,,\nf,,B\n",
    ] {
        let map: toml::Table = grid(table).ok().parse().unwrap();
        assert_eq!(map["map"]["grid"].as_str(), Some("A.#\n...\nf.B\n"), "{table}");
    }
    // Labels say how far open ground goes, and marks in order are no labels for that alone.
    assert_has(&grid(",A,B,C\n1,A\n2\n").ok(), &["\"A..\\u000A...\\u000A\""]);
    assert_has(&grid("A,B\nB,A\n").ok(), &["\"AB\\u000ABA\\u000A\""]);
}

#[test]
fn what_is_wrong_with_a_map_is_told_by_its_cell() {
    let stray = format!("A{}B\n{}#", ",".repeat(999), "\n".repeat(999));
    for (table, told) in [
        ("Ford\n\n,A,,é\n,,,B", ["no terrain has the symbol `é`", "cell D3"]),
        ("A,ff\n,B", ["`ff` is more than one symbol", "cell B1"]),
        (",A,B,C\n1,A,,,,f,forest\n2,,,B", ["`forest` is more than one symbol", "cell G2"]),
        ("Ford\n1,2,3\nA,,B", ["could be labels or marks", "cell A2"]),
        ("A..#\n#..B", ["has no map", "a symbol in each cell"]),
        (&stray, ["1001 rows of 1000", "cell A1001"]),
    ] {
        assert_has(&grid(table).refusal(), &told);
    }
    let file = "include = { file = 'm.csv', as = 'map', only = true }";
    let refusal = run(&folder(&[("m.csv", "A,B")], file), "check s.toml").refusal();
    assert_has(&refusal, &["`only` is not for a map"]);
}

fn ford(file: &str) -> Folder {
    folder(&[], file).with("ford.xlsx", std::fs::read(case("tables/ford.xlsx")).unwrap())
}

#[test]
fn a_map_from_a_sheet_is_as_one_written_out() {
    let file = |include: &str, grid: &str| {
        format!(
            "mode = 'battle'\ninclude = [\n\
             {{ file = 'ford.xlsx', sheet = 'Units', name = 'unit', only = true, \
                extends = 'unit', columns = {{ hp = 'health', move = true }} }},\n\
             {{ file = 'ford.xlsx', sheet = 'Armies', as = 'character', \
                columns = {{ unit = 'class', side = 'team', start = 'at' }} }},\n{include}]\n\
             class.unit.melee = 'd6'\nterrain = {{ wood.symbol = 'f', river.symbol = '~' }}\n\
             [map]\nneighbours = 8\n{grid}"
        )
    };
    let sheet = file("{ file = 'ford.xlsx', sheet = 'Map', as = 'map' }", "");
    let rows = r"A..~...\nA.f~.f.\nA......\n..#~#..\n......B\n.f.~f.B\n...~..B";
    let fight = |file: &str| run(&ford(file), "run s.toml --seed=1").ok();
    assert_eq!(fight(&sheet), fight(&file("", &format!("grid = \"{rows}\""))));
    assert_has(&fight(&sheet), &["Knight", "Archer 2"]);

    let refusal = |from, to| run(&ford(&sheet.replace(from, to)), "check s.toml").refusal();
    assert_has(&refusal("'f'", "'w'"), &["cell C2 of the sheet `Map`"]);
    let nameless = refusal("unit = 'class', ", "");
    assert_has(&nameless, &["no `class` column", "in the sheet `Armies`"]);
    assert!(!nameless.contains("CSV"), "{nameless}");
}

#[test]
fn a_character_without_a_name_has_that_of_its_class() {
    let cast =
        |table| folder(&[("t.csv", table)], "include = { file = 't.csv', as = 'character' }");
    assert_eq!(entrants(&cast("name,class\nGrom,ogre\n,hydra\n")), "Grom, hydra");
    assert_eq!(entrants(&cast("class,id\nogre,big\nogre,small\n")), "big, small");
    let refusal = run(&cast("team,class\nred,ogre\nblue,ogre\n"), "check s.toml").refusal();
    assert_has(&refusal, &["the same name as row 2", "`name = [\"team\", \"class\"]`"]);
}

#[test]
fn new_drafts_a_tactics_game_that_can_be_played() {
    let folder = ford("");
    run(&folder, "new first --from ford.xlsx").ok();
    assert_has(
        &std::fs::read_to_string(folder.path("first.toml")).unwrap(),
        &["\nUnit = \"owner\"", "\n\"Hit %\" = \"chance\"\nRange = \"range\"", "\nPush = \"push\""],
    );
    assert_has(&run(&folder, "run first.toml --seed=1").ok(), &["Longbow", "Axe"]);
}

#[test]
fn new_links_sheets_by_the_names_in_them() {
    let drafted = |game: &str, parts: &[&str]| {
        let folder = Folder::new().with("g.json", game);
        run(&folder, "new s --from g.json").ok();
        assert_has(&std::fs::read_to_string(folder.path("s.toml")).unwrap(), parts);
        run(&folder, "matchups s.toml --trials=2").ok();
    };
    let game = r#"{
      "Units": [{ "Unit": "a", "HP": 9, "Knows": "Jab" }, { "Unit": "b", "HP": 9, "Knows": "Jab, Hex" }],
      "Moves": [{ "Move": "Jab", "Damage": 2, "Accuracy": 90, "Range": "2-4", "Push": 1 }, { "Move": "Hex", "Damage": 1 }],
      "Lists": [{ "Side": "Red", "Unit": "a" }, { "Side": "Blue", "Unit": "a" }]
    }"#;
    let parts = [
        "\nKnows = \"actions\"",
        "\nchance = \"percent_to_hit / 100\"",
        "only with a map",
        "\"let.push\" # does nothing",
        "\nname = [\"Side\", \"Unit\"]",
    ];
    drafted(game, &parts);
    drafted(&game.replace("\"Knows\": \"", "\"Motto\": \"Go "), &["Nobody has these actions"]);

    let game = r#"{
      "Units": [{ "Unit": "a", "HP": 9 }, { "Unit": "b", "HP": 9 }],
      "Attacks": [{ "Who": "a", "Attack": "Jab" }, { "Who": "b", "Attack": "Hex" }, { "Who": "c", "Attack": "Nip" }],
      "Ford": [{ "col": "A", "two": "A" }, { "col": "~" }], "Map 2": [{ "col": "A", "two": "B" }]
    }"#;
    let folder = Folder::new().with("g.json", game);
    run(&folder, "new s --from g.json").ok();
    assert_has(&run(&folder, "check s.toml").refusal(), &["unknown class `c`"]);
    assert_has(&std::fs::read_to_string(folder.path("s.toml")).unwrap(), &["a second map"]);
    let folder = folder.with("g.json", game.replace("\"c\"", "\"a\""));
    run(&folder, "matchups s.toml --trials=2").ok();
}

#[test]
fn show_prints_a_column_of_dice_as_it_was_read() {
    let tables =
        [("c.csv", "name,health,bite,size\na,size,d4,2d6\n"), ("i.csv", "name,edge\naxe,d8\n")];
    let include = "include = [{ file = 'c.csv', extends = 'beast' }, { file = 'i.csv', as = 'item' }]\n\
        class.beast = { abstract = true, melee = 'bite', initiative = 'edge', inventory = ['axe'] }\n";
    let start = duel(2) + "class.b = { health = 99, melee = 0 }\n";
    let original = folder(&tables, &(start.clone() + include));
    let show = |name: &str| run(&original, &format!("show {name} --rules s.toml")).ok();
    let shown = show("a") + &show("axe");
    assert_has(&shown, &["formulas = { bite = \"d4\" }", "{ size = \"2d6\" }", "\"(d8)\""]);
    assert!(!shown.contains("abstract"), "{shown}");
    assert_eq!(dealt(&folder(&[], &(start + &shown)), ""), dealt(&original, ""));
}
