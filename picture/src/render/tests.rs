use hashlife_engine::{
    BigUint, Budget, Config, Control, Error, Pattern, ReadOptions, Rule, Universe,
};

use super::*;
use crate::Theme;

fn builtin(name: &str) -> Universe {
    let rle = hashlife_patterns::find(name).unwrap().rle;
    Pattern::from_bytes(rle.as_bytes(), name, &ReadOptions::default())
        .unwrap()
        .universe
}

/// The PNG of a pattern, with a character for each pixel.
fn still(view: &View, name: &str) -> Vec<String> {
    let mut bytes = Vec::new();
    view.write_png(&builtin(name).snapshot(), &mut bytes)
        .unwrap();
    let mut reader = png::Decoder::new(io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let line = reader.next_frame(&mut rgb).unwrap().line_size;
    let dead = Theme::Dark.background().to_be_bytes();
    let row = |row: &[u8]| {
        row.chunks(3)
            .map(|pixel| if *pixel == dead[1..] { '.' } else { 'O' })
            .collect()
    };
    rgb.chunks(line).map(row).collect()
}

/// Each frame of the GIF, as a viewer shows it.
fn film(view: &View, animation: &Animation, name: &str) -> Vec<Vec<u8>> {
    let mut bytes = Vec::new();
    view.write_gif(
        &mut builtin(name),
        animation,
        &Control::default(),
        &mut bytes,
    )
    .unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let mut frames: Vec<Vec<u8>> = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let mut shown = frames
            .last()
            .cloned()
            .unwrap_or_else(|| frame.buffer.to_vec());
        for (old, new) in shown
            .chunks_mut(4)
            .zip(frame.buffer.chunks(4))
            .filter(|(_, new)| new[3] != 0)
        {
            old.copy_from_slice(new);
        }
        frames.push(shown);
    }
    frames
}

fn lit(frame: &[u8]) -> usize {
    frame
        .chunks(4)
        .filter(|pixel| pixel[..3] != Theme::Dark.background().to_be_bytes()[1..])
        .count()
}

#[test]
fn a_region_at_a_scale_is_exactly_its_cells() {
    let region = Some(Rect::new(1, -1, 3u8, 4u8));
    let picture = still(
        &View {
            region: region.clone(),
            zoom: Some(0.0),
            ..View::default()
        },
        "glider",
    );
    assert_eq!(picture, ["...", "O..", ".O.", "OO."]);
    let tripled = still(
        &View {
            region,
            size: Some((9, 12)),
            ..View::default()
        },
        "glider",
    );
    let expected = picture
        .iter()
        .flat_map(|row| vec![row.replace('.', "...").replace('O', "OOO"); 3]);
    assert_eq!(tripled, expected.collect::<Vec<_>>());
}

#[test]
fn the_animation_of_an_oscillator_or_a_spaceship_loops_exactly() {
    for (name, step, length) in [
        ("pulsar", 1u8, 3),
        ("toad", 2, 1),
        ("glider", 1, 4),
        ("lwss", 6, 2),
    ] {
        for ages in [false, true] {
            let mut view = View::default();
            view.style.ages = ages;
            let once = Animation {
                step: step.into(),
                ..Animation::default()
            };
            let lap = film(&view, &once, name);
            assert_eq!(lap.len(), length, "{name}");
            let twice = film(
                &view,
                &Animation {
                    frames: Some(2 * length as u32),
                    ..once
                },
                name,
            );
            assert!(twice == [lap.clone(), lap].concat(), "{name}, ages: {ages}");
        }
    }
}

#[test]
fn the_animation_of_a_gun_is_one_period_with_its_stream_at_full_length() {
    let view = View {
        region: Some(Rect::new(0, 0, 60_u8, 60_u8)),
        ..View::default()
    };
    let lap = film(&view, &Animation::default(), "gosper-gun");
    let animation = Animation {
        frames: Some(31),
        step: 30_u8.into(),
        ..Animation::default()
    };
    let periods = film(&view, &animation, "gosper-gun");
    assert_eq!(lap.len(), 30);
    assert!(lap[0] == periods[30] && lap[0] != periods[0]);
}

#[test]
fn a_short_film_looks_for_no_long_period_and_still_follows_a_spaceship() {
    let lasting = |frames| Animation {
        frames,
        ..Animation::default()
    };
    let (view, short) = (View::default(), lasting(Some(3)));
    let sought = [Some(3), Some(1000), None].map(|frames| view.period_sought(&lasting(frames)));
    assert_eq!(sought, [Some(128), Some(1000), Some(4096)]);
    let cropped = View {
        region: Some(Rect::new(0, 0, 9u8, 9u8)),
        ..View::default()
    };
    assert_eq!(cropped.period_sought(&short), None);

    let following = Animation {
        motion: Some(Motion::Follow),
        ..short.clone()
    };
    for name in ["glider", "cordership"] {
        assert!(
            film(&view, &short, name) == film(&view, &following, name),
            "{name}"
        );
    }
}

