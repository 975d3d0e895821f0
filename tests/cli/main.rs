//! Tests of the real binary, each in a scratch folder.

mod captions;
mod cards;
mod cells;
mod checks;
mod counts;
mod distributions;
mod docs;
mod doubt;
mod errors;
mod files;
mod given;
mod html;
mod import;
mod includes;
mod keys;
mod limits;
mod links;
mod maps;
mod meanings;
mod meetings;
#[path = "../naive/mod.rs"]
mod naive;
#[cfg(unix)]
mod outputs;
mod page;
mod patches;
mod paths;
mod play;
mod roll;
mod rosters;
mod runs;
mod selection;
mod shards;
mod starting;
mod support;
mod sweeps;
mod tactics;
mod teams;
mod tools;
mod tournaments;
mod transcripts;
mod traps;
mod weights;
mod workbench;
mod worth;
mod writing;
