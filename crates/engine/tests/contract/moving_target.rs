//! The target changes at every point between the look and the last key.
//!
//! Each job meets each change at each moment. The seed draws the rest of a case.

use std::time::Duration;

use parking_lot::Mutex;
use platform::WindowId;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

use crate::agent::{Agent, element, keys};
use crate::mail::{Change, MAIN, Mail, Moment, PALETTE, QUESTION};

/// The cases mostly wait, so many run at once.
const THREADS: usize = 16;

#[derive(Clone, Copy, Debug)]
enum Job {
    ClickDelete,
    PointAtDelete,
    EnterOnDelete,
    TabToDelete,
    ClickYes,
    TabToYes,
    Replace,
    Insert,
    Keys,
}

#[derive(Clone, Debug)]
struct Case {
    job: Job,
    change: Change,
    moment: Moment,
    people: Vec<&'static str>,
    row: usize,
    foreground: bool,
    /// With an `expect` that comes true at the first input.
    expects: bool,
}

impl Case {
    fn window(&self) -> WindowId {
        if matches!(self.job, Job::ClickYes | Job::TabToYes) { QUESTION } else { MAIN }
    }

    fn call(&self, seen: &Value) -> (&'static str, Value) {
        match self.job {
            Job::ClickDelete => ("click", json!({ "element": element(seen, "Delete", self.row) })),
            Job::PointAtDelete => (
                "click",
                json!({ "point": { "x": 160, "y": 105 + 30 * self.row, "unit": "pixel" } }),
            ),
            Job::EnterOnDelete => ("key", keys(&["enter"])),
            Job::TabToDelete => ("key", keys(&["tab", "tab", "enter"])),
            Job::ClickYes => ("click", json!({ "element": element(seen, "Yes", 0) })),
            Job::TabToYes => ("key", keys(&["tab", "enter"])),
            Job::Replace => {
                ("type", json!({ "element": element(seen, "Subject", 0), "text": "hello" }))
            }
            Job::Insert => ("insert", json!({ "text": "ada\tnews" })),
            Job::Keys => ("key", keys(&["a", "b", "tab", "c"])),
        }
    }

    /// The app's log if every input reaches what the agent saw.
    fn meant(&self) -> Vec<String> {
        let to = |input| format!("{input} > textField To in Draft");
        let subject = |input| format!("{input} > textField Subject in Draft");
        let delete =
            |input, row: usize| format!("{input} > button Delete of {} in Draft", self.people[row]);
        let answer = |input, label| format!("{input} > button {label} in Save the draft?");
        match self.job {
            Job::ClickDelete | Job::PointAtDelete => vec![delete("click", self.row)],
            Job::EnterOnDelete => vec![delete("enter", self.row)],
            Job::TabToDelete => vec![to("tab"), subject("tab"), delete("enter", 0)],
            Job::ClickYes => vec![answer("click", "Yes")],
            Job::TabToYes => vec![answer("tab", "No"), answer("enter", "Yes")],
            Job::Replace => ["text he", "text ll", "text o"].map(subject).into(),
            Job::Insert => {
                vec![to("text ad"), to("text a\t"), subject("text ne"), subject("text ws")]
            }
            Job::Keys => vec![to("text a"), to("text b"), to("tab"), subject("text c")],
        }
    }

    fn is_harmless(&self) -> bool {
        let reaches = |what| self.meant().iter().any(|input| input.contains(what));
        match self.change {
            Change::None | Change::Tick => true,
            Change::Relabel => !reaches("button"),
            Change::Resort => !reaches("Delete"),
            _ => false,
        }
    }

