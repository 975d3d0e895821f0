//! Tests that see only the library's public API.

mod agreement;
mod battles;
mod contracts;
mod coverage;
mod crossings;
mod embedding;
mod extending;
mod invented;
mod known_answers;
#[path = "../naive/mod.rs"]
mod naive;
mod pitfalls;
mod robustness;
mod shards;
mod support;
mod tables;
mod teams;
mod tools;
mod tournaments;
