//! The lane of a pattern that is about to be pasted, if it is a spaceship.

use hashlife_engine::internal::current_control;
use hashlife_engine::{Behaviour, BigInt, Error, IdentifyOptions, Snapshot};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::protocol::Lane;

/// The most live cells, and the most width plus height, of a ship that is recognised. This and the
/// period are kept small, since the paste does not show until the search has ended.
const MAX_CELLS: u32 = 2000;
const MAX_PERIOD: u32 = 256;

pub(super) fn lane(cells: &Snapshot) -> Result<Option<Lane>, Error> {
    let is_empty_or_large =
        (cells.bounds()).is_none_or(|it| &it.width + &it.height > MAX_CELLS.into());
    if is_empty_or_large || *cells.try_population()? > MAX_CELLS.into() {
        return Ok(None);
    }
    let mut options = IdentifyOptions::default();
    options.config = cells.config().clone();
    options.max_generations = MAX_PERIOD.into();
    options.details = false;
    options.objects = true;
    let identity = cells.identify(&options, &current_control())?;
    let (Behaviour::Spaceship, Some(by), Some(speed)) =
        (identity.behaviour, &identity.displacement, identity.speed())
    else {
        return Ok(None);
    };
    let lanes = (identity.objects.iter().flatten()).filter_map(|ship| ship.lane.as_ref());
    let lowest = lanes.clone().map(|lane| lane.span.start()).min();
    let Some((lowest, highest)) = lowest.zip(lanes.map(|lane| lane.span.end()).max()) else {
        return Ok(None);
    };
    let float = |number: &BigInt| number.to_f64().unwrap_or(0.0);
    let length = float(&by.x).hypot(float(&by.y));
    let direction = [&by.x, &by.y].map(|cells| float(cells) / length);
    let right = [-direction[1], direction[0]];
    // Lanes are this far apart, and count up towards the ship's left.
    let spacing = float(&by.x.gcd(&by.y)) / length;
    // From the middle of a cell to its farthest corner.
    let reach = (right[0].abs() + right[1].abs()) / 2.0;
    let sides = [
        -float(highest) * spacing - reach,
        -float(lowest) * spacing + reach,
    ];
    Ok(Some(Lane {
        direction,
        edges: sides.map(|side| right.map(|it| it * side)),
        speed,
    }))
}
