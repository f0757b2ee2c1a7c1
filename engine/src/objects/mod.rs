//! Objects: the still lifes, oscillators and spaceships that a pattern consists of.
//!
//! Analysis, the soup search and the back ends all ask the same three questions. The search and
//! the islands back end step their parts in faster forms of their own, and ask here about the results.
//!
//! | Question | Answer |
//! |---|---|
//! | Do these cells repeat when they run alone? | An [`Orbit`](orbit::Orbit) has their period, their velocity, and the [`Envelope`] of all their phases. An [`Object`] is an orbit at a place and a time |
//! | Do two objects ever meet? | [`Envelope::meeting`] says when they come within reach, and [`last_interaction`] whether anything then happens |
//! | How does a pattern come apart? | [`separate`] finds parts that stay out of each other's reach. [`each_alone`] finds parts that may yet collide. [`split`] divides one of those into the smallest parts that evolve alone |
//!
//! Cells are run as lists, by a [`Lab`]. A [`Catalogue`] remembers each shape's orbit, the
//! apgcodes of its parts, and the [`Landmarks`] from which its phase and lane are counted.
//!
//! Terms used throughout:
//!
//! - Two cells are within [`reach`] if they are near enough to share a neighbour.
//! - A *time* is a count of generations. It may start anywhere, but must be odd in odd generations,
//!   since some rules, such as those with B0, treat those differently.
//! - A *shape* is a list of cells that [`anchor`] has moved to the origin, so that copies are equal.
//! - *Work* is counted in cells stepped by one generation, so that no limit depends on the machine.

mod alone;
mod catalogue;
mod cells;
mod cycle;
mod envelope;
mod footprints;
mod groups;
mod interaction;
mod lab;
mod landmarks;
pub(crate) mod layers;
mod list_rule;
mod naming;
mod orbit;
mod separate;
mod split;
mod standing;
#[cfg(test)]
mod tests;
pub(crate) mod wechsler;

pub(crate) use alone::each_alone;
pub(crate) use catalogue::{Catalogue, Object};
pub(crate) use cells::{
    Area, Cell, RANGE_1_REACH, Vector, aligned, anchor, displacement, moved, reach, sort, united,
};
pub(crate) use cycle::{Anchors, Cycle, prime_factors};
pub(crate) use envelope::Envelope;
pub(crate) use groups::groups;
pub(crate) use interaction::last_interaction;
pub(crate) use lab::Lab;
pub(crate) use landmarks::{Landmarks, lane_of};
pub(crate) use list_rule::ListRule;
pub(crate) use naming::is_oversized;
pub(crate) use orbit::Limits;
pub(crate) use separate::{Effort, Separation, separate};
