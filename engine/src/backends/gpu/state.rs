//! The card as a back end.

use std::sync::{Arc, OnceLock};

use num_traits::ToPrimitive;
use parking_lot::Mutex;

use super::card::{Card, Terms, find_adapter};
use super::convert::occupied_places;
use super::field::Field;
use super::geometry::Geometry;
use super::layout::with_room;
use super::self_test::compare_with_processor;
use super::shader::Shader;
use super::stepper::{FEWEST_BLOCKS, Stepper};
use crate::backends::backend::{
    Backend, Context, End, Estimate, Outcome, Outlook, Request, State, USUAL_MARGIN,
};
use crate::backends::tiles::frame;
use crate::meter::{MICROSECOND, SECOND};
use crate::tree::Tree;
use crate::{Engine, Error, Point, Reservation, Rule};

/// `auto` looks for a card once a chaotic job has taken [`Terms::least_work`]. Any other job must take
/// so many times that, since Hashlife may yet finish it at once.
const WAIT_FACTOR_WITHOUT_CHAOS: f64 = 10.0;
/// The work of updating one cell on the processor. `auto` looks for a card only if the updates that
/// remain would take each thread as long as that wait.
const UPDATE_WORK: f64 = 0.01;
/// A driver's memory is not counted, and would be a large part of a lower limit.
const LEAST_MEMORY: usize = 1 << 30;
/// The work of moving an occupied square to the card.
const LOAD_WORK_PER_SQUARE: f64 = 4.0 * MICROSECOND;
/// A trial needs some submissions to find their best size. It takes this share of [`Terms::least_work`].
const TRIAL_SHARE: f64 = 0.2;
/// Where a card wins, Hashlife is far behind until the chaos is over.
const PATIENCE: f64 = 1.0 / 16.0;
/// What the host keeps of a tile and its pieces, and what a square of 32x32 takes in a tree beside its cells.
const TILE_OVERHEAD: u64 = 256;
const LEAF_OVERHEAD: usize = 128;

/// The process's one connection to a card, which is made when it is first needed.
pub(crate) static GPU: Gpu = Gpu::new(Terms::USUAL);

pub(crate) struct Gpu {
    terms: Terms,
    adapter: OnceLock<Result<wgpu::Adapter, Error>>,
    card: Mutex<Option<Result<Arc<Card>, Error>>>,
}

impl Gpu {
    pub(crate) const fn new(terms: Terms) -> Gpu {
        Gpu {
            terms,
            adapter: OnceLock::new(),
            card: Mutex::new(None),
        }
    }

    fn adapter(&self) -> Result<&wgpu::Adapter, Error> {
        let found = self.adapter.get_or_init(|| find_adapter(&self.terms));
        found.as_ref().map_err(Error::clone)
    }

    /// The card, opened anew if it has failed.
    fn card(&self) -> Result<Arc<Card>, Error> {
        let mut card = self.card.lock();
        match &*card {
            Some(Ok(card)) if card.check().is_ok() => Ok(Arc::clone(card)),
            _ => (card.insert(Card::open(self.adapter()?, self.terms).map(Arc::new))).clone(),
        }
    }

    /// Whether the card works, if it has been opened.
    pub(crate) fn is_working(&self) -> Option<bool> {
        let works =
            |card: &Result<Arc<Card>, _>| card.as_ref().is_ok_and(|card| card.check().is_ok());
        self.card.lock().as_ref().map(works)
    }

    fn has_hardware(&self) -> bool {
        self.adapter().is_ok_and(|adapter| {
            adapter.get_info().device_type != wgpu::DeviceType::Cpu || self.terms.trusts_software
        })
    }
}

#[cfg(test)]
impl Gpu {
    pub(crate) fn has_looked(&self) -> bool {
        self.adapter.get().is_some()
    }

    /// The kind of adapter that there is.
    pub(crate) fn kind(&self) -> Option<wgpu::DeviceType> {
        Some(self.adapter().ok()?.get_info().device_type)
    }

    /// What the card has been opened with.
    pub(crate) fn limits(&self) -> wgpu::Limits {
        self.card().unwrap().device.limits()
    }

