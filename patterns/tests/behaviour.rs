//! Each built-in pattern does what its line says.

use hashlife_engine::{
    BigUint, Config, Engine, Format, Pattern, Point, ReadOptions, Rect, Snapshot, Universe,
};

fn open(name: &str) -> Pattern {
    let rle = hashlife_patterns::find(name).unwrap().rle;
    Pattern::from_bytes(rle.as_bytes(), name, &ReadOptions::default()).unwrap()
}

fn after(name: &str, generations: u64) -> Universe {
    let mut universe = open(name).universe;
    universe.advance(generations).unwrap();
    universe
}

/// At generations in rising order.
fn populations<const N: usize>(name: &str, generations: [u64; N]) -> [u64; N] {
    let mut universe = open(name).universe;
    generations.map(|generation| {
        let ahead = generation - universe.generation();
        universe.advance(ahead).unwrap();
        universe.snapshot().population().try_into().unwrap()
    })
}

fn population(name: &str, generation: u64) -> u64 {
    populations(name, [generation])[0]
}

/// Adds a glider that flies south-east from (x, y), or with a `heading` of -1 north-west.
fn launch(universe: &mut Universe, (x, y): (i64, i64), heading: i64) {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let cells = glider.map(|(x, y)| (heading * x, heading * y, 1));
    universe.set_cells(&Point::new(x, y), cells).unwrap();
}

fn cells_in(universe: &Universe, x: i64, y: i64, width: u32, height: u32) -> usize {
    let rect = Rect::new(x, y, width, height);
    universe.snapshot().cells(&rect, 9999).unwrap().len()
}

fn moved(name: &str, x: i64, y: i64) -> Snapshot {
    let mut universe = open(name).universe;
    universe
        .edit(|cells| cells.shift(&Point::new(x, y)))
        .unwrap();
    universe.snapshot()
}

#[test]
fn each_file_agrees_with_the_index_and_is_as_our_writer_writes_it() {
    for builtin in hashlife_patterns::all() {
        let Pattern {
            universe, metadata, ..
        } = open(builtin.name);
        assert_eq!(metadata.name.as_deref(), Some(builtin.title));
        assert_eq!(
            metadata.author.as_deref().unwrap_or("unknown"),
            builtin.discoverer
        );
        assert_eq!(metadata.comments, [builtin.about]);
        let mut text = Vec::new();
        universe
            .snapshot()
            .write(&mut text, Format::Rle, &metadata)
            .unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), builtin.rle);
    }
}

#[test]
fn names_are_found_however_they_are_typed() {
    assert_eq!(
        hashlife_patterns::find("Gosper Gun").unwrap().name,
        "gosper-gun"
    );
    assert_eq!(hashlife_patterns::find("gosper"), None);
}

#[test]
fn still_lifes_oscillators_and_ships_first_repeat_at_their_period() {
    for (name, cells, period, x, y) in [
        ("block", 4, 1, 0, 0),
        ("beehive", 6, 1, 0, 0),
        ("blinker", 3, 2, 0, 0),
        ("toad", 6, 2, 0, 0),
        ("pulsar", 48, 3, 0, 0),
        ("beacon", 6, 2, 0, 0),
        ("figure-eight", 18, 8, 0, 0),
        ("galaxy", 48, 8, 0, 0),
        ("pentadecathlon", 12, 15, 0, 0),
        ("queen-bee-shuttle", 23, 30, 0, 0),
        ("twin-bees-shuttle", 38, 46, 0, 0),
        ("eater", 7, 1, 0, 0),
        ("eater-2", 19, 1, 0, 0),
        ("snark", 49, 1, 0, 0),
        ("buckaroo", 23, 30, 0, 0),
        ("glider", 5, 4, 1, 1),
        ("lwss", 9, 4, -2, 0),
        ("mwss", 11, 4, -2, 0),
        ("hwss", 13, 4, -2, 0),
        ("schick-engine", 40, 12, -6, 0),
        ("dart", 34, 3, 0, -1),
        ("spider", 76, 5, 0, -1),
        ("loafer", 20, 7, -1, 0),
        ("weekender", 36, 7, 0, -2),
        ("copperhead", 30, 10, 0, -1),
        ("cordership", 100, 96, -8, -8),
        ("sir-robin", 282, 6, -1, -2),
    ] {
        let goal = moved(name, x, y);
        let mut universe = open(name).universe;
        let first = (1..=period).find(|_| {
            universe.advance(1_u8).unwrap();
            universe.snapshot().same_cells(&goal)
        });
        assert_eq!(
            (population(name, 0), first),
            (cells, Some(period)),
            "{name}"
        );
    }
}

#[test]
fn the_gun_is_back_with_one_more_glider_every_30_generations() {
    for shots in [1, 2, 1 << 40] {
        assert_eq!(population("gosper-gun", 30 * shots), 36 + 5 * shots);
        let mut gun = after("gosper-gun", 30 * shots);
        gun.edit(|cells| cells.crop(&Rect::new(0, 0, 36u8, 9u8)))
            .unwrap();
        assert!(gun.snapshot().same_cells(&moved("gosper-gun", 0, 0)));
    }
}

#[test]
fn the_methuselahs_settle_when_they_should() {
    for (name, time, cells) in [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("diehard", 130, 0),
        ("rabbits", 17331, 1744),
        ("lidka", 29053, 1625),
    ] {
        let times = [time - 1, time, time + 1, time + 2, time + (1 << 30)];
        let [before, then, after, again, later] = populations(name, times);
        // What is left has period 2.
        assert_ne!(before, after, "{name}");
        assert_eq!([then, again, later], [cells; 3], "{name}");
    }
}

