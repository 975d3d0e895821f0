//! `--html`, read as text. `.ci/browser` checks what a browser makes of it.

use crate::support::{Folder, case};

const HOSTILE: &str = r#"
mode = "battle"
title = "</title><script>alert(1)</script>"

[class."<script>alert(1)</script>"]
health = 9
actions = [{ name = "\"><script>alert(1)</script>", damage = "d6" }]

[[character]]
name = "<script>alert(1)</script>"
class = "<script>alert(1)</script>"

[[character]]
name = "Bandit"
health = 6
melee = "d6"

[metric]
"<script>alert(1)</script>" = "rounds * 2"
hurt = { formula = "character.Bandit.health", label = "<script>alert(2)</script>" }

[[expect]]
title = "<script>alert(1)</script>"
outcome = "Bandit"
between = [0.9, 1]
"#;

const EVERY_KIND: [&str; 19] = [
    "sim s.toml --trials 300",
    "odds s.toml",
    "sim s.toml --trials 300 --distribution hurt --set metric.hurt.headline=true",
    "odds s.toml --distribution hurt",
    "sweep s.toml --exact --vary character.Bandit.health=4..8 --sort Bandit*2 --top 3",
    "tournament s.toml",
    "tournament s.toml --format round-robin --trials 20",
    "matchups s.toml --trials 50 --between 0.45,0.55",
    "matchups s.toml --trials 50 --vary character.Bandit.health=4..8:2",
    "sweep s.toml --trials 100 --vary character.Bandit.health=4..8",
    "sweep s.toml --exact --vary character.Bandit.health=4,8 --vary character.Bandit.melee=d4,d8",
    "sweep s.toml --exact --vary title=<script>,plain",
    "tune s.toml --exact --vary character.Bandit.health=1..20 --target Bandit=0.5",
    "compare s.toml s.toml --trials 300 --set-new character.Bandit.health=12",
    "compare s.toml s.toml --exact",
    "test s.toml",
    "sweep s.toml --exact --vary character.Bandit.health=4..8 --distribution hurt",
    "sweep s.toml --exact --vary character.Bandit.melee=d4,d8 --distribution hurt",
    "weights s.toml --alone --trials 200",
];

/// The report of a command that did its work, whether or not its checks passed.
#[track_caller]
pub fn report(folder: &Folder, command: &str, file: &str) -> String {
    let words: Vec<_> = command.split(' ').chain(["--html", file]).collect();
    let ran = folder.run(&words);
    assert!(ran.status <= 1, "{command}: {}", ran.err);
    let page = std::fs::read_to_string(folder.path(file)).unwrap();
    for broken in ["NaN", "inf%"] {
        assert!(!page.contains(broken), "{command} has {broken}");
    }
    page
}

fn page(command: &str) -> String {
    report(&Folder::new(), command, "r.html")
}

#[track_caller]
pub fn between<'p>(page: &'p str, start: &str, end: &str) -> &'p str {
    page.split_once(start).unwrap().1.split_once(end).unwrap().0
}

pub fn headline(page: &str) -> &str {
    between(page, "<h1>", "</h1>")
}

#[test]
fn names_stay_text_and_nothing_is_fetched_in_every_kind_of_report() {
    let folder = Folder::new().with("s.toml", HOSTILE);
    for command in EVERY_KIND {
        let page = report(&folder, command, "r.html");
        assert!(page.contains("&#60;script&#62;alert(1)&#60;/script&#62;"), "{command}");
        for markup in ["<script", "<link", "<img", "src=", "href=", "url(", "@import", "://"] {
            assert!(!page.contains(markup), "{command} has {markup}");
        }
    }
}

#[test]
fn every_kind_of_result_is_a_picture_of_plain_shapes_and_text() {
    use quick_xml::events::Event;

    let folder =
        Folder::new().with("s.toml", HOSTILE.replace("</title>", "</title>\\u0007\\uFFFF"));
    for command in EVERY_KIND {
        let page = report(&folder, &format!("{command} --svg r.svg"), "r.html");
        let picture = std::fs::read_to_string(folder.path("r.svg")).unwrap();
        assert!(
            !page.contains("--svg")
                && headline(&page).starts_with(between(&picture, "<title>", "</title>"))
        );
        assert!(!picture.contains(['\u{7}', '\u{ffff}']) && !picture.contains("NaN"), "{command}");
        assert_eq!(picture.contains("<poly"), page.contains("<figure"), "{command}");
        let mut reader = quick_xml::Reader::from_str(&picture);
        loop {
            match reader.read_event().unwrap() {
                Event::Start(tag) | Event::Empty(tag) => {
                    let known = ["svg", "title", "rect", "polygon", "polyline", "circle", "text"];
                    assert!(known.contains(&tag.name().as_ref()), "{command}");
                }
                Event::Eof => break,
                _ => {}
            }
        }
    }
    let refusal =
        folder.with("notes.txt", "Mine").run(&["roll", "d6", "--svg", "notes.txt"]).refusal();
    assert!(refusal.contains("a file that is not SVG"), "{refusal}");
}

