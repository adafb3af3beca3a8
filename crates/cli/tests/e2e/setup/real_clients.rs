//! The real clients from npm, with no account. `scripts/test-clients` installs and runs them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use testkit::{Agent, App, Desk, Process, Toolkit};

use super::{place, sample, servers_in, write};
use crate::BINARY;
use crate::shell::{Ran, answers, feed, host_pid, run};

const INSTALLED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/clients/node_modules/.bin");
const NO_TELEMETRY: [(&str, &str); 5] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_AUTOUPDATER", "1"),
    ("DISABLE_TELEMETRY", "1"),
    ("DO_NOT_TRACK", "1"),
    ("GEMINI_TELEMETRY_ENABLED", "false"),
];

/// A new user: a desktop, an app on it, and no host.
struct Scene {
    app: App,
    desk: Desk,
}

impl Scene {
    fn new() -> Self {
        let routes = fs::read_to_string("/proc/net/route").unwrap();
        assert!(routes.lines().count() <= 1, "there is a network. Run scripts/test-clients.");
        let mut desk = crate::desk();
        desk.set_variable("XAUTHORITY", desk.folder().join("cookie").display());
        desk.set_variable("PATH", format!("{INSTALLED}:{}", desk.variable("PATH")));
        NO_TELEMETRY.iter().for_each(|(name, value)| desk.set_variable(name, value));
        let scene = Self { app: desk.app(Toolkit::Gtk3), desk };
        write(&scene.file("codex"), "[analytics]\nenabled = false\n");
        let settings = json!({"privacy": {"usageStatisticsEnabled": false}});
        write(&scene.file("gemini"), settings.to_string());
        scene
    }

    fn file(&self, client: &str) -> PathBuf {
        self.desk.folder().join("home").join(place(client))
    }

    fn text(&self, client: &str) -> String {
        fs::read_to_string(self.file(client)).unwrap()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.desk.command(format!("{INSTALLED}/{program}"));
        command.args(arguments);
        command
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Ran {
        feed(&mut self.command(program, arguments), b"")
    }

    fn setup(&self, arguments: &[&str]) -> Ran {
        feed(self.desk.product(&["setup"]).args(arguments), b"").exited(0)
    }

    /// With the client's own commands, and then in a file that the person has worked on.
    fn assert_accepts(&self, client: &str, is_listed: impl Fn() -> bool) {
        self.setup(&[client]).said(&format!("Running `{client} mcp add"));
        assert!(is_listed());
        let before = self.text(client);
        self.setup(&[client]).said("already");
        assert_eq!(self.text(client), before);
        self.setup(&[client, "--remove"]).said(&format!("Running `{client} mcp remove`"));
        assert!(!is_listed());

        write(&self.file(client), sample(client));
        self.setup(&[client]);
        assert!(is_listed());
        self.setup(&[client, "--remove"]);
        assert!(!is_listed());
        assert_eq!(servers_in(client, &self.text(client)), servers_in(client, &sample(client)));
    }

    /// `work` is one run of the agent, which tries to click and gives its last result.
    fn assert_asks_then_clicks(&self, name: &str, work: impl Fn() -> String) {
        run(&self.desk, &["status"]).exited(1).said("HOST_NOT_RUNNING");
        let refusal = work();
        assert!(refusal.contains("CALLER_NOT_APPROVED"), "{refusal}");
        let host = host_pid(&self.desk);
        let variables = fs::read_to_string(format!("/proc/{host}/environ")).unwrap();
        for name in ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"] {
            let setting = format!("{name}={}", self.desk.variable(name));
            assert!(variables.split('\0').any(|it| it == setting), "the host lacks {setting}");
        }
        assert_eq!(answers(&self.desk), [format!("{name} waiting")]);
        self.app.assert_untouched();

        self.desk.confirm(&["agents", "allow", name]);
        let result = work();
        assert!(result.contains("Outcome: completed."), "{result}");
        self.app.events().only("clicked");
        assert_eq!(host_pid(&self.desk), host);
        run(&self.desk, &["log"]).said("click");
    }

    /// A scripted model, and its address.
    fn model(&self) -> (Process, String) {
        let mut node = self.desk.command("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/setup/model.js"));
        node.args([self.app.pid.to_string(), self.app.window.to_string()]);
        let mut model = Process::start(node.stdout(Stdio::piped()), "nodejs");
        let mut lines = BufReader::new(model.child.stdout.take().unwrap()).lines();
        (model, lines.next().unwrap().unwrap())
    }

    /// Inspects and clicks through `call`, which gives an MCP result.
    fn click(&self, call: impl Fn(&str, Value) -> Value) -> String {
        let seen = call("desktop_inspect", self.app.target(json!({})));
        if seen["isError"] == true {
            return seen.to_string();
        }
        let text = |block: usize| seen["content"][block]["text"].as_str().unwrap();
        assert_eq!(seen["content"][2]["type"], "image");
        let data: Value = serde_json::from_str(text(0)).unwrap();
        let line = text(1).lines().find(|line| line.contains("button \"Count\"")).unwrap();
        let element = line.split_whitespace().next();
        call("desktop_click", json!({"snapshot": data["snapshot_id"], "element": element}))
            .to_string()
    }
}

/// Whether a listing has our server, which must then be connected.
fn is_connected(listing: Ran) -> bool {
    let text = listing.output + &listing.errors;
    let line = text.lines().find(|line| line.contains(&format!("desktop-tools: {BINARY} mcp")));
    line.inspect(|line| assert!(line.ends_with(" Connected"), "{text}")).is_some()
}

