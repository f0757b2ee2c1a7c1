//! Objects where they are, and running them backwards.

use super::*;

fn lines(objects: &[PlacedObject]) -> Vec<String> {
    objects.iter().map(PlacedObject::to_string).collect()
}

fn only(cells: &Snapshot) -> PlacedObject {
    let [object] = <[_; 1]>::try_from(cells.objects().unwrap()).unwrap();
    object
}

fn ships() -> [Snapshot; 4] {
    [
        life(GLIDER),
        life(LWSS),
        read("x = 9, y = 9\nb2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
        pattern("B2/S/3", "2O\n2O"),
    ]
    .map(|universe| universe.snapshot())
}

#[test]
fn a_pseudo_object_is_listed_part_by_part() {
    let mut universe = life("OO.OO\nOO.OO");
    draw(&mut universe, (-7, 20), "OOO");
    assert_eq!(
        lines(&universe.snapshot().objects().unwrap()),
        [
            "block at (0, 0)",
            "block at (3, 0)",
            "blinker at (-7, 20), phase 1 of 2"
        ]
    );
}

#[test]
fn an_apgcode_draws_phase_0_and_the_phases_count_up() {
    for code in [
        "xp2_7",
        "xp15_4r4z4r4",
        "xp8_gk2gb3z11",
        "xq4_153",
        "xq4_27deee6",
    ] {
        let start = read(code).snapshot();
        for generation in 0..31_u64 {
            let object = only(&start.advance(generation).unwrap());
            assert_eq!(object.phase, generation % object.period, "{code}");
        }
    }
}

#[test]
fn a_lane_stays_as_a_ship_flies_and_when_the_plane_turns() {
    for ship in ships() {
        let lane = only(&ship).lane;
        for generations in (1..9).chain([1_u128 << 100]) {
            let later = ship.advance(generations).unwrap();
            assert_eq!(only(&later).lane, lane);
            assert_eq!(
                only(&later.transform(Transform::RotateCw).unwrap()).lane,
                lane
            );
        }
    }
}

#[test]
fn a_delay_adds_to_the_timing_and_a_step_to_the_left_to_the_lane() {
    for ship in ships() {
        let object = only(&ship);
        let lane = object.lane.unwrap();
        let delayed = only(&ship.rewind(3_u8).unwrap()).lane.unwrap();
        assert_eq!(delayed.number, lane.number);
        assert_eq!(delayed.timing, &lane.timing + 3);

        let Point { x: dx, y: dy } = object.displacement;
        let [dx, dy] = [dx, dy].map(|cells| i64::try_from(cells).unwrap().signum());
        let beside = only(&ship.shift(&Point::new(dy, -dx)).unwrap())
            .lane
            .unwrap();
        assert_eq!(beside.number, lane.number + dx * dx + dy * dy);
        assert_eq!(beside.timing, lane.timing);
    }
}

#[test]
fn an_object_that_is_about_to_be_hit_is_whole_in_every_phase() {
    let shuttle = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";
    for mut target in [life(PENTADECATHLON), read(shuttle)] {
        draw(&mut target, (-40, -45), GLIDER);
        for generation in 0..30_u8 {
            let now = target.snapshot().advance(generation).unwrap();
            assert_eq!(now.objects().unwrap().len(), 2, "at {generation}");
            assert_eq!(now.rewind(generation).unwrap(), target.snapshot());
        }
    }
}

#[test]
fn identify_lists_the_objects_of_the_first_settled_generation() {
    for universe in [
        life(R_PENTOMINO),
        life(DIEHARD),
        life("OOO\n.O."),
        life(LWSS),
    ] {
        let identity = identify_with(&universe, |options| options.objects = true);
        let settled = universe.snapshot().advance(identity.generation).unwrap();
        assert_eq!(identity.objects, Some(settled.objects().unwrap()));
    }
}

#[test]
fn a_gun_has_no_list_of_objects() {
    let gun = builtin("gosper-gun");
    assert_eq!(
        identify_with(&gun, |options| options.objects = true).objects,
        None
    );
    assert!(matches!(
        gun.snapshot().rewind(1_u8),
        Err(Error::Unproved { .. })
    ));
}

#[test]
fn a_flashing_rule_is_not_rewound_to_the_wrong_parity() {
    let mut found = 0;
    for seed in 0..40 {
        let empty = pattern("B013/S012", "").snapshot();
        let soup = empty
            .with_random_cells(&Rect::new(0, 0, 3_u8, 3_u8), 0.5, seed)
            .unwrap();
        let start = soup.advance(16_u8).unwrap();
        if start.is_empty() || start.advance(4_u8).unwrap() != start {
            continue;
        }
        found += 1;
        let later = start.advance(7_u8).unwrap();
        assert_eq!(later.rewind(6_u8).unwrap(), start.advance(1_u8).unwrap());
        assert!(later.rewind(101_u8).is_ok());
        assert!(matches!(later.rewind(100_u8), Err(Error::Unproved { .. })));
    }
    assert!(found > 0);
}

#[test]
fn gliders_that_all_but_touch_are_listed_and_run_backwards() {
    let pair = read("x = 7, y = 5\nbo$2bo$3o2bo$5b2o$4bobo!").snapshot();
    let objects = pair.objects().unwrap();
    assert_eq!(
        Vec::from_iter(objects.iter().map(|it| it.name)),
        [Some("glider"); 2]
    );
    assert_eq!(pair.rewind(40_u8).unwrap().advance(40_u8).unwrap(), pair);
}
