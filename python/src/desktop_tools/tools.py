"""The tools' arguments and results. This file is made from crates/protocol by `UPDATE_TYPES=1 cargo test --test python`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, Unpack, cast


class ActionPressed(TypedDict):
    role: Role
    label: str


class ActionSecureInputHolder(TypedDict):
    pid: int
    name: str
    bundle_id: NotRequired[str]
    window_id: NotRequired[int]
    window_title: NotRequired[str]


class Action(TypedDict):
    """What became of an action. A tool may add fields of its own."""
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""


class App(TypedDict):
    """A running app."""
    name: str
    """Its name as the person sees it."""
    bundle_id: NotRequired[str]
    """Its bundle identifier, or on Linux the id of its desktop entry."""
    pid: int
    """The process's id."""
    target: AppTarget
    """Names it to other tools."""
    active: NotRequired[bool]
    """It has the person's focus."""
    hidden: NotRequired[bool]
    """It is hidden, or on Linux all its windows are minimised."""


class AppAfter(TypedDict):
    """An app and its windows after an action."""
    application: App | None
    """Null once it has ended."""
    windows: Sequence[Window]
    """Its windows, with their new targets."""
    application_inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every window."""


class AppExit(TypedDict):
    """How a launched app has ended."""
    name: str
    """The app's name."""
    status: NotRequired[int]
    """The exit status of the launched program, if it is known."""
    signal: NotRequired[int]
    """The number of the signal that ended the launched program."""
    message: str
    """The same in words."""
    output: NotRequired[str]
    """The last lines that it printed, unless it ended well."""


class AppFilter(TypedDict):
    """How a `query` narrowed the list of apps."""
    query: str
    """As it was given."""
    fields: Sequence[str]
    """The fields that were searched."""
    scope: str
    """Always `running_apps`."""
    total: int
    """How many apps run."""
    matched: int
    """How many of them fit."""


class AppList(TypedDict):
    apps: Sequence[App]
    """In the order of their pids."""
    installed: NotRequired[Sequence[InstalledApp]]
    """With `installed`, what can be launched, in the order of the names."""
    inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every app."""
    filter: NotRequired[AppFilter]
    """Given with `query`."""
    system: SystemState
    """Where the person's focus and pointer are."""


class AppTarget(TypedDict):
    """Names one run of an app. Pass it to a tool as it is."""
    pid: int
    """The process's id."""
    process_start_identity_decimal: str
    """The process's start time in microseconds, which tells it from a later one with the same pid."""


class Availability(TypedDict):
    """Whether a window can be looked at and acted on."""
    state: Literal["available", "unavailable"]
    """`available` only for a window that is shown, covered or not."""
    reason: Literal["visible", "minimized", "app_hidden", "other_space", "off_screen", "window_gone", "session_locked", "display_asleep"]
    """Why."""


class CellChangeControl(TypedDict):
    role: Role
    route: Literal["text", "value", "editor"]


class CellChange(TypedDict):
    """What became of a table's cell."""
    row: int
    """The index of its row."""
    column: int
    """The index of its column."""
    column_title: str | None
    """The title of its column."""
    before: str
    """The start of its text before."""
    control: CellChangeControl
    """The control that was edited, and how."""
    after: str | None
    """The start of its text afterwards, or null if it could not be read."""
    readback: Literal["matched", "differs", "row_changed", "unreadable"]
    """How its row read afterwards. `row_changed` means that another of its cells differs."""


class CellObservationImage(TypedDict):
    width: int
    height: int


class CellObservationSaved(TypedDict):
    path: str
    width: int
    height: int


class CellObservation(TypedDict):
    """An observation, and what became of a cell."""
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    cell: NotRequired[CellChange]
    """The cell before and after."""


class ClipboardContentFiles(TypedDict):
    url: str
    path: str


class ClipboardContentSaved(TypedDict):
    path: str
    uti: str | None
    mime_type: str
    bytes: int
    width: int
    height: int


class ClipboardContent(TypedDict):
    present: bool
    """Whether the clipboard holds anything of that format."""
    change_count: int
    """Rises with each copy."""
    text: NotRequired[str]
    """For the format `text`."""
    files: NotRequired[Sequence[ClipboardContentFiles]]
    """For the format `files`."""
    source: NotRequired[ImageSource]
    """For the format `image`, the image as it was copied."""
    preview: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    saved: NotRequired[ClipboardContentSaved]
    """With `save_path`, the file that was written."""


class ClipboardWriteDetails(TypedDict):
    clipboard_changed: NotRequired[bool]
    """The clipboard is known to hold it."""
    file_count: NotRequired[int]
    """For files, how many."""
    source: NotRequired[ImageSource]
    """For an image, its format and size."""


Code: TypeAlias = Literal["INVALID_ARGUMENTS", "UNKNOWN_TOOL", "UNSUPPORTED", "CANCELLED", "TIMEOUT", "SNAPSHOT_UNKNOWN", "SNAPSHOT_SPENT", "SNAPSHOT_STALE", "ELEMENT_NOT_FOUND", "ELEMENT_AMBIGUOUS", "ELEMENT_CHANGED", "CONTEXT_CHANGED", "ELEMENT_DISABLED", "ELEMENT_OFF_SCREEN", "PIXELS_CHANGED", "FOCUS_CHANGED", "BLOCKED_BY_DIALOG", "POINT_OUTSIDE_WINDOW", "TARGET_OCCLUDED", "VALUE_NOT_SETTABLE", "SECURE_FIELD_REQUIRES_FILL", "TEXT_NOT_FOUND", "NO_TABLE", "CELL_NOT_EDITABLE", "CELL_NOT_IN_SNAPSHOT", "FILL_REFUSED", "EXPECTATION_ALREADY_MET", "APP_NOT_FOUND", "APP_NOT_RESPONDING", "WINDOW_NOT_FOUND", "WINDOW_UNAVAILABLE", "TARGET_STALE", "TARGET_AMBIGUOUS", "DIALOG_NOT_FOUND", "ITEM_NOT_FOUND", "DISPLAY_NOT_FOUND", "NO_ACCESSIBILITY_TREE", "READ_INCOMPLETE", "NO_PICTURE", "OCR_UNAVAILABLE", "FILE_EXISTS", "SAVE_FAILED", "CLIPBOARD_RESERVED", "CLIPBOARD_UNREADABLE", "PASTE_UNVERIFIABLE_RECEIVER", "PASTE_NAME_EXISTS", "CLIPBOARD_WRITE_FAILED", "LANE_BUSY", "SEAT_BUSY", "FOREGROUND_REQUIRED", "PERSON_ACTIVE", "FOCUS_DENIED", "DESKTOP_ACTION_UNVERIFIED", "TYPING_UNVERIFIED", "INSERTION_UNVERIFIED", "TOGGLE_UNCHANGED", "CELL_UNVERIFIED", "FILL_UNVERIFIED", "CONDITION_NOT_MET", "STEPS_STOPPED", "KEY_SEQUENCE_STOPPED", "MENU_ITEM_NOT_FOUND", "LAUNCH_FAILED", "CALLER_NOT_APPROVED", "OBSERVE_ONLY", "APP_NOT_ALLOWED", "PAUSED", "SELF_TARGET_REFUSED", "SYSTEM_UI_REFUSED", "SCREEN_LOCKED", "PERMISSION_DENIED", "SECURE_INPUT_ACTIVE", "AGENT_NOT_FOUND", "NOT_CONFIRMED", "NO_DISPLAY", "DESKTOP_REQUEST_FAILED", "STATE_UNAVAILABLE", "HOST_NOT_RUNNING", "HOST_NOT_SERVING", "HOST_ALREADY_RUNNING", "HOST_BUSY", "HOST_FAULT", "DESKTOP_NOT_RUNNING", "HEADLESS_FAILED", "RESULT_TOO_LARGE", "HOST_UNTRUSTED", "CLIENT_NOT_ADMITTED", "CLIENT_OUTDATED", "PROTOCOL_MISMATCH", "MALFORMED_REQUEST", "REQUEST_TOO_LARGE"]


class ConditionFactsApps(TypedDict):
    pid: int
    target: AppTarget


class ConditionFacts(TypedDict):
    """What one reading of a condition saw. Each kind of condition has its own fields."""
    matches: NotRequired[Sequence[Element]]
    """For an element, the first controls that fit."""
    match_count: NotRequired[int]
    """For an element, how many controls fit."""
    text: NotRequired[str]
    """For text, the start of what was read."""
    before: NotRequired[str]
    """For `text_changes`, the start of what was read first."""
    windows: NotRequired[Sequence[Window]]
    """For `window_appears`, the windows that fit, or else the app's others."""
    window: NotRequired[Window]
    """For `window_gone`, the window while it is there."""
    dialog: NotRequired[Window | None]
    """For a dialog, the one that is open, or null."""
    apps: NotRequired[Sequence[App | ConditionFactsApps]]
    """For an app, those that fit."""
    reason: NotRequired[Literal["app_not_running", "window_closed", "scope_gone"]]
    """Why a window or an element is gone."""


class ContextMenu(TypedDict):
    """A menu as it was while it was open."""
    items: Sequence[MenuItem]
    """Its entries, without those of submenus."""
    omitted: NotRequired[int]
    """How many entries are left out."""


class CreatedWindows(TypedDict):
    """The windows that an app opened during an action."""
    windows: Sequence[Window]
    """Front first."""
    attribution: Literal["exclusive", "ambiguous", "none"]
    """Whether there is one such window, several or none."""


class DialogAnswerDetails(TypedDict):
    button: NotRequired[str]
    """The button that was asked for."""
    field: NotRequired[int]
    """The field that was asked for."""
    fields: NotRequired[Sequence[int]]
    """The indices of the `fields` that were asked for."""
    path: NotRequired[str]
    """The path that was asked for."""


class DialogButton(TypedDict):
    """A button of a dialog."""
    title: str
    """What `desktop_dialog_answer` takes as `button`."""
    is_enabled: NotRequired[bool]
    """Whether it can be pressed."""
    is_default: NotRequired[bool]
    """Whether Enter presses it."""


class DialogContentDialog(TypedDict):
    title: NotRequired[str]
    role: NotRequired[Role]
    is_file_dialog: bool
    bounds: NotRequired[Rect]


class DialogContentOtherElements(TypedDict):
    role: Role
    title: str
    value: bool | float | str | None


class DialogContent(TypedDict):
    """A dialog. Beside an outline, usual states and facts that stand twice are left out."""
    target: WindowTarget
    """Names the dialog's window to other tools."""
    application_name: str
    """The name of its app."""
    window_title: str
    """Its title."""
    dialog: DialogContentDialog
    """Whether it is a file dialog, which takes a `path`."""
    buttons: Sequence[DialogButton]
    """The buttons that have a title."""
    text_fields: Sequence[DialogField]
    """The fields that take text."""
    static_texts: Sequence[str]
    """Its labels and headings."""
    other_elements: NotRequired[Sequence[DialogContentOtherElements]]
    """Its other named controls. A model gets the outline in their place."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    note: NotRequired[str]
    """How to reach what is left out."""


class DialogField(TypedDict):
    """A text field of a dialog."""
    index: int
    """What `desktop_dialog_answer` takes as `field`."""
    title: str
    """Its label, which may be empty."""
    value: str | None
    """Its text. Null for a password field."""
    placeholder: NotRequired[str | None]
    """What it shows while it is empty."""
    is_enabled: NotRequired[bool]
    """Whether it takes input."""


class Display(TypedDict):
    """A display."""
    index: int
    """What `desktop_screen` takes as `display`."""
    name: str
    """The system's name for it."""
    is_main: bool
    """True for the first."""
    bounds: Rect
    """Its place on the desktop."""
    visible_bounds: Rect
    """The part that panels leave free."""
    scale: float
    """How many pixels lie along one point."""
    pixel_width: int
    """Its width in pixels."""
    pixel_height: int
    """Its height in pixels."""
    rotation: int
    """In degrees."""


