//! `hashlife info`.

use std::mem::ManuallyDrop;

use anyhow::Result;

use crate::args::{self, EngineArgs, OutputArgs, PatternArgs};
use crate::report::Report;

#[derive(clap::Args)]
#[command(mut_arg("pattern", args::required))]
pub struct Args {
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut pattern = ManuallyDrop::new(args.pattern.load(args.engine.config()?)?);
    // A file may have very many comments, so they are moved and not copied.
    let comments = std::mem::take(&mut pattern.metadata.comments);
    let metadata = &pattern.metadata;
    let mut report = Report::new(&pattern.universe, None)?;
    report.text("format", "Format", pattern.format);
    for (key, label, text) in [
        ("name", "Name", &metadata.name),
        ("author", "Author", &metadata.author),
    ] {
        report.key(key, text.clone());
        text.iter().for_each(|text| report.line(label, text));
    }
    if args.output.json {
        report.key("comments", comments);
    } else {
        report.lines("Comments", comments);
    }
    report.print(args.output.json)
}
