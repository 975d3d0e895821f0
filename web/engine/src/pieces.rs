//! The fighters on a map, as the page draws them.

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard::LoggedEvent;
use tiltyard::results::{Figure, Picture};

/// A fighter on a map.
#[derive(Serialize, JsonSchema)]
pub struct Piece {
    #[serde(flatten)]
    figure: Figure,
    /// Its name, short enough for a tile.
    token: String,
}

/// What the log says of an event. It leaves out the map, which the page draws by itself.
pub fn in_words(event: &LoggedEvent) -> String {
    if event.get::<Picture>().is_some() { String::new() } else { event.to_string() }
}

pub fn pieces(picture: Option<&Picture>) -> Vec<Piece> {
    let all = picture.into_iter().flat_map(|it| it.figures.iter().cloned().zip(it.tokens()));
    all.map(|(figure, token)| Piece { figure, token }).collect()
}
