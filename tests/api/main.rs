//! Tests that see only the library's public API.

mod extending;
mod support;
