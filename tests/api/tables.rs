//! Classes and rosters from tables, all of them held in memory.

use serde_json::Value;
use tiltyard::{Loader, Result, Rules, Scenario};

const CSV: &[u8] = include_bytes!("../cases/tables/bestiary.csv");
const XLSX: &[u8] = include_bytes!("../cases/tables/bestiary.xlsx");

const FIGHT: &str = r#"
    mode = "battle"
    title = "The marsh"
    character = [
        { class = "giant rat", team = "pack" },
        { class = "goblin", team = "pack" },
        { class = "dire wolf", team = "pack" },
        { class = "troll" },
    ]
    metric = { rank = "character.Giant_Rat.rank + character.Troll.rank" }
    [class.monster]
    melee = "bite"
"#;

/// `bestiary.csv`, as TOML.
const WRITTEN_OUT: &str = r#"
    [class."Giant Rat"]
    health = 7
    melee = "bite + d4"
    stats = { bite = 1, rank = 0.25 }
    [class.Goblin]
    health = 9
    melee = "bite + d6"
    inventory = ["sword", "armour"]
    hidden = true
    stats = { bite = 1.5, rank = 1 }
    [class."Dire Wolf"]
    health = 37
    melee = "bite * 2"
    special = { every = 3, factor = 2 }
    stats = { bite = "2 * 3", rank = 2 }
    [class.Troll]
    extends = "monster"
    health = 1200
    stats = { bite = 12, rank = 5 }
"#;

fn load(file: &str, bytes: impl AsRef<[u8]>, text: &str) -> Result<Scenario> {
    Loader::new(&Rules::standard()).with_file(file, bytes).text("game.toml", text)?.scenario()
}

fn marsh(file: &str, bytes: &[u8], more: &str) -> Result<Scenario> {
    let options = "extends = 'monster', columns = { hp = 'health', size = false }";
    load(file, bytes, &format!("include = {{ file = '{file}', {options} {more} }}\n{FIGHT}"))
}

/// A duel of the classes `a` and `b` of a table.
fn duel(table: &str, more: &str) -> Result<Scenario> {
    let cast = "character = [{ class = 'a' }, { class = 'b' }]";
    load("t.csv", table, &format!("mode = 'duel'\ninclude = 't.csv'\n{cast}\n{more}"))
}

