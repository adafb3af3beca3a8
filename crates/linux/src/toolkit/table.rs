//! One entry for each toolkit, written as its differences from [`BASE`].

use std::time::Duration;

use super::base::BASE;
use super::detection::Signature::{Declared, Embedded, MappedFile, MappedFileEnding, ProcessName};
use super::*;

/// The first entry that fits a process wins. GTK comes late, since many apps load it only for its
/// theme, and the libraries for games last, since video libraries load them too.
pub(super) static PROFILES: &[Profile] = &[
    XTERM,
    FIREFOX,
    CHROMIUM,
    LIBREOFFICE,
    QT_QUICK,
    QT,
    AWT,
    TK,
    WEBKIT_GTK4,
    WEBKIT_GTK3,
    FLUTTER,
    WX,
    GTK4,
    GTK3,
    GTK2,
    WINIT,
    GLFW,
    SDL3,
    SDL2,
];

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
const AWT: Profile = Profile {
    name: "awt",
    signatures: &[MappedFile("libawt_xawt.so")],
    x11: X11Quirks {
        routes: TO_CHILD,
        ping: Ping::EmptyDrag,
        receipt_is_proof: true,
        takes_focus_at_press: true,
        truncates_key_characters: true,
        ..BASE.x11
    },
    focus: FocusQuirks { accepts_synthetic: true, takes_focus_through_proxy: true, ..BASE.focus },
    tree: TreeQuirks {
        support: TreeSupport::Library {
            names: &["libatk-wrapper.so"],
            reason: "Java describes its controls only through its ATK wrapper, which this app has not loaded.",
            cure: "Install the wrapper (Debian: libatk-wrapper-java), and start the app with desktop_launch.",
        },
        avoids_bulk_read: true,
        ..BASE.tree
    },
    geometry: GeometryQuirks { frame_lacks_extents: true, ..BASE.geometry },
    text: TextQuirks { counts_utf16: true, ..BASE.text },
    menus: MenuQuirks {
        closed_commands: ClosedMenuCommands::Action,
        drawn: DrawnMenus::Grabbing,
        misplaces_items: true,
        ..BASE.menus
    },
    ..BASE
};

const GTK2: Profile = Profile {
    name: "gtk2",
    signatures: &[MappedFile("libgtk-x11-2.0.so")],
    x11: X11Quirks { with_core_buttons: WindowVariant::Same, ..GTK3.x11 },
    tree: TreeQuirks {
        support: TreeSupport::Library {
            names: &["libgail.so", "libatk-bridge"],
            reason: "GTK 2 describes its controls only through the modules gail and atk-bridge, and this app has not loaded both.",
            cure: "Install them (Debian: libgail-common and libatk-adaptor), and start the app with desktop_launch.",
        },
        file_dialog: FileDialog::RoleOrName(&["Places"]),
        ..GTK3.tree
    },
    menus: MenuQuirks { open_items_lack_showing_state: true, has_popovers: false, ..GTK3.menus },
    // The gail module moves its mark only once the app is idle.
    focus: FocusQuirks { marks_former_until_idle: true, ..GTK3.focus },
    ..GTK3
};

const GTK3: Profile = Profile {
    name: "gtk3",
    signatures: &[MappedFile("libgtk-3.so"), Declared("gtk 3.")],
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
        relayed_receipt_is_proof: true,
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
        has_popovers: true,
        close_when_unmapped: true,
        ..BASE.menus
    },
    ..BASE
};

/// It drops sent events, so all input takes the real devices.
const GTK4: Profile = Profile {
    name: "gtk4",
    signatures: &[MappedFile("libgtk-4.so"), Declared("GTK 4.")],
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
        relayed_receipt_is_proof: true,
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
        may_lose_keys: true,
        types_tooltips_as_menus: true,
        omits_closed_items: true,
        hang_in_window: true,
        submenu_sign: SubmenuSign::Arrow("GtkBuiltinIcon"),
        close_when_unmapped: true,
        ..BASE.menus
    },
    ..BASE
};

/// GTK 3 with a web view, as in Tauri.
const WEBKIT_GTK3: Profile = Profile {
    name: "webkitgtk3",
    signatures: &[MappedFile("libwebkit2gtk-4.")],
    paints_late: true,
    tree: TreeQuirks { has_plugs: true, ..GTK3.tree },
    ..GTK3
};

const WEBKIT_GTK4: Profile = Profile {
    name: "webkitgtk4",
    signatures: &[MappedFile("libwebkitgtk-6.")],
    paints_late: true,
    tree: TreeQuirks { has_plugs: true, ..GTK4.tree },
    ..GTK4
};

