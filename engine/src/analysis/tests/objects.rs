//! How `identify` takes patterns apart.

use super::*;

fn union(parts: impl IntoIterator<Item = (Snapshot, (i64, i64))>) -> Universe {
    let moved = (parts.into_iter()).map(|(cells, (x, y))| cells.shift(&Point::new(x, y)).unwrap());
    let all = moved.reduce(|all, part| all.union(&part).unwrap()).unwrap();
    Universe::from_snapshot(&all, all.config()).unwrap()
}

#[test]
fn a_ship_that_will_meet_a_spark_has_not_settled() {
    let mut universe = read(P5_SPARKER);
    draw(&mut universe, (60, -9), LWSS);
    let identity = identify(&universe);
    assert!(*identity.since().unwrap() > 100_u8.into());
    let ash = universe.snapshot().advance(1_u32 << 20).unwrap();
    assert_eq!(*ash.population(), 17_u8.into());
    assert_eq!(identity.population, 17_u8.into());
    let reached = universe.advance_until(Until::Periodic, &4096_u32.into(), &Control::default());
    assert!(reached.unwrap());
    assert_eq!(Some(universe.generation()), identity.since());
}

#[test]
fn corderships_are_counted_one_by_one_near_or_far() {
    let ship = builtin("cordership").snapshot();
    let code = ship.apgcode(96).unwrap().unwrap();
    for gap in [70, 1000, 1 << 40] {
        let phases = (0..3).map(|n| ship.advance(17 * n as u64).unwrap().with_generation(0_u8));
        let fleet = identify(&union(phases.zip([(0, 0), (gap, 0), (2 * gap, 0)])));
        assert_eq!(fleet.behaviour, Behaviour::Spaceship, "{gap}");
        assert_eq!(census(&fleet), format!("3 {code}"), "{gap}");
    }
}

#[test]
fn ships_that_follow_each_other_in_one_lane_are_not_run_to_their_common_period() {
    let ships = ["lwss", "schick-engine", "mwss"].map(|name| builtin(name).snapshot());
    let flies_left = |ship: Snapshot| match ship.advance(12_u8).unwrap().bounds() {
        Some(later) if later.x < ship.bounds().unwrap().x => ship,
        _ => ship.transform(Transform::Rotate180).unwrap(),
    };
    let mut universe = union(
        ships
            .map(flies_left)
            .into_iter()
            .zip([(0, 0), (60, 0), (120, 0)]),
    );
    draw(&mut universe, (400, 400), BLOCK);
    let identity = within(&universe, 12);
    assert_eq!(identity.behaviour, Behaviour::Settles);
    assert_eq!(identity.census.len(), 4);
}

#[test]
fn a_collection_of_oscillators_has_its_census_and_its_common_period() {
    let names = [
        "pulsar",
        "figure-eight",
        "twin-bees-shuttle",
        "buckaroo",
        "galaxy",
    ];
    let parts = names.map(|name| builtin(name).snapshot());
    let sparker = read(P5_SPARKER).snapshot();
    let places = (0..).map(|n| (100 * n, 0));
    let universe = union(parts.into_iter().chain([sparker]).zip(places));
    // The common period is far past what may be searched.
    let identity = within(&universe, 256);
    assert_eq!(identity.to_string(), "oscillator of period 2760");
    assert_eq!(identity.census.iter().map(|e| e.count).sum::<u64>(), 6);
    assert_eq!(within(&universe, 45).behaviour, Behaviour::Unknown);
}

#[test]
fn thousands_of_oscillators_of_two_kinds_are_counted() {
    let pair = ["buckaroo", "twin-bees-shuttle"].map(|name| builtin(name).snapshot());
    let pair = union(pair.into_iter().zip([(0, 0), (0, 32)])).snapshot();
    let places = (0..2048).map(|n| (n % 64, n / 64, 1));
    let places = Snapshot::from_cells(Rule::life(), pair.config(), places).unwrap();
    let all = places.kronecker(&pair, &Point::new(64, 64)).unwrap();
    let identity = identify(&union([(all, (0, 0))]));
    let counts = Vec::from_iter(identity.census.iter().map(|entry| entry.count));
    assert_eq!((counts, identity.unsplit), (vec![2048, 2048], 0));
}

#[test]
fn a_common_period_may_pass_any_machine_integer() {
    // In WireWorld a ring of wire with one electron has its length for a period.
    let primes = [
        3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61,
    ];
    let mut universe = pattern("WireWorld", "");
    for (row, half) in (0..).zip(primes) {
        let wire = "3".repeat(half - 1);
        let ring = format!(".21{}\n3{}3\n.{wire}", &wire[2..], ".".repeat(half - 1));
        draw(&mut universe, (0, 6 * row), &ring);
    }
    let identity = identify(&universe);
    let product: BigUint = primes.into_iter().map(BigUint::from).product();
    assert_eq!(identity.period, Some(product * 2_u8));
    assert_eq!(identity.census.len(), primes.len());
}

