//! `hashlife identify`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hashlife_engine::{
    Behaviour, BigUint, CensusEntry, IdentifyOptions, Identity, Pattern, PlacedObject, Sink,
    Source, Vitals, parse_count,
};
use serde_json::{Map, Value};

use crate::args::{self, EngineArgs, OutputArgs, PatternArgs};
use crate::{interrupt, output, progress, report, status};

#[derive(clap::Args)]
// Changing an argument moves it to the end, so the one that follows it is moved too.
#[command(mut_arg("pattern", args::required), mut_arg("more", |more| more))]
pub struct Args {
    /// Say "unknown" if nothing has shown after this many generations [default: 2^20]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    max_gens: Option<BigUint>,
    /// Do not search, but prove or refute this period with one jump
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = period,
          conflicts_with = "max_gens")]
    period: Option<BigUint>,
    /// List each object where it is once the pattern has settled, with a ship's lane and timing
    #[arg(long)]
    objects: bool,
    #[command(flatten)]
    pattern: PatternArgs,
    /// More patterns. With several, here or in one file or stream, each gets one line
    #[arg(value_name = "PATTERN")]
    more: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn period(text: &str) -> Result<BigUint> {
    let period = parse_count(text)?;
    ensure!(period != BigUint::ZERO, "a period is at least 1");
    Ok(period)
}

