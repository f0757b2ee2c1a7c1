//! A patch of the plane, 3072 cells wide and 3200 high, on which one small pattern after another is
//! run: the soups of a search, or the collisions of a script.
//!
//! It is cut into strips 24 columns wide. A strip keeps each row in a word of its own, the even
//! rows in one array and the odd rows in another, so two vector loads give 32 rows from any height:
//!
//! ```text
//!   west strip |    strip     | east strip
//!           +--+--------------+--+            A pass steps a window of 32x32 cells by four
//!           |  +--------------+  |  4 rows    generations, in registers. That leaves the middle
//!           |  |   written    |  | 24 rows    24x24 right, and these are written to a second
//!           |  +--------------+  |  4 rows    sheet.
//!           +--+--------------+--+
//!            4    24 columns    4
//! ```
//!
//! A pair of rows is *due* if a cell within four of it changed in the last pass. Windows are laid
//! from the first due pair downwards, so they follow the activity and not a grid. All else repeats
//! every four generations, is the same in both sheets, and costs nothing. The field is *quiet* when
//! nothing is due.
//!
//! A *sheet* holds one bit of every cell, and [`Marks`] hold one bit of every pair of rows. The
//! *envelope* is a sheet of the places where any cell has lived during [`Field::trace`]. Its connected
//! parts tell which cells belong to one object.

mod marks;
mod pages;
mod portable;
mod read;
mod rows;
mod squares;
mod stamps;
mod step;
mod survey;
#[cfg(target_arch = "x86_64")]
mod x86;

use marks::Marks;
use pages::SheetPages;
use portable::Portable;
use rows::RowsWork;
pub(crate) use squares::Square;
pub(crate) use stamps::Stamp;
use stamps::TakeStamps;
use step::{Passes, ShortPass};

use crate::Kernel;
use crate::kernel::{BitRule, Plane};
use crate::objects::{Area, Cell};

/// Generations in a pass.
pub(crate) const PASS: i64 = 4;
/// Where the middle of a soup goes: to the middle of a strip, and of a word of marks.
pub(crate) const CENTRE: (i64, i64) = (64 * WIDTH + 11, 12 * 128 + 63);

/// The columns of a strip.
const WIDTH: i64 = 24;
const STRIPS: usize = 128;
/// Words of [`Marks`] in a strip. It is odd, so that neighbouring strips fall in different sets of
/// the cache.
const WORDS_PER_STRIP: usize = 25;
const WORDS: usize = STRIPS * WORDS_PER_STRIP;
/// Pairs of rows in a strip.
const PAIRS: usize = 64 * WORDS_PER_STRIP;
/// The pairs of rows that a window writes.
const WRITTEN_PAIRS: usize = 12;
/// How many words after the even row of a pair its odd row lies in a sheet.
const ODD: usize = STRIPS * PAIRS + 272;
/// The bits of a row that hold a strip's cells.
const COLUMNS: u32 = 0x0fff_fff0;
/// Where activity is allowed. From here it cannot reach the edge in [`MAX_PASSES`].
const SAFE: Area = Area {
    left: 4 * WIDTH,
    top: 128,
    right: (STRIPS as i64 - 4) * WIDTH - 1,
    bottom: 2 * PAIRS as i64 - 129,
};
/// The most passes between two checks that the activity is within [`SAFE`].
const MAX_PASSES: u32 = 8;

/// One bit of every cell.
type Sheet = [u32; 2 * ODD];

/// One bit of the states, now and four generations ago or ahead.
struct Layer {
    now: SheetPages,
    next: SheetPages,
}

/// The pattern has come too near the edge of the field.
pub(crate) struct Outgrown;

pub(crate) struct Field {
    rule: BitRule,
    is_life: bool,
    kernel: Kernel,
    layers: Vec<Layer>,
    /// Where cells have lived while they were traced. Empty between uses.
    envelope: SheetPages,
    due: Box<Marks>,
    due_next: Box<Marks>,
    /// All that has been due. No cell lies outside it.
    touched: Box<Marks>,
    block: Vec<Plane>,
    /// Room for the flood fill: places in a sheet, and some of their bits.
    frontier: Vec<(usize, u32)>,
}

/// Runs `work` compiled for this instruction set.
fn run_on<W: RowsWork>(kernel: Kernel, work: W) -> W::Output {
    match kernel {
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512 | Kernel::Avx2 => x86::run(kernel, work),
        _ => work.run::<Portable>(),
    }
}

/// The place of row `y` of a strip in a sheet.
fn place(strip: i64, y: i64) -> usize {
    strip as usize * PAIRS + y as usize / 2 + y as usize % 2 * ODD
}

fn even_row(strip: i64, pair: usize) -> i64 {
    2 * (pair as i64 - strip * PAIRS as i64)
}

impl Field {
    pub fn new(rule: BitRule, kernel: Kernel) -> Field {
        let layer = |_| Layer {
            now: SheetPages::new(),
            next: SheetPages::new(),
        };
        Field {
            is_life: rule.is_life(),
            layers: (0..rule.planes()).map(layer).collect(),
            block: vec![Plane::default(); rule.planes()],
            rule,
            kernel,
            envelope: SheetPages::new(),
            due: Marks::new(),
            due_next: Marks::new(),
            touched: Marks::new(),
            frontier: Vec::new(),
        }
    }

