//! Tests that see only the library's public API.

mod agreement;
mod battles;
mod crossings;
mod extending;
mod invented;
mod known_answers;
mod pitfalls;
mod robustness;
mod support;
