//! Views of results: text, JSON, CSV, HTML and SVG. They lay results out, and never work any out.
//!
//! Each of the [`results`] makes one [`document`], which [`text`], [`html`] and [`svg`] draw.

mod bands;
mod context;
pub(crate) mod csv;
mod document;
mod footfall;
mod histogram;
mod html;
pub(crate) mod json;
mod numbers;
mod percentiles;
mod phrases;
mod quantity;
mod readings;
mod results;
mod runs;
mod shell;
mod survey;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod view;

pub(crate) use self::context::Context;
pub(crate) use self::document::{Example, Excerpt};
pub(crate) use self::results::{index, verdict};
pub(crate) use self::shell::quote;
pub use self::view::Report;
use self::view::{Views, WriteCsv};
