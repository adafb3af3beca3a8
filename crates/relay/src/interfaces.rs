//! The globals that apps are offered.
//!
//! A message's header does not say which files and ids it carries, so only known protocols can be
//! passed on. Any other global is hidden, as if the compositor were older.

use wayland_client::Proxy;
use wayland_client::backend::protocol::ArgumentType::{Array, Fd, Int, NewId, Object, Str, Uint};
use wayland_client::backend::protocol::{AllowNull, ArgumentType, Interface, MessageDesc};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_protocols::{ext, wp, xdg};
use wayland_protocols_misc as misc;
use wayland_protocols_plasma as plasma;
use wayland_protocols_wlr as wlr;

/// The interface of a global, and the newest version that is passed on.
pub fn global(name: &str) -> Option<(&'static Interface, u32)> {
    let interface = globals().find(|it| it.name == name)?;
    // From version 7 a surface asks for each buffer's release, which a held window would not get.
    let newest = if name == "wl_compositor" { 6 } else { interface.version };
    Some((interface, newest))
}

pub fn globals() -> impl Iterator<Item = &'static Interface> {
    FROM_LIBRARIES.iter().map(|interface| interface()).chain([&GTK_SHELL, &MESA_DRM])
}

/// The interface of the object that a message makes.
pub fn child(parent: &Interface, message: &MessageDesc) -> Option<&'static Interface> {
    message.child_interface.or_else(|| (parent.name == MESA_DRM.name).then(WlBuffer::interface))
}

