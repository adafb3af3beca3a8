//! The one vocabulary of control roles, on every platform.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::loose::fold;

macro_rules! roles {
    ($($name:ident $([$($alias:literal),*])?,)*) => {
        /// The kind of a control, in the same words on every platform.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub enum Role {
            /// A container, or anything that the vocabulary has no word for.
            #[default]
            Group,
            $($name,)*
        }

        impl Role {
            pub const ALL: &[Role] = &[Role::Group, $(Role::$name),*];

            /// Other names that conditions accept: macOS's without `AX`, and the reference's wider words.
            fn aliases(self) -> &'static [&'static str] {
                match self {
                    Role::Group => &["splitgroup", "radiogroup", "panel"],
                    $(Role::$name => &[$($($alias),*)?],)*
                }
            }
        }
    };
}

roles! {
    Window,
    Dialog ["sheet"],
    Alert,
    Button ["pushbutton"],
    ToggleButton ["button", "checkbox", "disclosuretriangle"],
    PopUpButton ["button", "menubutton"],
    ComboBox ["popupbutton"],
    Checkbox,
    RadioButton ["checkbox", "radio"],
    Switch ["checkbox"],
    Link,
    TextField ["securetextfield", "entry", "textbox"],
    TextArea ["textfield", "textbox"],
    StaticText ["text", "label"],
    Heading,
    Image,
    Canvas,
    Terminal,
    Document,
    WebArea ["document"],
    Slider,
    Stepper ["incrementor", "spinbutton"],
    DateField,
    ProgressBar ["progressindicator", "levelindicator", "busyindicator"],
    ScrollArea,
    ScrollBar,
    Splitter,
    Separator,
    Toolbar,
    StatusBar,
    Tooltip ["helptag"],
    TabGroup,
    Tab,
    MenuBar,
    Menu ["menubaritem"],
    MenuItem,
    List,
    ListItem ["row"],
    Tree ["outline"],
    TreeItem ["row"],
    Table,
    Row,
    Cell,
    ColumnHeader,
    RowHeader,
}

impl Role {
    /// Every role that a caller may mean by this name, in any letter case.
    pub fn named(name: &str) -> Vec<Role> {
        let folded = fold(name);
        let name = folded.strip_prefix("ax").unwrap_or(&folded);
        let answers = |role: &Role| {
            role.to_string().eq_ignore_ascii_case(name) || role.aliases().contains(&name)
        };
        Role::ALL.iter().copied().filter(answers).collect()
    }

    /// Whether a click on it does something, and its label says what.
    pub fn is_pressable(self) -> bool {
        use Role::*;
        matches!(
            self,
            Button
                | ToggleButton
                | PopUpButton
                | Checkbox
                | RadioButton
                | Switch
                | Link
                | Tab
                | Menu
                | MenuItem
        )
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
