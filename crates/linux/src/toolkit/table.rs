//! One entry for each toolkit, written as its differences from [`BASE`].

use std::time::Duration;

use super::base::BASE;
use super::detection::Signature::{MappedFile, ProcessName};
use super::*;

/// The first entry that fits a process wins. GTK comes last, since many apps load it only for its
/// theme.
pub(super) static PROFILES: &[Profile] =
    &[XTERM, FIREFOX, CHROMIUM, LIBREOFFICE, QT, AWT, TK, GTK4, GTK3];

/// Keys go to the top-level window, and pointer events to the window under the point.
const TO_CHILD: Routes = Routes { keys: Route::Sent, ..Routes::all(Route::SentToChild) };

/// During a drag GTK asks the server where the pointer is, so a drag needs the real one.
const GTK3_ROUTES: Routes = Routes { drag: Route::Real, ..TO_CHILD };

/// GTK reads its windows through XInput 2, so one that selects core buttons is not drawn by GTK.
const NOT_GTK: WindowVariant = WindowVariant::Profile(&UNKNOWN);

const BROWSER_TREE: TreeSupport = TreeSupport::DecidedAtStart(
    "The browser describes no controls. It decides that as it starts, so it would after a restart.",
);

/// An app that fits no entry. Real events are the best guess for it. If it has a tree, its fields
/// are edited and focused through the standard calls.
pub(super) const UNKNOWN: Profile = Profile {
    input: InputQuirks { direct_edits: DirectEdits::AllFields, ..BASE.input },
    focus: FocusQuirks { grabs_without_activating: true, ..BASE.focus },
    ..BASE
};

/// Java's AWT and Swing. They may load GTK for its theme, and must not be taken for it.
const AWT: Profile =
    Profile { name: "awt", signatures: &[MappedFile("libawt_xawt.so")], ..UNKNOWN };

const GTK3: Profile = Profile {
    name: "gtk3",
    signatures: &[MappedFile("libgtk-3.so")],
    x11: X11Quirks {
        routes: GTK3_ROUTES,
        with_core_buttons: NOT_GTK,
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Blocking,
        needs_wheel_notches: true,
        code_points: CodePoints::UnshiftedDigits,
        direct_edits: DirectEdits::AllFields,
        cell_editor: CellEditor::SecondClick,
        has_toggle_cells: true,
        ..BASE.input
    },
    focus: FocusQuirks {
        accepts_synthetic: true,
        routes_keys_by_window: true,
        marks_late: true,
        ..BASE.focus
    },
    tree: TreeQuirks { gives_all_properties: true, ..BASE.tree },
    geometry: GeometryQuirks { frame: FrameExtents::Decorated, ..BASE.geometry },
    menus: MenuQuirks {
        // The action would run a dialog within the call, and could hang in it.
        closed_commands: ClosedMenuCommands::Shortcut,
        closed_options: ClosedOptions::Selection,
        close_when_unmapped: true,
        ..BASE.menus
    },
    ..BASE
};

/// It drops sent events, so all input takes the real devices.
const GTK4: Profile = Profile {
    name: "gtk4",
    signatures: &[MappedFile("libgtk-4.so")],
    x11: X11Quirks {
        with_core_buttons: NOT_GTK,
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Safe,
        press_lag: Duration::from_millis(260),
        needs_wheel_notches: true,
        code_points: CodePoints::UnshiftedDigits,
        direct_edits: DirectEdits::AllFields,
        ..BASE.input
    },
    focus: FocusQuirks { needs_real_focus: true, grabs_without_activating: true, ..BASE.focus },
    tree: TreeQuirks {
        lacks_identifiers_in: &["4.6.", "4.8.", "4.10."],
        lists_windows_in_order: true,
        lacks_showing_state: true,
        keeps_undrawn_pages: true,
        omits_inherited_disabled: true,
        invents_names: true,
        // The file dialog of GTK 4.8.
        dialog_may_lack_role: true,
        // The widget's name in 4.8. Newer versions give it none, which leaves its sidebar's first
        // row.
        file_dialog: FileDialog::RoleOrName(&["GtkFileChooserWidget", "Open your personal folder"]),
        ..BASE.tree
    },
    geometry: GeometryQuirks {
        is_window_relative: true,
        frame: FrameExtents::SizeOnly,
        frame_excludes_shadows: true,
        ..BASE.geometry
    },
    text: TextQuirks {
        // Seen in GTK 4.8.
        selects_without_answer: true,
        exposes_masked_text: true,
        ..BASE.text
    },
    menus: MenuQuirks {
        omits_closed_items: true,
        hang_in_window: true,
        submenu_sign: SubmenuSign::Arrow("GtkBuiltinIcon"),
        close_when_unmapped: true,
        ..BASE.menus
    },
    ..BASE
};