#[test]
fn the_spacefiller_covers_a_diamond_at_half_density() {
    let time = 1u64 << 20;
    let filled = after("spacefiller", time).snapshot();
    let bounds = filled.bounds().unwrap();
    assert_eq!(
        [&bounds.width, &bounds.height],
        [&BigUint::from(27 + time); 2]
    );
    let density = population("spacefiller", time) as f64 / (time * time / 2) as f64;
    assert!((density - 0.5).abs() < 1e-4, "{density}");
}

#[test]
fn one_jump_of_the_spacefiller_gives_the_cells_of_single_steps() {
    let on = |engine| {
        let start = open("spacefiller").universe.snapshot();
        Universe::from_snapshot(&start, &Config::default().engine(engine)).unwrap()
    };
    let mut stepped = on(Engine::Tile);
    for power in 0..=12 {
        let mut jumped = on(Engine::Hash);
        jumped.advance(1_u32 << power).unwrap();
        let behind = jumped.generation() - stepped.generation();
        stepped.advance(behind).unwrap();
        assert!(
            jumped.snapshot().same_cells(&stepped.snapshot()),
            "2^{power}"
        );
    }
}

#[test]
fn the_eaters_swallow_a_glider_on_each_of_their_lanes() {
    for (name, lanes) in [("eater", -7..=-7), ("eater-2", -9..=-6)] {
        for lane in -10..=-5 {
            let mut universe = open(name).universe;
            launch(&mut universe, (lane, -8), 1);
            universe.advance(90_u8).unwrap();
            let mended = universe.snapshot().same_cells(&moved(name, 0, 0));
            assert_eq!(mended, lanes.contains(&lane), "{name}, lane {lane}");
        }
    }
}

#[test]
fn the_reflectors_turn_two_gliders_and_are_left_whole() {
    let turns = |name, from, heading, gap: u32, (x, y)| {
        let mut universe = open(name).universe;
        for wait in [gap, 600 - gap] {
            launch(&mut universe, from, heading);
            universe.advance(wait).unwrap();
        }
        let turned = cells_in(&universe, x, y, 100, 100);
        universe
            .edit(|cells| cells.crop(&Rect::new(-50, -50, 100_u8, 100_u8)))
            .unwrap();
        turned == 10 && universe.snapshot().same_cells(&moved(name, 0, 0))
    };
    assert!(turns("snark", (19, 26), -1, 43, (-170, 80)));
    assert!(!turns("snark", (19, 26), -1, 42, (-170, 80)));
    assert!(turns("buckaroo", (-8, -11), 1, 30, (80, -170)));
}

#[test]
fn guns_puffers_and_rakes_add_the_same_cells_in_each_period() {
    for (name, period, cells) in [
        ("p46-gun", 46, 5),
        ("ak94-gun", 94, 5),
        ("simkin-gun", 120, 10),
        ("blinker-puffer", 8, 3),
        ("puffer-train", 420, 1320),
        ("block-layer", 288, 32),
        ("noahs-ark", 1344, 560),
        ("space-rake", 20, 5),
        ("backrake", 8, 5),
    ] {
        let [first, next, later] = populations(name, [999, 1000, 2999].map(|laps| laps * period));
        assert_eq!(
            [next - first, later - first],
            [cells, 2000 * cells],
            "{name}"
        );
    }
}

#[test]
fn the_sawtooth_reaches_new_heights_and_falls_back() {
    let time = |tooth, share| share * (121_u64.pow(tooth) - 1);
    let times = [time(2, 24), time(2, 48), time(4, 24), time(4, 48)];
    assert_eq!(populations("sawtooth", times), [1191, 177, 14_783_551, 177]);
}

#[test]
fn logarithmic_growth_adds_ten_cells_for_each_doubling() {
    let times = [10, 20, 40].map(|power| 1 << power);
    assert_eq!(populations("log-growth", times), [822, 922, 1122]);
}

#[test]
fn the_primer_sends_out_the_primes() {
    let sieve = after("primer", 120 * 60);
    // A ship leaves from column 64, and flies 60 cells before the next is due.
    let sent = (2..60).filter(|n| cells_in(&sieve, 64 - 60 * (60 - n), 294, 5, 6) > 0);
    let primes = (2..60).filter(|n| (2..*n).all(|factor| n % factor != 0));
    assert_eq!(sent.collect::<Vec<_>>(), primes.collect::<Vec<_>>());
}

#[test]
fn gotts_dots_grow_faster_once_another_engine_has_started() {
    let [first, second] = populations("gotts-dots", [1 << 20, 1 << 44]);
    let (before, after) = (
        first as f64 / 2_f64.powi(20),
        second as f64 / 2_f64.powi(44),
    );
    assert!(before < 1.58 && after > 1.64, "{before}, {after}");
}

#[test]
fn quadratic_growers_grow_as_the_square_of_the_time() {
    for (name, powers, slack) in [
        ("breeder", [24, 25], 0.001),
        ("quadratic-20", [24, 25], 0.01),
        ("wedge", [24, 25], 0.1),
        ("metacatacryst", [28, 30], 0.25),
    ] {
        let [first, second] = populations(name, powers.map(|power| 1 << power));
        let exponent = (second as f64 / first as f64).log2() / f64::from(powers[1] - powers[0]);
        assert!((exponent - 2.0).abs() < slack, "{name}: {exponent}");
    }
}

#[test]
fn the_replicator_becomes_two_of_itself() {
    let mut pair = open("replicator").universe;
    pair.clear();
    for by in [-2, 2] {
        let copy = moved("replicator", by, by);
        pair.edit(|cells| cells.union(&copy)).unwrap();
    }
    assert!(
        after("replicator", 12)
            .snapshot()
            .same_cells(&pair.snapshot())
    );
}
