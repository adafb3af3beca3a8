//! macOS's roles in our vocabulary.

use platform::Role;

pub fn role(role: &str, subrole: &str) -> Role {
    match (role, subrole) {
        ("AXWindow", "AXDialog" | "AXSystemDialog" | "AXAlert") => Role::Dialog,
        ("AXWindow", _) => Role::Window,
        ("AXSheet" | "AXDialog" | "AXPopover", _) | (_, "AXApplicationDialog") => Role::Dialog,
        (_, "AXApplicationAlert" | "AXApplicationAlertDialog") => Role::Alert,
        (_, "AXApplicationStatus") => Role::StatusBar,
        ("AXSortButton", _) | (_, "AXSortButton") => Role::ColumnHeader,
        ("AXSwitch", _) | (_, "AXSwitch") => Role::Switch,
        ("AXDisclosureTriangle", _) | (_, "AXToggle" | "AXToggleButton") => Role::ToggleButton,
        (_, "AXTabButton") => Role::Tab,
        ("AXButton" | "AXColorWell" | "AXDockItem", _) => Role::Button,
        ("AXPopUpButton" | "AXMenuButton", _) => Role::PopUpButton,
        ("AXComboBox", _) => Role::ComboBox,
        ("AXCheckBox", _) => Role::Checkbox,
        ("AXRadioButton", _) => Role::RadioButton,
        ("AXLink", _) => Role::Link,
        ("AXTextField" | "AXSecureTextField", _) => Role::TextField,
        ("AXTextArea", _) => Role::TextArea,
        ("AXStaticText" | "AXListMarker", _) => Role::StaticText,
        ("AXHeading", _) => Role::Heading,
        ("AXImage", _) => Role::Image,
        ("AXLayoutArea", _) => Role::Canvas,
        ("AXPage", _) | (_, "AXDocument") => Role::Document,
        ("AXWebArea", _) => Role::WebArea,
        ("AXSlider", _) => Role::Slider,
        ("AXIncrementor", _) => Role::Stepper,
        ("AXDateField" | "AXDateTimeArea" | "AXTimeField", _) => Role::DateField,
        (
            "AXProgressIndicator" | "AXBusyIndicator" | "AXLevelIndicator" | "AXRelevanceIndicator",
            _,
        ) => Role::ProgressBar,
        ("AXScrollArea", _) => Role::ScrollArea,
        ("AXScrollBar", _) => Role::ScrollBar,
        ("AXSplitter", "AXContentSeparator") => Role::Separator,
        ("AXSplitter", _) => Role::Splitter,
        ("AXToolbar", _) => Role::Toolbar,
        ("AXHelpTag", _) | (_, "AXUserInterfaceTooltip") => Role::Tooltip,
        ("AXTabGroup", _) => Role::TabGroup,
        ("AXMenuBar", _) => Role::MenuBar,
        ("AXMenuBarItem", _) => Role::Menu,
        ("AXMenuItem", _) => Role::MenuItem,
        ("AXList" | "AXGrid", _) => Role::List,
        ("AXOutline", _) => Role::Tree,
        ("AXTable", _) => Role::Table,
        ("AXRow", "AXOutlineRow") => Role::TreeItem,
        ("AXRow", _) => Role::Row,
        ("AXCell", _) => Role::Cell,
        _ => Role::Group,
    }
}

/// Whether a walk leaves this role out: it is a window of its own, or repeats what the rows hold.
pub fn is_listed_elsewhere(role: &str) -> bool {
    matches!(role, "AXSheet" | "AXColumn" | "AXWindow" | "AXApplication")
}

/// Whether a control's children are mere parts of it, which would each cost a round trip.
pub fn is_leaf(role: Role) -> bool {
    use Role::*;
    matches!(role, Slider | ScrollBar | ProgressBar | Separator | Splitter | Checkbox | Switch)
}

pub fn holds_text(role: Role) -> bool {
    matches!(role, Role::TextField | Role::TextArea | Role::ComboBox | Role::Terminal)
}

pub fn is_row(role: Role) -> bool {
    matches!(role, Role::Row | Role::TreeItem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subrole_outranks_its_role_where_it_tells_more() {
        for (ax, subrole, ours) in [
            ("AXCheckBox", "", Role::Checkbox),
            ("AXCheckBox", "AXSwitch", Role::Switch),
            ("AXCheckBox", "AXToggle", Role::ToggleButton),
            ("AXRadioButton", "AXTabButton", Role::Tab),
            ("AXButton", "AXSortButton", Role::ColumnHeader),
            ("AXButton", "AXCloseButton", Role::Button),
            ("AXTextField", "AXSecureTextField", Role::TextField),
            ("AXRow", "AXOutlineRow", Role::TreeItem),
            ("AXWindow", "AXSystemDialog", Role::Dialog),
            ("AXWindow", "AXStandardWindow", Role::Window),
            ("AXGroup", "AXApplicationDialog", Role::Dialog),
            ("AXNeverHeardOf", "", Role::Group),
        ] {
            assert_eq!(role(ax, subrole), ours, "{ax} {subrole}");
        }
    }

    #[test]
    fn a_condition_that_names_a_macos_role_finds_what_it_became() {
        let names = "AXWindow AXSheet AXButton AXPopUpButton AXMenuButton AXComboBox AXCheckBox \
            AXRadioButton AXDisclosureTriangle AXLink AXTextField AXTextArea AXStaticText AXHeading \
            AXImage AXWebArea AXSlider AXIncrementor AXDateField AXProgressIndicator AXScrollArea \
            AXScrollBar AXSplitter AXToolbar AXTabGroup AXMenuBarItem AXMenuItem AXList AXOutline \
            AXTable AXRow AXCell AXGroup AXSplitGroup AXRadioGroup";
        for name in names.split_whitespace() {
            assert!(Role::named(name).contains(&role(name, "")), "{name}");
        }
    }
}
