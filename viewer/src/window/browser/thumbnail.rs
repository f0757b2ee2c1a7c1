//! A small picture of a pattern, with what its file says about it.

use hashlife_engine::ReadOptions;

use crate::picture::{Camera, Painter, Style, Theme};
use crate::protocol::Source;
use crate::{words, worker};

pub(crate) const THUMBNAIL_SIZE: (i32, i32) = (128, 88);
/// Larger files get no thumbnail: reading them would hold up the others.
const MAX_THUMBNAIL_FILE: u64 = 4 << 20;
/// The memory that a pattern may take for its thumbnail.
const THUMBNAIL_MEMORY: u64 = 256 << 20;

pub(crate) struct Thumbnail {
    /// Rows of pixels, or a word on why there are none.
    pub pixels: Result<Vec<u32>, &'static str>,
    pub caption: String,
}

impl Thumbnail {
    pub(super) fn make(source: &Source, options: &ReadOptions, theme: Theme) -> Thumbnail {
        if matches!(source, Source::File(path) if path.metadata().is_ok_and(|file| file.len() > MAX_THUMBNAIL_FILE))
        {
            return Thumbnail {
                pixels: Err("Large file"),
                caption: String::new(),
            };
        }
        let mut options = options.clone();
        options.config = options.config.memory(THUMBNAIL_MEMORY).threads(1);
        let pattern = match worker::read(source, "", &options) {
            Ok(pattern) => pattern,
            Err(error) => {
                return Thumbnail {
                    pixels: Err("No preview"),
                    caption: words::plain(&error.to_string()),
                };
            }
        };
        let snapshot = pattern.universe.snapshot();
        let (width, height) = THUMBNAIL_SIZE;
        let mut camera = Camera::new(width as u32, height as u32);
        if let Some(bounds) = snapshot.bounds() {
            camera.fit_closely(bounds, 3.0);
        }
        let mut pixels = vec![0; (width * height) as usize];
        Painter::default().paint(&snapshot, &camera, &Style::from(theme), &mut pixels);

        let mut caption = format!(
            "{}, {} cells.",
            snapshot.rule(),
            words::count(snapshot.population())
        );
        if matches!(source, Source::File(_)) {
            let comments = pattern
                .metadata
                .comments
                .iter()
                .flat_map(|comment| comment.split_whitespace());
            caption.extend(comments.take(60).flat_map(|word| [" ", word]));
        }
        Thumbnail {
            pixels: Ok(pixels),
            caption: words::plain(&caption),
        }
    }
}
