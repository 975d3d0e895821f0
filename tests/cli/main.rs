//! Tests of the real binary, each in a scratch folder.

mod docs;
mod play;
mod runs;
mod support;
mod transcripts;