pub fn run(args: Args) -> Result<()> {
    let mut options = IdentifyOptions::default();
    options.config = args.engine.config()?;
    options.max_generations = args.max_gens.clone().unwrap_or(options.max_generations);
    options.period = args.period.clone();
    options.objects = args.objects;
    let more = (args.more.iter()).map(|path| args.pattern.with_pattern(path.clone()));
    let mut failures = 0;
    for given in std::iter::once(args.pattern.clone()).chain(more) {
        let patterns: Box<dyn Iterator<Item = _>> = match given.load_all(options.config.clone()) {
            Ok(patterns) => Box::new(patterns),
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
        let mut patterns = (1..).zip(patterns).peekable();
        while let Some((number, pattern)) = patterns.next() {
            // JSON has the same form for one pattern as for many, so it need not look ahead.
            let is_sole =
                number == 1 && (args.output.json && pattern.is_ok() || patterns.peek().is_none());
            let pattern = match pattern {
                Err(error) if is_sole && args.more.is_empty() || interrupt::caught() => {
                    return Err(error);
                }
                Err(error) => {
                    output::message(format_args!("error: {}", status::describe(&error)));
                    failures += 1;
                    continue;
                }
                Ok(pattern) => pattern,
            };
            let label = match (&pattern.member, is_sole || args.output.json) {
                (Some(member), _) => Some(format!("{}/{member}", given.name())),
                (None, true) => (!args.more.is_empty()).then(|| given.name()),
                (None, false) => Some(format!("{} #{number}", given.name())),
            };
            let is_alone = is_sole && args.more.is_empty();
            answer(
                &args,
                &options,
                pattern,
                label.filter(|_| args.output.json || !is_alone),
            )?;
        }
    }
    ensure!(
        failures == 0,
        "{failures} of the patterns could not be read"
    );
    Ok(())
}

/// Identifies one pattern. With a `label`, the answer is one line, and so is each object.
fn answer(
    args: &Args,
    options: &IdentifyOptions,
    pattern: Pattern,
    label: Option<String>,
) -> Result<()> {
    let cells = pattern.universe.try_snapshot()?;
    let identity = progress::spin(args.output.quiet, |control| {
        cells.identify(options, control)
    })?;
    if args.objects && identity.objects.is_none() {
        let why = match identity.since() {
            Some(_) => "it needs its bounded grid, or is too large to take apart",
            None if options.period.is_some() => "it does not have that period",
            None => "it is not proved to settle",
        };
        let name = label.as_deref().unwrap_or("the pattern");
        output::warning(format_args!("no objects are listed for {name}: {why}"));
    }
    let holds = identity.behaviour != Behaviour::Unknown;
    if args.output.json {
        let mut object = json(&identity);
        object.extend(facts([
            (
                "period_holds",
                options.period.as_ref().map(|_| holds.into()),
            ),
            ("pattern", label.map(Value::from)),
        ]));
        return output::json(&object.into());
    }
    let label = label.map(|label| label + ": ").unwrap_or_default();
    match (&options.period, &identity.apgcode) {
        (Some(period), _) if !holds => output::line(format_args!(
            "{label}refuted: not the same cells after {period} generations"
        )),
        _ if label.is_empty() => print(&identity),
        (_, Some(apgcode)) => output::line(format_args!("{label}{identity} ({apgcode})")),
        (_, None) => output::line(format_args!("{label}{identity}")),
    }?;
    (identity.objects.iter().flatten())
        .try_for_each(|object| output::line(format_args!("{label}{object}")))
}

fn json(identity: &Identity) -> Map<String, Value> {
    let growth = match identity.behaviour {
        Behaviour::Growing(growth) => Some(growth.name()),
        _ => None,
    };
    let by = identity.displacement.as_ref();
    let objects = (identity.sources.iter()).flat_map(|source| &source.output);
    let names = (identity.census.iter().chain(objects))
        .filter_map(|entry| Some((entry.apgcode.clone(), entry.name?.into())));
    let mut object = facts([
        ("kind", Some(identity.behaviour.name().into())),
        ("period", identity.period.as_ref().map(decimal)),
        ("dx", by.map(|by| decimal(&by.x))),
        ("dy", by.map(|by| decimal(&by.y))),
        ("speed", identity.speed().map(Value::from)),
        ("since", identity.since().map(decimal)),
        ("already", identity.already.then(|| true.into())),
        ("growth", growth.map(Value::from)),
        ("estimate", growth.map(|_| identity.is_estimate().into())),
        ("generation", Some(decimal(&identity.generation))),
        ("population", Some(decimal(&identity.population))),
        ("apgcode", identity.apgcode.clone().map(Value::from)),
        ("census", counts(&identity.census)),
        (
            "unsplit",
            (identity.unsplit > 0).then(|| identity.unsplit.into()),
        ),
        ("names", table(names)),
    ]);
    match &identity.sources[..] {
        [] => {}
        [only] => object.extend(source(only)),
        several => object.extend([("sources".into(), several.iter().map(source).collect())]),
    }
    if !identity.sinks.is_empty() {
        object.insert("sinks".into(), identity.sinks.iter().map(sink).collect());
    }
    object.extend(identity.vitals.iter().flat_map(vitals));
    if let Some(objects) = &identity.objects {
        object.insert("objects".into(), objects.iter().map(placed).collect());
    }
    object
}

fn placed(object: &PlacedObject) -> Map<String, Value> {
    let lane = object.lane.as_ref();
    let span = lane.map(|lane| [lane.span.start(), lane.span.end()].map(decimal));
    facts([
        ("apgcode", Some(object.apgcode.clone().into())),
        ("name", object.name.map(Value::from)),
        ("bounds", object.cells.bounds().map(report::rectangle)),
        ("period", Some(decimal(&object.period))),
        ("dx", Some(decimal(&object.displacement.x))),
        ("dy", Some(decimal(&object.displacement.y))),
        ("phase", Some(decimal(&object.phase))),
        ("lane", lane.map(|lane| decimal(&lane.number))),
        ("lane_span", span.map(Value::from_iter)),
        ("timing", lane.map(|lane| decimal(&lane.timing))),
    ])
}

fn source(source: &Source) -> Map<String, Value> {
    facts([
        ("mechanism", Some(source.mechanism.name().into())),
        ("period", Some(decimal(&source.period))),
        ("dx", Some(decimal(&source.displacement.x))),
        ("dy", Some(decimal(&source.displacement.y))),
        ("speed", source.speed().map(Value::from)),
        ("output", counts(&source.output)),
    ])
}

fn sink(sink: &Sink) -> Map<String, Value> {
    facts([
        ("period", Some(decimal(&sink.period))),
        ("dx", Some(decimal(&sink.displacement.x))),
        ("dy", Some(decimal(&sink.displacement.y))),
        ("speed", sink.speed().map(Value::from)),
        ("input", counts(&sink.input)),
    ])
}

fn vitals(vitals: &Vitals) -> Map<String, Value> {
    let rules = vitals.rules.as_ref();
    facts([
        ("heat", Some(vitals.heat.into())),
        ("volatility", Some(vitals.volatility.into())),
        ("mod", Some(decimal(&vitals.modulus))),
        ("min_population", Some(decimal(&vitals.min_population))),
        ("max_population", Some(decimal(&vitals.max_population))),
        ("envelope", Some(report::rectangle(&vitals.envelope))),
        ("min_rule", rules.map(|rules| rules.0.to_string().into())),
        ("max_rule", rules.map(|rules| rules.1.to_string().into())),
    ])
}

/// The facts that apply.
fn facts<const N: usize>(facts: [(&str, Option<Value>); N]) -> Map<String, Value> {
    (facts.into_iter())
        .filter_map(|(key, value)| Some((key.into(), value?)))
        .collect()
}

fn counts(entries: &[CensusEntry]) -> Option<Value> {
    table((entries.iter()).map(|entry| (entry.apgcode.clone(), entry.count.into())))
}

fn table(rows: impl Iterator<Item = (String, Value)>) -> Option<Value> {
    let table = Map::from_iter(rows);
    (!table.is_empty()).then(|| table.into())
}

fn decimal(number: &impl ToString) -> Value {
    number.to_string().into()
}

fn print(identity: &Identity) -> Result<()> {
    output::line(identity)?;
    if let Some(apgcode) = &identity.apgcode {
        output::line(format_args!("apgcode {apgcode}"))?;
    }
    identity.details().iter().try_for_each(output::line)?;
    if identity.census.iter().map(|entry| entry.count).sum::<u64>() < 2 {
        return Ok(());
    }
    let width = identity
        .census
        .iter()
        .map(|entry| entry.name.map_or(0, str::len))
        .max()
        .unwrap_or(0);
    identity.census.iter().try_for_each(|entry| {
        output::line(format_args!(
            "{:>7}  {:width$}  {}",
            entry.count,
            entry.name.unwrap_or(""),
            entry.apgcode
        ))
    })
}
