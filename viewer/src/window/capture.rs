//! PNGs and GIFs of what the window shows, written to new files in the current folder.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hashlife_engine::internal::AtomicFile;
use hashlife_picture::internal::{GifWriter, Image};

/// A recording takes at most one frame in this time.
const RECORDING_INTERVAL: Duration = Duration::from_millis(45);
/// A pause in a recording is cut to this.
const LONGEST_PAUSE: Duration = Duration::from_millis(1500);
/// Frames that may wait for the encoder. Past this they are dropped, and the window never waits.
const BACKLOG: usize = 4;

pub(super) fn save_png(stem: &str, pixels: &[u32], width: usize) -> io::Result<PathBuf> {
    let path = unused_path(stem, "png");
    let write = || {
        let mut file = BufWriter::new(AtomicFile::create(&path)?);
        image(pixels, width)?.write_png(&mut file)?;
        file.into_inner()?.commit()
    };
    write().map_err(|error| naming(&path, error)).map(|()| path)
}

pub(super) struct Recorder {
    /// Whether the toolbar and panels are recorded too.
    pub controls: bool,
    path: PathBuf,
    frames: SyncSender<(Image, Instant)>,
    encoder: JoinHandle<io::Result<()>>,
    taken: Option<Instant>,
    /// Whether the window has changed since the last frame was taken.
    behind: bool,
}

impl Recorder {
    pub fn start(stem: &str, controls: bool) -> io::Result<Recorder> {
        let path = unused_path(stem, "gif");
        let file = AtomicFile::create(&path).map_err(|error| naming(&path, error))?;
        let (frames, inbox) = mpsc::sync_channel(BACKLOG);
        let encoder = thread::Builder::new()
            .name("recorder".into())
            .spawn(move || encode(file, &inbox))?;
        Ok(Recorder {
            controls,
            path,
            frames,
            encoder,
            taken: None,
            behind: true,
        })
    }

    /// Takes a frame if one is due. False if the encoder has failed.
    pub fn offer(&mut self, pixels: &[u32], width: usize, changed: bool) -> bool {
        self.behind |= changed;
        if !self.behind
            || self
                .taken
                .is_some_and(|taken| taken.elapsed() < RECORDING_INTERVAL)
        {
            return true;
        }
        let Ok(image) = image(pixels, width) else {
            return false;
        };
        self.taken = Some(Instant::now());
        let sent = self.frames.try_send((image, Instant::now()));
        self.behind = sent.is_err();
        !matches!(sent, Err(TrySendError::Disconnected(_)))
    }

    pub fn finish(self) -> io::Result<PathBuf> {
        drop(self.frames);
        let written = self
            .encoder
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the encoder stopped")));
        written
            .map_err(|error| naming(&self.path, error))
            .map(|()| self.path)
    }
}

/// Writes each frame once the next has come, since only then is its duration known.
fn encode(file: AtomicFile, frames: &Receiver<(Image, Instant)>) -> io::Result<()> {
    let (mut image, mut since) = frames
        .recv()
        .map_err(|_| io::Error::other("nothing was recorded"))?;
    let mut writer = GifWriter::new(BufWriter::new(file), &image)?;
    for (next, at) in frames {
        if next != image {
            writer.frame(&image, (at - since).min(LONGEST_PAUSE))?;
            (image, since) = (next, at);
        }
    }
    writer.frame(&image, since.elapsed().min(LONGEST_PAUSE))?;
    writer.finish()?.into_inner()?.commit()
}

fn image(pixels: &[u32], width: usize) -> io::Result<Image> {
    let mut image =
        Image::new(width as u32, (pixels.len() / width) as u32).map_err(io::Error::other)?;
    image.pixels_mut().copy_from_slice(pixels);
    Ok(image)
}

/// `STEM-1.ENDING`, or the first higher number that is free.
fn unused_path(stem: &str, ending: &str) -> PathBuf {
    let folder = std::env::current_dir().unwrap_or_default();
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{ending}")));
    paths
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("Cannot write {}: {error}", path.display()),
    )
}
