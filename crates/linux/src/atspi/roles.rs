//! AT-SPI's roles in our vocabulary.

use atspi_common::{Role as AtspiRole, State};
use platform::Role;

use super::object::Facts;

pub fn role_of(facts: &Facts) -> Role {
    use AtspiRole::*;
    let field = if facts.has(State::MultiLine) { Role::TextArea } else { Role::TextField };
    let role = match facts.kind {
        Frame | Window => Role::Window,
        Dialog | FileChooser | ColorChooser | FontChooser => Role::Dialog,
        Alert | Notification | InfoBar => Role::Alert,
        Button if facts.has(State::HasPopup) => Role::PopUpButton,
        Button => Role::Button,
        PushButtonMenu => Role::PopUpButton,
        ToggleButton => Role::ToggleButton,
        ComboBox => Role::ComboBox,
        CheckBox => Role::Checkbox,
        RadioButton => Role::RadioButton,
        Link => Role::Link,
        PasswordText => Role::TextField,
        Text | Entry | Editbar => field,
        Label | Static | Caption | AcceleratorLabel => Role::StaticText,
        Heading => Role::Heading,
        Image | Icon | Animation | ImageMap | CHART => Role::Image,
        Canvas | DrawingArea => Role::Canvas,
        Terminal => Role::Terminal,
        DocumentWeb => Role::WebArea,
        DocumentFrame | DocumentText | DocumentSpreadsheet | DocumentPresentation
        | DocumentEmail => Role::Document,
        Slider | Dial => Role::Slider,
        DateEditor => Role::DateField,
        SpinButton => Role::Stepper,
        ProgressBar | LevelBar => Role::ProgressBar,
        ScrollPane => Role::ScrollArea,
        ScrollBar => Role::ScrollBar,
        SplitPane if facts.child_count == 0 => Role::Splitter,
        Separator => Role::Separator,
        ToolBar => Role::Toolbar,
        StatusBar => Role::StatusBar,
        ToolTip => Role::Tooltip,
        PageTabList => Role::TabGroup,
        PageTab => Role::Tab,
        // A title in Qt Quick's bar.
        MenuBar if facts.child_count == 0 && !facts.name.is_empty() => Role::Menu,
        MenuBar => Role::MenuBar,
        Menu | PopupMenu => Role::Menu,
        MenuItem if facts.has(State::HasPopup) => Role::Menu,
        MenuItem | CheckMenuItem | RadioMenuItem | TearoffMenuItem => Role::MenuItem,
        List | ListBox | DescriptionList => Role::List,
        ListItem => Role::ListItem,
        Tree | TreeTable => Role::Tree,
        TreeItem => Role::TreeItem,
        Table => Role::Table,
        TableRow => Role::Row,
        TableCell => Role::Cell,
        ColumnHeader | TableColumnHeader => Role::ColumnHeader,
        RowHeader | TableRowHeader => Role::RowHeader,
        _ => Role::Group,
    };
    // A paragraph of a document, or an editable part of a page.
    let takes_text = facts.has(State::Editable) && facts.offers("Text");
    if takes_text && role == Role::Group { Role::TextArea } else { role }
}

/// Whether its text is its value, and not its label.
pub fn is_field(role: Role) -> bool {
    use Role::*;
    matches!(role, TextField | TextArea | ComboBox | Stepper | Terminal)
}

/// Whether its children are only the parts that it is drawn from.
pub fn is_leaf(role: Role) -> bool {
    use Role::*;
    matches!(role, TextField | TextArea | Terminal | Slider | ScrollBar | ProgressBar)
}

pub fn is_menu(role: Role) -> bool {
    matches!(role, Role::Menu | Role::MenuItem)
}
