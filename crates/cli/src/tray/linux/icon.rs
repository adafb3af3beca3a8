//! The tray's icon: a pointer on a grey or green disc, or two bars on a red one.

use std::sync::OnceLock;

const SIDE: i32 = 48;
/// Each pixel is the mean of so many samples a side, which smooths the edges.
const SAMPLES: i32 = 3;

type Corner = (f32, f32);
/// The pointer on the icon. Shapes are convex, with their corners clockwise, on a square of side 1.
const POINTER: [&[Corner]; 2] = [
    &[(0.33, 0.17), (0.76, 0.57), (0.33, 0.72)],
    &[(0.46, 0.58), (0.56, 0.54), (0.67, 0.79), (0.57, 0.83)],
];
const BARS: [&[Corner]; 2] = [
    &[(0.31, 0.27), (0.45, 0.27), (0.45, 0.73), (0.31, 0.73)],
    &[(0.55, 0.27), (0.69, 0.27), (0.69, 0.73), (0.55, 0.73)],
];

/// The tray asks for it after every call of an agent, so each look is drawn once.
pub fn get(paused: bool, active: bool) -> ksni::Icon {
    static DRAWN: [[OnceLock<ksni::Icon>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
    DRAWN[usize::from(paused)][usize::from(active)].get_or_init(|| draw(paused, active)).clone()
}

fn draw(paused: bool, active: bool) -> ksni::Icon {
    let (disc, shapes): ([u8; 3], _) = match (paused, active) {
        (true, _) => ([0xd0, 0x30, 0x30], BARS),
        (false, true) => ([0x1a, 0x9a, 0x4a], POINTER),
        (false, false) => ([0x70, 0x74, 0x7c], POINTER),
    };
    let pixel = |index: i32| {
        let on_disc = share(index, |(x, y)| (x - 0.5).hypot(y - 0.5) < 0.48);
        let white = share(index, |point| shapes.iter().any(|shape| contains(shape, point)));
        let [red, green, blue] = disc.map(|it| it + (f32::from(255 - it) * white) as u8);
        [(on_disc * 255.0) as u8, red, green, blue]
    };
    ksni::Icon { width: SIDE, height: SIDE, data: (0..SIDE * SIDE).flat_map(pixel).collect() }
}

/// How much of a pixel is `inside`.
fn share(index: i32, inside: impl Fn(Corner) -> bool) -> f32 {
    let place =
        |pixel: i32, sample: i32| (pixel * SAMPLES + sample) as f32 / (SIDE * SAMPLES) as f32;
    let point = |n: i32| (place(index % SIDE, n % SAMPLES), place(index / SIDE, n / SAMPLES));
    let hits = (0..SAMPLES * SAMPLES).map(point).filter(|point| inside(*point)).count();
    hits as f32 / (SAMPLES * SAMPLES) as f32
}

fn contains(shape: &[Corner], (x, y): Corner) -> bool {
    let mut sides = shape.iter().zip(shape.iter().cycle().skip(1));
    sides.all(|(from, to)| (to.0 - from.0) * (y - from.1) >= (to.1 - from.1) * (x - from.0))
}
