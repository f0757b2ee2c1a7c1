import pickle

import hashlife as hl


def test_a_ship_has_its_figures():
    ship = hl.load("lwss").identify()
    assert (ship.kind, ship.period, ship.dx, ship.dy, ship.since) == ("spaceship", 4, -2, 0, 0)
    assert (ship.apgcode, ship.name) == ("xq4_6frc", "lightweight spaceship")
    assert (ship.heat, ship.mod, ship.min_population, ship.max_population) == (11, 2, 9, 12)
    assert hl.load("lwss", rule=ship.min_rule).apgcode() == ship.apgcode
    assert pickle.loads(pickle.dumps(ship)) == ship


def test_ash_has_a_census():
    ash = hl.load("r-pentomino").identify()
    assert (ash.kind, ash.since, ash.population) == ("settles", 1103, 116)
    assert (ash.census["xs4_33"], ash.names["xs4_33"], ash.heat) == (8, "block", None)
    assert hl.load("r-pentomino").identify(max_gens=100).kind == "unknown"


def test_a_gun_is_proved():
    gun = hl.load("gosper-gun").identify()
    assert (gun.kind, gun.mechanism, gun.period, gun.estimate) == ("growing", "gun", 30, False)
    assert gun.output == {"xq4_153": 1}
    assert gun.sources == (hl.Source("gun", 30, 0, 0, None, {"xq4_153": 1}),)


def test_a_given_period_is_proved_or_refuted():
    pulsar = hl.load("pulsar")
    assert (pulsar.identify(period=6).period, pulsar.identify(period=4).kind) == (3, "unknown")
    assert pulsar.identify(period=6).period_holds is True
    assert pulsar.identify(period=4).period_holds is False
    assert hl.load("glider").identify(period=4).period_holds is True
    assert pulsar.identify().period_holds is None


def test_a_late_pattern_is_already_settled_and_has_nothing_unsplit():
    late = hl.load("acorn").advance(6000).identify()
    assert (late.already, late.since, late.unsplit, late.sinks) == (True, 6000, 0, ())
    assert hl.load("acorn").identify().already is False
