//! Cells to and from NumPy arrays and Python's iterables. NumPy is imported only when it is used.

use hashlife_engine::{Point, Rect, Rule, Snapshot};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PySlice};

use crate::canvas::{self, BATCH_CELLS, Canvas};
use crate::error::{Failure, Result};
use crate::numbers::{Int, int};
use crate::session::Session;

/// The cells of an array that are drawn between looks at Ctrl-C.
const BAND_CELLS: usize = 1 << 24;
/// A batch ends early once its huge coordinates, those of 62 bits or more, take so many bytes.
const FAR_BYTES: u64 = 1 << 20;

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
        let rows = (BAND_CELLS / width.max(1)).max(1);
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

/// Reads an array a piece at a time, so that it is never copied whole.
pub fn from_numpy(session: &Session, array: &Bound<PyAny>, rule: Rule) -> Result<Snapshot> {
    let py = array.py();
    let array = py.import("numpy")?.call_method1("asarray", (array,))?;
    let Ok((height, width)) = array.getattr("shape")?.extract::<(usize, usize)>() else {
        return Err(Failure::value("the array must have two dimensions"));
    };
    let kind: char = array.getattr("dtype")?.getattr("kind")?.extract()?;
    if !"biuf".contains(kind) {
        return Err(not_states());
    }
    let corner = canvas::corner(&rule, &width.into(), &height.into());
    let mut canvas = Canvas::new(py, session, rule)?;
    if width == 0 || height == 0 {
        return canvas.finish();
    }
    // Square pieces cut through the fewest leaves.
    let columns = width.min(BATCH_CELLS.isqrt().max(BATCH_CELLS / height));
    let rows = BATCH_CELLS / columns;
    let span = |start: usize, length: usize| {
        PySlice::new(py, start as isize, (start + length) as isize, 1)
    };
    for top in (0..height).step_by(rows) {
        for left in (0..width).step_by(columns) {
            let states = states(&array.get_item((span(top, rows), span(left, columns)))?)?;
            let origin = Point::new(&corner.x + left, &corner.y + top);
            canvas.draw(|drawn| {
                let lines = (0..).zip(states.chunks(columns.min(width - left)));
                let cells = lines
                    .flat_map(|(y, line)| (0..).zip(line).map(move |(x, &state)| (x, y, state)));
                Ok(drawn.with_cells(&origin, cells.filter(|cell| cell.2 != 0))?)
            })?;
        }
    }
    canvas.finish()
}

/// The values of an array of numbers that is not empty, in row order.
fn states(array: &Bound<PyAny>) -> Result<Vec<u8>> {
    // The range is checked here, since 255 is no value of every type. A NaN is outside it.
    for extreme in ["min", "max"] {
        if !(0.0..=255.0).contains(&array.call_method0(extreme)?.extract::<f64>()?) {
            return Err(not_states());
        }
    }
    let states = array.call_method1("astype", ("uint8",))?;
    let is_same = states.call_method1("__eq__", (array,))?;
    if !is_same.call_method0("all")?.is_truthy()? {
        return Err(not_states());
    }
    Ok(states.call_method0("tobytes")?.extract()?)
}

fn not_states() -> Failure {
    Failure::value("the array must hold whole numbers from 0 to 255")
}

/// Reads `(x, y)` and `(x, y, state)`. Those that need more than 62 bits are put in one by one.
pub fn from_iterable(session: &Session, items: &Bound<PyAny>, rule: Rule) -> Result<Snapshot> {
    let mut canvas = Canvas::new(items.py(), session, rule)?;
    let mut items = items.try_iter()?;
    let mut has_ended = false;
    while !has_ended {
        let mut near: Vec<Cell> = Vec::new();
        let mut far = Vec::new();
        let mut far_bytes = 0;
        while near.len() + far.len() < BATCH_CELLS && far_bytes < FAR_BYTES {
            let Some(item) = items.next() else {
                has_ended = true;
                break;
            };
            let (x, y, state) = cell(&item?)?;
            let bits = x.0.bits().max(y.0.bits());
            if bits < 62 {
                near.push((x.small("x")?, y.small("y")?, state));
            } else {
                far.push((Point::new(x.0, y.0), state));
                far_bytes += bits / 4;
            }
        }
        canvas.draw(|drawn| {
            let mut drawn = drawn.with_cells(&Point::default(), near.iter().copied())?;
            for (at, state) in &far {
                drawn = drawn.with_cells(at, [(0, 0, *state)])?;
            }
            Ok(drawn)
        })?;
    }
    canvas.finish()
}

/// Takes no more of an item than shows whether it is a cell.
fn cell(item: &Bound<PyAny>) -> Result<(Int, Int, u8)> {
    let mut numbers = item
        .try_iter()?
        .map(|number| number?.extract::<Int>())
        .fuse();
    let mut next = || numbers.next().transpose();
    let (Some(x), Some(y), state, None) = (next()?, next()?, next()?, next()?) else {
        return Err(Failure::value("a cell is (x, y) or (x, y, state)"));
    };
    Ok((x, y, state.map_or(Ok(1), |state| state.small("a state"))?))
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
