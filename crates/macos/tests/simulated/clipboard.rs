//! The pasteboard, which does not tell who reads it.

use desktop_tools_macos::permissions::ClipboardPolicy;
use desktop_tools_macos::system::{PasteItem, PasteboardId};
use serde_json::{Value, json};

use crate::desk::*;

fn copy(desk: &Desk, kinds: &[&str]) -> Vec<PasteItem> {
    let items =
        vec![kinds.iter().map(|kind| ((*kind).to_owned(), Some(b"theirs".to_vec()))).collect()];
    let mut world = desk.world();
    world.pasteboards.insert(PasteboardId::General, items.clone());
    world.change_count += 1;
    items
}

fn paste(desk: &Desk) -> Value {
    desk.act("insert", "", json!({ "text": "ours", "route": "paste" }))
}

#[track_caller]
fn assert_only_board(desk: &Desk, items: Vec<PasteItem>) {
    assert_eq!(desk.world().pasteboards, [(PasteboardId::General, items)].into());
}

#[test]
fn a_paste_that_the_field_shows_gives_every_format_back() {
    let desk = Desk::new();
    let theirs = copy(&desk, &["public.utf8-plain-text", "public.rtf"]);
    let reply = paste(&desk);
    assert_outcome(&reply, "completed read_back");
    assert_eq!(
        (desk.value_of("Name").text_or_empty(), &reply["action"]["clipboard_cleanup"]),
        ("ours".into(), &json!("restored"))
    );
    assert_only_board(&desk, theirs);
}

#[test]
fn an_unseen_paste_holds_the_clipboard_for_another_host_until_the_field_changes() {
    let desk = Desk::new();
    let theirs = copy(&desk, &["public.rtf"]);
    desk.world().app(LEDGER).ignores_events = true;
    let reply = paste(&desk);
    assert_outcome(&reply, "unknown INSERTION_UNVERIFIED");
    assert_eq!(reply["action"]["clipboard_ownership"], "reserved");
    let desk = desk.with_another_host();
    assert_outcome(
        &desk.call("clipboard_write", json!({ "text": "next" })),
        "refused CLIPBOARD_RESERVED",
    );
    let name = desk.world().named("Name");
    desk.world().edit(name, "ours");
    desk.world().app(LEDGER).ignores_events = false;
    assert_outcome(&paste(&desk), "completed read_back");
    assert_only_board(&desk, theirs);
}

#[test]
fn a_paste_that_no_field_can_show_needs_an_expectation() {
    let desk = Desk::new();
    let (theirs, window) = (copy(&desk, &["public.rtf"]), desk.window);
    desk.focus("Canvas");
    assert_outcome(&paste(&desk), "refused PASTE_UNVERIFIABLE_RECEIVER");
    desk.world().on(window, "key v", move |world| {
        world.add(window, "AXStaticText", "Pasted", [400, 300, 80, 20]);
        Ok(())
    });
    let expecting = |text: &str| {
        let expect = json!({ "until": "text_contains", "text": text, "timeout_ms": 100 });
        desk.act("insert", "", json!({ "text": "ours", "route": "paste", "expect": expect }))
    };
    assert_outcome(&expecting("Pasted"), "completed expectation");
    assert_only_board(&desk, theirs);

    assert_outcome(&expecting("Never"), "unknown INSERTION_UNVERIFIED");
    assert_outcome(
        &desk.call("clipboard_write", json!({ "text": "next" })),
        "refused CLIPBOARD_RESERVED",
    );
    assert_eq!(desk.call("clipboard_read", json!({}))["text"], "ours");
    copy(&desk, &["public.rtf"]);
    assert_outcome(&desk.call("clipboard_write", json!({ "text": "next" })), "completed read_back");
    assert_eq!(desk.world().pasteboards.len(), 1);
}

#[test]
fn what_may_not_be_read_or_cannot_come_back_is_left_alone() {
    let desk = Desk::new();
    copy(&desk, &["public.utf8-plain-text", "org.nspasteboard.ConcealedType"]);
    assert_eq!(desk.call("clipboard_read", json!({}))["error"]["code"], "CLIPBOARD_UNREADABLE");
    let promise = copy(&desk, &["com.apple.pasteboard.promised-file-url"]);
    assert_outcome(&paste(&desk), "refused CLIPBOARD_UNREADABLE");
    assert_only_board(&desk, promise);
    let text = copy(&desk, &["public.utf8-plain-text"]);
    desk.world().policy = Some(ClipboardPolicy::Ask);
    assert_outcome(&paste(&desk), "refused CLIPBOARD_UNREADABLE");
    assert_only_board(&desk, text);
}

#[test]
fn files_are_one_item_each() {
    let (desk, folder) = (Desk::new(), tempfile::tempdir().unwrap());
    let paths = [folder.path(), folder.path().parent().unwrap()];
    assert_outcome(
        &desk.call("clipboard_write", json!({ "format": "files", "paths": paths })),
        "completed read_back",
    );
    assert_eq!(desk.world().pasteboards[&PasteboardId::General].len(), 2);
    assert_eq!(
        desk.call("clipboard_read", json!({ "format": "files" }))["files"][1]["path"],
        json!(paths[1])
    );
    assert_eq!(desk.call("clipboard_read", json!({ "format": "image" }))["present"], false);
}

#[test]
fn a_terminal_proves_a_paste_by_showing_its_text() {
    let desk = Desk::new();
    let theirs = copy(&desk, &["public.rtf"]);
    desk.world().app(LEDGER).attrs.bundle_id = Some("com.apple.Terminal".into());
    desk.world().add(desk.window, "AXTextArea", "Shell", [120, 300, 400, 200]);
    desk.focus("Shell");
    assert_outcome(&paste(&desk), "completed read_back");
    assert_only_board(&desk, theirs);
}

#[test]
fn a_paste_that_nothing_can_show_goes_ahead_if_the_clipboard_may_stay_replaced() {
    let desk = Desk::new();
    copy(&desk, &["public.rtf"]);
    desk.focus("Canvas");
    let reply =
        desk.act("insert", "", json!({ "text": "ours", "route": "paste", "clipboard": "replace" }));
    assert_outcome(&reply, "unknown INSERTION_UNVERIFIED");
    assert_eq!(
        [&reply["action"]["clipboard_cleanup"], &reply["action"]["consumption"]],
        ["left_replaced", "unverified"]
    );
    desk.assert_log(&["key v"]);
    assert_outcome(&desk.call("clipboard_write", json!({ "text": "next" })), "completed read_back");
}
