//! The parts of a profile that say how a toolkit describes its controls over AT-SPI.

use std::time::Duration;

/// How a toolkit's accessibility tree departs from the usual.
#[derive(Clone, Copy)]
pub struct TreeQuirks {
    /// Whether it has a tree, and why one may be missing.
    pub support: TreeSupport,
    /// Whether `Cache.GetItems` is missing, or worse than a walk.
    pub avoids_bulk_read: bool,
    /// Whether `Properties.GetAll` is harmless, and quicker than asking for each property.
    pub gives_all_properties: bool,
    /// The releases, by the start of their version, that give every control an empty `AccessibleId`.
    pub lacks_identifiers_in: &'static [&'static str],
    /// Whether it lists its windows in the order that it made them, as their X11 ids go. That tells
    /// apart windows of one title and size where the toolkit gives no place.
    pub lists_windows_in_order: bool,
    /// Whether it describes the parts of a window only once it has been asked for the window's
    /// attributes.
    pub describes_parts_on_request: bool,
    /// Whether its own controls name as their parent a frame that hangs in no tree, so that the way
    /// to them must be searched from the window down.
    pub has_detached_root: bool,
    /// Whether a second tree hangs in its own, below a socket and a plug.
    pub has_plugs: bool,
    /// Whether it does not set the `Showing` state, so that `Visible` must stand in.
    pub lacks_showing_state: bool,
    /// Whether it calls the rows of a list invisible once they are scrolled away.
    pub hides_scrolled_rows: bool,
    /// Whether a page that is no longer shown keeps its place and states, so that further calls
    /// must tell whether a control is drawn.
    pub keeps_undrawn_pages: bool,
    /// Whether any filler clips its children. A scroll area and its viewport then have no role of
    /// their own, and no widget shows beyond its parent.
    pub fillers_clip: bool,
    /// Whether a widget inside a disabled one still calls itself enabled.
    pub omits_inherited_disabled: bool,
    /// Whether it names a widget without a name after its class, names every notebook tab "Tab",
    /// and says a button's words twice.
    pub invents_names: bool,
    /// Whether it answers a hit test in a page with a guess, and asks the page meanwhile for the
    /// next time.
    pub hit_test_lags: bool,
    /// Whether a dialog may have the role of a filler.
    pub dialog_may_lack_role: bool,
    /// Whether it calls no dialog modal, so that on Wayland any of them may block its app.
    pub omits_modal_state: bool,
    /// How its file dialog is recognised.
    pub file_dialog: FileDialog,
}

/// Whether a toolkit describes its controls.
#[derive(Clone, Copy)]
pub enum TreeSupport {
    /// It does if the app is on the accessibility bus.
    Expected,
    /// It decides that as the app starts. This is the message for an app that decided against.
    DecidedAtStart(&'static str),
    /// It does if the app has loaded a library for each of `names`, whose name starts like it.
    Library { names: &'static [&'static str], reason: &'static str, cure: &'static str },
    /// It does, except in a window that holds a plug. Asking about that would freeze the app.
    NotWithPlug(&'static str),
    /// It never does, so no read waits for a tree to arrive.
    Never,
}

/// What marks a window as a file dialog.
#[derive(Clone, Copy)]
pub enum FileDialog {
    /// A control with the role of a file chooser. Its search field is, in any language, the one
    /// with an icon inside.
    Role,
    /// That role, or a control with one of these names.
    RoleOrName(&'static [&'static str]),
    /// The field for the path, by the end of its identifier or by its label.
    PathField { identifier: &'static str, label: &'static str },
}

/// How the places that a toolkit reports relate to the desktop.
#[derive(Clone, Copy)]
pub struct GeometryQuirks {
    /// Whether it knows no place on the screen, and reports places within the window or popup.
    pub is_window_relative: bool,
    /// What a window's reported extents cover on X11.
    pub frame: FrameExtents,
    /// Whether a window's extents never include its shadows. Otherwise, on Wayland, the visible
    /// part is searched among the window's children.
    pub frame_excludes_shadows: bool,
    /// Whether, on Wayland, a window's extents leave out the title bar and border that it draws.
    pub frame_excludes_decorations: bool,
    /// Whether an app may be scaled by any factor of its own, such as `QT_SCALE_FACTOR`.
    pub has_own_scale: bool,
    /// Whether a window has no extents, so that those of its first child stand in.
    pub frame_lacks_extents: bool,
    /// Whether its own controls leave the GTK menu bar above them out of their places.
    pub omits_menu_bar: bool,
    /// Whether, on Wayland, it places a page's controls in pixels and its own in points.
    pub places_pages_in_pixels: bool,
    /// How long after scrolling it may still report the old places.
    pub scroll_lag: Option<Duration>,
}

