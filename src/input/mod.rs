//! Users' files, as text, TOML and tables that know their places. It never knows what a key means.

pub(crate) mod document;
pub(crate) mod file;
pub(crate) mod table;
