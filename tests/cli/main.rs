//! Tests of the real binary, each in a scratch folder.

mod support;
mod transcripts;
