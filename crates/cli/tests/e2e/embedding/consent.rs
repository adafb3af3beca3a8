//! The embedding app asks the person.

use serde_json::{Value, json};
use testkit::Toolkit;

use super::app::stage;
use super::inside;

#[test]
fn the_app_is_asked_once_and_its_list_decides() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let seen = stage.look();
    embedder.tell("consent on");
    stage.click(&seen, "Count").refused("CALLER_NOT_APPROVED");
    stage.agent.call("windows", json!({})).failed("CALLER_NOT_APPROVED");
    let caller = embedder.hear("caller")["caller"].take();
    assert_eq!(caller["name"], "consumer");
    let decide = |allowed: Value| {
        embedder.tell(&format!(
            "callers {}",
            json!([{"caller": caller, "allowed": allowed, "decided": 1}])
        ))
    };
    decide(json!(false));
    stage.click(&seen, "Count").refused("CALLER_NOT_APPROVED");
    stage.assert_nothing_happened();
    decide(json!(true));
    let seen = stage.click(&seen, "Count").completed();
    stage.assert_counted_once();
    assert!(embedder.0.with(|lines| lines.is_empty()), "it was asked twice");

    let drag = stage.begin_long_drag(json!({}));
    assert!(decide(json!("perhaps"))["failed"]["set_callers"].is_string());
    stage.agent.finish(drag).unknown();
    stage.assert_released_early();
    stage.click(&seen, "Count").refused("CALLER_NOT_APPROVED");
    assert_eq!(embedder.hear("caller")["caller"], caller);
    embedder.tell("consent off");
    stage.act_on("click", "Count", json!({})).completed();
}

#[test]
fn an_app_that_asks_for_consent_is_off_limits_to_every_host() {
    let mut stage = inside(Toolkit::Gtk3);
    let (other, theirs) = (stage.desk.agent(), stage.add(Toolkit::Gtk3, "Theirs"));
    let click = |agent: &testkit::Agent, app, foreground: bool| {
        let seen = agent.inspect(app);
        agent.act("click", &seen, json!({"element": seen.id("Count"), "foreground": foreground}))
    };
    stage.app.run("ask_for_consent");
    stage.agent.call("windows", json!({})).failed("CALLER_NOT_APPROVED");
    let caller = stage.app.wait_for(json!({"event": "caller"}));
    stage.app.events();
    click(&other, &stage.app, false).refused("SELF_TARGET_REFUSED");
    click(&other, &theirs, true).refused("SELF_TARGET_REFUSED");
    stage.app.command("allow", json!({"key": caller["key"]}));
    click(&stage.agent, &stage.app, false).refused("SELF_TARGET_REFUSED");
    stage.on_app("quit", json!({})).refused("SELF_TARGET_REFUSED");
    stage.assert_nothing_happened();
    click(&stage.agent, &theirs, true).completed();
    assert_eq!(theirs.events().named("clicked").len(), 1);
}

#[test]
fn the_app_confirms_a_password() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let begin = |text: &str| {
        let seen = stage.look();
        stage.agent.begin_act(
            "fill_password",
            &seen,
            json!({"element": seen.id("Password"), "text": text}),
        )
    };
    let (call, asked) = (begin("s3cr3t"), embedder.hear("confirm"));
    assert!(asked["question"]["message"].as_str().unwrap().starts_with("Allow consumer to"));
    assert!(!asked.to_string().contains("s3cr3t"));
    embedder.tell(&format!("deny {}", asked["confirm"]));
    stage.agent.finish(call).refused("FILL_REFUSED");

    let (call, id) = (begin("withdrawn"), embedder.hear("confirm")["confirm"].take());
    stage.agent.cancel(call);
    assert_eq!(embedder.hear("withdraw")["withdraw"], id);
    embedder.tell(&format!("allow {id}"));
    assert_eq!(stage.app.state()["password"], "");

    let (call, id) = (begin("allowed"), embedder.hear("confirm")["confirm"].take());
    embedder.tell(&format!("allow {id}"));
    stage.agent.finish(call).completed();
    assert_eq!(stage.app.state()["password"], "allowed");

    embedder.tell("autofill on");
    stage.agent.finish(begin("unasked")).completed();
    assert_eq!(stage.app.state()["password"], "unasked");
}
