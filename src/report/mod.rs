//! Views of results: text, JSON, CSV and HTML. They lay results out, and never work any out.

mod bands;
pub(crate) mod csv;
pub(crate) mod html;
pub(crate) mod json;
mod matchups;
mod numbers;
mod patch;
mod phrases;
mod quantity;
mod readings;
mod tactics;
pub(crate) mod text;
mod view;

pub(crate) use self::phrases::quote;
pub use self::view::Report;
