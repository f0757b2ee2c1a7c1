//! The race as Markdown.

use super::heat::{Heat, Lane, columns, mebibytes};
use super::options::Options;
use super::programs::{Column, Kind, Miss};
use super::workload::Row;

pub(super) fn markdown(heats: &[Heat], options: &Options) -> String {
    let mut text = method(options);
    text += "\n## Seconds\n\n";
    text += &figures(heats, Lane::seconds, describe_miss);
    text += "\n## Peak memory, MiB\n\n";
    text += &figures(heats, Lane::mebibytes, |_| String::new());
    for column in columns(heats)
        .into_iter()
        .filter(|column| column.peer.is_none())
    {
        text += &format!(
            "\n## Ratios of {}\n\n{}",
            column.title(),
            ratios(heats, column)
        );
    }
    text + "\n## Details\n\n" + &details(heats)
}

fn method(options: &Options) -> String {
    format!(
        "# Race\n\n\
         Each time is the advance alone, from a loaded pattern to the last generation. Start-up, \
         compiling, clearing a table, reading the file and counting the population are left out for \
         every program. Figures are medians of {} interleaved runs under a limit of {} MiB, each peer \
         at the best of its settings. Every finished run is checked against the row's population.\n\n\
         `> T` is a run stopped after T seconds: at the time-out, or at {} times a comparable peer. \
         An empty cell is a program that does not run the row.\n\n\
         Memory is the peak resident size of the whole process. That of lifelib includes Python, \
         and gol_engines takes its whole table at the start.\n",
        options.repeats(),
        mebibytes(options.memory),
        options.patience,
    )
}

fn figures(heats: &[Heat], figure: fn(&Lane) -> Option<f64>, miss: fn(&Miss) -> String) -> String {
    let columns = columns(heats);
    let cell = |lane: &Lane| {
        lane.samples
            .as_ref()
            .map_or_else(miss, |_| optional(figure(lane)))
    };
    let rows = heats.iter().map(|heat| {
        let cells = columns
            .iter()
            .map(|column| heat.lane(column).map(cell).unwrap_or_default());
        [heat.row.name.clone(), heat.row.class.clone()]
            .into_iter()
            .chain(cells)
            .collect()
    });
    let titles = ["row".into(), "class".into()]
        .into_iter()
        .chain(columns.iter().map(|c| c.title()));
    table(titles, rows)
}

/// A ratio on one row, if both sides finished.
type Ratio<'a> = (&'a str, Box<dyn Fn(&Heat) -> Option<f64> + 'a>);

fn ratios(heats: &[Heat], ours: &Column) -> String {
    let seconds = |heat: &Heat| heat.lane(ours)?.seconds();
    let against = |title, last: Kind| -> Ratio {
        (
            title,
            Box::new(move |heat| {
                Some(heat.fastest_peer(ours.threads, |kind| kind <= last)? / seconds(heat)?)
            }),
        )
    };
    let memory = |heat: &Heat| {
        let bgolly = heat
            .lanes
            .iter()
            .find(|lane| lane.column.peer == Some(Kind::Bgolly))?;
        Some(heat.lane(ours)?.mebibytes()? / bgolly.mebibytes()?)
    };
    let mut ratios = vec![
        against("speed / bgolly", Kind::Bgolly),
        against("speed / best peer but StreamLife", Kind::Hashlife),
        against("speed / best peer", Kind::StreamLife),
        ("memory / bgolly", Box::new(memory)),
    ];
    if ours.threads > 1 {
        let serial = Column {
            threads: 1,
            ..ours.clone()
        };
        ratios.push((
            "speed / one thread",
            Box::new(move |heat| Some(heat.lane(&serial)?.seconds()? / seconds(heat)?)),
        ));
    }
    let forced = |heat: &Heat| {
        let others = heat.lanes.iter().filter(|lane| {
            lane.column.peer.is_none()
                && lane.column.threads == ours.threads
                && lane.column != *ours
        });
        Some(seconds(heat)? / others.filter_map(Lane::seconds).min_by(f64::total_cmp)?)
    };
    ratios.push(("time / our best other engine", Box::new(forced)));
    ratios.retain(|(_, ratio)| heats.iter().any(|heat| ratio(heat).is_some()));

    let mut rows = Vec::new();
    for class in classes(heats.iter().map(|heat| &heat.row)) {
        let members: Vec<_> = heats
            .iter()
            .filter(|heat| heat.row.class == class)
            .collect();
        for heat in &members {
            let cells = ratios.iter().map(|(_, ratio)| optional(ratio(heat)));
            rows.push(
                std::iter::once(heat.row.name.clone())
                    .chain(cells)
                    .collect(),
            );
        }
        let means = ratios
            .iter()
            .map(|(_, ratio)| geometric_mean(members.iter().map(|heat| ratio(heat))));
        rows.push(
            std::iter::once(format!("**{class}, geometric mean**"))
                .chain(means)
                .collect(),
        );
    }
    table(
        std::iter::once("row").chain(ratios.iter().map(|(title, _)| *title)),
        rows,
    )
}

