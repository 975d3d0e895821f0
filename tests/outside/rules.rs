//! The built-in mechanics, compiled as if they were another crate's. This builds only as long as
//! they use nothing but the public API.

#![expect(dead_code, reason = "it is enough that they compile")]

mod extend {
    pub use tiltyard::extend::*;
}

#[path = "../../src/rules/mod.rs"]
mod rules;