fn warnings(scenario: &Scenario) -> String {
    scenario.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_bestiary_in_any_format_fights_as_it_does_written_out() {
    let result = |scenario: Scenario| -> Value {
        assert_eq!(warnings(&scenario), "");
        serde_json::to_value(scenario.sim().trials(20).run().unwrap()).unwrap()
    };
    let expected = result(load("", "", &[FIGHT, WRITTEN_OUT].concat()).unwrap());
    for (file, bytes, more) in [
        ("b.csv", CSV, ""),
        ("b.xlsx", XLSX, ""),
        ("b.xlsx", XLSX, ", sheet = 'beasts'"),
        ("b.xls", include_bytes!("../cases/tables/bestiary.xls"), ""),
        ("b.ods", include_bytes!("../cases/tables/bestiary.ods"), ""),
    ] {
        assert_eq!(result(marsh(file, bytes, more).unwrap()), expected, "{file}{more}");
    }
}

#[test]
fn a_column_is_a_stat_if_it_has_only_numbers_or_is_read() {
    let table = "name,health,melee,rank,loot,edge,keen,hit dice,round\n\
                 a,9,edge,1/4,2 * 50,keen + 1,1 + 1,2d8,1\nb,9,1,3,7,0,0,1d4,2\n";
    let metrics = "metric = { rank = 'character.a.rank', loot = 'character.a.loot' }";
    let scenario = duel(table, metrics).unwrap();
    let odds = scenario.odds().run().unwrap();
    let means = ["rank", "loot", "rounds"].map(|metric| odds.metric(metric).unwrap().mean);
    assert_eq!(means, [0.25, 100.0, 3.0]);
    let ignored: Vec<_> = scenario.warnings().iter().map(|warning| warning.message()).collect();
    assert_eq!(ignored, ["the column `hit dice` is ignored", "the column `round` is ignored"]);
}

#[test]
fn a_row_extends_what_its_class_names_and_an_override_reaches_its_cells() {
    let table = "name,class,health,melee,might\na,b,,,\nb,,10,might,1\n";
    let rounds =
        |loader: Loader| loader.scenario()?.odds().run()?.metric("rounds").map(|it| it.mean);
    let loader = Loader::new(&Rules::standard()).with_file("t.csv", table).rules_file("t.csv");
    let cast = "mode = 'duel'\ncharacter = [{ class = 'a' }, { class = 'b' }]";
    let loader = loader.unwrap().text("game.toml", cast).unwrap();
    assert_eq!(rounds(loader.clone()).unwrap(), 10.0);
    assert_eq!(rounds(loader.set("class.b.stats.might", "5").unwrap()).unwrap(), 2.0);
}

#[test]
fn any_space_in_a_name_is_a_plain_one() {
    let table = "name,health\nGiant\u{a0}Rat,1\n\"Dire\nWolf\",2\n";
    let cast = "character = [{ class = 'giant rat' }, { class = 'dire wolf' }]";
    let scenario = load("t.csv", table, &format!("mode = 'duel'\ninclude = 't.csv'\n{cast}"));
    assert!(scenario.unwrap().odds().run().unwrap().probability("Dire Wolf").is_ok());
}

#[test]
fn what_may_be_a_slip_gets_a_warning() {
    for (table, warning) in [
        ("name,health,mele\na,1,1\nb,1,2\n", "did you mean `melee`?"),
        ("name,health,specal.every\na,1,1\nb,1,2\n", "did you mean `special.every`?"),
        ("name,health,xp\na,1,5\nb,1,n/a\n", "row 3, column `xp`: cell C3"),
        ("name,health\nUndead,\na,1\nb,1\n", "row 2 has nothing but a name"),
        ("name,health\na,1\nb,2\nTotal,3\n", "row 4 sums up other rows"),
    ] {
        let scenario = duel(table, "").unwrap();
        assert!(warnings(&scenario).contains(warning), "{table}{}", warnings(&scenario));
        assert_eq!(scenario.warnings().len(), 1, "{table}");
    }
}

#[test]
fn an_error_names_its_cell() {
    for (table, words) in [
        ("name,health,melee\na,1,2d\nb,1,1\n", "in row 2, column `melee`: cell C2"),
        ("name,health,melee\na,1,\"max(1, x)\"\nb,1,1\n", "in row 2, column `melee`: cell C2"),
        ("name,health,description\na,1,\"two\nlines\"\nb,1-6,\n", "that is cell B3"),
        ("name,health,melee,arm\na,1,arm,1\nb,1,1,\"1,250\"\n", "that is cell D3"),
        (
            "name,health,inventory\na,1,\"[\"\"swrod\"\"]\"\nb,1,sword\n",
            "column `inventory`: cell C2",
        ),
        ("name,health,class\na,1,\nb,1,trol\n", "column `class`: cell C3"),
        ("name,health\na,1\nb,1\nA,2\n", "row 4, column `name` has the same name as row 2"),
        ("name,health\na,1\nb,1\n,2\n", "row 4, column `name` is empty"),
        ("a,1\nname,health\nb,1\n", "row 1 is a class above the header"),
        ("name,health,Health\na,1,1\n", "two `health` columns"),
        ("name,health,special,special.every\na,1,2,3\nb,1,,\n", "both set `special`"),
        ("monster,health\na,1\n", "no `name` column"),
    ] {
        let message = duel(table, "").unwrap_err().to_string();
        assert!(!message.contains("has no `health`"), "{message}");
        assert!(message.contains(words), "{table}{message}");
    }
}

#[test]
fn what_a_workbook_cannot_mean_is_refused() {
    let refusal = |bytes, options: &str| {
        let text = format!("include = {{ file = 'b.xlsx', {options} }}\nmode = 'brew'");
        load("b.xlsx", bytes, &text).unwrap_err().to_string()
    };
    for (bytes, options, words) in [
        (XLSX, "sheet = 'Slips'", "row 2, column `health` looks like a date"),
        (XLSX, "sheet = 'Slips'", "row 3, column `health` has a spreadsheet's formula"),
        (XLSX, "sheet = 'Slips'", "cell C4 of the sheet `Slips`"),
        (XLSX, "sheet = 'Beast'", "did you mean `Beasts`?"),
        (XLSX, "sheet = 'About'", "no `name` column"),
        (XLSX, "columns = { health = 'hp' }", "unknown column `health`"),
        (XLSX, "shet = 'Beasts'", "did you mean `sheet`?"),
        (&XLSX[..2_000], "", "no workbook that can be read"),
        (include_bytes!("../cases/tables/stray-cell.xlsx"), "", "1,048,576 rows of 78 cells"),
        (include_bytes!("../cases/tables/far-corner.xlsx"), "", "limit of 100,000,000 cells"),
        (CSV, "sheet = 'Beasts'", "has no sheets"),
    ] {
        let message = refusal(bytes, options);
        assert!(message.contains(words), "{options}: {message}");
    }
}

#[test]
fn a_table_of_classes_has_a_limit_of_cells() {
    let headings: String = (0..1_000).map(|at| format!(",s{at}")).collect();
    let rows: String = (0..1_000).map(|at| format!("c{at}{}\n", ",1".repeat(1_000))).collect();
    let message = duel(&format!("name{headings}\n{rows}"), "").unwrap_err().to_string();
    assert!(message.contains("limit of 1,000,000 filled cells"), "{message}");
}

#[test]
fn a_roster_has_dotted_headings_and_teams() {
    let table = "name,team,health,melee,special.every,special.factor\n\
                 Ash,red,10,2,1,5\nElm,red,1,0,,\nOak,blue,10,4,,\n";
    let roster = Loader::new(&Rules::standard()).csv_roster("r.csv", table.as_bytes()).unwrap();
    assert_eq!(roster.matchups().alone().run().unwrap().pair(0, 2).unwrap().p, 1.0);
    let teams = roster.matchups().teams().trials(1).run().unwrap();
    assert_eq!(teams.entrants[0].members, ["Ash", "Elm"]);
    assert!(roster.warnings().is_empty());
}

#[test]
fn a_roster_column_in_which_no_cell_fits_is_ignored() {
    let roster = |heading: &str, cell: &str| {
        let table = format!("name,health,melee,{heading}\nAsh,10,2,\nOak,10,4,{cell}\n");
        Loader::new(&Rules::standard()).csv_roster("r.csv", table.as_bytes())
    };
    let plain = roster("notes", "").unwrap().matchups().run().unwrap();
    for (heading, cell) in [
        ("special.every", "other day"),
        ("special", "other day"),
        ("special.notes", "3"),
        ("melee.reach", "5"),
        ("stats.sold", "2024-01-05"),
        ("takes", "no prisoners"),
        ("takes", "3"),
        ("immune", "to flattery"),
        ("taunt", "Boo"),
        ("taunt", "Is that all?"),
        ("formulas", "secret"),
        ("decks", "2"),
        ("policy", "A-1043"),
    ] {
        let roster = roster(heading, cell).unwrap();
        let warnings: Vec<_> = roster.warnings().iter().map(|warning| warning.message()).collect();
        assert_eq!(warnings, [format!("the column `{heading}` is ignored")]);
        assert_eq!(roster.matchups().run().unwrap(), plain, "{heading}");
    }
}

#[test]
fn a_roster_column_that_a_rule_reads_is_that_stat_whatever_else_has_its_name() {
    for stat in ["place", "type", "same", "taunt", "takes", "policy", "team"] {
        let table = format!("name,health,melee,{stat}\nAsh,10,{stat},10\nOak,10,{stat},2\n");
        let roster = Loader::new(&Rules::standard()).csv_roster("r.csv", table.as_bytes()).unwrap();
        assert!(roster.warnings().is_empty(), "{stat}");
        assert_eq!(roster.matchups().run().unwrap().entrants[0].p, 1.0, "{stat}");
    }
}

fn including(kind: &str, table: &str, keys: &str) -> Result<Scenario> {
    let text = format!("mode = 'battle'\ninclude = {{ file = 't.csv', as = '{kind}' }}\n{keys}");
    Loader::new(&Rules::standard()).with_file("t.csv", table).text("s.toml", &text)?.scenario()
}

#[test]
fn numbers_under_cards_and_hand_are_stats_and_words_are_a_deck() {
    let told = |row: &str| {
        let keys =
            "action.smite.damage = 9\ncharacter = [{ class = 'A' }, { name = 'B', health = 9 }]";
        let table = format!("name,health,melee,cards,hand\n{row}");
        including("class", &table, keys).unwrap().run(1).unwrap().to_string()
    };
    assert!(told("A,9,cards + hand,2,3").contains("A attacks B for 5 damage"));
    assert!(told("A,9,1,smite,1").contains("A draws smite"));
}

#[test]
fn an_items_dice_say_whether_they_are_rolled_for_each_blow() {
    let keys = "stats.edge = 0
        character = [{ name = 'A', health = 9, inventory = ['axe'], melee = 'edge' }, { name = 'B', health = 9 }]";
    let error = including("item", "name,edge\naxe,d6", keys).unwrap_err().to_string();
    assert!(error.contains("head the column `formulas.edge`"), "{error}");
    including("item", "name,edge\naxe,(d6)", keys).unwrap();
}

#[test]
fn each_nameless_character_has_its_id_or_else_its_class() {
    let game = including("character", "name,id,class,team\n,,ogre,x\n,Ann,hero,y", "").unwrap();
    let told = game.run(1).unwrap().to_string().to_lowercase();
    assert!(told.contains("ann attacks ogre"), "{told}");
}

#[test]
fn a_workbook_that_changes_is_read_anew() {
    let health = |loader: Loader, health: u8| {
        let loader =
            loader.with_file("t.json", format!(r#"[{{ "name": "A", "health": {health} }}]"#));
        let text = "mode = 'duel'\ninclude = 't.json'\ncharacter = [{ class = 'A' }, { name = 'B', health = 1 }]";
        loader.text("s.toml", text).unwrap().scenario().unwrap().run(1).unwrap().to_string()
    };
    let loader = Loader::new(&Rules::standard());
    assert!(health(loader.clone(), 77).contains("77") && health(loader, 88).contains("88"));
}

#[test]
fn a_rosters_cell_can_list_a_deck() {
    let loader = Loader::new(&Rules::standard())
        .text("r.toml", "action = { jab.damage = 1, cut.damage = 4 }");
    let table = "name,health,cards,hand\nAsh,9,jab,2\nBirch,9,\"jab, cut, cut\",3";
    let roster = loader.unwrap().csv_roster("r.csv", table.as_bytes()).unwrap();
    let winner = roster.tournament().run().unwrap().winner.unwrap();
    assert!(roster.warnings().is_empty() && winner.name == "Birch" && winner.health.get() >= 8.0);
}