#[rustfmt::skip]
const FROM_LIBRARIES: &[fn() -> &'static Interface] = &[
    ext::background_effect::v1::client::ext_background_effect_manager_v1::ExtBackgroundEffectManagerV1::interface,
    ext::data_control::v1::client::ext_data_control_manager_v1::ExtDataControlManagerV1::interface,
    ext::foreign_toplevel_list::v1::client::ext_foreign_toplevel_list_v1::ExtForeignToplevelListV1::interface,
    ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1::interface,
    ext::image_capture_source::v1::client::ext_foreign_toplevel_image_capture_source_manager_v1::ExtForeignToplevelImageCaptureSourceManagerV1::interface,
    ext::image_capture_source::v1::client::ext_output_image_capture_source_manager_v1::ExtOutputImageCaptureSourceManagerV1::interface,
    ext::image_copy_capture::v1::client::ext_image_copy_capture_manager_v1::ExtImageCopyCaptureManagerV1::interface,
    ext::session_lock::v1::client::ext_session_lock_manager_v1::ExtSessionLockManagerV1::interface,
    ext::transient_seat::v1::client::ext_transient_seat_manager_v1::ExtTransientSeatManagerV1::interface,
    ext::workspace::v1::client::ext_workspace_manager_v1::ExtWorkspaceManagerV1::interface,
    misc::gtk_primary_selection::client::gtk_primary_selection_device_manager::GtkPrimarySelectionDeviceManager::interface,
    misc::server_decoration::client::org_kde_kwin_server_decoration_manager::OrgKdeKwinServerDecorationManager::interface,
    misc::zwp_input_method_v2::client::zwp_input_method_manager_v2::ZwpInputMethodManagerV2::interface,
    misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1::interface,
    plasma::appmenu::client::org_kde_kwin_appmenu_manager::OrgKdeKwinAppmenuManager::interface,
    plasma::blur::client::org_kde_kwin_blur_manager::OrgKdeKwinBlurManager::interface,
    plasma::contrast::client::org_kde_kwin_contrast_manager::OrgKdeKwinContrastManager::interface,
    plasma::dpms::client::org_kde_kwin_dpms_manager::OrgKdeKwinDpmsManager::interface,
    plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle::interface,
    plasma::keystate::client::org_kde_kwin_keystate::OrgKdeKwinKeystate::interface,
    plasma::output_device::v2::client::kde_output_device_v2::KdeOutputDeviceV2::interface,
    plasma::output_management::v2::client::kde_output_management_v2::KdeOutputManagementV2::interface,
    plasma::output_order::v1::client::kde_output_order_v1::KdeOutputOrderV1::interface,
    plasma::plasma_shell::client::org_kde_plasma_shell::OrgKdePlasmaShell::interface,
    plasma::plasma_virtual_desktop::client::org_kde_plasma_virtual_desktop_management::OrgKdePlasmaVirtualDesktopManagement::interface,
    plasma::primary_output::v1::client::kde_primary_output_v1::KdePrimaryOutputV1::interface,
    plasma::server_decoration_palette::client::org_kde_kwin_server_decoration_palette_manager::OrgKdeKwinServerDecorationPaletteManager::interface,
    plasma::shadow::client::org_kde_kwin_shadow_manager::OrgKdeKwinShadowManager::interface,
    plasma::slide::client::org_kde_kwin_slide_manager::OrgKdeKwinSlideManager::interface,
    plasma::text_input::v2::client::zwp_text_input_manager_v2::ZwpTextInputManagerV2::interface,
    wayland_client::protocol::wl_compositor::WlCompositor::interface,
    wayland_client::protocol::wl_data_device_manager::WlDataDeviceManager::interface,
    wayland_client::protocol::wl_fixes::WlFixes::interface,
    wayland_client::protocol::wl_output::WlOutput::interface,
    wayland_client::protocol::wl_seat::WlSeat::interface,
    wayland_client::protocol::wl_shm::WlShm::interface,
    wayland_client::protocol::wl_subcompositor::WlSubcompositor::interface,
    wlr::data_control::v1::client::zwlr_data_control_manager_v1::ZwlrDataControlManagerV1::interface,
    wlr::export_dmabuf::v1::client::zwlr_export_dmabuf_manager_v1::ZwlrExportDmabufManagerV1::interface,
    wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::ZwlrForeignToplevelManagerV1::interface,
    wlr::gamma_control::v1::client::zwlr_gamma_control_manager_v1::ZwlrGammaControlManagerV1::interface,
    wlr::input_inhibitor::v1::client::zwlr_input_inhibit_manager_v1::ZwlrInputInhibitManagerV1::interface,
    wlr::layer_shell::v1::client::zwlr_layer_shell_v1::ZwlrLayerShellV1::interface,
    wlr::output_management::v1::client::zwlr_output_manager_v1::ZwlrOutputManagerV1::interface,
    wlr::output_power_management::v1::client::zwlr_output_power_manager_v1::ZwlrOutputPowerManagerV1::interface,
    wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1::interface,
    wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1::interface,
    wp::alpha_modifier::v1::client::wp_alpha_modifier_v1::WpAlphaModifierV1::interface,
    wp::color_management::v1::client::wp_color_manager_v1::WpColorManagerV1::interface,
    wp::color_representation::v1::client::wp_color_representation_manager_v1::WpColorRepresentationManagerV1::interface,
    wp::commit_timing::v1::client::wp_commit_timing_manager_v1::WpCommitTimingManagerV1::interface,
    wp::content_type::v1::client::wp_content_type_manager_v1::WpContentTypeManagerV1::interface,
    wp::cursor_shape::v1::client::wp_cursor_shape_manager_v1::WpCursorShapeManagerV1::interface,
    wp::drm_lease::v1::client::wp_drm_lease_device_v1::WpDrmLeaseDeviceV1::interface,
    wp::fifo::v1::client::wp_fifo_manager_v1::WpFifoManagerV1::interface,
    wp::fractional_scale::v1::client::wp_fractional_scale_manager_v1::WpFractionalScaleManagerV1::interface,
    wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1::interface,
    wp::input_method::zv1::client::zwp_input_method_v1::ZwpInputMethodV1::interface,
    wp::input_method::zv1::client::zwp_input_panel_v1::ZwpInputPanelV1::interface,
    wp::input_timestamps::zv1::client::zwp_input_timestamps_manager_v1::ZwpInputTimestampsManagerV1::interface,
    wp::keyboard_shortcuts_inhibit::zv1::client::zwp_keyboard_shortcuts_inhibit_manager_v1::ZwpKeyboardShortcutsInhibitManagerV1::interface,
    wp::linux_dmabuf::zv1::client::zwp_linux_dmabuf_v1::ZwpLinuxDmabufV1::interface,
    wp::linux_drm_syncobj::v1::client::wp_linux_drm_syncobj_manager_v1::WpLinuxDrmSyncobjManagerV1::interface,
    wp::linux_explicit_synchronization::zv1::client::zwp_linux_explicit_synchronization_v1::ZwpLinuxExplicitSynchronizationV1::interface,
    wp::pointer_constraints::zv1::client::zwp_pointer_constraints_v1::ZwpPointerConstraintsV1::interface,
    wp::pointer_gestures::zv1::client::zwp_pointer_gestures_v1::ZwpPointerGesturesV1::interface,
    wp::pointer_warp::v1::client::wp_pointer_warp_v1::WpPointerWarpV1::interface,
    wp::presentation_time::client::wp_presentation::WpPresentation::interface,
    wp::primary_selection::zv1::client::zwp_primary_selection_device_manager_v1::ZwpPrimarySelectionDeviceManagerV1::interface,
    wp::relative_pointer::zv1::client::zwp_relative_pointer_manager_v1::ZwpRelativePointerManagerV1::interface,
    wp::security_context::v1::client::wp_security_context_manager_v1::WpSecurityContextManagerV1::interface,
    wp::single_pixel_buffer::v1::client::wp_single_pixel_buffer_manager_v1::WpSinglePixelBufferManagerV1::interface,
    wp::tablet::zv1::client::zwp_tablet_manager_v1::ZwpTabletManagerV1::interface,
    wp::tablet::zv2::client::zwp_tablet_manager_v2::ZwpTabletManagerV2::interface,
    wp::tearing_control::v1::client::wp_tearing_control_manager_v1::WpTearingControlManagerV1::interface,
    wp::text_input::zv1::client::zwp_text_input_manager_v1::ZwpTextInputManagerV1::interface,
    wp::text_input::zv3::client::zwp_text_input_manager_v3::ZwpTextInputManagerV3::interface,
    wp::viewporter::client::wp_viewporter::WpViewporter::interface,
    xdg::activation::v1::client::xdg_activation_v1::XdgActivationV1::interface,
    xdg::decoration::zv1::client::zxdg_decoration_manager_v1::ZxdgDecorationManagerV1::interface,
    xdg::dialog::v1::client::xdg_wm_dialog_v1::XdgWmDialogV1::interface,
    xdg::foreign::zv1::client::zxdg_exporter_v1::ZxdgExporterV1::interface,
    xdg::foreign::zv1::client::zxdg_importer_v1::ZxdgImporterV1::interface,
    xdg::foreign::zv2::client::zxdg_exporter_v2::ZxdgExporterV2::interface,
    xdg::foreign::zv2::client::zxdg_importer_v2::ZxdgImporterV2::interface,
    xdg::shell::client::xdg_wm_base::XdgWmBase::interface,
    xdg::system_bell::v1::client::xdg_system_bell_v1::XdgSystemBellV1::interface,
    xdg::toplevel_drag::v1::client::xdg_toplevel_drag_manager_v1::XdgToplevelDragManagerV1::interface,
    xdg::toplevel_icon::v1::client::xdg_toplevel_icon_manager_v1::XdgToplevelIconManagerV1::interface,
    xdg::toplevel_tag::v1::client::xdg_toplevel_tag_manager_v1::XdgToplevelTagManagerV1::interface,
    xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1::interface,
];

