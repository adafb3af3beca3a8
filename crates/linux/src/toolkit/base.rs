//! The profile that every entry of the table starts from.

use std::time::Duration;

use super::*;

/// A toolkit of which nothing is known. It gets real events, no receipt for background input counts
/// as proof, and no accessibility call stands in for a click, a key or a menu. An entry turns on
/// only what its fixture has shown to work.
pub(super) const BASE: Profile = Profile {
    name: "unknown",
    signatures: &[],
    is_browser: false,
    paints_late: false,
    x11: X11Quirks {
        routes: Routes::all(Route::Real),
        with_core_buttons: WindowVariant::Same,
        without_core_buttons: WindowVariant::Same,
        ping: Ping::IfListed,
        receipt_is_proof: false,
        has_unmarked_modal_dialogs: false,
        paints_every_pixel: false,
        polls_devices: false,
        asks_for_pointer: false,
        takes_focus_at_press: false,
        menus_take_real_focus: false,
        counts_wheel_twice: false,
        truncates_key_characters: false,
    },
    input: InputQuirks {
        press: Press::Untrusted,
        press_lag: Duration::ZERO,
        tab_buttons_need_real_press: false,
        scrolls_by_scroll_bar: false,
        needs_wheel_notches: false,
        holds_keys_for_registry: false,
        relayed_receipt_is_proof: false,
        answers_relay_early: false,
        lacks_paste_key: false,
        code_points: CodePoints::Unsupported,
        truncates_key_characters: false,
        direct_edits: DirectEdits::Never,
        sets_numbers_unnoticed: false,
        typing_raises_completions: false,
        shortens_unfocused_path: false,
        cell_editor: CellEditor::Unsupported,
        has_toggle_cells: false,
    },
    focus: FocusQuirks {
        accepts_synthetic: false,
        takes_focus_through_proxy: false,
        needs_real_focus: false,
        real_focus_lag: None,
        routes_keys_by_window: false,
        drops_keys_when_unfocused: false,
        needs_focus_out_first: false,
        activates_blocking_dialog: false,
        marks_late: false,
        marks_former_until_idle: false,
        keeps_stale_mark: false,
        grabs_without_activating: false,
    },
    tree: TreeQuirks {
        support: TreeSupport::Expected,
        avoids_bulk_read: false,
        gives_all_properties: false,
        lacks_identifiers_in: &[],
        lists_windows_in_order: false,
        describes_parts_on_request: false,
        has_detached_root: false,
        has_plugs: false,
        lacks_showing_state: false,
        hides_scrolled_rows: false,
        keeps_undrawn_pages: false,
        fillers_clip: false,
        omits_inherited_disabled: false,
        invents_names: false,
        hit_test_lags: false,
        dialog_may_lack_role: false,
        omits_modal_state: false,
        file_dialog: FileDialog::Role,
    },
    geometry: GeometryQuirks {
        is_window_relative: false,
        frame: FrameExtents::Plain,
        frame_excludes_shadows: false,
        frame_excludes_decorations: false,
        has_own_scale: false,
        frame_lacks_extents: false,
        omits_menu_bar: false,
        places_pages_in_pixels: false,
        scroll_lag: None,
    },
    text: TextQuirks {
        counts_utf16: false,
        pads_wide_characters: false,
        miscounts_selection: false,
        selects_without_answer: false,
        insert_length_is_offsets: false,
        repeats_in_children: false,
        exposes_masked_text: false,
    },
    menus: MenuQuirks {
        closed_commands: ClosedMenuCommands::Unsupported,
        closed_options: ClosedOptions::Unsupported,
        enables_items_on_opening: false,
        hides_closed_items: false,
        open_items_lack_showing_state: false,
        omits_closed_items: false,
        hang_in_window: false,
        drawn: DrawnMenus::None,
        has_popovers: false,
        picks_by_action: false,
        submenus_need_hover: false,
        may_lose_keys: false,
        misplaces_items: false,
        submenu_sign: SubmenuSign::Role,
        close_when_unmapped: false,
        types_tooltips_as_menus: false,
    },
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_base_trusts_nothing() {
        let Profile { x11, input, focus, menus, .. } = BASE;
        for selects_core_buttons in [false, true] {
            let window = Toolkit::new(&BASE).for_window(selects_core_buttons);
            assert_eq!(window.routes(), Routes::all(Route::Real));
        }
        let trust = [
            x11.receipt_is_proof,
            x11.paints_every_pixel,
            input.scrolls_by_scroll_bar,
            focus.accepts_synthetic,
            focus.routes_keys_by_window,
            focus.grabs_without_activating,
        ];
        assert_eq!(trust, [false; 6]);
        assert_eq!(x11.ping, Ping::IfListed);
        assert_eq!(input.press, Press::Untrusted);
        assert_eq!(input.direct_edits, DirectEdits::Never);
        assert_eq!(input.code_points, CodePoints::Unsupported);
        assert_eq!(input.cell_editor, CellEditor::Unsupported);
        assert_eq!(menus.closed_commands, ClosedMenuCommands::Unsupported);
    }
}
