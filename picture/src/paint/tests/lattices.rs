use std::collections::{HashMap, HashSet};

use super::*;

const LATTICES: [Lattice; 3] = [Lattice::Square, Lattice::Hexagonal, Lattice::Triangular];

fn camera_on(lattice: Lattice, size: (u32, u32), zoom: f64, cells: &Rect) -> Camera {
    let mut camera = Camera::new(size.0, size.1);
    camera.set_lattice(lattice);
    camera.set_zoom(zoom);
    camera.centre_on(cells);
    camera
}

fn pixels(camera: &Camera) -> impl Iterator<Item = (i32, i32)> + use<> {
    let Area { width, height, .. } = camera.frame();
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn holds(cells: &Rect, cell: &Point) -> bool {
    let along = |offset: BigInt, length| offset.to_biguint().is_some_and(|at| &at < length);
    along(&cell.x - &cells.x, &cells.width) && along(&cell.y - &cells.y, &cells.height)
}

#[test]
fn cells_are_regular_polygons_that_share_an_edge_with_their_neighbours() {
    let hexagon = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)];
    for (lattice, (x, y), neighbours) in [
        (Lattice::Hexagonal, (-3, 8), &hexagon[..]),
        (Lattice::Triangular, (-3, 7), &[(-1, 0), (0, -1), (1, 0)]),
        (Lattice::Triangular, (-3, 8), &[(-1, 0), (0, 1), (1, 0)]),
    ] {
        let camera = camera_on(lattice, (160, 160), 5.5, &Rect::new(x, y, 1u8, 1u8));
        let mut edges: HashMap<(i64, i64), Vec<(i32, i32)>> = HashMap::new();
        for (a, b) in pixels(&camera).filter(|&(a, b)| camera.cell_at(a, b) == Point::new(x, y)) {
            for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let cell = camera.cell_at(a + right, b + down);
                let offset = [cell.x - x, cell.y - y].map(|at| i64::try_from(at).unwrap());
                edges.entry(offset.into()).or_default().push((a, b));
            }
        }
        edges.retain(|&offset, pixels| offset != (0, 0) && pixels.len() > 4);
        let found: HashSet<_> = edges.keys().copied().collect();
        assert_eq!(found, neighbours.iter().copied().collect());
        let side = 5.5f64.exp2() * if edges.len() == 6 { 2.0 / 3.0 } else { 2.0 };
        for pixels in edges.values() {
            let (first, last) = (pixels[0], pixels[pixels.len() - 1]);
            let length = f64::from(first.0 - last.0).hypot(f64::from(first.1 - last.1));
            assert!((length - side).abs() < 3.5, "{lattice:?}: {length}, {side}");
        }
    }
}

#[test]
fn painting_marking_and_pointing_agree_on_every_lattice() {
    let mut universe = Universe::new(Rule::life(), &Config::default()).unwrap();
    let soup = Rect::new(far().x - 400, far().y - 400, 800u32, 800u32);
    universe.fill_random(&soup, 0.5, 1).unwrap();
    let (snapshot, marked) = (universe.snapshot(), Rect::new(far().x, far().y, 3u8, 5u8));
    for lattice in LATTICES {
        for zoom in [0.0, 0.7, 1.5, 3.3] {
            // It is taller than a band.
            let camera = camera_on(lattice, (13, 540), zoom, &marked);
            let image = paint(
                &mut Painter::default(),
                &universe,
                &camera,
                Style::default(),
            );
            let mut tinted = vec![0; image.pixels().len()];
            mark(&camera, &marked, 0x80, 0.5, &mut tinted);
            let (area, visible) = (camera.area_of(&marked).inset(-1), camera.visible());
            for (i, (x, y)) in pixels(&camera).enumerate() {
                let (cell, lit) = (camera.cell_at(x, y), Theme::Dark.foreground());
                assert_eq!(image.pixels()[i] == lit, snapshot.cell(&cell) == 1);
                assert_eq!(tinted[i] == 0x40, holds(&marked, &cell));
                assert!(holds(&visible, &cell) && (tinted[i] != 0x40 || area.contains(x, y)));
                let beside = |(x, y)| {
                    (0..13).contains(&x)
                        && (0..540).contains(&y)
                        && tinted[(y * 13 + x) as usize] == 0x40
                };
                let touches = (0..9).any(|n| beside((x + n % 3 - 1, y + n / 3 - 1)));
                assert_eq!(tinted[i] != 0, touches, "{lattice:?} {zoom} {x} {y}");
            }
        }
    }
}

#[test]
fn no_cell_falls_between_pixels() {
    let mut random = fastrand::Rng::with_seed(1);
    for lattice in LATTICES {
        for _ in 0..200 {
            let cell = Point::new(random.i64(-999..999), random.i64(-999..999));
            let mut universe = Universe::new(Rule::life(), &Config::default()).unwrap();
            universe.set_cell(&cell, 1).unwrap();
            let around = Rect::new(cell.x - 1, cell.y - 1, random.u8(2..5), random.u8(2..5));
            let camera = camera_on(lattice, (60, 60), random.f64() * 9.0 - 6.0, &around);
            let style = Style {
                ages: random.bool(),
                ..Style::default()
            };
            let image = paint(&mut Painter::default(), &universe, &camera, style);
            assert!(text(&image).concat().contains(['+', '#']), "{camera:?}");
        }
    }
}
