//! A control's words and states. Reads and probes share this, so that they agree.

use std::collections::HashMap;

use atspi_common::{Role as AtspiRole, State};
use platform::{Node, Result, Role};

use super::bus::{Pending, pipelined};
use super::control::Control;
use super::frames::ROOT;
use super::object::{Facts, Object, Reference};
use super::reader::Reader;
use super::roles::{is_field, is_menu, role_of};
use super::text::{EMBEDDED, plain};

const LONGEST_LABEL: usize = 20_000;
/// How far a control without a name is searched for words.
const DEEPEST_WORDS: usize = 4;
const MOST_PARTS: usize = 8;
const MANY_CONTROLS: usize = 16;
pub const LABELLED_BY: u32 = 2;

pub type Relations = Vec<(u32, Vec<Reference>)>;

/// The answers that a description is made from, beyond the facts.
#[derive(Default)]
struct Details {
    text: String,
    /// The length of the text, in the toolkit's offsets.
    length: usize,
    number: Option<f64>,
    attributes: HashMap<String, String>,
    identifier: String,
    labeller: Option<Object>,
}

impl Reader<'_> {
    /// A node for each control, with its label, value and states.
    pub fn describe(&self, controls: &[&Control], max_value_chars: usize) -> Result<Vec<Node>> {
        let details = self.details(controls, max_value_chars)?;
        let described =
            |(control, details): (&&Control, _)| self.node(control, details, max_value_chars);
        controls.iter().zip(details).map(described).collect()
    }

    fn details(&self, controls: &[&Control], max_value_chars: usize) -> Result<Vec<Details>> {
        let (client, has_identifiers) = (&self.client, self.has_identifiers(controls)?);
        let ask = |control: &&Control| {
            let Control { handle, facts, role, inherited, .. } = control;
            let (object, is_layout) =
                (&handle.object, *role == Role::Group && facts.name.is_empty());
            let has_attributes = is_field(*role) || (inherited.in_page && !is_layout);
            let has_identifier = has_identifiers && !is_layout && !inherited.in_sheet;
            let has_number = facts.offers("Value")
                && (*role == Role::Slider || !facts.offers("Text"))
                && !matches!(role, Role::Group | Role::Separator)
                && !role.is_pressable();
            (
                self.has_text(control)
                    .then(|| client.property::<i32>(object, "Text.CharacterCount")),
                has_number.then(|| client.property(object, "Value.CurrentValue")),
                has_attributes.then(|| {
                    let known = facts.extras.attributes.as_deref().cloned();
                    known.ok_or_else(|| client.call(object, "Accessible.GetAttributes", &()))
                }),
                has_identifier.then(|| {
                    let known = facts.extras.identifier.clone();
                    known.ok_or_else(|| client.property(object, "Accessible.AccessibleId"))
                }),
                (is_input(*role) && self.own_name(facts).is_empty())
                    .then(|| self.relations(object)),
            )
        };
        let mut all =
            pipelined(controls, ask, |(length, number, attributes, identifier, relations)| {
                Ok(Details {
                    text: String::new(),
                    length: answer(length)?.unwrap_or(0).try_into().unwrap_or(0),
                    number: answer(number)?,
                    attributes: known_or_answered(attributes)?,
                    identifier: known_or_answered(identifier)?,
                    labeller: answer(relations)?.and_then(labeller_among),
                })
            })?;
        let with_text = controls.iter().zip(&mut all).filter(|(_, details)| details.length > 0);
        let with_text = with_text.map(|(control, details)| {
            let most = if is_field(control.role) { max_value_chars } else { LONGEST_LABEL };
            let range = (0, details.length.min(most) as i32);
            (details, client.call(&control.handle.object, "Text.GetText", &range))
        });
        pipelined(with_text, std::convert::identity, |(details, text)| {
            details.text = self.without_padding(text.or_default()?);
            Ok(())
        })?;
        Ok(all)
    }

    /// Whether controls may have an `AccessibleId`. For a few, asking them is the quickest way to tell.
    fn has_identifiers(&self, controls: &[&Control]) -> Result<bool> {
        let lacking = self.toolkit.tree.lacks_identifiers_in;
        if lacking.is_empty() || controls.len() < MANY_CONTROLS {
            return Ok(!self.toolkit.is_browser);
        }
        let root = self.frame.object.at(ROOT);
        let version = self.client.property::<String>(&root, "Application.Version").or_default()?;
        Ok(!lacking.iter().any(|release| version.starts_with(release)))
    }

    /// Whether its text says anything that its name and children do not. A password is never asked for.
    fn has_text(&self, Control { handle, facts, role, inherited, .. }: &Control) -> bool {
        if self.blank_cells.borrow().contains_key(&handle.object) {
            return false;
        }
        let is_repeated = self.toolkit.text.repeats_in_children && facts.child_count > 0;
        let is_wanted = is_field(*role)
            || inherited.in_sheet
            || (!is_repeated && (self.own_name(facts).is_empty() || *role == Role::WebArea));
        facts.offers("Text") && facts.kind != AtspiRole::PasswordText && is_wanted
    }

    fn node(
        &self,
        control: &Control,
        mut details: Details,
        max_value_chars: usize,
    ) -> Result<Node> {
        let Control { handle, facts, role, inherited, .. } = control;
        let (object, role) = (&handle.object, *role);
        // A GTK 4 field also names its toolkit in an attribute, which counts where the process
        // cannot be examined.
        let exposes_masked_text = self.toolkit.text.exposes_masked_text
            || details.attributes.get("toolkit").is_some_and(|name| name == "GTK");
        let may_be_masked = exposes_masked_text && role == Role::TextField;
        let secure = facts.kind == AtspiRole::PasswordText
            || (may_be_masked && details.length > 0 && self.is_masked(object, &details.text)?);
        let flag = |applies: bool, state| applies.then(|| facts.has(state));
        let mut attribute = |name: &str| details.attributes.remove(name);
        let mut node = Node {
            id: handle.id.clone(),
            role,
            label: self.name_of(object, facts)?,
            description: self.without_password_dots(object, plain(&facts.description))?,
            placeholder: attribute("placeholder-text")
                .or(attribute("placeholder"))
                .unwrap_or_default(),
            identifier: attribute("id").unwrap_or(details.identifier),
            bounds: control.bounds,
            visible: control.visible,
            disabled: control.disabled,
            checked: checked(facts, role),
            selected: flag(facts.has(State::Selectable) && !is_menu(role), State::Selected),
            expanded: flag(facts.has(State::Expandable), State::Expanded),
            mixed: facts.has(State::Indeterminate) && role != Role::ProgressBar,
            focusable: facts.has(State::Focusable),
            editable: is_field(role) && facts.has(State::Editable) && !facts.has(State::ReadOnly),
            secure,
            is_default: facts.has(State::IsDefault),
            ..Node::default()
        };
        let text = details.text;
        // Java cannot pass on a text with a character above U+FFFF, and gives an empty one.
        let is_unreadable =
            is_field(role) && details.length.min(max_value_chars) > 0 && text.is_empty();
        if secure || is_unreadable {
        } else if role == Role::ComboBox && !node.editable {
            node.value = Some(self.choice(control, &text)?);
        } else if is_field(role) && facts.offers("Text")
            || (inherited.in_sheet && role == Role::Cell)
        {
            node.value_omitted = details.length.saturating_sub(max_value_chars);
            let is_rich = text.contains(EMBEDDED);
            node.value = Some(if is_rich { self.with_children(object, &text, 0)? } else { text });
        } else if role == Role::DateField {
            node.value = self.date(object)?;
        } else if role == Role::WebArea {
            // Firefox has no object for text that lies directly in the page.
            node.value = Some(plain(&text)).filter(|text| !text.is_empty());
        } else {
            node.value =
                details.number.filter(|it| it.is_finite()).map(|it| (it as f32).to_string());
            if node.label.is_empty() {
                node.label = plain(&text);
                if role == Role::Group && !node.label.is_empty() {
                    node.role = Role::StaticText;
                }
            }
        }
        if node.label.is_empty() {
            node.label = self.derived_label(control, details.labeller)?;
        }
        Ok(node)
    }

    /// The object's name, without what the toolkit made up for it.
    pub fn own_name(&self, facts: &Facts) -> String {
        let name = &facts.name;
        let is_class = name.chars().all(|letter| letter.is_ascii_alphanumeric())
            && name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.chars().filter(char::is_ascii_uppercase).count() > 1
            && name.chars().skip(1).take(2).all(|letter| letter.is_ascii_lowercase());
        let is_made_up = self.toolkit.tree.invents_names
            && (facts.kind == AtspiRole::PageTab && facts.child_count > 0
                || (is_class && facts.kind != AtspiRole::Frame));
        // A button's words may be there twice.
        let halves = name
            .split_at_checked(name.len() / 2)
            .filter(|_| self.toolkit.tree.invents_names && facts.kind == AtspiRole::Button);
        let once =
            halves.filter(|(first, rest)| rest.strip_prefix(' ') == Some(first)).map(|it| it.0);
        if is_made_up { String::new() } else { plain(once.unwrap_or(name)) }
    }

    /// A label for a control without a name: the words of the label that points to it, or for a
    /// button or a row those inside it.
    fn derived_label(&self, control: &Control, labeller: Option<Object>) -> Result<String> {
        let Control { handle, facts, role, .. } = control;
        if let Some(label) = labeller {
            let words = self.words_in(&label, 0)?;
            if !words.is_empty() {
                return Ok(words);
            }
        }
        let is_row =
            matches!(role, Role::ListItem | Role::TreeItem | Role::Cell | Role::ColumnHeader)
                && (facts.has(State::Selectable) || facts.has(State::Focusable));
        match (is_row || role.is_pressable()) && facts.child_count > 0 {
            true => self.words_in(&handle.object, 0),
            false => Ok(String::new()),
        }
    }

    /// The object that is this one's label.
    pub fn labeller(&self, object: &Object) -> Result<Option<Object>> {
        Ok(self.relations(object).get()?.and_then(labeller_among))
    }

    pub fn relations(&self, object: &Object) -> Pending<'_, Relations> {
        self.client.call(object, "Accessible.GetRelationSet", &())
    }

    /// The first words in or below an object. Those in a field are its contents, and never count.
    pub fn words_in(&self, object: &Object, depth: usize) -> Result<String> {
        let Some(facts) = self.facts_of(object)? else { return Ok(String::new()) };
        let role = role_of(&facts);
        if depth > 0 && (is_field(role) || is_menu(role) || !facts.has(State::Visible)) {
            return Ok(String::new());
        }
        let mut words = self.name_of(object, &facts)?;
        if words.is_empty() && facts.offers("Text") && !is_field(role) {
            words = plain(&self.whole_text(object)?);
        }
        if words.is_empty()
            && depth < DEEPEST_WORDS
            && (1..=MOST_PARTS).contains(&facts.child_count)
        {
            for child in self.children_of(object)? {
                words = self.words_in(&child, depth + 1)?;
                if !words.is_empty() {
                    break;
                }
            }
        }
        Ok(words)
    }

    /// What a combo box without a field shows. Its selection is its own, or that of its list.
    fn choice(&self, combo: &Control, text: &str) -> Result<String> {
        let object = &combo.handle.object;
        if !plain(text).is_empty() {
            return Ok(plain(text));
        }
        let parts = self.children_of(object)?;
        for holder in std::iter::once(object).chain(parts.iter().take(MOST_PARTS)) {
            if self.facts_of(holder)?.is_some_and(|facts| facts.offers("Selection"))
                && let Some(chosen) = self
                    .client
                    .call::<Reference>(holder, "Selection.GetSelectedChild", &0)
                    .object()?
            {
                return self.words_in(&chosen, 0);
            }
        }
        // Qt Quick shows it in a field.
        if let Some(field) = parts.first()
            && self.facts_of(field)?.is_some_and(|facts| role_of(&facts) == Role::TextField)
        {
            return self.whole_text(field);
        }
        if self.toolkit.tree.keeps_undrawn_pages
            && let Some(words) = self.drawn_choice(combo)?
        {
            return Ok(words);
        }
        self.words_in(object, 0)
    }
}

