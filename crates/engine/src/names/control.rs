//! One name of a control, as an outline writes it, and the controls that it fits.

use platform::{Node, Role};

use super::label::{are_alike, plain};

/// A control with the words that an outline has for it.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub node: &'a Node,
    /// Its own, or else its neighbour's.
    pub label: &'a str,
    pub value: Option<&'a str>,
}

/// What a control is wanted for. Those that cannot serve are passed over if another can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Any,
    Text,
    Password,
    Value,
}

impl Purpose {
    pub fn of(tool: &protocol::Tool) -> Self {
        match tool.short_name() {
            "type" | "select" => Self::Text,
            "fill_password" => Self::Password,
            "set_value" => Self::Value,
            _ => Self::Any,
        }
    }

    pub fn is_served_by(self, node: &Node) -> bool {
        use Role::*;
        match self {
            Self::Any => true,
            Self::Text => node.editable || matches!(node.role, TextField | TextArea),
            Self::Password => node.secure,
            Self::Value => {
                node.checked.is_some()
                    || matches!(node.role, Slider | Stepper | ComboBox | PopUpButton | DateField)
            }
        }
    }
}

/// A name such as `Save`, `button "Save"`, `textField = "Ada"` or `slider`.
#[derive(Clone, Debug)]
pub struct Name {
    pub written: String,
    /// The ways to read it. The first that fits any control counts.
    readings: Vec<Reading>,
}

#[derive(Clone, Debug, Default)]
struct Reading {
    role: Option<String>,
    label: Option<String>,
    value: Option<String>,
    is_quoted: bool,
}

/// The words that may follow a control's texts in an outline.
const STATES: [&str; 11] = [
    "password",
    "mixed",
    "checked",
    "unchecked",
    "selected",
    "expanded",
    "collapsed",
    "disabled",
    "readonly",
    "focused",
    "offscreen",
];

impl Name {
    pub fn new(written: &str) -> Self {
        let written = written.trim();
        let with_label = |role: Option<&str>, label: &str| Reading {
            role: role.map(str::to_owned),
            label: Some(label.to_owned()),
            ..Reading::default()
        };
        let mut readings = vec![with_label(None, written)];
        readings.extend(Reading::of_outline(written));
        // "Link" and "Table" are labels that have yet to come, and no roles.
        let is_a_word = written.starts_with(char::is_uppercase)
            && !written.chars().skip(1).any(char::is_uppercase);
        if is_role(written) && !is_a_word {
            readings.push(Reading { role: Some(written.to_owned()), ..Reading::default() });
        }
        if let Some((role, label)) = written.split_once(' ')
            && is_role(role)
            && role.starts_with(char::is_lowercase)
        {
            readings.push(with_label(Some(role), label));
        }
        Self { written: written.to_owned(), readings }
    }

    /// The label that it most likely asks for.
    pub fn label(&self) -> Option<&str> {
        let quoted = self.readings.iter().find(|it| it.is_quoted);
        quoted.or(self.readings.last())?.label.as_deref()
    }

    /// The indices of the controls whose label fits, or else of those whose other words do. A fit that
    /// `is_good` wins over earlier ones that are not.
    pub fn fits(&self, controls: &[Control], is_good: impl Fn(&Node) -> bool) -> Vec<usize> {
        let attempts = self.readings.iter().flat_map(|it| [(it, Words::Label), (it, Words::Any)]);
        let mut found = attempts.map(|(reading, words)| reading.fits(controls, words));
        let has_good = |fits: &Vec<usize>| fits.iter().any(|it| is_good(controls[*it].node));
        let first = found.find(|fits| !fits.is_empty()).unwrap_or_default();
        if has_good(&first) { first } else { found.find(has_good).unwrap_or(first) }
    }

    /// Whether it has the role of a control that may go by its neighbour's label.
    pub fn is_of_a_field(&self) -> bool {
        let roles = self.readings.iter().filter_map(|it| it.role.as_deref()).flat_map(Role::named);
        roles.into_iter().any(is_a_field)
    }

