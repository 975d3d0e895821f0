//! A table's cells are read as their writer meant them, or refused by name.

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::{Folder, Ran, case};

/// A folder with a copy of each file in `tests/cases/cells`.
fn cases() -> Folder {
    let files = std::fs::read_dir(case("cells")).unwrap().flatten();
    files.fold(Folder::new(), |folder, file| {
        folder.with(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap())
    })
}

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

/// Runs a command on the table `t.csv`.
fn on(table: &str, line: &str) -> Ran {
    run(&Folder::new().with("t.csv", table), line)
}

/// The names of a roster's entrants, in order.
fn entrants(ran: Ran) -> String {
    let result = ran.json();
    let names = result["entrants"].as_array().unwrap().iter();
    names.map(|entrant| entrant["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

const MATCHUPS: &str = "matchups t.csv --trials=2 --seed=1 --json";

/// What `a` of the table `t.csv` does to a dummy in two rounds: the mean, and how often it is 3.
fn dealt(table: &str, class: &str, more: &str) -> Result<(f64, f64), String> {
    let file = format!(
        "mode = 'duel'\nround_limit = 2\ninclude = {{ file = 't.csv', extends = 'base' }}\n\
         character = [{{ class = 'a' }}, {{ name = 'dummy', health = 999 }}]\n\
         metric.dealt = 'character.a.damage_dealt'\n\
         metric.three = 'character.a.damage_dealt == 3'\n{more}\n[class.base]\n{class}"
    );
    let ran = run(&Folder::new().with("t.csv", table).with("s.toml", file), "odds s.toml --json");
    if ran.status != 0 {
        return Err(ran.refusal());
    }
    let result = ran.json();
    let mean = |metric: &str| number(&result["metrics"][metric]["mean"]);
    Ok((mean("dealt"), mean("three")))
}

fn number(value: &Value) -> f64 {
    (value.as_f64().unwrap() * 1e6).round() / 1e6
}

fn archive(part: &str, text: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// A workbook `t.ods`. A cell is a number, text, or else written out.
fn ods(rows: &[&[&str]]) -> Folder {
    let cell = |cell: &&str| match cell.parse::<f64>() {
        _ if cell.starts_with('<') => cell.to_string(),
        Ok(number) => format!("<table:table-cell office:value='{number}'/>"),
        Err(_) => format!("<table:table-cell><text:p>{cell}</text:p></table:table-cell>"),
    };
    let row = |row: &&[&str]| {
        format!("<table:table-row>{}</table:table-row>", row.iter().map(cell).collect::<String>())
    };
    let rows: String = rows.iter().map(row).collect();
    let sheet = format!("<table:table table:name='S'>{rows}</table:table>");
    Folder::new().with("t.ods", archive("content.xml", &sheet))
}

#[test]
fn dice_that_only_damage_reads_are_rolled_each_time() {
    let rounds = |file| run(&cases(), &format!("odds {file} --json")).json()["outcomes"].clone();
    let written_out = "mode = 'duel'\ncharacter = [{ name = 'T', health = 40, melee = 'd6 + 3' }, \
                       { name = 'K', health = 60, melee = 5 }]";
    let expected = run(&Folder::new().with("s.toml", written_out), "odds s.toml --json").json();
    assert_eq!(rounds("once.toml"), expected["outcomes"]);

    // Two rolls of a d2 can make 3, and one that counts twice cannot.
    let (twice, once) = (Ok((3.0, 0.5)), Ok((3.0, 0.0)));
    let table = "name,health,bite\na,9,d2\n";
    for class in [
        "melee = 'bite'",
        "actions = [{ name = 'bite', damage = 'bite' }]",
        "melee = 'cut'\nformulas.cut = 'bite'",
        "actions = [{ name = 'nip', let.cut = 'bite', damage = 'cut' }]",
    ] {
        assert_eq!(dealt(table, class, ""), twice, "{class}");
        assert_eq!(dealt("name,health,bite\na,9,(d2)\n", class, ""), once, "{class}");
    }
    assert_eq!(dealt("name,health,bite,cut\na,9,d2,bite + 0\n", "melee = 'cut'", ""), twice);
    assert_eq!(dealt("name,health,bite\na,9,\"random(1, 2)\"\n", "melee = 'bite'", ""), twice);
}

#[test]
fn dice_that_something_else_reads_too_are_refused_with_both_forms() {
    for (class, more) in [
        ("melee = 'might'\nhealth = 'might * 2'", ""),
        ("health = 9\nactions = [{ name = 'cut', hit = 'might > 9', damage = 'might' }]", ""),
        ("health = 9\nmelee = 'cut'\nstats.cut = 'might + 1'", ""),
        ("health = 9\nmelee = 'might'", "metric.might = 'character.a.might'"),
    ] {
        let message = dealt("name,might\na,3d6\n", class, more).unwrap_err();
        for words in ["cell B2", "`(3d6)`", "`formulas.might`"] {
            assert!(message.contains(words), "{class}: {message}");
        }
        assert!(dealt("name,might\na,(3d6)\n", class, more).is_ok(), "{class}");
    }
    assert!(dealt("name,might\na,3d6\n", "melee = 1\nhealth = 'might'", "").is_ok());
}

#[test]
fn a_roster_rolls_its_dice_each_time_too() {
    let standings = |heading: &str| {
        let table = format!("name,health,melee,{heading}\nA,20,bite,d12\nB,20,bite,6\n");
        on(&table, "matchups t.csv --trials=500 --seed=1 --json").json()["entrants"].clone()
    };
    assert_eq!(standings("bite"), standings("formulas.bite"));
}

#[test]
fn a_percentage_is_hundredths() {
    let imp = run(&cases(), "show imp --rules percent.csv").ok();
    assert!(imp.contains("chance = 0.25"), "{imp}");
    let result = |table: &str| on(table, "matchups t.csv --trials=200 --seed=1 --json").json();
    assert_eq!(
        result("name;health;melee;guard.chance\nImp;10;3;25 %\nOgre;10;3;12,5%\n"),
        result("name,health,melee,guard.chance\nImp,10,3,0.25\nOgre,10,3,0.125\n")
    );
}

#[test]
fn a_merged_cell_is_in_all_its_rows() {
    let teams = run(&cases(), "matchups merged-team.xlsx --teams --trials=2 --json");
    assert_eq!(entrants(teams), "Red Blue");
    let red =
        "<table:table-cell table:number-rows-spanned='3'><text:p>Red</text:p></table:table-cell>";
    let covered = "<table:covered-table-cell/>";
    let folder = ods(&[
        &["team", "name", "health"],
        &[red, "Al", "3"],
        &[covered, "Bo", "4"],
        &[covered],
        &["Blue", "Cy", "5"],
    ]);
    assert_eq!(entrants(run(&folder, "matchups t.ods --teams --trials=2 --json")), "Red Blue");
}

#[test]
fn a_formula_that_gives_nothing_is_an_empty_cell() {
    let imp = run(&cases(), "show imp --rules blank-formula.ods").ok();
    assert!(imp.contains("health = 10") && !imp.contains("melee"), "{imp}");
}

#[test]
fn a_formula_that_was_never_calculated_is_refused() {
    let message = run(&cases(), "tournament uncalculated.xlsx").refusal();
    assert!(message.contains("cell D2") && message.contains("cell D3"), "{message}");
    let formula = "<table:table-cell table:formula='of:=1+1'/>";
    for (row, cell) in [([formula, "1", "1"], "cell A2"), (["Al", "1", formula], "cell C2")] {
        let folder = ods(&[&["name", "health", "defense"], &row]);
        for line in ["check t.ods", "list --rules t.ods"] {
            assert!(run(&folder, line).refusal().contains(cell), "{line}");
        }
    }
}

#[test]
fn a_summary_is_no_entrant_wherever_it_stands() {
    for file in ["total-first.csv", "total-average.csv"] {
        assert_eq!(entrants(run(&cases(), &MATCHUPS.replace("t.csv", file))), "Al Bo Cy");
        assert!(!run(&cases(), &format!("list --rules {file}")).ok().contains("Total"));
    }
    for rows in [
        "Al,10,3\nGrand total:,42,12\nBo,12,4\nCy,20,5",
        "Al,10,3\nBo,12,4\nRed total,22,7\nCy,20,5\nBlue total,20,5\nTOTAL,42,12",
        "Al,10,d6\nBo,12,d6\nCy,21,d8\nMittelwert,14.3,#DIV/0!",
        "Al,10,3\nBo,12,4\nCy,20,5\nMin,10,3\nMax,20,5\nMedian,12,4",
        "Al,10,3\nBo,12,4\nCy,20,5\n,42,12",
        "Al,400,3\nBo,400,4\nCy,450,5\nSum,\"1,250\",4",
    ] {
        assert_eq!(entrants(on(&format!("name,health,melee\n{rows}"), MATCHUPS)), "Al Bo Cy");
    }
}

#[test]
fn a_fighter_may_be_named_like_a_summary() {
    let rows = "Max,10,3\nSummoner,12,4\nTotal Eclipse,12,4\nAverage Joe,9,5\nTotal,43,16";
    let names = entrants(on(&format!("name,health,melee\n{rows}"), MATCHUPS));
    assert_eq!(names, "Max Summoner Total Eclipse Average Joe");
    let names = entrants(on("name,health,melee\nA,1,1\nB,2,2\nC,3,3\nTotal,5,1", MATCHUPS));
    assert_eq!(names, "A B C Total");
}

#[test]
fn a_row_that_could_be_a_summary_or_a_fighter_is_refused() {
    for (name, health, melee) in [("Boss", 7, 7), ("Max", 4, 4), ("Total", 9, 9)] {
        let table = |more| {
            format!("name,health,melee\nA,1,1\nB,2,2\nC,4,4\n{name},{health}{more},{melee}\n")
        };
        let message = on(&table(""), MATCHUPS).refusal();
        assert!(message.contains("row 5") && message.contains(&format!("`{health} + 0`")));
        assert_eq!(entrants(on(&table(" + 0"), MATCHUPS)), format!("A B C {name}"));
    }
}

#[test]
fn a_text_file_is_a_table_if_it_is_no_toml() {
    let folder = Folder::new()
        .with("beasts.txt", "name\thealth\tmelee\nImp\t3\td4\n")
        .with("rules.txt", "class.wisp = { name = 'Wisp', health = 4 }")
        .with("s.toml", "include = ['beasts.txt', 'rules.txt']");
    for rules in ["--rules=s.toml", "--rules=beasts.txt --rules=rules.txt"] {
        assert!(run(&folder, &format!("show imp {rules}")).ok().contains("health = 3"));
        assert!(run(&folder, &format!("show wisp {rules}")).ok().contains("health = 4"));
    }
}

#[test]
fn a_row_of_empty_cells_is_the_baseline() {
    let healths = |folder: &Folder, file: &str, path: &str| {
        let line = format!("sweep heroes-v-ogres --points {file} --trials=2 --json");
        let result = run(folder, &line).json();
        let points = result["points"].as_array().unwrap().iter();
        points.map(|point| point["values"][path].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(healths(&cases(), "points-baseline.csv", "class.ogre.health"), ["1000", "900"]);
    let folder = Folder::new().with("p.csv", "class.*.health\n+10%\n\"\"\n\n\"\"\n");
    assert_eq!(healths(&folder, "p.csv", "class.*.health"), ["\"+10%\"", "\"+0%\""]);
}

#[test]
fn no_per_cent_is_no_change_unless_its_column_has_shares() {
    let healths = |rows: &str| {
        let table = format!("class.ogre.health\n{rows}");
        let result = on(&table, "sweep heroes-v-ogres --points t.csv --trials=2 --json").json();
        let points = result["points"].as_array().unwrap().iter();
        points.map(|point| point["values"]["class.ogre.health"].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(healths("−10%\n0%\n+10%"), ["\"-10%\"", "\"0%\"", "\"+10%\""]);
    assert_eq!(healths("0%\n500%"), healths("0\n5"));
    assert_eq!(healths("0%\n0.25"), healths("0\n0.25"));
}

#[test]
fn no_row_is_lost_above_the_header_and_no_cell_is_misread() {
    let points = "sweep heroes-v-ogres --points t.csv";
    for (table, line, words) in [
        ("Aude,30,5\nname,health,melee\nOrm,35,3\nZed,20,9", MATCHUPS, "above the header"),
        ("Ann,2d8,d6\nname,health,melee\nOrm,3d8,d4", "list --rules t.csv", "above the header"),
        ("name,melee\nAxe,3\nname,defense,melee\nCap,1,2", "list --rules t.csv", "second header"),
        ("class.ogre.health\n5\nclass.ogre.melee,class.hero.health\n1,4", points, "second header"),
        ("name,health,melee\nA,30,1.5-4.5\nB,30,1", MATCHUPS, "could be a range"),
        ("name,health,melee\nA,30,1d8/1d10\nB,30,1", MATCHUPS, "could be two numbers"),
        ("name,health,melee\nA,5,2\nB,3,1\nC,10,3\nAverage,9,4", MATCHUPS, "could be a summary"),
    ] {
        let message = on(table, line).refusal();
        assert!(message.contains(words), "{table}: {message}");
    }
    assert_eq!(
        entrants(on("Season,3\nname,health,melee\nOrm,35,3\nZed,20,9", MATCHUPS)),
        "Orm Zed"
    );
}

#[test]
fn a_team_is_one_however_its_spaces_are_typed() {
    let table = "name,team,health,melee\nA,Red Team,9,1\nB,Red\u{a0}Team,9,1\nC,Red  Team,9,1\n\
                 D,Blue,9,1\nE,Blue\u{200b},9,1";
    assert_eq!(entrants(on(table, MATCHUPS)), "Red Team Blue");
}

#[test]
fn a_heading_that_a_formula_reads_is_that_stat() {
    let dealt = |more: &str| {
        let result = run(&cases(), &format!("odds pocket.toml --json{more}")).json();
        number(&result["metrics"]["dealt"]["mean"])
    };
    assert_eq!(dealt(""), 21.0);
    assert_eq!(dealt(" --set class.sprout.stats.defense+=3"), 20.0);
    for key in ["defense", "special", "initiative", "guard", "inventory", "revive"] {
        let table = format!("name,health,{key}\na,9,7\n");
        assert_eq!(self::dealt(&table, &format!("melee = '{key}'"), ""), Ok((14.0, 0.0)), "{key}");
        let roster = format!("name,health,melee,{key}\nA,10,{key},10\nB,10,{key},2\n");
        assert_eq!(on(&roster, MATCHUPS).json()["entrants"][0]["p"], 1.0, "{key}");
    }
}

#[test]
fn a_cell_that_could_be_two_numbers_is_refused_by_name() {
    for (file, words) in [
        ("german-thousands.csv", ["cell B2", "`1250` or `1.25`"]),
        ("paren.csv", ["cell D2", "negative"]),
        ("slash.csv", ["cell B3", "cell C3"]),
    ] {
        for command in ["tournament ", "list --rules="] {
            let message = run(&cases(), &format!("{command}{file}")).refusal();
            assert!(words.iter().all(|words| message.contains(words)), "{message}");
        }
    }
    for rows in
        ["A,1.250,1\nB,2.500,1", "A,9,1.250\nB,9,2.500\nC,9,300", "A,1.250,\"2,5\"\nB,1.5,1"]
    {
        assert!(
            on(&format!("name,health,melee\n{rows}"), "check t.csv").refusal().contains("row 2")
        );
    }
    for rows in ["A,9,1.250\nB,9,0.5\nC,9,3", "A,9,1.125\nB,9,1.375", "A,(12/20),(3/4)"] {
        assert_eq!(on(&format!("name,health,melee\n{rows}"), "check t.csv").err, "");
    }
    let numbers = ods(&[&["name", "health"], &["Al", "1.125"], &["Bo", "3"]]);
    assert!(run(&numbers, "show al --rules t.ods").ok().contains("health = 1.125"));
}

#[test]
fn a_row_that_cannot_fight_is_refused() {
    let sweep = "sweep blank-hp.toml --exact --vary character.foe.class=@blank-hp.csv";
    assert!(run(&cases(), sweep).refusal().contains("cell B3"));
    let folder = cases().with("all.toml", "include = 'blank-hp.csv'");
    assert!(run(&folder, "matchups all.toml").refusal().contains("cell B3"));
    let based = "name,class,health,melee\nBeast,,,2\nRat,beast,5,\nWolf,beast,9,\n";
    run(&cases().with("blank-hp.csv", based), sweep).ok();
}

#[test]
fn one_bad_cell_is_refused_and_a_column_of_them_is_the_users_own() {
    assert!(run(&cases(), "tournament dropcol.csv").refusal().contains("cell D3"));
    let both = |table: &str| {
        let folder = Folder::new().with("t.csv", table).with("s.toml", "include = 't.csv'");
        [MATCHUPS.into(), MATCHUPS.replace("t.csv", "s.toml")].map(|line| run(&folder, &line))
    };
    for (heading, good, bad) in [
        ("guard.chance", "0.5", "n/a"),
        ("defense", "20", "thick hide"),
        ("initiative", "d20", "fast"),
        ("inventory", "sword", "a pet rock"),
        ("special.every", "2", "other day"),
        ("aim", "weakest", "world peace"),
    ] {
        let table = |first| format!("name,health,melee,{heading}\nA,9,2,{first}\nB,9,3,{bad}\n");
        for ran in both(&table(good)) {
            assert!(ran.refusal().contains("cell D3"), "{heading}");
        }
        for ran in both(&table(bad)) {
            assert!(ran.err.contains(&format!("`{heading}` is ignored")), "{}", ran.err);
            assert_eq!(entrants(ran), "A B");
        }
    }
    for table in ["name,health,melee\nA,9,axe\nB,9,club\n", "name,health\nA,good\nB,poor\n"] {
        both(table).into_iter().for_each(|ran| assert!(ran.refusal().contains("row 2")));
    }
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = cases().with("notes.md", "# Notes\n\nOne, two.\n").with("old.json", "[1,2]");
    let command = "tournament percent.csv --seed=1";
    for (flag, file) in [
        ("csv", "merged-team.xlsx"),
        ("csv", "filled.ods"),
        ("csv", "notes.md"),
        ("csv", "old.json"),
        ("html", "merged-team.xlsx"),
        ("html", "once.csv"),
    ] {
        let before = std::fs::read(folder.path(file)).unwrap();
        let message = run(&folder, &format!("{command} --{flag} {file}")).refusal();
        assert!(message.contains("it would replace"), "{message}");
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), before);
    }
    for outputs in ["--csv out.csv --html out.html", "--csv out --html page"].repeat(2) {
        run(&folder, &format!("{command} {outputs}")).ok();
    }
    run(&folder, &format!("{command} --csv out.html")).refusal();
}

#[test]
fn a_huge_sheet_is_never_unpacked() {
    assert_eq!(entrants(run(&cases(), &MATCHUPS.replace("t.csv", "filled.ods"))), "Al Bo");
    let repeated = |cell: &str| {
        let row = "table:table-row table:number-rows-repeated='99999999999'";
        let sheet =
            format!("<table:table table:name='S'><{row}>{cell}</table:table-row></table:table>");
        archive("content.xml", &sheet)
    };
    let long = format!(
        "<table:table-cell table:number-columns-repeated='9000'><text:p>{}</text:p></table:table-cell>",
        "x".repeat(50_000)
    );
    for folder in [
        Folder::new().with("t.ods", repeated("<table:table-cell office:value='0'/>")),
        ods(&[&[&long]]),
        Folder::new().with("t.ods", archive("xl/styles.xml", &"<xf/>".repeat(4_000_000))),
    ] {
        assert!(run(&folder, "check t.ods").refusal().contains("goes past the limit"));
    }
}
