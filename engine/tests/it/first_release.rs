//! Every documented item of release 0.1.0, of the engine and of the patterns, with the type that it
//! had. This file compiles against that release too, so nothing in it is ever changed or taken out.

// The constants are there to be compiled.
#![allow(dead_code, clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use hashlife_engine::{
    Behaviour, BigInt, BigUint, CensusEntry, Config, Control, CountError, Engine, Error, Format,
    FormatError, Grid, GridError, Growth, IdentifyOptions, Identity, Kernel, Metadata, PasteMode,
    Pattern, Point, ReadOptions, Rect, Rule, RuleError, Snapshot, Stats, Transform, Universe,
    Until, parse_count,
};
use hashlife_patterns::Builtin;

/// Compiles if each type has these traits.
macro_rules! have {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

/// Compiles if the type has these fields.
macro_rules! fields {
    ($type:ty { $($field:ident: $of:ty),+ }) => {
        $(let _: fn($type) -> $of = |value| value.$field;)+
    };
}

type Done = Result<(), Error>;
type Read = Result<Pattern, FormatError>;
type Written = Result<(), FormatError>;

const _FUNCTIONS: fn() = || {
    let _: fn(&str) -> Result<BigUint, CountError> = parse_count;
    let _: fn() -> &'static [Builtin] = hashlife_patterns::all;
    let _: fn(&str) -> Option<&'static Builtin> = hashlife_patterns::find;

    let _: fn(Config, u64) -> Config = Config::memory;
    let _: fn(Config, usize) -> Config = Config::threads;
    let _: fn(Config, Engine) -> Config = Config::engine;
    let _: fn(Config, Kernel) -> Config = Config::kernel;
    let _: fn() -> Vec<Kernel> = Kernel::available;
    let _: fn(Kernel) -> &'static str = Kernel::name;
    let _: fn(&Control) = Control::cancel;
    let _: [fn(&Control) -> bool; 2] = [Control::is_cancelled, Control::is_thrashing];
    let _: fn(&Control) -> f64 = Control::progress;

    let _: fn(i64, BigInt) -> Point = Point::new;
    let _: fn(i8, BigInt, u128, BigUint) -> Rect = Rect::new;
    let _: [fn(&Grid) -> u32; 2] = [Grid::width, Grid::height];
    let _: [fn(&Grid) -> i64; 2] = [Grid::left, Grid::top];
    let _: fn(&str) -> Result<Grid, GridError> = Grid::from_str;

    let _: fn() -> Rule = Rule::life;
    let _: fn(&str) -> Result<Rule, RuleError> = Rule::from_str;
    let _: fn(&str, &[PathBuf]) -> Result<Rule, RuleError> = Rule::find;
    let _: fn(&[u8], &str) -> Result<Rule, RuleError> = Rule::from_rule_file;
    let _: fn(&Rule) -> u16 = Rule::states;
    let _: fn(&Rule) -> Option<&Grid> = Rule::grid;
    let _: fn(&Rule, Option<Grid>) -> Rule = Rule::with_grid;
    let _: fn(&Rule, u8) -> Option<[u8; 3]> = Rule::color;

    let _: fn(Rule, &Config) -> Result<Universe, Error> = Universe::new;
    let _: fn(&Snapshot, &Config) -> Result<Universe, Error> = Universe::from_snapshot;
    let _: fn(&Universe) -> &Rule = Universe::rule;
    let _: fn(&Universe) -> &Config = Universe::config;
    let _: fn(&Universe) -> &BigUint = Universe::generation;
    let _: fn(&Universe) -> Snapshot = Universe::snapshot;
    let _: fn(&Universe) -> Stats = Universe::stats;
    let _: fn(&mut Universe, BigUint) = Universe::set_generation;
    let _: fn(&mut Universe, Rule) -> Done = Universe::set_rule;
    let _: fn(&mut Universe, &Snapshot) -> Done = Universe::restore;
    let _: fn(&mut Universe, u8) -> Done = Universe::advance;
    let _: fn(&mut Universe, BigUint) -> Done = Universe::advance;
    let _: fn(&mut Universe, &BigUint, &Control) -> Done = Universe::advance_with;
    let _: fn(&mut Universe, Until, &BigUint, &Control) -> Result<bool, Error> =
        Universe::advance_until;
    let _: fn(&mut Universe, &Rect, f64, u64) -> Done = Universe::fill_random;
    let _: fn(&mut Universe, &Point, u8) -> Done = Universe::set_cell;
    let _: fn(&mut Universe, &Point, Vec<(i64, i64, u8)>) -> Done = Universe::set_cells;
    let _: fn(&mut Universe) = Universe::clear;
    let _: [fn(&mut Universe, &Rect) -> Done; 2] = [Universe::erase, Universe::crop];
    let _: fn(&mut Universe, &Point) -> Done = Universe::translate;
    let _: fn(&mut Universe, &Rect) -> Result<Snapshot, Error> =
        |universe, rect| universe.copy(rect);
    let _: fn(&mut Universe, &Snapshot, &BigUint, Transform) -> Result<Snapshot, Error> =
        |universe, cells, side, transform| universe.transformed(cells, side, side, transform);
    let _: fn(&mut Universe, &Snapshot, &Point, PasteMode) -> Done = Universe::paste;

    let _: fn(&Snapshot) -> &Rule = Snapshot::rule;
    let _: [fn(&Snapshot) -> &BigUint; 2] = [Snapshot::generation, Snapshot::population];
    let _: fn(&Snapshot) -> bool = Snapshot::is_empty;
    let _: fn(&Snapshot) -> Option<&Rect> = Snapshot::bounds;
    let _: fn(&Snapshot, &Point) -> u8 = Snapshot::cell;
    let _: fn(&Snapshot, &Rect, usize) -> Result<Vec<(i64, i64, u8)>, Error> = Snapshot::cells;
    let _: fn(&Snapshot, &Snapshot) -> bool = Snapshot::same_cells;
    let _: fn(&Snapshot, &Point, usize, &mut [u8]) = Snapshot::raster_states;
    let _: fn(&Snapshot, &IdentifyOptions, &Control) -> Result<Identity, Error> =
        Snapshot::identify;
    let _: fn(&Snapshot, io::Sink, Format, &Metadata) -> Written = Snapshot::write;
    let _: fn(&Snapshot, String, Option<Format>, &Metadata) -> Written = Snapshot::save;

    let _: fn(PathBuf, &ReadOptions) -> Read = Pattern::open;
    let _: fn(&[u8], &str, &ReadOptions) -> Read = Pattern::from_bytes;
    let _: fn(&mut dyn io::Read, &ReadOptions) -> Read =
        |input, how| Pattern::from_reader(input, "", how);
    let _: fn(&'static Path) -> Option<Format> = Format::from_path;
    let _: fn(&str) -> Result<Format, FormatError> = Format::from_str;

    let _: fn(Behaviour) -> &'static str = Behaviour::name;
    let _: fn(Growth) -> &'static str = Growth::name;
    let _: fn(&Identity) -> Option<&BigUint> = Identity::since;
    let _: fn(&Identity) -> Option<&'static str> = Identity::name;
    let _: fn(&Identity) -> Option<String> = Identity::speed;
};

const _FIELDS: fn() = || {
    // These two could be built and taken apart, so they can gain no field.
    let _ = |x, y| Point { x, y };
    let _ = |x, y, width, height| Rect {
        x,
        y,
        width,
        height,
    };
    fields!(Point {
        x: BigInt,
        y: BigInt
    });
    fields!(Rect {
        x: BigInt,
        y: BigInt,
        width: BigUint,
        height: BigUint
    });
    fields!(Builtin { name: &'static str, title: &'static str, about: &'static str });
    fields!(Builtin { discoverer: &'static str, rle: &'static str });
    fields!(Stats {
        kernel: Kernel,
        threads: usize,
        engine: Engine,
        collections: u64
    });
    fields!(Stats {
        memory_bytes: u64,
        live_bytes: u64,
        memory_limit: u64
    });
    fields!(Pattern {
        universe: Universe,
        metadata: Metadata,
        format: Format
    });
    fields!(Metadata { name: Option<String>, author: Option<String>, comments: Vec<String> });
    fields!(ReadOptions { config: Config, rule: Option<Rule>, default_rule: Option<Rule> });
    fields!(ReadOptions { rule_dirs: Vec<PathBuf>, offset: Point, clip: bool });
    fields!(IdentifyOptions { config: Config, max_generations: BigUint, period: Option<BigUint> });
    fields!(CensusEntry { apgcode: String, name: Option<&'static str>, count: u64 });
    fields!(Identity {
        behaviour: Behaviour,
        generation: BigUint,
        population: BigUint
    });
    fields!(Identity { period: Option<BigUint>, displacement: Option<Point> });
    fields!(Identity { apgcode: Option<String>, census: Vec<CensusEntry> });
};

const _VARIANTS: fn() = || {
    use {Behaviour as B, CountError as C, Format as F, Transform as T};
    let _ = [Engine::Auto, Engine::Hash, Engine::Tile];
    let _ = [Kernel::Avx512, Kernel::Avx2, Kernel::Portable];
    let _ = (
        [PasteMode::Or, PasteMode::Xor],
        [Until::Extinct, Until::Periodic],
    );
    let _ = [
        T::FlipX,
        T::FlipY,
        T::RotateCw,
        T::RotateCcw,
        T::Rotate180,
        T::Transpose,
    ];
    let _ = [
        F::Rle,
        F::Macrocell,
        F::Plaintext,
        F::Life105,
        F::Life106,
        F::MCell,
    ];
    let _ = [F::Apgcode, F::Coordinates];
    let _ = [
        B::Extinct,
        B::StillLife,
        B::Oscillator,
        B::Spaceship,
        B::Settles,
        B::Unknown,
    ];
    let _ = [Growth::Linear, Growth::Quadratic].map(B::Growing);
    let _ = [C::Malformed, C::Negative, C::Fraction, C::TooLarge];
    let _ = |error| match error {
        Error::OutOfMemory { limit, .. } => is::<u64>(limit),
        Error::Cancelled => is(Error::Cancelled),
        Error::OutsideGrid { cells, .. } => is::<BigUint>(cells),
        Error::BadState { state, states, .. } => is::<(u8, u16)>((state, states)),
        Error::TooLarge { what, limit, .. } => is::<(&str, u64)>((what, limit)),
        Error::EngineUnsuited { reason, .. } => is::<&str>(reason),
        _ => {}
    };
    let _ = |error| match error {
        RuleError::Invalid { rule, cause, .. } => is::<[String; 2]>([rule, cause]),
        RuleError::Unsupported { rule, family, .. } => is::<(String, &str)>((rule, family)),
        RuleError::NotFound { name, .. } => is::<String>(name),
        RuleError::Unreadable { file, cause, .. } => is::<[String; 2]>([file, cause]),
        RuleError::File {
            file, line, cause, ..
        } => is::<(String, usize, String)>((file, line, cause)),
        _ => {}
    };
    type Placed<T> = (String, Option<usize>, T);
    let _ = |error| match error {
        FormatError::Io { name, cause, .. } => is::<(String, io::Error)>((name, cause)),
        FormatError::Invalid {
            name, line, reason, ..
        } => is::<Placed<String>>((name, line, reason)),
        FormatError::Rule {
            name, line, cause, ..
        } => is::<Placed<RuleError>>((name, line, cause)),
        FormatError::Engine { name, cause, .. } => is::<(String, Error)>((name, cause)),
        FormatError::Unwritable { format, reason, .. } => is::<(Format, String)>((format, reason)),
        FormatError::UnknownFormat { name, .. } => is::<String>(name),
        _ => {}
    };
};

fn is<T>(_: T) {}

const _TRAITS: fn() = || {
    have!(Engine, Kernel, PasteMode, Transform, Format, Behaviour, Growth, Until, Grid: Copy + Eq + Hash + Plain);
    have!(Point, Rect: Eq + Hash + Plain);
    have!(Builtin: Copy + Eq + Plain);
    have!(Rule, Metadata, CensusEntry: Eq + Plain);
    have!(Identity: PartialEq + Plain);
    have!(Stats: Plain);
    have!(Config, Control, ReadOptions, IdentifyOptions, Engine, Point, Rule, Metadata: Default + Plain);
    have!(Rule, Grid, Format, Identity: Display);
    have!(Error, RuleError, GridError, CountError: std::error::Error + Eq + Plain);
    have!(FormatError: std::error::Error + Send + Sync + Unpin + 'static);
    have!(Snapshot: Clone + Debug + Send + Sync + Unpin);
    have!(Universe, Pattern: Debug + Send + Sync + Unpin);
};

trait Plain: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

#[test]
fn a_program_of_the_first_release_gets_the_same_answers() -> Result<(), Box<dyn std::error::Error>>
{
    let mut options = ReadOptions::default();
    options.config = Config::default().memory(64 << 20).threads(1);
    let gun = hashlife_patterns::find("gosper-gun").ok_or("no gun")?;
    let mut universe = Pattern::from_bytes(gun.rle.as_bytes(), gun.name, &options)?.universe;
    universe.advance(parse_count("3*10^20")?)?;
    assert_eq!(
        universe.snapshot().population().to_string(),
        "50000000000000000036"
    );
    assert_eq!(universe.stats().memory_limit, 64 << 20);

    universe.clear();
    let glider = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
    universe.set_cells(&Point::new(5, 5), glider)?;
    let (copy, three) = (universe.copy(&Rect::new(5, 5, 3_u8, 3_u8))?, &3_u8.into());
    let turned = universe.transformed(&copy, three, three, Transform::RotateCw)?;
    let mut text = Vec::new();
    turned.write(&mut text, Format::Plaintext, &Metadata::default())?;
    assert_eq!(text, b"O..\nO.O\nOO.\n");

    let identity = turned.identify(&IdentifyOptions::default(), &Control::default())?;
    assert_eq!(
        (identity.behaviour, identity.name()),
        (Behaviour::Spaceship, Some("glider"))
    );
    assert_eq!(identity.displacement, Some(Point::new(-1, 1)));
    assert_eq!(identity.speed().as_deref(), Some("c/4 diagonal"));
    Ok(())
}
