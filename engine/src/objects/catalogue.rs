//! What each shape that has been met does by itself, and which objects it consists of.
//!
//! No answer depends on what was asked before, so a soup takes the same path on every thread.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::AHashMap;

use super::naming::Namer;
use super::orbit::Orbit;
use super::split::{Split, split};
use super::{Cell, Cycle, Envelope, Lab, Landmarks, Limits, Vector, anchor};
use crate::{Error, Reservation};

/// What an entry of a table takes, beside its lists and strings.
const ENTRY_BYTES: usize = 128;

/// Cells that repeat when they run alone, at a place and a time. It may be a pseudo-object or a
/// fleet: [`Catalogue::names_in`] gives its smallest parts.
#[derive(Clone)]
pub(crate) struct Object {
    kind: Rc<Kind>,
    /// Where and when the orbit's first phase is.
    at: Vector,
    time: i64,
}

/// What all objects of one shape share.
struct Kind {
    orbit: Orbit,
    /// The smallest parts, as indices in [`Catalogue::names`].
    names: OnceCell<Vec<usize>>,
    landmarks: OnceCell<Landmarks>,
}

impl Object {
    pub fn cycle(&self) -> Cycle {
        self.kind.orbit.cycle
    }

    pub fn moves(&self) -> bool {
        self.cycle().moves()
    }

    pub fn envelope(&self) -> Envelope {
        self.kind.orbit.envelope.placed(self.at, self.time)
    }

    /// Identifies its shape. The number may be reused once no object of that shape is left.
    pub(super) fn kind(&self) -> usize {
        Rc::as_ptr(&self.kind).addr()
    }

    /// Its cells, summed over a period.
    pub fn work(&self) -> u64 {
        self.kind.orbit.needs.work
    }

    /// Whether it would have been found within these limits.
    pub fn is_within(&self, limits: &Limits) -> bool {
        limits.cover(&self.kind.orbit.needs)
    }

    /// Its cells at any time, earlier or later.
    pub fn cells(&self, lab: &Lab, time: i64) -> Result<Vec<Cell>, Error> {
        self.kind.orbit.at(lab, time - self.time, self.at)
    }

    /// The same object, moved by `by` and delayed by `time`. Neither may change how it evolves, as
    /// an odd shift can on triangles, or an odd delay under B0.
    pub fn placed(&self, by: Vector, time: i64) -> Object {
        Object {
            kind: Rc::clone(&self.kind),
            at: (self.at.0 + by.0, self.at.1 + by.1),
            time: self.time + time,
        }
    }
}

/// What a smallest part is called.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub apgcode: String,
    /// Such as `block`, or `unsplit`.
    pub common: Option<&'static str>,
    /// Whether the search for a way to split it reached its limit, so that it may be several objects.
    pub is_unsplit: bool,
}

/// The result of running a shape: its kind, or the limits within which it did not repeat.
enum Known {
    Repeats(Rc<Kind>),
    NotWithin(Limits),
}

pub(crate) struct Catalogue {
    pub lab: Lab,
    namer: OnceCell<Namer>,
    /// By anchored shape, in even generations and in odd ones.
    shapes: [AHashMap<Vec<Cell>, Known>; 2],
    names: Vec<Name>,
    /// The index of each name in `names`.
    numbers: AHashMap<Name, usize>,
    memory: Reservation,
}

