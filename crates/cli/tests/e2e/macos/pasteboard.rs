//! The pasteboard, which the test reads and writes as the person's own app.

use serde_json::json;
use testkit::Toolkit;
use testkit::macos::pasteboard::{self, Item, TEXT, item};

use crate::stage::Stage;

#[track_caller]
fn copy(items: &[Item]) {
    assert!(pasteboard::write(items), "the pasteboard took nothing");
}

#[test]
fn text_and_files_go_both_ways_and_outlive_the_host() {
    let desk = crate::desk();
    let (mut host, agent) = (desk.host(), desk.agent());
    copy(&[]);
    assert_eq!(agent.call("clipboard_read", json!({})).succeeded()["present"], false);
    copy(&[item(&[(TEXT, "é 世界".as_bytes())])]);
    assert_eq!(agent.call("clipboard_read", json!({})).succeeded()["text"], "é 世界");

    let path = desk.folder().join("a b.txt");
    std::fs::write(&path, "").unwrap();
    agent.call("clipboard_write", json!({"format": "files", "paths": [path]})).completed();
    assert!(pasteboard::read()[0]["public.file-url"].ends_with(b"/a%20b.txt"));
    let files = agent.call("clipboard_read", json!({"format": "files"})).succeeded();
    assert_eq!(files["files"][0]["path"], json!(path));

    agent.call("clipboard_write", json!({"text": "ours 🙂"})).completed();
    host.kill();
    assert_eq!(pasteboard::read()[0][TEXT], "ours 🙂".as_bytes());
}

#[test]
fn what_a_password_manager_marks_is_not_read() {
    let desk = crate::desk();
    let (_host, agent) = (desk.host(), desk.agent());
    copy(&[item(&[(TEXT, b"hunter2"), ("org.nspasteboard.ConcealedType", b"")])]);
    let reply = agent.call("clipboard_read", json!({})).failed("CLIPBOARD_UNREADABLE");
    assert!(!reply.texts.concat().contains("hunter2"));
}

#[test]
fn a_paste_brings_back_every_earlier_item_and_type() {
    let stage = Stage::new(Toolkit::AppKit);
    let large = vec![b'x'; 400_000];
    copy(&[
        item(&[(TEXT, b"theirs"), ("public.html", b"<b>theirs</b>"), ("test.large", &large)]),
        item(&[(TEXT, b"more")]),
    ]);
    let theirs = pasteboard::read();
    stage.edit("notes", "");
    let reply = stage.act("insert", json!({"text": "é 世界\r\ntwo", "route": "paste"})).completed();
    assert_eq!(stage.app.state()["notes"], "é 世界\ntwo");
    assert_eq!(reply["action"]["clipboard_cleanup"], "restored");
    assert!(pasteboard::read() == theirs, "the pasteboard holds something else");
    assert!(stage.person.cover.events().0.is_empty());
}
