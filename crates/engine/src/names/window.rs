//! The window that `on` names.

use platform::{App, Code, Error, Presence, Result, Window, WindowKind};

use crate::inventory::has_bundle_id;
use crate::text::{excerpt, quoted};

/// How many windows a refusal lists.
const MOST_LISTED: usize = 12;

/// What a name is of its windows. The first way that fits any window counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Id,
    Title,
    App,
    PartOfTitle,
}

/// The windows that a name fits, front first.
pub struct Fits<'a> {
    name: &'a str,
    all: &'a [Window],
    pub by: Fit,
    pub windows: Vec<&'a Window>,
}

impl<'a> Fits<'a> {
    pub fn new(all: &'a [Window], name: &'a str) -> Self {
        let wanted = plain(name);
        let id = wanted
            .strip_prefix("0x")
            .map_or(wanted.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok());
        let fits = |window: &Window, by| match by {
            Fit::Id => Some(window.id) == id,
            Fit::Title => plain(&window.title) == wanted,
            // A panel or a wallpaper is meant only if it is named exactly.
            _ if window.kind == WindowKind::Shell => false,
            Fit::App => names_app(&window.app, name),
            // The id of a window that has closed must not lead to a title with those digits.
            Fit::PartOfTitle => id.is_none() && plain(&window.title).contains(&wanted),
        };
        let fitting = |by| {
            let windows: Vec<_> =
                all.iter().filter(|it| !wanted.is_empty() && fits(it, by)).collect();
            (!windows.is_empty()).then_some((by, windows))
        };
        let found = [Fit::Id, Fit::Title, Fit::App, Fit::PartOfTitle].into_iter().find_map(fitting);
        let (by, mut windows) = found.unwrap_or((Fit::PartOfTitle, Vec::new()));
        // An app's name means its main window, and not a dialog or a hidden helper.
        let is_main = |it: &&Window| {
            it.kind == WindowKind::Normal
                && it.parent.is_none()
                && (it.presence == Presence::Shown || !it.title.is_empty())
        };
        if by == Fit::App && windows.iter().any(is_main) {
            windows.retain(is_main);
        }
        Self { name, all, by, windows }
    }

    pub fn one(&self) -> Result<&'a Window> {
        let name = quoted(&excerpt(self.name, 100));
        match self.windows[..] {
            [only] => Ok(only),
            [] => {
                let open =
                    listed(self.all.iter().filter(|it| it.kind != WindowKind::Shell).collect());
                Err(Error::new(
                    Code::WindowNotFound,
                    format!("No window fits {name}. The open ones are {open}."),
                )
                .with_hint(
                    "Pass one of these as `on`. desktop_wait can wait for a window to come.",
                ))
            }
            _ => Err(Error::new(
                Code::TargetAmbiguous,
                format!("Several windows fit {name}: {}.", listed(self.windows.clone())),
            )
            .with_hint("Pass one's id or whole title as `on`.")),
        }
    }

    /// The front one, if all are of one run of an app.
    pub fn of_one_app(&self) -> Result<&'a Window> {
        let front = self.windows.first().copied();
        let front =
            front.filter(|front| self.windows.iter().all(|it| it.app.process == front.app.process));
        front.map_or_else(|| self.one(), Ok)
    }
}

/// By the name that the person sees, or by its id or the last part of that.
pub fn names_app(app: &App, name: &str) -> bool {
    let last_part =
        app.bundle_id.as_deref().and_then(|id| id.trim_end_matches(".desktop").rsplit('.').next());
    [Some(app.name.as_str()), last_part]
        .into_iter()
        .flatten()
        .any(|it| !it.is_empty() && plain(it) == plain(name))
        || has_bundle_id(app, name)
}

/// A window as a refusal names it.
pub fn described(window: &Window) -> String {
    format!(
        "{} {} of {}",
        window.id,
        quoted(&excerpt(&window.title, 80)),
        quoted(&excerpt(&window.app.name, 40))
    )
}

fn listed(windows: Vec<&Window>) -> String {
    let lines: Vec<_> = windows.iter().copied().take(MOST_LISTED).map(described).collect();
    match windows.len().saturating_sub(MOST_LISTED) {
        _ if lines.is_empty() => "none".to_owned(),
        0 => lines.join(", "),
        more => format!("{}, and {more} more", lines.join(", ")),
    }
}

/// Without letter case, extra spaces and closing dots.
fn plain(text: &str) -> String {
    let words: Vec<_> = text.trim().trim_end_matches(['.', '…']).split_whitespace().collect();
    words.join(" ").replace('’', "'").to_lowercase()
}