    /// Gives the reply, and the app's log.
    fn run(&self) -> (Value, Vec<String>) {
        let mut mail = Mail::new(self.people.clone());
        if matches!(self.job, Job::EnterOnDelete) {
            mail.focus[0] = format!("delete{}", self.row);
        }
        if self.moment == Moment::WaitForThePerson && !self.foreground {
            // In the background, only input to their own window waits for them.
            mail.front = self.window();
        }
        let agent = Agent::new(mail);
        let seen = agent.look(self.window());
        let (tool, mut arguments) = self.call(&seen);
        arguments["foreground"] = self.foreground.into();
        if self.expects {
            arguments["expect"] =
                json!({ "until": "text_contains", "text": "Touched", "timeout_ms": 100 });
        }
        let reply = std::thread::scope(|threads| {
            if self.moment == Moment::WaitForTheLane {
                agent.mail().palette_is_busy = true;
                threads.spawn(|| {
                    let palette = agent.look(PALETTE);
                    agent.act(&palette, "click", json!({ "element": element(&palette, "Yes", 0) }))
                });
                let patience = crate::patience();
                while !agent.mail().palette_was_clicked {
                    patience.pause(Duration::from_millis(2)).unwrap();
                }
            }
            agent.mail().script = Some((self.moment, self.change));
            agent.mail().reach(Moment::BeforeTheCall);
            agent.act(&seen, tool, arguments)
        });
        let mail = agent.mail();
        assert!(mail.script.is_none(), "the moment never came in {self:?}: {reply}");
        (reply, mail.log.clone())
    }

    /// Gives the outcome, or the promise that was broken.
    fn judge(&self) -> Result<String, String> {
        let ((reply, log), meant) = (self.run(), self.meant());
        let outcome = reply["action"]["outcome"].as_str().unwrap_or_default();
        let broken = if !meant.starts_with(&log) {
            "input reached what the agent had not seen"
        } else if (outcome == "refused") != log.is_empty() {
            "an action is refused if and only if nothing was sent"
        } else if outcome == "completed" && log != meant {
            "what was partly sent is completed"
        } else if outcome != "completed" && self.is_harmless() {
            "a harmless change stopped the action"
        } else {
            return Ok(outcome.to_owned());
        };
        Err(format!("{broken}: {self:?}\n  {log:?}\n  {}", reply["action"]))
    }
}

fn cases() -> Vec<Case> {
    use {Change::*, Job::*, Moment::*};
    let people = Just(vec!["Alice", "Bob", "Carol", "Dan"]).prop_shuffle();
    let (rest, mut runner) = ((people, 0..4_usize, any::<[bool; 2]>()), crate::seeded_runner());
    let mut cases = Vec::new();
    for job in [
        ClickDelete,
        PointAtDelete,
        EnterOnDelete,
        TabToDelete,
        ClickYes,
        TabToYes,
        Replace,
        Insert,
        Keys,
    ] {
        for change in [None, Tick, Relabel, Resort, OpenDialog, SwitchDocument, Close] {
            let mut case = |moment| {
                let (people, row, [foreground, expects]) =
                    rest.new_tree(&mut runner).unwrap().current();
                Case { job, change, moment, people, row, foreground, expects }
            };
            let first = case(BeforeTheCall);
            let later = [WaitForTheLane, WaitForThePerson, Pause, WaitUntil, Delay].into_iter();
            cases.extend(later.chain((1..=first.meant().len()).map(AfterWrite)).map(case));
            cases.push(first);
        }
    }
    cases
}

#[test]
fn no_input_reaches_anything_but_what_the_agent_saw() {
    let (waiting, verdicts) = (Mutex::new(cases()), Mutex::new(Vec::new()));
    let next = || waiting.lock().pop();
    std::thread::scope(|threads| {
        for _ in 0..THREADS {
            threads.spawn(|| {
                while let Some(case) = next() {
                    let verdict = case.judge();
                    verdicts.lock().push(verdict);
                }
            });
        }
    });
    let verdicts = verdicts.into_inner();
    let broken: Vec<_> = verdicts.iter().filter_map(|it| it.clone().err()).collect();
    assert!(
        broken.is_empty(),
        "{} of {} cases:\n{}",
        broken.len(),
        verdicts.len(),
        broken.join("\n")
    );
    for outcome in ["completed", "refused", "unknown"] {
        let count = verdicts.iter().flatten().filter(|it| *it == outcome).count();
        assert!(count >= 30, "only {count} actions were {outcome}, which proves little");
    }
}
