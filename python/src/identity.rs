//! An [`Identity`] and a [`PlacedObject`] as the plain Python classes of `hashlife/_identity.py`.

use hashlife_engine::{Behaviour, CensusEntry, Identity, PlacedObject, Sink, Source};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::numbers::{bounds, int};
use crate::pattern::Pattern;
use crate::session::Session;

/// The memory of an object, in the engine's list and then in Python's.
pub const OBJECT_BYTES: u64 = 1024 + Pattern::LISTED_BYTES;

/// `is_period_given` says that the identity is the answer to a test of one period.
pub fn to_python(py: Python, identity: Identity, is_period_given: bool) -> PyResult<Bound<PyAny>> {
    let fields = PyDict::new(py);
    if is_period_given {
        fields.set_item("period_holds", identity.behaviour != Behaviour::Unknown)?;
    }
    fields.set_item("kind", identity.behaviour.name())?;
    fields.set_item("summary", identity.to_string())?;
    fields.set_item("since", identity.since().cloned().map(int))?;
    fields.set_item("already", identity.already)?;
    fields.set_item("unsplit", identity.unsplit)?;
    fields.set_item("speed", identity.speed())?;
    fields.set_item("name", identity.name())?;
    fields.set_item("estimate", identity.is_estimate())?;
    if let Behaviour::Growing(growth) = identity.behaviour {
        fields.set_item("growth", growth.name())?;
    }
    fields.set_item("generation", int(identity.generation))?;
    fields.set_item("population", int(identity.population))?;
    fields.set_item("period", identity.period.map(int))?;
    if let Some(by) = identity.displacement {
        fields.set_item("dx", int(by.x))?;
        fields.set_item("dy", int(by.y))?;
    }
    fields.set_item("apgcode", identity.apgcode)?;
    fields.set_item("census", counts(py, &identity.census)?)?;
    let objects = (identity.sources.iter()).flat_map(|source| &source.output);
    let names = (identity.census.iter().chain(objects))
        .filter_map(|entry| Some((&entry.apgcode, entry.name?)));
    fields.set_item("names", names.into_py_dict(py)?)?;
    let sources: PyResult<Vec<_>> = identity.sources.iter().map(|s| source(py, s)).collect();
    fields.set_item("sources", PyTuple::new(py, sources?)?)?;
    let sinks: PyResult<Vec<_>> = identity.sinks.iter().map(|s| sink(py, s)).collect();
    fields.set_item("sinks", PyTuple::new(py, sinks?)?)?;
    if let Some(vitals) = identity.vitals {
        fields.set_item("heat", vitals.heat)?;
        fields.set_item("volatility", vitals.volatility)?;
        fields.set_item("mod", vitals.modulus)?;
        fields.set_item("min_population", int(vitals.min_population))?;
        fields.set_item("max_population", int(vitals.max_population))?;
        fields.set_item("envelope", bounds(vitals.envelope))?;
        if let Some((least, greatest)) = vitals.rules {
            fields.set_item("min_rule", least.to_string())?;
            fields.set_item("max_rule", greatest.to_string())?;
        }
    }
    class(py, "Identity")?.call((), Some(&fields))
}

pub fn object<'py>(
    py: Python<'py>,
    session: &Session,
    object: PlacedObject,
) -> PyResult<Bound<'py, PyAny>> {
    let fields = PyDict::new(py);
    fields.set_item("summary", object.to_string())?;
    fields.set_item("bounds", object.cells.bounds().cloned().map(bounds))?;
    fields.set_item("pattern", Pattern::new(session, object.cells))?;
    fields.set_item("apgcode", object.apgcode)?;
    fields.set_item("name", object.name)?;
    fields.set_item("period", object.period)?;
    fields.set_item("dx", int(object.displacement.x))?;
    fields.set_item("dy", int(object.displacement.y))?;
    fields.set_item("phase", object.phase)?;
    if let Some(lane) = object.lane {
        let (lowest, highest) = lane.span.into_inner();
        fields.set_item("lane", int(lane.number))?;
        fields.set_item("lane_span", (int(lowest), int(highest)))?;
        fields.set_item("timing", int(lane.timing))?;
    }
    class(py, "Object")?.call((), Some(&fields))
}

fn source<'py>(py: Python<'py>, source: &Source) -> PyResult<Bound<'py, PyAny>> {
    class(py, "Source")?.call1((
        source.mechanism.name(),
        int(source.period.clone()),
        int(source.displacement.x.clone()),
        int(source.displacement.y.clone()),
        source.speed(),
        counts(py, &source.output)?,
    ))
}

fn sink<'py>(py: Python<'py>, sink: &Sink) -> PyResult<Bound<'py, PyAny>> {
    class(py, "Sink")?.call1((
        int(sink.period.clone()),
        int(sink.displacement.x.clone()),
        int(sink.displacement.y.clone()),
        sink.speed(),
        counts(py, &sink.input)?,
    ))
}

fn counts<'py>(py: Python<'py>, entries: &[CensusEntry]) -> PyResult<Bound<'py, PyDict>> {
    let counts = entries.iter().map(|entry| (&entry.apgcode, entry.count));
    counts.into_py_dict(py)
}

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("hashlife._identity")?.getattr(name)
}