#[test]
fn no_camera_loses_a_cell_of_a_moving_pattern() {
    let view = View {
        zoom: Some(1.0),
        ..View::default()
    };
    for motion in [Motion::Fixed, Motion::Fit, Motion::Follow] {
        for name in ["glider", "r-pentomino"] {
            let animation = Animation {
                frames: Some(9),
                exponential: true,
                motion: Some(motion),
                ..Animation::default()
            };
            for (frame, generation) in film(&view, &animation, name)
                .iter()
                .zip([0u8, 1, 2, 4, 8, 16, 32, 64, 128])
            {
                let mut universe = builtin(name);
                universe.advance(generation).unwrap();
                assert_eq!(
                    BigUint::from(lit(frame)),
                    universe.snapshot().population() * 4u8,
                    "{name} {motion:?}"
                );
            }
        }
    }
}

#[test]
fn text_has_a_heading_for_each_of_several_frames() {
    let mut text = Vec::new();
    let animation = Animation {
        frames: Some(2),
        ..Animation::default()
    };
    View::default()
        .write_text(
            &mut builtin("blinker"),
            &animation,
            &Control::default(),
            &mut text,
        )
        .unwrap();
    assert_eq!(
        String::from_utf8(text).unwrap(),
        "!Generation 0 at (0, 0)\nOOO\n!Generation 1 at (1, -1)\nO\nO\nO\n"
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let vast = Some(Rect::new(0, 0, BigUint::from(1u8) << 2000, 9u8));
    let fitted = View {
        region: vast.clone(),
        ..View::default()
    };
    assert!(fitted.check().is_ok());
    let text = fitted.write_text(
        &mut builtin("block"),
        &Animation::default(),
        &Control::default(),
        io::sink(),
    );
    assert!(matches!(text, Err(RenderError::TooLarge(_))));
    assert!(
        View {
            region: vast,
            zoom: Some(0.0),
            ..View::default()
        }
        .check()
        .is_err()
    );
    assert!(
        View {
            size: Some((60_000, 60_000)),
            ..View::default()
        }
        .check()
        .is_err()
    );
    assert!(
        Animation {
            frames: Some(u32::MAX),
            ..Animation::default()
        }
        .check()
        .is_err()
    );
}

#[test]
fn a_picture_takes_its_memory_from_the_budget_and_gives_it_back() {
    let budget = Budget::new(24 << 20);
    let mut universe = Universe::new(Rule::life(), &Config::default().budget(&budget)).unwrap();
    let (mut animation, control) = (Animation::default(), Control::default());
    animation.frames = Some(1);
    let mut outcomes = |side| {
        let view = View {
            size: Some((side, side)),
            ..View::default()
        };
        let png = view.write_png(&universe.snapshot(), io::sink());
        let gif = view.write_gif(&mut universe, &animation, &control, io::sink());
        [png.err(), gif.err()]
            .map(|error| matches!(error, Some(RenderError::Image(ImageError::Memory { .. }))))
    };
    assert_eq!(outcomes(8192), [true, true]);
    assert_eq!(outcomes(1700), [false, true]);
    assert_eq!(outcomes(600), [false, false]);
    assert!(budget.reserve(20 << 20).is_ok());
}

/// Cancels its control with the first bytes past a file's header.
struct Canceller(Control, usize);

impl Write for Canceller {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1 += bytes.len();
        if self.1 > 100 {
            self.0.cancel();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn every_format_stops_part_way_when_it_is_cancelled() {
    let mut universe = Universe::new(Rule::life(), &Config::default()).unwrap();
    let soup = Rect::new(0, 0, 1100u32, 1100u32);
    universe.fill_random(&soup, 0.5, 1).unwrap();
    let view = View {
        region: Some(soup),
        ..View::default()
    };
    let (still, mut film) = (Animation::default(), Animation::default());
    (film.frames, film.step, film.motion) = (Some(2), BigUint::ZERO, Some(Motion::Fixed));
    for format in 0..3 {
        let control = Control::default();
        let out = Canceller(control.clone(), 0);
        let outcome = match format {
            0 => control.scope(|| view.write_png(&universe.snapshot(), out)),
            1 => (view.write_gif(&mut universe, &film, &control, out)).map(drop),
            _ => view.write_text(&mut universe, &still, &control, out),
        };
        assert!(matches!(
            outcome,
            Err(RenderError::Engine(Error::Cancelled))
        ));
    }
}

#[test]
fn a_row_of_text_may_be_longer_than_what_is_held_at_once() {
    let view = View {
        region: Some(Rect::new(1 - (1 << 20), 0, (1u32 << 20) + 2, 2u8)),
        ..View::default()
    };
    let (mut text, animation, control) = (Vec::new(), Animation::default(), Control::default());
    let written = view.write_text(&mut builtin("glider"), &animation, &control, &mut text);
    written.unwrap();
    let dead = ".".repeat(1 << 20);
    assert!(text == format!("{dead}O.\n{dead}.O\n").as_bytes());
}
