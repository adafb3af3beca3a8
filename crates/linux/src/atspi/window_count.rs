//! How many windows an app believes that it shows.

use atspi_common::{Role as AtspiRole, State};
use platform::{Result, StopToken};

use super::Atspi;
use super::frames::top_levels;

impl Atspi {
    /// The number of windows that an app describes. Menus and tooltips, which have neither a title
    /// nor the role of a dialog, do not count.
    pub fn count_windows(&self, pid: u32, stop: &StopToken) -> Result<usize> {
        let client = self.client(stop)?;
        let all = client.facts(&top_levels(&client, pid)?)?.into_iter().flatten();
        let windows = all.filter(|it| match it.kind {
            AtspiRole::Dialog | AtspiRole::Alert | AtspiRole::FileChooser => true,
            // GTK 4.8 gives some windows no role.
            AtspiRole::Frame | AtspiRole::Filler => !it.name.is_empty(),
            _ => false,
        });
        Ok(windows.filter(|it| it.has(State::Visible)).count())
    }
}
