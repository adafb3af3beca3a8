//! The host's side of a call.

use platform::{Mode, Result, StopToken};

/// An agent that may do anything.
pub struct Approved(pub &'static str);

impl desktop_tools_engine::Caller for Approved {
    fn key(&self) -> &str {
        self.0
    }

    fn concerns(&self, _: &str) {}

    fn may_look(&self) -> Result<()> {
        Ok(())
    }

    fn may_send(&self, _: Mode) -> Result<()> {
        Ok(())
    }

    fn begin_input(&self) -> Result<Box<dyn Send>> {
        Ok(Box::new(()))
    }

    fn confirm(&self, _: &str, _: &StopToken) -> Result<()> {
        Ok(())
    }

    fn may_supply_passwords(&self) -> bool {
        false
    }

    fn asks_for_a_host(&self, _: u32) -> bool {
        false
    }

    fn tray_is_shown(&self) -> bool {
        false
    }
}
