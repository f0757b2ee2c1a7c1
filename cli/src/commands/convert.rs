//! `hashlife convert`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Id, builder::Resettable};
use hashlife_engine::Format;

use crate::args::{EngineArgs, OutputArgs, PatternArgs};
use crate::destination::Destination;
use crate::report::Report;

#[derive(clap::Args)]
// With --clipboard, the first word is the FILE. clap's own way to say so allows no flag between the two.
#[command(
    mut_arg("clipboard", |flag| flag.conflicts_with(Resettable::<Id>::Reset)),
    override_usage = "hashlife convert [OPTIONS] <PATTERN|--clipboard> <FILE>"
)]
pub struct Args {
    #[command(flatten)]
    pattern: PatternArgs,
    /// The file to write, gzipped if it ends in .gz; - is standard output
    file: Option<PathBuf>,
    /// The format to write [default: by the extension]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let Some(file) = args.file.xor(args.pattern.take_spare_word()) else {
        return Err(crate::status::usage_error(
            "give a PATTERN (or --clipboard) and then the FILE to write",
        ));
    };
    let out = Destination::new(&file, args.format, &args.output)?;
    let pattern = ManuallyDrop::new(args.pattern.load(args.engine.config()?)?);
    out.write(&pattern.universe.try_snapshot()?, &pattern.metadata)?;
    if args.output.json {
        Report::new(&pattern.universe, None)?.print(true)?;
    }
    Ok(())
}
