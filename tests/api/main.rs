//! Tests that see only the library's public API.

mod agreement;
#[cfg(feature = "bevy")]
mod app;
mod authors;
mod battles;
mod best_play;
mod contracts;
mod coverage;
mod crossings;
mod crowds;
mod d20;
mod decks;
mod embedding;
mod environments;
mod extending;
mod gallery;
mod guessing;
mod interruptions;
mod invented;
mod items;
mod known_answers;
mod layers;
#[path = "../naive/mod.rs"]
mod naive;
mod outsiders;
mod pitfalls;
mod policies;
mod robustness;
mod seats;
mod shards;
mod support;
mod tables;
mod teams;
mod tools;
mod tournaments;
