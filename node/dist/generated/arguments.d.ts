export type DesktopRect = {
    x: number;
    y: number;
    width: number;
    height: number;
};
export type DesktopPoint = {
    x: number;
    y: number;
    unit?: "fraction" | "pixel" | "zoom_fraction" | "zoom_pixel";
};
export type DesktopScope = {
    snapshot: string;
    element: string;
};
export type DesktopModifier = "command" | "control" | "option" | "shift" | "super";
export type DesktopAppTarget = {
    pid: number;
    process_start_identity_decimal: string;
};
export type DesktopWindowTarget = {
    pid: number;
    process_start_identity_decimal: string;
    window_id: number;
    bounds: DesktopRect;
    is_minimized: boolean;
};
export type DesktopItemTarget = {
    pid: number;
    process_start_identity_decimal: string;
    index: number;
    window_id?: number;
};
export type DesktopCondition = {
    until: "window_appears" | "window_gone" | "dialog_appears" | "dialog_gone" | "element_appears" | "element_gone" | "text_changes" | "text_equals" | "text_contains" | "app_running" | "app_frontmost" | "app_quit";
    /** A window's id or title, or an app's name. */
    on?: string;
    bundle_id?: string;
    pid?: number;
    window?: number;
    title?: string;
    title_contains?: string;
    /** A name, as for desktop_click. */
    element?: string | {
        /** What a bare string stands for. It takes the place of the other fields, which match exactly. */
        name?: string;
        role?: string;
        label?: string;
        /** The same as `label`. */
        title?: string;
        value?: string;
        identifier?: string;
    };
    within?: string;
    nth?: number;
    /** Look only inside an element of an earlier snapshot. */
    scope?: DesktopScope;
    text?: string;
    web_accessibility?: boolean;
    /** Running out is a result, not an error. @default 10000 */
    timeout_ms?: number;
};
/** Its timeout has a default and a limit of its own. */
export type DesktopExpectation = Omit<DesktopCondition, "timeout_ms"> & {
    timeout_ms?: number;
};
/** An op with its own arguments, as `steps` takes it. */
export type DesktopStep = {
    [Op in Exclude<keyof DesktopArguments, "steps">]: {
        tool: Op | Underscored<Op>;
        on?: string;
        optional?: boolean;
    } & Omit<DesktopArguments[Op], "snapshot" | "to_snapshot">;
}[Exclude<keyof DesktopArguments, "steps">];
type Underscored<Op> = Op extends `${infer Head}-${infer Rest}` ? `${Head}_${Rest}` : never;
/** The arguments of each op. */
export interface DesktopArguments {
    /** List the running apps, with the focus and pointer. */
    "apps": {
        /** Part of a name or bundle id, in any case. */
        query?: string;
        /** Also list what can be launched. */
        installed?: boolean;
    };
    /** List windows, front first. */
    "windows": {
        /** Only this app's windows. */
        pid?: number;
        /** Include panels and untitled windows that are not shown. */
        all?: boolean;
    };
    /** Picture one display as the person sees it, with its windows. Gives no snapshot to act on. */
    "screen": {
        /** Index in `displays`; 0 is the main one. @default 0 */
        display?: number;
        /** The picture's longest side in pixels; by default it fits 1366x768. */
        image_size?: number;
        /** Also recognise the text in the picture. */
        ocr?: boolean;
        /** Also write the full-size picture to this absolute .png path. */
        save_path?: string;
        /** Let save_path replace a file. */
        overwrite?: boolean;
        /** Crop the saved file to this part of the desktop. */
        region?: DesktopRect;
    };
    /** Look at one window, even a covered one, without focusing it: its visible controls, its picture, and a snapshot_id that is good for one action. */
    "inspect": {
        /** A window's id or title, or an app's name. */
        on?: string;
        pid?: number;
        /** With `pid`, in place of `on`. */
        window?: number;
        /** `pixels` leaves out the controls. */
        mode?: "accessibility" | "pixels";
        /** List only controls whose label or value contains this, off-screen ones too. */
        query?: string;
        /** List only what is inside an element of an earlier snapshot, off-screen parts too. */
        scope?: DesktopScope;
        /** Ask a browser to describe its page. @default true */
        web_accessibility?: boolean;
        /** Attach the picture, which points need. @default true */
        screenshot?: boolean;
        /** Picture only this part, at full resolution. In fractions of the whole picture, or its pixels with `unit`. */
        zoom?: {
            x: number;
            y: number;
            width: number;
            height: number;
            unit?: "fraction" | "pixel";
        };
        /** The picture's longest side in pixels; by default it fits 1366x768. */
        image_size?: number;
        /** Also recognise the text in the picture. */
        ocr?: boolean;
        /** Also write the full-size picture to this absolute .png path. */
        save_path?: string;
        /** Let save_path replace a file. */
        overwrite?: boolean;
        /** Crop the saved file to this part of the desktop. */
        region?: DesktopRect;
    };
    /** Wait until a condition holds for the window or app that `on` names. window_appears also takes title or title_contains. element_appears and element_gone take element. text_equals and text_contains take text; they and text_changes may take element. */
    "wait": DesktopCondition;
    /** Get a window's text, or a table's rows, scrolled-away parts included. Gives no picture or snapshot. */
    "read": {
        /** A window's id or title, or an app's name. */
        on?: string;
        pid?: number;
        /** With `pid`, in place of `on`. */
        window?: number;
        /** Read only inside an element of an earlier snapshot. */
        scope?: DesktopScope;
        /** Ask a browser to describe its page. @default true */
        web_accessibility?: boolean;
        /** Give the first table or list in scope as rows. */
        table?: boolean;
        /** The first row to give, from 0. */
        row_offset?: number;
        /** By default 100. With `output`, the number of lines. */
        max_rows?: number;
        /** Give up to 5000 cells of a sheet, such as A1:C9, with their formulas. */
        range?: string;
        /** Give what a launched program has printed. Without `on` or `pid`, the latest. */
        output?: boolean;
    };
    /** List the workspaces and their windows. */
    "spaces": Record<never, never>;
    /** List a window's menu bar without opening it. */
    "menus": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** A window's or an app's. */
        target?: {
            pid: number;
            process_start_identity_decimal: string;
            window_id?: number;
            bounds?: DesktopRect;
            is_minimized?: boolean;
        };
        /** List only what is below these titles. */
        path?: ReadonlyArray<string>;
    };
    /** Describe the dialog that an app or window has open: its buttons, fields and text. */
    "dialog": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The dialog's, its window's or its app's. */
        target?: {
            pid: number;
            process_start_identity_decimal: string;
            window_id?: number;
            bounds?: DesktopRect;
            is_minimized?: boolean;
        };
    };
    /** List the status items in the tray. */
    "menubar-items": Record<never, never>;
    /** List the notifications that are showing. */
    "notifications": Record<never, never>;
    /** Get the clipboard's text, image or files. */
    "clipboard-read": {
        format?: "text" | "image" | "files";
        /** Also write the image to this absolute .png, .jpg or .tiff path. */
        save_path?: string;
        /** Let save_path replace a file. */
        overwrite?: boolean;
    };
    /** Run other tools in order, reads too. Each step looks afresh and waits briefly for its control. `on` carries over, and returns to the parent when a dialog closes; a step must name a new window or dialog to enter it. The run stops at the first step that is not completed, an unmet wait or expect, or a dialog that no step names. Nothing is retried. */
    "steps": {
        /** The window to start in. */
        on?: string;
        /** Up to 64, such as {"tool": "click", "element": "Save"}. */
        steps: ReadonlyArray<DesktopStep>;
        /** Use the person's pointer and focus in every step. */
        foreground?: boolean;
        /** What to report at the end. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture at the end. */
        screenshot?: boolean;
    };
    /** Start an app, leaving the focus where it is, and report the windows that it opens. */
    "launch": {
        /** One of name, path and bundle_id. */
        application: {
            /** As the person knows it, such as Mousepad. */
            name?: string;
            /** Absolute path of an executable, .desktop file or .app. */
            path?: string;
            /** On Linux a desktop entry id, such as org.xfce.mousepad. */
            bundle_id?: string;
        };
        /** Bring it to the front. */
        activate?: boolean;
        /** No shell reads them. */
        args?: ReadonlyArray<string>;
        /** Variables to add, by name. */
        env?: Record<string, string>;
        /** The absolute path of its folder. */
        cwd?: string;
        /** How long to wait for its window. */
        timeout_ms?: number;
    };
    /** Open a file, folder or URL in an app, leaving the focus where it is. */
    "open": {
        /** One of path and url. */
        item: {
            /** Absolute path of a file or folder. */
            path?: string;
            url?: string;
        };
        /** By default the one that the desktop has for such items. */
        application?: {
            /** As the person knows it, such as Mousepad. */
            name?: string;
            /** Absolute path of an executable, .desktop file or .app. */
            path?: string;
            /** On Linux a desktop entry id, such as org.xfce.mousepad. */
            bundle_id?: string;
        };
        /** Bring it to the front. */
        activate?: boolean;
    };
    /** Click an element or a point. A menu that the click opens is listed and closed again, unless menu_path picks from it. */
    "click": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** An id such as elem_7, or a name such as Save or button "Save". Give this or point. */
        element?: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
        point?: DesktopPoint;
        /** Skip the check that the pixels there are unchanged. */
        animated?: boolean;
        kind?: "single" | "double" | "right" | "middle" | "triple";
        /** Keys to hold; command is Control on Linux. */
        modifiers?: ReadonlyArray<DesktopModifier>;
        /** Titles to pick, level by level, in the menu that the click opens. */
        menu_path?: ReadonlyArray<string>;
    };
    /** Turn the wheel over an element or a point. */
    "scroll": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** An id such as elem_7, or a name such as Save or button "Save". Give this or point. */
        element?: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
        point?: DesktopPoint;
        /** Skip the check that the pixels there are unchanged. */
        animated?: boolean;
        direction: "up" | "down" | "left" | "right";
        /** Wheel steps, 1 to 20. */
        amount: number;
    };
    /** Press at one point, move, and release at another. */
    "drag": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
        from: DesktopPoint;
        to: DesktopPoint;
        /** A snapshot of another window that `to` lies in. Implies foreground. */
        to_snapshot?: string;
        /** Up to 16 points to pass through. */
        path?: ReadonlyArray<DesktopPoint>;
        modifiers?: ReadonlyArray<DesktopModifier>;
        button?: "left" | "right";
        /** @default 500 */
        duration_ms?: number;
        /** Skip the check that the pixels at both ends are unchanged. */
        animated?: boolean;
    };
    /** Replace all the text of a field, and read it back. */
    "type": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        element: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Up to 65,536 characters; empty clears the field. */
        text: string;
        /** Then press Enter in it. */
        submit?: boolean;
    };
    /** Add text at the caret of the window's focused control, in place of any selection, or paste an image or files there. */
    "insert": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** Up to 65,536 characters. */
        text?: string;
        /** `image` takes path, and `files` takes paths. */
        format?: "text" | "image" | "files";
        /** An absolute path of a PNG, JPEG or TIFF file. */
        path?: string;
        paths?: ReadonlyArray<string>;
        /** For text: `type` sends keys even where a direct edit is possible, and `paste` borrows the clipboard. */
        route?: "paste" | "type";
        /** After a paste: bring back what the clipboard held, or leave the new contents. */
        clipboard?: "restore" | "replace";
    };
    /** Press a key or shortcut in the window, or a short sequence of them. */
    "key": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** A character, or a name such as enter, tab, escape, up, pagedown, f5. */
        key?: string;
        /** Keys to hold; command is Control on Linux. */
        modifiers?: ReadonlyArray<DesktopModifier>;
        /** Times to press `key`, up to 32. */
        repeat?: number;
        /** Hold `key` down this long. */
        duration_ms?: number;
        /** In place of `key`: up to 16 in order. */
        keys?: ReadonlyArray<{
            key: string;
            modifiers?: ReadonlyArray<DesktopModifier>;
        }>;
    };
    /** Hover over an element or point. If it is uncovered, the person's own pointer moves there and stays. */
    "hover": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** An id such as elem_7, or a name such as Save or button "Save". Give this or point. */
        element?: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
        point?: DesktopPoint;
        /** Skip the check that the pixels there are unchanged. */
        animated?: boolean;
    };
    /** Hold a mouse button down on an element or a point, then let go. */
    "press": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** An id such as elem_7, or a name such as Save or button "Save". Give this or point. */
        element?: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
        point?: DesktopPoint;
        /** Skip the check that the pixels there are unchanged. */
        animated?: boolean;
        button?: "left" | "right";
        /** @default 1000 */
        duration_ms?: number;
    };
    /** Select a piece of an element's text, or put the caret beside it, or select cells. */
    "select": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        element?: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Must occur exactly once, with its prefix and suffix. */
        text?: string;
        prefix?: string;
        suffix?: string;
        selection?: "text" | "cursor_before" | "cursor_after";
        /** A sheet's cells, such as A1:C9, in place of element and text. */
        range?: string;
    };
    /** Set a slider, stepper, checkbox, switch, date field or drop-down, and read it back. */
    "set-value": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        element: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** A number, true or false, a date such as 2031-12-24, or an option's name. */
        value: string | number | boolean;
    };
    /** Set one cell of a table or sheet, and read its row back. */
    "set-cell": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        pid?: number;
        window?: number;
        /** The table's element. */
        table: string;
        /** The element of the row, or of any cell in it. */
        row: string;
        /** Its title, or its index from 0. */
        column: string | number | boolean;
        /** Text, a number, or true or false. */
        value: string | number | boolean;
    };
    /** Fill a block of a spreadsheet, and read it back. */
    "set-cells": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        /** The top left cell, such as A1. */
        at: string;
        /** Up to 200 values: text, numbers or =formulas. "" clears a cell, null leaves it. */
        rows: ReadonlyArray<ReadonlyArray<string | number | boolean | null>>;
    };
    /** Step a slider, confirm or cancel in a field, pick a row, list an element's menu, or scroll it into view. */
    "element-action": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        element: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        action: "AXShowMenu" | "AXIncrement" | "AXDecrement" | "AXConfirm" | "AXCancel" | "AXPick" | "AXRaise" | "AXScrollToVisible";
    };
    /** Fill a password field from the keyring, once the person agrees in a dialog. You never see the password. */
    "fill-password": {
        /** The window's latest snapshot_id. */
        snapshot: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
        /** A desktop_wait condition that should result. */
        expect?: DesktopExpectation;
        /** What to report afterwards. */
        observe?: "changes" | "full" | "none";
        /** Attach a picture. By default a model gets one only if needed. */
        screenshot?: boolean;
        element: string;
        /** Its container, or a control in its row. */
        within?: string;
        /** Which of several, from 1. */
        nth?: number;
        /** Find the stored password by its service. Give this, server or text. */
        service?: string;
        /** Find it by its site's host name. */
        server?: string;
        account?: string;
        /** A password that you already have. */
        text?: string;
    };
    /** Choose a command from a window's menu bar. */
    "menu": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** A window's or an app's. */
        target?: {
            pid: number;
            process_start_identity_decimal: string;
            window_id?: number;
            bounds?: DesktopRect;
            is_minimized?: boolean;
        };
        /** Titles from the menu bar down, such as ["File", "Save"]. */
        path: ReadonlyArray<string>;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
    };
    /** Answer an open dialog: set fields or enter a file's path, then press a button. Give either or both. */
    "dialog-answer": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The dialog's, its window's or its app's. */
        target?: {
            pid: number;
            process_start_identity_decimal: string;
            window_id?: number;
            bounds?: DesktopRect;
            is_minimized?: boolean;
        };
        /** The title of a button to press last. */
        button?: string;
        /** The index of a text field to set to `text`. */
        field?: number;
        text?: string;
        /** Several fields to set, in order. */
        fields?: ReadonlyArray<{
            /** Its label or index. */
            field: string;
            text: string;
        }>;
        /** An absolute path to enter in a file dialog. */
        path?: string;
        /** Use the person's pointer and focus. */
        foreground?: boolean;
    };
    /** Bring an app to the front, taking the person's focus. Other tools do not need this. */
    "activate": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** From desktop_apps. */
        target?: DesktopAppTarget;
    };
    /** Hide or minimise an app's windows. */
    "hide": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** From desktop_apps. */
        target?: DesktopAppTarget;
    };
    /** Show all of an app's windows, and bring it to the front. */
    "unhide": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** From desktop_apps. */
        target?: DesktopAppTarget;
    };
    /** Ask an app to end. It may ask about unsaved work instead. */
    "quit": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** From desktop_apps. */
        target?: DesktopAppTarget;
        /** Kill it. Unsaved work is lost. */
        force?: boolean;
    };
    /** Bring a window to the front, taking the person's focus. Other tools do not need this. */
    "focus": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
    };
    /** Minimise a window. */
    "minimize": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
    };
    /** Show a minimised window again, leaving the focus where it is. */
    "restore": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
    };
    /** Make a window fill its display, up to the panels. */
    "maximize": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
    };
    /** Take a window into full screen, or out of it. */
    "fullscreen": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
        enabled: boolean;
    };
    /** Move a window. */
    "move": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
        /** Its new top left corner on the desktop. */
        position: {
            x: number;
            y: number;
        };
    };
    /** Change a window's size. */
    "resize": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
        size: {
            width: number;
            height: number;
        };
    };
    /** Ask a window to close. It may ask about unsaved work instead. */
    "close": {
        /** A window's id or title, or an app's name. */
        on?: string;
        /** The window's latest, from desktop_windows. */
        target?: DesktopWindowTarget;
    };
    /** Show the person another workspace. */
    "switch-space": {
        /** From desktop_spaces. */
        space_id: number;
    };
    /** Put text, an image or files on the clipboard, in place of what the person copied. */
    "clipboard-write": {
        /** Up to 65,536 characters. */
        text?: string;
        /** `image` takes path, and `files` takes paths. */
        format?: "text" | "image" | "files";
        /** An absolute path of a PNG, JPEG or TIFF file. */
        path?: string;
        paths?: ReadonlyArray<string>;
    };
    /** Activate a status item, or pick from its menu. */
    "menubar-click": {
        /** From desktop_menubar_items. */
        target: DesktopItemTarget;
        /** Titles to pick, level by level, in the item's menu. */
        menu_path?: ReadonlyArray<string>;
    };
    /** With no arguments, list running apps and pinned launchers. With a title, bring that one to the front or start it. */
    "dock": {
        /** The item to bring forward or start. */
        title?: string;
        /** One of its menu_items, to run instead. */
        menu_item?: string;
    };
    /** Close a notification, or choose one of its actions. */
    "notification-action": {
        /** From desktop_notifications. */
        id: string;
        /** One of its actions. */
        action: string;
    };
    /** Press a desktop shortcut or media key on the person's own keyboard. The outcome is unknown unless expect confirms it. */
    "system-key": {
        /** As for desktop_key, or a media key such as play_pause, next_track, volume_up, mute. */
        key: string;
        modifiers?: ReadonlyArray<DesktopModifier>;
        /** A desktop_wait condition that the key should make true. */
        expect?: DesktopExpectation;
    };
    /** List the keyboard layouts, or switch the person's keyboard to one. */
    "input-source": {
        /** The id or name of a source. */
        select?: string;
    };
}
export {};
