//! The class `Pattern`. The comments on its methods are their docstrings.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use hashlife_engine::internal::advance_if_small;
use hashlife_engine::{
    BigInt, Control, Error, IdentifyOptions, MatchOptions, Metadata, Rect, Snapshot, Universe,
};
use hashlife_picture::render::{Animation, View};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyList, PyTuple};

use crate::arrays::{self, Cells};
use crate::error::{Failure, Result};
use crate::files::{self, Pickle, Read};
use crate::held::Held;
use crate::keys::{self, Key};
use crate::numbers::{Bounds, Int, bounds, int, point, rect};
use crate::session::Session;
use crate::{canvas, identity, lists, pictures};

#[derive(FromPyObject)]
enum Text {
    #[pyo3(annotation = "str")]
    Str(PyBackedStr),
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
}

/// Cells, a rule and a generation. A pattern never changes: each method gives a new one.
///
/// `text` is a pattern in any format that hashlife reads, such as "bo$2bo$3o!". `rule` replaces the
/// text's own. x grows to the right and y downwards. Patterns are equal if their cells and rules are.
#[pyclass(frozen, module = "hashlife")]
pub struct Pattern {
    cells: Held,
    /// What its file said of it.
    metadata: Option<Box<Metadata>>,
}

impl Pattern {
    /// The memory of a pattern in a list, apart from its nodes and its comments.
    pub const LISTED_BYTES: u64 = 320 + lists::ITEM_BYTES;

    pub fn new(session: &Session, cells: Snapshot) -> Pattern {
        Pattern {
            cells: Held::new(session, cells),
            metadata: None,
        }
    }

    /// Gives Python a pattern that has been read, and its warnings.
    pub fn from_read(py: Python, session: &Session, read: Read) -> Result<Pattern> {
        files::warn(py, read.warnings)?;
        Ok(Pattern {
            cells: Held::new(session, read.cells),
            metadata: Some(read.metadata.into()),
        })
    }

    fn metadata(&self) -> Metadata {
        self.metadata.as_deref().cloned().unwrap_or_default()
    }

    pub fn snapshot(&self, py: Python) -> Result<Snapshot> {
        self.cells.get(py, &Session::current(py))
    }

    /// Runs work on the cells that is usually quick. If it is not, it is [started
    /// again](Session::quick).
    fn read<T: Send>(&self, py: Python, work: impl Fn(&Snapshot) -> Result<T> + Sync) -> Result<T> {
        let session = Session::current(py);
        let cells = self.cells.get(py, &session)?;
        session.quick(py, |_| work(&cells))
    }

    /// Work on the cells that is long, or that must not start twice.
    fn labour<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Snapshot, &Control) -> Result<T> + Send,
    ) -> Result<T> {
        let session = Session::current(py);
        let cells = self.cells.get(py, &session)?;
        session.long(py, |control| work(&cells, control))
    }

    /// A new pattern from this one.
    fn derive(
        &self,
        py: Python,
        make: impl Fn(&Snapshot) -> std::result::Result<Snapshot, Error> + Sync,
    ) -> Result<Pattern> {
        let session = Session::current(py);
        Ok(Pattern::new(
            &session,
            self.read(py, |cells| Ok(make(cells)?))?,
        ))
    }

    fn combine(
        &self,
        other: &Bound<Pattern>,
        make: impl Fn(&Snapshot, &Snapshot) -> std::result::Result<Snapshot, Error> + Sync,
    ) -> Result<Pattern> {
        let (py, other) = (other.py(), other.get().snapshot(other.py())?);
        self.derive(py, |cells| make(cells, &other))
    }

    fn is_subset(&self, py: Python, other: &Pattern) -> Result<bool> {
        let other = other.snapshot(py)?;
        self.read(py, |cells| Ok(cells.is_subset(&other)?))
    }
}

