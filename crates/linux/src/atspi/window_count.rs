//! How many windows an app believes that it shows.

use atspi_common::{Role as Kind, State};
use platform::{Result, StopToken};

use super::Atspi;
use super::frames::top_levels;

impl Atspi {
    /// Without menus and tooltips, which have neither a title nor the role of a dialog.
    pub fn count_windows(&self, pid: u32, stop: &StopToken) -> Result<usize> {
        let line = self.line(stop)?;
        let all = line.facts(&top_levels(&line, pid)?)?.into_iter().flatten();
        let windows = all.filter(|it| match it.kind {
            Kind::Dialog | Kind::Alert | Kind::FileChooser => true,
            // GTK 4.8 gives some windows no role.
            Kind::Frame | Kind::Filler => !it.name.is_empty(),
            _ => false,
        });
        Ok(windows.filter(|it| it.has(State::Visible)).count())
    }
}
