//! The rest of the fake back end: its listings, the person, and what it does not support.

use std::sync::Arc;

use platform::*;

use super::FakeDesktop;

macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$result> {
            Err(Code::Unsupported.into())
        })*
    };
}

impl Desktop for FakeDesktop {
    fn identity(&self) -> String {
        "fake".into()
    }

    fn when_lost(&self, _: Box<dyn FnOnce() + Send>) {}

    fn diagnose(&self) -> Vec<Diagnosis> {
        Vec::new()
    }

    fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(self.clone())
    }
}

impl Inventory for FakeDesktop {
    fn apps(&self) -> Result<Vec<App>> {
        let world = self.asked();
        Ok(world.apps.keys().map(|pid| world.describe_app(*pid)).collect())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.asked().process(pid)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.asked().describe_windows())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let (name, bounds) = ("1".into(), Rect::new(0, 0, 800, 600));
        Ok(vec![Display { name, bounds, visible_bounds: bounds, scale: 1.0, rotation: 0 }])
    }

    fn devices(&self) -> Result<Devices> {
        Ok(Devices::default())
    }
}

impl Changes for FakeDesktop {
    fn watch(&self, _: Option<&Window>, notifier: Notifier) -> Result<Subscription> {
        self.world.lock().watchers.push(notifier);
        Ok(Box::new(()))
    }

    fn settle(&self, _: &Window, _: &StopToken) {}
}

impl Person for FakeDesktop {
    fn person_input(&self) -> Result<PersonInput> {
        Ok(self.asked().person)
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        Ok(self.windows()?.iter().find(|window| window.focused).map(FocusHolder::from))
    }

    fn give_focus(&self, holder: FocusHolder, _: &StopToken) -> Result<bool> {
        self.asked().front = holder.window;
        Ok(true)
    }

    /// Never notifies, so that the focus guard's thread, which keeps real time, stays asleep.
    fn watch_focus(&self, _: &Notifier) -> Option<Subscription> {
        Some(Box::new(()))
    }
}

impl SecurityState for FakeDesktop {
    fn screen_is_locked(&self) -> Result<bool> {
        Ok(false)
    }

    fn protection(&self, _: &App) -> Result<Option<Protection>> {
        Ok(None)
    }

    unsupported! {
        on_hotkey(&Chord, Box<dyn Fn() + Send>) -> Subscription;
    }
}

impl Shell for FakeDesktop {
    unsupported! {
        spaces() -> Vec<Space>;
        layouts() -> Vec<Layout>;
        status_items() -> Vec<StatusItem>;
        status_menu(&StatusItem) -> Vec<Node>;
        notifications() -> Vec<Notification>;
        find_passwords(Realm, Option<&str>) -> Vec<StoredPassword>;
        reveal_password(&StoredPassword) -> String;
        run_shell_command(&ShellCommand, &Permit) -> ();
    }
}

impl Launcher for FakeDesktop {
    unsupported! {
        handler(&Document) -> Program;
        launch(&Program, Task, &Permit) -> Arc<dyn Launched>;
    }
}
