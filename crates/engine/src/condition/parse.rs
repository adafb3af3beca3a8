//! From a condition as written to one that has just the fields that it needs.

use platform::{App, Error, Result, Window, WindowId};
use protocol::args::{self, Until};

use crate::Call;
use crate::inventory::has_bundle_id;
use crate::names::{Purpose, Selector};
use crate::observe::{Filter, Pattern, Scope};
use crate::text::with_plain_line_ends;

pub enum Condition {
    WindowAppears { app: AppName, title: Title },
    WindowGone { pid: u32, window: WindowId },
    Dialog { present: bool, pid: u32, window: Option<WindowId> },
    Element { present: bool, place: Place },
    Text { test: TextTest, place: Place },
    AppRunning(AppName),
    AppFrontmost(AppName),
    AppQuit(AppName),
}

/// The app and the window that a condition is about, unless it gives its own `pid` and `window`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Subject {
    pub pid: u32,
    pub window: Option<WindowId>,
}

impl Subject {
    /// Stands for a window that is not known yet.
    pub const UNBOUND: Self = Self { pid: 0, window: Some(0) };

    pub fn of(window: &Window) -> Self {
        Self { pid: window.app.process.pid, window: Some(window.id) }
    }
}

pub enum AppName {
    Any,
    Pid(u32),
    BundleId(String),
}

impl AppName {
    pub fn names(&self, app: &App) -> bool {
        match self {
            Self::Any => true,
            Self::Pid(pid) => app.process.pid == *pid,
            Self::BundleId(id) => has_bundle_id(app, id),
        }
    }
}

pub enum Title {
    Any,
    Is(String),
    Contains(String),
}

/// The controls that a condition is about.
pub struct Place {
    pub pid: u32,
    pub window: WindowId,
    pub filter: Filter,
    pub scope: Option<Scope>,
    pub web: bool,
}

pub enum TextTest {
    Changes,
    Equals(String),
    Contains(String),
}

impl Condition {
    pub fn parse(call: &Call, written: &args::Condition, about: Option<Subject>) -> Result<Self> {
        let has_own =
            written.pid.is_some() || written.window.is_some() || written.bundle_id.is_some();
        if written.on.is_some() && has_own {
            return Err(Error::invalid("`on` takes the place of `pid`, `window` and `bundle_id`."));
        }
        let mut fields = Fields { call, rest: written.clone(), about };
        let condition = fields.condition()?;
        let Fields { rest, .. } = fields;
        let unused = [
            (rest.bundle_id.is_some(), "bundle_id"),
            (rest.pid.is_some(), "pid"),
            (rest.window.is_some(), "window"),
            (rest.title.is_some(), "title"),
            (rest.title_contains.is_some(), "title_contains"),
            (rest.element.is_some(), "element"),
            (rest.within.is_some(), "within"),
            (rest.nth.is_some(), "nth"),
            (rest.scope.is_some(), "scope"),
            (rest.text.is_some(), "text"),
            (rest.web_accessibility.is_some(), "web_accessibility"),
        ];
        match unused.into_iter().find(|(given, _)| *given) {
            Some((_, name)) => Err(Error::invalid(format!("{} takes no `{name}`.", rest.until))),
            None => Ok(condition),
        }
    }

    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Element { place, .. } | Self::Text { place, .. } => Some(place),
            _ => None,
        }
    }
}

/// Each field is taken out as it is used, so that what remains was given in error.
struct Fields<'a> {
    call: &'a Call<'a>,
    rest: args::Condition,
    about: Option<Subject>,
}

