//! One job, on a desktop of its own and behind a person who types.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use serde_json::{Value, json};
use testkit::{Agent, Desk, Lines, Rhythm};

use crate::table::Counts;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const SCREEN: (u16, u16) = (1600, 1000);

pub fn names() -> Vec<String> {
    let files = fs::read_dir(Path::new(FOLDER).join("jobs")).expect("the jobs").flatten();
    let mut names: Vec<_> =
        files.filter_map(|it| Some(it.path().file_stem()?.to_str()?.to_owned())).collect();
    names.sort();
    names
}

/// A job in which the harness panics counts as not solved.
pub fn run(program: &str, name: &str) -> Counts {
    let mut counts = Counts::default();
    drop(catch_unwind(AssertUnwindSafe(|| attempt(program, name, &mut counts))));
    counts
}

fn attempt(program: &str, name: &str, counts: &mut Counts) {
    let mut desk = Desk::with_screen(program, SCREEN.0, SCREEN.1);
    desk.set_variable("GSETTINGS_BACKEND", "keyfile");
    let (_server, output) = Lines::start(&mut desk.python(script("prepare.py")), "python3-pil");
    let site = output.take(|_| true).expect("the local site's address");
    let (_host, agent, mut person) = (desk.host(), desk.model(), desk.person());
    person.start_typing(Rhythm::Bursts, false);

    let text = fs::read_to_string(format!("{FOLDER}/jobs/{name}.json")).expect("the job");
    let text = text.replace("$HOME", desk.variable("HOME"));
    let text = text.replace("$SITE", site.as_str().expect("an address"));
    let job: Value = serde_json::from_str(&text).expect("JSON");
    let steps = job["steps"].as_array().expect("steps");
    // A cold start can take most of a call's deadline, so it ends its call.
    let mut runs = steps.split_inclusive(|it| it["tool"] == "open" || it["tool"] == "launch");
    let is_completed = runs.all(|steps| call(&agent, steps, counts));

    if is_completed {
        let verdict = desk.python(script("judge.py")).arg(name).output().expect("the judge");
        eprint!("{}", String::from_utf8_lossy(&verdict.stdout));
        counts.solved = verdict.status.success().into();
        counts.wrong = 1 - counts.solved;
    }
    counts.disturbed = catch_unwind(AssertUnwindSafe(|| person.assert_restored())).is_err().into();
}

/// True if every step was completed. Otherwise it prints the result.
fn call(agent: &Agent, steps: &[Value], counts: &mut Counts) -> bool {
    let reply = agent.call("steps", json!({"steps": steps}));
    let outcomes = reply["steps"].as_array().into_iter().flatten().map(|it| &it["outcome"]);
    counts.calls += 1;
    counts.bytes += reply.texts.iter().map(String::len).sum::<usize>();
    counts.refusals += outcomes.clone().filter(|it| *it == "refused").count();
    counts.unknowns += outcomes.filter(|it| *it == "unknown").count();
    if reply.outcome() != "completed" || std::env::var_os("SCORE_SHOW").is_some() {
        eprintln!("{}", reply.texts.join("\n"));
    }
    reply.outcome() == "completed"
}

fn script(name: &str) -> String {
    format!("{FOLDER}/apps/{name}")
}
