//! The playground as one HTML file, with a scenario saved in it for players.

mod numbers;
mod sliders;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::answer::Host;
use crate::base::{Error, Result};
use crate::compile::Rules;
use crate::request::PageRequest;
use crate::scenario::{Bundle, Loader};

/// `build.rs` leaves it empty if the playground has not been built.
const PLAYGROUND: &str = include_str!(concat!(env!("OUT_DIR"), "/playground.html"));

/// Where the playground looks for the work that it was saved with.
const SLOT: &str = r#"<script id="saved" type="application/json">"#;

impl PageRequest {
    /// The playground itself, as one HTML file that works offline. It is an error if this crate was
    /// built before the playground was.
    pub fn playground() -> Result<&'static str> {
        let remedy = "this build has no page: use a release's binary or wheel, or run `npm ci` and \
                      `npm run build` in `web/` and build again";
        if PLAYGROUND.is_empty() { Err(Error::new(remedy)) } else { Ok(PLAYGROUND) }
    }

    /// The playground with a scenario and its includes inside. `files` has read the scenario, and
    /// `sets` has the paths and values to [`set`](Loader::set) in the page's copy of it.
    pub fn answer(
        self,
        files: &Loader,
        sets: &[(String, String)],
        host: &mut dyn Host,
    ) -> Result<String> {
        let work = self.work(files, sets, host)?;
        Ok(saved(Self::playground()?, &work))
    }

    /// What [`answer`](Self::answer) puts into the playground: the JSON that its "Save as page" keeps.
    pub fn work(
        self,
        files: &Loader,
        sets: &[(String, String)],
        host: &mut dyn Host,
    ) -> Result<Value> {
        let patched =
            sets.iter().try_fold(files.clone(), |loader, (path, value)| loader.set(path, value))?;
        host.warn(patched.scenario()?.warnings());

        let mut bundle = Bundle::of(files, &Rules::standard())?;
        sets.iter().try_for_each(|(path, value)| bundle.set(path, value))?;
        let loaded = bundle.loader.scenario();
        loaded.map_err(|error| error.note("a page has only the built-in mechanics"))?;
        let pins = sliders::pin(&mut bundle, &self.slider, host)?;

        let files = bundle.files.iter().map(|(path, bytes)| {
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            json!({ "name": name, "bytes": BASE64_STANDARD.encode(bytes) })
        });
        Ok(json!({
            "version": 1,
            "name": bundle.name,
            "text": bundle.text,
            "files": Value::from_iter(files),
            "pins": pins,
            "seed": 1,
            "trials": 100_000,
        }))
    }
}

fn saved(playground: &str, work: &Value) -> String {
    // With no `<` in it, no text of the scenario's can end the element that holds it.
    let json = work.to_string().replace('<', "\\u003c");
    playground.replacen(SLOT, &format!("{SLOT}{json}"), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_the_element_that_holds_it() {
        let page = saved(&format!("{SLOT}</script>"), &json!("</script><!--"));
        assert_eq!(page, format!(r#"{SLOT}"\u003c/script>\u003c!--"</script>"#));
    }
}
