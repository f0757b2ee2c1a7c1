//! Patterns that are made of unit cells, run a tile and a period at a time.
//!
//! Hashlife must allow for effects at the speed of light, a cell a generation. In one period of the OTCA
//! metapixel that is 17 metapixels, although their signals reach only the next one. And its jumps of
//! 2^k generations land on 69 different phases of that period. This back end runs Hashlife on the
//! automaton that the unit cells follow instead, which it learns as it goes.
//!
//! The [`lattice`] cuts the plane into *tiles*, one for each unit cell, and a step of the automaton is
//! their [`period`]. A *frame* is a tile's cells at one moment. The automaton's states are
//! *trajectories*: a tile's frames over one period, one each time that light has crossed half a tile.
//!
//! - A tile's next trajectory is *guessed*, by running its 3x3 of tiles in open space, or by [`analogy`].
//! - Each 2x2 of trajectories that occurs is *proved*, once. Its four frames decide the tile-sized
//!   square at their centre until the next frame, and that must be the centre of the next four.
//!
//! Those centres cover the plane, and each trajectory starts where the last one ended. So if all
//! proofs hold, the frames are the true cells, however they were guessed. If one fails, the state
//! goes back to the last generation that was proved. It makes a few more [`attempts`], and then gives up.

mod analogy;
mod attempts;
mod automaton;
mod lattice;
mod period;
mod run;
mod state;
mod trajectory;

pub(crate) use state::Metacells;
