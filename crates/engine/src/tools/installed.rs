//! The apps that can be launched, and finding one by its name.

use platform::{Code, Error, Launchable, Program, Result};
use protocol::Rendering;
use protocol::results::InstalledApp;

use crate::Call;
use crate::text::{excerpt, listed, quoted};

const MOST_CANDIDATES: usize = 20;

/// The apps whose names, id or keywords contain `query`.
pub fn list(call: &Call, query: Option<&str>) -> Result<Vec<InstalledApp>> {
    let mut all = call.desktop.launchable()?;
    all.sort_by_cached_key(|app| app.name.to_lowercase());
    let row = |app: &Launchable| {
        let has_twin = all.iter().filter(|it| it.name.eq_ignore_ascii_case(&app.name)).count() > 1;
        let needs_id = has_twin || call.rendering == Rendering::Json;
        InstalledApp { name: app.name.clone(), bundle_id: needs_id.then(|| app.bundle_id.clone()) }
    };
    Ok(all.iter().filter(|app| query.is_none_or(|it| mentions(app, it))).map(row).collect())
}

pub fn named(call: &Call, name: &str) -> Result<Program> {
    find(&call.desktop.launchable()?, name).map(|app| app.program.clone())
}

/// The one app with that name, else with that alias or id, else with those words in its name.
fn find<'a>(all: &'a [Launchable], written: &str) -> Result<&'a Launchable> {
    let wanted = plain(written);
    let has_words = |name: &String| format!(" {} ", plain(name)).contains(&format!(" {wanted} "));
    let rules: [&dyn Fn(&Launchable) -> bool; 3] = [
        &|app| plain(&app.name) == wanted,
        &|app| app.aliases.iter().chain([&app.bundle_id]).any(|it| plain(it) == wanted),
        &|app| app.aliases.iter().chain([&app.name]).any(has_words),
    ];
    let mut fits = rules.iter().map(|rule| Vec::from_iter(all.iter().filter(|app| rule(app))));
    let name = quoted(&excerpt(written, 100));
    match fits.find(|found| !found.is_empty()).as_deref() {
        Some([only]) => Ok(only),
        Some(several) => {
            let candidate = |app: &&Launchable| {
                format!("{} with bundle_id {}", quoted(&app.name), quoted(&app.bundle_id))
            };
            let candidates = Vec::from_iter(several.iter().take(MOST_CANDIDATES).map(candidate));
            let message = format!("{} installed apps fit {name}.", several.len());
            Err(Error::new(Code::TargetAmbiguous, message)
                .with_hint(format!("Give one of {}.", candidates.join(", "))))
        }
        None => {
            let similar = Vec::from_iter(all.iter().filter(|app| mentions(app, written)));
            let hint = match similar.is_empty() {
                true => "Call desktop_apps with `installed: true`, or give the program's `path`."
                    .to_owned(),
                false => format!("Similar: {}.", listed(similar.iter().map(|it| it.name.as_str()))),
            };
            Err(Error::new(Code::AppNotFound, format!("No installed app is named {name}."))
                .with_hint(hint))
        }
    }
}

fn mentions(app: &Launchable, part: &str) -> bool {
    let part = plain(part);
    let mut texts = [&app.name, &app.bundle_id, &app.keywords].into_iter().chain(&app.aliases);
    texts.any(|text| plain(text).contains(&part))
}

fn plain(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_name_wins_over_an_alias_and_that_over_some_words() {
        let app = |(name, alias): (&str, &str)| Launchable {
            name: name.to_owned(),
            aliases: vec![alias.to_owned()],
            keywords: String::new(),
            bundle_id: format!("org.{alias}"),
            program: Program::BundleId(alias.to_owned()),
        };
        let all =
            [("Office", "suite"), ("Office Calc", "sheet"), ("Calculator", "office")].map(app);
        let found = |name| find(&all, name).map(|it| it.name.as_str()).map_err(|it| it.code);
        assert_eq!(found(" OFFICE "), Ok("Office"));
        assert_eq!([found("calc"), found("Sheet"), found("org.sheet")], [Ok("Office Calc"); 3]);
        assert_eq!(found("calcul"), Err(Code::AppNotFound));
        let twins = [("Files", "one"), ("files", "other")].map(app);
        assert_eq!(find(&twins, "Files").err().map(|it| it.code), Some(Code::TargetAmbiguous));
    }
}
