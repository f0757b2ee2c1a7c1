use hashlife_engine::{BigUint, Control, Pattern, ReadOptions};

use super::*;
use crate::paint::ThemeColors;

fn measure(name: &str, generations: impl Into<BigUint>, scale: Scale, samples: usize) -> Series {
    let rle = hashlife_patterns::find(name).unwrap().rle;
    let mut universe = Pattern::from_bytes(rle.as_bytes(), name, &ReadOptions::default())
        .unwrap()
        .universe;
    Series::measure(
        &mut universe,
        &generations.into(),
        scale,
        samples,
        &Control::default(),
    )
    .unwrap()
}

fn svg(chart: &Chart, series: &Series) -> String {
    let mut bytes = Vec::new();
    chart.write_svg(series, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_short_run_has_a_row_for_every_generation() {
    let mut csv = Vec::new();
    measure("blinker", 2u8, Scale::Log, 100)
        .write_csv(&mut csv)
        .unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "generation,population,width,height\n0,3,3,1\n1,3,1,3\n2,3,3,1\n"
    );
}

#[test]
fn samples_rise_from_the_start_to_the_end_and_use_a_fair_share_of_their_number() {
    for scale in [Scale::Linear, Scale::Log] {
        for end in [0u128, 1, 2, 19, 20, 21, 1000, 1 << 64, u128::MAX] {
            for count in [2, 3, 21, 200] {
                let series = measure("block", end, scale, count);
                let times: Vec<_> = series
                    .samples()
                    .iter()
                    .map(|sample| &sample.elapsed)
                    .collect();
                assert_eq!(
                    (times[0], times[times.len() - 1]),
                    (&BigUint::ZERO, &end.into())
                );
                assert!(times.is_sorted_by(|a, b| a < b) && times.len() <= count);
                assert!(
                    4 * times.len() as u128 >= end.min(count as u128),
                    "{scale:?} {end} {count}"
                );
            }
        }
    }
}

#[test]
fn a_line_keeps_its_ends_and_spikes_and_no_point_of_a_straight_part() {
    let line = (0..100)
        .map(f64::from)
        .map(|x| (x, if x == 50.0 { 99.0 } else { x / 3.0 }));
    let kept: Vec<_> = corners(line, 0.1).into_iter().map(|(x, _)| x).collect();
    assert_eq!(kept, [0.0, 49.0, 50.0, 51.0, 99.0]);
}

#[test]
fn a_title_stays_text() {
    let chart = Chart {
        title: "<script>a&b</script>\u{1b}[2J\0 opacity=\"1\"".into(),
        ..Chart::default()
    };
    let svg = svg(&chart, &measure("glider", 8u8, Scale::Linear, 9));
    assert!(svg.contains("&lt;script&gt;a&amp;b&lt;/script&gt;"));
    assert!(svg.contains(" opacity=&quot;1&quot;"));
    assert!(!svg.contains("<script") && !svg.contains(['\u{1b}', '\0']));
}

#[test]
fn numbers_too_large_for_a_float_are_labelled_on_both_scales() {
    for (scale, label) in [(Scale::Linear, "1×10³³¹"), (Scale::Log, "10³⁰⁰")] {
        let series = measure("glider", BigUint::from(1u8) << 1100, scale, 4);
        assert!(
            svg(
                &Chart {
                    scale,
                    ..Chart::default()
                },
                &series
            )
            .contains(label),
            "{label}"
        );
    }
}

#[test]
fn a_png_shows_the_line_even_for_one_sample_or_a_pattern_that_dies() {
    for (generations, scale) in [
        (0u8, Scale::Linear),
        (200, Scale::Linear),
        (200, Scale::Log),
    ] {
        let chart = Chart {
            scale,
            ..Chart::default()
        };
        let mut image = Image::new(960, 640).unwrap();
        let series = measure("diehard", generations, scale, 300);
        chart
            .draw(&series, Canvas::new(&mut image).into_drawing_area())
            .unwrap();
        let below_the_legend = &image.pixels()[960 * 36..960 * 300];
        assert!(
            below_the_legend.contains(&chart.theme.accent()),
            "{generations} {scale:?}"
        );
    }
}
