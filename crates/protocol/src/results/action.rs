//! What every action reports: its outcome, the proof or the error behind that, and its side effects.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::{AppTarget, Availability, CreatedWindows};
use crate::{Code, Error, Role};

/// What is known of an action's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The input reached that exact window, and there is evidence for it.
    Completed,
    /// Nothing was sent.
    Refused,
    /// It may have landed.
    Unknown,
}

/// The proof behind `completed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Evidence {
    ReadBack,
    AppAcknowledged,
    Expectation,
    ObservedEffect,
}

/// An outcome with what it cannot be without.
#[derive(Clone, Debug)]
enum Verdict {
    Completed(Evidence),
    Refused(Error),
    Unknown(Error),
    /// Unknown for good: a part of it is known not to have happened, whatever else shows.
    CutShort(Error),
}

/// One action's verdict and side effects.
#[derive(Clone, Debug)]
pub struct Action {
    verdict: Verdict,
    was_needless: bool,
    pub details: ActionDetails,
}

impl Action {
    pub fn completed(evidence: Evidence) -> Self {
        Self::of(Verdict::Completed(evidence))
    }

    pub fn refused(error: Error) -> Self {
        Self::of(Verdict::Refused(error))
    }

    pub fn unknown(error: Error) -> Self {
        Self::of(Verdict::Unknown(error))
    }

    /// An action that was sent, and is `unknown` until some proof completes it.
    pub fn unverified(error: Error) -> Self {
        Self::unknown(without_retry(error))
    }

    /// An action whose target is as wanted without any input.
    pub fn already_so() -> Self {
        Self { was_needless: true, ..Self::completed(Evidence::ReadBack) }
    }

    /// False only if it is certain that no input left.
    pub fn may_have_sent(&self) -> bool {
        match self.verdict {
            Verdict::Completed(_) => !self.was_needless,
            Verdict::Refused(_) => false,
            Verdict::Unknown(_) | Verdict::CutShort(_) => true,
        }
    }

    fn of(verdict: Verdict) -> Self {
        Self { verdict, was_needless: false, details: ActionDetails::default() }
    }

    pub fn outcome(&self) -> Outcome {
        match self.verdict {
            Verdict::Completed(_) => Outcome::Completed,
            Verdict::Refused(_) => Outcome::Refused,
            Verdict::Unknown(_) | Verdict::CutShort(_) => Outcome::Unknown,
        }
    }

    pub fn evidence(&self) -> Option<Evidence> {
        if let Verdict::Completed(evidence) = self.verdict { Some(evidence) } else { None }
    }

    pub fn error(&self) -> Option<&Error> {
        match &self.verdict {
            Verdict::Completed(_) => None,
            Verdict::Refused(error) | Verdict::Unknown(error) | Verdict::CutShort(error) => {
                Some(error)
            }
        }
    }

    /// Makes it `completed`, unless it was cut short.
    pub fn complete(&mut self, evidence: Evidence) {
        if !matches!(self.verdict, Verdict::CutShort(_)) {
            self.verdict = Verdict::Completed(evidence);
        }
    }

    /// Makes it `unknown`, until some proof completes it.
    pub fn mark_unknown(&mut self, error: Error) {
        self.verdict = match self.verdict {
            Verdict::CutShort(_) => Verdict::CutShort(without_retry(error)),
            _ => Verdict::Unknown(without_retry(error)),
        };
    }

    /// Makes it `unknown` for good, since a part of it is known not to have happened.
    pub fn cut_short(&mut self, error: Error) {
        self.verdict = Verdict::CutShort(without_retry(error));
    }
}

/// Replaces a hint that may invite another try, which is not safe once input may have landed.
fn without_retry(error: Error) -> Error {
    const WARNING: &str = "Do not repeat";
    let has_own_advice = matches!(error.code, Code::MenuItemNotFound | Code::LaunchFailed);
    if error.hint.starts_with(WARNING) || has_own_advice {
        return error;
    }
    error.with_hint(format!("{WARNING} it before you have looked with desktop_inspect."))
}

/// What became of an action. A tool may add fields of its own.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct ActionFields<'a> {
    /// Whether the input reached the window.
    outcome: Outcome,
    /// The proof behind `completed`, and `none` with any other outcome.
    evidence: EvidenceField,
    /// Why it is not `completed`.
    error: Option<&'a Error>,
    /// Given with `unknown`.
    retry_safety: Option<RetrySafety>,
    /// The outcome before `expect` confirmed it.
    native_outcome: Option<Outcome>,
    #[serde(flatten)]
    details: &'a ActionDetails,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum EvidenceField {
    None,
    #[serde(untagged)]
    Given(Evidence),
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum RetrySafety {
    Unsafe,
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (outcome, evidence) = (self.outcome(), self.evidence());
        let fields = ActionFields {
            outcome,
            evidence: evidence.map_or(EvidenceField::None, EvidenceField::Given),
            error: self.error(),
            retry_safety: (outcome == Outcome::Unknown).then_some(RetrySafety::Unsafe),
            native_outcome: (evidence == Some(Evidence::Expectation)).then_some(Outcome::Unknown),
            details: &super::brief::details(&self.details, evidence),
        };
        fields.serialize(serializer)
    }
}