const TEXT: ArgumentType = Str(AllowNull::Yes);
const OBJECT: ArgumentType = Object(AllowNull::Yes);

// No library describes GTK's and Mesa's own protocols.
static GTK_SHELL: Interface = Interface {
    name: "gtk_shell1",
    version: 5,
    requests: &[
        MessageDesc {
            child_interface: Some(&GTK_SURFACE),
            ..message("get_gtk_surface", &[NewId, OBJECT])
        },
        message("set_startup_id", &[TEXT]),
        message("system_bell", &[OBJECT]),
        message("notify_launch", &[TEXT]),
    ],
    events: &[message("capabilities", &[Uint])],
    c_ptr: None,
};

static GTK_SURFACE: Interface = Interface {
    name: "gtk_surface1",
    version: 5,
    requests: &[
        message("set_dbus_properties", &[TEXT; 6]),
        message("set_modal", &[]),
        message("unset_modal", &[]),
        message("present", &[Uint]),
        message("request_focus", &[TEXT]),
        MessageDesc { is_destructor: true, ..message("release", &[]) },
        message("titlebar_gesture", &[Uint, OBJECT, Uint]),
    ],
    events: &[message("configure", &[Array]), message("configure_edges", &[Array])],
    c_ptr: None,
};

static MESA_DRM: Interface = Interface {
    name: "wl_drm",
    version: 2,
    requests: &[
        message("authenticate", &[Uint]),
        message("create_buffer", &[NewId, Uint, Int, Int, Uint, Uint]),
        message(
            "create_planar_buffer",
            &[NewId, Uint, Int, Int, Uint, Int, Int, Int, Int, Int, Int],
        ),
        message("create_prime_buffer", &[NewId, Fd, Int, Int, Uint, Int, Int, Int, Int, Int, Int]),
    ],
    events: &[
        message("device", &[TEXT]),
        message("format", &[Uint]),
        message("authenticated", &[]),
        message("capabilities", &[Uint]),
    ],
    c_ptr: None,
};

const fn message(name: &'static str, signature: &'static [ArgumentType]) -> MessageDesc {
    let (child_interface, arg_interfaces) = (None, &[]);
    MessageDesc { name, signature, since: 1, is_destructor: false, child_interface, arg_interfaces }
}
