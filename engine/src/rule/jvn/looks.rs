//! The colours, names and icons of the states.

use super::{CONFLUENT, CROSSING, GROUND, ORDINARY, SENSITIZED, heading};
use crate::rule::appearance::Appearance;
use crate::rule::icons::{self, Shape};

const COLORS: [u32; 31] = [
    0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff,
    0x6a6aff, 0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838,
    0xff4949, 0xff5959, 0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80,
    0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];

pub(super) fn describe(appearance: &mut Appearance, states: u8) {
    appearance.set_live_colors(&COLORS[..usize::from(states) - 1]);
    appearance.names = (0..states).map(|state| Some(state_name(state))).collect();
    let shapes = Vec::from_iter((1..states).map(|state| move |x, y| covers(state, x, y)));
    appearance.icons = icons::draw(&Vec::from_iter(shapes.iter().map(|shape| shape as Shape)));
}

fn state_name(state: u8) -> String {
    let pick = |names: &[&'static str], index: u8| names[usize::from(index)];
    match state {
        GROUND => "ground".into(),
        SENSITIZED..ORDINARY => {
            let bits = ["", "0", "1", "00", "01", "10", "11", "000"];
            format!("sensitized S{}", pick(&bits, state - SENSITIZED))
        }
        ORDINARY..CONFLUENT => {
            let kinds = ["ordinary", "excited ordinary", "special", "excited special"];
            let direction = pick(&["east", "north", "west", "south"], heading(state));
            format!("{} {direction}", pick(&kinds, (state - ORDINARY) / 4))
        }
        CONFLUENT..CROSSING => {
            format!(
                "confluent C{}",
                pick(&["00", "01", "10", "11"], state - CONFLUENT)
            )
        }
        CROSSING.. => {
            let axes = ["across", "upright", "both ways"];
            format!("crossing, {}", pick(&axes, state - CROSSING))
        }
    }
}

/// A state's icon: a disc, an arrow or a diamond.
fn covers(state: u8, x: f32, y: f32) -> bool {
    match state {
        ..ORDINARY => x * x + y * y < 0.6,
        ORDINARY..CONFLUENT => {
            let (along, aside) = [(x, y), (-y, x), (-x, y), (y, x)][usize::from(heading(state))];
            aside.abs() < if along < 0.0 { 0.25 } else { 0.95 - along }
        }
        CONFLUENT.. => x.abs() + y.abs() < 1.0,
    }
}
