//! The one error shape, and every code with its meaning and usual remedy.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($name:ident: $meaning:literal, $hint:literal;)*) => {
        /// One cause of failure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        pub enum Code {
            $(#[doc = $meaning] $name,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),*];

            pub fn meaning(self) -> &'static str {
                match self { $(Code::$name => $meaning,)* }
            }

            fn hint(self) -> &'static str {
                match self { $(Code::$name => $hint,)* }
            }
        }
    };
}

codes! {
    InvalidArguments: "An argument is missing, unknown, of the wrong type or past its limit.",
        "Correct the argument and call again.";
    UnknownTool: "No tool has that name.", "List the tools and use one of their names.";
    Unsupported: "This desktop or app offers no way to do that.", "Use another tool or other arguments.";
    Cancelled: "The caller cancelled the call or went away.", "Call desktop_inspect to see the window as it is now.";
    Timeout: "The call reached its deadline.", "Call desktop_inspect to see the window as it is now.";

    SnapshotUnknown: "The snapshot expired, is another agent's, or came from a host that has since stopped.",
        "Call desktop_inspect and use its snapshot_id.";
    SnapshotSpent: "Input went to this window after the snapshot was taken.",
        "Check the fresh observation, then act on its snapshot_id.";
    SnapshotStale: "The window moved, was resized or closed, or its app restarted.",
        "Act on the fresh observation, or call desktop_windows if there is none.";
    ElementNotFound: "The snapshot has no such element, or the control is gone or hidden.",
        "Pick an element from the fresh observation. Without one, call desktop_inspect.";
    ElementAmbiguous: "Several controls fit that name.",
        "Pass one of their ids as `element`, or add a role, `within` or `nth`.";
    ElementChanged: "The control has another role, label or place than the snapshot showed.",
        "Check the fresh observation, then act on its snapshot_id.";
    ContextChanged: "The target's row, its dialog's question, or the window's title or selected tab is not what the agent last saw.",
        "Decide anew from the fresh observation. Without one, call desktop_inspect or desktop_dialog first.";
    ElementDisabled: "The control is disabled.", "Do what enables it first; desktop_wait can watch for the change.";
    ElementOffScreen: "The control is scrolled out of view, and this input needs a place on screen.",
        "Call desktop_element_action with `AXScrollToVisible`, or desktop_scroll over a visible control near it.";
    PixelsChanged: "The window no longer looks the same around the point.",
        "Check the fresh picture and aim again; for video or games pass `animated: true`.";
    FocusChanged: "Another control has the keyboard focus now.",
        "Check the fresh observation; desktop_click the control that should get the keys.";
    BlockedByDialog: "A modal dialog is in the way.", "Read it with desktop_dialog, and answer it first.";
    PointOutsideWindow: "The point is not within the window's picture, or not on a screen.",
        "Aim inside the picture that desktop_inspect returned.";
    TargetOccluded: "Something else would receive input at that place.",
        "Find what covers it in the fresh observation or with desktop_screen, and close or move that.";
    ValueNotSettable: "The control holds no text that can be edited.",
        "Pick a field that is not `readonly`, or desktop_click this control and then desktop_insert.";
    SecureFieldRequiresFill: "Text or character keys were aimed at a password field.",
        "Call desktop_fill_password, or ask the person to enter it.";
    TextNotFound: "The text is not in the control, or is there more than once.",
        "Call desktop_read for the exact text, and add `prefix` or `suffix` to single it out.";
    NoTable: "There is no table or list there.", "Give a table's element, or call desktop_read without `table`.";
    CellNotEditable: "The cell cannot be edited.", "Use the app's own command, such as Rename in the cell's menu.";
    CellNotInSnapshot: "The table has no such row or column.", "Call desktop_read with `table` for its rows and columns.";
    FillRefused: "The person did not agree, or no single stored password fits.",
        "Ask the person to enter the password.";
    ExpectationAlreadyMet: "The `expect` condition held before the input, so it could prove nothing.",
        "Expect something that only the action will bring about, or leave `expect` out.";

    AppNotFound: "No such app is running or installed.", "Call desktop_apps to see what is running.";
    AppNotResponding: "The app does not answer.", "Give it time, then look again. If it stays frozen, tell the person.";
    WindowNotFound: "The app has no such window.", "Call desktop_windows for the current ids.";
    WindowUnavailable: "The window is minimised, on another workspace or otherwise not shown.",
        "Call desktop_windows to see why; it must be shown first.";
    TargetStale: "The app has restarted, or the window has moved or changed, since the target was listed.",
        "Name the window with `on`, in place of `target`.";
    TargetAmbiguous: "Several windows or items fit.", "Pass one window's id as `on`; desktop_windows lists them.";
    DialogNotFound: "No dialog is open there.", "If one is due, call desktop_wait with `dialog_appears`. One inside the window shows in desktop_inspect.";
    ItemNotFound: "No workspace, status item, launcher, notification, layout or button of that name is there.",
        "List them again, and take the name from the list.";
    DisplayNotFound: "No display has that index.", "Call desktop_screen without `display` to list them.";
    NoAccessibilityTree: "The window describes no controls.", "Aim at points in its picture, and use keys. A look with `ocr: true` reads its text.";
    ReadIncomplete: "Part of the window could not be read, so an absence cannot be proven.",
        "Narrow the call with `scope`.";
    NoPicture: "The window's own pixels cannot be had, or the snapshot was taken without them.",
        "Aim at an element, or use keys.";
    OcrUnavailable: "Text recognition is not installed, or failed.", "Install the package tesseract-ocr.";
    FileExists: "`save_path` exists and may not be replaced.", "Choose another path, or pass `overwrite: true`.";
    SaveFailed: "The picture could not be written.", "Give a `save_path` in a folder that exists and is writable.";

    ClipboardReserved: "An app has yet to take an earlier paste from the clipboard.",
        "Wait for that app, or ask the person to run `desktop-tools release-clipboard`.";
    ClipboardUnreadable: "The clipboard's owner does not hand it out, or it is secret, damaged or too large.",
        "Ask the person for the contents. To paste over them, pass `clipboard: \"replace\"`.";
    PasteUnverifiableReceiver: "On macOS or Wayland, no field has the focus that could show the paste, so the clipboard could not be given back.",
        "Pass `expect` with what the paste brings about or `clipboard: \"replace\"`, or desktop_click a field first.";
    PasteNameExists: "On macOS, the Finder's folder already holds a file with one of those names.",
        "Rename or remove that file, or paste into another folder.";
    ClipboardWriteFailed: "The clipboard could not be set.", "Run `desktop-tools doctor`.";
    LaneBusy: "An earlier action on this app has not settled.", "Give the app time, then look at its window before you call again.";
    SeatBusy: "An open menu or a drag in another app holds the pointer or keyboard.",
        "Call again once it has ended; the snapshot is still good.";
    ForegroundRequired: "This app takes no such input in the background.",
        "Call again with `foreground: true`, which briefly uses the person's pointer and focus.";
    PersonActive: "The person did not pause within 5 s, or began to type or point during the action.",
        "Call again later. If the outcome is `unknown`, call desktop_inspect first.";
    FocusDenied: "The desktop did not bring the window forward for foreground input.",
        "Ask the person to switch to the window, then call desktop_inspect.";

    DesktopActionUnverified: "Input was sent, and the app gave no receipt that can be trusted.",
        "Do not repeat it. Check the fresh observation; `expect` can confirm such actions.";
    TypingUnverified: "Text was sent, and the field does not read back as that text.",
        "Do not repeat it. Check the field in the fresh observation.";
    InsertionUnverified: "Text was sent, and it did not read back at the caret.",
        "Do not repeat it. Check the field in the fresh observation.";
    ToggleUnchanged: "The control was clicked, and is still in the same state.",
        "Do not repeat it. Check the control in the fresh observation.";
    CellUnverified: "Input was sent, and the cell or its row reads otherwise.",
        "Do not repeat it. Check `cell` and the fresh observation.";
    FillUnverified: "The password was sent, and the field does not hold as many characters.",
        "Do not repeat it. Ask the person to check the field.";
    ConditionNotMet: "A step's `wait` or `expect` did not come true in time.",
        "Check the observation. If the step was an action, do not repeat it.";
    StepsStopped: "A run stopped before its end, after some of its input may have been sent.",
        "Do not repeat the steps that ran. Check the observation, and go on from `stopped_at`.";
    KeySequenceStopped: "Only the first `keys_sent` keys went out.", "Do not repeat them. Call desktop_inspect.";
    MenuItemNotFound: "The menu does not have one enabled item of that title.",
        "Take the titles from desktop_menus, or from a desktop_click without `menu_path`.";
    LaunchFailed: "The program could not be started, or ended at once with an error.",
        "Check the path or id; desktop_apps shows what is running.";

    CallerNotApproved: "The person has not approved this agent.",
        "Ask the person to approve it, then call again.";
    ObserveOnly: "The person lets this agent look, and not act.",
        "Tell the person what you would do. They can allow more in the tray or with `desktop-tools agents`.";
    AppNotAllowed: "The person's rules keep this app, or this use of it, from the agent.",
        "Tell the person what you need. They can allow it in the tray, or with `desktop-tools agents allow AGENT --app APP`.";
    Paused: "The person has paused all input.",
        "Stop, and tell the person. Only they can resume; looking still works.";
    SelfTargetRefused: "The input could reach Desktop Tools' own prompt, tray item or question.",
        "Leave that to the person.";
    SystemUiRefused: "The window asks for the person's password or passphrase, or grants permissions.",
        "Ask the person to answer it; desktop_wait can watch for it to close.";
    ScreenLocked: "The screen is locked.", "Call again once the person has unlocked it.";
    PermissionDenied: "macOS, GNOME or KDE has not granted the host a permission that this needs.",
        "Ask the person to grant it; `desktop-tools doctor` says which and where.";
    SecureInputActive: "An app has turned on secure keyboard entry, which keeps typed text from every app.",
        "Ask the person to end it in the app that `secure_input_holder` names, or set a field with desktop_type.";
    AgentNotFound: "No known agent has that name, or several have.",
        "Run `desktop-tools agents`, and give a name or a key from its list.";
    NotConfirmed: "The command needs the person's confirmation on a terminal, and did not get it.",
        "The person can run it in a terminal of their own, or use the tray.";

    NoDisplay: "The host has no desktop to connect to, or lost it.",
        "Start `desktop-tools host` inside the desktop session, or use `desktop-tools headless`.";
    DesktopRequestFailed: "The display server or accessibility service rejected a request.",
        "Look once more. If it fails again, ask the person to run `desktop-tools doctor`.";
    StateUnavailable: "A folder or file that the host keeps its state in cannot be used.",
        "Run `desktop-tools doctor`.";
    HostNotRunning: "No host answers on the socket.", "Run `desktop-tools host` inside the desktop session.";
    HostNotServing: "The host is stopping, or the connection to it broke.", "Run `desktop-tools status`.";
    HostAlreadyRunning: "Another host owns the socket.",
        "Use that one, or run `desktop-tools stop` first.";
    HostBusy: "The host has as many connections, or this connection as many calls, as it allows.",
        "Call again when others have ended.";
    HostFault: "The call ran into a bug in the host, which goes on serving.",
        "Report the message to the person. After an action, look at the window before you go on.";
    DesktopNotRunning: "No private desktop of that name is running.",
        "Start it with `desktop-tools headless start NAME`; `desktop-tools headless list` shows those that run.";
    HeadlessFailed: "A part of the private desktop is not installed, or did not start.",
        "Run `desktop-tools doctor`.";
    ResultTooLarge: "The result is over 16 MiB.",
        "Ask for less: a smaller `image_size`, or a `query`.";
    HostUntrusted: "The socket is served by another user or another program.",
        "Check the owner of the state folder.";
    ClientNotAdmitted: "The host does not admit this program as its client.",
        "Run the client program that the host names: for an app that embeds it, the one that the app ships.";
    ClientOutdated: "The client speaks an older protocol than the host.",
        "Register the host's own program as the MCP server, and restart the agent.";
    ProtocolMismatch: "The client and the host speak different protocols.",
        "Run `desktop-tools stop`, so that the next call starts a matching host.";
    MalformedRequest: "The request is not well-formed JSON of the expected shape, or is nested too deeply.",
        "Correct the request and send it again.";
    RequestTooLarge: "The request is over 16 MiB.", "Send less at once.";
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What went wrong, and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Fault")]
pub struct Error {
    /// The cause, which a program can rely on.
    pub code: Code,
    /// The cause in words.
    pub message: String,
    /// What to do next.
    pub hint: String,
}

impl Error {
    /// An error with the code's usual hint.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: code.hint().to_owned() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArguments, message)
    }

    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }
}

impl From<Code> for Error {
    fn from(code: Code) -> Self {
        Self::new(code, code.meaning())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} {}", self.code, self.message, self.hint)
    }
}

impl std::error::Error for Error {}