impl JsonSchema for Action {
    fn schema_name() -> Cow<'static, str> {
        "Action".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        ActionFields::json_schema(generator)
    }
}

/// The facts that several kinds of action report.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ActionDetails {
    /// For a click, the control under it.
    pub pressed: Option<Pressed>,
    /// The menu that the action opened and closed again.
    pub context_menu: Option<ContextMenu>,
    /// For a scroll, whether anything moved. Absent if that could not be told.
    pub content_moved: Option<bool>,
    /// For keys and inserted text, whether they went to a control that the host could see.
    pub receiver: Option<Receiver>,
    /// For text, the start of what the field holds afterwards.
    pub read_back: Option<String>,
    /// For keys, how many were asked for.
    pub keys_requested: Option<usize>,
    /// For keys, how many may have been sent.
    pub keys_sent: Option<usize>,
    /// For events in the background on macOS, whether the window became the one that its app sends
    /// keys to.
    pub key_window: Option<KeyWindowState>,
    /// For keys on macOS, no control had the focus, so the window's main list was given it.
    pub list_focused: Option<bool>,
    /// With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on.
    pub secure_input_holder: Option<SecureInputHolder>,
    /// What became of the person's focus, if the action borrowed it or an app took it.
    pub focus_restoration: Option<Restoration>,
    /// What became of the person's pointer, if the action borrowed it.
    pub cursor_restoration: Option<Restoration>,
    /// The app that was launched, or that opened the item.
    pub application: Option<LaunchedApp>,
    /// The windows that the app opened meanwhile.
    pub created_windows: Option<CreatedWindows>,
    /// Given if the window is no longer shown afterwards.
    pub target_availability: Option<Availability>,
    /// Why no fresh observation follows.
    pub observation_error: Option<Error>,
    /// Anything else that the agent should know.
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Receiver {
    ObservedControl,
    WindowFocus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum KeyWindowState {
    AlreadyKey,
    MadeKey,
    NotKey,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct SecureInputHolder {
    pub pid: u32,
    pub name: String,
    pub bundle_id: Option<String>,
    pub window_id: Option<u64>,
    pub window_title: Option<String>,
}

/// What became of the person's focus or pointer after it was borrowed or taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restoration {
    /// It is back where it was.
    Restored,
    /// There was nothing to give back.
    NotNeeded,
    /// It was left where it is now, as when the person had moved on.
    PreservedNewerState,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Pressed {
    pub role: Role,
    pub label: String,
}

/// A menu as it was while it was open.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContextMenu {
    /// Its entries, without those of submenus.
    pub items: Vec<MenuItem>,
    /// How many entries are left out.
    pub omitted: Option<usize>,
}

/// An entry of an open menu.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MenuItem {
    /// What `menu_path` takes.
    pub title: String,
    /// Only ever false.
    pub enabled: Option<bool>,
    /// For an entry with a check mark.
    pub checked: Option<bool>,
    /// It opens another menu.
    pub submenu: Option<bool>,
}

/// An app that `launch` or `open` started or reached.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LaunchedApp {
    /// Its name as the person sees it.
    pub name: String,
    /// Its bundle identifier, or on Linux the id of its desktop entry.
    pub bundle_id: Option<String>,
    /// The program, bundle or desktop entry that was started.
    pub path: String,
    /// Names it to other tools.
    pub target: AppTarget,
}

/// How a launched app has ended.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AppExit {
    /// The app's name.
    pub name: String,
    /// The exit status of the launched program, if it is known.
    pub status: Option<i32>,
    /// The number of the signal that ended the launched program.
    pub signal: Option<i32>,
    /// The same in words.
    pub message: String,
    /// The last lines that it printed, unless it ended well.
    pub output: Option<String>,
}

impl AppExit {
    pub fn is_failure(&self) -> bool {
        self.signal.is_some() || self.status.is_some_and(|status| status != 0)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_completes_an_action_that_was_cut_short() {
        let mut action = Action::completed(Evidence::AppAcknowledged);
        action.cut_short(Code::KeySequenceStopped.into());
        action.mark_unknown(Code::Timeout.into());
        action.complete(Evidence::Expectation);
        let written = json!(action);
        let verdict = ["outcome", "evidence", "retry_safety"].map(|name| written[name].clone());
        assert_eq!(verdict, ["unknown", "none", "unsafe"]);
    }

    #[test]
    fn an_expectation_names_the_outcome_that_it_replaced() {
        let mut action = Action::unknown(Code::Timeout.into());
        action.complete(Evidence::Expectation);
        let wanted =
            json!({"outcome": "completed", "evidence": "expectation", "native_outcome": "unknown"});
        assert_eq!(json!(action), wanted);
    }
}
