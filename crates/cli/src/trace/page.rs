//! The page that shows a timeline, from a trace or live. It loads nothing from anywhere.

use std::collections::BTreeSet;

use protocol::{Code, Error};
use serde_json::{Value, json};

use super::timeline::{Timeline, Update};

/// `picture` gives a picture's file in base64.
pub fn of_trace(
    timeline: &Timeline,
    picture: impl Fn(&str) -> Option<String>,
) -> Result<String, Error> {
    let names = BTreeSet::from_iter(timeline.looks.iter().filter_map(|it| it.picture.as_deref()));
    let pictures =
        names.into_iter().filter_map(|name| Some(Update::Picture { name, data: picture(name)? }));
    render(&json!(Vec::from_iter(pictures.chain(timeline.whole()))), "", "'none'")
}

/// The page that gets its timeline and the screen from the server at `host`.
#[cfg(target_os = "linux")]
pub fn live(host: &str) -> Result<String, Error> {
    render(&json!([]), include_str!("page/live.js"), &format!("ws://{host}"))
}

/// A random word that nobody can guess.
pub fn token() -> Result<String, Error> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|cause| {
        Error::new(Code::StateUnavailable, format!("The system gives no random number: {cause}."))
    })?;
    Ok(format!("{:032x}", u128::from_ne_bytes(random)))
}

fn render(updates: &Value, live_script: &str, connections: &str) -> Result<String, Error> {
    // With no `<`, no text of an app's can end the element that holds the data.
    let updates = updates.to_string().replace('<', "\\u003c");
    Ok(format!(
        include_str!("page/page.html"),
        nonce = token()?,
        connections = connections,
        style = include_str!("page/page.css"),
        script = include_str!("page/timeline.js"),
        live_script = live_script,
        updates = updates,
    ))
}
