//! The programs that the manual, the examples and the API docs of commit 07a1119 show.
//!
//! A program that follows those docs keeps working. The docs may change, but these copies do not.

use std::error::Error as AnyError;
use std::thread;

use hashlife_engine::{
    BigUint, Budget, Census, Config, Control, Engine, Error, Format, Grid, Pattern, Patterns,
    Point, ReadOptions, Rect, RepeatWatch, Rule, Search, Snapshot, Symmetry, Transform, Universe,
    Until, Variant, parse_count,
};

type Outcome = Result<(), Box<dyn AnyError>>;

const GLIDER: [(i64, i64, u8); 5] = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];

#[test]
fn a_universe_is_drawn_in_advanced_and_read() -> Outcome {
    let config = Config::default()
        .memory(512 << 20)
        .threads(2)
        .engine(Engine::Hash);
    let mut universe = Universe::new(Rule::life(), &config)?;
    universe.set_cells(&Point::default(), GLIDER)?;
    universe.advance(BigUint::from(1_u8) << 100)?;
    let snapshot = universe.snapshot();
    assert_eq!(snapshot.population().to_string(), "5");
    assert_eq!(snapshot.bounds().unwrap().x, (1_u128 << 98).into());

    universe.set_cell(&Point::new(11, 20), 1)?;
    let mut pixels = [0; 4];
    let snapshot = universe.snapshot();
    snapshot.raster_states(&Point::new(10, 20), 2, &mut pixels);
    assert_eq!(pixels, [0, 1, 0, 0]);
    Ok(())
}

#[test]
fn a_torus_is_filled_at_random() -> Outcome {
    let mut universe = Universe::new("B3678/S34678:T64,20".parse()?, &Config::default())?;
    let grid = Rect::new(-32_i64, -10_i64, 64_usize, 20_usize);
    universe.fill_random(&grid, 0.5, 1)?;
    universe.advance(25u32)?;
    let snapshot = universe.snapshot();
    let cells: Vec<(i64, i64, u8)> = snapshot.cells(&grid, 64 * 20)?;
    assert_eq!(BigUint::from(cells.len()), *snapshot.population());
    assert_eq!(snapshot.generation().to_string(), "25");
    Ok(())
}

#[test]
fn a_control_cancels_a_jump_and_a_scope() -> Outcome {
    let mut universe = Universe::new("Seeds".parse()?, &Config::default().memory(1 << 30))?;
    universe.set_cells(&Point::default(), GLIDER)?;
    let start = universe.snapshot();
    let generations = parse_count("1e6")?;
    let control = Control::default();
    let outcome = thread::scope(|scope| {
        let jump = scope.spawn(|| universe.advance_with(&generations, &control));
        assert!(control.progress() < 1.0);
        control.cancel();
        jump.join().unwrap()
    });
    assert_eq!(outcome, Err(Error::Cancelled));
    universe.restore(&start)?;
    assert_eq!(universe.generation().to_string(), "0");

    let area = Rect::new(0, 0, 999_u32, 999_u32);
    let filled = control.scope(|| universe.fill_random(&area, 0.5, 1));
    assert_eq!(filled, Err(Error::Cancelled));
    Ok(())
}

#[test]
fn snapshots_are_values() -> Outcome {
    let config = Config::default().budget(&Budget::default());
    let glider = Snapshot::from_cells(Rule::life(), &config, GLIDER)?;
    assert_eq!(glider.advance(4_u8)?, glider.shift(&Point::new(1, 1))?);

    let turned = glider.transform(Transform::Rotate180)?;
    let oncoming = turned.shift(&Point::new(60, 20))?;
    let pair = glider.union(&oncoming)?;
    assert_eq!(pair.components(1)?, [glider, oncoming]);
    Ok(())
}

#[test]
fn a_budget_is_shared_with_the_program() -> Outcome {
    let budget = Budget::new(64 << 20);
    let _universe = Universe::new(Rule::life(), &Config::default().budget(&budget))?;
    let picture = budget.reserve(40 << 20)?;
    assert!(budget.reserve(40 << 20).is_err());
    drop(picture);
    assert!(budget.reserve(40 << 20).is_ok());
    Ok(())
}

