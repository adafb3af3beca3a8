//! The checks in Safari and Chrome, which a page of ours judges.

use serde_json::{Value, json};

use super::page::Page;
use super::report::Verdict;
use super::trial::{OwnWindow, Trial, list};

const SAFARI: &str = "com.apple.Safari";
pub const CHROME: &str = "com.google.Chrome";
const CHROME_FLAGS: [&str; 8] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--use-mock-keychain",
    "--window-size=900,700",
];

/// Safari has one profile for all its instances, so it is tried only while the person has none open.
pub fn run_safari(trial: &Trial) -> std::io::Result<()> {
    let apps = trial.machine.call("apps", json!({}));
    if apps.error().is_some() || list(&apps.data["apps"]).iter().any(|it| it["bundle_id"] == SAFARI)
    {
        trial.give_up("Safari is open. Quit it, and run `desktop-tools check-apps safari`.");
        return Ok(());
    }
    let page = Page::serve(&trial.word)?;
    let open = json!({ "item": { "url": page.url() }, "application": { "bundle_id": SAFARI } });
    run(trial, &page, "open", open);
    Ok(())
}

/// Chrome gets a new profile, and a proxy that serves nothing but the page.
pub fn run_chrome(trial: &Trial) -> std::io::Result<()> {
    let page = Page::serve(&trial.word)?;
    let own = [
        format!("--user-data-dir={}", trial.folder.display()),
        format!("--proxy-server={}", page.address()),
        page.url(),
    ];
    let args = Vec::from_iter(CHROME_FLAGS.map(str::to_owned).into_iter().chain(own));
    run(trial, &page, "launch", json!({ "application": { "bundle_id": CHROME }, "args": args }));
    Ok(())
}

fn run(trial: &Trial, page: &Page, tool: &'static str, arguments: Value) {
    let earlier = trial.windows();
    trial.check_start(tool, || trial.machine.call(tool, arguments), || page.state().is_object());
    let Some(window) = trial.await_window(&earlier) else { return };
    trial.check_read(
        "inspect",
        || trial.on(window, "inspect", json!({})),
        "ui_elements",
        "Add one",
    );
    trial.check_read("read", || trial.on(window, "read", json!({})), "text", "The last line");
    use_controls(trial, page, window);
    move_and_return(trial, page, window);
    trial.check_quit(window);
}

fn use_controls(trial: &Trial, page: &Page, window: OwnWindow) {
    let check = |name, tool, arguments, (fact, wanted): (&str, Value)| {
        trial.check(name, || trial.act(window, tool, arguments), || page.state()[fact] == wanted)
    };
    let on = |element: &str| json!({ "element": element });
    let set = |element: &str, value: &str| json!({ "element": element, "value": value });
    check("click", "click", on("Add one"), ("count", json!(1)));
    check(
        "scroll",
        "scroll",
        json!({ "element": "webArea", "direction": "down", "amount": 2 }),
        ("scrolled", json!(true)),
    );
    check("checkbox", "set_value", set("Gift wrap", "true"), ("wrapped", json!(true)));
    check("slider", "set_value", set("Loudness", "7"), ("loudness", json!("7")));
    check("drop-down", "set_value", set("Parcel size", "Large"), ("size", json!("Large")));
    if check(
        "type",
        "type",
        json!({ "element": "Recipient", "text": "Zoë" }),
        ("recipient", json!("Zoë")),
    ) {
        check("key", "key", json!({ "key": "backspace" }), ("recipient", json!("Zo")));
    }
    check(
        "double click",
        "click",
        json!({ "element": "Blue square", "kind": "double" }),
        ("doubled", json!(true)),
    );
    check(
        "select",
        "select",
        json!({ "element": "Words to select", "text": "to" }),
        ("selection", json!("to")),
    );
    check("tab with a hidden button", "click", on("Second tab"), ("tab", json!(true)));
    check("menu item with a button", "click", on("First entry"), ("entry", json!(true)));
    check("list item with a hidden button", "click", on("First item"), ("item", json!(true)));
    if page.state()["deleted"] == true {
        trial.record("a button inside another control", Verdict::Wrong, "It was pressed.");
    }
}

fn move_and_return(trial: &Trial, page: &Page, window: OwnWindow) {
    let [x, y] = ["x", "y"].map(|it| page.state()[it].as_i64().unwrap_or_default());
    let move_to = |name, x: i64| {
        let position = json!({ "position": { "x": x, "y": y } });
        trial.check(name, || trial.on(window, "move", position), || page.state()["x"] == x)
    };
    if move_to("move", x.saturating_add(20)) {
        move_to("move back", x);
    }
}