class DisplaySpaces(TypedDict):
    """The workspaces of one display."""
    display_index: int
    """As in `desktop_screen`."""
    current_space_id: int | None
    """The one that it shows."""
    spaces: Sequence[Space]
    """In their order."""


class DockItem(TypedDict):
    """An item of the dock."""
    index: int
    """Its place in the list."""
    title: str
    """What `desktop_dock` takes as `title`."""
    kind: Literal["application", "folder", "file", "url", "minimized_window", "trash", "unknown"]
    """What it stands for."""
    is_running: bool
    """Whether its app runs."""
    bundle_id: str | None
    """That app's bundle identifier, or on Linux the id of its desktop entry."""
    menu_items: NotRequired[Sequence[str]]
    """On Linux, what `menu_item` can be."""
    bounds: NotRequired[Rect]
    """On macOS, its place on the desktop."""


class DockList(TypedDict):
    items: Sequence[DockItem]
    """The dock's items, or on Linux the pinned launchers and then the other running apps."""


class Element(TypedDict):
    """A control of a window."""
    id: str
    """What actions take as `element`. It lasts as long as the control."""
    role: Role
    """The kind of control."""
    subrole: NotRequired[Literal["AXSecureTextField"]]
    """Given for a password field."""
    label: str
    """Its name, which may be empty."""
    label_omitted: NotRequired[int]
    """How many characters of the label are left out."""
    value: NotRequired[str]
    """Its text or number. Never given for a password field."""
    value_omitted: NotRequired[int]
    """How many characters of the value are left out."""
    description: NotRequired[str]
    """Its tooltip or the like."""
    placeholder: NotRequired[str]
    """What an empty field shows."""
    identifier: NotRequired[str]
    """The name that the app's developers gave it."""
    bounds: NotRequired[Sequence[int]]
    """Its x, y, width and height on the desktop."""
    depth: int
    """How deep it lies in the window."""
    enabled: NotRequired[bool]
    """Only ever false."""
    checked: NotRequired[bool]
    """For a control that can be on or off."""
    mixed: NotRequired[bool]
    """It is neither on nor off."""
    selected: NotRequired[bool]
    """For a control that can be selected."""
    expanded: NotRequired[bool]
    """For a control that can be folded."""
    disclosing: NotRequired[bool]
    """The same as `expanded`."""
    focused: NotRequired[bool]
    """Keys for the window go to it."""
    offscreen: NotRequired[bool]
    """It is scrolled out of view."""
    actionable: NotRequired[bool]
    """It can be pressed or focused."""
    settable: NotRequired[bool]
    """`desktop_type` can replace its text."""
    actions: NotRequired[str]
    """What `desktop_element_action` can do with it, joined by commas."""


