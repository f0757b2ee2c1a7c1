//! `render --dive` and `--tour`.

use std::process::Command;

use crate::support::{BINARY, Folder, installed};

/// Each frame's rows, with `o` for a bright pixel. Frames store only what changed.
fn frames(folder: &Folder, name: &str) -> Vec<String> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options
        .read_info(std::fs::File::open(folder.path(name)).unwrap())
        .unwrap();
    let mut shown = vec!['.'; usize::from(gif.width()) * usize::from(gif.height())];
    let mut frames = Vec::new();
    while let Some(frame) = gif.read_next_frame().unwrap() {
        for (pixel, rgba) in shown
            .iter_mut()
            .zip(frame.buffer.chunks(4))
            .filter(|it| it.1[3] > 0)
        {
            *pixel = if rgba[2] > 128 { 'o' } else { '.' };
        }
        let rows = shown.chunks(frame.width.into()).map(String::from_iter);
        frames.push(Vec::from_iter(rows).join(" "));
    }
    frames
}

#[test]
fn a_dive_into_the_breeder_at_2_to_the_100_ends_on_cells_and_no_frame_is_blank_or_repeated() {
    let folder = Folder::new();
    folder.ok("render breeder --gens 2^100 --dive --seconds 4 --size 200x120 --out dive.gif");
    let frames = frames(&folder, "dive.gif");
    assert_eq!(frames.len(), 100);
    assert!(
        frames
            .iter()
            .all(|frame| frame.contains('o') && frame.contains('.'))
    );
    assert!(frames[90..].windows(2).all(|two| two[0] != two[1]));
    assert!(frames[99].contains(".oooooooo."), "a cell of eight pixels");
}

#[test]
fn a_dive_goes_to_the_cell_that_is_named() {
    let folder = Folder::new();
    folder.write(
        "far.rle",
        "#CXRLE Pos=-5000,-3\nx = 9002, y = 2\n2o8998b2o$obo8997b2o$bo!",
    );
    folder.ok("render far.rle --dive -4999,-2 --seconds 1 --size 5x5 --scale 1 --out dive.gif");
    assert_eq!(
        frames(&folder, "dive.gif")[24],
        "..... .oo.. .o.o. ..o.. ....."
    );
}

#[test]
fn a_tour_follows_the_waypoints_of_the_file() {
    let folder = Folder::new();
    folder.write(
        "post.rle",
        "#C [[ ZOOM 1 GPS 20 PAUSE 1 T 40 X 10 Y 10 ]]\nx = 3, y = 3\nbo$2bo$3o!",
    );
    folder.ok("render post.rle --tour --size 5x5 --out tour.gif");
    let frames = frames(&folder, "tour.gif");
    assert_eq!(frames.len(), 3 * 25 + 1);
    let glider = "..... ..o.. ...o. .ooo. .....";
    assert_eq!([&frames[0], &frames[25], &frames[75]], [glider; 3]);
    assert_ne!(frames[35], glider);
}

#[test]
fn video_goes_through_ffmpeg() {
    if !installed("ffmpeg") {
        return;
    }
    let folder = Folder::new();
    for (line, name, count) in [
        (
            "gosper-gun --dive --seconds 2 --size 161x91",
            "dive.mp4",
            "50",
        ),
        ("pulsar", "pulsar.webm", "3"),
    ] {
        folder.ok(&format!("render {line} --out {name}"));
        let probe = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0";
        let counted = Command::new("ffprobe")
            .args(probe.split(' '))
            .arg(folder.path(name))
            .output();
        assert_eq!(
            String::from_utf8(counted.unwrap().stdout).unwrap().trim(),
            count
        );
    }
}

#[test]
fn without_ffmpeg_video_is_refused_before_the_pattern_is_even_read() {
    let folder = Folder::new();
    let mut command = folder.program(BINARY);
    let output = command
        .args("render absent.rle --dive --out a.mp4".split(' '))
        .env("PATH", "")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("need ffmpeg, and it is not on the PATH")
    );
    assert!(!folder.path("a.mp4").exists());
}

#[test]
fn flags_that_a_film_would_ignore_are_refused() {
    for flags in [
        "--dive --out a.png",
        "--dive --tour --out a.gif",
        "--tour --frames 3 --out a.gif",
        "--seconds 3 --out a.gif",
        "--dive --seconds 0 --out a.gif",
    ] {
        Folder::new().fails(&format!("render glider {flags}"), 2);
    }
}

#[test]
fn a_pattern_that_is_taken_for_a_dive_s_cell_is_told_to_come_first() {
    let error = Folder::new().fails("render --dive glider --out a.gif", 2);
    assert!(error.contains("render glider --dive"), "{error}");
}

#[test]
fn a_narrow_film_that_is_turned_keeps_to_the_memory_limit() {
    let folder = Folder::new();
    let line = "render a.rle --dive --seconds 0.04 --size 8000x10 --memory 32M --out a.gif";
    folder.write("a.rle", "#C [[ ANGLE 45 ]]\nx = 3, y = 3\nbo$2bo$3o!");
    assert!(folder.fails(line, 1).contains("memory"));
    folder.write("a.rle", "x = 3, y = 3\nbo$2bo$3o!");
    folder.ok(line);
}
