//! Showing, hiding and ending apps, opening documents, and the dock.

use std::fs;

use serde_json::json;
use testkit::{Agent, Desk, Process, Toolkit, is_running, until, until_some};

use crate::sights::{app_of, find_window, target_of};
use crate::stage::Stage;
use crate::system::OTHER;

#[test]
fn an_app_is_hidden_and_brought_back_with_all_its_windows() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.app.run("second_window");
    let windows = [stage.app.window, stage.cover_new_window("Second window")];
    let session = &stage.desk.session;
    let has_focus = || session.surroundings().focus.is_some_and(|id| windows.contains(&id));
    for tool in ["unhide", "activate"] {
        stage.on_app("hide", json!({})).completed();
        assert_eq!(windows.map(|window| session.is_shown(window)), [false; 2]);
        stage.on_app(tool, json!({})).completed();
        assert_eq!(windows.map(|window| session.is_shown(window)), [true; 2]);
        assert!(has_focus());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn another_run_of_an_app_or_a_process_without_a_window_is_refused() {
    let stage = Stage::new(Toolkit::Gtk3);
    let earlier = json!({"target": {"pid": stage.app.pid, "process_start_identity_decimal": 1}});
    for tool in ["activate", "hide", "unhide", "quit"] {
        stage.agent.call(tool, earlier.clone()).refused("TARGET_STALE");
        stage.on_window(tool, json!({})).refused("INVALID_ARGUMENTS");
    }
    let running =
        stage.agent.call("wait", json!({"until": "app_running", "pid": stage.host.pid()}));
    let host = &running["match"]["apps"][0]["target"];
    stage.agent.call("quit", json!({"target": host, "force": true})).refused("APP_NOT_FOUND");
    stage.assert_nothing_happened();
}

#[test]
fn quit_lets_the_app_ask_and_force_ends_even_a_frozen_one() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let willing = stage.add(OTHER, "Willing");
    let target = app_of(&target_of(&stage.agent, &willing.target(json!({}))));
    stage.agent.call("quit", json!({"target": target})).completed().golden();
    assert!(!is_running(willing.pid));

    stage.app.run("ask_on_close");
    assert_eq!(stage.on_app("quit", json!({})).unknown()["action"]["terminated"], false);
    assert!(stage.app.events().named("answered").is_empty());
    stage.app.freeze();
    stage.on_app("quit", json!({"force": true})).completed();
    assert!(!is_running(stage.app.pid));
}

/// An app whose window shows nothing, and that writes its arguments to `~/opened`, one a line.
fn install_viewer(desk: &Desk) {
    let home = desk.folder().join("home");
    let script = home.join("viewer.py");
    let body = "import os, sys\nopen('opened', 'w').write('\\n'.join(sys.argv[1:]))\nos.execlp('xterm', 'xterm', '-name', 'Viewer', '-T', 'Viewer')";
    fs::write(&script, body).unwrap();
    let run = format!("Exec=/usr/bin/python3 {}", script.display());
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=Viewer\nStartupWMClass=Viewer\n{run} %U\nActions=new;\n\
         MimeType=x-scheme-handler/notes;\n[Desktop Action new]\nName=New Note\n{run} --new\n"
    );
    fs::create_dir_all(home.join(".local/share/applications")).unwrap();
    fs::write(home.join(".local/share/applications/viewer.desktop"), entry).unwrap();
    fs::write(
        home.join(".config/mimeapps.list"),
        "[Default Applications]\ntext/plain=viewer.desktop\n",
    )
    .unwrap();
}

