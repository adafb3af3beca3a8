//! A thread that types and moves the pointer as the person, while an agent works.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use crate::{Desk, Key, Session};

/// The gap for 25 keys a second, which is faster than anyone types for long.
const KEY_GAP: Duration = Duration::from_millis(40);

/// When a [`Typist`] types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rhythm {
    Steady,
    /// Eight times as fast as `Steady`, to meet a gap of a few milliseconds.
    Racing,
    /// 3 s of typing, then a pause of 2 s, over and over.
    Bursts,
    /// Half a second of typing, and no more.
    Once,
}

impl Rhythm {
    fn is_typing(self, since_start: Duration) -> bool {
        match self {
            Self::Steady | Self::Racing => true,
            Self::Bursts => since_start.as_millis() % 5000 < 3000,
            Self::Once => since_start.as_millis() < 500,
        }
    }
}

/// Types `k` and `y` in an order that shows any key that is lost or out of place.
pub struct Typist {
    typed: Arc<Mutex<String>>,
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Typist {
    /// Starts to type. The first key is out when this returns. With `moves_pointer` the pointer
    /// leaves its resting place and comes back with each key.
    pub fn start(desk: &Desk, rhythm: Rhythm, moves_pointer: bool) -> Self {
        Self::on(desk.session.clone(), rhythm, moves_pointer)
    }

    pub(crate) fn on(session: Arc<dyn Session>, rhythm: Rhythm, moves_pointer: bool) -> Self {
        let (typed, (stop, stopped)) = (Arc::<Mutex<String>>::default(), mpsc::channel());
        let (record, started, mut count) = (Arc::clone(&typed), Instant::now(), 0u32);
        let mut strike = move || {
            let mut record = record.lock();
            count += 1;
            let (key, letter) =
                if count.count_ones() % 2 == 0 { (Key::K, 'k') } else { (Key::Y, 'y') };
            session.strike(key);
            record.push(letter);
            if moves_pointer {
                let (x, y) = session.resting_place();
                session.move_pointer(x - 5, y + 3);
                session.move_pointer(x, y);
            }
        };
        strike();
        let hands = std::thread::spawn(move || {
            let gap = if matches!(rhythm, Rhythm::Racing) { KEY_GAP / 8 } else { KEY_GAP };
            while stopped.recv_timeout(gap) == Err(RecvTimeoutError::Timeout) {
                if rhythm.is_typing(started.elapsed()) {
                    strike();
                }
            }
        });
        Self { typed, running: Some((stop, hands)) }
    }

    /// What has been typed so far. The typist holds still for as long as the guard is kept.
    pub fn typed(&self) -> MutexGuard<'_, String> {
        self.typed.lock()
    }

    /// Stops the typist, and returns all that was typed.
    pub fn finish(self) -> String {
        let typed = Arc::clone(&self.typed);
        drop(self);
        std::mem::take(&mut typed.lock())
    }
}

impl Drop for Typist {
    fn drop(&mut self) {
        if let Some((stop, hands)) = self.running.take() {
            drop(stop);
            assert!(hands.join().is_ok() || std::thread::panicking(), "the person could not type");
        }
    }
}
