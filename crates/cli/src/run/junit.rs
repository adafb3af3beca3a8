//! A run as JUnit XML, with a test case for each step.

use quick_xml::escape::escape;

pub struct Case {
    pub name: String,
    pub duration_ms: u64,
    pub verdict: Verdict,
}

pub enum Verdict {
    Passed,
    Skipped,
    Failed { code: String, message: String, details: String },
}

pub fn render(suite: &str, cases: &[Case]) -> String {
    let count = |is: fn(&Verdict) -> bool| cases.iter().filter(|it| is(&it.verdict)).count();
    let seconds = |ms: u64| format!("{:.3}", ms as f64 / 1000.0);
    let suite = text(suite);
    let case = |Case { name, duration_ms, verdict }: &Case| {
        let inside = match verdict {
            Verdict::Passed => String::new(),
            Verdict::Skipped => "<skipped/>".to_owned(),
            Verdict::Failed { code, message, details } => {
                format!(
                    r#"<failure type="{code}" message="{}">{}</failure>"#,
                    text(message),
                    text(details)
                )
            }
        };
        let (name, time) = (text(name), seconds(*duration_ms));
        format!(
            "    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{time}\">{inside}</testcase>\n"
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{suite}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" time=\"{}\">\n\
         {}  </testsuite>\n</testsuites>\n",
        cases.len(),
        count(|it| matches!(it, Verdict::Failed { .. })),
        count(|it| matches!(it, Verdict::Skipped)),
        seconds(cases.iter().map(|it| it.duration_ms).sum()),
        String::from_iter(cases.iter().map(case)),
    )
}

/// XML has no way to write most control characters.
fn text(plain: &str) -> String {
    let is_illegal =
        |it: char| (it.is_control() && it != '\n') || matches!(it, '\u{fffe}' | '\u{ffff}');
    escape(plain.replace(is_illegal, "\u{fffd}")).into_owned()
}
