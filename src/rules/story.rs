//! Short fights with scripted rolls, for the mechanics' tests. It uses only the public API.
//!
//! A fighter is written as the inside of an inline table, and has 100 health unless it says otherwise.

use crate::events::Struck;
use crate::results::{FinalState, Transcript};
use crate::{Console, Loader, Result, Rolls, Rules, Scenario};

/// A scenario that is still being written.
pub struct Stage(String);

/// How it went.
pub struct Story(Transcript);

fn stage(mode: &str, rounds: u32, fighters: impl Iterator<Item = (String, String)>) -> Stage {
    let (mut classes, mut characters) = (String::new(), String::new());
    for (name, keys) in fighters {
        classes += &format!("class.{name} = {{ extends = 'extra', {keys} }}\n");
        characters += &format!("{{ name = '{name}', class = '{name}' }},");
    }
    Stage(format!(
        "mode = '{mode}'\nround_limit = {rounds}\nclass.extra.health = 100\n\
         {classes}character = [{characters}]\n"
    ))
}

/// A against B, for at most so many rounds.
pub fn duel(rounds: u32, a: &str, b: &str) -> Stage {
    stage("duel", rounds, [("A".into(), a.into()), ("B".into(), b.into())].into_iter())
}

/// A, B and C against X, Y and Z, in that order.
pub fn battle(rounds: u32, us: &[&str], them: &[&str]) -> Stage {
    let fighters = "ABC".chars().zip(us).chain("XYZ".chars().zip(them));
    let Stage(text) = stage("battle", rounds, fighters.map(|(n, keys)| (n.into(), (*keys).into())));
    let join = |text: String, (name, team)| {
        text.replace(&format!("class = '{name}'"), &format!("class = '{name}', team = '{team}'"))
    };
    Stage("ABCXYZ".chars().zip(["us", "us", "us", "them", "them", "them"]).fold(text, join))
}

/// The player A against a monster called Beast.
pub fn survival(player: &str, beast: &str) -> Stage {
    stage("survival", 100, [("A".into(), player.into())].into_iter())
        .with("monsters = ['Beast']")
        .with(&format!("class.Beast = {{ extends = 'extra', {beast} }}"))
}

impl Stage {
    /// Adds a line to the file.
    pub fn with(self, line: &str) -> Self {
        Self(format!("{}{line}\n", self.0))
    }

    fn load(&self) -> Result<Scenario> {
        Loader::new(&Rules::standard()).text("story.toml", &self.0)?.scenario()
    }

    fn run(&self, rolls: &str) -> Result<Transcript> {
        self.load()?.run(Rolls::parse(rolls)?)
    }

    /// A run that must take exactly these rolls.
    #[track_caller]
    pub fn rolls(&self, rolls: &str) -> Story {
        Story(self.run(rolls).unwrap())
    }

    /// A run that must leave nothing to chance.
    #[track_caller]
    pub fn told(&self) -> Story {
        self.rolls("")
    }

    /// A run with as many draws as it likes.
    #[track_caller]
    pub fn seeded(&self, seed: u64) -> Story {
        Story(self.load().unwrap().run(seed).unwrap())
    }

    /// Why it cannot be loaded or run.
    #[track_caller]
    pub fn error(&self) -> String {
        self.run("").unwrap_err().to_string()
    }

    /// What loading it warns of.
    #[track_caller]
    pub fn warnings(&self) -> String {
        self.load().unwrap().warnings().iter().map(ToString::to_string).collect()
    }

    /// What the monster does in answer to each of the player's one-letter commands.
    #[track_caller]
    pub fn answers(&self, commands: &str, rolls: &str) -> Vec<String> {
        let keys: String = commands.chars().flat_map(|key| [key, '\n']).collect();
        let mut screen = Vec::new();
        let console = Console::new(keys.as_bytes(), &mut screen);
        self.load().unwrap().play(Rolls::parse(rolls).unwrap(), console).unwrap();
        let answer = |turn: &str| {
            let lines = turn.lines().skip(1).map(str::trim);
            let lines = lines.filter(|line| !line.starts_with("You ") && !line.starts_with('['));
            lines.filter(|line| !line.ends_with("HP left.")).collect::<Vec<_>>().join(" ")
        };
        let screen = String::from_utf8(screen).unwrap();
        screen.split(" HP ] > ").skip(1).take(commands.len()).map(answer).collect()
    }
}

impl Story {
    #[track_caller]
    fn fighter(&self, name: &str) -> &FinalState {
        self.0.characters.iter().find(|fighter| fighter.name == name).unwrap()
    }

    fn landed(&self) -> impl Iterator<Item = &Struck> {
        self.0.events.iter().filter_map(|event| event.get())
    }

    pub fn outcome(&self) -> &str {
        self.0.outcome.as_str()
    }

    /// A fighter's health at the end.
    #[track_caller]
    pub fn health(&self, name: &str) -> f64 {
        self.fighter(name).health.get()
    }

    /// One of a fighter's stats at the end.
    #[track_caller]
    pub fn stat(&self, name: &str, stat: &str) -> f64 {
        self.fighter(name).stats.iter().find(|(known, _)| **known == stat).map_or(0.0, |s| *s.1)
    }

    /// One of the run's metrics.
    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        *self.0.metrics.iter().find(|(known, _)| **known == name).unwrap().1
    }

    /// The damage of each blow that a fighter landed, after every defence.
    pub fn damage_by(&self, name: &str) -> Vec<f64> {
        let blows = self.landed().filter(|blow| *blow.attacker.name() == name);
        blows.filter_map(|blow| Some(blow.damage?.get())).collect()
    }

    /// Each blow that landed, as `attacker action target`.
    pub fn blows(&self) -> Vec<String> {
        self.landed().map(|b| format!("{} {} {}", b.attacker, b.action, b.target)).collect()
    }

    /// How the narration ends.
    pub fn last_line(&self) -> String {
        self.0.to_string().lines().last().unwrap_or_default().to_owned()
    }

    /// The narration, without what opens and closes rounds and fights.
    pub fn lines(&self) -> Vec<String> {
        let frame = ["round", "battle_began", "battle_ended", "fight_ended"];
        let events = self.0.events.iter().filter(|event| !frame.contains(&event.kind()));
        let text: String = events.map(ToString::to_string).collect();
        text.lines().map(|line| line.trim().to_owned()).collect()
    }
}
