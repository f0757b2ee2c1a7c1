//! Small pictures of the browser's patterns, made on another thread.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use hashlife_engine::{Control, Metadata, ReadOptions};
use hashlife_explorer::protocol::Source;
use hashlife_explorer::{read_source, words};
use hashlife_picture::internal::{Camera, Painter};
use hashlife_picture::{Style, Theme};

use crate::disk::open_pattern;

/// Larger files get no thumbnail: reading them would hold up the others.
const MAX_THUMBNAIL_FILE: u64 = 4 << 20;
/// Past this many thumbnails, those out of sight are dropped.
const MAX_THUMBNAILS: usize = 120;

pub(super) struct Thumbnail {
    /// Rows of pixels, or a word on why there are none.
    pub pixels: Result<Vec<u32>, &'static str>,
    pub caption: String,
}

/// Thumbnails of one size and theme.
pub(super) struct Thumbnails {
    size: (u32, u32),
    made: HashMap<Source, Thumbnail>,
    /// The patterns in sight when thumbnails were last asked for.
    asked: Vec<Source>,
    wishes: Sender<Vec<Source>>,
    news: Receiver<(Source, Thumbnail)>,
    control: Control,
}

impl Thumbnails {
    /// The patterns are read into the memory budget of `options`.
    pub fn start(
        mut options: ReadOptions,
        size: (u32, u32),
        theme: Theme,
    ) -> io::Result<Thumbnails> {
        let (wishes, wished) = mpsc::channel::<Vec<Source>>();
        let (made, news) = mpsc::channel();
        let control = Control::default();
        let stop = control.clone();
        options.config = options.config.threads(1);
        let work = move || {
            let mut wanted = Vec::new();
            // The latest wish replaces any other: the user has scrolled on.
            while let Some(latest) = match wanted.is_empty() {
                true => wished.recv().ok(),
                false => Some(wanted),
            } {
                wanted = wished.try_iter().last().unwrap_or(latest);
                let Some(source) = wanted.pop() else { continue };
                let thumbnail = stop.scope(|| make(&source, &options, size, theme));
                if made.send((source, thumbnail)).is_err() {
                    return;
                }
            }
        };
        thread::Builder::new()
            .name("thumbnails".into())
            .spawn(work)?;
        Ok(Thumbnails {
            size,
            made: HashMap::new(),
            asked: Vec::new(),
            wishes,
            news,
            control,
        })
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    pub fn get(&self, source: &Source) -> Option<&Thumbnail> {
        self.made.get(source)
    }

    /// Takes in those that are finished. True if there were any.
    pub fn update(&mut self) -> bool {
        let news: Vec<_> = self.news.try_iter().collect();
        let any = !news.is_empty();
        self.made.extend(news);
        any
    }

    pub fn ask_for(&mut self, in_sight: Vec<Source>) {
        if in_sight != self.asked {
            if self.made.len() > MAX_THUMBNAILS {
                self.made.retain(|source, _| in_sight.contains(source));
            }
            let missing = in_sight
                .iter()
                .rev()
                .filter(|it| !self.made.contains_key(it));
            // Without its thread the browser still works, with blank cards.
            let _ = self.wishes.send(missing.cloned().collect());
            self.asked = in_sight;
        }
    }
}

impl Drop for Thumbnails {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

fn make(
    source: &Source,
    options: &ReadOptions,
    (width, height): (u32, u32),
    theme: Theme,
) -> Thumbnail {
    let none = |reason, caption: &str| Thumbnail {
        pixels: Err(reason),
        caption: words::plain(caption),
    };
    if let Source::File(path) = source {
        if crate::browser::is_collection(path) {
            return none("Several patterns", "");
        } else if path
            .metadata()
            .is_ok_and(|file| file.len() > MAX_THUMBNAIL_FILE)
        {
            return none("Large file", "");
        }
    }
    let pattern = match read_source(source, None, options, open_pattern) {
        Ok(pattern) => pattern,
        Err(error) => return none("No preview", &error.to_string()),
    };
    let snapshot = match pattern.universe.try_snapshot() {
        Ok(snapshot) => snapshot,
        Err(error) => return none("No preview", &error.to_string()),
    };
    let mut camera = Camera::new(width, height);
    camera.set_lattice(snapshot.rule().lattice());
    if let Some(bounds) = snapshot.bounds() {
        // At most a sixteenth of the width a cell.
        camera.fit_closely(bounds, f64::from(width / 16).log2());
    }
    let mut pixels = vec![0; (width * height) as usize];
    Painter::default().paint(&snapshot, &camera, &Style::from(theme), &mut pixels);

    let mut caption = format!(
        "{}, {} cells.",
        snapshot.rule(),
        words::count(snapshot.population())
    );
    if matches!(source, Source::File(_)) {
        let Metadata {
            name,
            author,
            comments,
            ..
        } = &pattern.metadata;
        let heading = name.iter().chain(author);
        caption.extend(heading.flat_map(|line| [" ", line.trim_end_matches('.'), "."]));
        let comments = comments
            .iter()
            .flat_map(|comment| comment.split_whitespace());
        caption.extend(comments.take(60).flat_map(|word| [" ", word]));
    }
    Thumbnail {
        pixels: Ok(pixels),
        caption: words::plain(&caption),
    }
}