#[test]
fn under_a_flashing_background_every_period_is_even() {
    for rule in ["B01245/S0125", "R1,C2,S0-2,5,B0-2,4-5"] {
        let block = identify(&pattern(rule, BLOCK));
        assert_eq!(block.behaviour, Behaviour::Oscillator, "{rule}");
        assert_eq!(block.apgcode.as_deref(), Some("xp2_33"), "{rule}");
    }
    // Without B0, this rule has the same stored cells.
    let ship = |rule: &str| {
        let mut ship = read("xq3_233te");
        ship.set_rule(rule.parse().unwrap()).unwrap();
        identify(&ship).to_string()
    };
    assert!(ship("B3678/S34678").starts_with("spaceship of period 3,"));
    assert!(ship("B01245/S0125").starts_with("spaceship of period 6,"));
}

#[test]
fn what_had_settled_before_it_was_given_is_not_said_to_settle_then() {
    for (picture, generations, answer) in [
        (
            ACORN,
            6000_u32,
            "already settled at generation 6000 with 633 cells",
        ),
        (ACORN, 5000, "settles at generation 5206 with 633 cells"),
        (DIEHARD, 200, "already extinct at generation 200"),
        (
            BLOCK,
            7,
            "still life of 4 cells, already at generation 7: block",
        ),
    ] {
        let mut universe = life(picture);
        universe.advance(generations).unwrap();
        assert_eq!(identify(&universe).to_string(), answer);
    }
}

#[test]
fn an_estimate_looks_past_the_limit_where_that_is_cheap() {
    // Michael Simkin's switch engine ping-pong, which looks linear for its first million generations.
    let ping_pong = read(
        "1148bo$1148b2o1076$145bo$144bo$144b3o158$3bo$b2o$o$bo182353$210513bo$210512bo$\
         210512b3o141$210354bo$210353b3o$210355bo!",
    );
    let identity = identify(&ping_pong);
    assert!(identity.generation > (1_u32 << 20).into());
    assert_ne!(identity.behaviour, Behaviour::Growing(Growth::Linear));
}

/// A square of so many blocks a side, and a glider that flies away from it.
fn blocks_and_a_glider(side: i64, budget: &Budget) -> Snapshot {
    let config = Config::default().budget(budget).threads(1);
    let make = |cells: Vec<_>| Snapshot::from_cells(Rule::life(), &config, cells).unwrap();
    let row = make((0..side).map(|x| (x, 0, 1)).collect());
    let column = make((0..side).map(|y| (0, y, 1)).collect());
    let square = row.kronecker(&column, &Point::new(1, 1)).unwrap();
    let block = make(vec![(0, 0, 1), (1, 0, 1), (0, 1, 1), (1, 1, 1)]);
    let blocks = square.kronecker(&block, &Point::new(8, 8)).unwrap();
    let glider = life(GLIDER)
        .snapshot()
        .shift(&Point::new(8 * side, 8 * side));
    blocks.union(&glider.unwrap()).unwrap()
}

#[test]
fn the_lists_of_an_analysis_count_against_the_memory_limit() {
    let budget = Budget::new(16 << 20);
    let attempt = |side| {
        let cells = blocks_and_a_glider(side, &budget);
        let options = IdentifyOptions {
            config: cells.config().clone(),
            ..Default::default()
        };
        let mut universe = Universe::from_snapshot(&cells, cells.config()).unwrap();
        let control = Control::default();
        let until = universe.advance_until(Until::Periodic, &4096_u32.into(), &control);
        (cells.identify(&options, &control), until)
    };
    let (small, until) = attempt(32);
    assert_eq!(
        (census(&small.unwrap()).as_str(), until),
        ("1024 block, 1 glider", Ok(true))
    );
    let (large, until) = attempt(512);
    // The proof on the tree needs no lists, but the census does.
    let large = large.unwrap();
    assert_eq!((large.behaviour, large.unsplit), (Behaviour::Settles, 1));
    assert_eq!(until, Ok(true));
}

#[test]
fn a_pattern_too_large_to_take_apart_is_said_to_be_unsplit() {
    let cells = blocks_and_a_glider(2048, &Budget::default());
    let mut universe = Universe::from_snapshot(&cells, cells.config()).unwrap();
    for (glider, behaviour) in [(true, Behaviour::Settles), (false, Behaviour::StillLife)] {
        if !glider {
            let blocks = cells.crop(&Rect::new(0, 0, 16384_u16, 16384_u16)).unwrap();
            universe.restore(&blocks).unwrap();
        }
        let identity = identify(&universe);
        assert_eq!(identity.behaviour, behaviour);
        assert_eq!((identity.census.len(), identity.unsplit), (0, 1));
        assert_eq!(
            identity.details(),
            ["1 part is unsplit: taking it apart passes a limit on work or memory"]
        );
    }
}

#[test]
fn a_fly_by_is_noticed_beside_a_pattern_that_is_too_large_to_list() {
    let mut fly_by = life(PENTADECATHLON);
    draw(&mut fly_by, (46, -9), LWSS);
    let blocks = blocks_and_a_glider(2048, &Budget::default());
    let identity = identify(&union([(blocks, (100, 100)), (fly_by.snapshot(), (0, 0))]));
    assert_eq!(identity.since(), Some(&96_u8.into()));
}
