//! Whatever is typed gives a result or an error, and never a panic or a hang.

use std::panic::catch_unwind;

use fastrand::Rng;
use tiltyard::{Console, Error, Loader, Result, Rules};

use crate::invented;
use crate::support::scenario;

const WORDS: &str = "0 1 2 -1 0.005 1e12 1e308 99999999999999999999 d6 2d6 4d6kh3 d% d0 9d999999999999 \
    + - * / % ( ) , == < >= and or not min( floor( round( if( dice( chance( random( uniform( health \
    max_health target. target.health source. roll dealt blow stacks turn enemies status.red \
    ticks.red trigger.roll anger might . é \u{0} \u{202e}";

const VALUES: &str = r#"0 -1 0.001 1.5 20000 1e12 -1e12 1e300 nan inf true false [] {} [[]] [{}] ""
    "all" "self" "hurt" "red" "x" "A" "1/0" "1/(d2-1)" "-1e12*d2" "target.health" "enemies"
    "health" "might*1e6" "1e-300" "random(2,1)" "dice(-1,-1)" "\u0000" 1979-05-27"#;

fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    rng.choice(words.split_ascii_whitespace().collect::<Vec<_>>()).unwrap()
}

/// Whether the text got as far as running. Any error must say something.
fn survives(text: &str) -> bool {
    let attempt = || -> Result<_> {
        let loader = Loader::new(&Rules::standard()).text("odd.toml", text)?;
        let scenario = loader.set("round_limit", "3")?.scenario()?;
        let keys = &b"1\nAl\n4\na\nd\ni\na\n"[..];
        Ok([
            scenario.run(1).map(|run| _ = (run.to_string(), serde_json::to_string(&run).unwrap())),
            scenario.sim().trials(5).run().map(drop),
            scenario.odds().max_states(50).run().map(drop),
            scenario.play(1, Console::new(keys, std::io::sink())),
        ])
    };
    let checked = || match attempt() {
        Ok(results) => {
            results.iter().filter_map(|result| result.as_ref().err()).for_each(assert_speaks);
            true
        }
        Err(error) => {
            assert_speaks(&error);
            false
        }
    };
    catch_unwind(checked).unwrap_or_else(|_| panic!("this panicked:\n{text}"))
}

/// The command line prints an error's diagnostics, and a Rust caller its text.
fn assert_speaks(error: &Error) {
    let messages: Vec<_> = error.diagnostics().iter().map(|one| one.message().trim()).collect();
    let is_silent = messages.is_empty() || messages.contains(&"") || error.to_string().is_empty();
    assert!(!is_silent, "this error is silent: {error:?}");
}

#[test]
#[should_panic = "this error is silent"]
fn a_silent_error_is_caught() {
    assert_speaks(&Error::new(""));
}

#[test]
fn no_formula_makes_anything_panic() {
    let ran = invented::seeds(1_500).filter(|&seed| {
        let rng = &mut Rng::with_seed(seed);
        let words: Vec<_> = (0..rng.usize(1..6)).map(|_| word(WORDS, rng)).collect();
        let formula = toml::Value::from(words.join(if rng.bool() { " " } else { "" }));
        let key =
            word("melee health aim defense damage_taken anger.per_hit revive initiative", rng);
        survives(&format!(
            "mode = 'battle'
             turn_order = 'initiative'
             stats.might = 1
             status.red = {{}}
             class.x = {{ health = 5, melee = 1 }}
             character = [{{ name = 'A', class = 'x', count = 3, {key} = {formula} }}]"
        ))
    });
    assert!(ran.count() > 30);
}

/// Puts something odd in place of one plain value, or cuts out a few characters.
fn spoil(text: &mut String, rng: &mut Rng) {
    let values = text.match_indices("= ").map(|(at, _)| at + 2);
    let values: Vec<_> = values.filter(|&at| !text[at..].starts_with(['{', '['])).collect();
    let start = rng.choice(values).unwrap();
    let rest = &text[start..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find([',', ' ', '\n']),
    };
    if rng.u8(..10) == 0 {
        text.replace_range(start..text.len().min(start + rng.usize(..9)), "");
    } else {
        text.replace_range(start..start + length.unwrap_or(0), word(VALUES, rng));
    }
}

#[test]
fn no_spoiled_scenario_makes_anything_panic() {
    let ran = invented::seeds(400).filter(|&seed| {
        let (mut text, rng) = (invented::scenario(seed), &mut Rng::with_seed(seed));
        (0..rng.usize(1..4)).for_each(|_| spoil(&mut text, rng));
        survives(&text)
    });
    assert!(ran.count() > 30);
}

/// Nobody can stay down, and every blow answers every other, so only the rules end a chain.
#[test]
fn no_chain_of_triggers_goes_on_for_ever() {
    for seed in invented::seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut action = || {
            let on = word("on='turn', on='hit', on='hurt', on='kill', uses=99,", rng);
            let target = rng.choice(["enemy", "enemy", "self", "ally", "fallen ally"]).unwrap();
            let effect = word("damage=1 damage=9 heal=9 damage=1,recoil=9 damage=0,times=2", rng);
            format!("{{ {on} target = '{target}', targets = 'all', {effect} }}")
        };
        let actions: Vec<_> = (0..6).map(|_| action()).collect();
        let text = format!(
            "mode = 'battle'
             round_limit = 3
             class.x = {{ health = 5, melee = 1, revive = 1e9, anger.threshold = 0, enrage = {}, actions = [{}] }}
             character = [{{ name = 'A', class = 'x', team = 'us', count = 2 }}, {{ name = 'B', class = 'x', count = 2 }}]",
            if seed % 2 == 0 { "{}" } else { "false" },
            actions.join(", ")
        );
        assert_eq!(scenario(&text).run(seed).unwrap().outcome, "stalemate", "{text}");
    }
}

#[test]
fn a_crowd_that_could_be_lent_too_much_is_refused() {
    let status = |at| format!("status.s{at}.actions = [{{ on = 'hurt', damage = 1 }}]\n");
    let names: Vec<_> = (0..200).map(|at| format!("s{at}")).collect();
    let game = scenario(&format!(
        "mode = 'battle'
        {}character = [
          {{ name = 'A', health = 1, actions = [{{ apply = {names:?} }}] }},
          {{ name = 'B', team = 'b', health = 1, count = 60000 }},
        ]",
        (0..200).map(status).collect::<String>()
    ));
    assert!(game.run(1).unwrap_err().to_string().contains("limit of 2,000,000 pairs"));
}

#[test]
fn a_long_campaign_has_room_for_all_its_rests() {
    let room = "[[encounter]]\nenemies = ['rat']\nrest = [{ name = 'nap', uses = 1, heal = 1 }]\n";
    let game = scenario(&format!(
        "mode = 'battle'
        class.rat = {{ health = 2, melee = 1 }}
        character = [{{ name = 'A', health = 2, melee = 1 }}]\n{}",
        room.repeat(1_100)
    ));
    assert_eq!(game.run(1).unwrap().to_string().matches("A uses nap").count(), 1_100);
}
