//! `hashlife soup`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;
use hashlife_engine::{BigInt, BigUint, Format, Metadata, Point, Rect, Symmetry, Universe};

use crate::args::{EngineArgs, OutputArgs, RuleArgs, values};
use crate::destination::Destination;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// The size of the fill. It starts at (0, 0), or is centred on a bounded grid
    #[arg(long, value_name = "WxH", value_parser = values::size,
          required_unless_present = "catagolue")]
    size: Option<(BigUint, BigUint)>,
    /// The share of live cells, such as 0.35 or 35%
    #[arg(long, value_name = "D", default_value = "0.5", value_parser = values::fraction)]
    density: f64,
    /// One seed gives the same cells everywhere [default: a random one, noted in the file]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write the soup that Catagolue knows by this id: a search's seed, then the soup's number
    #[arg(long, value_name = "ID", allow_hyphen_values = true,
          conflicts_with_all = ["size", "density", "seed"])]
    catagolue: Option<String>,
    /// The symmetry of Catagolue's soup, as for `search`
    #[arg(
        long,
        value_name = "S",
        default_value = "C1",
        requires = "catagolue",
        conflicts_with = "size"
    )]
    symmetry: Symmetry,
    /// The file to write; - is standard output
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The format to write [default: by the extension]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    rule: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let out = Destination::new(&args.out, args.format, &args.output)?;
    let rule = args.rule.or_life(&args.engine.config()?)?;
    let mut universe = ManuallyDrop::new(Universe::new(rule, &args.engine.config()?)?);
    let (seed, flags) = match args.size {
        Some((width, height)) => {
            let seed = args.seed.unwrap_or_else(values::random_seed);
            let density = args.density;
            let flags = format!("--size {width}x{height} --density {density} --seed {seed}");
            let area = area(&universe, width, height);
            universe.fill_random(&area, density, seed)?;
            (seed.to_string(), flags)
        }
        None => {
            let id = args.catagolue.unwrap_or_default();
            universe.set_cells(&Point::default(), args.symmetry.soup(&id))?;
            let flags = format!("--catagolue {id} --symmetry {}", args.symmetry);
            (id, flags)
        }
    };
    let mut metadata = Metadata::default();
    metadata.comments.push(format!("hashlife soup {flags}"));
    out.write(&universe.try_snapshot()?, &metadata)?;
    if args.output.json {
        let mut report = Report::new(&universe, None)?;
        report.key("seed", seed);
        report.print(true)?;
    }
    Ok(())
}

fn area(universe: &Universe, width: BigUint, height: BigUint) -> Rect {
    let start = |side: &BigUint| match universe.rule().grid() {
        Some(_) => -BigInt::from(side >> 1),
        None => BigInt::ZERO,
    };
    Rect::new(start(&width), start(&height), width, height)
}
