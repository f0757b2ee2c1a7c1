//! `hashlife convert`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;
use hashlife_engine::Format;

use crate::args::{EngineArgs, OutputArgs, PatternArgs};
use crate::destination::Destination;
use crate::report::Report;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    #[command(flatten)]
    pattern: PatternArgs,
    /// The file to write, gzipped if it ends in .gz; - is standard output
    file: PathBuf,
    /// The format to write [default: by the extension]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    if !args.pattern.is_given() {
        return Err(crate::status::usage_error(
            "give a PATTERN (or --clipboard) and then the FILE to write",
        ));
    }
    let out = Destination::new(&args.file, args.format, &args.output)?
        .with_catagolue(args.pattern.catagolue);
    let pattern = ManuallyDrop::new(args.pattern.load(args.engine.config()?)?);
    out.write(&pattern.universe.snapshot(), &pattern.metadata)?;
    if args.output.json {
        Report::new(&pattern.universe, None).print(true)?;
    }
    Ok(())
}
