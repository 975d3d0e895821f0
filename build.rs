//! Hands the playground to `tiltyard page`, if `npm run build` in `web/` has made it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::{env, fs};

const PAGE: &str = "web/dist/tiltyard.html";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // The playground's own engine is built without this feature, and so never holds itself.
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        return Ok(());
    }

    // Cargo takes a missing path for one that always changes, so until the page is there it watches
    // the folder in which the page will appear. A published crate has no such folder.
    let page = Path::new(PAGE);
    if let Some(watched) = page.ancestors().find(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }

    let html = match fs::read(page) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let folder = env::var_os("OUT_DIR").ok_or(ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("playground.html"), html)
}