    /// Takes the card back into use after a fault.
    pub(crate) fn trust_again(&self) {
        if let Some(Ok(card)) = &*self.card.lock() {
            card.trust_again();
        }
    }

    /// Takes the device from under its users. They learn of it from wgpu.
    pub(crate) fn lose(&self) {
        self.card().unwrap().device.destroy();
    }
}

/// About the bytes of a tree of so many leaves.
fn tree_bytes(leaves: usize, shader: &Shader) -> usize {
    leaves.saturating_mul(128 * shader.planes() + LEAF_OVERHEAD)
}

/// The share of the memory limit that the tree of so many occupied squares may take.
fn share(context: &Context, shader: &Shader, squares: f64) -> f64 {
    squares * tree_bytes(4, shader) as f64 / context.store.account().limit() as f64
}

impl Backend for Gpu {
    fn engine(&self) -> Engine {
        Engine::Gpu
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        Shader::of(context.rule).map(drop)
    }

    fn estimate(&self, context: &Context, outlook: &Outlook) -> Option<Estimate> {
        let wait = self.terms.least_work;
        if outlook.squares < self.terms.least_squares || outlook.spent < wait {
            return None;
        }
        let updates = outlook.squares * 64.0 * 64.0 * outlook.remaining;
        let is_worth_starting = (outlook.counts.show_chaos()
            || outlook.spent >= WAIT_FACTOR_WITHOUT_CHAOS * wait)
            && UPDATE_WORK * updates >= wait * context.threads.count() as f64
            && context.store.account().limit() >= LEAST_MEMORY;
        let fits = share(context, &Shader::of(context.rule).ok()?, outlook.squares) <= 0.5;
        (fits && self.is_working().unwrap_or(is_worth_starting) && self.has_hardware()).then_some(
            Estimate {
                load: outlook.squares * LOAD_WORK_PER_SQUARE,
                run: TRIAL_SHARE * wait,
                patience: PATIENCE,
                margin: USUAL_MARGIN,
            },
        )
    }

    fn load(&self, context: &Context, tree: &Tree, _: bool) -> Result<Box<dyn State>, Error> {
        let shader = Shader::of(context.rule).expect("`can_run` has checked");
        // The count may be out by a few times. Nearer the limit, trying tells.
        if share(context, &shader, tree.occupied_squares()) > 5.0 {
            return Err(Error::EngineUnsuited {
                reason: "its cells do not fit in the memory limit",
            });
        }
        let started = context.clock.now();
        let card = self.card()?;
        let program = card.program(&shader, |program| {
            compare_with_processor(context, &card, &shader, |context, sample| {
                OnCard::load(context, &card, &shader, program, sample)
            })
        })?;
        let state = OnCard::load(context, &card, &shader, &program, tree);
        charge_since(started, context);
        state
    }
}

/// A card's work cannot be counted in the processor's units, so it is charged by the clock.
fn charge_since(started: f64, context: &Context) {
    let seconds = context.clock.now() - started;
    context.allowance.meter.charge(seconds * SECOND);
}

/// What so many tiles take of the machine's memory.
fn host_bytes(card: &Card, tiles: usize, tile_bytes: u64) -> u64 {
    tiles as u64
        * (TILE_OVERHEAD
            + if card.shares_memory() {
                2 * tile_bytes
            } else {
                0
            })
}

/// A pattern on the card.
struct OnCard {
    card: Arc<Card>,
    shader: Shader,
    program: wgpu::ComputePipeline,
    /// Where the geometry's coordinates count from.
    origin: Point,
    geometry: Geometry,
    field: Field,
    stepper: Option<Stepper>,
    /// How many blocks fit in a submission.
    blocks: usize,
    memory: Reservation,
}

