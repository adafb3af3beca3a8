//! Limits about the person: when they count as busy, and how long their keys and focus may be held.

use std::time::Duration;

/// How long the person must have left the keyboard alone for that to count as a pause.
pub const KEYBOARD_IDLE_TIME: Duration = Duration::from_millis(700);

/// How long after the person's last key a menu is not opened, since they are likely to go on soon.
/// Before it, most of a pause between two sentences is still to come. After it, they have stopped.
pub const LATE_IN_A_PAUSE: std::ops::Range<Duration> =
    Duration::from_secs(1)..Duration::from_secs(3);

/// How long the person must have left the pointer alone for that to count as a pause.
pub const POINTER_IDLE_TIME: Duration = Duration::from_millis(300);

/// How long an action waits for a pause in the person's input.
pub const PAUSE_WAIT: Duration = Duration::from_secs(5);

/// How long the person's keys may be delayed so that an action under way can finish.
pub const KEY_DELAY_LIMIT: Duration = Duration::from_millis(600);

/// How long after a key the person counts as typing, so that their keys are kept out of a menu that
/// an action may open.
pub const RECENT_TYPING_TIME: Duration = Duration::from_secs(10);

/// How long the person's keys are delayed in case a menu opens. They stay delayed if one has.
pub const MENU_KEY_DELAY_LIMIT: Duration = Duration::from_millis(400);

/// How long a key of the person's has to come up before their keys are delayed. One that is still
/// down would repeat.
pub const KEY_RELEASE_WAIT: Duration = Duration::from_millis(200);

/// How long after an action a window that comes forward is blamed on it.
pub const FOCUS_GUARD_AFTER_ACTION: Duration = Duration::from_secs(5);

/// How long after a launch a window that comes forward is blamed on it.
pub const FOCUS_GUARD_AFTER_LAUNCH: Duration = Duration::from_secs(60);

/// How long after a click or Alt+Tab a window that comes forward counts as the person's choice.
pub const FOCUS_CHOICE_TIME: Duration = Duration::from_millis(700);

/// How long input that may or may not have been a choice can explain a window that comes forward.
pub const POSSIBLE_FOCUS_CHOICE_TIME: Duration = Duration::from_millis(1500);

/// How long giving the person's focus back may take at the end of a foreground action.
pub const BORROWED_FOCUS_RETURN_LIMIT: Duration = Duration::from_secs(2);

/// How long giving the person's focus back may take after an app has taken it.
pub const STOLEN_FOCUS_RETURN_LIMIT: Duration = Duration::from_millis(1500);

/// How long the keyboard must have been left alone before a dialog of ours opens and takes the
/// focus.
pub const IDLE_TIME_BEFORE_DIALOG: Duration = Duration::from_secs(1);

/// How long the person has to confirm one action in a dialog. It leaves the rest of
/// [`DEFAULT_CALL_DEADLINE`](super::DEFAULT_CALL_DEADLINE) for the input.
pub const DIALOG_CONFIRMATION_LIMIT: Duration = Duration::from_secs(40);

/// How long after an unanswered consent dialog the person is asked again. An agent that keeps
/// calling must not bring back at once a dialog that the person put off.
pub const CONSENT_RETRY_TIME: Duration = Duration::from_secs(60);

/// How long the person has to confirm a command on a terminal. It is limited because agents wait
/// while the question is open.
pub const TERMINAL_CONFIRMATION_LIMIT: Duration = Duration::from_secs(120);

/// How long a terminal must have passed on nothing to count as having no more typed-ahead input.
pub const TYPE_AHEAD_QUIET_TIME: Duration = Duration::from_millis(150);

/// How long typed-ahead input is discarded before a question on a terminal.
pub const TYPE_AHEAD_DISCARD_LIMIT: Duration = Duration::from_secs(10);
