//! Lists that come from Python or go to it, within the memory limit while they are made.

use hashlife_engine::Reservation;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::Result;
use crate::session::Session;

/// The memory of a small item in a `Vec` and in a Python list, both with room to grow.
pub const ITEM_BYTES: u64 = 128;
/// Items are counted about so many bytes at a time, since the GIL must be released for it.
const STEP_BYTES: u64 = 1 << 20;

/// The items of an iterable, and their memory. `extra_bytes` is what one takes on the heap.
pub fn read<T: for<'py> FromPyObjectOwned<'py>>(
    session: &Session,
    items: &Bound<PyAny>,
    extra_bytes: impl Fn(&T) -> usize,
) -> Result<(Vec<T>, Reservation)> {
    let py = items.py();
    if items.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("give a list, not one string").into());
    }
    let mut memory = session.config.reserve(0)?;
    let mut uncounted = 0;
    let mut list = Vec::new();
    for item in items.try_iter()? {
        let item: T = item?.extract().map_err(Into::<PyErr>::into)?;
        uncounted += ITEM_BYTES + extra_bytes(&item) as u64;
        if uncounted > STEP_BYTES {
            py.check_signals()?;
            session.quick(py, |_| Ok(memory.grow(uncounted)?))?;
            uncounted = 0;
        }
        list.push(item);
    }
    Ok((list, memory))
}

/// A list for Python, which Ctrl-C can interrupt. `_memory` has been set aside for it.
pub fn write<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = Result<T>>,
    _memory: Reservation,
) -> Result<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for item in items {
        py.check_signals()?;
        list.append(item?)?;
    }
    Ok(list)
}