impl Fields<'_> {
    fn condition(&mut self) -> Result<Condition> {
        let until = self.rest.until;
        Ok(match until {
            Until::WindowAppears => {
                let title = self.title()?;
                let has_app = self.about.is_some()
                    || self.rest.pid.is_some()
                    || self.rest.bundle_id.is_some();
                let app =
                    if has_app || matches!(title, Title::Any) { self.app()? } else { AppName::Any };
                Condition::WindowAppears { app, title }
            }
            Until::WindowGone => {
                let (pid, window) = self.exact_window()?;
                Condition::WindowGone { pid, window }
            }
            Until::DialogAppears | Until::DialogGone => {
                let pid = self.pid()?;
                let present = until == Until::DialogAppears;
                Condition::Dialog { present, pid, window: self.window_of(pid) }
            }
            Until::ElementAppears | Until::ElementGone => {
                self.rest.element.as_ref().ok_or_else(|| self.needs("`element`"))?;
                Condition::Element { present: until == Until::ElementAppears, place: self.place()? }
            }
            Until::TextChanges => Condition::Text { test: TextTest::Changes, place: self.place()? },
            Until::TextEquals => {
                Condition::Text { test: TextTest::Equals(self.text()?), place: self.place()? }
            }
            Until::TextContains => {
                Condition::Text { test: TextTest::Contains(self.text()?), place: self.place()? }
            }
            Until::AppRunning => Condition::AppRunning(self.app()?),
            Until::AppFrontmost => Condition::AppFrontmost(self.app()?),
            Until::AppQuit => Condition::AppQuit(self.app()?),
        })
    }

    fn app(&mut self) -> Result<AppName> {
        match (self.rest.bundle_id.take(), self.rest.pid) {
            (Some(_), Some(_)) => Err(self.needs("`pid` or `bundle_id`, not both")),
            (Some(id), None) => Ok(AppName::BundleId(id)),
            (None, _) => {
                self.pid().map(AppName::Pid).map_err(|_| self.needs("`on`, `pid` or `bundle_id`"))
            }
        }
    }

    fn pid(&mut self) -> Result<u32> {
        let default = self.about.map(|it| it.pid);
        self.rest.pid.take().or(default).ok_or_else(|| self.needs("`pid`, or `on`"))
    }

    fn window_of(&mut self, pid: u32) -> Option<WindowId> {
        let default = self.about.filter(|it| it.pid == pid);
        self.rest.window.take().or(default.and_then(|it| it.window))
    }

    fn exact_window(&mut self) -> Result<(u32, WindowId)> {
        let pid = self.pid()?;
        Ok((pid, self.window_of(pid).ok_or_else(|| self.needs("`window`"))?))
    }

    fn title(&mut self) -> Result<Title> {
        match (self.rest.title.take(), self.rest.title_contains.take()) {
            (Some(_), Some(_)) => Err(self.needs("`title` or `title_contains`, not both")),
            (Some(title), None) => Ok(Title::Is(title)),
            (None, Some(part)) => Ok(Title::Contains(part)),
            (None, None) => Ok(Title::Any),
        }
    }

    fn text(&mut self) -> Result<String> {
        let text = self.rest.text.take().ok_or_else(|| self.needs("`text`"))?;
        Ok(with_plain_line_ends(&text))
    }

    fn place(&mut self) -> Result<Place> {
        let (pid, window) = self.exact_window()?;
        let filter = self.filter()?;
        // A scope is resolved once its window is known.
        let scope = self.rest.scope.take().filter(|_| pid != Subject::UNBOUND.pid);
        let resolve = |scope| Scope::resolve(self.call, &scope, pid, window);
        Ok(Place {
            pid,
            window,
            filter,
            scope: scope.map(resolve).transpose()?,
            web: self.rest.web_accessibility.take().unwrap_or(true),
        })
    }

    fn filter(&mut self) -> Result<Filter> {
        let Some(element) = self.rest.element.take() else { return Ok(Filter::None) };
        let Some(name) = &element.name else { return Pattern::new(&element).map(Filter::Like) };
        let is_about_text = !matches!(self.rest.until, Until::ElementAppears | Until::ElementGone);
        let purpose = if is_about_text { Purpose::Text } else { Purpose::Any };
        let selector =
            Selector::new(name, self.rest.within.take().as_deref(), self.rest.nth.take(), purpose);
        if selector.has_id() {
            return Err(Error::invalid("A condition takes a control's name, and no id.")
                .with_hint(r#"Write it as the outline does, such as button "Save"."#));
        }
        Ok(Filter::Named(selector))
    }

    fn needs(&self, what: &str) -> Error {
        Error::invalid(format!("{} needs {what}.", self.rest.until))
    }
}