#[test]
fn patterns_are_read_and_written() -> Outcome {
    let options = ReadOptions::default();
    let builtin = hashlife_patterns::find("glider").unwrap();
    assert!(builtin.rle.ends_with("bo$2bo$3o!\n"));
    let mut glider = Pattern::from_bytes(b"bo$2bo$3o!", "paste", &options)?;
    assert_eq!(glider.format, Format::Rle);

    let mut text = Vec::new();
    let snapshot = glider.universe.snapshot();
    snapshot.write(&mut text, Format::Plaintext, &glider.metadata)?;
    assert_eq!(text, b".O.\n..O\nOOO\n");

    let folder = tempfile::tempdir()?;
    let path: String = folder.path().join("out.mc").display().to_string();
    glider.universe.advance(parse_count("2^100")?)?;
    let snapshot = glider.universe.snapshot();
    snapshot.save(path.clone(), None, &glider.metadata)?;
    assert_eq!(Pattern::open(path, &options)?.universe.snapshot(), snapshot);

    let text = b"x = 3, y = 1\n3o!\n#N Block\nx = 2, y = 2\n2o$2o!\n";
    let mut populations = Vec::new();
    for pattern in Patterns::from_bytes(text, "two", &options)? {
        populations.push(pattern?.universe.snapshot().population().to_string());
    }
    assert_eq!(populations, ["3", "4"]);
    Ok(())
}

#[test]
fn counts_rules_and_grids_are_parsed() -> Outcome {
    assert_eq!(parse_count("3*2^10 + 1e3")?, 4072u32.into());
    assert!(parse_count("1.5").is_err());
    let rect = Rect::new(-5, -5, 10_u32, 1_u128 << 100);
    assert_eq!(rect.height.bits(), 101);

    let grid: Grid = "t30+5,20".parse()?;
    assert_eq!((grid.left(), grid.width()), (-15, 30));
    assert_eq!(grid.to_string(), "T30+5,20");

    let rule: Rule = "highlife:t100".parse()?;
    assert_eq!(rule.to_string(), "B36/S23:T100,100");
    assert_eq!("B2/S/C3".parse::<Rule>()?.states(), 3);
    assert_eq!(Rule::find("Life", &[])?, Rule::life());
    Ok(())
}

#[test]
fn a_pattern_is_converted_between_forms_of_its_rule() -> Outcome {
    let history = Rule::life().to_variant(Variant::History).unwrap();
    assert_eq!(history.to_string(), "LifeHistory");
    assert_eq!(history.to_variant(Variant::Plain), Some(Rule::life()));

    let mut universe = Universe::new(history, &Config::default())?;
    universe.set_cells(&Point::default(), [(0, 0, 2), (1, 0, 3), (2, 0, 6)])?;
    let plain = universe.snapshot().convert(Rule::life())?;
    assert_eq!(plain.population().to_string(), "1");
    Ok(())
}

#[test]
#[allow(clippy::unnecessary_mut_passed)] // As the docs wrote it.
fn a_pattern_is_identified_and_watched() -> Outcome {
    let mut universe = Universe::new(Rule::life(), &Config::default())?;
    let r_pentomino = [(1, 0, 1), (2, 0, 1), (0, 1, 1), (1, 1, 1), (1, 2, 1)];
    universe.set_cells(&Point::default(), r_pentomino)?;
    let control = Control::default();
    let identity = universe
        .snapshot()
        .identify(&Default::default(), &control)?;
    assert_eq!(
        identity.to_string(),
        "settles at generation 1103 with 116 cells"
    );
    let commonest = &identity.census[0];
    assert_eq!((commonest.count, commonest.name), (8, Some("block")));
    assert!(universe.advance_until(Until::Periodic, &2000_u32.into(), &control)?);

    let mut universe = Universe::new(Rule::life(), &Config::default())?;
    universe.set_cells(&Point::default(), [(0, 0, 1), (1, 0, 1), (2, 0, 1)])?;
    let mut watch = RepeatWatch::default();
    while watch.observe(&mut universe)?.is_none() {
        universe.advance(1u32)?;
    }
    assert!(*universe.generation() < 10_u8.into());
    Ok(())
}

#[test]
fn soups_are_searched() -> Outcome {
    let symmetry: Symmetry = "d2_+1".parse()?;
    assert_eq!(symmetry.to_string(), "D2_+1");
    let cells = symmetry.soup("alpha0");
    let has_mirror_image = |&(x, y, state): &(i64, i64, u8)| cells.contains(&(x, -y, state));
    assert!(cells.iter().all(has_mirror_image));

    let mut search = Search::default();
    search.seed = "alpha".to_owned();
    let mut census: Census = search.run(0..60)?;
    census.merge(&search.run(60..100)?)?;
    assert_eq!(census, search.run(0..100)?);
    assert_eq!(census.finds()[0].name.as_deref(), Some("block"));
    Ok(())
}
