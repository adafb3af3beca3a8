//! Tests of what the diagnostic log records.

use protocol::{Code, Reply, Tool};
use serde_json::json;

use super::*;

/// The lines that `work` logs on this thread at that level.
fn logged(level: Level, work: impl FnOnce()) -> Vec<String> {
    let state = tempfile::tempdir().unwrap();
    let layer = LogLayer::new(path(state.path()), level);
    tracing::subscriber::with_default(Registry::default().with(layer), work);
    read(state.path()).unwrap()
}

#[test]
fn the_level_is_read_in_any_case_and_spacing() {
    let levels = ["", " Info", "DEBUG\n", "\ttra ce", "off", "5"].map(level::parse);
    let [info, debug, trace] = [Level::INFO, Level::DEBUG, Level::TRACE].map(Some);
    assert_eq!(levels, [info, info, debug, trace, None, None]);
}

#[test]
fn only_our_own_events_of_the_level_are_logged_each_on_one_short_line() {
    let work = || {
        tracing::error!(target: "zbus::connection", "a message's body");
        tracing::info!("two\nlines\u{1b} {}", "x".repeat(5000));
        tracing::debug!(route = "keys", "detail");
    };
    let lines = logged(Level::INFO, work);
    assert!(lines.len() == 1 && lines[0].contains(r"two\nlines\u{1b} x"), "{lines:?}");
    assert_eq!(lines[0].len(), 1000);
    let lines = logged(Level::TRACE, work);
    assert!(lines.len() == 2 && lines[1].ends_with("detail route=keys"), "{lines:?}");
}

/// This is the one test that installs the log, since a process can do that only once.
#[test]
fn a_calls_phases_and_the_panics_of_any_thread_are_logged() {
    let state = tempfile::tempdir().unwrap();
    install(state.path());
    // Other tests may have reached these events at the moment of the installation.
    tracing::callsite::rebuild_interest_cache();

    let arguments = json!({"text": "swordfish", "foreground": true, "hunter2": 1});
    let trace = CallTrace::start(Tool::find("type").unwrap(), &arguments, "pi");
    trace.in_scope(|| {
        let _phase = tracing::info_span!("send").entered();
        tracing::trace!(toolkit = "Gtk3", route = "keys", "chose a route");
        tracing::info!("typed swordfish");
    });
    let reply = Reply::unknown(Error::new(Code::TypingUnverified, "It reads \"swordf\"."));
    trace.finish(&reply, "unknown", Some("Editor"));
    let thread = std::thread::Builder::new().name("events".into());
    let place = format!("{}:{}:", file!(), line!() + 1);
    thread.spawn(|| panic!("no use for {:?}", "swordfish")).unwrap().join().unwrap_err();

    let details = trace.details(Some(&reply));
    assert_eq!([details.toolkit, details.route], [Some("Gtk3".into()), Some("keys".into())]);
    let lines = read(state.path()).unwrap();
    let log = lines.join("\n");
    assert!(!log.contains("swordf") && !log.contains("hunter2"), "{log}");
    let of_call = |words: [&str; 2]| {
        let mut own = lines.iter().filter(|line| call_id_of(line) == Some(trace.id()));
        own.any(|line| words.iter().all(|word| line.contains(word)))
    };
    assert!(of_call(["] type ", "started agent=pi arguments=text,foreground:true"]), "{log}");
    assert!(of_call(["] type/send ", "done ms="]), "{log}");
    assert!(of_call(["finished outcome=unknown code=TYPING_UNVERIFIED ms=", "Editor"]), "{log}");
    let panic = format!("panicked: no use for … place={place}");
    let line = lines.iter().find(|line| line.contains(&panic)).expect(&log);
    assert!(is_warning(line) && line.ends_with("thread=events"), "{line}");
}
