use super::super::rhythm::Rhythm;
use super::super::skeleton::Skeleton;
use super::super::timeline::{Moment, Timeline};
use super::*;

/// Paul Callahan's line of 39 cells, which becomes two switch engines.
const ONE_LINE: &str = "8ob5o3b3o6b7ob5o!";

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
            builtin("space-rake"),
            "rake of period 20, moving (10, 0) at c/2 orthogonal: 1 glider each period",
        ),
        (
            builtin("block-layer"),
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
    universe
        .edit(|cells| cells.shift(&Point::new(far.clone(), -far)))
        .unwrap();
    let answer = identify(&universe).to_string();
    assert_eq!(answer, "gun of period 30: 1 glider each period");
}

#[test]
fn a_rake_that_will_hit_a_far_block_is_not_proved() {
    let mut universe = builtin("space-rake");
    draw(&mut universe, (5000, 1), BLOCK);
    assert_eq!(within(&universe, 4096).sources, []);
}

#[test]
fn a_rhythm_that_leaves_out_or_misplaces_a_part_is_not_proved() {
    let mut universe = builtin("gosper-gun");
    draw(&mut universe, (-40, -40), LWSS);
    let cells = universe.snapshot().advance(512_u32).unwrap();
    let (from, control) = (Moment { time: 512, cells }, Control::default());
    let mut timeline = Timeline::new(&mut universe, &from.cells, &control);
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
fn a_trail_whose_beacons_all_pulse_together_is_proved() {
    let ark = identify(&builtin("noahs-ark"));
    assert_eq!(ark.period, Some(1344_u32.into()));
    assert!((ark.sources[0].output.iter()).any(|entry| entry.name == Some("beacon")));
}

#[test]
fn a_trail_that_is_all_one_piece_has_no_output() {
    let identity = identify(&pattern("LifeHistory", GLIDER));
    let answer = "puffer of period 4, moving (1, 1) at c/4 diagonal";
    assert_eq!(identity.to_string(), answer);
    let mut gun = builtin("gosper-gun");
    gun.set_rule("LifeHistory".parse().unwrap()).unwrap();
    assert_eq!(identify(&gun).to_string(), "gun of period 30");
}

#[test]
fn an_escaping_cordership_settles() {
    let alone = identify(&builtin("cordership"));
    assert_eq!(alone.speed().as_deref(), Some("c/12 diagonal"));
    let back = alone.displacement.unwrap();
    let mut behind = builtin("cordership");
    behind
        .edit(|cells| cells.shift(&Point::new(back.x * 40, back.y * 40)))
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
