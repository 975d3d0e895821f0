//! What only a Rust caller can do to a shard, or to a job in parts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tiltyard::{Control, Scenario, Shard};

#[test]
fn a_stopped_shard_is_partial_and_is_refused_by_name() {
    let scenario = Scenario::open("party").unwrap();
    let job = scenario.sim().seed(1).trials(100);
    let stop = Control::new().stop_when(Arc::new(true.into()));
    let stopped = job.clone().control(stop).run_shard(2, 2).unwrap();
    assert!(stopped.is_partial());

    let stopped = Shard::from_json("b.json", &stopped.to_json()).unwrap();
    let error = Shard::merge(&[job.run_shard(1, 2).unwrap(), stopped]).unwrap_err();
    let messages: Vec<_> = error.diagnostics().iter().map(|one| one.message()).collect();
    assert_eq!(messages, ["shard 2/2 (`b.json`) is partial: it was interrupted"]);
}

#[test]
fn nothing_to_merge_and_a_precision_are_errors() {
    assert!(Shard::merge(&[]).unwrap_err().to_string().contains("no shards"));
    let error = Scenario::open("party").unwrap().sim().precision(0.1).run_shard(1, 2).unwrap_err();
    assert!(error.to_string().contains("number of trials"), "{error}");
}

#[test]
fn a_job_in_parts_is_the_whole_even_where_one_stage_decides_the_next() {
    let job = |control| Scenario::open("party")?.sim().precision(0.02).control(control).run();
    let stages = Arc::new(AtomicU32::new(0));
    let counted = stages.clone();
    let control = Control::new().in_parts(3, move |tickets| {
        counted.fetch_add(1, Relaxed);
        tickets.into_iter().map(move |ticket| Control::new().run_part(&ticket, job))
    });
    assert_eq!(job(control).unwrap(), job(Control::new()).unwrap());
    assert!(stages.load(Relaxed) > 1);
}

#[test]
fn a_part_of_another_release_or_another_job_is_refused() {
    let job =
        |trials| move |control| Scenario::open("duel")?.sim().trials(trials).control(control).run();
    let refusal = |release: &'static str, trials| {
        let on_a_worker = move |ticket: String| {
            let ticket = ticket.replace(env!("CARGO_PKG_VERSION"), release);
            Control::new().run_part(&ticket, job(trials))
        };
        let control = Control::new().in_parts(2, move |all| all.into_iter().map(on_a_worker));
        job(10)(control).unwrap_err().to_string()
    };
    assert!(refusal("0.0.1", 10).contains("install the same release"));
    assert!(refusal(env!("CARGO_PKG_VERSION"), 7).contains("another job"));
}
