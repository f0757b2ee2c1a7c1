//! Random soups under random rules of every family, on random grids of every topology.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use hashlife_engine::{Config, Engine, Error, Kernel, Pattern, ReadOptions};

use crate::golly::Golly;
use crate::judge::{Outcome, Tally, compare};

/// The name of a generated rule file's rule.
const GENERATED: &str = "Generated";

/// Runs the case of this seed. If it fails, its files are kept.
pub fn check(golly: &Golly, seed: u64, tally: &mut Tally) -> Result<()> {
    let rng = &mut Rng::with_seed(seed);
    let mut folder = tempfile::tempdir()?;
    let (rule, states) = rule(rng, folder.path(), golly.has_super)?;
    let (suffix, width, height) = grid(rng);
    let start = rng.u64(..4);
    let gens = pick(rng, &[1..4, 1..40, 40..200]);
    let gens = rng.u64(gens);
    let ((x, width), (y, height)) = (span(rng, width), span(rng, height));
    let path = folder.path().join("soup.rle");
    let header = format!("x = {width}, y = {height}, rule = {rule}{suffix}");
    let cells = soup(rng, width, height, states);
    fs::write(
        &path,
        format!("#CXRLE Pos={x},{y} Gen={start}\n{header}\n{cells}!\n"),
    )?;

    let rules = if rule == GENERATED {
        folder.path().into()
    } else {
        golly.rules()
    };
    let outcome = check_file(golly, &path, &rules, start, gens);
    folder.disable_cleanup(outcome.is_err());
    let outcome = outcome.with_context(|| path.display().to_string());
    tally.record(
        &format!("seed {seed}, {rule}{suffix}, {gens} generations"),
        outcome,
    );
    Ok(())
}

