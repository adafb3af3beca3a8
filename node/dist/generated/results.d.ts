import type { DesktopAppTarget, DesktopFault, DesktopItemTarget, DesktopRect, DesktopRole, DesktopWindowTarget } from "../protocol.js";
/** What became of an action. A tool may add fields of its own. */
export interface DesktopActionBase {
    /** Whether the input reached the window. */
    outcome: DesktopOutcome;
    /** The proof behind `completed`, and `none` with any other outcome. */
    evidence: "none" | "read_back" | "app_acknowledged" | "expectation" | "observed_effect";
    /** Why it is not `completed`. */
    error?: DesktopFault;
    /** Given with `unknown`. */
    retry_safety?: "unsafe";
    /** The outcome before `expect` confirmed it. */
    native_outcome?: DesktopOutcome;
    /** For a click, the control under it. */
    pressed?: {
        role: DesktopRole;
        label: string;
    };
    /** The menu that the action opened and closed again. */
    context_menu?: DesktopContextMenu;
    /** For a scroll, whether anything moved. Absent if that could not be told. */
    content_moved?: boolean;
    /** For keys and inserted text, whether they went to a control that the host could see. */
    receiver?: "observed_control" | "window_focus";
    /** For text, the start of what the field holds afterwards. */
    read_back?: string;
    /** For keys, how many were asked for. */
    keys_requested?: number;
    /** For keys, how many may have been sent. */
    keys_sent?: number;
    /** For events in the background on macOS, whether the window became the one that its app sends keys to. */
    key_window?: "already_key" | "made_key" | "not_key";
    /** For keys on macOS, no control had the focus, so the window's main list was given it. */
    list_focused?: boolean;
    /** With `SECURE_INPUT_ACTIVE`, the app that has probably turned it on. */
    secure_input_holder?: {
        pid: number;
        name: string;
        bundle_id?: string;
        window_id?: number;
        window_title?: string;
    };
    /** What became of the person's focus, if the action borrowed it or an app took it. */
    focus_restoration?: DesktopRestoration;
    /** What became of the person's pointer, if the action borrowed it. */
    cursor_restoration?: DesktopRestoration;
    /** The app that was launched, or that opened the item. */
    application?: DesktopLaunchedApp;
    /** The windows that the app opened meanwhile. */
    created_windows?: DesktopCreatedWindows;
    /** Given if the window is no longer shown afterwards. */
    target_availability?: DesktopAvailability;
    /** Why no fresh observation follows. */
    observation_error?: DesktopFault;
    /** Anything else that the agent should know. */
    note?: string;
}
/** A running app. */
export interface DesktopApp {
    /** Its name as the person sees it. */
    name: string;
    /** Its bundle identifier, or on Linux the id of its desktop entry. */
    bundle_id?: string;
    /** The process's id. */
    pid: number;
    /** Names it to other tools. */
    target: DesktopAppTarget;
    /** It has the person's focus. */
    active?: boolean;
    /** It is hidden, or on Linux all its windows are minimised. */
    hidden?: boolean;
}
/** An app and its windows after an action. */
export interface DesktopAppAfter {
    /** Null once it has ended. */
    application: DesktopApp | null;
    /** Its windows, with their new targets. */
    windows: Array<DesktopWindow>;
    /** `partial` on a desktop that does not tell of every app. */
    application_inventory_completeness: "complete" | "partial";
    /** `partial` on a desktop that does not tell of every window. */
    window_inventory_completeness: "complete" | "partial";
}
/** How a launched app has ended. */
export interface DesktopAppExit {
    /** The app's name. */
    name: string;
    /** The exit status of the launched program, if it is known. */
    status?: number;
    /** The number of the signal that ended the launched program. */
    signal?: number;
    /** The same in words. */
    message: string;
    /** The last lines that it printed, unless it ended well. */
    output?: string;
}
/** How a `query` narrowed the list of apps. */
export interface DesktopAppFilter {
    /** As it was given. */
    query: string;
    /** The fields that were searched. */
    fields: [string, string];
    /** Always `running_apps`. */
    scope: string;
    /** How many apps run. */
    total: number;
    /** How many of them fit. */
    matched: number;
}
export interface DesktopAppList {
    /** In the order of their pids. */
    apps: Array<DesktopApp>;
    /** With `installed`, what can be launched, in the order of the names. */
    installed?: Array<DesktopInstalledApp>;
    /** `partial` on a desktop that does not tell of every app. */
    inventory_completeness: "complete" | "partial";
    /** Given with `query`. */
    filter?: DesktopAppFilter;
    /** Where the person's focus and pointer are. */
    system: DesktopSystemState;
}
/** Whether a window can be looked at and acted on. */
export interface DesktopAvailability {
    /** `available` only for a window that is shown, covered or not. */
    state: "available" | "unavailable";
    /** Why. */
    reason: "visible" | "minimized" | "app_hidden" | "other_space" | "off_screen" | "window_gone" | "session_locked" | "display_asleep";
}
/** What became of a table's cell. */
export interface DesktopCellChange {
    /** The index of its row. */
    row: number;
    /** The index of its column. */
    column: number;
    /** The title of its column. */
    column_title: string | null;
    /** The start of its text before. */
    before: string;
    /** The control that was edited, and how. */
    control: {
        role: DesktopRole;
        route: "text" | "value" | "editor";
    };
    /** The start of its text afterwards, or null if it could not be read. */
    after: string | null;
    /** How its row read afterwards. `row_changed` means that another of its cells differs. */
    readback: "matched" | "differs" | "row_changed" | "unreadable";
}
/** An observation, and what became of a cell. */
export interface DesktopCellObservation {
    /** What the next action takes as `snapshot`. */
    snapshot_id?: string;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** Given if the controls were not read. */
    inspection_mode?: "pixels";
    /** The control that was looked inside of. */
    scope?: DesktopScopeFacts;
    /** The controls, each before those inside it. A model gets the outline in their place. */
    ui_elements?: Array<DesktopElement>;
    /** With `observe: changes`, the ids that are gone. */
    removed?: Array<string>;
    /** A limit left some controls out. */
    truncated?: boolean;
    /** How many controls a limit left out. */
    omitted?: number;
    /** How many controls are scrolled out of view. */
    offscreen_omitted?: number;
    /** With `scope`, how many controls were visited. */
    traversed_element_count?: number;
    /** For a browser, whether it describes its page. `unknown` means that it has not done so yet. */
    web_accessibility?: "already_on" | "enabled" | "unsupported" | "unknown";
    /** The browser is still loading its page. */
    page_loading?: boolean;
    /** The modal dialog that keeps input from this window. */
    blocked_by_window_id?: number;
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** Why there is no picture. */
    image_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
    /** The cell before and after. */
    cell?: DesktopCellChange;
}
export interface DesktopClipboardContent {
    /** Whether the clipboard holds anything of that format. */
    present: boolean;
    /** Rises with each copy. */
    change_count: number;
    /** For the format `text`. */
    text?: string;
    /** For the format `files`. */
    files?: Array<{
        url: string;
        path: string;
    }>;
    /** For the format `image`, the image as it was copied. */
    source?: DesktopImageSource;
    /** The size of the attached picture in pixels. */
    preview?: {
        width: number;
        height: number;
    };
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        uti: string | null;
        mime_type: string;
        bytes: number;
        width: number;
        height: number;
    };
}
export interface DesktopClipboardWriteDetails {
    /** The clipboard is known to hold it. */
    clipboard_changed?: boolean;
    /** For files, how many. */
    file_count?: number;
    /** For an image, its format and size. */
    source?: DesktopImageSource;
}
/** What one reading of a condition saw. Each kind of condition has its own fields. */
export interface DesktopConditionFacts {
    /** For an element, the first controls that fit. */
    matches?: Array<DesktopElement>;
    /** For an element, how many controls fit. */
    match_count?: number;
    /** For text, the start of what was read. */
    text?: string;
    /** For `text_changes`, the start of what was read first. */
    before?: string;
    /** For `window_appears`, the windows that fit, or else the app's others. */
    windows?: Array<DesktopWindow>;
    /** For `window_gone`, the window while it is there. */
    window?: DesktopWindow;
    /** For a dialog, the one that is open, or null. */
    dialog?: DesktopWindow | null;
    /** For an app, those that fit. */
    apps?: Array<DesktopApp | {
        pid: number;
        target: DesktopAppTarget;
    }>;
    /** Why a window or an element is gone. */
    reason?: "app_not_running" | "window_closed" | "scope_gone";
}
/** A menu as it was while it was open. */
export interface DesktopContextMenu {
    /** Its entries, without those of submenus. */
    items: Array<DesktopMenuItem>;
    /** How many entries are left out. */
    omitted?: number;
}
/** The windows that an app opened during an action. */
export interface DesktopCreatedWindows {
    /** Front first. */
    windows: Array<DesktopWindow>;
    /** Whether there is one such window, several or none. */
    attribution: "exclusive" | "ambiguous" | "none";
}
export interface DesktopDialogAnswerDetails {
    /** The button that was asked for. */
    button?: string;
    /** The field that was asked for. */
    field?: number;
    /** The indices of the `fields` that were asked for. */
    fields?: Array<number>;
    /** The path that was asked for. */
    path?: string;
}
/** A button of a dialog. */
export interface DesktopDialogButton {
    /** What `desktop_dialog_answer` takes as `button`. */
    title: string;
    /** Whether it can be pressed. */
    is_enabled?: boolean;
    /** Whether Enter presses it. */
    is_default?: boolean;
}
/** A dialog. Beside an outline, usual states and facts that stand twice are left out. */
export interface DesktopDialogContent {
    /** Names the dialog's window to other tools. */
    target: DesktopWindowTarget;
    /** The name of its app. */
    application_name: string;
    /** Its title. */
    window_title: string;
    /** Whether it is a file dialog, which takes a `path`. */
    dialog: {
        title?: string;
        role?: DesktopRole;
        is_file_dialog: boolean;
        bounds?: DesktopRect;
    };
    /** The buttons that have a title. */
    buttons: Array<DesktopDialogButton>;
    /** The fields that take text. */
    text_fields: Array<DesktopDialogField>;
    /** Its labels and headings. */
    static_texts: Array<string>;
    /** Its other named controls. A model gets the outline in their place. */
    other_elements?: Array<{
        role: DesktopRole;
        title: string;
        value: boolean | number | string | null;
    }>;
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
}
/** A text field of a dialog. */
export interface DesktopDialogField {
    /** What `desktop_dialog_answer` takes as `field`. */
    index: number;
    /** Its label, which may be empty. */
    title: string;
    /** Its text. Null for a password field. */
    value: string | null;
    /** What it shows while it is empty. */
    placeholder?: string | null;
    /** Whether it takes input. */
    is_enabled?: boolean;
}
/** A display. */
export interface DesktopDisplay {
    /** What `desktop_screen` takes as `display`. */
    index: number;
    /** The system's name for it. */
    name: string;
    /** True for the first. */
    is_main: boolean;
    /** Its place on the desktop. */
    bounds: DesktopRect;
    /** The part that panels leave free. */
    visible_bounds: DesktopRect;
    /** How many pixels lie along one point. */
    scale: number;
    /** Its width in pixels. */
    pixel_width: number;
    /** Its height in pixels. */
    pixel_height: number;
    /** In degrees. */
    rotation: number;
}
/** The workspaces of one display. */
export interface DesktopDisplaySpaces {
    /** As in `desktop_screen`. */
    display_index: number;
    /** The one that it shows. */
    current_space_id: number | null;
    /** In their order. */
    spaces: Array<DesktopSpace>;
}
/** An item of the dock. */
export interface DesktopDockItem {
    /** Its place in the list. */
    index: number;
    /** What `desktop_dock` takes as `title`. */
    title: string;
    /** What it stands for. */
    kind: "application" | "folder" | "file" | "url" | "minimized_window" | "trash" | "unknown";
    /** Whether its app runs. */
    is_running: boolean;
    /** That app's bundle identifier, or on Linux the id of its desktop entry. */
    bundle_id: string | null;
    /** On Linux, what `menu_item` can be. */
    menu_items?: Array<string>;
    /** On macOS, its place on the desktop. */
    bounds?: DesktopRect;
}
export interface DesktopDockList {
    /** The dock's items, or on Linux the pinned launchers and then the other running apps. */
    items: Array<DesktopDockItem>;
}
/** A control of a window. */
export interface DesktopElement {
    /** What actions take as `element`. It lasts as long as the control. */
    id: string;
    /** The kind of control. */
    role: DesktopRole;
    /** Given for a password field. */
    subrole?: "AXSecureTextField";
    /** Its name, which may be empty. */
    label: string;
    /** How many characters of the label are left out. */
    label_omitted?: number;
    /** Its text or number. Never given for a password field. */
    value?: string;
    /** How many characters of the value are left out. */
    value_omitted?: number;
    /** Its tooltip or the like. */
    description?: string;
    /** What an empty field shows. */
    placeholder?: string;
    /** The name that the app's developers gave it. */
    identifier?: string;
    /** Its x, y, width and height on the desktop. */
    bounds?: [number, number, number, number];
    /** How deep it lies in the window. */
    depth: number;
    /** Only ever false. */
    enabled?: boolean;
    /** For a control that can be on or off. */
    checked?: boolean;
    /** It is neither on nor off. */
    mixed?: boolean;
    /** For a control that can be selected. */
    selected?: boolean;
    /** For a control that can be folded. */
    expanded?: boolean;
    /** The same as `expanded`. */
    disclosing?: boolean;
    /** Keys for the window go to it. */
    focused?: boolean;
    /** It is scrolled out of view. */
    offscreen?: boolean;
    /** It can be pressed or focused. */
    actionable?: boolean;
    /** `desktop_type` can replace its text. */
    settable?: boolean;
    /** What `desktop_element_action` can do with it, joined by commas. */
    actions?: string;
}
export interface DesktopElementActionDetails {
    /** The control's value afterwards, or null if it could not be read. */
    value?: boolean | number | string;
    /** Its value before. */
    previous_value?: boolean | number | string;
    /** What was asked for. */
    element_action: "AXShowMenu" | "AXIncrement" | "AXDecrement" | "AXConfirm" | "AXCancel" | "AXPick" | "AXRaise" | "AXScrollToVisible";
}
export interface DesktopHoverDetails {
    /** The pointer was seen to be there. */
    pointer_moved: boolean;
}
/** An image on the clipboard. */
export interface DesktopImageSource {
    /** The name that macOS has for its format. */
    uti: string | null;
    /** Its format. */
    mimeType: string;
    /** Its length. */
    bytes: number;
    /** Its width in pixels. */
    width: number;
    /** Its height in pixels. */
    height: number;
}
/** A keyboard layout or an input method. */
export interface DesktopInputSource {
    /** What `select` takes. */
    id: string;
    /** Its name as the person sees it, which `select` takes too. */
    name: string;
    /** What it is. */
    kind: "keyboard_layout" | "input_mode" | "input_method";
    /** Whether it is in use. */
    selected: boolean;
}
export interface DesktopInputSourceDetails {
    /** What `select` was. */
    requested: string;
    /** Whether another is in use than before. */
    changed: boolean;
    /** The id of the one that was in use. */
    before: string | null;
    /** The id of the one in use now. */
    current: string | null;
}
export interface DesktopInputSourceList {
    /** The layouts and input methods that the person has set up. */
    sources: Array<DesktopInputSource>;
    /** The id of the one in use. */
    current: string | null;
    /** The same as `current`. */
    keyboard_layout: string | null;
}
/** An app that can be launched. */
export interface DesktopInstalledApp {
    /** What `application.name` takes. */
    name: string;
    /** What `application.bundle_id` takes. A model gets it only where two apps have one name. */
    bundle_id: string;
}
/** An app that `launch` or `open` started or reached. */
export interface DesktopLaunchedApp {
    /** Its name as the person sees it. */
    name: string;
    /** Its bundle identifier, or on Linux the id of its desktop entry. */
    bundle_id?: string;
    /** The program, bundle or desktop entry that was started. */
    path: string;
    /** Names it to other tools. */
    target: DesktopAppTarget;
}
/** An observation of the controls that a wait found. */
export interface DesktopMatchInspection {
    /** What the next action takes as `snapshot`. */
    snapshot_id: string;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** Given if the controls were not read. */
    inspection_mode?: "pixels";
    /** The control that was looked inside of. */
    scope?: DesktopScopeFacts;
    /** The controls, each before those inside it. A model gets the outline in their place. */
    ui_elements?: Array<DesktopElement>;
    /** With `observe: changes`, the ids that are gone. */
    removed?: Array<string>;
    /** A limit left some controls out. */
    truncated?: boolean;
    /** How many controls a limit left out. */
    omitted?: number;
    /** How many controls are scrolled out of view. */
    offscreen_omitted?: number;
    /** With `scope`, how many controls were visited. */
    traversed_element_count?: number;
    /** For a browser, whether it describes its page. `unknown` means that it has not done so yet. */
    web_accessibility?: "already_on" | "enabled" | "unsupported" | "unknown";
    /** The browser is still loading its page. */
    page_loading?: boolean;
    /** The modal dialog that keeps input from this window. */
    blocked_by_window_id?: number;
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** Why there is no picture. */
    image_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
    /** The controls that fit. A model gets the outline in their place. */
    elements?: Array<DesktopElement>;
}
/** An entry of an open menu. */
export interface DesktopMenuItem {
    /** What `menu_path` takes. */
    title: string;
    /** Only ever false. */
    enabled?: boolean;
    /** For an entry with a check mark. */
    checked?: boolean;
    /** It opens another menu. */
    submenu?: boolean;
}
export interface DesktopMenuList {
    /** The window, or on macOS the app, that has the menu bar. */
    target: DesktopWindowTarget | DesktopAppTarget;
    /** The name of the app. */
    application_name: string;
    /** Its bundle identifier, or on Linux the id of its desktop entry. */
    bundle_id: string | null;
    /** Each menu, followed by what it holds. A model gets an outline in their place. */
    menus: Array<DesktopMenuRow>;
    /** How many entries the whole menu bar has. */
    native_row_count: number;
    /** `partial` if some entries are not listed. */
    native_completeness: "complete" | "partial";
    /** The `path` that was asked for. */
    filter?: {
        path: Array<string>;
    };
    /** Why the list is partial. */
    warnings?: Array<string>;
    /** Why entries may be listed as disabled. */
    note?: string;
}
/** An entry of a menu bar. */
export interface DesktopMenuRow {
    /** What `desktop_menu` takes as `path`. */
    path: Array<string>;
    /** Only an `item` can be chosen. */
    kind: "menu" | "item" | "separator";
    /** Its keys, as the app writes them. */
    shortcut?: string;
    /** Absent for a separator. */
    enabled?: boolean;
    /** For an entry with a check mark. */
    checked?: boolean;
}
/** A notification that is showing. */
export interface DesktopNotification {
    /** What `desktop_notification_action` takes. It changes with the notification's words. */
    id: string;
    /** The name that its sender gave. */
    app: string;
    /** Its first line. */
    title: string;
    /** On macOS, its second line. */
    subtitle?: string;
    /** Its other text. */
    body: string;
    /** On macOS, when it came, as the banner shows that. */
    time?: string;
    /** What `action` can be. */
    actions: Array<string>;
}
export interface DesktopNotificationDetails {
    /** Whether it was seen to go. */
    notification_gone: boolean;
    /** Those that are showing afterwards, newest first. */
    notifications: Array<DesktopNotification>;
}
export interface DesktopNotificationList {
    /** Newest first. */
    notifications: Array<DesktopNotification>;
    /** How many older ones are left out. */
    omitted: number;
    /** On macOS, the system's own open alerts, which only the person may answer. */
    system_alerts?: Array<DesktopWindow>;
}
/** One look at a window. Beside an outline of changes, the facts that are unchanged are left out. */
export interface DesktopObservation {
    /** What the next action takes as `snapshot`. */
    snapshot_id: string;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** Given if the controls were not read. */
    inspection_mode?: "pixels";
    /** The control that was looked inside of. */
    scope?: DesktopScopeFacts;
    /** The controls, each before those inside it. A model gets the outline in their place. */
    ui_elements?: Array<DesktopElement>;
    /** With `observe: changes`, the ids that are gone. */
    removed?: Array<string>;
    /** A limit left some controls out. */
    truncated?: boolean;
    /** How many controls a limit left out. */
    omitted?: number;
    /** How many controls are scrolled out of view. */
    offscreen_omitted?: number;
    /** With `scope`, how many controls were visited. */
    traversed_element_count?: number;
    /** For a browser, whether it describes its page. `unknown` means that it has not done so yet. */
    web_accessibility?: "already_on" | "enabled" | "unsupported" | "unknown";
    /** The browser is still loading its page. */
    page_loading?: boolean;
    /** The modal dialog that keeps input from this window. */
    blocked_by_window_id?: number;
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** Why there is no picture. */
    image_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
}
/** What is known of an action's input. */
export type DesktopOutcome = "completed" | "refused" | "unknown";
export interface DesktopPasteDetails {
    /** For a paste, what became of the person's earlier clipboard contents. */
    clipboard_cleanup: "restored" | "left_replaced" | "preserved_newer_contents" | "retained_unverified" | "failed";
    /** For a paste, whether the app was seen to take it. */
    consumption: "observed" | "unverified";
    /** True for a paste. */
    clipboard_changed: boolean;
    /** For a paste, `reserved` while no other may use the clipboard, since the app may still fetch it. */
    clipboard_ownership: "released" | "reserved";
}
export interface DesktopQuitDetails {
    /** Whether the process has ended. */
    terminated: boolean;
}
export interface DesktopRangeDetails {
    /** The range around the cells that were given a value. */
    range: string;
}
/** One line of recognised text. */
export interface DesktopRecognizedLine {
    /** What it reads. */
    text: string;
    /** From 0 to 1. */
    confidence: number;
    /** Its place in fractions of the picture. */
    box: {
        x: number;
        y: number;
        width: number;
        height: number;
    };
    /** Its place on the desktop. */
    bounds: DesktopRect;
}
/** The text that was recognised in a picture. */
export interface DesktopRecognizedText {
    /** How it was obtained. */
    source: "ocr";
    /** In reading order. */
    lines: Array<DesktopRecognizedLine>;
    /** A limit left some lines out. */
    truncated?: boolean;
    /** How many lines are left out. */
    omitted?: number;
}
/** What became of the person's focus or pointer after it was borrowed or taken. */
export type DesktopRestoration = "restored" | "not_needed" | "preserved_newer_state";
/** A row of a table. */
export interface DesktopRowCells {
    /** Its place in the table, from 0. */
    index: number;
    /** Its id in the snapshot of `scope`, or null if that has none. */
    element: string | null;
    /** The text of each cell. */
    cells: Array<string>;
    /** One of its cells is selected. */
    selected?: boolean;
    /** For a row of a tree. */
    expanded?: boolean;
}
/** The control that a `scope` named. */
export interface DesktopScopeFacts {
    /** The snapshot that it was named in. */
    from_snapshot: string;
    /** Its id there. */
    from_element: string;
    /** Its id now. */
    element: string;
    /** The kind of control. */
    role: DesktopRole;
    /** Its name. */
    label: string;
}
/** What came of a picture besides the attached image. */
export interface DesktopScreenView {
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** The one in the picture. */
    display: DesktopDisplay;
    /** All of them. */
    displays: Array<DesktopDisplay>;
    /** The windows that are shown on it. */
    windows: Array<DesktopScreenWindow>;
    /** The order of `windows`. */
    window_order: "front_to_back";
    /** Given when the picture shows only the windows that the person lets this agent see. */
    note?: string;
}
/** A window in a picture of a display. */
export interface DesktopScreenWindow {
    /** Names it to other tools. */
    target: DesktopWindowTarget;
    /** The name of its app. */
    app_name: string;
    /** Its title, which may be empty. */
    title: string;
    /** 1 for a panel or another part of the desktop, and 0 for an app's window. */
    layer: number;
}
export interface DesktopSelectDetails {
    /** What was asked for. */
    selection: "text" | "cursor_before" | "cursor_after" | "cells";
}
/** A workspace. */
export interface DesktopSpace {
    /** What `desktop_switch_space` takes. */
    space_id: number;
    /** Its place among its display's, from 1. */
    index: number;
    /** Its name, which may be empty. */
    name: string;
    /** Whether it holds an app in full screen. */
    kind: "desktop" | "fullscreen";
    /** Whether it is showing. */
    is_current: boolean;
    /** Its windows on that display, front first. */
    windows: Array<{
        pid: number;
        window_id: number;
        app_name: string;
    }>;
    /** Whether some windows are left out. */
    windows_truncated: boolean;
}
export interface DesktopSpaceList {
    /** Whether all displays show the same workspace. */
    spans_displays: boolean;
    /** The workspaces of each display. */
    displays: Array<DesktopDisplaySpaces>;
    /** Where the person's pointer and focus are. Each is null if the desktop does not tell. */
    focus: {
        pointer_display_index: number | null;
        frontmost_pid: number | null;
        key_window_id: number | null;
        key_window_display_index: number | null;
    };
}
/** An item in the tray or the menu bar. */
export interface DesktopStatusItem {
    /** Its place in the list. */
    index: number;
    /** Its title or tooltip. */
    title: string;
    /** The name that the app's developers gave it. */
    identifier: string;
    /** The name of its app. */
    owner_name: string;
    /** That app's bundle identifier, or on Linux the id of its desktop entry. */
    bundle_id: string | null;
    /** That app's process. */
    pid: number;
    /** Only a visible one can be clicked. */
    is_visible: boolean;
    /** The mechanism that lists it. */
    source: "status_notifier" | "accessibility";
    /** What `desktop_menubar_click` takes. */
    target: DesktopItemTarget;
    /** On macOS, its place on the desktop. */
    bounds?: DesktopRect;
}
export interface DesktopStatusItemDetails {
    /** The item that was asked for. */
    item: DesktopStatusItem;
}
export interface DesktopStatusItemList {
    /** The items in the tray or the menu bar. */
    items: Array<DesktopStatusItem>;
    /** The order of `items`. */
    order: "oldest_app_first";
}
/** What became of one step. */
export interface DesktopStepReport {
    /** Its tool, without `desktop_`. */
    tool: string;
    /** As for a single action. A read is `completed`, or `refused` if it failed. */
    outcome: "completed" | "refused" | "unknown" | "skipped";
    /** Why the run stopped here. A model gets it only if `data` or the call's refusal does not have it. */
    error?: DesktopFault;
    /** The tool's own result. A model gets that of an action only if it says more than the outcome. */
    data?: Record<string, unknown>;
}
/** What became of each step, and a look at the window where the run ended. */
export interface DesktopStepsReport {
    /** The steps that were begun, in order. Those after them were not sent. */
    steps: Array<DesktopStepReport>;
    /** The index, from 0, of the step at which the run stopped early. */
    stopped_at?: number;
    /** The window that was looked at, as `on` takes it. */
    window_id?: number;
    /** Names it to other tools. */
    target?: DesktopWindowTarget;
    /** What the next action takes as `snapshot`. */
    snapshot_id?: string;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** Given if the controls were not read. */
    inspection_mode?: "pixels";
    /** The control that was looked inside of. */
    scope?: DesktopScopeFacts;
    /** The controls, each before those inside it. A model gets the outline in their place. */
    ui_elements?: Array<DesktopElement>;
    /** With `observe: changes`, the ids that are gone. */
    removed?: Array<string>;
    /** A limit left some controls out. */
    truncated?: boolean;
    /** How many controls a limit left out. */
    omitted?: number;
    /** How many controls are scrolled out of view. */
    offscreen_omitted?: number;
    /** With `scope`, how many controls were visited. */
    traversed_element_count?: number;
    /** For a browser, whether it describes its page. `unknown` means that it has not done so yet. */
    web_accessibility?: "already_on" | "enabled" | "unsupported" | "unknown";
    /** The browser is still loading its page. */
    page_loading?: boolean;
    /** The modal dialog that keeps input from this window. */
    blocked_by_window_id?: number;
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** Why there is no picture. */
    image_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
}
export interface DesktopSwitchSpaceDetails {
    /** The workspace that is showing afterwards. */
    space_after: number | null;
}
export interface DesktopSystemKeyDetails {
    /** The app that has the focus afterwards. */
    frontmost: {
        pid: number;
        name: string;
        bundle_id: string | null;
    };
}
/** The person's devices and focus. */
export interface DesktopSystemState {
    /** Their keyboard layout and pointer, as far as the desktop tells. */
    input: {
        keyboard_layout?: {
            id: string;
            name: string;
        };
        pointer?: {
            x: number;
            y: number;
            display_index: number;
        };
    };
    /** The window that has their focus. On macOS, `element` is its focused control. */
    focus?: {
        pid: number;
        bundle_id: string | null;
        app_name: string;
        window_id: number;
        element?: {
            role: DesktopRole;
            title?: string;
            identifier?: string;
            bounds?: DesktopRect;
        };
    };
    /** On macOS, light or dark, and the accent colour. */
    appearance?: {
        mode: "light" | "dark";
        accent_color?: string;
    };
    /** On macOS, what is true of the login. */
    session?: {
        locked?: boolean;
        on_console?: boolean;
        displays_asleep?: boolean;
        secure_keyboard_entry?: boolean;
    };
    /** On macOS, the menu bar hides itself. */
    menu_bar_autohides?: boolean;
    /** On macOS, the Dock hides itself. */
    dock_autohides?: boolean;
}
export interface DesktopValueChange {
    /** The control's value afterwards, or null if it could not be read. */
    value: boolean | number | string | null;
    /** Its value before. */
    previous_value: boolean | number | string;
}
/** How a wait for a condition ended. */
export interface DesktopWaitResult {
    /** The kind of condition. */
    until: "window_appears" | "window_gone" | "dialog_appears" | "dialog_gone" | "element_appears" | "element_gone" | "text_changes" | "text_equals" | "text_contains" | "app_running" | "app_frontmost" | "app_quit";
    /** Whether it came true. An `expect` that held, or could not be read, before the input is `refused`. */
    status: "matched" | "timed_out" | "interrupted" | "refused";
    /** How long the wait took. */
    elapsed_ms: number;
    /** How often the condition was read. */
    polls: number;
    /** What was seen when it came true. */
    match?: DesktopConditionFacts;
    /** What was seen before the input, for an `expect` that held already. */
    before?: DesktopConditionFacts;
    /** What was last seen, if it did not come true. */
    last_observation?: DesktopConditionFacts;
    /** Why the last reading failed. */
    last_error?: DesktopFault;
    /** After `element_appears`, a snapshot of the matches, so that one can be acted on at once. */
    inspection?: DesktopMatchInspection;
    /** Why there is no such snapshot. */
    inspection_error?: DesktopFault;
}
/** How a wait for a condition ended. */
export interface DesktopWaited {
    /** The kind of condition. */
    until: "window_appears" | "window_gone" | "dialog_appears" | "dialog_gone" | "element_appears" | "element_gone" | "text_changes" | "text_equals" | "text_contains" | "app_running" | "app_frontmost" | "app_quit";
    /** Whether it came true. An `expect` that held, or could not be read, before the input is `refused`. */
    status: "matched" | "timed_out" | "interrupted" | "refused";
    /** How long the wait took. */
    elapsed_ms: number;
    /** How often the condition was read. */
    polls: number;
    /** What was seen when it came true. */
    match?: DesktopConditionFacts;
    /** What was seen before the input, for an `expect` that held already. */
    before?: DesktopConditionFacts;
    /** What was last seen, if it did not come true. */
    last_observation?: DesktopConditionFacts;
    /** Why the last reading failed. */
    last_error?: DesktopFault;
}
/** A window. */
export interface DesktopWindow {
    /** Names it to other tools. */
    target: DesktopWindowTarget;
    /** Absent if it is empty, or the screen is locked. */
    title?: string;
    /** The name of its app. */
    app_name: string;
    /** Whether it can be looked at and acted on. */
    availability: DesktopAvailability;
    /** It has the keyboard focus. */
    key?: boolean;
    /** Its workspace. Absent if it is on all of them. */
    space_ids?: Array<number>;
    /** The display that shows most of it, unless that is the first. */
    display_index?: number;
    /** For a dialog, the window that it belongs to. */
    sheet_of_window_id?: number;
}
/** A window after an action. */
export interface DesktopWindowAfter {
    /** With its new target. Null once it has closed. */
    window: DesktopWindow | null;
    /** Its app. */
    application: DesktopApp | null;
}
export interface DesktopWindowContent {
    /** The labels and values in reading order, each on a new line. */
    text?: string;
    /** The length of `text`. */
    text_bytes?: number;
    /** How many labels and values are left out. */
    omitted_text_pieces?: number;
    /** With `table`, the one that was read. */
    table?: {
        role: DesktopRole;
        label: string;
        element: string | null;
    };
    /** How many tables, trees and lists there are to choose from. */
    tables_in_scope?: number;
    /** The titles of its columns, or null. */
    columns?: Array<string> | null;
    /** The rows that were asked for. */
    rows?: Array<DesktopRowCells>;
    /** How many rows it has. */
    row_count?: number;
    /** The index of the first of `rows`. */
    row_offset?: number;
    /** For a sheet, how many columns were searched for content. */
    columns_searched?: number;
    /** With `range`, the name of the sheet's table. */
    sheet?: string;
    /** The cells that are given. They are fewer than asked for after `output_limit`. */
    range?: string;
    /** The text of each cell, row by row. Blank cells at the end of a row, and blank rows at the end, are left out. */
    cells?: Array<Array<string>>;
    /** The formulas among them. One that ends in `…` is known only that far. */
    formulas?: Array<{
        cell: string;
        formula: string;
    }>;
    /** With `output`, the end of what the program has printed to its two streams. */
    output?: string;
    /** How many bytes came before that. */
    omitted_output_bytes?: number;
    /** How the program has ended, if it has. */
    exit?: DesktopAppExit;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** The control that was read. */
    scope?: DesktopScopeFacts;
    /** Whether a limit left something out. */
    truncated: boolean;
    /** How to reach what is left out. */
    note?: string;
    /** The limits that were reached. */
    truncation: Array<"ax_truncated_count" | "field_text_limit" | "text_limit" | "output_limit" | "cell_text_limit" | "row_limit" | "column_limit" | "formula_limit">;
    /** How many controls were visited. */
    traversed_element_count: number;
}
export interface DesktopWindowList {
    /** Front first. */
    windows: Array<DesktopWindow>;
    /** How many panels and leftover windows `all` would add. */
    hidden_windows: number;
    /** `partial` on a desktop that does not tell of every window. */
    inventory_completeness: "complete" | "partial";
    /** The screen is locked, so no window has its title or is available. */
    session_locked: boolean;
    /** The `pid` that was asked for. */
    pid?: number;
    /** With `pid`, whether that app is hidden. */
    app_hidden?: boolean;
}
/** A look at a window that the call did not name. */
export interface DesktopWindowObservation {
    /** The window that was looked at, as `on` takes it. */
    window_id: number;
    /** Names it to other tools. */
    target: DesktopWindowTarget;
    /** What the next action takes as `snapshot`. */
    snapshot_id: string;
    /** The name of the window's app. */
    application_name: string;
    /** The window's title. */
    window_title: string;
    /** Given if the controls were not read. */
    inspection_mode?: "pixels";
    /** The control that was looked inside of. */
    scope?: DesktopScopeFacts;
    /** The controls, each before those inside it. A model gets the outline in their place. */
    ui_elements?: Array<DesktopElement>;
    /** With `observe: changes`, the ids that are gone. */
    removed?: Array<string>;
    /** A limit left some controls out. */
    truncated?: boolean;
    /** How many controls a limit left out. */
    omitted?: number;
    /** How many controls are scrolled out of view. */
    offscreen_omitted?: number;
    /** With `scope`, how many controls were visited. */
    traversed_element_count?: number;
    /** For a browser, whether it describes its page. `unknown` means that it has not done so yet. */
    web_accessibility?: "already_on" | "enabled" | "unsupported" | "unknown";
    /** The browser is still loading its page. */
    page_loading?: boolean;
    /** The modal dialog that keeps input from this window. */
    blocked_by_window_id?: number;
    /** The size of the attached picture in pixels. */
    image?: {
        width: number;
        height: number;
    };
    /** With `zoom`, the part of the window that the picture shows. */
    zoom?: DesktopZoomed;
    /** With `ocr`, the text in the picture. */
    recognized_text?: DesktopRecognizedText;
    /** With `save_path`, the file that was written. */
    saved?: {
        path: string;
        width: number;
        height: number;
    };
    /** Why there are no controls. */
    accessibility_error?: DesktopFault;
    /** Why there is no picture. */
    image_error?: DesktopFault;
    /** How to reach what is left out. */
    note?: string;
}
/** The part of a window that a zoomed picture shows. */
export interface DesktopZoomed {
    /** Its place in fractions of the whole window. */
    box: {
        x: number;
        y: number;
        width: number;
        height: number;
    };
    /** How to aim a point with this snapshot. */
    note: string;
}
/** The data of each op that can read. */
export interface DesktopReadData {
    "apps": DesktopAppList;
    "windows": DesktopWindowList;
    "screen": DesktopScreenView;
    "inspect": DesktopObservation;
    "wait": DesktopWaitResult;
    "read": DesktopWindowContent;
    "spaces": DesktopSpaceList;
    "menus": DesktopMenuList;
    "dialog": DesktopDialogContent;
    "menubar-items": DesktopStatusItemList;
    "notifications": DesktopNotificationList;
    "clipboard-read": DesktopClipboardContent;
    "dock": DesktopDockList;
    "input-source": DesktopInputSourceList;
}
/** The fields that each action adds within `action`, and beside it. */
export interface DesktopActionData {
    "steps": {
        own: Record<never, never>;
        rest: DesktopStepsReport;
    };
    "launch": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "open": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "click": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "scroll": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "drag": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "type": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "insert": {
        own: DesktopPasteDetails;
        rest: DesktopObservation;
    };
    "key": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "hover": {
        own: DesktopHoverDetails;
        rest: DesktopObservation;
    };
    "press": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "select": {
        own: DesktopSelectDetails;
        rest: DesktopObservation;
    };
    "set-value": {
        own: DesktopValueChange;
        rest: DesktopObservation;
    };
    "set-cell": {
        own: Record<never, never>;
        rest: DesktopCellObservation;
    };
    "set-cells": {
        own: DesktopRangeDetails;
        rest: DesktopObservation;
    };
    "element-action": {
        own: DesktopElementActionDetails;
        rest: DesktopObservation;
    };
    "fill-password": {
        own: Record<never, never>;
        rest: DesktopObservation;
    };
    "menu": {
        own: Record<never, never>;
        rest: Record<never, never>;
    };
    "dialog-answer": {
        own: DesktopDialogAnswerDetails;
        rest: Record<never, never>;
    };
    "activate": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "hide": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "unhide": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "quit": {
        own: DesktopQuitDetails;
        rest: DesktopAppAfter;
    };
    "focus": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "minimize": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "restore": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "maximize": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "fullscreen": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "move": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "resize": {
        own: Record<never, never>;
        rest: DesktopWindowAfter;
    };
    "close": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "switch-space": {
        own: DesktopSwitchSpaceDetails;
        rest: Record<never, never>;
    };
    "clipboard-write": {
        own: DesktopClipboardWriteDetails;
        rest: Record<never, never>;
    };
    "menubar-click": {
        own: DesktopStatusItemDetails;
        rest: Record<never, never>;
    };
    "dock": {
        own: Record<never, never>;
        rest: DesktopAppAfter;
    };
    "notification-action": {
        own: DesktopNotificationDetails;
        rest: Record<never, never>;
    };
    "system-key": {
        own: DesktopSystemKeyDetails;
        rest: Record<never, never>;
    };
    "input-source": {
        own: DesktopInputSourceDetails;
        rest: Record<never, never>;
    };
}
