//! The host's side of a call.

use std::sync::Arc;

use desktop_tools_engine::Caller;
use platform::{Mode, Result, StopToken};
use protocol::{Reply, Tool};
use serde_json::Value;

/// An agent that may do anything.
pub struct Approved(pub &'static str);

impl Caller for Approved {
    fn key(&self) -> &str {
        self.0
    }

    fn run_step(
        self: Arc<Self>,
        _: &'static Tool,
        _: &Value,
        work: &mut dyn FnMut(&Arc<dyn Caller>) -> Option<Reply>,
    ) -> Option<Reply> {
        work(&(self as Arc<dyn Caller>))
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
