//! Each claim of `identify` is checked by running on, with nothing from `analysis` or `objects`.

use fastrand::Rng;

use super::*;

/// The longest period of an object that is put into a scene.
const LONGEST_PERIOD: u64 = 30;
/// How many periods a pattern is run on, so that its ships are far from all else.
const FAR_LAPS: u64 = 1 << 12;

fn seeds(default: u64) -> std::ops::Range<u64> {
    let given = std::env::var("HASHLIFE_SEEDS").ok();
    0..given.map_or(default, |count| count.parse().unwrap())
}

fn identity(cells: &Snapshot, generations: u32) -> Identity {
    let options = IdentifyOptions {
        config: cells.config().clone(),
        max_generations: generations.into(),
        ..Default::default()
    };
    cells.identify(&options, &Control::default()).unwrap()
}

fn from_code(code: &str, like: &Snapshot) -> Snapshot {
    let options = ReadOptions {
        rule: Some(like.rule().clone()),
        config: like.config().clone(),
        ..Default::default()
    };
    let pattern = Pattern::from_bytes(code.as_bytes(), code, &options);
    pattern.unwrap().universe.snapshot()
}

fn period_of(code: &str) -> u64 {
    let (prefix, _) = code.split_once('_').unwrap();
    match prefix.strip_prefix("xs") {
        Some(_) => 1,
        None => prefix[2..].parse().unwrap(),
    }
}

fn corner(cells: &Snapshot) -> [BigInt; 2] {
    let bounds = cells.bounds().unwrap();
    [bounds.x.clone(), bounds.y.clone()]
}

/// One of each object that some small soups leave.
fn zoo(rule: &str, soups: u64) -> Vec<Snapshot> {
    let mut universe = pattern(rule, "");
    let mut codes = std::collections::BTreeSet::new();
    for seed in 0..soups {
        universe.clear();
        let square = Rect::new(0, 0, 7_u8, 7_u8);
        universe.fill_random(&square, 0.4, seed).unwrap();
        // What is still large by then may be exploding.
        if *universe.snapshot().advance(64_u8).unwrap().population() < 80_u8.into() {
            let census = identity(&universe.snapshot(), 128).census;
            codes.extend(census.into_iter().map(|entry| entry.apgcode));
        }
    }
    codes.retain(|code| period_of(code) <= LONGEST_PERIOD);
    let empty = universe.snapshot();
    codes.iter().map(|code| from_code(code, &empty)).collect()
}

/// The object in a random phase and orientation, with its corner near (x, y) at generation `time`.
fn aimed(rng: &mut Rng, object: &Snapshot, time: u64, (x, y): (i64, i64)) -> Snapshot {
    let turns = [Transform::Rotate180, Transform::FlipX, Transform::RotateCw];
    let mut cells = object.advance(2 * rng.u64(..LONGEST_PERIOD)).unwrap();
    for turn in turns.into_iter().filter(|_| rng.bool()) {
        cells = cells.transform(turn).unwrap();
    }
    let [left, top] = corner(&cells.advance(time).unwrap());
    let cells = cells.shift(&Point::new(x - left, y - top)).unwrap();
    cells.with_generation(0_u8)
}

/// What `cells` would be if each of its far future's parts had always been alone.
fn run_back_from_afar(cells: &Snapshot, lap: u64) -> Snapshot {
    let far = cells.advance(lap * FAR_LAPS).unwrap();
    let mut back = far.difference(&far).unwrap();
    for part in far.components(48).unwrap() {
        let [x, y] = corner(&part);
        let [later_x, later_y] = corner(&part.advance(lap).unwrap());
        let by = Point::new((x - later_x) * FAR_LAPS, (y - later_y) * FAR_LAPS);
        back = back.union(&part.shift(&by).unwrap()).unwrap();
    }
    back
}

/// From `since` on, and not just before, the pattern is its objects, each as it would be alone.
fn assert_stays_settled(start: &Snapshot, identity: &Identity, generations: u64, case: &str) {
    let since = u64::try_from(identity.since().unwrap()).unwrap();
    let periods = identity
        .census
        .iter()
        .map(|entry| period_of(&entry.apgcode));
    let lap = periods.fold(2, num_integer::lcm);
    let mut now = start.advance(since).unwrap();
    assert_eq!(*now.population(), identity.population, "{case}");
    for time in since..since + generations {
        assert_eq!(run_back_from_afar(&now, lap), now, "{case}, at {time}");
        now = now.advance(1_u8).unwrap();
    }
    if since > 0 {
        let before = start.advance(since - 1).unwrap();
        assert_ne!(run_back_from_afar(&before, lap), before, "{case}");
    }
    let far = now.advance(lap * FAR_LAPS).unwrap();
    let counted = identity
        .census
        .iter()
        .map(|entry| population_in(&from_code(&entry.apgcode, start), lap) * entry.count);
    assert_eq!(population_in(&far, lap), counted.sum(), "{case}");
}

/// The sum of the populations of so many generations.
fn population_in(cells: &Snapshot, generations: u64) -> BigUint {
    let phases = std::iter::successors(Some(cells.clone()), |now| now.advance(1_u8).ok());
    let phases = phases.take(generations as usize);
    phases.map(|now| now.population().clone()).sum()
}