/// Each class once, in the order of the rows.
pub(super) fn classes<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<&'a str> {
    let mut classes = Vec::new();
    for row in rows {
        if !classes.contains(&row.class.as_str()) {
            classes.push(row.class.as_str());
        }
    }
    classes
}

/// A mean that leaves rows out says so, since the missing rows may be the worst.
pub(super) fn geometric_mean(values: impl Iterator<Item = Option<f64>>) -> String {
    let values: Vec<_> = values.collect();
    let logs: Vec<_> = values.iter().flatten().map(|value| value.ln()).collect();
    let mean = number((logs.iter().sum::<f64>() / logs.len() as f64).exp());
    match logs.len() {
        0 => String::new(),
        count if count == values.len() => format!("**{mean}**"),
        count => format!("**{mean}** ({count} of {} rows)", values.len()),
    }
}

fn details(heats: &[Heat]) -> String {
    let lanes = heats
        .iter()
        .flat_map(|heat| heat.lanes.iter().map(move |lane| (heat, lane)));
    let rows = lanes.map(|(heat, lane)| {
        let range = match &lane.samples {
            Ok(samples) => {
                let times = || samples.iter().map(|sample| sample.seconds);
                format!(
                    "{} to {}",
                    optional(times().reduce(f64::min)),
                    optional(times().reduce(f64::max))
                )
            }
            Err(Miss::Failed(why)) => why.clone(),
            Err(miss) => describe_miss(miss),
        };
        vec![
            heat.row.name.clone(),
            lane.column.title(),
            lane.setting.label.clone(),
            range,
            optional(lane.median(|sample| sample.process_seconds)),
            optional(lane.median(|sample| sample.cpu_seconds)),
        ]
    });
    table(
        [
            "row",
            "program",
            "setting",
            "advance, s",
            "whole process, s",
            "its CPU time, s",
        ],
        rows,
    )
}

pub(super) fn describe_miss(miss: &Miss) -> String {
    match miss {
        Miss::Stopped { after } => format!("> {}", number(after.as_secs_f64())),
        Miss::Failed(_) => "failed".into(),
    }
}

pub(super) fn table(
    titles: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let titles: Vec<_> = titles.into_iter().map(|title| title.to_string()).collect();
    let rule = vec!["---".into(); titles.len()];
    let line = |cells: Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    [titles, rule].into_iter().chain(rows).map(line).collect()
}

pub(super) fn optional(value: Option<f64>) -> String {
    value.map(number).unwrap_or_default()
}

/// Three significant digits, and every digit before the point.
pub(super) fn number(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_says_when_rows_are_missing() {
        assert_eq!(
            geometric_mean([Some(2.0), Some(8.0)].into_iter()),
            "**4.00**"
        );
        assert_eq!(
            geometric_mean([Some(0.5), None].into_iter()),
            "**0.500** (1 of 2 rows)"
        );
        assert_eq!(geometric_mean([None].into_iter()), "");
    }
}
