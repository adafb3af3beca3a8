//! The route of a click or a turn of the wheel in the background. It is chosen once, before
//! anything is sent.

use platform::{Button, Role};

use crate::apps::AppTraits;

/// What is known about the control that a click is for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clickable {
    pub role: Role,
    /// The caller named a point in the control, and not the control itself.
    pub is_point: bool,
    pub in_page: bool,
    /// Its window has the person's focus.
    pub is_in_front: bool,
    pub offers_press: bool,
    pub offers_menu: bool,
    pub takes_focus: bool,
    /// The control is, or is a plain part of, a row that can be selected.
    pub in_selectable_row: bool,
    /// The browser would give a press of this control to another one inside it.
    pub passes_press_on: bool,
}

/// How a click is delivered in the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClickRoute {
    Press,
    ShowMenu,
    Focus,
    SelectRow,
    /// The tab gets the focus, and then Return.
    SelectTab,
    Events,
    /// There is no route in the background.
    Foreground,
}

impl ClickRoute {
    /// The route's name in diagnostics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Press => "ax_press",
            Self::ShowMenu => "ax_show_menu",
            Self::Focus => "ax_focus",
            Self::SelectRow => "ax_select_row",
            Self::SelectTab => "focus_and_return",
            Self::Events => "routed_events",
            Self::Foreground => "device_events",
        }
    }
}

/// Picks the route of a click. `is_plain` means one click without modifiers.
pub fn for_click(app: AppTraits, it: Clickable, button: Button, is_plain: bool) -> ClickRoute {
    let in_webkit = it.in_page && app.uses_webkit();
    let is_field = matches!(it.role, Role::TextField | Role::TextArea);
    let events = for_events(app, it.in_page, it.is_in_front);
    // WebKit would press a tab's close button, even a hidden one, and lists no tab's children.
    let is_webkit_tab = in_webkit && it.role == Role::Tab;
    // A page's own widgets offer the action if they listen for clicks. For a point, the exact place
    // may matter.
    let is_widget = matches!(
        it.role,
        Role::Group | Role::ComboBox | Role::Row | Role::TreeItem | Role::StaticText
    );
    let listens = it.in_page && !it.is_point && !is_field && (!in_webkit || is_widget);
    let presses = it.offers_press
        && !(it.passes_press_on || is_webkit_tab)
        && (it.role.is_pressable() || listens);
    let lacks_events = events == ClickRoute::Foreground;
    match (button, is_plain) {
        (Button::Left, true) if presses => ClickRoute::Press,
        (Button::Left, true) if is_field && it.takes_focus && (!it.is_point || lacks_events) => {
            ClickRoute::Focus
        }
        (Button::Left, true) if is_webkit_tab && it.takes_focus && lacks_events => {
            ClickRoute::SelectTab
        }
        (Button::Left, true) if it.in_selectable_row && !it.in_page => ClickRoute::SelectRow,
        (Button::Right, true) if it.offers_menu && (!it.is_point || lacks_events) => {
            ClickRoute::ShowMenu
        }
        _ => events,
    }
}

/// The route of a click that needs events. WebKit takes buttons only while its window is in front.
pub fn for_events(app: AppTraits, in_page: bool, is_in_front: bool) -> ClickRoute {
    let drops_them = in_page && app.uses_webkit() && !is_in_front;
    if drops_them { ClickRoute::Foreground } else { ClickRoute::Events }
}

/// A scroll bar's value after some steps, where `hidden` points of the content are out of view.
pub fn scrolled(now: f64, steps: i32, hidden: f64) -> f64 {
    const STEP: f64 = 60.0;
    (now + f64::from(steps) * STEP / hidden.max(1.0)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const APPKIT: AppTraits = AppTraits {
        is_chromium: false,
        is_firefox: false,
        is_catalyst: false,
        is_terminal: false,
        is_finder: false,
        protection: None,
    };
    const CHROMIUM: AppTraits = AppTraits { is_chromium: true, ..APPKIT };

    fn control(role: Role) -> Clickable {
        Clickable {
            role,
            offers_press: true,
            offers_menu: true,
            takes_focus: true,
            ..Clickable::default()
        }
    }

    #[test]
    fn a_plain_click_is_an_action_only_where_that_does_what_the_pointer_would() {
        let left = |app, it| for_click(app, it, Button::Left, true);
        let at_point = |it| Clickable { is_point: true, ..it };
        let in_page = |it| Clickable { in_page: true, ..it };
        let (button, field, group) =
            (control(Role::Button), control(Role::TextField), control(Role::Group));
        assert_eq!(left(APPKIT, at_point(button)), ClickRoute::Press);
        assert_eq!(left(APPKIT, Clickable { offers_press: false, ..button }), ClickRoute::Events);
        assert_eq!(left(APPKIT, field), ClickRoute::Focus);
        assert_eq!(left(CHROMIUM, in_page(field)), ClickRoute::Focus);
        assert_eq!(
            left(APPKIT, at_point(field)),
            ClickRoute::Events,
            "the caret goes to the point"
        );
        assert_eq!(
            left(APPKIT, Clickable { in_selectable_row: true, ..group }),
            ClickRoute::SelectRow
        );
        assert_eq!(left(APPKIT, in_page(at_point(field))), ClickRoute::Focus);
        assert_eq!(left(APPKIT, control(Role::ComboBox)), ClickRoute::Events);
        assert_eq!(left(APPKIT, in_page(control(Role::ComboBox))), ClickRoute::Press);
        assert_eq!(left(CHROMIUM, in_page(group)), ClickRoute::Press);
        assert_eq!(
            left(CHROMIUM, in_page(at_point(group))),
            ClickRoute::Events,
            "it may be a canvas"
        );
        assert_eq!(left(CHROMIUM, in_page(control(Role::Tab))), ClickRoute::Press);
        assert_eq!(left(APPKIT, in_page(control(Role::Tab))), ClickRoute::SelectTab);
        assert_eq!(left(APPKIT, in_page(button)), ClickRoute::Press);
    }

    #[test]
    fn any_other_click_is_events_but_for_a_controls_own_menu() {
        let button = control(Role::Button);
        assert_eq!(for_click(APPKIT, button, Button::Left, false), ClickRoute::Events);
        assert_eq!(for_click(APPKIT, button, Button::Middle, true), ClickRoute::Events);
        assert_eq!(for_click(APPKIT, button, Button::Right, true), ClickRoute::ShowMenu);
        let in_page = Clickable { in_page: true, ..button };
        assert_eq!(for_click(APPKIT, in_page, Button::Left, false), ClickRoute::Foreground);
    }

    #[test]
    fn a_step_is_the_same_distance_in_any_content_and_stops_at_the_ends() {
        assert_eq!(scrolled(0.5, 2, 1200.0), 0.6);
        assert_eq!((scrolled(0.1, -20, 600.0), scrolled(0.0, 1, 0.0)), (0.0, 1.0));
    }
}
