//! Whether a window still looks the same, leaving aside carets, focus rings and hover tints.

use platform::{Picture, Point, Rect};

use super::{extent, map_rect, rows};

/// How far to each side of a point, and above and below it, the window must be unchanged.
const REACH: (i32, i32) = (32, 20);
/// A tint moves no colour channel by more than this.
const TINT: u8 = 48;
/// Fewer changed pixels than the smallest letter has.
const SPECK: usize = 8;
const LINE_WIDTH: i32 = 3;

/// Compares the surroundings of `point` in two pictures of a window at `bounds`.
pub fn differs_around(seen: &Picture, now: &Picture, bounds: Rect, point: Point) -> bool {
    let around = Rect::new(point.x - REACH.0, point.y - REACH.1, 2 * REACH.0, 2 * REACH.1);
    let part = map_rect(around, bounds, extent(seen)).intersection(extent(seen));
    part.is_none_or(|part| differs_within(seen, now, part))
}

pub fn differs(seen: &Picture, now: &Picture) -> bool {
    differs_within(seen, now, extent(seen))
}

/// The parts of a window in which a change does not count, in points from its corner.
#[derive(Default)]
pub struct Mask {
    pub ignored: Vec<Rect>,
    /// These count even inside an ignored part.
    pub kept: Vec<Rect>,
}

/// Compares two pictures of a window of that size, but for the masked parts.
pub fn differs_outside(seen: &Picture, now: &Picture, size: (i32, i32), mask: &Mask) -> bool {
    let (whole, window) = (extent(seen), Rect::new(0, 0, size.0, size.1));
    if seen == now || whole != extent(now) {
        return seen != now;
    }
    let all = Changes::between(seen, now, whole);
    let mut changed = all.changed.clone();
    let spans = |parts: &[Rect]| {
        let parts = parts.iter().filter_map(|it| map_rect(*it, window, whole).intersection(whole));
        let of_part = |part: Rect| {
            let start = move |y: i32| (y * whole.width + part.x) as usize;
            (part.y..part.bottom()).map(move |y| start(y)..start(y) + part.width as usize)
        };
        parts.flat_map(of_part).collect::<Vec<_>>()
    };
    for span in spans(&mask.ignored) {
        changed[span].fill(false);
    }
    for span in spans(&mask.kept) {
        changed[span.clone()].copy_from_slice(&all.changed[span]);
    }
    Changes { changed, ..all }.are_notable()
}

fn differs_within(seen: &Picture, now: &Picture, part: Rect) -> bool {
    extent(seen) != extent(now) || Changes::between(seen, now, part).are_notable()
}

/// Which pixels of a part changed by more than a tint.
struct Changes {
    changed: Vec<bool>,
    area: Rect,
    /// None before this index is set.
    next: usize,
}

impl Changes {
    fn between(seen: &Picture, now: &Picture, part: Rect) -> Self {
        let mut changed = vec![false; part.area() as usize];
        let pairs = rows(seen, part).zip(rows(now, part));
        for (marks, (seen, now)) in changed.chunks_mut(part.width.max(1) as usize).zip(pairs) {
            if seen == now {
                continue;
            }
            for (mark, (seen, now)) in marks.iter_mut().zip(seen.chunks(4).zip(now.chunks(4))) {
                *mark = (0..3).any(|channel| seen[channel].abs_diff(now[channel]) > TINT);
            }
        }
        Self { changed, area: Rect::new(0, 0, part.width, part.height), next: 0 }
    }

    fn are_notable(mut self) -> bool {
        let mut counted = 0;
        while let Some(patch) = self.take_patch() {
            counted += if is_decoration(&patch) { 0 } else { patch.len() };
            if counted > SPECK {
                return true;
            }
        }
        false
    }

    /// Removes and returns one set of changed pixels that touch each other.
    fn take_patch(&mut self) -> Option<Vec<Point>> {
        self.next += self.changed[self.next..].iter().position(|changed| *changed)?;
        self.changed[self.next] = false;
        let (first, width) = (self.next as i32, self.area.width);
        let mut patch = vec![Point { x: first % width, y: first / width }];
        let mut visited = 0;
        while let Some(&Point { x, y }) = patch.get(visited) {
            visited += 1;
            for near in
                (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| Point { x: x + dx, y: y + dy }))
            {
                if self.area.contains(near)
                    && std::mem::take(&mut self.changed[(near.y * width + near.x) as usize])
                {
                    patch.push(near);
                }
            }
        }
        Some(patch)
    }
}

