//! A sandboxed app's Save panel, which a service draws, and the Finder's lists of files.

use desktop_tools_macos::system::PasteboardId;
use desktop_tools_macos::value::Value as Attribute;
use serde_json::json;

use crate::desk::*;

#[test]
fn a_sandboxed_panel_is_one_window_with_a_picture_and_takes_clicks_but_no_background_keys() {
    let (desk, place) = (Desk::new(), [200, 128, 400, 200]);
    let mut world = desk.world();
    let panel = world.show(desk.window, "AXSheet", "Save", place);
    world.add(panel, "AXButton", "Cancel", [220, 280, 80, 24]);
    world.set(panel, "is drawn by a service", true);
    world.set(panel, "draws nothing", true);
    let service = world.launch(300, "Service", "com.apple.appkit.xpc.openAndSavePanelService");
    let contents = world.show(service, "AXWindow", "Save", place);
    drop(world);
    assert!(desk.row(contents).is_null() && !desk.row(panel).is_null());
    let seen = desk.inspect(panel, json!({}));
    assert_eq!(seen["image"], json!({ "width": 400, "height": 200 }));
    assert_outcome(
        &desk.act_on(&seen, "key", "", json!({ "key": "enter" })),
        "refused FOREGROUND_REQUIRED",
    );
    assert_eq!(desk.world().events, []);
    assert_outcome(&desk.act_on(&seen, "click", "Cancel", json!({})), "completed app_acknowledged");
}

#[test]
fn a_files_name_is_not_written_since_that_only_shows() {
    let desk = Desk::new();
    let mut world = desk.world();
    world.app(LEDGER).attrs.bundle_id = Some("com.apple.finder".into());
    let row = world.add(desk.window, "AXRow", "Row", [120, 300, 300, 20]);
    let in_list = world.add(row, "AXTextField", "In a list", [120, 300, 100, 20]);
    world.on(in_list, "AXConfirm", |_| Ok(()));
    let icon = world.add(desk.window, "AXTextField", "Under an icon", [120, 340, 100, 20]);
    world.set(icon, "AXFilename", "old.txt");
    drop(world);
    for label in ["In a list", "Under an icon"] {
        assert_outcome(
            &desk.act("type", label, json!({ "text": "new.txt" })),
            "refused VALUE_NOT_SETTABLE",
        );
    }
    desk.assert_log(&[]);
}

#[test]
fn files_that_are_pasted_into_a_folder_are_confirmed_there_and_replace_none() {
    let (desk, [from, to]) = (Desk::new(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let (file, copy) = (from.path().join("a.txt"), to.path().join("a.txt"));
    std::fs::write(&file, "").unwrap();
    let theirs = vec![vec![("public.rtf".to_owned(), Some(b"theirs".to_vec()))]];
    let mut world = desk.world();
    world.pasteboards.insert(PasteboardId::General, theirs.clone());
    world.app(LEDGER).attrs.bundle_id = Some("com.apple.finder".into());
    // The window has no document. Only the files that it lists tell where it is.
    world.set(desk.window, "AXTitle", to.path().file_name().unwrap().to_str().unwrap());
    let listed = world.add(desk.window, "AXImage", "old.txt", [400, 300, 60, 60]);
    world.set(listed, "AXURL", Attribute::Url(format!("file://{}/old.txt", to.path().display())));
    world.on(desk.window, "key v", move |_| {
        std::fs::write(&copy, "").unwrap();
        Ok(())
    });
    drop(world);
    desk.focus("Canvas");
    let paste = || desk.act("insert", "", json!({ "format": "files", "paths": [file] }));
    let twin = from.path().join("twins/A.txt");
    std::fs::create_dir(from.path().join("twins")).unwrap();
    std::fs::write(&twin, "").unwrap();
    let both = json!({ "format": "files", "paths": [file, twin] });
    assert_outcome(&desk.act("insert", "", both), "refused PASTE_NAME_EXISTS");
    assert_outcome(&paste(), "completed read_back");
    assert_outcome(&paste(), "refused PASTE_NAME_EXISTS");
    desk.assert_log(&["key v"]);
    assert_eq!(desk.world().pasteboards, [(PasteboardId::General, theirs)].into());
}