fn is_input(role: Role) -> bool {
    is_field(role) || role.is_pressable() || role == Role::Slider
}

fn labeller_among(relations: Relations) -> Option<Object> {
    related(relations, &[LABELLED_BY]).next()
}

/// The objects that relations of these kinds point to.
pub fn related(relations: Relations, kinds: &[u32]) -> impl Iterator<Item = Object> {
    let wanted = relations.into_iter().filter(|(kind, _)| kinds.contains(kind));
    wanted.flat_map(|(_, objects)| objects).filter_map(Object::from)
}

fn answer<T>(asked: Option<Pending<T>>) -> Result<Option<T>> {
    Ok(asked.map(Pending::get).transpose()?.flatten())
}

fn known_or_answered<T: Default>(wanted: Option<Result<T, Pending<T>>>) -> Result<T> {
    wanted.map_or(Ok(T::default()), |it| it.or_else(Pending::or_default))
}

/// Whether the control is checked, or None if it cannot be.
pub fn checked(facts: &Facts, role: Role) -> Option<bool> {
    let is_on = facts.has(State::Checked) || (facts.has(State::Pressed) && role != Role::Tab);
    let toggles = matches!(role, Role::Checkbox | Role::RadioButton | Role::ToggleButton)
        || matches!(facts.kind, AtspiRole::CheckMenuItem | AtspiRole::RadioMenuItem)
        || facts.has(State::Checkable);
    (toggles || is_on).then_some(is_on)
}