    /// The most memory that a field with so many bits in a state takes.
    pub fn bytes(planes: usize) -> u64 {
        ((2 * planes + 1) * size_of::<Sheet>() + 3 * size_of::<Marks>()) as u64
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn clear(&mut self) {
        for layer in &mut self.layers {
            wipe(&mut layer.now, &self.touched);
            wipe(&mut layer.next, &self.touched);
        }
        self.due.clear();
        self.touched.clear();
    }

    /// Starts afresh, with these cells in the middle.
    pub fn load(&mut self, cells: &[Cell]) -> Result<(), Outgrown> {
        self.clear();
        Area::around(cells).map_or(Ok(()), |area| {
            let x = CENTRE.0 - area.left.midpoint(area.right);
            let y = CENTRE.1 - area.top.midpoint(area.bottom);
            self.toggle_moved(cells, area, (x, y))
        })
    }

    /// Adds cells where there are none, or takes away cells that are there.
    pub fn toggle(&mut self, cells: &[Cell]) -> Result<(), Outgrown> {
        Area::around(cells).map_or(Ok(()), |area| self.toggle_moved(cells, area, (0, 0)))
    }

    fn toggle_moved(&mut self, cells: &[Cell], area: Area, by: (i64, i64)) -> Result<(), Outgrown> {
        let area = area.moved(by);
        if !SAFE.contains(&area) {
            return Err(Outgrown);
        }
        for (bit, layer) in self.layers.iter_mut().enumerate() {
            for &(x, y, state) in cells {
                let (x, y) = ((x + by.0) as u32, y + by.1);
                let (strip, column) = (x / WIDTH as u32, x % WIDTH as u32 + 4);
                layer.now[place(strip.into(), y)] ^= u32::from(state >> bit & 1) << column;
            }
        }
        self.make_due(area);
        Ok(())
    }

    /// Makes due all that a change in `area` can reach within a pass.
    fn make_due(&mut self, area: Area) {
        let area = area.grown(PASS);
        for strip in area.left / WIDTH..=area.right / WIDTH {
            let (first, last) = (place(strip, area.top & !1), place(strip, area.bottom & !1));
            for pair in (first..=last).step_by(16) {
                let bits = u16::MAX >> 15_usize.saturating_sub(last - pair);
                self.due.add(pair, bits);
                self.touched.add(pair, bits);
            }
        }
    }

    /// Whether every cell is as it was four generations ago, and so always will be.
    pub fn is_quiet(&self) -> bool {
        self.due.is_empty()
    }

    /// Makes `count` passes. Returns how many it took for the field to be quiet, or all.
    pub fn advance(&mut self, count: u32) -> Result<u32, Outgrown> {
        self.passes::<false>(count)
    }

    /// Advances Life by any number of generations. After that the field can only be read or cleared.
    pub fn finish_after(&mut self, generations: u32) -> Result<(), Outgrown> {
        assert!(self.is_life);
        let mut passes = generations / PASS as u32;
        while passes > 0 && !self.is_quiet() {
            passes -= self.advance(passes.min(MAX_PASSES))?;
        }
        let generations = generations % PASS as u32;
        if generations > 0 {
            self.wake();
            self.check_room()?;
            run_on(
                self.kernel,
                ShortPass {
                    field: self,
                    generations,
                },
            );
        }
        Ok(())
    }

    /// Advances, and adds to the envelope every place where a cell lives meanwhile.
    pub fn trace(&mut self, count: u32) -> Result<u32, Outgrown> {
        self.passes::<true>(count)
    }

    /// Makes the next pass visit every cell, as the first that is traced must.
    pub fn wake(&mut self) {
        self.due.add_all(&self.touched);
    }

    /// Lists the small parts of the envelope, much faster than [`take_groups`](Self::take_groups)
    /// does, and erases them. True if that leaves nothing.
    pub fn take_stamps(&mut self, stamps: &mut Vec<(Stamp, (i64, i64))>) -> bool {
        stamps.clear();
        let field = self;
        field.layers.len() == 1 && run_on(field.kernel, TakeStamps { field, stamps })
    }

    pub fn forget_envelope(&mut self) {
        wipe(&mut self.envelope, &self.touched);
    }

    fn passes<const TRACE: bool>(&mut self, count: u32) -> Result<u32, Outgrown> {
        assert!(count <= MAX_PASSES);
        self.check_room()?;
        Ok(run_on(self.kernel, Passes::<TRACE> { field: self, count }))
    }

    fn check_room(&self) -> Result<(), Outgrown> {
        let is_safe = |(word, _)| SAFE.contains(&read::area_of(word, u64::MAX));
        self.due.words().all(is_safe).then_some(()).ok_or(Outgrown)
    }
}

fn wipe(sheet: &mut Sheet, touched: &Marks) {
    for (word, _) in touched.words() {
        sheet[64 * word..][..64].fill(0);
        sheet[64 * word + ODD..][..64].fill(0);
    }
}
