//! What every other part needs: amounts, decimals, users' text, errors and threads.

pub(crate) mod amount;
pub(crate) mod control;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod paper;
pub(crate) mod parts;
pub(crate) mod ranking;
pub(crate) mod reuse;
pub(crate) mod source;
pub(crate) mod text;
pub(crate) mod tickets;

pub(crate) use self::amount::Amount;
pub(crate) use self::control::Control;
pub(crate) use self::error::{Diagnostic, Error, Problems, Result};
pub(crate) use self::ranking::{ranked, sorted_by, sorted_by_key};
pub(crate) use self::source::{CellName, Source, Span};
pub(crate) use self::text::{
    Name, Plain, finite, fold, grouped, inert, is_reencoded, nearest, same_choice, stable_hash,
    steers_terminal, suggest,
};