/// LibreOffice with its GTK interface.
const LIBREOFFICE: Profile = Profile {
    name: "libreoffice",
    signatures: &[MappedFile("libvclplug_gtk")],
    x11: X11Quirks {
        routes: GTK3_ROUTES,
        with_core_buttons: NOT_GTK,
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Blocking,
        needs_wheel_notches: true,
        code_points: CodePoints::UnshiftedDigits,
        direct_edits: DirectEdits::AllFields,
        ..BASE.input
    },
    focus: FocusQuirks { accepts_synthetic: true, needs_focus_out_first: true, ..BASE.focus },
    tree: TreeQuirks {
        // Its bulk read has all of its menus, and takes longer than a walk.
        avoids_bulk_read: true,
        has_detached_root: true,
        ..BASE.tree
    },
    geometry: GeometryQuirks {
        frame: FrameExtents::Decorated,
        omits_menu_bar: true,
        ..BASE.geometry
    },
    text: TextQuirks { counts_utf16: true, ..BASE.text },
    menus: MenuQuirks { close_when_unmapped: true, ..BASE.menus },
    ..BASE
};

/// Qt 5 and Qt 6.
const QT: Profile = Profile {
    name: "qt",
    signatures: &[
        MappedFile("libqxcb.so"),
        MappedFile("libQt5WaylandClient.so"),
        MappedFile("libQt6WaylandClient.so"),
    ],
    x11: X11Quirks {
        // It takes wheel events only from a device.
        routes: Routes { wheel: Route::Real, ..Routes::all(Route::Sent) },
        ping: Ping::TwiceIfListed,
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Safe,
        press_lag: Duration::from_millis(110),
        scrolls_by_scroll_bar: true,
        holds_keys_for_registry: true,
        // An app that waits for a line's `textEdited` notices only keys.
        direct_edits: DirectEdits::MultiLineFields,
        typing_raises_completions: true,
        shortens_unfocused_path: true,
        cell_editor: CellEditor::F2,
        ..BASE.input
    },
    focus: FocusQuirks {
        accepts_synthetic: true,
        activates_blocking_dialog: true,
        keeps_stale_mark: true,
        grabs_without_activating: true,
        ..BASE.focus
    },
    tree: TreeQuirks {
        support: TreeSupport::DecidedAtStart(
            "The app describes no controls. Qt decides that as it starts, so it would after a restart.",
        ),
        // It offers none.
        avoids_bulk_read: true,
        hides_scrolled_rows: true,
        fillers_clip: true,
        omits_modal_state: true,
        file_dialog: FileDialog::PathField { identifier: "fileNameEdit", label: "File name:" },
        ..BASE.tree
    },
    geometry: GeometryQuirks {
        frame_excludes_shadows: true,
        frame_excludes_decorations: true,
        has_own_scale: true,
        ..BASE.geometry
    },
    text: TextQuirks { counts_utf16: true, insert_length_is_offsets: true, ..BASE.text },
    menus: MenuQuirks {
        closed_commands: ClosedMenuCommands::Action,
        hides_closed_items: true,
        submenu_sign: SubmenuSign::Children,
        ..BASE.menus
    },
    ..BASE
};