impl Catalogue {
    pub fn new(lab: Lab) -> Catalogue {
        Catalogue {
            memory: lab.memory(),
            lab,
            namer: OnceCell::new(),
            shapes: Default::default(),
            names: Vec::new(),
            numbers: AHashMap::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.memory.bytes()
    }

    /// Forgets everything. No object that it has made may be named afterwards.
    pub fn clear(&mut self) {
        self.shapes.iter_mut().for_each(|shapes| shapes.clear());
        self.names.clear();
        self.numbers.clear();
        self.memory = self.lab.memory();
    }

    /// The object that these cells are at `time`, if they are back within the limits. It leaves them
    /// [anchored](anchor).
    pub fn object(
        &mut self,
        cells: &mut [Cell],
        time: i64,
        limits: &Limits,
    ) -> Result<Option<Object>, Error> {
        let at = anchor(self.lab.rule(), cells);
        self.anchored_object(cells, at, time, limits)
    }

    /// The same for cells that have been anchored already, from `at`.
    pub fn anchored_object(
        &mut self,
        shape: &[Cell],
        at: Vector,
        time: i64,
        limits: &Limits,
    ) -> Result<Option<Object>, Error> {
        let odd = self.lab.is_odd(time);
        let kind = match self.shapes[usize::from(odd)].get(shape) {
            Some(Known::Repeats(kind)) => Some(Rc::clone(kind)),
            Some(Known::NotWithin(tried)) if tried.cover(limits) => None,
            _ => self.learn(shape, odd, limits)?,
        };
        let object = kind.map(|kind| Object { kind, at, time });
        Ok(object.filter(|object| object.is_within(limits)))
    }

    #[cold]
    fn learn(
        &mut self,
        shape: &[Cell],
        odd: bool,
        limits: &Limits,
    ) -> Result<Option<Rc<Kind>>, Error> {
        let orbit = Orbit::find(&self.lab, shape, odd, limits)?;
        let bytes = ENTRY_BYTES + size_of_val(shape) + orbit.as_ref().map_or(0, Orbit::bytes);
        self.memory.grow_under(bytes as u64, self.lab.control())?;
        let kind = orbit.map(|orbit| {
            Rc::new(Kind {
                orbit,
                names: OnceCell::new(),
                landmarks: OnceCell::new(),
            })
        });
        let known = (kind.clone()).map_or(Known::NotWithin(*limits), Known::Repeats);
        self.shapes[usize::from(odd)].insert(shape.to_vec(), known);
        Ok(kind)
    }

    /// Every name that has been given out.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The smallest parts of an object, as indices in [`names`](Self::names).
    #[inline]
    pub fn names_in<'a>(&mut self, object: &'a Object) -> Result<&'a [usize], Error> {
        if let Some(names) = object.kind.names.get() {
            return Ok(names);
        }
        let names = self.name_parts(&object.kind.orbit)?;
        Ok(object.kind.names.get_or_init(|| names))
    }

    /// The smallest parts of some objects, where they are, each with its index in [`names`](Self::names).
    pub fn smallest_parts(&mut self, objects: &[Object]) -> Result<Vec<(Object, usize)>, Error> {
        let mut smallest = Vec::new();
        let mut pending = objects.to_vec();
        while let Some(object) = pending.pop() {
            self.lab.control().check()?;
            if let [name] = *self.names_in(&object)? {
                smallest.push((object, name));
                continue;
            }
            let orbit = &object.kind.orbit;
            let Split::Parts(lists) = split(&self.lab, orbit)? else {
                unreachable!("it has been split once, to be named");
            };
            for cells in lists {
                let part = self.part_of(orbit, cells)?;
                pending.push(part.placed(object.at, object.time - orbit.time_of(0)));
            }
        }
        Ok(smallest)
    }

    pub fn landmarks(&self, object: &Object) -> Result<Landmarks, Error> {
        let Kind {
            orbit, landmarks, ..
        } = &*object.kind;
        let of_orbit = match landmarks.get() {
            Some(&known) => known,
            None => Landmarks::of(&self.lab, self.namer(), orbit)?,
        };
        Ok(landmarks
            .get_or_init(|| of_orbit)
            .placed(object.at, object.time))
    }

    /// The code of an object as a whole, whatever its parts are.
    pub fn apgcode(&self, object: &Object) -> Result<String, Error> {
        self.namer().apgcode(&self.lab, &object.kind.orbit)
    }

    #[cold]
    fn name_parts(&mut self, orbit: &Orbit) -> Result<Vec<usize>, Error> {
        let parts = match split(&self.lab, orbit)? {
            Split::Parts(parts) => parts,
            Split::Whole => return Ok(vec![self.name_whole(orbit, false)?]),
            Split::Unknown => return Ok(vec![self.name_whole(orbit, true)?]),
        };
        let mut names = Vec::new();
        for cells in parts {
            let part = self.part_of(orbit, cells)?;
            names.extend(self.names_in(&part)?);
        }
        self.memory
            .grow_under(size_of_val(&names[..]) as u64, self.lab.control())?;
        Ok(names)
    }

    /// The object of some `cells` that [`split`] has taken from an orbit's first phase.
    fn part_of(&mut self, whole: &Orbit, mut cells: Vec<Cell>) -> Result<Object, Error> {
        let limits = Limits::known(whole.cycle.period);
        let part = self.object(&mut cells, whole.time_of(0), &limits)?;
        Ok(part.expect("a part repeats with its whole"))
    }

    fn name_whole(&mut self, orbit: &Orbit, is_unsplit: bool) -> Result<usize, Error> {
        let apgcode = self.namer().apgcode(&self.lab, orbit)?;
        self.memory
            .grow_under((ENTRY_BYTES + 2 * apgcode.len()) as u64, self.lab.control())?;
        let name = Name {
            common: match is_unsplit {
                true => Some("unsplit"),
                false => self.namer().common_name(&apgcode),
            },
            apgcode,
            is_unsplit,
        };
        Ok(*self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        }))
    }

    fn namer(&self) -> &Namer {
        self.namer.get_or_init(|| Namer::new(self.lab.rule()))
    }
}
