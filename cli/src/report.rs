//! The state of a universe, for people and as JSON.

use std::fmt::Display;
use std::time::Duration;

use anyhow::Result;
use hashlife_engine::{Rect, Universe};
use indicatif::HumanBytes;
use serde_json::{Map, Value, json};

use crate::output;

/// Facts in order, each under a JSON key and on a labelled line.
#[derive(Default)]
pub struct Report {
    object: Map<String, Value>,
    lines: Vec<(&'static str, String)>,
}

impl Report {
    /// `advanced_in` is the time that the universe took to get here, if it was advanced.
    pub fn new(universe: &Universe, advanced_in: Option<Duration>) -> Result<Report> {
        let snapshot = universe.try_snapshot()?;
        let stats = universe.stats();
        let mut report = Report::default();
        report.text("rule", "Rule", snapshot.rule());
        report.text("generation", "Generation", snapshot.generation());
        report.text("population", "Population", snapshot.population());
        let bounds = snapshot.bounds().map(|bounds| {
            let (x, y, width, height) = (&bounds.x, &bounds.y, &bounds.width, &bounds.height);
            report.line("Bounds", format_args!("{width} by {height} at ({x}, {y})"));
            rectangle(bounds)
        });
        let peak = peak_resident_bytes().unwrap_or(stats.memory_bytes);
        report.key("bounds", bounds);
        report.key("seconds", advanced_in.unwrap_or_default().as_secs_f64());
        report.key("peak_memory_bytes", peak);
        report.key("kernel", stats.kernel.name());
        report.key("threads", stats.threads);
        if let Some(time) = advanced_in {
            report.line("Time", format_args!("{time:.2?}"));
            report.line("Memory", HumanBytes(peak));
        }
        Ok(report)
    }

    /// Adds a fact to both forms.
    pub fn text(&mut self, key: &str, label: &'static str, text: impl Display) {
        let text = text.to_string();
        self.line(label, &text);
        self.key(key, text);
    }

    /// Adds a fact to the JSON alone.
    pub fn key(&mut self, key: &str, value: impl Into<Value>) {
        self.object.insert(key.into(), value.into());
    }

    /// Adds a fact to the text alone.
    pub fn line(&mut self, label: &'static str, text: impl Display) {
        self.lines.push((label, text.to_string()));
    }

    /// Adds lines to the text alone, under one label.
    pub fn lines(&mut self, label: &'static str, texts: Vec<String>) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        self.lines.extend(labels.zip(texts));
    }

    pub fn print(self, as_json: bool) -> Result<()> {
        if as_json {
            return output::json(&self.object.into());
        }
        self.lines
            .iter()
            .try_for_each(|(label, text)| output::line(format_args!("{label:<12}{text}")))
    }
}

/// A rectangle as JSON.
pub fn rectangle(rect: &Rect) -> Value {
    let [x, y] = [&rect.x, &rect.y].map(ToString::to_string);
    let [width, height] = [&rect.width, &rect.height].map(ToString::to_string);
    json!({"x": x, "y": y, "width": width, "height": height})
}

/// Only Linux says; elsewhere the engine's own count stands in.
fn peak_resident_bytes() -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
}
