//! Tests of the real binary, each in a scratch folder.

mod docs;
mod support;
mod transcripts;
