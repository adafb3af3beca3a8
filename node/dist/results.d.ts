import type { DesktopAppTarget, DesktopCode, DesktopCondition, DesktopItemTarget, DesktopListingOp, DesktopOp, DesktopReadOp, DesktopRect, DesktopRole, DesktopSnapshotOp, DesktopWindowTarget } from "./protocol.js";
/** `refused` means that nothing was sent, and `unknown` that it may have landed. */
export type DesktopOutcome = "completed" | "refused" | "unknown";
export type DesktopResult<Op extends DesktopOp = DesktopOp> = Op extends DesktopReadOp ? ReadResult<Reads[Op]> : Op extends DesktopListingOp ? ReadResult<Listings[Op]> | ActionResult<Op> : ActionResult<Op>;
export interface DesktopContent {
    /** `data` as minified JSON. */
    text: string;
    /** With `rendering: "outline"`, the lines that stand for `ui_elements`. */
    outline?: string;
    /** `data` is in base64. */
    image?: {
        data: string;
        mimeType: string;
    };
}
type ReadResult<Data> = DesktopContent & {
    outcome?: undefined;
} & ({
    isError: false;
    data: Data & {
        error?: undefined;
    };
} | {
    isError: true;
    data: {
        error: DesktopFault;
    } & {
        [Field in keyof Data]?: undefined;
    };
});
type ActionResult<Op extends DesktopOp> = DesktopContent & {
    outcome: DesktopOutcome;
    /** True unless the outcome is `completed`. */
    isError: boolean;
    data: {
        action: DesktopAction;
        expectation?: Waited;
    } & Partial<Op extends DesktopSnapshotOp ? Acted : Arranged>;
};
export interface DesktopFault {
    /** One of the host's, or of this package's own. */
    code: DesktopCode | "CLIENT_NOT_STARTED" | "CLIENT_LOST" | "EARLIER_ACTION_UNKNOWN";
    message: string;
    hint: string;
}
export interface DesktopApp {
    name: string;
    bundle_id?: string;
    pid: number;
    target: DesktopAppTarget;
    active?: boolean;
    hidden?: boolean;
}
export interface DesktopWindow {
    target: DesktopWindowTarget;
    title?: string;
    app_name: string;
    availability: Availability;
    /** Has the keyboard focus. */
    key?: boolean;
    space_ids?: number[];
    display_index?: number;
    /** For a dialog, the window that it belongs to. */
    sheet_of_window_id?: number;
}
export interface DesktopElement {
    id: string;
    role: DesktopRole;
    subrole?: string;
    label: string;
    label_omitted?: number;
    value?: string;
    value_omitted?: number;
    description?: string;
    placeholder?: string;
    identifier?: string;
    bounds?: [x: number, y: number, width: number, height: number];
    depth: number;
    /** Only ever false. */
    enabled?: boolean;
    checked?: boolean;
    mixed?: boolean;
    selected?: boolean;
    expanded?: boolean;
    disclosing?: boolean;
    focused?: boolean;
    offscreen?: boolean;
    actionable?: boolean;
    settable?: boolean;
    /** What `element-action` can do with it, joined by commas. */
    actions?: string;
}
export interface DesktopObservation extends Picture {
    snapshot_id: string;
    application_name: string;
    window_title: string;
    inspection_mode?: string;
    scope?: Scope;
    ui_elements?: DesktopElement[];
    /** With `observe: "changes"`, the ids that are gone. */
    removed?: string[];
    truncated?: boolean;
    omitted?: number;
    offscreen_omitted?: number;
    traversed_element_count?: number;
    web_accessibility?: string;
    blocked_by_window_id?: number;
    accessibility_error?: DesktopFault;
    image_error?: DesktopFault;
    note?: string;
}
export interface DesktopAction {
    outcome: DesktopOutcome;
    evidence: "read_back" | "app_acknowledged" | "expectation" | "none";
    error?: DesktopFault;
    retry_safety?: "unsafe";
    /** The outcome before `expect` confirmed it. */
    native_outcome?: DesktopOutcome;
    pressed?: {
        role: DesktopRole;
        label: string;
    };
    context_menu?: {
        items: {
            title: string;
            enabled?: boolean;
            checked?: boolean;
            submenu?: boolean;
        }[];
        omitted?: number;
    };
    read_back?: string;
    keys_requested?: number;
    keys_sent?: number;
    application?: {
        name: string;
        bundle_id?: string;
        path: string;
        target: DesktopAppTarget;
    };
    created_windows?: {
        windows: DesktopWindow[];
        attribution: "exclusive" | "ambiguous" | "none";
    };
    target_availability?: Availability;
    observation_error?: DesktopFault;
    note?: string;
    /** Those of single tools, which docs/reference/tools.md names. */
    [field: string]: unknown;
}
type Availability = {
    state: string;
    reason: string;
};
type Size = {
    width: number;
    height: number;
};
type Scope = {
    from_snapshot: string;
    from_element: string;
    element: string;
    role: DesktopRole;
    label: string;
};
type Facts = Record<string, unknown>;
interface Picture {
    image?: Size;
    saved?: Size & {
        path: string;
    };
    recognized_text?: {
        source: string;
        lines: {
            text: string;
            confidence: number;
            box: DesktopRect;
            bounds: DesktopRect;
        }[];
        truncated?: boolean;
        omitted?: number;
    };
}
interface Display {
    index: number;
    name: string;
    is_main: boolean;
    bounds: DesktopRect;
    visible_bounds: DesktopRect;
    scale: number;
    pixel_width: number;
    pixel_height: number;
    rotation: number;
}
interface Waited {
    until: DesktopCondition["until"];
    status: "matched" | "timed_out" | "interrupted" | "refused";
    elapsed_ms: number;
    polls: number;
    match?: Facts;
    before?: Facts;
    last_observation?: Facts;
    last_error?: DesktopFault;
}
interface Acted extends DesktopObservation {
    /** For `set-cell`. */
    cell: Facts;
}
interface Arranged {
    /** Null once it has ended. */
    application: DesktopApp | null;
    /** With its new target. */
    window: DesktopWindow | null;
    windows: DesktopWindow[];
    application_inventory_completeness: string;
    window_inventory_completeness: string;
}
interface Listings {
    dock: {
        items: {
            index: number;
            title: string;
            kind: string;
            is_running: boolean;
            bundle_id: string | null;
            /** On Linux. */
            menu_items?: string[];
            /** On macOS. */
            bounds?: Facts | null;
        }[];
    };
    "input-source": {
        sources: {
            id: string;
            name: string;
            kind: string;
            selected: boolean;
        }[];
        current: string | null;
        keyboard_layout: string | null;
    };
}
interface Reads {
    apps: {
        apps: DesktopApp[];
        inventory_completeness: string;
        filter?: Facts;
        system: Facts;
    };
    windows: {
        windows: DesktopWindow[];
        hidden_windows: number;
        inventory_completeness: string;
        session_locked: boolean;
        pid?: number;
        app_hidden?: boolean;
    };
    screen: Picture & {
        display: Display;
        displays: Display[];
        windows: {
            target: DesktopWindowTarget;
            app_name: string;
            title?: string;
            layer: number;
        }[];
        window_order: string;
    };
    inspect: DesktopObservation;
    wait: Waited & {
        inspection?: DesktopObservation & {
            elements?: DesktopElement[];
        };
        inspection_error?: DesktopFault;
    };
    read: {
        application_name: string;
        window_title: string;
        scope?: Scope;
        text?: string;
        text_bytes?: number;
        omitted_text_pieces?: number;
        table?: {
            role: DesktopRole;
            label: string;
            element: string | null;
        };
        tables_in_scope?: number;
        columns?: string[] | null;
        rows?: {
            index: number;
            element: string | null;
            cells: string[];
            selected?: boolean;
            expanded?: boolean;
        }[];
        row_count?: number;
        row_offset?: number;
        columns_searched?: number;
        note?: string;
        truncated: boolean;
        truncation: string[];
        traversed_element_count: number;
    };
    spaces: {
        spans_displays: boolean;
        displays: {
            display_index: number;
            current_space_id: number;
            spaces: Space[];
        }[];
        focus: Facts;
    };
    menus: {
        /** On macOS, where the menu bar is the app's, the app's. */
        target: DesktopWindowTarget | DesktopAppTarget;
        note?: string;
        application_name: string;
        bundle_id: string | null;
        menus: {
            path: string[];
            kind: "menu" | "item" | "separator";
            shortcut?: string;
            enabled?: boolean;
            checked?: boolean;
        }[];
        native_row_count: number;
        native_completeness: string;
        warnings?: string[];
        filter?: Facts;
    };
    dialog: {
        target: DesktopWindowTarget;
        application_name: string;
        window_title: string;
        dialog: {
            title?: string;
            role?: string;
            is_file_dialog: boolean;
            bounds?: DesktopRect;
        };
        buttons: {
            title: string;
            is_enabled?: boolean;
            is_default?: boolean;
        }[];
        text_fields: {
            index: number;
            title: string;
            value: string | null;
            placeholder?: string | null;
            is_enabled?: boolean;
        }[];
        static_texts: string[];
        other_elements?: {
            role: DesktopRole;
            title: string;
            value: unknown;
        }[];
        accessibility_error?: DesktopFault;
        note?: string;
    };
    "menubar-items": {
        items: StatusItem[];
        order: string;
    };
    notifications: {
        notifications: {
            id: string;
            app: string;
            title: string;
            body: string;
            actions: string[];
        }[];
        omitted: number;
    };
    "clipboard-read": {
        present: boolean;
        change_count: number;
        text?: string;
        files?: {
            url: string;
            path: string;
        }[];
        source?: Facts;
        preview?: Facts;
        saved?: Facts;
    };
}
interface Space {
    space_id: number;
    index: number;
    name: string | null;
    kind: string;
    is_current: boolean;
    windows: {
        pid: number;
        window_id: number;
        app_name: string;
    }[];
    windows_truncated: boolean;
}
interface StatusItem {
    index: number;
    title: string;
    identifier: string;
    owner_name: string | null;
    bundle_id: string | null;
    pid: number;
    is_visible: boolean;
    source: string;
    /** On macOS. */
    bounds?: Facts;
    target: DesktopItemTarget;
}
export {};
