//! What a script draws over the cells: labels, arrows and polygons. They are read and written here.

use std::fmt;
use std::ops::Range;

use num_traits::{FromPrimitive, Signed, Zero};

use super::colors::Rgb;
use super::tokens::{self, Tokens};
use crate::{BigInt, Point};

/// The last generation of an annotation that stays for ever: LifeViewer's largest number.
const FOR_EVER: u64 = i32::MAX as u64;
/// Unless it says otherwise, an annotation shows up to this factor from its zoom.
const ZOOM_SPAN: f64 = 4.0;
/// A whole number with more digits than this lies outside any universe.
const MAX_DIGITS: usize = 80_000;

/// A place on the plane, exact at any distance. With no fraction, it is the middle of its cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The whole cells across and down.
    pub cell: Point,
    /// And the rest, each from 0 to 1.
    pub fraction: [f64; 2],
}

/// What an annotation draws.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    /// At one place. It may have several lines.
    Label(String),
    /// From one place to another.
    Arrow,
    /// Through all the places.
    Line,
    /// The polygon of the places.
    Fill,
}

/// Where a label's place is along its lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// How an annotation is drawn. Commands such as `LABELSIZE` set it for all later ones of a kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Pen {
    /// The height of text or the width of lines, in pixels at the annotation's zoom.
    pub size: f64,
    /// Whether it has that size at every zoom.
    pub size_is_fixed: bool,
    /// An arrow's head, as a share of its length.
    pub head: f64,
    /// From 0, unseen, to 1.
    pub alpha: f64,
    /// `None` leaves it to the viewer.
    pub color: Option<Rgb>,
    /// The first and the last generation at which it shows.
    pub times: Option<[u64; 2]>,
    /// The generations that it takes to come, and to go.
    pub fade: u64,
    /// In degrees, clockwise.
    pub angle: f64,
    /// Whether it stays as it is when the view turns.
    pub angle_is_fixed: bool,
    /// It shows only while the middle of the view is within so many cells.
    pub distance: Option<f64>,
    /// The least and the most pixels a cell at which it shows.
    pub zooms: Option<[f64; 2]>,
    /// Cells a generation.
    pub velocity: [f64; 2],
    /// Whether it has a shadow.
    pub shadow: bool,
    /// Only labels use it.
    pub align: Align,
}

/// Something drawn over the cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// What it is.
    pub drawing: Drawing,
    /// From the script's origin. There is at least one.
    pub places: Vec<Place>,
    /// The pixels a cell at which it is best seen.
    pub zoom: f64,
    /// Whether it stays behind when `TRACK` moves the view.
    pub is_fixed: bool,
    /// How it is drawn.
    pub pen: Pen,
}

/// The start of the commands of each pen in [`Pens`].
const PREFIXES: [&str; 3] = ["LABEL", "ARROW", "POLY"];

/// The pens for labels, for arrows and for polygons, in the order of [`PREFIXES`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pens([Pen; 3]);

impl Default for Pens {
    fn default() -> Pens {
        Pens([18.0, 2.0, 2.0].map(|size| Pen {
            size,
            size_is_fixed: false,
            head: 0.2,
            alpha: 1.0,
            color: None,
            times: None,
            fade: 0,
            angle: 0.0,
            angle_is_fixed: false,
            distance: None,
            zooms: None,
            velocity: [0.0; 2],
            shadow: true,
            align: Align::Center,
        }))
    }
}

impl Place {
    /// The same, moved by whole cells.
    #[must_use]
    pub fn moved(&self, by: &Point) -> Place {
        Place {
            cell: Point::new(&self.cell.x + &by.x, &self.cell.y + &by.y),
            fraction: self.fraction,
        }
    }

    /// Its x and y, as a script spells them.
    pub(super) fn words(&self) -> [String; 2] {
        let word = |whole: &BigInt, fraction: f64| {
            let digits = |fraction: f64| fraction.to_string().split_off(1);
            match whole.is_negative() {
                _ if fraction == 0.0 => whole.to_string(),
                true => format!("-{}{}", (whole + 1_u8).magnitude(), digits(1.0 - fraction)),
                false => format!("{whole}{}", digits(fraction)),
            }
        };
        [
            word(&self.cell.x, self.fraction[0]),
            word(&self.cell.y, self.fraction[1]),
        ]
    }
}

