//! Every tournament format and every mode, on one thread, beside hand-written code where there is
//! any. Each benchmark checks its result, so one that got faster by being wrong fails.

mod baseline;

use std::hint::black_box;

use baseline::{adventurers, battle, gallery};
use criterion::{Criterion, Throughput};
use tiltyard::results::{Simulation, Tournament};
use tiltyard::{Control, Loader, Roster, Rules, Scenario, TournamentFormat};

fn one_thread() -> Control {
    Control::new().threads(1)
}

fn load(csv: &str) -> Roster {
    Loader::new(&Rules::standard()).csv_roster("roster.csv", csv.as_bytes()).unwrap()
}

fn hold(roster: &Roster, format: TournamentFormat, top: usize) -> Tournament {
    roster.tournament().format(format).top(top).control(one_thread()).run().unwrap()
}

/// Each entrant's wins, in roster order.
fn wins(result: &Tournament) -> Vec<u32> {
    let mut wins = vec![0; result.entrants];
    for standing in &result.standings {
        wins[standing.name.as_str()[1..].parse::<usize>().unwrap()] = standing.wins;
    }
    wins
}

/// Times the engine and the hand-written code at one job, whose results must be equal.
fn side_by_side<T: PartialEq + std::fmt::Debug>(
    criterion: &mut Criterion,
    name: &str,
    duels: usize,
    engine: impl Fn() -> T,
    by_hand: impl Fn() -> T,
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(duels as u64));
    group.bench_function("engine", |bencher| {
        let expected = by_hand();
        bencher.iter(|| assert_eq!(engine(), expected));
    });
    group.bench_function("by hand", |bencher| bencher.iter(&by_hand));
}

fn ladders(criterion: &mut Criterion) {
    for count in [100_000, 1_000_000] {
        let csv = adventurers::roster(count);
        let engine = || {
            let winner = hold(&load(&csv), TournamentFormat::Ladder, 1).winner.unwrap();
            (winner.name.to_string(), winner.health.get())
        };
        let by_hand = || {
            let (names, field) = adventurers::read(&csv);
            let (place, health) = adventurers::ladder(field);
            (names[place].to_owned(), f64::from(health))
        };
        side_by_side(criterion, &format!("ladder of {count} from CSV"), count - 1, engine, by_hand);
    }
}

fn fresh_formats(criterion: &mut Criterion) {
    let csv = adventurers::roster(100_000);
    let (roster, (names, field)) = (load(&csv), adventurers::read(&csv));
    let engine = || hold(&roster, TournamentFormat::Knockout, 1).winner.unwrap().name.to_string();
    side_by_side(criterion, "knockout of 100000", field.len() - 1, engine, || {
        names[adventurers::knockout(black_box(&field))].to_owned()
    });

    let swiss = |rounds| {
        roster
            .tournament()
            .format(TournamentFormat::Swiss)
            .rounds(rounds)
            .top(usize::MAX)
            .control(one_thread())
            .run()
            .unwrap()
    };
    let neighbours = || (0..field.len()).step_by(2).map(|first| [first, first + 1]);
    side_by_side(
        criterion,
        "swiss round of 100000",
        field.len() / 2,
        || wins(&swiss(1)),
        || adventurers::wins(black_box(&field), neighbours()),
    );
    criterion.bench_function("swiss of 100000 in 17 rounds", |bencher| {
        bencher.iter(|| assert_eq!(wins(&swiss(17)).iter().sum::<u32>(), 17 * 50_000));
    });

    let csv = adventurers::roster(1_000);
    let (roster, (_, field)) = (load(&csv), adventurers::read(&csv));
    let engine = || wins(&hold(&roster, TournamentFormat::RoundRobin, usize::MAX));
    side_by_side(criterion, "round-robin of 1000", 1_000 * 999, engine, || {
        adventurers::round_robin(black_box(&field))
    });
}

fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

fn modes(criterion: &mut Criterion) {
    const TRIALS: u64 = 20_000;
    let mut group = criterion.benchmark_group("sim");
    group.throughput(Throughput::Elements(TRIALS));
    let mut sample = |name: &str, path: &str, measure: fn(&Simulation) -> f64, expected: f64| {
        let scenario = Scenario::open(path).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let measured =
                    measure(&scenario.sim().trials(TRIALS).control(one_thread()).run().unwrap());
                assert!((measured / expected - 1.0).abs() < 0.03, "{name}: {measured}");
            });
        });
    };
    sample(
        "heroes-v-ogres",
        "heroes-v-ogres",
        |result| result.probability("heroes").unwrap(),
        battle::HEROES_WIN,
    );
    sample("party", "party", |result| result.probability("party").unwrap(), 0.814);
    sample("dungeon", "dungeon", |result| result.probability("delvers").unwrap(), 0.561);
    sample("d20 duel", &case("d20-duel"), |result| result.probability("Knight").unwrap(), 0.5858);
    sample("survival", &case("survival"), |result| result.metrics[2].mean, 9.17);
    sample("brew", &case("potion"), |result| result.probability("perfect").unwrap(), 0.3645);
    group.bench_function("heroes-v-ogres by hand", |bencher| {
        bencher.iter(|| {
            assert!((battle::heroes_share(black_box(TRIALS)) - battle::HEROES_WIN).abs() < 0.02)
        });
    });
    for game in gallery::GAMES {
        let (scenario, known) = (Scenario::open(game.scenario).unwrap(), game.share(10 * TRIALS));
        group.bench_function(game.scenario, |bencher| {
            bencher.iter(|| {
                let result = scenario.sim().trials(TRIALS).control(one_thread()).run().unwrap();
                assert!((result.probability(game.outcome).unwrap() - known).abs() < 0.02);
            });
        });
        group.bench_function(format!("{} by hand", game.scenario), |bencher| {
            bencher.iter(|| assert!((game.share(black_box(TRIALS)) - known).abs() < 0.02));
        });
    }
    group.finish();

    let duel = Scenario::open(case("d20-duel")).unwrap();
    criterion.bench_function("odds/d20 duel", |bencher| {
        bencher.iter(|| {
            assert!(
                (duel.odds().run().unwrap().probability("Knight").unwrap() - 0.585_814_449_136)
                    .abs()
                    < 1e-9
            )
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    ladders(&mut criterion);
    fresh_formats(&mut criterion);
    modes(&mut criterion);
    criterion.final_summary();
}