/// Whether it has the shape of a caret, an underline, or part of a ring around a control.
fn is_decoration(patch: &[Point]) -> bool {
    let span = |along: fn(&Point) -> i32| {
        let values = || patch.iter().map(along);
        (values().min().unwrap_or(0), values().max().unwrap_or(0))
    };
    let ((left, right), (top, bottom)) = (span(|point| point.x), span(|point| point.y));
    let (width, height) = (right - left + 1, bottom - top + 1);
    let is_caret = width <= LINE_WIDTH && height >= 6;

    // One more than a line's width, for rounded corners.
    let at_edge = |point: &Point| {
        let inset = (point.x - left).min(right - point.x).min(point.y - top).min(bottom - point.y);
        inset <= LINE_WIDTH + 1
    };
    // A word is as long as a ring's side, and so low that all of it is near an edge.
    let is_sparse = patch.len() as i32 <= 2 * (width + height);
    let is_no_word = height <= LINE_WIDTH || width.min(height) >= 16 || is_sparse;
    is_caret || (width.max(height) >= 20 && is_no_word && patch.iter().all(at_edge))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect::new(1000, 500, 200, 100);
    const MIDDLE: Point = Point { x: 1100, y: 550 };

    fn painted(marks: &[(Rect, u8)]) -> Picture {
        let shade = |index: i32| {
            let point = Point { x: index % 200, y: index / 200 };
            marks.iter().rev().find(|(area, _)| area.contains(point)).map_or(230, |mark| mark.1)
        };
        let bgrx = (0..200 * 100).flat_map(|index| [shade(index); 4]).collect();
        Picture { width: 200, height: 100, bgrx }
    }

    fn counts(marks: &[(Rect, u8)]) -> bool {
        differs_around(&painted(&[]), &painted(marks), WINDOW, MIDDLE)
    }

    #[test]
    fn carets_rings_underlines_tints_and_distant_changes_do_not_count() {
        assert!(!counts(&[(Rect::new(90, 42, 1, 16), 0), (Rect::new(104, 42, 2, 16), 0)]));
        assert!(!counts(&[(Rect::new(80, 36, 100, 30), 0), (Rect::new(82, 38, 96, 26), 230)]));
        assert!(!counts(&[(Rect::new(80, 58, 40, 1), 0)]));
        assert!(!counts(&[(Rect::new(0, 0, 200, 100), 200)]));
        assert!(!counts(&[(Rect::new(0, 0, 60, 100), 0)]));
    }

    #[test]
    fn a_letter_a_word_a_box_and_a_repaint_count() {
        assert!(counts(&[(Rect::new(96, 45, 7, 10), 0), (Rect::new(97, 46, 5, 8), 230)]));
        assert!(counts(&[(Rect::new(80, 45, 40, 9), 0)]));
        assert!(counts(&[(Rect::new(90, 40, 20, 20), 0)]));
        assert!(counts(&[(Rect::new(0, 0, 200, 100), 100)]));
    }

    #[test]
    fn a_mask_hides_a_change_unless_that_part_is_kept() {
        let marked = painted(&[(Rect::new(90, 40, 20, 20), 0)]);
        // The picture has two pixels along each point.
        let counts = |ignored: &[Rect], kept: &[Rect]| {
            let mask = Mask { ignored: ignored.to_vec(), kept: kept.to_vec() };
            differs_outside(&painted(&[]), &marked, (100, 50), &mask)
        };
        let (mark, all) = (Rect::new(45, 20, 10, 10), Rect::new(-9, -9, i32::MAX, i32::MAX));
        assert!(!counts(&[mark], &[]) && !counts(&[all], &[Rect::new(0, 0, 9, 9)]));
        assert!(counts(&[Rect::new(0, 0, 40, 50)], &[]) && counts(&[all], &[mark]));
    }

    #[test]
    fn a_corner_is_compared_as_far_as_the_window_goes() {
        let corner = Point { x: 1199, y: 599 };
        let marked = painted(&[(Rect::new(190, 90, 10, 10), 0)]);
        assert!(!differs_around(&marked, &marked, WINDOW, corner));
        assert!(differs_around(&painted(&[]), &marked, WINDOW, corner));
    }
}
