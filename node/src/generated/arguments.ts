// This file is made from crates/protocol by `UPDATE_TYPES=1 cargo test --test typescript`.

export type DesktopRect = {
  x: number;
  y: number;
  width: number;
  height: number;
};

export type DesktopPoint = {
  x: number;
  y: number;
  unit?: "fraction" | "pixel";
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
  bundle_id?: string;
  pid?: number;
  window?: number;
  title?: string;
  title_contains?: string;
  /** Matched exactly; title is the label. */
  element?: {
    role: string;
    title?: string;
    value?: string;
    identifier?: string;
  };
  /** Look only inside an element of an earlier snapshot. */
  scope?: DesktopScope;
  text?: string;
  web_accessibility?: boolean;
  /** Running out is a result, not an error. @default 10000 */
  timeout_ms?: number;
};

/** Its timeout has a default and a limit of its own. */
export type DesktopExpectation = Omit<DesktopCondition, "timeout_ms"> & { timeout_ms?: number };

/** The arguments of each op. */
export interface DesktopArguments {
  /** List the running apps, with the focus and pointer. */
  "apps": {
    /** Part of a name or bundle id, in any case. */
    query?: string;
  };
  /** List windows, front first. Each target holds the pid and window_id that desktop_inspect takes. */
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
    pid: number;
    /** A window_id from desktop_windows. */
    window: number;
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
  /** Wait until a condition holds. window_appears: pid or bundle_id, optionally title or title_contains. window_gone: pid, window. dialog_appears, dialog_gone: pid, optionally window. element_appears, element_gone: pid, window, element. text_changes, text_equals, text_contains: pid, window, optionally element; the last two take text. app_running, app_frontmost, app_quit: pid or bundle_id. */
  "wait": DesktopCondition;
  /** Get a window's text, or a table's rows, scrolled-away parts included. Gives no picture or snapshot. */
  "read": {
    pid: number;
    /** A window_id from desktop_windows. */
    window: number;
    /** Read only inside an element of an earlier snapshot. */
    scope?: DesktopScope;
    /** Ask a browser to describe its page. @default true */
    web_accessibility?: boolean;
    /** Give the first table or list in scope as rows. */
    table?: boolean;
    /** The first row to give, from 0. */
    row_offset?: number;
    /** By default 100. */
    max_rows?: number;
  };
  /** List the workspaces and their windows. */
  "spaces": Record<never, never>;
  /** List a window's menu bar without opening it. */
  "menus": {
    /** A window's or an app's. */
    target: {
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
    /** The dialog's, its window's or its app's. */
    target: {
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
  /** Start an app, leaving the focus where it is, and report the windows that it opens. */
  "launch": {
    /** One of path and bundle_id. */
    application: {
      /** Absolute path of an executable, .desktop file or .app. */
      path?: string;
      /** On Linux a desktop entry id, such as org.xfce.mousepad. */
      bundle_id?: string;
    };
    /** Bring it to the front. */
    activate?: boolean;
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    /** An id such as elem_7. Give this or point. */
    element?: string;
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    /** An id such as elem_7. Give this or point. */
    element?: string;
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
    /** Attach a new picture. @default true */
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    element: string;
    /** Up to 65,536 characters; empty clears the field. */
    text: string;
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
    /** Attach a new picture. @default true */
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    /** A character, or a name such as enter, tab, escape, up, pagedown, f5. */
    key?: string;
    /** Keys to hold; command is Control on Linux. */
    modifiers?: ReadonlyArray<DesktopModifier>;
    /** Times to press `key`, up to 32. */
    repeat?: number;
    /** In place of `key`: up to 16 in order. */
    keys?: ReadonlyArray<{
      key: string;
      modifiers?: ReadonlyArray<DesktopModifier>;
    }>;
  };
  /** Move the person's own pointer onto an uncovered element or point, and leave it there. */
  "hover": {
    /** The window's latest snapshot_id. */
    snapshot: string;
    /** Use the person's pointer and focus. */
    foreground?: boolean;
    /** A desktop_wait condition that should result. */
    expect?: DesktopExpectation;
    /** What to report afterwards. */
    observe?: "changes" | "full" | "none";
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    /** An id such as elem_7. Give this or point. */
    element?: string;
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    /** An id such as elem_7. Give this or point. */
    element?: string;
    /** Fractions of the picture (0 to 1), or its pixels with `unit`. */
    point?: DesktopPoint;
    /** Skip the check that the pixels there are unchanged. */
    animated?: boolean;
    button?: "left" | "right";
    /** @default 1000 */
    duration_ms?: number;
  };
  /** Select a piece of an element's text, or put the caret beside it. */
  "select": {
    /** The window's latest snapshot_id. */
    snapshot: string;
    /** Use the person's pointer and focus. */
    foreground?: boolean;
    /** A desktop_wait condition that should result. */
    expect?: DesktopExpectation;
    /** What to report afterwards. */
    observe?: "changes" | "full" | "none";
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    element: string;
    /** Must occur exactly once, with its prefix and suffix. */
    text: string;
    prefix?: string;
    suffix?: string;
    selection?: "text" | "cursor_before" | "cursor_after";
  };
  /** Set a slider, stepper, checkbox, switch or date field, and read it back. */
  "set-value": {
    /** The window's latest snapshot_id. */
    snapshot: string;
    /** Use the person's pointer and focus. */
    foreground?: boolean;
    /** A desktop_wait condition that should result. */
    expect?: DesktopExpectation;
    /** What to report afterwards. */
    observe?: "changes" | "full" | "none";
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    element: string;
    /** A number, true or false, or a date such as 2031-12-24. */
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    pid: number;
    window: number;
    /** The table's element. */
    table: string;
    /** The element of the row, or of any cell in it. */
    row: string;
    /** Its title, or its index from 0. */
    column: string | number | boolean;
    /** Text, a number, or true or false. */
    value: string | number | boolean;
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    element: string;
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
    /** Attach a new picture. @default true */
    screenshot?: boolean;
    element: string;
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
    /** A window's or an app's. */
    target: {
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
  /** Do one thing in an open dialog: press a button, set a field, or enter a path in a file dialog. */
  "dialog-answer": {
    /** The dialog's, its window's or its app's. */
    target: {
      pid: number;
      process_start_identity_decimal: string;
      window_id?: number;
      bounds?: DesktopRect;
      is_minimized?: boolean;
    };
    /** The title of a button to press. */
    button?: string;
    /** The index of a text field to set to `text`. */
    field?: number;
    text?: string;
    /** An absolute path to enter in a file dialog. Press its button afterwards. */
    path?: string;
    /** Use the person's pointer and focus. */
    foreground?: boolean;
  };
  /** Bring an app to the front, taking the person's focus. Other tools do not need this. */
  "activate": {
    /** From desktop_apps. */
    target: DesktopAppTarget;
  };
  /** Hide or minimise an app's windows. */
  "hide": {
    /** From desktop_apps. */
    target: DesktopAppTarget;
  };
  /** Show all of an app's windows, and bring it to the front. */
  "unhide": {
    /** From desktop_apps. */
    target: DesktopAppTarget;
  };
  /** Ask an app to end. It may ask about unsaved work instead. */
  "quit": {
    /** From desktop_apps. */
    target: DesktopAppTarget;
    /** Kill it. Unsaved work is lost. */
    force?: boolean;
  };
  /** Bring a window to the front, taking the person's focus. Other tools do not need this. */
  "focus": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
  };
  /** Minimise a window. */
  "minimize": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
  };
  /** Show a minimised window again, leaving the focus where it is. */
  "restore": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
  };
  /** Make a window fill its display, up to the panels. */
  "maximize": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
  };
  /** Take a window into full screen, or out of it. */
  "fullscreen": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
    enabled: boolean;
  };
  /** Move a window. */
  "move": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
    /** Its new top left corner on the desktop. */
    position: {
      x: number;
      y: number;
    };
  };
  /** Change a window's size. */
  "resize": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
    size: {
      width: number;
      height: number;
    };
  };
  /** Ask a window to close. It may ask about unsaved work instead. */
  "close": {
    /** The window's latest, from desktop_windows. */
    target: DesktopWindowTarget;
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