/// Chromium and Electron. No field is edited directly, since a page that keeps its own copy of a
/// field's text notices only keys.
const CHROMIUM: Profile = Profile {
    name: "chromium",
    signatures: &[MappedFile("chrome_100_percent.pak")],
    is_browser: true,
    x11: X11Quirks {
        routes: Routes::all(Route::Sent),
        // Its file dialogs are GTK's own.
        without_core_buttons: WindowVariant::Profile(&GTK3),
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Safe,
        code_points: CodePoints::AnyDigits,
        truncates_key_characters: true,
        ..BASE.input
    },
    focus: FocusQuirks {
        accepts_synthetic: true,
        drops_keys_when_unfocused: true,
        grabs_without_activating: true,
        ..BASE.focus
    },
    tree: TreeQuirks {
        support: BROWSER_TREE,
        // Its bulk read has either none of a page, or all of one of any size.
        avoids_bulk_read: true,
        gives_all_properties: true,
        describes_parts_on_request: true,
        hit_test_lags: true,
        ..BASE.tree
    },
    geometry: GeometryQuirks {
        places_pages_in_pixels: true,
        // It reports where a page's controls have moved to at most once in this time.
        scroll_lag: Some(Duration::from_millis(550)),
        ..BASE.geometry
    },
    text: TextQuirks { miscounts_selection: true, repeats_in_children: true, ..BASE.text },
    menus: MenuQuirks { closed_options: ClosedOptions::Action, ..BASE.menus },
};

/// As in [`CHROMIUM`], no field is edited directly.
const FIREFOX: Profile = Profile {
    name: "firefox",
    signatures: &[MappedFile("libxul.so")],
    is_browser: true,
    x11: X11Quirks {
        routes: Routes::all(Route::Sent),
        // It reads XInput 2 events, as with `MOZ_USE_XINPUT2`.
        without_core_buttons: WindowVariant::Routes(GTK3_ROUTES),
        receipt_is_proof: true,
        paints_every_pixel: true,
        ..BASE.x11
    },
    input: InputQuirks {
        press: Press::Safe,
        code_points: CodePoints::UnshiftedDigits,
        ..BASE.input
    },
    focus: FocusQuirks {
        accepts_synthetic: true,
        needs_focus_out_first: true,
        grabs_without_activating: true,
        ..BASE.focus
    },
    tree: TreeQuirks {
        support: BROWSER_TREE,
        // Its bulk read has either none of a page, or all of one of any size.
        avoids_bulk_read: true,
        gives_all_properties: true,
        ..BASE.tree
    },
    text: TextQuirks { counts_utf16: true, pads_wide_characters: true, ..BASE.text },
    ..BASE
};

const TK: Profile = Profile {
    name: "tk",
    signatures: &[MappedFile("libtk8."), MappedFile("libtcl9tk9.")],
    x11: X11Quirks {
        routes: TO_CHILD,
        ping: Ping::Unlisted,
        receipt_is_proof: true,
        has_unmarked_modal_dialogs: true,
        ..BASE.x11
    },
    input: InputQuirks { press: Press::Safe, direct_edits: DirectEdits::AllFields, ..BASE.input },
    focus: FocusQuirks {
        accepts_synthetic: true,
        drops_keys_when_unfocused: true,
        grabs_without_activating: true,
        ..BASE.focus
    },
    tree: TreeQuirks { support: TreeSupport::Never, ..BASE.tree },
    ..BASE
};

/// It drops sent events. It is known by its name, since its maps cannot be read where it is
/// set-gid.
const XTERM: Profile = Profile {
    name: "xterm",
    signatures: &[ProcessName("xterm")],
    x11: X11Quirks { ping: Ping::Editres, receipt_is_proof: true, ..BASE.x11 },
    input: InputQuirks {
        press: Press::Safe,
        lacks_paste_key: true,
        direct_edits: DirectEdits::AllFields,
        ..BASE.input
    },
    focus: FocusQuirks { grabs_without_activating: true, ..BASE.focus },
    tree: TreeQuirks { support: TreeSupport::Never, ..BASE.tree },
    ..BASE
};