fn assert_has_every_tool(mut names: Vec<&str>) {
    let mut declared: Vec<_> = protocol::TOOLS.iter().map(|tool| tool.name).collect();
    names.sort_unstable();
    declared.sort_unstable();
    assert_eq!(names, declared);
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn claude_accepts_the_entry_and_connects() {
    let scene = Scene::new();
    scene.assert_accepts("claude", || {
        // It checks no server in a folder that the person has not trusted.
        let mut settings: Value = serde_json::from_str(&scene.text("claude")).unwrap();
        let folder = scene.desk.folder().to_str().unwrap();
        settings["projects"][folder]["hasTrustDialogAccepted"] = true.into();
        write(&scene.file("claude"), format!("{settings:#}"));
        is_connected(scene.run("claude", &["mcp", "list"]).exited(0))
    });
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn claude_clicks() {
    let scene = Scene::new();
    let (_model, address) = scene.model();
    scene.setup(&["claude"]);
    scene.assert_asks_then_clicks("claude", || {
        let mut claude =
            scene.command("claude", &["--allowedTools=mcp__desktop-tools", "-p", "Count"]);
        claude.env("ANTHROPIC_BASE_URL", &address).env("ANTHROPIC_API_KEY", "none");
        // Otherwise a model has to search for a tool before it can call it.
        feed(claude.env("ENABLE_TOOL_SEARCH", "false"), b"").exited(0).output
    });
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn codex_accepts_the_entry() {
    let scene = Scene::new();
    scene.assert_accepts("codex", || {
        let listed = scene.run("codex", &["mcp", "list", "--json"]).exited(0).json();
        let ours = listed.as_array().unwrap().iter().find(|it| it["name"] == "desktop-tools");
        let check = |ours: &&Value| {
            assert_eq!(ours["transport"]["command"], BINARY);
            assert_eq!(ours["transport"]["env_vars"][0], "DISPLAY");
        };
        ours.inspect(check).is_some()
    });
}

/// Its app server, which its editor extensions use, calls a tool with no model.
fn work_in_codex(scene: &Scene) -> String {
    let mut codex = Agent::without_handshake(&mut scene.command("codex", &["app-server"]));
    let ask = |method, params| {
        let response = codex.response(codex.request(method, params));
        assert!(response["result"].is_object(), "{response}");
        response["result"].clone()
    };
    ask("initialize", json!({"clientInfo": {"name": "test", "version": "1"}}));
    codex.notify("initialized", json!({}));
    let listed = ask("mcpServerStatus/list", json!({}));
    assert_has_every_tool(
        listed["data"][0]["tools"].as_object().unwrap().keys().map(|it| &**it).collect(),
    );
    let thread = ask("thread/start", json!({"ephemeral": true}))["thread"]["id"].clone();
    let result = scene.click(|tool, arguments| {
        let call = json!({"threadId": thread, "server": "desktop-tools", "tool": tool, "arguments": arguments});
        ask("mcpServer/tool/call", call)
    });
    codex.close_input();
    codex.server.wait();
    result
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn codex_clicks_once_setup_has_named_the_variables() {
    let scene = Scene::new();
    scene.run("codex", &["mcp", "add", "desktop-tools", "--", BINARY, "mcp"]).exited(0);
    assert!(work_in_codex(&scene).contains("NO_DISPLAY"));
    scene.setup(&["codex"]).said("Updated");
    scene.assert_asks_then_clicks("codex", || work_in_codex(&scene));
}

/// It starts no server in a folder that the person has not trusted.
fn gemini(scene: &Scene, arguments: &[&str]) -> Command {
    let mut command = scene.command("gemini", arguments);
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    command
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn gemini_accepts_the_entry_and_connects() {
    let scene = Scene::new();
    let list = || feed(&mut gemini(&scene, &["mcp", "list"]), b"").exited(0);
    scene.assert_accepts("gemini", || is_connected(list()));
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn gemini_clicks() {
    let scene = Scene::new();
    let (_model, address) = scene.model();
    let settings = json!({
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    });
    write(&scene.file("gemini"), settings.to_string());
    scene.setup(&["gemini"]);
    scene.assert_asks_then_clicks("gemini", || {
        let mut gemini = gemini(&scene, &["--yolo", "--model", "scripted", "-p", "Count"]);
        gemini.env("GOOGLE_GEMINI_BASE_URL", &address).env("GEMINI_API_KEY", "none");
        feed(&mut gemini, b"").exited(0).output
    });
}

#[test]
#[ignore = "scripts/test-clients runs it"]
fn the_inspector_lists_and_calls_tools() {
    let scene = Scene::new();
    let _host = scene.desk.host();
    scene.setup(&["claude"]);
    let settings = scene.file("claude");
    let inspector = |arguments: &[&str]| {
        let mut command = scene.command("mcp-inspector", &["--cli", "--server", "desktop-tools"]);
        feed(command.arg("--config").arg(&settings).args(arguments), b"").exited(0).json()
    };
    let listed = inspector(&["--method", "tools/list"]);
    assert_has_every_tool(
        listed["tools"].as_array().unwrap().iter().filter_map(|it| it["name"].as_str()).collect(),
    );
    let result = scene.click(|tool, arguments| {
        inspector(&[
            "--method",
            "tools/call",
            "--tool-name",
            tool,
            "--tool-args-json",
            &arguments.to_string(),
        ])
    });
    assert!(result.contains("Outcome: completed."), "{result}");
    scene.app.events().only("clicked");
}