    /// The controls whose label holds this one, or is a part of it, or differs by a slip.
    pub fn near_misses(&self, controls: &[Control]) -> Vec<usize> {
        let Some(wanted) = self.label().map(plain) else { return Vec::new() };
        let is_near = |index: &usize| {
            let label = plain(controls[*index].label);
            label.contains(&wanted)
                || (label.len() > 2 && wanted.contains(&label))
                || (label.len().abs_diff(wanted.len()) < 4
                    && strsim::normalized_damerau_levenshtein(&label, &wanted) >= 0.7)
        };
        (0..controls.len()).filter(is_near).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Words {
    Label,
    /// Also a value, a placeholder, a description or an identifier.
    Any,
}

impl Reading {
    /// Reads a line of an outline, or its start.
    fn of_outline(line: &str) -> Option<Self> {
        const ATTRIBUTES: [&str; 3] = ["placeholder=", "description=", "identifier="];
        let starts =
            ATTRIBUTES.iter().map(|it| line.find(it)).chain([line.find(['"', '“', '\'', '='])]);
        let (role, mut rest) = line.split_at(starts.flatten().min()?);
        let role = Some(role.trim().trim_end_matches(':')).filter(|role| !role.is_empty());
        let mut reading =
            Self { role: role.map(str::to_owned), is_quoted: true, ..Self::default() };
        if let Some((label, after)) = unquoted(rest) {
            (reading.label, rest) = (Some(label), after);
        }
        if let Some((value, after)) =
            rest.strip_prefix('=').and_then(|it| unquoted(it.trim_start()))
        {
            (reading.value, rest) = (Some(value), after);
        }
        while let Some((text, after)) =
            ATTRIBUTES.iter().find_map(|it| unquoted(rest.strip_prefix(it)?))
        {
            reading.label.get_or_insert(text);
            rest = after;
        }
        let is_whole = rest.split_whitespace().all(|word| STATES.contains(&word));
        (is_whole && role.is_none_or(is_role)).then_some(reading)
    }

    fn fits(&self, controls: &[Control], words: Words) -> Vec<usize> {
        let roles = self.role.as_deref().map(Role::named);
        let wanted = self.label.as_deref().map(plain);
        let is_wanted = |text: &str| {
            wanted.as_ref().is_none_or(|wanted| !text.is_empty() && are_alike(&plain(text), wanted))
        };
        let fits = |index: &usize| {
            let Control { node, label, value } = controls[*index];
            // What was typed into a field is what its suggestions are called, too.
            let shown = value.filter(|_| !(node.editable && is_a_field(node.role)));
            let others =
                [shown.unwrap_or_default(), &node.placeholder, &node.description, &node.identifier];
            roles.as_ref().is_none_or(|roles| roles.contains(&node.role))
                && self.value.as_deref().is_none_or(|wanted| value == Some(wanted))
                && (is_wanted(label) || (words == Words::Any && others.into_iter().any(is_wanted)))
        };
        let mut found: Vec<_> = (0..controls.len()).filter(fits).collect();
        // The outline's very words win over a wider name for the role, or another spelling of the label.
        if let Some(role) = &self.role {
            prefer(&mut found, |it| controls[it].node.role.to_string().eq_ignore_ascii_case(role));
        }
        if let Some(label) = self.label.as_deref().filter(|_| self.is_quoted) {
            prefer(&mut found, |it| controls[it].label == label);
        }
        found
    }
}

/// Keeps only the preferred, if there are any.
pub fn prefer(found: &mut Vec<usize>, is_preferred: impl Fn(usize) -> bool) {
    if found.iter().any(|it| is_preferred(*it)) {
        found.retain(|it| is_preferred(*it));
    }
}

/// Whether a control of this role holds a value, and may be named by a caption beside it.
pub fn is_a_field(role: Role) -> bool {
    use Role::*;
    matches!(role, TextField | TextArea | ComboBox | Stepper | Slider | DateField | Switch)
}

fn is_role(word: &str) -> bool {
    !Role::named(word).is_empty()
}

/// The text in quotes at the start, and what follows it.
fn unquoted(text: &str) -> Option<(String, &str)> {
    let opening = text.chars().next()?;
    let closing = [('"', '"'), ('“', '”'), ('\'', '\'')].iter().find(|it| it.0 == opening)?.1;
    let (mut inside, mut rest) = (String::new(), text[opening.len_utf8()..].chars());
    loop {
        inside.push(match rest.next()? {
            '\\' => match rest.next()? {
                'n' => '\n',
                't' => '\t',
                escaped => escaped,
            },
            end if end == closing && !rest.as_str().starts_with(char::is_alphabetic) => {
                return Some((inside, rest.as_str().trim_start()));
            }
            character => character,
        });
    }
}
