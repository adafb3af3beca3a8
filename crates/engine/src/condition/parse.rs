//! From a condition as written to one that has just the fields that it needs.

use platform::{App, Error, Result, Window, WindowId};
use protocol::args::{self, Until};

use crate::Call;
use crate::inventory::has_bundle_id;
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

pub enum AppName {
    Pid(u32),
    BundleId(String),
}

impl AppName {
    pub fn names(&self, app: &App) -> bool {
        match self {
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
    /// With `acted_on`, `pid` and `window` default to that window's.
    pub fn parse(
        call: &Call,
        written: &args::Condition,
        acted_on: Option<&Window>,
    ) -> Result<Self> {
        let mut fields = Fields { call, rest: written.clone(), acted_on };
        let condition = fields.condition()?;
        let Fields { rest, .. } = fields;
        let unused = [
            (rest.bundle_id.is_some(), "bundle_id"),
            (rest.pid.is_some(), "pid"),
            (rest.window.is_some(), "window"),
            (rest.title.is_some(), "title"),
            (rest.title_contains.is_some(), "title_contains"),
            (rest.element.is_some(), "element"),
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
    acted_on: Option<&'a Window>,
}

impl Fields<'_> {
    fn condition(&mut self) -> Result<Condition> {
        let until = self.rest.until;
        Ok(match until {
            Until::WindowAppears => {
                Condition::WindowAppears { app: self.app()?, title: self.title()? }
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
                self.pid().map(AppName::Pid).map_err(|_| self.needs("`pid` or `bundle_id`"))
            }
        }
    }

    fn pid(&mut self) -> Result<u32> {
        let default = self.acted_on.map(|window| window.app.process.pid);
        self.rest.pid.take().or(default).ok_or_else(|| self.needs("`pid`"))
    }

    fn window_of(&mut self, pid: u32) -> Option<WindowId> {
        let default = self.acted_on.filter(|window| window.app.process.pid == pid);
        self.rest.window.take().or(default.map(|window| window.id))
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
        let pattern = self.rest.element.take().as_ref().map(Pattern::new).transpose()?;
        let resolve = |scope| Scope::resolve(self.call, &scope, pid, window);
        Ok(Place {
            pid,
            window,
            filter: pattern.map_or(Filter::None, Filter::Like),
            scope: self.rest.scope.take().map(resolve).transpose()?,
            web: self.rest.web_accessibility.take().unwrap_or(true),
        })
    }

    fn needs(&self, what: &str) -> Error {
        Error::invalid(format!("{} needs {what}.", self.rest.until))
    }
}
