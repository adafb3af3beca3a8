//! Keeping a covered window drawing. A compositor stops answering its frames, and KWin keeps its
//! old buffer, so that the app would wait for ever.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Connection, Mode, Named, Verdict, timestamp};
use crate::objects::Id;

const FRAME: Duration = Duration::from_millis(16);
/// How long the compositor has to release a buffer that was replaced.
const RELEASE_WAIT: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct Drawing {
    /// The frame callbacks that are still to be answered, by the compositor or by us.
    callbacks: Vec<Callback>,
    next_frame: Option<Instant>,
    /// The buffers that the compositor has been given, and has not released.
    busy: HashSet<Id>,
    /// Those of them that were replaced, each with the time at which we release it.
    replaced: Vec<(Id, Instant)>,
    /// The buffers that we have ever released before the compositor did. Its releases of them may
    /// outnumber the app's uses, and GTK 4 crashes at one too many.
    released_early: HashSet<Id>,
}

/// A request to be told when to draw next. It takes effect at its surface's commit.
struct Callback {
    id: Id,
    surface: Id,
    is_committed: bool,
}

impl Connection {
    pub(super) fn on_drawing_request(&mut self, request: &Named, mode: Mode) -> Verdict {
        let (drawing, id, first) = (&mut self.drawing, request.object, request.word(0));
        match request.names() {
            ("wl_surface", "frame") => {
                drawing.callbacks.push(Callback { id: first, surface: id, is_committed: false });
                return Verdict::keep_if(mode.answers_frames);
            }
            ("wl_surface", "attach") => {
                drawing.forget(first);
                if !self.windows.is_held_surface(id) {
                    drawing.hand_over(first);
                }
            }
            ("wl_surface", "commit") => {
                self.commit_callbacks(id, mode);
                let replaced = self.surfaces.all.get(&id).and_then(|it| it.replaced);
                replaced
                    .into_iter()
                    .filter(|_| mode.answers_frames)
                    .for_each(|buffer| self.release_soon(buffer));
            }
            // An app may free what a callback refers to along with the surface.
            ("wl_surface", "destroy") => {
                let ended = Vec::from_iter(drawing.callbacks.extract_if(.., |it| it.surface == id));
                ended.iter().for_each(|callback| self.delete(callback.id));
            }
            ("wl_buffer", "destroy") => {
                drawing.forget(id);
                drawing.released_early.remove(&id);
            }
            // It would wait for a refresh that a covered window does not get.
            ("wp_fifo_v1", "wait_barrier") => return Verdict::keep_if(mode.answers_frames),
            _ => {}
        }
        Verdict::Pass
    }

    pub(super) fn on_drawing_event(&mut self, event: &Named, _: Mode) -> Verdict {
        match event.names() {
            ("wl_display", "delete_id") => {
                self.drawing.callbacks.retain(|it| it.id != event.word(0))
            }
            ("wl_callback", "done") => self.drawing.callbacks.retain(|it| it.id != event.object),
            ("wl_buffer", "release") => {
                let is_awaited = self.drawing.forget(event.object);
                let may_be_late = self.drawing.released_early.contains(&event.object);
                return Verdict::keep_if(may_be_late && !is_awaited);
            }
            ("zwp_linux_buffer_params_v1", "created") => {
                self.surfaces.add_requested(event.object, event.word(0));
            }
            _ => {}
        }
        Verdict::Pass
    }

    fn commit_callbacks(&mut self, surface: Id, mode: Mode) {
        for callback in self.drawing.callbacks.iter_mut().filter(|it| it.surface == surface) {
            callback.is_committed = true;
            // One that was kept from the compositor is ours to answer in any mode.
            if mode.answers_frames || self.objects.remote(callback.id).is_none() {
                self.drawing.next_frame.get_or_insert_with(|| Instant::now() + FRAME);
            }
        }
    }

    /// The graphics card may still read one of its own buffers, so those are left alone.
    fn release_soon(&mut self, buffer: Id) {
        let is_in_memory = self.surfaces.buffers.get(&buffer).is_some_and(|it| it.pixels.is_some());
        let mut states = self.surfaces.all.values().flat_map(|it| [&it.current, &it.pending]);
        let is_in_use = states.any(|it| it.buffer_id() == Some(buffer));
        if is_in_memory && !is_in_use && self.drawing.busy.remove(&buffer) {
            self.drawing.replaced.push((buffer, Instant::now() + RELEASE_WAIT));
        }
    }

    /// Begins or ends the time in which the relay answers frames.
    pub fn set_drawing(&mut self, is_on: bool) {
        self.repeat_suspensions(!is_on);
        self.answer_frames();
        if is_on {
            Vec::from_iter(self.drawing.busy.iter().copied())
                .into_iter()
                .for_each(|it| self.release_soon(it));
        }
    }

    pub(super) fn answer_frames(&mut self) {
        self.drawing.next_frame = None;
        for callback in Vec::from_iter(self.drawing.callbacks.extract_if(.., |it| it.is_committed))
        {
            self.emit(callback.id, "done", vec![timestamp()]);
            self.delete(callback.id);
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.drawing.replaced.iter().map(|it| it.1).chain(self.drawing.next_frame).min()
    }

    pub(super) fn draw_if_due(&mut self, now: Instant) {
        for (buffer, _) in Vec::from_iter(self.drawing.replaced.extract_if(.., |it| it.1 <= now)) {
            self.drawing.released_early.insert(buffer);
            self.emit(buffer, "release", Vec::new());
        }
        if self.drawing.next_frame.is_some_and(|due| due <= now) {
            self.answer_frames();
        }
    }
}

impl Drawing {
    /// Records that the compositor has been given the buffer.
    pub(super) fn hand_over(&mut self, buffer: Id) {
        self.busy.insert(buffer);
    }

    /// Says whether the app was waiting for the buffer's release.
    fn forget(&mut self, buffer: Id) -> bool {
        let was_replaced = self.replaced.iter().any(|it| it.0 == buffer);
        self.replaced.retain(|it| it.0 != buffer);
        self.busy.remove(&buffer) || was_replaced
    }
}