fn match_options(
    halo: Int,
    dead: Option<&Bound<Pattern>>,
    phases: bool,
    orientations: bool,
) -> Result<MatchOptions> {
    let mut options = MatchOptions::default();
    options.halo = halo.small("halo")?;
    options.dead = dead
        .map(|dead| dead.get().snapshot(dead.py()))
        .transpose()?;
    options.phases = phases;
    options.orientations = orientations;
    Ok(options)
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text=None, rule=None))]
    fn parse(py: Python, text: Option<Text>, rule: Option<&str>) -> Result<Pattern> {
        let text: &[u8] = match &text {
            Some(Text::Str(text)) => text.as_bytes(),
            Some(Text::Bytes(bytes)) => bytes,
            None => b"",
        };
        let (session, text) = (
            Session::current(py),
            if text.is_empty() { b"x=0,y=0\n!" } else { text },
        );
        let read = session.quick(py, |_| {
            let rule = rule.map(|rule| session.rule(Some(rule)));
            Read::text(&session, text, rule.transpose()?)
        })?;
        Pattern::from_read(py, &session, read)
    }

    /// The pattern of these cells, each `(x, y)` or `(x, y, state)`.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Bound<PyAny>, rule: Option<&str>) -> Result<Pattern> {
        let session = Session::current(cells.py());
        let cells = arrays::from_iterable(&session, cells, session.rule(rule)?)?;
        Ok(Pattern::new(&session, cells))
    }

    /// The pattern whose cell (x, y) has the state `array[y, x]`.
    ///
    /// An array that fits a bounded grid only if it is centred is moved there.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Bound<PyAny>, rule: Option<&str>) -> Result<Pattern> {
        let session = Session::current(array.py());
        let cells = arrays::from_numpy(&session, array, session.rule(rule)?)?;
        Ok(Pattern::new(&session, cells))
    }

    /// A random rectangle at (0, 0). One seed gives the same cells on every machine.
    ///
    /// One that fits a bounded grid only if it is centred is moved there.
    #[staticmethod]
    #[pyo3(signature = (width, height, *, density=0.5, seed=int(0), rule=None))]
    #[pyo3(text_signature = "(width, height, *, density=0.5, seed=0, rule=None)")]
    fn random(
        py: Python,
        width: Int,
        height: Int,
        density: f64,
        seed: Int,
        rule: Option<&str>,
    ) -> Result<Pattern> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Failure::value("density must be from 0 to 1"));
        }
        let (session, seed) = (Session::current(py), seed.small("seed")?);
        let width = width.count("a width")?;
        let height = height.count("a height")?;
        let cells = session.quick(py, |_| {
            let empty = Snapshot::empty(session.rule(rule)?, &session.config)?;
            let corner = canvas::corner(empty.rule(), &width, &height);
            let area = Rect::new(corner.x, corner.y, width.clone(), height.clone());
            Ok(empty.with_random_cells(&area, density, seed)?)
        })?;
        Ok(Pattern::new(&session, cells))
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python) -> Result<Int> {
        self.read(py, |cells| Ok(int(cells.try_population()?.clone())))
    }

    /// The generation.
    #[getter]
    fn generation(&self, py: Python) -> Int {
        int(self.cells.peek(py).generation().clone())
    }

    /// `(x, y, width, height)` of the smallest rectangle around the live cells, or None.
    #[getter]
    fn bounds(&self, py: Python) -> Result<Option<Bounds>> {
        self.read(py, |cells| Ok(cells.bounds().cloned().map(bounds)))
    }

    /// The rule in Golly's spelling, with its bounded grid.
    #[getter]
    fn rule(&self, py: Python) -> String {
        self.cells.peek(py).rule().to_string()
    }

    /// How many states the rule has, the dead one among them.
    #[getter]
    fn states(&self, py: Python) -> u16 {
        self.cells.peek(py).rule().states()
    }

    /// The colour that the rule gives a state, if it gives one.
    fn _color(&self, py: Python, state: u8) -> Option<(u8, u8, u8)> {
        let color = self.cells.peek(py).rule().color(state);
        color.map(Into::into)
    }

    /// The same cells, with the name, the author and the comments of `other`.
    fn _with_notes_of(&self, py: Python, other: &Pattern) -> Result<Pattern> {
        Ok(Pattern {
            metadata: other.metadata.clone(),
            ..self.derive(py, |cells| Ok(cells.clone()))?
        })
    }

    /// What its file calls it. Only a pattern that was read has a name, an author or comments.
    #[getter]
    fn name(&self) -> Option<String> {
        self.metadata().name
    }

    /// Whom its file credits.
    #[getter]
    fn author(&self) -> Option<String> {
        self.metadata().author
    }

    /// The other comments of its file.
    #[getter]
    fn comments(&self) -> Vec<String> {
        self.metadata().comments
    }

    /// The pattern this many generations later.
    ///
    /// A negative number runs each of its `objects` backwards alone, and the generation stops at 0.
    /// That is a ValueError unless running on from the result gives this pattern again.
    fn advance(&self, py: Python, generations: Int) -> Result<Pattern> {
        if generations.0 < BigInt::ZERO {
            return self.derive(py, |cells| cells.rewind(generations.0.magnitude().clone()));
        }
        let session = Session::current(py);
        let cells = self.cells.get(py, &session)?;
        let generations = generations.count("the number of generations")?;
        let mut started = None;
        // A second attempt goes on from where the first one stopped.
        let later = session.quick(py, |control| {
            if let Some(later) = advance_if_small(&cells, &generations, control)? {
                return Ok(later);
            }
            let universe = match &mut started {
                Some(universe) => universe,
                None => started.insert(Universe::from_snapshot(&cells, &session.config)?),
            };
            let left = cells.generation() + &generations - universe.generation();
            universe.advance_with(&left, control)?;
            Ok(universe.try_snapshot()?)
        })?;
        Ok(Pattern::new(&session, later))
    }

    /// The population now, and after every `step` generations up to `generations`.
    #[pyo3(signature = (generations, step=int(1)), text_signature = "($self, generations, step=1)")]
    fn populations<'py>(
        &self,
        py: Python<'py>,
        generations: Int,
        step: Int,
    ) -> Result<Bound<'py, PyList>> {
        let step = step.positive("step")?;
        let steps = generations.count("the number of generations")? / &step;
        let steps = u64::try_from(steps).unwrap_or(u64::MAX);
        let (populations, memory) = self.labour(py, |cells, control| {
            // A list that cannot fit is refused before the run.
            let mut memory = cells.config().reserve(0)?;
            memory.grow(steps.saturating_mul(lists::ITEM_BYTES))?;
            memory.resize(0)?;
            let mut universe = Universe::from_snapshot(cells, cells.config())?;
            let mut populations = vec![int(cells.try_population()?.clone())];
            for _ in 0..steps {
                universe.advance_with(&step, control)?;
                let population = universe.try_snapshot()?.try_population()?.clone();
                // Its digits count twice, since Python copies them.
                memory.grow(lists::ITEM_BYTES + population.bits() / 4)?;
                populations.push(int(population));
            }
            Ok((populations, memory))
        })?;
        lists::write(py, populations.into_iter().map(Ok), memory)
    }

    /// The cells moved right by `x` and down by `y`.
    fn shift(&self, py: Python, x: Int, y: Int) -> Result<Pattern> {
        let by = point((x, y));
        self.derive(py, |cells| cells.shift(&by))
    }

    /// The cells turned or flipped about the cell (0, 0), with lifelib's names: "identity", "rot90"
    /// (anticlockwise), "rot180", "rot270", "flip_x", "flip_y", "swap_xy" or "swap_xy_flip".
    fn transform(&self, py: Python, name: &str) -> Result<Pattern> {
        let transform = keys::transform(name)?;
        self.derive(py, |cells| {
            transform.map_or(Ok(cells.clone()), |t| cells.transform(t))
        })
    }

    fn __or__(&self, other: &Bound<Pattern>) -> Result<Pattern> {
        self.combine(other, Snapshot::union)
    }

    fn __add__(&self, other: &Bound<Pattern>) -> Result<Pattern> {
        self.__or__(other)
    }

    fn __le__(&self, py: Python, other: &Pattern) -> Result<bool> {
        self.is_subset(py, other)
    }

    fn __ge__(&self, py: Python, other: &Pattern) -> Result<bool> {
        other.is_subset(py, self)
    }

    fn __lt__(&self, py: Python, other: &Pattern) -> Result<bool> {
        Ok(self.is_subset(py, other)? && !other.is_subset(py, self)?)
    }

    fn __gt__(&self, py: Python, other: &Pattern) -> Result<bool> {
        other.__lt__(py, self)
    }

    #[pyo3(signature = (*args))]
    fn __call__(&self, args: &Bound<PyTuple>) -> Result<Pattern> {
        let py = args.py();
        match args.len() {
            0 => self.transform(py, "identity"),
            1 => self.transform(py, &args.get_item(0)?.extract::<PyBackedStr>()?),
            2 => {
                let (x, y) = args.extract()?;
                self.shift(py, x, y)
            }
            3 => {
                let (name, x, y): (PyBackedStr, Int, Int) = args.extract()?;
                self.transform(py, &name)?.shift(py, x, y)
            }
            _ => Err(PyTypeError::new_err(
                "call a pattern as p(8, -5), p('rot90') or p('rot90', 8, -5)",
            )
            .into()),
        }
    }

    fn __and__(&self, other: &Bound<Pattern>) -> Result<Pattern> {
        self.combine(other, Snapshot::intersection)
    }

    fn __xor__(&self, other: &Bound<Pattern>) -> Result<Pattern> {
        self.combine(other, Snapshot::xor)
    }

    fn __sub__(&self, other: &Bound<Pattern>) -> Result<Pattern> {
        self.combine(other, Snapshot::difference)
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let py = key.py();
        let pattern = match keys::key(key)? {
            Key::Cell(at) => {
                return Ok(int(self.read(py, |cells| Ok(cells.cell(&at)))?).into_pyobject(py)?);
            }
            Key::Generations(generations) => self.advance(py, generations)?,
            Key::Window(window) => self.derive(py, |cells| match cells.bounds() {
                Some(bounds) => cells.crop(&window.within(bounds)),
                None => Ok(cells.clone()),
            })?,
        };
        Ok(Bound::new(py, pattern)?.into_any())
    }

    /// A copy of `tile` for each live cell (x, y), moved by (x * pitch[0], y * pitch[1]).
    ///
    /// Copies may overlap, as metacells do. The result has the tile's rule.
    fn kronecker(&self, tile: &Bound<Pattern>, pitch: (Int, Int)) -> Result<Pattern> {
        let pitch = point(pitch);
        self.combine(tile, |cells, tile| cells.kronecker(tile, &pitch))
    }

    /// The connected parts. Cells within `halo` of each other belong together, so with 1 those that
    /// touch, corners too.
    #[pyo3(signature = (halo=int(1)), text_signature = "($self, halo=1)")]
    fn components<'py>(&self, py: Python<'py>, halo: Int) -> Result<Bound<'py, PyList>> {
        let (session, halo) = (Session::current(py), halo.small("halo")?);
        let (parts, memory) = self.read(py, |cells| {
            let parts = cells.components(halo)?;
            let mut memory = cells.config().reserve(0)?;
            memory.grow(parts.len() as u64 * Pattern::LISTED_BYTES)?;
            Ok((parts, memory))
        })?;
        let patterns = parts
            .into_iter()
            .map(|part| Ok(Pattern::new(&session, part)));
        lists::write(py, patterns, memory)
    }

    /// A cell at each shift that puts `sought` on cells of the same states, while all others within
    /// `halo` of those are dead, and so are those under the mask `dead`.
    ///
    /// With `phases` each generation of one period of `sought` counts, and with `orientations` each of
    /// its eight transforms. Those that look alike count once.
    #[pyo3(name = "match", signature = (sought, halo=int(0), *, dead=None, phases=false, orientations=false))]
    #[pyo3(
        text_signature = "($self, sought, halo=0, *, dead=None, phases=False, orientations=False)"
    )]
    fn matches(
        &self,
        sought: &Bound<Pattern>,
        halo: Int,
        dead: Option<&Bound<Pattern>>,
        phases: bool,
        orientations: bool,
    ) -> Result<Pattern> {
        let options = match_options(halo, dead, phases, orientations)?;
        self.combine(sought, |cells, sought| cells.matches_with(sought, &options))
    }

    /// Takes `sought` out at each of its matches, and puts `replacement` in at the same shifts.
    ///
    /// The replacement is advanced and turned as `sought` was for that match.
    #[pyo3(signature = (sought, replacement, halo=int(0), *, dead=None, phases=false, orientations=false))]
    #[pyo3(
        text_signature = "($self, sought, replacement, halo=0, *, dead=None, phases=False, \
                             orientations=False)"
    )]
    fn replace(
        &self,
        sought: &Bound<Pattern>,
        replacement: &Pattern,
        halo: Int,
        dead: Option<&Bound<Pattern>>,
        phases: bool,
        orientations: bool,
    ) -> Result<Pattern> {
        let replacement = replacement.snapshot(sought.py())?;
        let options = match_options(halo, dead, phases, orientations)?;
        self.combine(sought, |cells, sought| {
            cells.replace_with(sought, &replacement, &options)
        })
    }

    /// The cells under another rule. Between a rule and its History form, states are converted.
    ///
    /// `states` changes live states first, as in `{2: 0, 3: 1}`; nothing else is then converted.
    #[pyo3(signature = (rule, states=None))]
    fn with_rule(
        &self,
        py: Python,
        rule: &str,
        states: Option<HashMap<u8, u8>>,
    ) -> Result<Pattern> {
        let session = Session::current(py);
        let rule = session.quick(py, |_| session.rule(Some(rule)))?;
        self.derive(py, |cells| {
            cells.map_states(rule.clone(), |state| match &states {
                Some(states) => states.get(&state).copied().unwrap_or(state),
                None => cells.rule().convert_state(state, &rule),
            })
        })
    }

    /// The same cells with another generation number.
    fn with_generation(&self, py: Python, generation: Int) -> Result<Pattern> {
        let generation = generation.count("the generation")?;
        self.derive(py, |cells| Ok(cells.with_generation(generation.clone())))
    }

    /// Says what the pattern is or becomes, within `max_gens` generations (by default 2**20).
    ///
    /// With `period` it does not search, but proves or refutes that period with one jump.
    #[pyo3(signature = (*, max_gens=None, period=None))]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        max_gens: Option<Int>,
        period: Option<Int>,
    ) -> Result<Bound<'py, PyAny>> {
        let mut options = IdentifyOptions::default();
        options.period = period.map(|period| period.positive("period")).transpose()?;
        if let Some(generations) = max_gens {
            options.max_generations = generations.count("max_gens")?;
        }
        let found = self.labour(py, |cells, control| {
            options.config = cells.config().clone();
            Ok(cells.identify(&options, control)?)
        })?;
        Ok(identity::to_python(py, found, options.period.is_some())?)
    }

    /// The still lifes, oscillators and spaceships that the pattern now consists of, each where it is.
    ///
    /// Each is proved to repeat alone, though they may be about to collide. It is a ValueError if
    /// any other cell is left.
    fn objects<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        let session = Session::current(py);
        let (objects, memory) = self.read(py, |cells| {
            let objects = cells.objects()?;
            let mut memory = cells.config().reserve(0)?;
            memory.grow(objects.len() as u64 * identity::OBJECT_BYTES)?;
            Ok((objects, memory))
        })?;
        let objects = (objects.into_iter()).map(|found| Ok(identity::object(py, &session, found)?));
        lists::write(py, objects, memory)
    }

    /// The apgcode, if the cells are back within `max_period` generations, or else None.
    #[pyo3(signature = (max_period=int(1024)), text_signature = "($self, max_period=1024)")]
    fn apgcode(&self, py: Python, max_period: Int) -> Result<Option<String>> {
        let max_period = max_period.small("max_period")?;
        self.read(py, |cells| Ok(cells.apgcode(max_period)?))
    }

    /// Every live cell as `(x, y, state)`, square by square. Iterating over the pattern does the same.
    fn cells(&self, py: Python) -> Result<Cells> {
        Ok(Cells::of(&self.snapshot(py)?))
    }

    fn __iter__(&self, py: Python) -> Result<Cells> {
        self.cells(py)
    }

    /// The states as an array of uint8, rows first: of `region`, which is `(x, y, width, height)`,
    /// or else of the bounding box.
    #[pyo3(signature = (region=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, region: Option<Bounds>) -> Result<Bound<'py, PyAny>> {
        let region = region.map_or_else(|| self.bounds(py), |region| Ok(Some(region)))?;
        let region = region.map_or(Ok(Rect::new(0, 0, 0_u8, 0_u8)), rect)?;
        arrays::to_numpy(py, &Session::current(py), &self.snapshot(py)?, region)
    }

    /// The pattern as RLE.
    fn rle(&self, py: Python) -> Result<String> {
        self.text(py, "rle")
    }

    /// The pattern in a format: "rle", "mc", "cells", "lif", "life106", "apg" or "coords".
    fn text(&self, py: Python, format: &str) -> Result<String> {
        let (format, metadata) = (format.parse()?, self.metadata());
        let bytes = self.read(py, |cells| files::bytes(cells, format, &metadata))?;
        String::from_utf8(bytes).map_err(Failure::value)
    }

    /// Writes a file in `format`, or else the one that its extension names; ".gz" compresses it.
    ///
    /// `comments` replace the pattern's own. After a failure, an old file is as it was.
    #[pyo3(signature = (path, format=None, *, comments=None))]
    fn save(
        &self,
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        comments: Option<&Bound<PyAny>>,
    ) -> Result<()> {
        let (format, mut metadata) = (format.map(str::parse).transpose()?, self.metadata());
        let _memory;
        if let Some(comments) = comments {
            (metadata.comments, _memory) =
                lists::read(&Session::current(py), comments, String::len)?;
        }
        let warnings = self.labour(py, |cells, _| {
            cells.save(&path, format, &metadata)?;
            Ok(cells.file_warnings(&path, format))
        })?;
        Ok(files::warn(py, warnings)?)
    }

    /// Draws a ".png", an animated ".gif" or a ".txt".
    ///
    /// `region` is `(x, y, width, height)` in cells, `size` is `(width, height)` in pixels, and
    /// `scale` is pixels a cell; each is otherwise chosen to fit. `theme` is "dark" or "light".
    /// A GIF has `frames` that are `step` generations apart. By default it is one loop of an
    /// oscillator, a spaceship or a gun, and 100 frames of anything else.
    #[pyo3(signature = (path, *, region=None, size=None, scale=None, theme="dark", grid=false,
                        frames=None, step=int(1), fps=10.0))]
    #[pyo3(
        text_signature = "($self, path, *, region=None, size=None, scale=None, theme='dark', \
                             grid=False, frames=None, step=1, fps=10.0)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn render(
        &self,
        py: Python,
        path: PathBuf,
        region: Option<Bounds>,
        size: Option<(Int, Int)>,
        scale: Option<f64>,
        theme: &str,
        grid: bool,
        frames: Option<Int>,
        step: Int,
        fps: f64,
    ) -> Result<()> {
        let (mut view, mut animation) = (View::default(), Animation::default());
        view.region = region.map(pictures::region).transpose()?;
        view.size = size.map(pictures::size).transpose()?;
        view.zoom = scale.map(pictures::zoom).transpose()?;
        (view.style.theme, view.style.grid_lines) = (pictures::theme(theme)?, grid);
        animation.frames = frames.map(|frames| frames.small("frames")).transpose()?;
        animation.step = step.positive("step")?;
        animation.delay = Duration::try_from_secs_f64(1.0 / fps)
            .map_err(|_| Failure::value("fps must be above 0"))?;
        self.labour(py, |cells, control| {
            pictures::render(cells, &path, &view, &animation, control)
        })
    }

    /// Charts population and size over `generations`, as ".svg", ".png" or ".csv".
    ///
    /// It measures at most `samples` generations. With `log`, both axes are logarithmic.
    #[pyo3(signature = (path, generations, *, samples=int(513), log=false, theme="light"))]
    #[pyo3(text_signature = "($self, path, generations, *, samples=513, log=False, theme='light')")]
    fn plot(
        &self,
        py: Python,
        path: PathBuf,
        generations: Int,
        samples: Int,
        log: bool,
        theme: &str,
    ) -> Result<()> {
        let chart = pictures::chart(self.name(), log, theme)?;
        let span = (
            &generations.count("the number of generations")?,
            samples.small("samples")?,
        );
        self.labour(py, |cells, control| {
            pictures::plot(cells, &path, &chart, span, control)
        })
    }

    /// What `plot` would write, as a value that a notebook shows.
    #[pyo3(signature = (generations, *, samples=int(513), log=false, theme="light"))]
    #[pyo3(text_signature = "($self, generations, *, samples=513, log=False, theme='light')")]
    fn chart<'py>(
        &self,
        py: Python<'py>,
        generations: Int,
        samples: Int,
        log: bool,
        theme: &str,
    ) -> Result<Bound<'py, PyAny>> {
        let chart = pictures::chart(self.name(), log, theme)?;
        let span = (
            &generations.count("the number of generations")?,
            samples.small("samples")?,
        );
        let svg = self.labour(py, |cells, control| {
            pictures::svg(cells, &chart, span, control)
        })?;
        Ok(py
            .import("hashlife._chart")?
            .call_method1("Chart", (svg,))?)
    }

    /// Shows the explorer on this pattern: inline in a notebook, or else in the browser.
    ///
    /// It needs no network. What you do there does not change the pattern.
    fn view(&self, py: Python) -> PyResult<()> {
        let (metadata, name) = (self.metadata(), self.name().unwrap_or("pattern".into()));
        let page = self.read(py, |cells| pictures::page(cells, &metadata, &name))?;
        py.import("hashlife._view")?
            .call_method1("show", (page,))
            .map(drop)
    }

    /// The picture that Jupyter shows.
    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        self.read(py, |cells| {
            let mut png = Vec::new();
            View::default().write_png(cells, &mut png)?;
            Ok(png)
        })
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        self.read(py, |cells| {
            let (rule, generation) = (cells.rule(), cells.generation());
            let population = cells.try_population()?;
            Ok(format!(
                "<Pattern {rule}, generation {generation}, population {population}>"
            ))
        })
    }

    fn __bool__(&self, py: Python) -> bool {
        !self.cells.peek(py).is_empty()
    }

    fn __eq__(&self, other: &Bound<Pattern>) -> Result<bool> {
        let (py, other) = (other.py(), other.get().snapshot(other.py())?);
        self.read(py, |cells| Ok(*cells == other))
    }

    fn __hash__(&self, py: Python) -> Result<u64> {
        self.read(py, |cells| {
            let mut hasher = DefaultHasher::new();
            cells.hash(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, Pickle)> {
        let metadata = self.metadata();
        let pickle = self.read(py, |cells| files::pickle(cells, &metadata))?;
        Ok((py.import("hashlife._core")?.getattr("_unpickle")?, pickle))
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }
}
