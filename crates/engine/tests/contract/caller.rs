//! The host's side of a call.

use std::collections::HashMap;
use std::sync::Arc;

use desktop_tools_engine::{Caller, CurrentRules, Rule, Rules, Scope};
use parking_lot::Mutex;
use platform::{Code, Error, Mode, Result, StopToken};
use protocol::{Reply, Tool};
use serde_json::Value;

/// The person's rules, by the pid of the app. Whatever has none is allowed.
#[derive(Clone, Default)]
pub struct RulesByPid(Arc<Mutex<HashMap<u32, Rule>>>);

impl RulesByPid {
    pub fn set(&self, pid: u32, rule: Rule) {
        self.0.lock().insert(pid, rule);
    }
}

impl Rules for RulesByPid {
    fn rule(&self, scope: &Scope) -> Rule {
        let (Scope::App(app) | Scope::Helper(app)) = scope else { return Rule::Allow };
        self.0.lock().get(&app.process.pid).copied().unwrap_or(Rule::Allow)
    }

    fn refusal(&self, _: &Scope) -> Error {
        Code::AppNotAllowed.into()
    }

    fn how_to_lift_all(&self) -> String {
        String::new()
    }
}

/// An agent that may do anything that its rules allow.
pub struct Approved(pub &'static str, pub RulesByPid);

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

    fn rules(&self) -> CurrentRules {
        Ok((!self.1.0.lock().is_empty()).then(|| Box::new(self.1.clone()) as _))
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