fn take_opened(desk: &Desk) -> String {
    let path = desk.folder().join("home/opened");
    let text = until_some("the viewer has run", || {
        fs::read_to_string(&path).ok().filter(|it| !it.is_empty())
    });
    fs::remove_file(path).map(|()| text).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_document_comes_to_the_front_when_that_is_asked() {
    let stage = Stage::new(Toolkit::Tk);
    install_viewer(&stage.desk);
    stage.agent.call("open", json!({"item": {"url": "notes:a"}, "activate": true})).completed();
    let session = &stage.desk.session;
    let viewer = until_some("the viewer is shown", || session.window("Viewer"));
    until("it has the focus", || session.surroundings().focus == Some(viewer));
}

#[cfg(target_os = "linux")]
#[test]
fn a_document_reaches_its_app_as_one_argument_behind_the_person() {
    let stage = Stage::new(Toolkit::Tk);
    install_viewer(&stage.desk);
    let open = |item| stage.agent.call("open", json!({"item": item}));
    let (path, empty) =
        (stage.desk.folder().join("a $(touch b); 'é' %u.txt"), stage.desk.folder().join("c d.txt"));
    fs::write(&path, "text").and(fs::write(&empty, "")).unwrap();
    open(json!({"path": path})).completed().golden();
    assert_eq!(take_opened(&stage.desk), path.display().to_string());
    open(json!({"url": format!("file://{}/c%20d.txt", stage.desk.folder().display())})).completed();
    assert_eq!(take_opened(&stage.desk), empty.display().to_string());
    open(json!({"url": " notes:a;b?c=$d&e "})).completed();
    assert_eq!(take_opened(&stage.desk), "notes:a;b?c=$d&e");
    stage.person.assert_restored();

    open(json!({"url": "nothing-opens-this:a"})).refused("APP_NOT_FOUND");
    for item in [
        json!({"path": "/no/such.txt"}),
        json!({"url": "--help"}),
        json!({"url": "file:///a?b"}),
        json!({}),
    ] {
        open(item).refused("INVALID_ARGUMENTS");
    }
    assert!(!stage.desk.folder().join("home/opened").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_dock_lists_starts_and_raises_pinned_and_running_apps() {
    let desk = crate::desk();
    install_viewer(&desk);
    let (home, launcher) =
        (desk.folder().join("home"), desk.folder().join("home/.config/xfce4/panel/launcher-7"));
    fs::create_dir_all(&launcher).unwrap();
    fs::copy(
        home.join(".local/share/applications/viewer.desktop"),
        launcher.join("1700000001.desktop"),
    )
    .unwrap();
    let mut stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    let listed = stage.agent.call("dock", json!({})).succeeded().golden();
    assert_eq!(
        (&listed["items"][0]["bundle_id"], &listed["items"][0]["is_running"]),
        (&json!("viewer"), &json!(false))
    );
    stage.agent.call("dock", json!({"title": "Mail"})).refused("ITEM_NOT_FOUND");
    stage
        .agent
        .call("dock", json!({"title": "Viewer", "menu_item": "Old Note"}))
        .refused("ITEM_NOT_FOUND");

    stage.agent.call("dock", json!({"title": "viewer", "menu_item": "new note"})).completed();
    assert_eq!(take_opened(&stage.desk), "--new");
    let window = until_some("it is shown", || stage.desk.session.window("Viewer"));
    until("it has the focus", || stage.desk.session.surroundings().focus == Some(window));
    stage.person.return_to_work();
    stage.agent.call("dock", json!({"title": "Viewer"})).completed();
    assert_eq!(stage.desk.session.surroundings().focus, Some(window));
}

#[cfg(target_os = "linux")]
#[test]
fn chromium_opens_on_a_private_desktop_while_the_person_has_it_running() {
    assert_opens_privately("chromium");
}

#[cfg(target_os = "linux")]
#[test]
fn firefox_opens_on_a_private_desktop_while_the_person_has_it_running() {
    assert_opens_privately("firefox");
}

fn assert_opens_privately(browser: &str) {
    let desk = crate::desk();
    let page = |title: &str| {
        let path = desk.folder().join(format!("{title}.html"));
        fs::write(&path, format!("<title>{title}</title>")).map(|()| path).unwrap()
    };
    let mut start = desk.python("browser.py");
    let entry = desk.folder().join("browser.desktop");
    let script = start.get_args().next().unwrap().display().to_string();
    fs::write(
        &entry,
        format!("[Desktop Entry]\nType=Application\nExec=/usr/bin/python3 '{script}' {browser} %U"),
    )
    .unwrap();
    let _theirs = Process::start(start.arg(browser).arg(page("Theirs")), browser);
    until("their page is shown", || desk.session.window("Theirs").is_some());

    let agent = Agent::start(&mut desk.product(&["mcp", "--json", "--headless"]));
    agent
        .call("open", json!({"item": {"path": page("Private")}, "application": {"path": entry}}))
        .completed();
    find_window(&agent, "Private");
    assert_eq!(desk.session.window("Private"), None);
}
