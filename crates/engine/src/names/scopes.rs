//! The scopes that `on` stands for.

use platform::{Result, Window};

use super::window::{Fit, Fits, names_app};
use crate::Call;
use crate::rules::{self, Rule, Scope, ensure, scopes_among};

/// The scopes of the running apps that `on` names. The title of a withheld window fits no name, so
/// that it cannot be guessed.
pub fn scopes_named(call: &Call, name: &str) -> Result<Vec<Scope>> {
    if call.caller.rules()?.is_none() {
        return Ok(Vec::new());
    }
    let (all, told) = (call.desktop.windows()?, rules::windows(call)?);
    let untitled =
        Vec::from_iter(all.iter().map(|it| Window { title: String::new(), ..it.clone() }));
    let (among_told, among_all) = (Fits::new(&told, name), Fits::new(&untitled, name));
    let is_withheld = among_told.by == Fit::PartOfTitle && !among_all.windows.is_empty();
    let fits = if is_withheld { among_all } else { among_told };
    if fits.windows.is_empty() {
        let apps = call.desktop.apps()?.into_iter().filter(|app| names_app(app, name));
        return Ok(apps.map(Scope::App).collect());
    }
    Ok(fits.windows.iter().flat_map(|window| scopes_among(window, &all)).collect())
}

/// Fails if `on` names a denied app, which would otherwise seem not to run.
pub fn refuse_denied_name(call: &Call, name: &str) -> Result<()> {
    ensure(call, &scopes_named(call, name)?, Rule::Ask)
}