/// What the extents of a top-level object cover.
#[derive(Clone, Copy, Debug)]
pub enum FrameExtents {
    /// The window. A scaled app keeps the corner of its display in place, and divides the rest.
    Plain,
    /// The window and its decorations, all divided by a whole number.
    Decorated,
    /// The window less an even border, at no particular place.
    SizeOnly,
}

/// How a toolkit's `Text` and `EditableText` interfaces depart from the usual.
#[derive(Clone, Copy)]
pub struct TextQuirks {
    /// Whether offsets count UTF-16 units instead of characters.
    pub counts_utf16: bool,
    /// Whether it adds U+FEFF after each character that takes two UTF-16 units.
    pub pads_wide_characters: bool,
    /// Whether it converts a selection's ends from UTF-16 units once too often. Its caret is right.
    pub miscounts_selection: bool,
    /// Whether it may make a selection and never answer the call.
    pub selects_without_answer: bool,
    /// Whether `InsertText` takes its length in offsets instead of bytes.
    pub insert_length_is_offsets: bool,
    /// Whether a parent's text is repeated in its children.
    pub repeats_in_children: bool,
    /// Whether a field that hides its text has an ordinary role and gives the real text, so that
    /// each field must be tested before it is read.
    pub exposes_masked_text: bool,
}

/// How a toolkit describes and runs its menus.
#[derive(Clone, Copy)]
pub struct MenuQuirks {
    /// How a command can run while its menu stays closed.
    pub closed_commands: ClosedMenuCommands,
    /// How an option can be chosen while its drop-down stays closed.
    pub closed_options: ClosedOptions,
    /// Whether an item's enabled state may be out of date until its menu opens.
    pub enables_items_on_opening: bool,
    /// Whether it calls everything in a closed menu invisible.
    pub hides_closed_items: bool,
    /// Whether an open menu's items lack the `Showing` state, so that only their places tell.
    pub open_items_lack_showing_state: bool,
    /// Whether a closed menu has no items to read, and its title in the bar has an item's role.
    pub omits_closed_items: bool,
    /// Whether an open menu hangs in its window's tree, instead of being a top-level object.
    pub hang_in_window: bool,
    /// Whether it draws menus inside the window, where the display server does not see them.
    pub drawn: DrawnMenus,
    /// Whether it draws popovers inside the window. A click outside a modal one only closes it.
    pub has_popovers: bool,
    /// Whether an open list's item that is out of view is picked by its action, and not by keys.
    pub picks_by_action: bool,
    /// Whether a sent click opens no submenu, and only a pointer that stays on its item does.
    pub submenus_need_hover: bool,
    /// Whether a menu may open with the focus on none of its items, where no key can bring it.
    pub may_lose_keys: bool,
    /// Whether it reports wrong places for an open menu's items, which must be picked by keys.
    pub misplaces_items: bool,
    /// What shows that an item leads to a submenu.
    pub submenu_sign: SubmenuSign,
    /// Whether it closes a menu by itself once the menu's X11 window is unmapped.
    pub close_when_unmapped: bool,
    /// Whether a tooltip's X11 window has the type of a menu.
    pub types_tooltips_as_menus: bool,
}

/// The menus that a toolkit draws inside its window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawnMenus {
    None,
    /// They hang directly in the window, newest last, and leave the person's devices alone. So do
    /// its dialogs, which do not tell whether they are modal.
    Overlays,
    /// They hang anywhere, newest first, and the app grabs the person's devices meanwhile.
    Grabbing,
    /// Only the suggestions for a page's field, whose window has the type of a notification.
    Suggestions,
}

/// The way to run a menu's command without opening the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosedMenuCommands {
    /// None is known to be safe.
    Unsupported,
    /// The item's accessibility action.
    Action,
    /// The item's keyboard shortcut, if it has a reliable one.
    Shortcut,
}

/// What tells an item that opens a submenu from one that runs a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SubmenuSign {
    /// Its role or states.
    Role,
    /// It has children.
    Children,
    /// Its last child, the arrow, has this name.
    Arrow(&'static str),
}

/// How an option of a closed drop-down is chosen, so that the app notices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosedOptions {
    /// Through the drop-down's own selection.
    Selection,
    /// Through the option's action.
    Action,
    Unsupported,
}
