//! What only a Rust caller can do to a shard.

use std::sync::Arc;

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
