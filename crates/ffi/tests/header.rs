//! Makes the header from the source. `UPDATE_DOCS=1 cargo test --test header` writes it.

use cbindgen::{Builder, Config, DocumentationStyle, Language};

const PREFACE: &str = "\
// The Desktop Tools host, for an app to embed.
// Made from crates/ffi by `UPDATE_DOCS=1 cargo test --test header`.
//
// Any thread may call any function, also from a callback. Callbacks come on the host's threads.
// On macOS the host needs the app's main run loop, also to stop. Never block the main thread on it.
// A string is NULL or ends with NUL, and is needed only until the function or callback returns.
// A function that fails is listed under `failed` in the status, until it next succeeds.";

#[test]
fn the_header_is_current() {
    let config = Config {
        language: Language::C,
        header: Some(PREFACE.into()),
        include_guard: Some("DESKTOP_TOOLS_H".into()),
        no_includes: true,
        sys_includes: vec!["stdbool.h".into(), "stdint.h".into()],
        cpp_compat: true,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    let mut wanted = Vec::new();
    Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut wanted);
    let path = "include/desktop_tools.h";
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == wanted,
        "{path} is out of date; its head says how to make it"
    );
}