#[test]
fn ships_that_pass_other_objects_stay_settled_when_they_are_said_to_be() {
    let builtins = [
        "pentadecathlon",
        "figure-eight",
        "galaxy",
        "lwss",
        "hwss",
        "loafer",
    ];
    let builtins = builtins.map(|name| hashlife_patterns::find(name).unwrap().rle);
    // Each rule with the sparkers and ships that small soups seldom leave.
    for (rule, rare) in [
        ("B3/S23", [&builtins[..], &[P5_SPARKER]].concat()),
        ("B36/S245", vec![]),
        ("B3/S2-i34q", vec![]),
        ("B01245/S0125", vec!["xq14_4dvd4", "xq6_233te", "xp6_hvvh"]),
        ("345/2/4", vec![]),
    ] {
        let mut zoo = zoo(rule, 100);
        let like = zoo[0].clone();
        zoo.extend(rare.iter().map(|text| from_code(text, &like)));
        let flies = |object: &&Snapshot| object.apgcode(60).unwrap().unwrap().starts_with("xq");
        let ships = Vec::from_iter(zoo.iter().filter(flies));
        assert!(!ships.is_empty(), "{rule}");
        let mut settled = [0; 2];
        for seed in seeds(24) {
            let rng = &mut Rng::with_seed(seed);
            let time = 2 * rng.u64(15..40);
            let target = rng.choice(&zoo).unwrap();
            let mut scene = aimed(rng, target, time, (0, 0));
            for _ in 0..rng.u8(1..3) {
                let ship = *rng.choice(&ships).unwrap();
                let at = (rng.i64(-9..14), rng.i64(-9..14));
                scene = scene.union(&aimed(rng, ship, time, at)).unwrap();
            }
            if *scene.advance(256_u16).unwrap().population() > 300_u16.into() {
                continue;
            }
            let identity = identity(&scene, 512);
            if let Some(since) = identity.since() {
                assert_stays_settled(&scene, &identity, 2 * time, &format!("{rule}, seed {seed}"));
                settled[usize::from(*since > BigUint::ZERO)] += 1;
            }
        }
        assert!(
            settled.iter().all(|&count| count > 0),
            "{rule}: {settled:?}"
        );
    }
}

#[test]
fn a_ship_that_strikes_a_spark_and_flies_on_has_settled_only_afterwards() {
    let mut universe = life(PENTADECATHLON);
    draw(&mut universe, (46, -9), LWSS);
    let scene = universe.snapshot();
    assert_eq!(run_back_from_afar(&scene, 60), scene);
    let identity = identity(&scene, 512);
    assert_eq!(identity.since(), Some(&96_u8.into()));
    assert_stays_settled(&scene, &identity, 60, "the fly-by");
}

#[test]
fn what_a_source_puts_out_accounts_for_its_growth_whatever_flew_past() {
    let names = [
        "gosper-gun",
        "p46-gun",
        "space-rake",
        "blinker-puffer",
        "block-layer",
    ];
    let mut proved = 0;
    for seed in seeds(10) {
        let rng = &mut Rng::with_seed(seed);
        let source = builtin(names[seed as usize % names.len()]).snapshot();
        let ship = builtin(rng.choice(["glider", "lwss", "hwss"]).unwrap()).snapshot();
        let at = (rng.i64(-20..50), rng.i64(-20..30));
        let scene = aimed(rng, &source, 100, (0, 0));
        let scene = scene.union(&aimed(rng, &ship, 100, at)).unwrap();
        let identity = identity(&scene, 8192);
        let Some(lap) = identity.lap else {
            continue;
        };
        // Over 60 generations every object here shows each of its phases equally often.
        let mut output = BigUint::ZERO;
        for source in &identity.sources {
            for entry in &source.output {
                let cells = population_in(&from_code(&entry.apgcode, &scene), 60);
                output += cells * entry.count * FAR_LAPS * lap / &source.period;
            }
        }
        let now = scene.advance(identity.generation.clone()).unwrap();
        let far = now.advance(FAR_LAPS * lap).unwrap();
        let growth = population_in(&far, 60) - population_in(&now, 60);
        let error = (&growth).max(&output) - (&growth).min(&output);
        // The streams that were there at first add a little, by the phases of their objects.
        assert!(error * 1000_u16 < output, "seed {seed}: {identity}");
        proved += 1;
    }
    assert!(proved >= 5, "{proved}");
}

#[test]
fn an_object_works_in_both_rules_of_its_range() {
    let mut checked = 0;
    for rule in [
        "B3/S23",
        "B36/S245",
        "B3/S2-i34q",
        "B01245/S0125",
        "B013468/S02",
        "B0123478/S01234678",
        "345/2/4",
    ] {
        for object in zoo(rule, seeds(40).end) {
            let identity = identity(&object, 64);
            let Some((least, greatest)) = identity.vitals.and_then(|vitals| vitals.rules) else {
                continue;
            };
            for other in [least, greatest] {
                let mut own = object.clone();
                let mut there = object.with_rule(other.clone()).unwrap();
                for _ in 0..2 * LONGEST_PERIOD {
                    own = own.advance(1_u8).unwrap();
                    there = there.advance(1_u8).unwrap();
                    assert!(
                        own.same_cells(&there),
                        "{:?} of {rule} in {other}",
                        identity.apgcode
                    );
                }
                let again = self::identity(&there, 64);
                assert_eq!(again.period, identity.period, "{rule} in {other}");
            }
            checked += 1;
        }
    }
    assert!(checked > 20, "{checked}");
}
