//! Python's integers, of any size, both ways. PyO3's own conversion is for an older `num-bigint`.

use hashlife_engine::{BigInt, BigUint, Point, Rect};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

use crate::error::{Failure, Result};

/// Any integer, NumPy's too.
#[derive(Clone, Default)]
pub struct Int(pub BigInt);

/// A rectangle as Python has it: x, y, width and height.
pub type Bounds = (Int, Int, Int, Int);

impl Int {
    /// The argument `name`, which cannot be negative.
    pub fn count(self, name: &str) -> Result<BigUint> {
        BigUint::try_from(self.0).map_err(|_| Failure::value(format!("{name} cannot be negative")))
    }

    /// The argument `name`, which is at least 1.
    pub fn positive(self, name: &str) -> Result<BigUint> {
        let count = BigUint::try_from(self.0)
            .ok()
            .filter(|count| *count != BigUint::ZERO);
        count.ok_or_else(|| Failure::value(format!("{name} must be at least 1")))
    }

    /// The argument `name`, which must fit a machine's integer.
    pub fn small<T: TryFrom<BigInt>>(self, name: &str) -> Result<T> {
        T::try_from(self.0).map_err(|_| Failure::value(format!("{name} is out of range")))
    }
}

pub fn int(number: impl Into<BigInt>) -> Int {
    Int(number.into())
}

pub fn point((x, y): (Int, Int)) -> Point {
    Point::new(x.0, y.0)
}

pub fn rect((x, y, width, height): Bounds) -> Result<Rect> {
    let (width, height) = (width.count("a width")?, height.count("a height")?);
    Ok(Rect::new(x.0, y.0, width, height))
}

pub fn bounds(rect: Rect) -> Bounds {
    (int(rect.x), int(rect.y), int(rect.width), int(rect.height))
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Int> {
        if let Ok(small) = object.extract::<i64>() {
            return Ok(int(small));
        }
        let py = object.py();
        let number = py.import("operator")?.call_method1("index", (object,))?;
        let bits: usize = number.call_method0(intern!(py, "bit_length"))?.extract()?;
        let signed = [("signed", true)].into_py_dict(py)?;
        let bytes = number.call_method("to_bytes", (bits / 8 + 1, "little"), Some(&signed))?;
        Ok(Int(BigInt::from_signed_bytes_le(bytes.extract()?)))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = i64::try_from(&self.0) {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        let signed = [("signed", true)].into_py_dict(py)?;
        (py.get_type::<PyInt>()).call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}