/// Flutter draws all of its controls in one GTK 3 widget.
const FLUTTER: Profile = Profile {
    name: "flutter",
    signatures: &[MappedFile("libflutter_linux_gtk.so")],
    paints_late: true,
    input: InputQuirks { direct_edits: DirectEdits::Never, ..GTK3.input },
    tree: TreeQuirks {
        // Its plug asks its socket for their place over the bus, and waits 25 s for its own answer.
        support: TreeSupport::NotWithPlug(
            "Flutter freezes when it is asked where its controls are, so they are not read.",
        ),
        ..GTK3.tree
    },
    ..GTK3
};

/// wxWidgets on GTK 3.
const WX: Profile = Profile {
    name: "wx",
    signatures: &[MappedFile("libwx_gtk3u_core")],
    menus: MenuQuirks { enables_items_on_opening: true, submenus_need_hover: true, ..GTK3.menus },
    ..GTK3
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
        tab_buttons_need_real_press: true,
        relayed_receipt_is_proof: true,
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
    menus: MenuQuirks { enables_items_on_opening: true, close_when_unmapped: true, ..BASE.menus },
    ..BASE
};

/// Qt 5 and Qt 6.
const QT: Profile = Profile {
    name: "qt",
    signatures: &[
        MappedFile("libqxcb.so"),
        MappedFile("libQt5WaylandClient.so"),
        MappedFile("libQt6WaylandClient.so"),
        Declared("Qt "),
    ],
    x11: X11Quirks {
        // It takes wheel events only from a device.
        routes: Routes { wheel: Route::Real, ..Routes::all(Route::Sent) },
        ping: Ping::TwiceIfListed,
        menus_take_real_focus: true,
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
        relayed_receipt_is_proof: true,
        answers_relay_early: true,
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

/// An app that uses Qt Quick's controls, perhaps beside Qt's widgets.
const QT_QUICK: Profile = Profile {
    name: "qt_quick",
    signatures: &[MappedFile("libQt5QuickTemplates2.so"), MappedFile("libQt6QuickTemplates2.so")],
    menus: MenuQuirks { drawn: DrawnMenus::Overlays, ..QT.menus },
    ..QT
};

/// Chromium, the browsers that are built on it, and Electron. No field is edited directly, since a page that keeps its own copy of a
/// field's text notices only keys.
const CHROMIUM: Profile = Profile {
    name: "chromium",
    // Each maker puts its own name first.
    signatures: &[MappedFileEnding("_100_percent.pak")],
    is_browser: true,
    paints_late: true,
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
        relayed_receipt_is_proof: true,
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
    menus: MenuQuirks {
        closed_options: ClosedOptions::Action,
        drawn: DrawnMenus::Suggestions,
        ..BASE.menus
    },
};

/// As in [`CHROMIUM`], no field is edited directly.
const FIREFOX: Profile = Profile {
    name: "firefox",
    signatures: &[MappedFile("libxul.so")],
    is_browser: true,
    paints_late: true,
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
        sets_numbers_unnoticed: true,
        relayed_receipt_is_proof: true,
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
    menus: MenuQuirks { picks_by_action: true, hang_in_window: true, ..BASE.menus },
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

/// The windows of egui, Slint, Iced and others, described by AccessKit. It reads XInput 2 events,
/// which cannot be sent.
const WINIT: Profile = Profile {
    name: "winit",
    signatures: &[Embedded("WINIT_X11_SCALE_FACTOR")],
    x11: X11Quirks { receipt_is_proof: true, counts_wheel_twice: true, ..BASE.x11 },
    focus: FocusQuirks {
        needs_real_focus: true,
        // Slint names its focused control with its next frame.
        real_focus_lag: Some(Duration::from_millis(50)),
        ..BASE.focus
    },
    tree: TreeQuirks { avoids_bulk_read: true, ..BASE.tree },
    ..BASE
};

/// A game that believes itself focused may capture the pointer, so neither this nor [`SDL2`] gets a
/// synthetic focus.
const GLFW: Profile = Profile {
    name: "glfw",
    signatures: &[MappedFile("libglfw"), Embedded("GLFW_SELECTION")],
    x11: X11Quirks {
        routes: Routes { keys: Route::Sent, ..Routes::all(Route::Real) },
        receipt_is_proof: true,
        polls_devices: true,
        asks_for_pointer: true,
        ..BASE.x11
    },
    tree: TreeQuirks { support: TreeSupport::Never, ..BASE.tree },
    ..BASE
};

/// It also runs apps for SDL 2, which then load both.
const SDL3: Profile = Profile {
    name: "sdl3",
    signatures: &[MappedFile("libSDL3")],
    x11: X11Quirks { polls_devices: true, ..BASE.x11 },
    tree: TreeQuirks { support: TreeSupport::Never, ..BASE.tree },
    ..BASE
};

const SDL2: Profile = Profile {
    name: "sdl2",
    signatures: &[MappedFile("libSDL2-2")],
    x11: X11Quirks {
        routes: Routes::all(Route::Sent),
        receipt_is_proof: true,
        polls_devices: true,
        ..BASE.x11
    },
    tree: TreeQuirks { support: TreeSupport::Never, ..BASE.tree },
    ..BASE
};