impl OnCard {
    fn load(
        context: &Context,
        card: &Arc<Card>,
        shader: &Shader,
        program: &wgpu::ComputePipeline,
        tree: &Tree,
    ) -> Result<Box<dyn State>, Error> {
        let (origin, window) = frame(tree, context.rule.grid())?;
        let geometry = Geometry::new(context.rule.grid());
        let tile_bytes = (shader.tile_words() * size_of::<u32>()) as u64;
        let mut memory = context.store.account().open();
        let mut allow = |tiles: usize| {
            context.control.check()?;
            memory.resize_under(host_bytes(card, tiles, tile_bytes), context.control)
        };
        let occupied = occupied_places(tree, (&origin, &window), &geometry, &mut allow)?;
        let places = with_room(&geometry, &occupied);
        allow(places.len())?;
        let mut field = Field::new(card, &geometry, places, tile_bytes, card.new_serial())?;
        field.write((card, &geometry), (tree, &origin), context.control)?;
        Ok(Box::new(OnCard {
            card: Arc::clone(card),
            shader: shader.clone(),
            program: program.clone(),
            origin,
            geometry,
            field,
            stepper: None,
            blocks: FEWEST_BLOCKS,
            memory,
        }))
    }

    fn reserve(&mut self, tiles: usize, tree_bytes: usize, context: &Context) -> Result<(), Error> {
        let bytes = host_bytes(&self.card, tiles, self.field.tile_bytes);
        self.memory
            .resize_under(bytes + tree_bytes as u64, context.control)
    }

    /// Makes room around the cells, and advances by some of the generations.
    fn step(&mut self, context: &Context, generations: u64, odd: bool) -> Result<u64, Error> {
        context.control.check()?;
        let field = &self.field;
        if field.layout.rim.iter().any(|&tile| field.is_occupied(tile)) {
            let places = with_room(&self.geometry, &field.occupied());
            self.reserve(places.len(), self.tree_bytes(), context)?;
            // Its buffers go first, so that there are never more than two generations' worth.
            self.stepper = None;
            self.field = self.field.moved(&self.card, &self.geometry, places)?;
        }
        self.reserve(self.field.layout.places.len(), self.tree_bytes(), context)?;
        let stepper = match &mut self.stepper {
            Some(stepper) => stepper,
            none => none.insert(Stepper::new(
                &self.card,
                &self.program,
                &self.geometry,
                &self.field,
            )?),
        };
        stepper.advance(
            (context, &self.card),
            &mut self.field,
            (generations, odd),
            &mut self.blocks,
        )
    }
}

impl State for OnCard {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let (asked, mut done) = (request.generations.to_u64().unwrap_or(u64::MAX), 0);
        while done < asked {
            let started = context.clock.now();
            let stepped = self.step(context, asked - done, request.odd ^ (done % 2 == 1));
            charge_since(started, context);
            match stepped {
                Ok(generations) => done += generations,
                Err(error) => {
                    // The generations on a lost card are lost with it.
                    return match self.card.check() {
                        Ok(()) => Outcome::new(done, End::Failed(error)),
                        Err(loss) => Outcome::new(0_u8, End::Failed(loss)),
                    };
                }
            }
            (request.report)(done as f64);
            if self.field.leaves() == 0 {
                return Outcome::new(request.generations.clone(), End::Spent);
            } else if context.must_pause(request.deadline) {
                break;
            }
        }
        Outcome::new(done, End::Paused)
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.reserve(self.field.layout.places.len(), 0, context)?;
        context.store.heap().edit(context.control, |builder| {
            let square = self.field.read((&self.card, &self.geometry), builder)?;
            builder.shift(square, &self.origin.x, &self.origin.y)
        })
    }

    fn tree_bytes(&self) -> usize {
        tree_bytes(self.field.leaves() + 1, &self.shader)
    }
}

/// What the benchmark says beside its figure.
#[derive(Debug)]
pub struct GpuFacts {
    /// The adapter's name and interface.
    pub adapter: String,
    /// Whether it only imitates a card.
    pub is_software: bool,
    /// The least 32-bit instructions that the shader takes for one cell update.
    pub instructions_per_update: f64,
}

impl GpuFacts {
    /// Starts the adapter that [`Engine::Gpu`] runs on.
    pub fn of(rule: &Rule) -> Result<GpuFacts, Error> {
        let shader = Shader::of(rule).map_err(|reason| Error::EngineUnsuited { reason })?;
        let card = GPU.card()?;
        Ok(GpuFacts {
            adapter: format!("{} ({:?})", card.info().name, card.info().backend),
            is_software: !GPU.has_hardware(),
            instructions_per_update: shader.instructions_per_update(),
        })
    }
}