/// The whole cells and the rest of a coordinate. The rest is kept to a 1024th.
fn coordinate(word: &str) -> Option<(BigInt, f64)> {
    let (whole, digits) = word.split_once('.').unwrap_or((word, "0"));
    let is_decimal = word.len() <= MAX_DIGITS && digits.bytes().all(|it| it.is_ascii_digit());
    let (whole, rest) = match is_decimal.then(|| whole.parse::<BigInt>()) {
        Some(Ok(whole)) => {
            let sign = if word.starts_with('-') { "-" } else { "" };
            (whole, tokens::number(&format!("{sign}0.{digits}"))?)
        }
        _ => (BigInt::zero(), tokens::number(word)?),
    };
    let rest = rest.trunc() + (rest.fract() * 1024.0).round() / 1024.0;
    Some((whole + BigInt::from_f64(rest.floor())?, rest - rest.floor()))
}

impl Annotation {
    /// A label that keeps its size and stays level, and shows up to six doublings from its `zoom`.
    pub fn label(text: &str, cell: Point, zoom: f64) -> Annotation {
        let Pens([pen, ..]) = Pens::default();
        let fraction = [0.0; 2];
        Annotation {
            drawing: Drawing::Label(text.into()),
            places: vec![Place { cell, fraction }],
            zoom,
            is_fixed: false,
            pen: Pen {
                size_is_fixed: true,
                angle_is_fixed: true,
                zooms: Some([zoom / ZOOM_SPAN.powi(3), zoom * ZOOM_SPAN.powi(3)]),
                ..pen
            },
        }
    }

    /// The least and the most pixels a cell at which it shows.
    pub fn zooms(&self) -> [f64; 2] {
        (self.pen.zooms).unwrap_or([self.zoom / ZOOM_SPAN, self.zoom * ZOOM_SPAN])
    }

    /// The same, moved by whole cells.
    #[must_use]
    pub fn moved(&self, by: &Point) -> Annotation {
        Annotation {
            places: self.places.iter().map(|place| place.moved(by)).collect(),
            ..self.clone()
        }
    }
}

impl Pens {
    /// Takes the arguments of a command that draws. Also gives the tokens of its places.
    pub fn draw(&self, command: &str, tokens: &mut Tokens) -> Option<(Annotation, Range<usize>)> {
        let (mut drawing, pen, counts) = match command {
            "LABEL" => (Drawing::Label(String::new()), &self.0[0], 1..=1),
            "ARROW" => (Drawing::Arrow, &self.0[1], 2..=2),
            "POLYLINE" => (Drawing::Line, &self.0[2], 2..=usize::MAX),
            "POLYFILL" => (Drawing::Fill, &self.0[2], 2..=usize::MAX),
            _ => return None,
        };
        let first = tokens.at;
        let mut places = Vec::new();
        // The last number is the zoom, and is the only one without a partner.
        while tokens.is_number(1)
            && let Some((x, across)) = tokens.next_as(coordinate)
        {
            let (y, down) = tokens.next_as(coordinate)?;
            places.push(Place {
                cell: Point::new(x, y),
                fraction: [across, down],
            });
        }
        let coordinates = first..tokens.at;
        let zoom = tokens.zoom().filter(|_| counts.contains(&places.len()))?;
        let is_fixed = tokens.skip("FIXED");
        if let Drawing::Label(text) = &mut drawing {
            *text = tokens.string()?;
        }
        let annotation = Annotation {
            drawing,
            places,
            zoom,
            is_fixed,
            pen: pen.clone(),
        };
        Some((annotation, coordinates))
    }

