use super::super::rhythm::Rhythm;
use super::super::skeleton::Skeleton;
use super::super::timeline::{Moment, Timeline};
use super::*;

/// Paul Callahan's ten cells, and his line of 39, which become one and two switch engines.
const TEN_CELLS: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";
const ONE_LINE: &str = "8ob5o3b3o6b7ob5o!";
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
    7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
/// Aidan F. Pierce's Cordership of two engines.
const CORDERSHIP: &str = "19b2o$19b4o$19bob2o2$20bo$19b2o$19b3o$21bo$33b2o$33b2o7$36bo$35b2o$\
    34bo3bo$35b2o2bo$40bo$37bobo$38bo$38bo$38b2o$38b2o3$13bo10bo$12b5o5bob2o11bo$11bo10bo3bo9bo$\
    12b2o8b3obo9b2o$13b2o9b2o12bo$2o13bo21b3o$2o35b3o7$8b2o$8b2o11b2o$19b2o2bo$24bo3bo$\
    18bo5bo3bo$19bo2b2o3bobo$20b3o5bo$28bo!";

/// Much later, the population has gained just what the sources are said to put out.
fn assert_keeps_its_word(universe: &Universe, identity: &Identity) {
    let lap = identity.lap.unwrap();
    let cells = |entry: &CensusEntry| read(&entry.apgcode).snapshot().population() * entry.count;
    let gain =
        |source: &Source| source.output.iter().map(cells).sum::<BigUint>() * lap / &source.period;
    let gain: BigUint = identity.sources.iter().map(gain).sum();
    let later = universe
        .snapshot()
        .advance(&identity.generation + (lap << 12));
    assert_eq!(
        *later.unwrap().population(),
        &identity.population + (gain << 12)
    );
}

#[test]
fn guns_puffers_and_rakes_are_proved_with_their_output() {
    for (universe, answer) in [
        (
            builtin("gosper-gun"),
            "gun of period 30: 1 glider each period",
        ),
        (
            read(SPACE_RAKE),
            "rake of period 20, moving (10, 0) at c/2 orthogonal: 1 glider each period",
        ),
        (
            read(TEN_CELLS),
            "puffer of period 288, moving (-24, -24) at c/12 diagonal: 8 block each period",
        ),
    ] {
        let identity = identify(&universe);
        assert_eq!(identity.to_string(), answer);
        assert!(!identity.is_estimate());
        assert_eq!(identity.period.as_ref(), Some(&identity.sources[0].period));
        assert_keeps_its_word(&universe, &identity);
    }
}

#[test]
fn sources_of_different_velocities_are_listed_apart_and_each_runs_alone() {
    let universe = read(ONE_LINE);
    let identity = identify(&universe);
    assert_eq!((identity.sources.len(), &identity.period), (2, &None));
    assert_keeps_its_word(&universe, &identity);
    for source in &identity.sources {
        let mut alone = life("");
        alone
            .set_cells(&Point::default(), source.cells.clone())
            .unwrap();
        assert_eq!(identify(&alone).to_string(), source.to_string());
    }
}

#[test]
fn a_gun_is_proved_wherever_it_is_and_whatever_flies_off() {
    let mut universe = builtin("gosper-gun");
    draw(&mut universe, (-40, -40), LWSS);
    let far = BigInt::from(10).pow(30);
    universe.translate(&Point::new(far.clone(), -far)).unwrap();
    let answer = identify(&universe).to_string();
    assert_eq!(answer, "gun of period 30: 1 glider each period");
}

#[test]
fn a_rake_that_will_hit_a_far_block_is_not_proved() {
    let mut universe = read(SPACE_RAKE);
    draw(&mut universe, (5000, 1), BLOCK);
    assert_eq!(within(&universe, 4096).sources, []);
}

#[test]
fn a_rhythm_that_leaves_out_or_misplaces_a_part_is_not_proved() {
    let mut universe = builtin("gosper-gun");
    draw(&mut universe, (-40, -40), LWSS);
    let cells = universe.snapshot().advance(512_u32).unwrap();
    let (from, control) = (Moment { time: 512, cells }, Control::default());
    let mut timeline = Timeline {
        universe: &mut universe,
        control: &control,
    };
    let mut rhythm = Rhythm::find(&mut timeline, &from, 256).unwrap().unwrap();
    assert_eq!(rhythm.period, 60);
    assert_eq!(rhythm.shifts, [(-30, 0), (0, 0), (15, 15)]);
    for (period, shifts, is_true) in [
        (60, vec![(-30, 0), (0, 0), (15, 15)], true),
        (60, vec![(0, 0), (15, 15)], false),
        (60, vec![(-30, 0), (0, 0), (15, 14)], false),
        (20, vec![(-10, 0), (0, 0), (5, 5)], false),
    ] {
        (rhythm.period, rhythm.shifts) = (period, shifts);
        let proof = Skeleton::prove(&mut timeline, &rhythm, Point::default()).unwrap();
        assert_eq!(proof.is_some(), is_true, "{:?}", rhythm.shifts);
    }
}

#[test]
fn a_trail_that_is_all_one_piece_has_no_output() {
    let identity = identify(&pattern("LifeHistory", GLIDER));
    let answer = "puffer of period 4, moving (1, 1) at c/4 diagonal";
    assert_eq!(identity.to_string(), answer);
}

#[test]
fn an_escaping_cordership_settles() {
    let alone = identify(&read(CORDERSHIP));
    assert_eq!(alone.speed().as_deref(), Some("c/12 diagonal"));
    let back = alone.displacement.unwrap();
    let mut behind = read(CORDERSHIP);
    behind
        .translate(&Point::new(back.x * 40, back.y * 40))
        .unwrap();
    draw(&mut behind, (0, 0), BLOCK);
    let identity = identify(&behind);
    assert_eq!(
        identity.to_string(),
        "settles at generation 0 with 104 cells"
    );
    assert_eq!(
        census(&identity),
        format!("1 {}, 1 block", alone.apgcode.unwrap())
    );
}
