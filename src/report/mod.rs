//! Views of results: text, JSON, CSV and HTML. They lay results out, and never work any out.

mod bands;
pub(crate) mod csv;
mod html;
pub(crate) mod json;
mod matchups;
mod numbers;
mod patch;
mod phrases;
mod quantity;
mod readings;
mod tactics;
mod text;
mod view;

pub(crate) use self::html::{Example, Excerpt};
pub(crate) use self::phrases::quote;
pub(crate) use self::text::{index, verdict};
pub(crate) use self::view::Context;
pub use self::view::Report;