    /// Takes the arguments of a command such as `LABELSIZE`.
    pub fn set(&mut self, command: &str, tokens: &mut Tokens) -> Option<()> {
        let mut pens = PREFIXES.iter().zip(&mut self.0);
        let (setting, pen) = pens.find_map(|(it, pen)| Some((command.strip_prefix(it)?, pen)))?;
        let share = |tokens: &mut Tokens| tokens.number().filter(|n| (0.0..=1.0).contains(n));
        match setting {
            "SIZE" => {
                pen.size = tokens.number().filter(|n| (1.0..=128.0).contains(n))?;
                pen.size_is_fixed = tokens.skip("FIXED");
                pen.head = share(tokens).unwrap_or(pen.head);
            }
            "ALPHA" => pen.alpha = share(tokens)?,
            "T" if tokens.skip("ALL") => (pen.times, pen.fade) = (None, 0),
            "T" => {
                let times = [tokens.count()?, tokens.count()?];
                pen.fade = tokens.count()?;
                pen.times = Some(times).filter(|times| *times != [0, FOR_EVER]);
            }
            "ANGLE" => {
                pen.angle = tokens.number()?;
                pen.angle_is_fixed = tokens.skip("FIXED");
            }
            "VIEW" if tokens.skip("OFF") => pen.distance = None,
            "VIEW" => pen.distance = Some(tokens.number()?),
            "ZOOMRANGE" if tokens.skip("OFF") => pen.zooms = None,
            "ZOOMRANGE" => pen.zooms = Some([tokens.zoom()?, tokens.zoom()?]),
            "TRACK" if tokens.skip("FIXED") => pen.velocity = [0.0; 2],
            "TRACK" => pen.velocity = [tokens.number()?, tokens.number()?],
            "SHADOW" => pen.shadow = !tokens.skip("OFF"),
            "ALIGN" => {
                let all = [Align::Left, Align::Center, Align::Right];
                pen.align = tokens.next_as(|word| all.into_iter().find(|it| it.word() == word))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Follows `COLOR name`, if that is the name of a pen.
    pub fn set_color(&mut self, name: &str, color: Rgb) -> Option<()> {
        let pen = PREFIXES
            .iter()
            .position(|it| it.eq_ignore_ascii_case(name))?;
        self.0[pen].color = Some(color);
        Some(())
    }

    /// The comment that draws an annotation. It first sets its pen, as far as that differs.
    pub fn write(&mut self, annotation: &Annotation) -> String {
        let (pen, command) = match annotation.drawing {
            Drawing::Label(_) => (0, "LABEL"),
            Drawing::Arrow => (1, "ARROW"),
            Drawing::Line => (2, "POLYLINE"),
            Drawing::Fill => (2, "POLYFILL"),
        };
        let before = std::mem::replace(&mut self.0[pen], annotation.pen.clone());
        let before = before.commands(PREFIXES[pen]);
        let mut words = annotation.pen.commands(PREFIXES[pen]);
        words.retain(|setting| !before.contains(setting));
        words.push(command.into());
        words.extend(annotation.places.iter().flat_map(Place::words));
        words.push(Zoom(annotation.zoom).to_string());
        words.extend(annotation.is_fixed.then(|| "FIXED".into()));
        if let Drawing::Label(text) = &annotation.drawing {
            words.push(tokens::quoted(text));
        }
        format!("[[ {} ]]", words.join(" "))
    }
}

impl Align {
    fn word(self) -> &'static str {
        match self {
            Align::Left => "LEFT",
            Align::Center => "CENTER",
            Align::Right => "RIGHT",
        }
    }
}

impl Pen {
    /// The commands that set all of it. There is no command to unset a colour.
    fn commands(&self, prefix: &str) -> Vec<String> {
        let fixed = |is_fixed| if is_fixed { " FIXED" } else { "" };
        let or_off = |value: Option<String>| value.unwrap_or("OFF".into());
        let [first, last] = self.times.unwrap_or([0, FOR_EVER]);
        let zooms = (self.zooms).map(|[least, most]| format!("{} {}", Zoom(least), Zoom(most)));
        let settings = [
            match prefix {
                "ARROW" => format!("SIZE {} {}", self.size, self.head),
                _ => format!("SIZE {}{}", self.size, fixed(self.size_is_fixed)),
            },
            format!("ALPHA {}", self.alpha),
            format!("T {first} {last} {}", self.fade),
            format!("ANGLE {}{}", self.angle, fixed(self.angle_is_fixed)),
            format!("VIEW {}", or_off(self.distance.map(|it| it.to_string()))),
            format!("ZOOMRANGE {}", or_off(zooms)),
            format!("TRACK {} {}", self.velocity[0], self.velocity[1]),
            format!("SHADOW{}", if self.shadow { "" } else { " OFF" }),
            format!("ALIGN {}", self.align.word()),
        ];
        let color = (self.color).map(|[r, g, b]| format!("COLOR {prefix} {r} {g} {b}"));
        let settings = settings.iter().map(|setting| format!("{prefix}{setting}"));
        settings.chain(color).collect()
    }
}

/// Pixels a cell, as a script spells them. Below one it is minus the cells a pixel: 0.25 is `-4`.
struct Zoom(f64);

impl fmt::Display for Zoom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            ..1e-9 => write!(f, "{:e}", -1.0 / self.0),
            ..1.0 => write!(f, "{}", -1.0 / self.0),
            zoom => write!(f, "{zoom}"),
        }
    }
}
