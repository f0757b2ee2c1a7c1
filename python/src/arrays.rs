//! Cells to and from NumPy arrays and Python's iterables. NumPy is imported only when it is used.

use hashlife_engine::{Point, Rect, Rule, Snapshot};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{Failure, Result};
use crate::numbers::{Int, int};
use crate::session::Session;

/// The cells of an array that are listed at a time.
const BAND_CELLS: usize = 1 << 18;

type Cell = (i64, i64, u8);

pub fn to_numpy<'py>(
    py: Python<'py>,
    session: &Session,
    cells: &Snapshot,
    rect: Rect,
) -> Result<Bound<'py, PyAny>> {
    let numpy = py.import("numpy")?;
    let area = u64::try_from(&rect.width * &rect.height).unwrap_or(u64::MAX);
    let _memory = session.quick(py, |_| Ok(session.config.reserve(area)?))?;
    let width: usize = int(rect.width).small("the width")?;
    let height: usize = int(rect.height).small("the height")?;
    let bytes = PyByteArray::new_with(py, width * height, |pixels| {
        let rows = (BAND_CELLS * 64 / width.max(1)).max(1);
        Ok(session.quick(py, |control| {
            for (band, pixels) in pixels.chunks_mut(rows * width.max(1)).enumerate() {
                if control.is_cancelled() {
                    return Err(hashlife_engine::Error::Cancelled.into());
                }
                cells.raster_states(
                    &Point::new(rect.x.clone(), &rect.y + band * rows),
                    width,
                    pixels,
                );
            }
            Ok(())
        })?)
    })?;
    let flat = numpy.call_method1("frombuffer", (bytes, "uint8"))?;
    Ok(flat.call_method1("reshape", (height, width))?)
}

pub fn from_numpy(session: &Session, array: &Bound<PyAny>, rule: Rule) -> Result<Snapshot> {
    let py = array.py();
    let numpy = py.import("numpy")?;
    let array = numpy.call_method1("asarray", (array,))?;
    let Ok((_, width)) = array.getattr("shape")?.extract::<(usize, usize)>() else {
        return Err(Failure::value("the array must have two dimensions"));
    };
    let kind: char = array.getattr("dtype")?.getattr("kind")?.extract()?;
    let is_states = "biuf".contains(kind) && {
        let numbers = numpy.call_method1("nan_to_num", (&array,))?;
        let states = numbers
            .call_method1("clip", (0, 255))?
            .call_method1("astype", ("uint8",))?;
        numpy
            .call_method1("array_equal", (states, &array))?
            .is_truthy()?
    };
    if !is_states {
        return Err(Failure::value(
            "the array must hold whole numbers from 0 to 255",
        ));
    }
    let bytes = array
        .call_method1("astype", ("uint8",))?
        .call_method0("tobytes")?;
    let bytes: &[u8] = bytes.extract().map_err(PyErr::from)?;
    session.quick(py, |_| {
        let mut whole = Snapshot::from_cells(rule.clone(), &session.config, [])?;
        for (band, states) in bytes.chunks(BAND_CELLS).enumerate() {
            let live = (band * BAND_CELLS..)
                .zip(states)
                .filter(|cell| *cell.1 != 0);
            let cells = live.map(|(at, &state)| ((at % width) as i64, (at / width) as i64, state));
            whole = whole.union(&Snapshot::from_cells(rule.clone(), &session.config, cells)?)?;
        }
        Ok(whole)
    })
}

/// Reads `(x, y)` and `(x, y, state)`. Those that need more than 62 bits are put in one by one.
pub fn from_iterable(session: &Session, items: &Bound<PyAny>, rule: Rule) -> Result<Snapshot> {
    let (mut near, mut far): (Vec<Cell>, _) = (Vec::new(), Vec::new());
    for item in items.try_iter()? {
        let numbers: PyResult<Vec<Int>> = item?.try_iter()?.map(|n| n?.extract()).collect();
        let mut numbers = numbers?.into_iter();
        let (Some(x), Some(y), state, None) = (
            numbers.next(),
            numbers.next(),
            numbers.next(),
            numbers.next(),
        ) else {
            return Err(Failure::value("a cell is (x, y) or (x, y, state)"));
        };
        let state = state.map_or(Ok(1), |state| state.small("a state"))?;
        match x.0.bits().max(y.0.bits()) < 62 {
            true => near.push((x.small("x")?, y.small("y")?, state)),
            false => far.push((Point::new(x.0, y.0), state)),
        }
    }
    session.quick(items.py(), |_| {
        let cells = Snapshot::from_cells(rule.clone(), &session.config, near.iter().copied())?;
        let mut universe = hashlife_engine::Universe::from_snapshot(&cells, &session.config)?;
        for (at, state) in &far {
            universe.set_cell(at, *state)?;
        }
        Ok(universe.snapshot())
    })
}

/// The live cells of a pattern, one at a time.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Cells(Mutex<Box<dyn Iterator<Item = (Point, u8)> + Send>>);

impl Cells {
    pub fn of(cells: &Snapshot) -> Cells {
        Cells(Mutex::new(Box::new(cells.iter_cells())))
    }
}

#[pymethods]
impl Cells {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    /// It runs no Python code, so only this lets Ctrl-C stop a `list` of a giant's cells.
    fn __next__(&self, py: Python) -> PyResult<Option<(Int, Int, u8)>> {
        py.check_signals()?;
        let cell = self.0.lock().next();
        Ok(cell.map(|(at, state)| (Int(at.x), Int(at.y), state)))
    }
}