class ElementActionDetails(TypedDict):
    value: NotRequired[bool | float | str]
    """The control's value afterwards, or null if it could not be read."""
    previous_value: NotRequired[bool | float | str]
    """Its value before."""
    element_action: Literal["AXShowMenu", "AXIncrement", "AXDecrement", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXScrollToVisible"]
    """What was asked for."""


class Fault(TypedDict):
    """What went wrong, and what to do next."""
    code: Code
    """The cause, which a program can rely on."""
    message: str
    """The cause in words."""
    hint: str
    """What to do next."""


class HoverDetails(TypedDict):
    pointer_moved: bool
    """The pointer was seen to be there."""


class ImageSource(TypedDict):
    """An image on the clipboard."""
    uti: str | None
    """The name that macOS has for its format."""
    mimeType: str
    """Its format."""
    bytes: int
    """Its length."""
    width: int
    """Its width in pixels."""
    height: int
    """Its height in pixels."""


class InputSource(TypedDict):
    """A keyboard layout or an input method."""
    id: str
    """What `select` takes."""
    name: str
    """Its name as the person sees it, which `select` takes too."""
    kind: Literal["keyboard_layout", "input_mode", "input_method"]
    """What it is."""
    selected: bool
    """Whether it is in use."""


class InputSourceDetails(TypedDict):
    requested: str
    """What `select` was."""
    changed: bool
    """Whether another is in use than before."""
    before: str | None
    """The id of the one that was in use."""
    current: str | None
    """The id of the one in use now."""


class InputSourceList(TypedDict):
    sources: Sequence[InputSource]
    """The layouts and input methods that the person has set up."""
    current: str | None
    """The id of the one in use."""
    keyboard_layout: str | None
    """The same as `current`."""


class InstalledApp(TypedDict):
    """An app that can be launched."""
    name: str
    """What `application.name` takes."""
    bundle_id: str
    """What `application.bundle_id` takes. A model gets it only where two apps have one name."""


class ItemTarget(TypedDict):
    """Names a status item. Pass it to a tool as it is."""
    pid: int
    """The process's id."""
    process_start_identity_decimal: str
    """The process's start time in microseconds, which tells it from a later one with the same pid."""
    index: int
    """Its place in the list."""


class LaunchedApp(TypedDict):
    """An app that `launch` or `open` started or reached."""
    name: str
    """Its name as the person sees it."""
    bundle_id: NotRequired[str]
    """Its bundle identifier, or on Linux the id of its desktop entry."""
    path: str
    """The program, bundle or desktop entry that was started."""
    target: AppTarget
    """Names it to other tools."""


class MatchInspection(TypedDict):
    """An observation of the controls that a wait found."""
    snapshot_id: str
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    elements: NotRequired[Sequence[Element]]
    """The controls that fit. A model gets the outline in their place."""


class MenuItem(TypedDict):
    """An entry of an open menu."""
    title: str
    """What `menu_path` takes."""
    enabled: NotRequired[bool]
    """Only ever false."""
    checked: NotRequired[bool]
    """For an entry with a check mark."""
    submenu: NotRequired[bool]
    """It opens another menu."""


class MenuListFilter(TypedDict):
    path: Sequence[str]


class MenuList(TypedDict):
    target: WindowTarget | AppTarget
    """The window, or on macOS the app, that has the menu bar."""
    application_name: str
    """The name of the app."""
    bundle_id: str | None
    """Its bundle identifier, or on Linux the id of its desktop entry."""
    menus: Sequence[MenuRow]
    """Each menu, followed by what it holds. A model gets an outline in their place."""
    native_row_count: int
    """How many entries the whole menu bar has."""
    native_completeness: Literal["complete", "partial"]
    """`partial` if some entries are not listed."""
    filter: NotRequired[MenuListFilter]
    """The `path` that was asked for."""
    warnings: NotRequired[Sequence[str]]
    """Why the list is partial."""
    note: NotRequired[str]
    """Why entries may be listed as disabled."""


class MenuRow(TypedDict):
    """An entry of a menu bar."""
    path: Sequence[str]
    """What `desktop_menu` takes as `path`."""
    kind: Literal["menu", "item", "separator"]
    """Only an `item` can be chosen."""
    shortcut: NotRequired[str]
    """Its keys, as the app writes them."""
    enabled: NotRequired[bool]
    """Absent for a separator."""
    checked: NotRequired[bool]
    """For an entry with a check mark."""


class Notification(TypedDict):
    """A notification that is showing."""
    id: str
    """What `desktop_notification_action` takes. It changes with the notification's words."""
    app: str
    """The name that its sender gave."""
    title: str
    """Its first line."""
    subtitle: NotRequired[str]
    """On macOS, its second line."""
    body: str
    """Its other text."""
    time: NotRequired[str]
    """On macOS, when it came, as the banner shows that."""
    actions: Sequence[str]
    """What `action` can be."""


class NotificationDetails(TypedDict):
    notification_gone: bool
    """Whether it was seen to go."""
    notifications: Sequence[Notification]
    """Those that are showing afterwards, newest first."""


class NotificationList(TypedDict):
    notifications: Sequence[Notification]
    """Newest first."""
    omitted: int
    """How many older ones are left out."""
    system_alerts: NotRequired[Sequence[Window]]
    """On macOS, the system's own open alerts, which only the person may answer."""


class Observation(TypedDict):
    """One look at a window. Beside an outline of changes, the facts that are unchanged are left out."""
    snapshot_id: str
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""


Outcome: TypeAlias = Literal["completed", "refused", "unknown"]


class PasteDetails(TypedDict):
    clipboard_cleanup: Literal["restored", "left_replaced", "preserved_newer_contents", "retained_unverified", "failed"]
    """For a paste, what became of the person's earlier clipboard contents."""
    consumption: Literal["observed", "unverified"]
    """For a paste, whether the app was seen to take it."""
    clipboard_changed: bool
    """True for a paste."""
    clipboard_ownership: Literal["released", "reserved"]
    """For a paste, `reserved` while no other may use the clipboard, since the app may still fetch it."""


class QuitDetails(TypedDict):
    terminated: bool
    """Whether the process has ended."""


class RangeDetails(TypedDict):
    range: str
    """The range around the cells that were given a value."""


class RecognizedLineBox(TypedDict):
    x: float
    y: float
    width: float
    height: float


class RecognizedLine(TypedDict):
    """One line of recognised text."""
    text: str
    """What it reads."""
    confidence: float
    """From 0 to 1."""
    box: RecognizedLineBox
    """Its place in fractions of the picture."""
    bounds: Rect
    """Its place on the desktop."""


class RecognizedText(TypedDict):
    """The text that was recognised in a picture."""
    source: Literal["ocr"]
    """How it was obtained."""
    lines: Sequence[RecognizedLine]
    """In reading order."""
    truncated: NotRequired[bool]
    """A limit left some lines out."""
    omitted: NotRequired[int]
    """How many lines are left out."""


class Rect(TypedDict):
    """An area on the desktop in points, from its top left corner."""
    x: int
    y: int
    width: int
    height: int


Restoration: TypeAlias = Literal["restored", "not_needed", "preserved_newer_state"]


Role: TypeAlias = Literal["window", "dialog", "alert", "button", "toggleButton", "popUpButton", "comboBox", "checkbox", "radioButton", "switch", "link", "textField", "textArea", "staticText", "heading", "image", "canvas", "terminal", "document", "webArea", "slider", "stepper", "dateField", "progressBar", "scrollArea", "scrollBar", "splitter", "separator", "toolbar", "statusBar", "tooltip", "tabGroup", "tab", "menuBar", "menu", "menuItem", "list", "listItem", "tree", "treeItem", "table", "row", "cell", "columnHeader", "rowHeader", "group"]


class RowCells(TypedDict):
    """A row of a table."""
    index: int
    """Its place in the table, from 0."""
    element: str | None
    """Its id in the snapshot of `scope`, or null if that has none."""
    cells: Sequence[str]
    """The text of each cell."""
    selected: NotRequired[bool]
    """One of its cells is selected."""
    expanded: NotRequired[bool]
    """For a row of a tree."""


class ScopeFacts(TypedDict):
    """The control that a `scope` named."""
    from_snapshot: str
    """The snapshot that it was named in."""
    from_element: str
    """Its id there."""
    element: str
    """Its id now."""
    role: Role
    """The kind of control."""
    label: str
    """Its name."""


class ScreenView(TypedDict):
    """What came of a picture besides the attached image."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    display: Display
    """The one in the picture."""
    displays: Sequence[Display]
    """All of them."""
    windows: Sequence[ScreenWindow]
    """The windows that are shown on it."""
    window_order: Literal["front_to_back"]
    """The order of `windows`."""
    note: NotRequired[str]
    """Given when the picture shows only the windows that the person lets this agent see."""


class ScreenWindow(TypedDict):
    """A window in a picture of a display."""
    target: WindowTarget
    """Names it to other tools."""
    app_name: str
    """The name of its app."""
    title: str
    """Its title, which may be empty."""
    layer: int
    """1 for a panel or another part of the desktop, and 0 for an app's window."""


class SelectDetails(TypedDict):
    selection: Literal["text", "cursor_before", "cursor_after", "cells"]
    """What was asked for."""


class SpaceWindows(TypedDict):
    pid: int
    window_id: int
    app_name: str


class Space(TypedDict):
    """A workspace."""
    space_id: int
    """What `desktop_switch_space` takes."""
    index: int
    """Its place among its display's, from 1."""
    name: str
    """Its name, which may be empty."""
    kind: Literal["desktop", "fullscreen"]
    """Whether it holds an app in full screen."""
    is_current: bool
    """Whether it is showing."""
    windows: Sequence[SpaceWindows]
    """Its windows on that display, front first."""
    windows_truncated: bool
    """Whether some windows are left out."""


class SpaceListFocus(TypedDict):
    pointer_display_index: int | None
    frontmost_pid: int | None
    key_window_id: int | None
    key_window_display_index: int | None


class SpaceList(TypedDict):
    spans_displays: bool
    """Whether all displays show the same workspace."""
    displays: Sequence[DisplaySpaces]
    """The workspaces of each display."""
    focus: SpaceListFocus
    """Where the person's pointer and focus are. Each is null if the desktop does not tell."""


class StatusItem(TypedDict):
    """An item in the tray or the menu bar."""
    index: int
    """Its place in the list."""
    title: str
    """Its title or tooltip."""
    identifier: str
    """The name that the app's developers gave it."""
    owner_name: str
    """The name of its app."""
    bundle_id: str | None
    """That app's bundle identifier, or on Linux the id of its desktop entry."""
    pid: int
    """That app's process."""
    is_visible: bool
    """Only a visible one can be clicked."""
    source: Literal["status_notifier", "accessibility"]
    """The mechanism that lists it."""
    target: ItemTarget
    """What `desktop_menubar_click` takes."""
    bounds: NotRequired[Rect]
    """On macOS, its place on the desktop."""


class StatusItemDetails(TypedDict):
    item: StatusItem
    """The item that was asked for."""


class StatusItemList(TypedDict):
    items: Sequence[StatusItem]
    """The items in the tray or the menu bar."""
    order: Literal["oldest_app_first"]
    """The order of `items`."""


class StepReport(TypedDict):
    """What became of one step."""
    tool: str
    """Its tool, without `desktop_`."""
    outcome: Literal["completed", "refused", "unknown", "skipped"]
    """As for a single action. A read is `completed`, or `refused` if it failed."""
    error: NotRequired[Fault]
    """Why the run stopped here. A model gets it only if `data` or the call's refusal does not have it."""
    data: NotRequired[dict[str, Any]]
    """The tool's own result. A model gets that of an action only if it says more than the outcome."""


class StepsReport(TypedDict):
    """What became of each step, and a look at the window where the run ended."""
    steps: Sequence[StepReport]
    """The steps that were begun, in order. Those after them were not sent."""
    stopped_at: NotRequired[int]
    """The index, from 0, of the step at which the run stopped early."""
    window_id: NotRequired[int]
    """The window that was looked at, as `on` takes it."""
    target: NotRequired[WindowTarget]
    """Names it to other tools."""
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""


class SwitchSpaceDetails(TypedDict):
    space_after: int | None
    """The workspace that is showing afterwards."""


class SystemKeyDetailsFrontmost(TypedDict):
    pid: int
    name: str
    bundle_id: str | None


class SystemKeyDetails(TypedDict):
    frontmost: SystemKeyDetailsFrontmost
    """The app that has the focus afterwards."""


class SystemStateInputKeyboardLayout(TypedDict):
    id: str
    name: str


class SystemStateInputPointer(TypedDict):
    x: int
    y: int
    display_index: int


class SystemStateInput(TypedDict):
    keyboard_layout: NotRequired[SystemStateInputKeyboardLayout]
    pointer: NotRequired[SystemStateInputPointer]


class SystemStateFocusElement(TypedDict):
    role: Role
    title: NotRequired[str]
    identifier: NotRequired[str]
    bounds: NotRequired[Rect]


class SystemStateFocus(TypedDict):
    pid: int
    bundle_id: str | None
    app_name: str
    window_id: int
    element: NotRequired[SystemStateFocusElement]


class SystemStateAppearance(TypedDict):
    mode: Literal["light", "dark"]
    accent_color: NotRequired[str]


class SystemStateSession(TypedDict):
    locked: NotRequired[bool]
    on_console: NotRequired[bool]
    displays_asleep: NotRequired[bool]
    secure_keyboard_entry: NotRequired[bool]


class SystemState(TypedDict):
    """The person's devices and focus."""
    input: SystemStateInput
    """Their keyboard layout and pointer, as far as the desktop tells."""
    focus: NotRequired[SystemStateFocus]
    """The window that has their focus. On macOS, `element` is its focused control."""
    appearance: NotRequired[SystemStateAppearance]
    """On macOS, light or dark, and the accent colour."""
    session: NotRequired[SystemStateSession]
    """On macOS, what is true of the login."""
    menu_bar_autohides: NotRequired[bool]
    """On macOS, the menu bar hides itself."""
    dock_autohides: NotRequired[bool]
    """On macOS, the Dock hides itself."""


class ValueChange(TypedDict):
    value: bool | float | str | None
    """The control's value afterwards, or null if it could not be read."""
    previous_value: bool | float | str
    """Its value before."""


class WaitResult(TypedDict):
    """How a wait for a condition ended."""
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    """The kind of condition."""
    status: Literal["matched", "timed_out", "interrupted", "refused"]
    """Whether it came true. An `expect` that held, or could not be read, before the input is `refused`."""
    elapsed_ms: int
    """How long the wait took."""
    polls: int
    """How often the condition was read."""
    match: NotRequired[ConditionFacts]
    """What was seen when it came true."""
    before: NotRequired[ConditionFacts]
    """What was seen before the input, for an `expect` that held already."""
    last_observation: NotRequired[ConditionFacts]
    """What was last seen, if it did not come true."""
    last_error: NotRequired[Fault]
    """Why the last reading failed."""
    inspection: NotRequired[MatchInspection]
    """After `element_appears`, a snapshot of the matches, so that one can be acted on at once."""
    inspection_error: NotRequired[Fault]
    """Why there is no such snapshot."""


class Waited(TypedDict):
    """How a wait for a condition ended."""
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    """The kind of condition."""
    status: Literal["matched", "timed_out", "interrupted", "refused"]
    """Whether it came true. An `expect` that held, or could not be read, before the input is `refused`."""
    elapsed_ms: int
    """How long the wait took."""
    polls: int
    """How often the condition was read."""
    match: NotRequired[ConditionFacts]
    """What was seen when it came true."""
    before: NotRequired[ConditionFacts]
    """What was seen before the input, for an `expect` that held already."""
    last_observation: NotRequired[ConditionFacts]
    """What was last seen, if it did not come true."""
    last_error: NotRequired[Fault]
    """Why the last reading failed."""


class Window(TypedDict):
    """A window."""
    target: WindowTarget
    """Names it to other tools."""
    title: NotRequired[str]
    """Absent if it is empty, or the screen is locked."""
    app_name: str
    """The name of its app."""
    availability: Availability
    """Whether it can be looked at and acted on."""
    key: NotRequired[bool]
    """It has the keyboard focus."""
    space_ids: NotRequired[Sequence[int]]
    """Its workspace. Absent if it is on all of them."""
    display_index: NotRequired[int]
    """The display that shows most of it, unless that is the first."""
    sheet_of_window_id: NotRequired[int]
    """For a dialog, the window that it belongs to."""


class WindowAfter(TypedDict):
    """A window after an action."""
    window: Window | None
    """With its new target. Null once it has closed."""
    application: App | None
    """Its app."""


class WindowContentTable(TypedDict):
    role: Role
    label: str
    element: str | None


class WindowContentFormulas(TypedDict):
    cell: str
    formula: str


class WindowContent(TypedDict):
    text: NotRequired[str]
    """The labels and values in reading order, each on a new line."""
    text_bytes: NotRequired[int]
    """The length of `text`."""
    omitted_text_pieces: NotRequired[int]
    """How many labels and values are left out."""
    table: NotRequired[WindowContentTable]
    """With `table`, the one that was read."""
    tables_in_scope: NotRequired[int]
    """How many tables, trees and lists there are to choose from."""
    columns: NotRequired[Sequence[str] | None]
    """The titles of its columns, or null."""
    rows: NotRequired[Sequence[RowCells]]
    """The rows that were asked for."""
    row_count: NotRequired[int]
    """How many rows it has."""
    row_offset: NotRequired[int]
    """The index of the first of `rows`."""
    columns_searched: NotRequired[int]
    """For a sheet, how many columns were searched for content."""
    sheet: NotRequired[str]
    """With `range`, the name of the sheet's table."""
    range: NotRequired[str]
    """The cells that are given. They are fewer than asked for after `output_limit`."""
    cells: NotRequired[Sequence[Sequence[str]]]
    """The text of each cell, row by row. Blank cells at the end of a row, and blank rows at the end, are left out."""
    formulas: NotRequired[Sequence[WindowContentFormulas]]
    """The formulas among them. One that ends in `…` is known only that far."""
    output: NotRequired[str]
    """With `output`, the end of what the program has printed to its two streams."""
    omitted_output_bytes: NotRequired[int]
    """How many bytes came before that."""
    exit: NotRequired[AppExit]
    """How the program has ended, if it has."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    scope: NotRequired[ScopeFacts]
    """The control that was read."""
    truncated: bool
    """Whether a limit left something out."""
    note: NotRequired[str]
    """How to reach what is left out."""
    truncation: Sequence[Literal["ax_truncated_count", "field_text_limit", "text_limit", "output_limit", "cell_text_limit", "row_limit", "column_limit", "formula_limit"]]
    """The limits that were reached."""
    traversed_element_count: int
    """How many controls were visited."""


class WindowList(TypedDict):
    windows: Sequence[Window]
    """Front first."""
    hidden_windows: int
    """How many panels and leftover windows `all` would add."""
    inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every window."""
    session_locked: bool
    """The screen is locked, so no window has its title or is available."""
    pid: NotRequired[int]
    """The `pid` that was asked for."""
    app_hidden: NotRequired[bool]
    """With `pid`, whether that app is hidden."""


class WindowObservation(TypedDict):
    """A look at a window that the call did not name."""
    window_id: int
    """The window that was looked at, as `on` takes it."""
    target: WindowTarget
    """Names it to other tools."""
    snapshot_id: str
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""


class WindowTarget(TypedDict):
    """Names a window as it was when it was listed. Pass it to a tool as it is."""
    pid: int
    """The process's id."""
    process_start_identity_decimal: str
    """The process's start time in microseconds, which tells it from a later one with the same pid."""
    window_id: int
    """What `desktop_inspect` takes as `window`."""
    bounds: Rect
    """Its place on the desktop."""
    is_minimized: bool
    """Whether it is minimised."""


class Zoomed(TypedDict):
    """The part of a window that a zoomed picture shows."""
    box: RecognizedLineBox
    """Its place in fractions of the whole window."""
    note: str
    """How to aim a point with this snapshot."""


class AppsArguments(TypedDict):
    query: NotRequired[str]
    """Part of a name or bundle id, in any case."""
    installed: NotRequired[bool]
    """Also list what can be launched."""


class AppsReply(TypedDict):
    apps: Sequence[App]
    """In the order of their pids."""
    installed: NotRequired[Sequence[InstalledApp]]
    """With `installed`, what can be launched, in the order of the names."""
    inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every app."""
    filter: NotRequired[AppFilter]
    """Given with `query`."""
    system: SystemState
    """Where the person's focus and pointer are."""
    app_exit: NotRequired[AppExit]


class AppsStep(TypedDict):
    tool: Literal["apps"]
    query: NotRequired[str]
    """Part of a name or bundle id, in any case."""
    installed: NotRequired[bool]
    """Also list what can be launched."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class WindowsArguments(TypedDict):
    pid: NotRequired[int]
    """Only this app's windows."""
    all: NotRequired[bool]
    """Include panels and untitled windows that are not shown."""


class WindowsReply(TypedDict):
    windows: Sequence[Window]
    """Front first."""
    hidden_windows: int
    """How many panels and leftover windows `all` would add."""
    inventory_completeness: Literal["complete", "partial"]
    """`partial` on a desktop that does not tell of every window."""
    session_locked: bool
    """The screen is locked, so no window has its title or is available."""
    pid: NotRequired[int]
    """The `pid` that was asked for."""
    app_hidden: NotRequired[bool]
    """With `pid`, whether that app is hidden."""
    app_exit: NotRequired[AppExit]


class WindowsStep(TypedDict):
    tool: Literal["windows"]
    pid: NotRequired[int]
    """Only this app's windows."""
    all: NotRequired[bool]
    """Include panels and untitled windows that are not shown."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class ScreenArguments(TypedDict):
    display: NotRequired[int]
    """Index in `displays`; 0 is the main one."""
    image_size: NotRequired[int]
    """The picture's longest side in pixels; by default it fits 1366x768."""
    ocr: NotRequired[bool]
    """Also recognise the text in the picture."""
    save_path: NotRequired[str]
    """Also write the full-size picture to this absolute .png path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""
    region: NotRequired[RecognizedLineBox]
    """Crop the saved file to this part of the desktop."""


class ScreenReply(TypedDict):
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    display: Display
    """The one in the picture."""
    displays: Sequence[Display]
    """All of them."""
    windows: Sequence[ScreenWindow]
    """The windows that are shown on it."""
    window_order: Literal["front_to_back"]
    """The order of `windows`."""
    note: NotRequired[str]
    """Given when the picture shows only the windows that the person lets this agent see."""
    app_exit: NotRequired[AppExit]


class ScreenStep(TypedDict):
    tool: Literal["screen"]
    display: NotRequired[int]
    """Index in `displays`; 0 is the main one."""
    image_size: NotRequired[int]
    """The picture's longest side in pixels; by default it fits 1366x768."""
    ocr: NotRequired[bool]
    """Also recognise the text in the picture."""
    save_path: NotRequired[str]
    """Also write the full-size picture to this absolute .png path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""
    region: NotRequired[RecognizedLineBox]
    """Crop the saved file to this part of the desktop."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class InspectArgumentsScope(TypedDict):
    snapshot: str
    element: str


class InspectArgumentsZoom(TypedDict):
    x: float
    y: float
    width: float
    height: float
    unit: NotRequired[Literal["fraction", "pixel"]]


class InspectArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    pid: NotRequired[int]
    window: NotRequired[int]
    """With `pid`, in place of `on`."""
    mode: NotRequired[Literal["accessibility", "pixels"]]
    """`pixels` leaves out the controls."""
    query: NotRequired[str]
    """List only controls whose label or value contains this, off-screen ones too."""
    scope: NotRequired[InspectArgumentsScope]
    """List only what is inside an element of an earlier snapshot, off-screen parts too."""
    web_accessibility: NotRequired[bool]
    """Ask a browser to describe its page."""
    screenshot: NotRequired[bool]
    """Attach the picture, which points need."""
    zoom: NotRequired[InspectArgumentsZoom]
    """Picture only this part, at full resolution. In fractions of the whole picture, or its pixels with `unit`."""
    image_size: NotRequired[int]
    """The picture's longest side in pixels; by default it fits 1366x768."""
    ocr: NotRequired[bool]
    """Also recognise the text in the picture."""
    save_path: NotRequired[str]
    """Also write the full-size picture to this absolute .png path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""
    region: NotRequired[RecognizedLineBox]
    """Crop the saved file to this part of the desktop."""


class InspectReply(TypedDict):
    snapshot_id: str
    """What the next action takes as `snapshot`."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    app_exit: NotRequired[AppExit]


class InspectStep(TypedDict):
    tool: Literal["inspect"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    pid: NotRequired[int]
    window: NotRequired[int]
    """With `pid`, in place of `on`."""
    mode: NotRequired[Literal["accessibility", "pixels"]]
    """`pixels` leaves out the controls."""
    query: NotRequired[str]
    """List only controls whose label or value contains this, off-screen ones too."""
    scope: NotRequired[InspectArgumentsScope]
    """List only what is inside an element of an earlier snapshot, off-screen parts too."""
    web_accessibility: NotRequired[bool]
    """Ask a browser to describe its page."""
    screenshot: NotRequired[bool]
    """Attach the picture, which points need."""
    zoom: NotRequired[InspectArgumentsZoom]
    """Picture only this part, at full resolution. In fractions of the whole picture, or its pixels with `unit`."""
    image_size: NotRequired[int]
    """The picture's longest side in pixels; by default it fits 1366x768."""
    ocr: NotRequired[bool]
    """Also recognise the text in the picture."""
    save_path: NotRequired[str]
    """Also write the full-size picture to this absolute .png path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""
    region: NotRequired[RecognizedLineBox]
    """Crop the saved file to this part of the desktop."""
    optional: NotRequired[bool]


class WaitArgumentsElement(TypedDict):
    name: NotRequired[str]
    """What a bare string stands for. It takes the place of the other fields, which match exactly."""
    role: NotRequired[str]
    label: NotRequired[str]
    title: NotRequired[str]
    """The same as `label`."""
    value: NotRequired[str]
    identifier: NotRequired[str]


class WaitArguments(TypedDict):
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    bundle_id: NotRequired[str]
    pid: NotRequired[int]
    window: NotRequired[int]
    title: NotRequired[str]
    title_contains: NotRequired[str]
    element: NotRequired[str | WaitArgumentsElement]
    """A name, as for desktop_click."""
    within: NotRequired[str]
    nth: NotRequired[int]
    scope: NotRequired[InspectArgumentsScope]
    """Look only inside an element of an earlier snapshot."""
    text: NotRequired[str]
    web_accessibility: NotRequired[bool]
    timeout_ms: NotRequired[int]
    """Running out is a result, not an error."""


class WaitReply(TypedDict):
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    """The kind of condition."""
    status: Literal["matched", "timed_out", "interrupted", "refused"]
    """Whether it came true. An `expect` that held, or could not be read, before the input is `refused`."""
    elapsed_ms: int
    """How long the wait took."""
    polls: int
    """How often the condition was read."""
    match: NotRequired[ConditionFacts]
    """What was seen when it came true."""
    before: NotRequired[ConditionFacts]
    """What was seen before the input, for an `expect` that held already."""
    last_observation: NotRequired[ConditionFacts]
    """What was last seen, if it did not come true."""
    last_error: NotRequired[Fault]
    """Why the last reading failed."""
    inspection: NotRequired[MatchInspection]
    """After `element_appears`, a snapshot of the matches, so that one can be acted on at once."""
    inspection_error: NotRequired[Fault]
    """Why there is no such snapshot."""
    app_exit: NotRequired[AppExit]


class WaitStep(TypedDict):
    tool: Literal["wait"]
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    bundle_id: NotRequired[str]
    pid: NotRequired[int]
    window: NotRequired[int]
    title: NotRequired[str]
    title_contains: NotRequired[str]
    element: NotRequired[str | WaitArgumentsElement]
    """A name, as for desktop_click."""
    within: NotRequired[str]
    nth: NotRequired[int]
    scope: NotRequired[InspectArgumentsScope]
    """Look only inside an element of an earlier snapshot."""
    text: NotRequired[str]
    web_accessibility: NotRequired[bool]
    timeout_ms: NotRequired[int]
    """Running out is a result, not an error."""
    optional: NotRequired[bool]


class ReadArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    pid: NotRequired[int]
    window: NotRequired[int]
    """With `pid`, in place of `on`."""
    scope: NotRequired[InspectArgumentsScope]
    """Read only inside an element of an earlier snapshot."""
    web_accessibility: NotRequired[bool]
    """Ask a browser to describe its page."""
    table: NotRequired[bool]
    """Give the first table or list in scope as rows."""
    row_offset: NotRequired[int]
    """The first row to give, from 0."""
    max_rows: NotRequired[int]
    """By default 100. With `output`, the number of lines."""
    range: NotRequired[str]
    """Give up to 5000 cells of a sheet, such as A1:C9, with their formulas."""
    output: NotRequired[bool]
    """Give what a launched program has printed. Without `on` or `pid`, the latest."""


class ReadReply(TypedDict):
    text: NotRequired[str]
    """The labels and values in reading order, each on a new line."""
    text_bytes: NotRequired[int]
    """The length of `text`."""
    omitted_text_pieces: NotRequired[int]
    """How many labels and values are left out."""
    table: NotRequired[WindowContentTable]
    """With `table`, the one that was read."""
    tables_in_scope: NotRequired[int]
    """How many tables, trees and lists there are to choose from."""
    columns: NotRequired[Sequence[str] | None]
    """The titles of its columns, or null."""
    rows: NotRequired[Sequence[RowCells]]
    """The rows that were asked for."""
    row_count: NotRequired[int]
    """How many rows it has."""
    row_offset: NotRequired[int]
    """The index of the first of `rows`."""
    columns_searched: NotRequired[int]
    """For a sheet, how many columns were searched for content."""
    sheet: NotRequired[str]
    """With `range`, the name of the sheet's table."""
    range: NotRequired[str]
    """The cells that are given. They are fewer than asked for after `output_limit`."""
    cells: NotRequired[Sequence[Sequence[str]]]
    """The text of each cell, row by row. Blank cells at the end of a row, and blank rows at the end, are left out."""
    formulas: NotRequired[Sequence[WindowContentFormulas]]
    """The formulas among them. One that ends in `…` is known only that far."""
    output: NotRequired[str]
    """With `output`, the end of what the program has printed to its two streams."""
    omitted_output_bytes: NotRequired[int]
    """How many bytes came before that."""
    exit: NotRequired[AppExit]
    """How the program has ended, if it has."""
    application_name: str
    """The name of the window's app."""
    window_title: str
    """The window's title."""
    scope: NotRequired[ScopeFacts]
    """The control that was read."""
    truncated: bool
    """Whether a limit left something out."""
    note: NotRequired[str]
    """How to reach what is left out."""
    truncation: Sequence[Literal["ax_truncated_count", "field_text_limit", "text_limit", "output_limit", "cell_text_limit", "row_limit", "column_limit", "formula_limit"]]
    """The limits that were reached."""
    traversed_element_count: int
    """How many controls were visited."""
    app_exit: NotRequired[AppExit]


class ReadStep(TypedDict):
    tool: Literal["read"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    pid: NotRequired[int]
    window: NotRequired[int]
    """With `pid`, in place of `on`."""
    scope: NotRequired[InspectArgumentsScope]
    """Read only inside an element of an earlier snapshot."""
    web_accessibility: NotRequired[bool]
    """Ask a browser to describe its page."""
    table: NotRequired[bool]
    """Give the first table or list in scope as rows."""
    row_offset: NotRequired[int]
    """The first row to give, from 0."""
    max_rows: NotRequired[int]
    """By default 100. With `output`, the number of lines."""
    range: NotRequired[str]
    """Give up to 5000 cells of a sheet, such as A1:C9, with their formulas."""
    output: NotRequired[bool]
    """Give what a launched program has printed. Without `on` or `pid`, the latest."""
    optional: NotRequired[bool]


class SpacesArguments(TypedDict):
    pass


class SpacesReply(TypedDict):
    spans_displays: bool
    """Whether all displays show the same workspace."""
    displays: Sequence[DisplaySpaces]
    """The workspaces of each display."""
    focus: SpaceListFocus
    """Where the person's pointer and focus are. Each is null if the desktop does not tell."""
    app_exit: NotRequired[AppExit]


class SpacesStep(TypedDict):
    tool: Literal["spaces"]
    on: NotRequired[str]
    optional: NotRequired[bool]


class MenusArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """A window's or an app's."""
    path: NotRequired[Sequence[str]]
    """List only what is below these titles."""


class MenusReply(TypedDict):
    target: WindowTarget | AppTarget
    """The window, or on macOS the app, that has the menu bar."""
    application_name: str
    """The name of the app."""
    bundle_id: str | None
    """Its bundle identifier, or on Linux the id of its desktop entry."""
    menus: Sequence[MenuRow]
    """Each menu, followed by what it holds. A model gets an outline in their place."""
    native_row_count: int
    """How many entries the whole menu bar has."""
    native_completeness: Literal["complete", "partial"]
    """`partial` if some entries are not listed."""
    filter: NotRequired[MenuListFilter]
    """The `path` that was asked for."""
    warnings: NotRequired[Sequence[str]]
    """Why the list is partial."""
    note: NotRequired[str]
    """Why entries may be listed as disabled."""
    app_exit: NotRequired[AppExit]


class MenusStep(TypedDict):
    tool: Literal["menus"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """A window's or an app's."""
    path: NotRequired[Sequence[str]]
    """List only what is below these titles."""
    optional: NotRequired[bool]


class DialogArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The dialog's, its window's or its app's."""


class DialogReply(TypedDict):
    target: WindowTarget
    """Names the dialog's window to other tools."""
    application_name: str
    """The name of its app."""
    window_title: str
    """Its title."""
    dialog: DialogContentDialog
    """Whether it is a file dialog, which takes a `path`."""
    buttons: Sequence[DialogButton]
    """The buttons that have a title."""
    text_fields: Sequence[DialogField]
    """The fields that take text."""
    static_texts: Sequence[str]
    """Its labels and headings."""
    other_elements: NotRequired[Sequence[DialogContentOtherElements]]
    """Its other named controls. A model gets the outline in their place."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    note: NotRequired[str]
    """How to reach what is left out."""
    app_exit: NotRequired[AppExit]


class DialogStep(TypedDict):
    tool: Literal["dialog"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The dialog's, its window's or its app's."""
    optional: NotRequired[bool]


class MenubarItemsArguments(TypedDict):
    pass


class MenubarItemsReply(TypedDict):
    items: Sequence[StatusItem]
    """The items in the tray or the menu bar."""
    order: Literal["oldest_app_first"]
    """The order of `items`."""
    app_exit: NotRequired[AppExit]


class MenubarItemsStep(TypedDict):
    tool: Literal["menubar_items"]
    on: NotRequired[str]
    optional: NotRequired[bool]


class NotificationsArguments(TypedDict):
    pass


class NotificationsReply(TypedDict):
    notifications: Sequence[Notification]
    """Newest first."""
    omitted: int
    """How many older ones are left out."""
    system_alerts: NotRequired[Sequence[Window]]
    """On macOS, the system's own open alerts, which only the person may answer."""
    app_exit: NotRequired[AppExit]


class NotificationsStep(TypedDict):
    tool: Literal["notifications"]
    on: NotRequired[str]
    optional: NotRequired[bool]


class ClipboardReadArguments(TypedDict):
    format: NotRequired[Literal["text", "image", "files"]]
    save_path: NotRequired[str]
    """Also write the image to this absolute .png, .jpg or .tiff path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""


class ClipboardReadReply(TypedDict):
    present: bool
    """Whether the clipboard holds anything of that format."""
    change_count: int
    """Rises with each copy."""
    text: NotRequired[str]
    """For the format `text`."""
    files: NotRequired[Sequence[ClipboardContentFiles]]
    """For the format `files`."""
    source: NotRequired[ImageSource]
    """For the format `image`, the image as it was copied."""
    preview: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    saved: NotRequired[ClipboardContentSaved]
    """With `save_path`, the file that was written."""
    app_exit: NotRequired[AppExit]


class ClipboardReadStep(TypedDict):
    tool: Literal["clipboard_read"]
    format: NotRequired[Literal["text", "image", "files"]]
    save_path: NotRequired[str]
    """Also write the image to this absolute .png, .jpg or .tiff path."""
    overwrite: NotRequired[bool]
    """Let save_path replace a file."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class StepsArguments(TypedDict):
    on: NotRequired[str]
    """The window to start in."""
    steps: Sequence[Step]
    """Up to 64, such as {"tool": "click", "element": "Save"}."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus in every step."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report at the end."""
    screenshot: NotRequired[bool]
    """Attach a picture at the end."""


class StepsReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""


class StepsReply(TypedDict):
    steps: NotRequired[Sequence[StepReport]]
    """The steps that were begun, in order. Those after them were not sent."""
    stopped_at: NotRequired[int]
    """The index, from 0, of the step at which the run stopped early."""
    window_id: NotRequired[int]
    """The window that was looked at, as `on` takes it."""
    target: NotRequired[WindowTarget]
    """Names it to other tools."""
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class LaunchArgumentsApplication(TypedDict):
    name: NotRequired[str]
    """As the person knows it, such as Mousepad."""
    path: NotRequired[str]
    """Absolute path of an executable, .desktop file or .app."""
    bundle_id: NotRequired[str]
    """On Linux a desktop entry id, such as org.xfce.mousepad."""


class LaunchArguments(TypedDict):
    application: LaunchArgumentsApplication
    """One of name, path and bundle_id."""
    activate: NotRequired[bool]
    """Bring it to the front."""
    args: NotRequired[Sequence[str]]
    """No shell reads them."""
    env: NotRequired[Mapping[str, str]]
    """Variables to add, by name."""
    cwd: NotRequired[str]
    """The absolute path of its folder."""
    timeout_ms: NotRequired[int]
    """How long to wait for its window."""


class LaunchReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class LaunchStep(TypedDict):
    tool: Literal["launch"]
    application: LaunchArgumentsApplication
    """One of name, path and bundle_id."""
    activate: NotRequired[bool]
    """Bring it to the front."""
    args: NotRequired[Sequence[str]]
    """No shell reads them."""
    env: NotRequired[Mapping[str, str]]
    """Variables to add, by name."""
    cwd: NotRequired[str]
    """The absolute path of its folder."""
    timeout_ms: NotRequired[int]
    """How long to wait for its window."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class OpenArgumentsItem(TypedDict):
    path: NotRequired[str]
    """Absolute path of a file or folder."""
    url: NotRequired[str]


class OpenArguments(TypedDict):
    item: OpenArgumentsItem
    """One of path and url."""
    application: NotRequired[LaunchArgumentsApplication]
    """By default the one that the desktop has for such items."""
    activate: NotRequired[bool]
    """Bring it to the front."""


class OpenReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class OpenStep(TypedDict):
    tool: Literal["open"]
    item: OpenArgumentsItem
    """One of path and url."""
    application: NotRequired[LaunchArgumentsApplication]
    """By default the one that the desktop has for such items."""
    activate: NotRequired[bool]
    """Bring it to the front."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class ClickArgumentsExpect(TypedDict):
    until: Literal["window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears", "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost", "app_quit"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    bundle_id: NotRequired[str]
    pid: NotRequired[int]
    window: NotRequired[int]
    title: NotRequired[str]
    title_contains: NotRequired[str]
    element: NotRequired[str | WaitArgumentsElement]
    """A name, as for desktop_click."""
    within: NotRequired[str]
    nth: NotRequired[int]
    scope: NotRequired[InspectArgumentsScope]
    """Look only inside an element of an earlier snapshot."""
    text: NotRequired[str]
    web_accessibility: NotRequired[bool]
    timeout_ms: NotRequired[int]


class ClickArgumentsPoint(TypedDict):
    x: float
    y: float
    unit: NotRequired[Literal["fraction", "pixel", "zoom_fraction", "zoom_pixel"]]


class ClickArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    kind: NotRequired[Literal["single", "double", "right", "middle", "triple"]]
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    """Keys to hold; command is Control on Linux."""
    menu_path: NotRequired[Sequence[str]]
    """Titles to pick, level by level, in the menu that the click opens."""


class ClickReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ClickStep(TypedDict):
    tool: Literal["click"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    kind: NotRequired[Literal["single", "double", "right", "middle", "triple"]]
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    """Keys to hold; command is Control on Linux."""
    menu_path: NotRequired[Sequence[str]]
    """Titles to pick, level by level, in the menu that the click opens."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class ScrollArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    direction: Literal["up", "down", "left", "right"]
    amount: int
    """Wheel steps, 1 to 20."""


class ScrollReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ScrollStep(TypedDict):
    tool: Literal["scroll"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    direction: Literal["up", "down", "left", "right"]
    amount: int
    """Wheel steps, 1 to 20."""
    on: NotRequired[str]
    optional: NotRequired[bool]


DragArguments = TypedDict("DragArguments", {
    "snapshot": str,
    "foreground": NotRequired[bool],
    "expect": NotRequired[ClickArgumentsExpect],
    "observe": NotRequired[Literal["changes", "full", "none"]],
    "screenshot": NotRequired[bool],
    "from": ClickArgumentsPoint,
    "to": ClickArgumentsPoint,
    "to_snapshot": NotRequired[str],
    "path": NotRequired[Sequence[ClickArgumentsPoint]],
    "modifiers": NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]],
    "button": NotRequired[Literal["left", "right"]],
    "duration_ms": NotRequired[int],
    "animated": NotRequired[bool],
})


class DragReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


DragStep = TypedDict("DragStep", {
    "tool": Literal["drag"],
    "foreground": NotRequired[bool],
    "expect": NotRequired[ClickArgumentsExpect],
    "screenshot": NotRequired[bool],
    "from": ClickArgumentsPoint,
    "to": ClickArgumentsPoint,
    "path": NotRequired[Sequence[ClickArgumentsPoint]],
    "modifiers": NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]],
    "button": NotRequired[Literal["left", "right"]],
    "duration_ms": NotRequired[int],
    "animated": NotRequired[bool],
    "on": NotRequired[str],
    "optional": NotRequired[bool],
})


class TypeArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    text: str
    """Up to 65,536 characters; empty clears the field."""
    submit: NotRequired[bool]
    """Then press Enter in it."""


class TypeReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class TypeStep(TypedDict):
    tool: Literal["type"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    text: str
    """Up to 65,536 characters; empty clears the field."""
    submit: NotRequired[bool]
    """Then press Enter in it."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class InsertArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    text: NotRequired[str]
    """Up to 65,536 characters."""
    format: NotRequired[Literal["text", "image", "files"]]
    """`image` takes path, and `files` takes paths."""
    path: NotRequired[str]
    """An absolute path of a PNG, JPEG or TIFF file."""
    paths: NotRequired[Sequence[str]]
    route: NotRequired[Literal["paste", "type"]]
    """For text: `type` sends keys even where a direct edit is possible, and `paste` borrows the clipboard."""
    clipboard: NotRequired[Literal["restore", "replace"]]
    """After a paste: bring back what the clipboard held, or leave the new contents."""


class InsertReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    clipboard_cleanup: NotRequired[Literal["restored", "left_replaced", "preserved_newer_contents", "retained_unverified", "failed"]]
    """For a paste, what became of the person's earlier clipboard contents."""
    consumption: NotRequired[Literal["observed", "unverified"]]
    """For a paste, whether the app was seen to take it."""
    clipboard_changed: NotRequired[bool]
    """True for a paste."""
    clipboard_ownership: NotRequired[Literal["released", "reserved"]]
    """For a paste, `reserved` while no other may use the clipboard, since the app may still fetch it."""


class InsertReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: InsertReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class InsertStep(TypedDict):
    tool: Literal["insert"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    text: NotRequired[str]
    """Up to 65,536 characters."""
    format: NotRequired[Literal["text", "image", "files"]]
    """`image` takes path, and `files` takes paths."""
    path: NotRequired[str]
    """An absolute path of a PNG, JPEG or TIFF file."""
    paths: NotRequired[Sequence[str]]
    route: NotRequired[Literal["paste", "type"]]
    """For text: `type` sends keys even where a direct edit is possible, and `paste` borrows the clipboard."""
    clipboard: NotRequired[Literal["restore", "replace"]]
    """After a paste: bring back what the clipboard held, or leave the new contents."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class KeyArgumentsKeys(TypedDict):
    key: str
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]


class KeyArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    key: NotRequired[str]
    """A character, or a name such as enter, tab, escape, up, pagedown, f5."""
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    """Keys to hold; command is Control on Linux."""
    repeat: NotRequired[int]
    """Times to press `key`, up to 32."""
    duration_ms: NotRequired[int]
    """Hold `key` down this long."""
    keys: NotRequired[Sequence[KeyArgumentsKeys]]
    """In place of `key`: up to 16 in order."""


class KeyReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class KeyStep(TypedDict):
    tool: Literal["key"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    key: NotRequired[str]
    """A character, or a name such as enter, tab, escape, up, pagedown, f5."""
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    """Keys to hold; command is Control on Linux."""
    repeat: NotRequired[int]
    """Times to press `key`, up to 32."""
    duration_ms: NotRequired[int]
    """Hold `key` down this long."""
    keys: NotRequired[Sequence[KeyArgumentsKeys]]
    """In place of `key`: up to 16 in order."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class HoverArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""


class HoverReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    pointer_moved: NotRequired[bool]
    """The pointer was seen to be there."""


class HoverReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: HoverReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class HoverStep(TypedDict):
    tool: Literal["hover"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class PressArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    button: NotRequired[Literal["left", "right"]]
    duration_ms: NotRequired[int]


class PressReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class PressStep(TypedDict):
    tool: Literal["press"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    """An id such as elem_7, or a name such as Save or button "Save". Give this or point."""
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    point: NotRequired[ClickArgumentsPoint]
    """Fractions of the picture (0 to 1), or its pixels with `unit`."""
    animated: NotRequired[bool]
    """Skip the check that the pixels there are unchanged."""
    button: NotRequired[Literal["left", "right"]]
    duration_ms: NotRequired[int]
    on: NotRequired[str]
    optional: NotRequired[bool]


class SelectArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    text: NotRequired[str]
    """Must occur exactly once, with its prefix and suffix."""
    prefix: NotRequired[str]
    suffix: NotRequired[str]
    selection: NotRequired[Literal["text", "cursor_before", "cursor_after"]]
    range: NotRequired[str]
    """A sheet's cells, such as A1:C9, in place of element and text."""


class SelectReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    selection: NotRequired[Literal["text", "cursor_before", "cursor_after", "cells"]]
    """What was asked for."""


class SelectReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: SelectReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SelectStep(TypedDict):
    tool: Literal["select"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: NotRequired[str]
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    text: NotRequired[str]
    """Must occur exactly once, with its prefix and suffix."""
    prefix: NotRequired[str]
    suffix: NotRequired[str]
    selection: NotRequired[Literal["text", "cursor_before", "cursor_after"]]
    range: NotRequired[str]
    """A sheet's cells, such as A1:C9, in place of element and text."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class SetValueArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    value: str | float | bool
    """A number, true or false, a date such as 2031-12-24, or an option's name."""


class SetValueReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    value: NotRequired[bool | float | str | None]
    """The control's value afterwards, or null if it could not be read."""
    previous_value: NotRequired[bool | float | str]
    """Its value before."""


class SetValueReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: SetValueReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SetValueStep(TypedDict):
    tool: Literal["set_value"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    value: str | float | bool
    """A number, true or false, a date such as 2031-12-24, or an option's name."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class SetCellArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    pid: NotRequired[int]
    window: NotRequired[int]
    table: str
    """The table's element."""
    row: str
    """The element of the row, or of any cell in it."""
    column: str | float | bool
    """Its title, or its index from 0."""
    value: str | float | bool
    """Text, a number, or true or false."""


class SetCellReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    cell: NotRequired[CellChange]
    """The cell before and after."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SetCellStep(TypedDict):
    tool: Literal["set_cell"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    pid: NotRequired[int]
    window: NotRequired[int]
    table: str
    """The table's element."""
    row: str
    """The element of the row, or of any cell in it."""
    column: str | float | bool
    """Its title, or its index from 0."""
    value: str | float | bool
    """Text, a number, or true or false."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class SetCellsArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    at: str
    """The top left cell, such as A1."""
    rows: Sequence[Sequence[str | float | bool | None]]
    """Up to 200 values: text, numbers or =formulas. "" clears a cell, null leaves it."""


class SetCellsReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    range: NotRequired[str]
    """The range around the cells that were given a value."""


class SetCellsReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: SetCellsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SetCellsStep(TypedDict):
    tool: Literal["set_cells"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    at: str
    """The top left cell, such as A1."""
    rows: Sequence[Sequence[str | float | bool | None]]
    """Up to 200 values: text, numbers or =formulas. "" clears a cell, null leaves it."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class ElementActionArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    action: Literal["AXShowMenu", "AXIncrement", "AXDecrement", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXScrollToVisible"]


class ElementActionReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    value: NotRequired[bool | float | str]
    """The control's value afterwards, or null if it could not be read."""
    previous_value: NotRequired[bool | float | str]
    """Its value before."""
    element_action: NotRequired[Literal["AXShowMenu", "AXIncrement", "AXDecrement", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXScrollToVisible"]]
    """What was asked for."""


class ElementActionReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: ElementActionReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ElementActionStep(TypedDict):
    tool: Literal["element_action"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    action: Literal["AXShowMenu", "AXIncrement", "AXDecrement", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXScrollToVisible"]
    on: NotRequired[str]
    optional: NotRequired[bool]


class FillPasswordArguments(TypedDict):
    snapshot: str
    """The window's latest snapshot_id."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    observe: NotRequired[Literal["changes", "full", "none"]]
    """What to report afterwards."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    service: NotRequired[str]
    """Find the stored password by its service. Give this, server or text."""
    server: NotRequired[str]
    """Find it by its site's host name."""
    account: NotRequired[str]
    text: NotRequired[str]
    """A password that you already have."""


class FillPasswordReply(TypedDict):
    snapshot_id: NotRequired[str]
    """What the next action takes as `snapshot`."""
    application_name: NotRequired[str]
    """The name of the window's app."""
    window_title: NotRequired[str]
    """The window's title."""
    inspection_mode: NotRequired[Literal["pixels"]]
    """Given if the controls were not read."""
    scope: NotRequired[ScopeFacts]
    """The control that was looked inside of."""
    ui_elements: NotRequired[Sequence[Element]]
    """The controls, each before those inside it. A model gets the outline in their place."""
    removed: NotRequired[Sequence[str]]
    """With `observe: changes`, the ids that are gone."""
    truncated: NotRequired[bool]
    """A limit left some controls out."""
    omitted: NotRequired[int]
    """How many controls a limit left out."""
    offscreen_omitted: NotRequired[int]
    """How many controls are scrolled out of view."""
    traversed_element_count: NotRequired[int]
    """With `scope`, how many controls were visited."""
    web_accessibility: NotRequired[Literal["already_on", "enabled", "unsupported", "unknown"]]
    """For a browser, whether it describes its page. `unknown` means that it has not done so yet."""
    page_loading: NotRequired[bool]
    """The browser is still loading its page."""
    blocked_by_window_id: NotRequired[int]
    """The modal dialog that keeps input from this window."""
    image: NotRequired[CellObservationImage]
    """The size of the attached picture in pixels."""
    zoom: NotRequired[Zoomed]
    """With `zoom`, the part of the window that the picture shows."""
    recognized_text: NotRequired[RecognizedText]
    """With `ocr`, the text in the picture."""
    saved: NotRequired[CellObservationSaved]
    """With `save_path`, the file that was written."""
    accessibility_error: NotRequired[Fault]
    """Why there are no controls."""
    image_error: NotRequired[Fault]
    """Why there is no picture."""
    note: NotRequired[str]
    """How to reach what is left out."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class FillPasswordStep(TypedDict):
    tool: Literal["fill_password"]
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that should result."""
    screenshot: NotRequired[bool]
    """Attach a picture. By default a model gets one only if needed."""
    element: str
    within: NotRequired[str]
    """Its container, or a control in its row."""
    nth: NotRequired[int]
    """Which of several, from 1."""
    service: NotRequired[str]
    """Find the stored password by its service. Give this, server or text."""
    server: NotRequired[str]
    """Find it by its site's host name."""
    account: NotRequired[str]
    text: NotRequired[str]
    """A password that you already have."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class MenuArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """A window's or an app's."""
    path: Sequence[str]
    """Titles from the menu bar down, such as ["File", "Save"]."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""


class MenuReply(TypedDict):
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class MenuStep(TypedDict):
    tool: Literal["menu"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """A window's or an app's."""
    path: Sequence[str]
    """Titles from the menu bar down, such as ["File", "Save"]."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    optional: NotRequired[bool]


class DialogAnswerArgumentsFields(TypedDict):
    field: str
    """Its label or index."""
    text: str


class DialogAnswerArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The dialog's, its window's or its app's."""
    button: NotRequired[str]
    """The title of a button to press last."""
    field: NotRequired[int]
    """The index of a text field to set to `text`."""
    text: NotRequired[str]
    fields: NotRequired[Sequence[DialogAnswerArgumentsFields]]
    """Several fields to set, in order."""
    path: NotRequired[str]
    """An absolute path to enter in a file dialog."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""


class DialogAnswerReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    button: NotRequired[str]
    """The button that was asked for."""
    field: NotRequired[int]
    """The field that was asked for."""
    fields: NotRequired[Sequence[int]]
    """The indices of the `fields` that were asked for."""
    path: NotRequired[str]
    """The path that was asked for."""


class DialogAnswerReply(TypedDict):
    action: DialogAnswerReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class DialogAnswerStep(TypedDict):
    tool: Literal["dialog_answer"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The dialog's, its window's or its app's."""
    button: NotRequired[str]
    """The title of a button to press last."""
    field: NotRequired[int]
    """The index of a text field to set to `text`."""
    text: NotRequired[str]
    fields: NotRequired[Sequence[DialogAnswerArgumentsFields]]
    """Several fields to set, in order."""
    path: NotRequired[str]
    """An absolute path to enter in a file dialog."""
    foreground: NotRequired[bool]
    """Use the person's pointer and focus."""
    optional: NotRequired[bool]


class ActivateArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""


class ActivateReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ActivateStep(TypedDict):
    tool: Literal["activate"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""
    optional: NotRequired[bool]


class HideArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""


class HideReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class HideStep(TypedDict):
    tool: Literal["hide"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""
    optional: NotRequired[bool]


class UnhideArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""


class UnhideReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class UnhideStep(TypedDict):
    tool: Literal["unhide"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""
    optional: NotRequired[bool]


class QuitArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""
    force: NotRequired[bool]
    """Kill it. Unsaved work is lost."""


class QuitReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    terminated: NotRequired[bool]
    """Whether the process has ended."""


class QuitReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: QuitReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class QuitStep(TypedDict):
    tool: Literal["quit"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """From desktop_apps."""
    force: NotRequired[bool]
    """Kill it. Unsaved work is lost."""
    optional: NotRequired[bool]


class FocusArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""


class FocusReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class FocusStep(TypedDict):
    tool: Literal["focus"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    optional: NotRequired[bool]


class MinimizeArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""


class MinimizeReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class MinimizeStep(TypedDict):
    tool: Literal["minimize"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    optional: NotRequired[bool]


class RestoreArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""


class RestoreReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class RestoreStep(TypedDict):
    tool: Literal["restore"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    optional: NotRequired[bool]


class MaximizeArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""


class MaximizeReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class MaximizeStep(TypedDict):
    tool: Literal["maximize"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    optional: NotRequired[bool]


class FullscreenArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    enabled: bool


class FullscreenReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class FullscreenStep(TypedDict):
    tool: Literal["fullscreen"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    enabled: bool
    optional: NotRequired[bool]


class MoveArgumentsPosition(TypedDict):
    x: float
    y: float


class MoveArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    position: MoveArgumentsPosition
    """Its new top left corner on the desktop."""


class MoveReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class MoveStep(TypedDict):
    tool: Literal["move"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    position: MoveArgumentsPosition
    """Its new top left corner on the desktop."""
    optional: NotRequired[bool]


class ResizeArgumentsSize(TypedDict):
    width: float
    height: float


class ResizeArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    size: ResizeArgumentsSize


class ResizeReply(TypedDict):
    window: NotRequired[Window | None]
    """With its new target. Null once it has closed."""
    application: NotRequired[App | None]
    """Its app."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ResizeStep(TypedDict):
    tool: Literal["resize"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    size: ResizeArgumentsSize
    optional: NotRequired[bool]


class CloseArguments(TypedDict):
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""


class CloseReply(TypedDict):
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: StepsReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class CloseStep(TypedDict):
    tool: Literal["close"]
    on: NotRequired[str]
    """A window's id or title, or an app's name."""
    target: NotRequired[Mapping[str, object]]
    """The window's latest, from desktop_windows."""
    optional: NotRequired[bool]


class SwitchSpaceArguments(TypedDict):
    space_id: int
    """From desktop_spaces."""


class SwitchSpaceReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    space_after: NotRequired[int | None]
    """The workspace that is showing afterwards."""


class SwitchSpaceReply(TypedDict):
    action: SwitchSpaceReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SwitchSpaceStep(TypedDict):
    tool: Literal["switch_space"]
    space_id: int
    """From desktop_spaces."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class ClipboardWriteArguments(TypedDict):
    text: NotRequired[str]
    """Up to 65,536 characters."""
    format: NotRequired[Literal["text", "image", "files"]]
    """`image` takes path, and `files` takes paths."""
    path: NotRequired[str]
    """An absolute path of a PNG, JPEG or TIFF file."""
    paths: NotRequired[Sequence[str]]


class ClipboardWriteReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    clipboard_changed: NotRequired[bool]
    """The clipboard is known to hold it."""
    file_count: NotRequired[int]
    """For files, how many."""
    source: NotRequired[ImageSource]
    """For an image, its format and size."""


class ClipboardWriteReply(TypedDict):
    action: ClipboardWriteReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class ClipboardWriteStep(TypedDict):
    tool: Literal["clipboard_write"]
    text: NotRequired[str]
    """Up to 65,536 characters."""
    format: NotRequired[Literal["text", "image", "files"]]
    """`image` takes path, and `files` takes paths."""
    path: NotRequired[str]
    """An absolute path of a PNG, JPEG or TIFF file."""
    paths: NotRequired[Sequence[str]]
    on: NotRequired[str]
    optional: NotRequired[bool]


class MenubarClickArguments(TypedDict):
    target: Mapping[str, object]
    """From desktop_menubar_items."""
    menu_path: NotRequired[Sequence[str]]
    """Titles to pick, level by level, in the item's menu."""


class MenubarClickReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    item: NotRequired[StatusItem]
    """The item that was asked for."""


class MenubarClickReply(TypedDict):
    action: MenubarClickReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class MenubarClickStep(TypedDict):
    tool: Literal["menubar_click"]
    target: Mapping[str, object]
    """From desktop_menubar_items."""
    menu_path: NotRequired[Sequence[str]]
    """Titles to pick, level by level, in the item's menu."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class DockArguments(TypedDict):
    title: NotRequired[str]
    """The item to bring forward or start."""
    menu_item: NotRequired[str]
    """One of its menu_items, to run instead."""


class DockReply(TypedDict):
    items: NotRequired[Sequence[DockItem]]
    """The dock's items, or on Linux the pinned launchers and then the other running apps."""
    application: NotRequired[App | None]
    """Null once it has ended."""
    windows: NotRequired[Sequence[Window]]
    """Its windows, with their new targets."""
    application_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every app."""
    window_inventory_completeness: NotRequired[Literal["complete", "partial"]]
    """`partial` on a desktop that does not tell of every window."""
    action: NotRequired[StepsReplyAction]
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class DockStep(TypedDict):
    tool: Literal["dock"]
    title: NotRequired[str]
    """The item to bring forward or start."""
    menu_item: NotRequired[str]
    """One of its menu_items, to run instead."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class NotificationActionArguments(TypedDict):
    id: str
    """From desktop_notifications."""
    action: str
    """One of its actions."""


class NotificationActionReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    notification_gone: NotRequired[bool]
    """Whether it was seen to go."""
    notifications: NotRequired[Sequence[Notification]]
    """Those that are showing afterwards, newest first."""


class NotificationActionReply(TypedDict):
    action: NotificationActionReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class NotificationActionStep(TypedDict):
    tool: Literal["notification_action"]
    id: str
    """From desktop_notifications."""
    action: str
    """One of its actions."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class SystemKeyArguments(TypedDict):
    key: str
    """As for desktop_key, or a media key such as play_pause, next_track, volume_up, mute."""
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that the key should make true."""


class SystemKeyReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    frontmost: NotRequired[SystemKeyDetailsFrontmost]
    """The app that has the focus afterwards."""


class SystemKeyReply(TypedDict):
    action: SystemKeyReplyAction
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class SystemKeyStep(TypedDict):
    tool: Literal["system_key"]
    key: str
    """As for desktop_key, or a media key such as play_pause, next_track, volume_up, mute."""
    modifiers: NotRequired[Sequence[Literal["command", "control", "option", "shift", "super"]]]
    expect: NotRequired[ClickArgumentsExpect]
    """A desktop_wait condition that the key should make true."""
    on: NotRequired[str]
    optional: NotRequired[bool]


class InputSourceArguments(TypedDict):
    select: NotRequired[str]
    """The id or name of a source."""


class InputSourceReplyAction(TypedDict):
    outcome: Outcome
    """Whether the input reached the window."""
    evidence: Literal["none", "read_back", "app_acknowledged", "expectation", "observed_effect"]
    """The proof behind `completed`, and `none` with any other outcome."""
    error: NotRequired[Fault]
    """Why it is not `completed`."""
    retry_safety: NotRequired[Literal["unsafe"]]
    """Given with `unknown`."""
    native_outcome: NotRequired[Outcome]
    """The outcome before `expect` confirmed it."""
    pressed: NotRequired[ActionPressed]
    """For a click, the control under it."""
    context_menu: NotRequired[ContextMenu]
    """The menu that the action opened and closed again."""
    content_moved: NotRequired[bool]
    """For a scroll, whether anything moved. Absent if that could not be told."""
    receiver: NotRequired[Literal["observed_control", "window_focus"]]
    """For keys and inserted text, whether they went to a control that the host could see."""
    read_back: NotRequired[str]
    """For text, the start of what the field holds afterwards."""
    keys_requested: NotRequired[int]
    """For keys, how many were asked for."""
    keys_sent: NotRequired[int]
    """For keys, how many may have been sent."""
    key_window: NotRequired[Literal["already_key", "made_key", "not_key"]]
    """For events in the background on macOS, whether the window became the one that its app sends keys to."""
    list_focused: NotRequired[bool]
    """For keys on macOS, no control had the focus, so the window's main list was given it."""
    secure_input_holder: NotRequired[ActionSecureInputHolder]
    """With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on."""
    focus_restoration: NotRequired[Restoration]
    """What became of the person's focus, if the action borrowed it or an app took it."""
    cursor_restoration: NotRequired[Restoration]
    """What became of the person's pointer, if the action borrowed it."""
    application: NotRequired[LaunchedApp]
    """The app that was launched, or that opened the item."""
    created_windows: NotRequired[CreatedWindows]
    """The windows that the app opened meanwhile."""
    target_availability: NotRequired[Availability]
    """Given if the window is no longer shown afterwards."""
    observation_error: NotRequired[Fault]
    """Why no fresh observation follows."""
    note: NotRequired[str]
    """Anything else that the agent should know."""
    requested: NotRequired[str]
    """What `select` was."""
    changed: NotRequired[bool]
    """Whether another is in use than before."""
    before: NotRequired[str | None]
    """The id of the one that was in use."""
    current: NotRequired[str | None]
    """The id of the one in use now."""


class InputSourceReply(TypedDict):
    sources: NotRequired[Sequence[InputSource]]
    """The layouts and input methods that the person has set up."""
    current: NotRequired[str | None]
    """The id of the one in use."""
    keyboard_layout: NotRequired[str | None]
    """The same as `current`."""
    action: NotRequired[InputSourceReplyAction]
    expectation: NotRequired[Waited]
    next: NotRequired[WindowObservation]
    app_exit: NotRequired[AppExit]


class InputSourceStep(TypedDict):
    tool: Literal["input_source"]
    select: NotRequired[str]
    """The id or name of a source."""
    on: NotRequired[str]
    optional: NotRequired[bool]


Step: TypeAlias = AppsStep | WindowsStep | ScreenStep | InspectStep | WaitStep | ReadStep | SpacesStep | MenusStep | DialogStep | MenubarItemsStep | NotificationsStep | ClipboardReadStep | LaunchStep | OpenStep | ClickStep | ScrollStep | DragStep | TypeStep | InsertStep | KeyStep | HoverStep | PressStep | SelectStep | SetValueStep | SetCellStep | SetCellsStep | ElementActionStep | FillPasswordStep | MenuStep | DialogAnswerStep | ActivateStep | HideStep | UnhideStep | QuitStep | FocusStep | MinimizeStep | RestoreStep | MaximizeStep | FullscreenStep | MoveStep | ResizeStep | CloseStep | SwitchSpaceStep | ClipboardWriteStep | MenubarClickStep | DockStep | NotificationActionStep | SystemKeyStep | InputSourceStep


class Tools(ABC):
    @abstractmethod
    def _call(self, tool: str, arguments: Mapping[str, object]) -> Any: ...

    def apps(self, **arguments: Unpack[AppsArguments]) -> AppsReply:
        """List the running apps, with the focus and pointer."""
        return cast(AppsReply, self._call("apps", arguments))

    def windows(self, **arguments: Unpack[WindowsArguments]) -> WindowsReply:
        """List windows, front first."""
        return cast(WindowsReply, self._call("windows", arguments))

    def screen(self, **arguments: Unpack[ScreenArguments]) -> ScreenReply:
        """Picture one display as the person sees it, with its windows. Gives no snapshot to act on."""
        return cast(ScreenReply, self._call("screen", arguments))

    def inspect(self, **arguments: Unpack[InspectArguments]) -> InspectReply:
        """Look at one window, even a covered one, without focusing it: its visible controls, its picture, and a snapshot_id that is good for one action."""
        return cast(InspectReply, self._call("inspect", arguments))

    def wait(self, **arguments: Unpack[WaitArguments]) -> WaitReply:
        """Wait until a condition holds for the window or app that `on` names. window_appears also takes title or title_contains. element_appears and element_gone take element. text_equals and text_contains take text; they and text_changes may take element."""
        return cast(WaitReply, self._call("wait", arguments))

    def read(self, **arguments: Unpack[ReadArguments]) -> ReadReply:
        """Get a window's text, or a table's rows, scrolled-away parts included. Gives no picture or snapshot."""
        return cast(ReadReply, self._call("read", arguments))

    def spaces(self, **arguments: Unpack[SpacesArguments]) -> SpacesReply:
        """List the workspaces and their windows."""
        return cast(SpacesReply, self._call("spaces", arguments))

    def menus(self, **arguments: Unpack[MenusArguments]) -> MenusReply:
        """List a window's menu bar without opening it."""
        return cast(MenusReply, self._call("menus", arguments))

    def dialog(self, **arguments: Unpack[DialogArguments]) -> DialogReply:
        """Describe the dialog that an app or window has open: its buttons, fields and text."""
        return cast(DialogReply, self._call("dialog", arguments))

    def menubar_items(self, **arguments: Unpack[MenubarItemsArguments]) -> MenubarItemsReply:
        """List the status items in the tray."""
        return cast(MenubarItemsReply, self._call("menubar_items", arguments))

    def notifications(self, **arguments: Unpack[NotificationsArguments]) -> NotificationsReply:
        """List the notifications that are showing."""
        return cast(NotificationsReply, self._call("notifications", arguments))

    def clipboard_read(self, **arguments: Unpack[ClipboardReadArguments]) -> ClipboardReadReply:
        """Get the clipboard's text, image or files."""
        return cast(ClipboardReadReply, self._call("clipboard_read", arguments))

    def steps(self, **arguments: Unpack[StepsArguments]) -> StepsReply:
        """Run other tools in order, reads too. Each step looks afresh and waits briefly for its control. `on` carries over, and returns to the parent when a dialog closes; a step must name a new window or dialog to enter it. The run stops at the first step that is not completed, an unmet wait or expect, or a dialog that no step names. Nothing is retried."""
        return cast(StepsReply, self._call("steps", arguments))

    def launch(self, **arguments: Unpack[LaunchArguments]) -> LaunchReply:
        """Start an app, leaving the focus where it is, and report the windows that it opens."""
        return cast(LaunchReply, self._call("launch", arguments))

    def open(self, **arguments: Unpack[OpenArguments]) -> OpenReply:
        """Open a file, folder or URL in an app, leaving the focus where it is."""
        return cast(OpenReply, self._call("open", arguments))

    def click(self, **arguments: Unpack[ClickArguments]) -> ClickReply:
        """Click an element or a point. A menu that the click opens is listed and closed again, unless menu_path picks from it."""
        return cast(ClickReply, self._call("click", arguments))

    def scroll(self, **arguments: Unpack[ScrollArguments]) -> ScrollReply:
        """Turn the wheel over an element or a point."""
        return cast(ScrollReply, self._call("scroll", arguments))

    def drag(self, **arguments: Unpack[DragArguments]) -> DragReply:
        """Press at one point, move, and release at another."""
        return cast(DragReply, self._call("drag", arguments))

    def type(self, **arguments: Unpack[TypeArguments]) -> TypeReply:
        """Replace all the text of a field, and read it back."""
        return cast(TypeReply, self._call("type", arguments))

    def insert(self, **arguments: Unpack[InsertArguments]) -> InsertReply:
        """Add text at the caret of the window's focused control, in place of any selection, or paste an image or files there."""
        return cast(InsertReply, self._call("insert", arguments))

    def key(self, **arguments: Unpack[KeyArguments]) -> KeyReply:
        """Press a key or shortcut in the window, or a short sequence of them."""
        return cast(KeyReply, self._call("key", arguments))

    def hover(self, **arguments: Unpack[HoverArguments]) -> HoverReply:
        """Hover over an element or point. If it is uncovered, the person's own pointer moves there and stays."""
        return cast(HoverReply, self._call("hover", arguments))

    def press(self, **arguments: Unpack[PressArguments]) -> PressReply:
        """Hold a mouse button down on an element or a point, then let go."""
        return cast(PressReply, self._call("press", arguments))

    def select(self, **arguments: Unpack[SelectArguments]) -> SelectReply:
        """Select a piece of an element's text, or put the caret beside it, or select cells."""
        return cast(SelectReply, self._call("select", arguments))

    def set_value(self, **arguments: Unpack[SetValueArguments]) -> SetValueReply:
        """Set a slider, stepper, checkbox, switch, date field or drop-down, and read it back."""
        return cast(SetValueReply, self._call("set_value", arguments))

    def set_cell(self, **arguments: Unpack[SetCellArguments]) -> SetCellReply:
        """Set one cell of a table or sheet, and read its row back."""
        return cast(SetCellReply, self._call("set_cell", arguments))

    def set_cells(self, **arguments: Unpack[SetCellsArguments]) -> SetCellsReply:
        """Fill a block of a spreadsheet, and read it back."""
        return cast(SetCellsReply, self._call("set_cells", arguments))

    def element_action(self, **arguments: Unpack[ElementActionArguments]) -> ElementActionReply:
        """Step a slider, confirm or cancel in a field, pick a row, list an element's menu, or scroll it into view."""
        return cast(ElementActionReply, self._call("element_action", arguments))

    def fill_password(self, **arguments: Unpack[FillPasswordArguments]) -> FillPasswordReply:
        """Fill a password field from the keyring, once the person agrees in a dialog. You never see the password."""
        return cast(FillPasswordReply, self._call("fill_password", arguments))

    def menu(self, **arguments: Unpack[MenuArguments]) -> MenuReply:
        """Choose a command from a window's menu bar."""
        return cast(MenuReply, self._call("menu", arguments))

    def dialog_answer(self, **arguments: Unpack[DialogAnswerArguments]) -> DialogAnswerReply:
        """Answer an open dialog: set fields or enter a file's path, then press a button. Give either or both."""
        return cast(DialogAnswerReply, self._call("dialog_answer", arguments))

    def activate(self, **arguments: Unpack[ActivateArguments]) -> ActivateReply:
        """Bring an app to the front, taking the person's focus. Other tools do not need this."""
        return cast(ActivateReply, self._call("activate", arguments))

    def hide(self, **arguments: Unpack[HideArguments]) -> HideReply:
        """Hide or minimise an app's windows."""
        return cast(HideReply, self._call("hide", arguments))

    def unhide(self, **arguments: Unpack[UnhideArguments]) -> UnhideReply:
        """Show all of an app's windows, and bring it to the front."""
        return cast(UnhideReply, self._call("unhide", arguments))

    def quit(self, **arguments: Unpack[QuitArguments]) -> QuitReply:
        """Ask an app to end. It may ask about unsaved work instead."""
        return cast(QuitReply, self._call("quit", arguments))

    def focus(self, **arguments: Unpack[FocusArguments]) -> FocusReply:
        """Bring a window to the front, taking the person's focus. Other tools do not need this."""
        return cast(FocusReply, self._call("focus", arguments))

    def minimize(self, **arguments: Unpack[MinimizeArguments]) -> MinimizeReply:
        """Minimise a window."""
        return cast(MinimizeReply, self._call("minimize", arguments))

    def restore(self, **arguments: Unpack[RestoreArguments]) -> RestoreReply:
        """Show a minimised window again, leaving the focus where it is."""
        return cast(RestoreReply, self._call("restore", arguments))

    def maximize(self, **arguments: Unpack[MaximizeArguments]) -> MaximizeReply:
        """Make a window fill its display, up to the panels."""
        return cast(MaximizeReply, self._call("maximize", arguments))

    def fullscreen(self, **arguments: Unpack[FullscreenArguments]) -> FullscreenReply:
        """Take a window into full screen, or out of it."""
        return cast(FullscreenReply, self._call("fullscreen", arguments))

    def move(self, **arguments: Unpack[MoveArguments]) -> MoveReply:
        """Move a window."""
        return cast(MoveReply, self._call("move", arguments))

    def resize(self, **arguments: Unpack[ResizeArguments]) -> ResizeReply:
        """Change a window's size."""
        return cast(ResizeReply, self._call("resize", arguments))

    def close(self, **arguments: Unpack[CloseArguments]) -> CloseReply:
        """Ask a window to close. It may ask about unsaved work instead."""
        return cast(CloseReply, self._call("close", arguments))

    def switch_space(self, **arguments: Unpack[SwitchSpaceArguments]) -> SwitchSpaceReply:
        """Show the person another workspace."""
        return cast(SwitchSpaceReply, self._call("switch_space", arguments))

    def clipboard_write(self, **arguments: Unpack[ClipboardWriteArguments]) -> ClipboardWriteReply:
        """Put text, an image or files on the clipboard, in place of what the person copied."""
        return cast(ClipboardWriteReply, self._call("clipboard_write", arguments))

    def menubar_click(self, **arguments: Unpack[MenubarClickArguments]) -> MenubarClickReply:
        """Activate a status item, or pick from its menu."""
        return cast(MenubarClickReply, self._call("menubar_click", arguments))

    def dock(self, **arguments: Unpack[DockArguments]) -> DockReply:
        """With no arguments, list running apps and pinned launchers. With a title, bring that one to the front or start it."""
        return cast(DockReply, self._call("dock", arguments))

    def notification_action(self, **arguments: Unpack[NotificationActionArguments]) -> NotificationActionReply:
        """Close a notification, or choose one of its actions."""
        return cast(NotificationActionReply, self._call("notification_action", arguments))

    def system_key(self, **arguments: Unpack[SystemKeyArguments]) -> SystemKeyReply:
        """Press a desktop shortcut or media key on the person's own keyboard. The outcome is unknown unless expect confirms it."""
        return cast(SystemKeyReply, self._call("system_key", arguments))

    def input_source(self, **arguments: Unpack[InputSourceArguments]) -> InputSourceReply:
        """List the keyboard layouts, or switch the person's keyboard to one."""
        return cast(InputSourceReply, self._call("input_source", arguments))
