//! What goes between a pattern's brackets, and the names of its transforms.

use hashlife_engine::{BigInt, BigUint, Point, Rect, Transform};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

use crate::error::{Failure, Result};
use crate::numbers::{Int, point};

pub enum Key {
    /// `pattern[100]`
    Generations(Int),
    /// `pattern[3, 4]`
    Cell(Point),
    /// `pattern[0:100, :50]`
    Window(Window),
}

/// The start and the stop along x and along y. A negative one is a place like any other.
pub struct Window([[Option<BigInt>; 2]; 2]);

impl Window {
    /// Its part of a rectangle.
    pub fn within(&self, rect: &Rect) -> Rect {
        let axis = |[start, stop]: &[Option<BigInt>; 2], first: &BigInt, length: &BigUint| {
            let end = first + BigInt::from(length.clone());
            let start = start.as_ref().map_or(first, |start| start.max(first));
            let stop = stop.as_ref().map_or(&end, |stop| stop.min(&end));
            (
                start.clone(),
                BigUint::try_from(stop - start).unwrap_or_default(),
            )
        };
        let (x, width) = axis(&self.0[0], &rect.x, &rect.width);
        let (y, height) = axis(&self.0[1], &rect.y, &rect.height);
        Rect::new(x, y, width, height)
    }
}

pub fn key(key: &Bound<PyAny>) -> Result<Key> {
    if !key.is_instance_of::<PyTuple>() && !key.is_instance_of::<PySlice>() {
        return Ok(Key::Generations(key.extract()?));
    }
    let Ok((x, y)) = key.extract::<(Bound<PyAny>, Bound<PyAny>)>() else {
        return Err(PyTypeError::new_err("give x and y, as in pattern[0:100, -50:50]").into());
    };
    Ok(
        match x.is_instance_of::<PySlice>() || y.is_instance_of::<PySlice>() {
            true => Key::Window(Window([span(&x)?, span(&y)?])),
            false => Key::Cell(point(key.extract()?)),
        },
    )
}

fn span(axis: &Bound<PyAny>) -> Result<[Option<BigInt>; 2]> {
    if !axis.is_instance_of::<PySlice>() {
        let Int(line) = axis.extract()?;
        return Ok([Some(line.clone()), Some(line + 1)]);
    }
    let part = |name| PyResult::Ok(axis.getattr(name)?.extract::<Option<Int>>()?.map(|n| n.0));
    if part("step")?.is_some_and(|step| step != 1.into()) {
        return Err(Failure::value("a slice of a pattern cannot have a step"));
    }
    Ok([part("start")?, part("stop")?])
}

/// The transform that lifelib calls `name`, unless that is the identity.
pub fn transform(name: &str) -> Result<Option<Transform>> {
    Ok(Some(match name {
        "identity" => return Ok(None),
        "rot90" | "rccw" => Transform::RotateCcw,
        "rot180" | "flip" => Transform::Rotate180,
        "rot270" | "rcw" => Transform::RotateCw,
        "flip_x" => Transform::FlipX,
        "flip_y" => Transform::FlipY,
        "swap_xy" | "transpose" => Transform::Transpose,
        "swap_xy_flip" => Transform::AntiTranspose,
        _ => {
            return Err(Failure::value(format!(
                "no transform {name:?}; use identity, rot90, rot180, rot270, flip_x, flip_y, \
                 swap_xy or swap_xy_flip"
            )));
        }
    }))
}