fn check_file(golly: &Golly, path: &Path, rules: &Path, start: u64, gens: u64) -> Result<Outcome> {
    let answer = golly.run(path, rules, &start.into(), gens)?;
    let answer = answer.context("bgolly cannot run it")?;
    for engine in [Engine::Auto, Engine::Hash, Engine::Tile] {
        for kernel in Kernel::available() {
            // With no folders given, WireWorld and LifeHistory are our own.
            let mut options = ReadOptions::default();
            options.config = Config::default().engine(engine).kernel(kernel);
            let mut universe = Pattern::open(path, &options)?.universe;
            let rule = universe.rule().to_string();
            ensure!(rule == answer.rule, "{rule} is {} in Golly", answer.rule);
            let is_table = [GENERATED, "WireWorld"]
                .iter()
                .any(|name| rule.starts_with(name));
            match universe.advance(gens) {
                Err(Error::EngineUnsuited { .. }) if engine == Engine::Tile && is_table => {}
                result => (result.map_err(Into::into))
                    .and_then(|()| compare(&universe.snapshot(), &answer.cells))
                    .with_context(|| format!("{engine:?} engine, {} kernel", kernel.name()))?,
            }
        }
    }
    Ok(Outcome::Agreed)
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// A rule and its number of states. A rule file goes into `folder`.
fn rule(rng: &mut Rng, folder: &Path, has_super: bool) -> Result<(String, u16)> {
    let (neighbours, suffix, bits) = pick(
        rng,
        &[(8, "", 512), (8, "", 512), (6, "H", 128), (4, "V", 32)],
    );
    let letters = neighbours == 8 && rng.bool();
    let first_birth = pick(rng, &[1, 2, 3]);
    let birth = conditions(rng, first_birth..=neighbours, letters);
    let survival = conditions(rng, 0..=neighbours, letters);
    let states = pick(rng, &[3, 3, 4, 5, 8, 9, 17, 64, 129, 256]);
    let b0 = rng.bool();
    Ok(match rng.u8(..if has_super { 22 } else { 18 }) {
        0..3 => (format!("B{birth}/S{survival}{suffix}"), 2),
        3..5 => (format!("B0{birth}/S{survival}{suffix}"), 2),
        5 => (map(rng, bits, b0), 2),
        6 => (format!("W{}", rng.u8(..128) * 2), 2),
        7..10 => (format!("{survival}/{birth}/{states}{suffix}"), states),
        10 => (format!("{}/{states}", map(rng, bits, false)), states),
        11 => {
            let (name, states) = pick(rng, &[("WireWorld", 4), ("LifeHistory", 7)]);
            (name.into(), states)
        }
        16 | 17 => {
            let (name, states) = pick(rng, &[("JvN29", 29), ("Nobili32", 32), ("Hutton32", 32)]);
            (name.into(), states)
        }
        18.. => {
            let base = match rng.u8(..6) {
                0 => "Life".into(),
                1 => map(rng, bits, false),
                2 => format!(
                    "B0{birth}/S{}{neighbours}{suffix}",
                    survival.replace(&neighbours.to_string(), "")
                ),
                _ => format!("B{birth}/S{survival}{suffix}"),
            };
            let (name, states) = pick(rng, &[("History", 7), ("Super", 26), ("Investigator", 21)]);
            (base + name, states)
        }
        kind => {
            let states = pick(rng, &[2, 3, 3, 4, 5, 9, 20]);
            let section = if kind == 12 {
                tree(rng, states)
            } else {
                table(rng, states)
            };
            let text = format!("@RULE {GENERATED}\n{section}");
            fs::write(folder.join(format!("{GENERATED}.rule")), text)?;
            (GENERATED.into(), states)
        }
    })
}

fn conditions(rng: &mut Rng, counts: std::ops::RangeInclusive<usize>, letters: bool) -> String {
    let mut text = String::new();
    for count in counts {
        if rng.bool() {
            continue;
        }
        text += &count.to_string();
        let known = &"cekainyqjrtwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
        let chosen: String = known.chars().filter(|_| letters && rng.bool()).collect();
        if !chosen.is_empty() {
            text = text + pick(rng, &["", "-"]) + &chosen;
        }
    }
    text
}

fn map(rng: &mut Rng, bits: usize, b0: bool) -> String {
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::from("MAP");
    // The first digit's highest bit is birth on no neighbours.
    text.push(digits[32 * usize::from(b0) + rng.usize(..32)].into());
    text.extend((1..bits / 6).map(|_| char::from(pick(rng, digits))));
    // Two bits are left. Whether Golly's spelling keeps the other four depends on its version.
    text.push(digits[16 * rng.usize(..4)].into());
    text
}

fn table(rng: &mut Rng, states: u16) -> String {
    let (neighbourhood, inputs, symmetries) = pick(
        rng,
        &[
            ("vonNeumann", 5, "rotate4 rotate4reflect reflect_horizontal"),
            (
                "Moore",
                9,
                "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
            ),
            ("hexagonal", 7, "rotate2 rotate3 rotate6 rotate6reflect"),
            ("oneDimensional", 3, "reflect"),
        ],
    );
    let symmetries: Vec<&str> = symmetries.split(' ').chain(["none", "permute"]).collect();
    let symmetry = pick(rng, &symmetries);
    let mut text =
        format!("@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
    // Golly expands `permute` into every order of the distinct sets, so there are few of them.
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let sets = [states.into(), 2, rng.usize(1..=states.min(4).into())].map(|size| {
        let mut set = all.clone();
        rng.shuffle(&mut set);
        set[..size].join(",")
    });
    for i in 0..inputs {
        text += &format!("var any{i}={{{}}}\n", sets[0]);
    }
    for (name, set) in [("b", 1), ("a", 2), ("C", 1)] {
        text += &format!("var {name}={{{}}}\n", sets[set]);
    }
    text += &format!("{}0\n", "0,".repeat(inputs));
    for _ in 0..rng.usize(1..16) {
        let mut line: Vec<String> = (0..inputs).map(|i| format!("any{i}")).collect();
        let mut outputs = vec![pick(rng, &all)];
        for _ in 0..rng.usize(1..5) {
            let state = pick(rng, &all);
            line[rng.usize(..inputs)] = pick(rng, &["a", "b", "C", "0", &state]).into();
        }
        outputs.extend(line.iter().filter(|word| !word.starts_with("any")).cloned());
        text += &format!("{},{}\n", line.join(","), pick(rng, &outputs));
    }
    text
}

fn tree(rng: &mut Rng, states: u16) -> String {
    let (neighbours, width) = (pick(rng, &[4, 8]), rng.usize(2..30));
    let nodes = neighbours * width + 1;
    let mut text =
        format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n");
    for node in 0..nodes {
        let below = match node / width {
            0 => 0..states.into(),
            layer => (layer - 1) * width..layer * width,
        };
        text += &(node / width + 1).to_string();
        for state in 0..states {
            // The first branch of each layer leads to state 0, so that empty space stays empty.
            let quiet = node % width == 0 && state == 0;
            text += &format!(
                " {}",
                if quiet {
                    below.start
                } else {
                    rng.usize(below.clone())
                }
            );
        }
        text += "\n";
    }
    text
}

/// A suffix, and the grid's width and height, 0 where unbounded.
fn grid(rng: &mut Rng) -> (String, i64, i64) {
    let [w, h] = [(); 2].map(|()| {
        let sizes = pick(rng, &[1..5, 5..40, 5..40, 31..34, 63..66, 40..300]);
        rng.i64(sizes)
    });
    let shift = rng.i64(-70..70);
    let letter = pick(rng, &['P', 'T']);
    match rng.u8(..16) {
        0 => (format!(":P{w},{h}"), w, h),
        1 => (format!(":T{w},{h}"), w, h),
        2 => (format!(":T{w}{shift:+},{h}"), w, h),
        3 => (format!(":T{w},{h}{shift:+}"), w, h),
        4 => (format!(":{letter}0,{h}"), 0, h),
        5 => (format!(":{letter}{w},0"), w, 0),
        6 => (format!(":K{w}*,{h}"), w, h),
        7 => (format!(":K{w},{h}*"), w, h),
        8 => (format!(":K{w}*{shift:+},{h}"), w, h),
        9 => (format!(":K{w},{h}*{shift:+}"), w, h),
        10 => (format!(":C{w},{h}"), w, h),
        11 => (format!(":S{w}"), w, w),
        _ => (String::new(), 0, 0),
    }
}

/// Where the soup starts along a side of the grid, and its length.
fn span(rng: &mut Rng, side: i64) -> (i64, i64) {
    if side == 0 {
        return (rng.i64(-100..100), rng.i64(1..40));
    }
    let length = if rng.bool() { side } else { rng.i64(1..=side) };
    (rng.i64(0..=side - length) - side / 2, length)
}

/// Random cells as RLE, without run counts.
fn soup(rng: &mut Rng, width: i64, height: i64, states: u16) -> String {
    let density = pick(rng, &[0.1, 0.4, 0.8]);
    let mut text = String::new();
    for _ in 0..height {
        for _ in 0..width {
            let any = rng.u16(1..states) as u8;
            let state = if rng.f64() < density {
                pick(rng, &[1, any])
            } else {
                0
            };
            match state {
                0 | 1 if states == 2 => text.push(['b', 'o'][usize::from(state)]),
                0 => text.push('.'),
                1..=24 => text.push((b'A' + state - 1).into()),
                _ => {
                    text.extend([b'o' + (state - 1) / 24, b'A' + (state - 1) % 24].map(char::from))
                }
            }
        }
        text += "$\n";
    }
    text
}