#[test]
fn a_report_has_the_same_bytes_on_any_threads_at_any_path() {
    let folder = Folder::new().with("s.toml", HOSTILE);
    for command in EVERY_KIND {
        let one = report(&folder, &format!("{command} --seed 3 --threads 1"), "a.html");
        let many = report(&folder, &format!("{command} --threads=3 --json --seed=3"), "b.html");
        assert!(one == many, "{command}");
    }
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_scenario_is_even_read() {
    for command in EVERY_KIND {
        let words: Vec<_> = command.split(' ').chain(["--html", "missing/r.html"]).collect();
        let refusal = Folder::new().run(&words).refusal();
        assert!(refusal.contains("cannot write `missing/r.html`"), "{command}: {refusal}");
    }
}

#[test]
fn the_command_in_a_report_makes_it_again_though_the_seed_was_drawn() {
    let first = page("sim heroes-v-ogres --trials 200 --set class.ogre.health=900");
    let command = between(&first, "id=\"command\">tiltyard ", "<");
    assert!(first == page(command), "{command}");
}

#[test]
fn a_simulation_leads_with_its_result_and_its_example_is_what_run_prints() {
    let folder = Folder::new();
    let args = ["sim", "heroes-v-ogres", "--trials", "1000", "--seed", "1"];
    let share = folder.run(&[&args[..], &["--json"]].concat()).json()["outcomes"][0]["p"].clone();
    let page = report(&folder, &args.join(" "), "r.html");
    let percent = share.as_f64().unwrap() * 100.0;
    let answer = format!("{percent:.1}% of battles end in victory for heroes. <small>95% interval");
    assert!(headline(&page).starts_with(&answer), "{page}");

    let replay: Vec<_> =
        between(&page, "<pre class=\"command\">tiltyard ", "<").split(' ').collect();
    let example = between(&page, "class=\"transcript\" tabindex=\"0\">\n", "</pre>");
    assert_eq!(example.replace("&#39;", "'"), folder.run(&replay).ok());
}

#[test]
fn a_ladder_shows_its_final_and_an_empty_one_says_so() {
    let folder = Folder::new().with("none.csv", "name,class\n");
    std::fs::copy(case("ladder-six.csv"), folder.path("six.csv")).unwrap();
    let told = folder.run(&["tournament", "six.csv", "--narrate"]).ok();
    let page = report(&folder, "tournament six.csv", "r.html");
    let duel = between(&page, "tabindex=\"0\">\n", "</pre>").replace("&#39;", "'");
    assert!(told.contains(&format!("wins!\n{duel}\n")), "{duel}");

    let empty = report(&folder, "tournament none.csv --trials 3", "r.html");
    assert_eq!(headline(&empty), "There is no winner: nobody entered.");
}

#[test]
fn a_crowd_with_long_names_makes_a_small_report_that_says_what_it_left_out() {
    let name = "W".repeat(1_000);
    let crowd = format!(
        "mode = 'battle'\ncharacter = [{{ name = '{name}', health = 2, melee = 1, count = 300 }}]"
    );
    let page = report(&Folder::new().with("s.toml", crowd), "sim s.toml --trials 3", "r.html");
    assert!(page.contains("W…WWWW 1"), "copies keep their numbers");
    assert!(page.len() < 200_000, "{}", page.len());
    assert!(page.contains("Showing 24 of 300") && page.contains("lines left out"));
}

#[test]
fn a_sweep_says_which_way_its_curve_runs_or_that_it_is_flat() {
    let sweep = "sweep heroes-v-ogres --seed 1 --trials 300 --vary";
    let falling = page(&format!("{sweep} class.ogre.health=500,1000,2000"));
    assert!(headline(&falling).contains("from 500 to 2000, the share for heroes falls"));
    assert!(
        headline(&page(&format!("{sweep} round_limit=900,1000"))).starts_with("Nothing changes")
    );
}

#[test]
fn merged_shards_report_what_the_whole_does() {
    let sim = ["sim", "heroes-v-ogres", "--seed", "1", "--trials", "200"];
    let shard = |part| Folder::new().run(&[&sim[..], &["--shard", part]].concat()).ok();
    let folder = Folder::new().with("a.json", shard("1/2")).with("b.json", shard("2/2"));
    let (merged, whole) = (report(&folder, "merge b.json a.json", "r.html"), page(&sim.join(" ")));
    assert!(whole.contains(between(&merged, "<header>", "\n</main>")));
    assert!(merged.contains(">tiltyard sim heroes-v-ogres --trials 200 --seed 1<"));
}

#[test]
fn a_character_is_said_to_be_standing_and_not_to_survive() {
    let folder = Folder::new();
    let text = folder.run(&["sim", "duel", "--trials=5", "--html=page.html"]).ok();
    for view in [text, std::fs::read_to_string(folder.path("page.html")).unwrap()] {
        assert!(view.contains("standing") && !view.to_lowercase().contains("surviv"), "{view}");
    }
}
