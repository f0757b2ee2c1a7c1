//! The file that an animation's frames go into. Video is encoded by `ffmpeg`.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use hashlife_engine::internal::current_control;
use tempfile::TempDir;

use crate::gif_writer::GifWriter;
use crate::image::{Image, go_on, rgb_bytes};

const FFMPEG: &str = "ffmpeg";
/// Players want even sides and this kind of pixel.
const PLAYABLE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p";

/// A kind of file that holds an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// It needs no other program.
    Gif,
    /// It needs `ffmpeg` on the `PATH`.
    Mp4,
    /// It needs `ffmpeg` on the `PATH`.
    WebM,
}

impl Container {
    /// The kind that a file's extension names.
    pub fn of(path: &Path) -> Option<Container> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => Some(Container::Gif),
            "mp4" => Some(Container::Mp4),
            "webm" => Some(Container::WebM),
            _ => None,
        }
    }

    /// Fails if it needs `ffmpeg`, and that does not run.
    pub fn check(self) -> io::Result<()> {
        if self == Container::Gif {
            return Ok(());
        }
        let cause = match Command::new(FFMPEG).arg("-version").output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => format!("it ends with {}", output.status),
            Err(error) if error.kind() == io::ErrorKind::NotFound => "it is not on the PATH".into(),
            Err(error) => format!("it does not start ({error})"),
        };
        Err(io::Error::other(format!(
            "MP4 and WebM need ffmpeg, and {cause}: install it, or write a .gif"
        )))
    }
}

/// Encodes frames, one at a time, into a [`Container`].
pub(crate) enum Reel<W: Write> {
    Gif(GifWriter<W>, Duration),
    Video(Video, W),
}

impl<W: Write> Reel<W> {
    /// For frames of the size of `like`, which each show for `delay`.
    pub fn new(container: Container, out: W, like: &Image, delay: Duration) -> io::Result<Self> {
        let options = match container {
            Container::Gif => return Ok(Reel::Gif(GifWriter::new(out, like)?, delay)),
            Container::Mp4 => "-crf 20 -movflags +faststart -f mp4",
            Container::WebM => "-crf 30 -b:v 0 -cpu-used 4 -f webm",
        };
        Ok(Reel::Video(Video::start(options, like, delay)?, out))
    }

    pub fn frame(&mut self, image: &Image) -> io::Result<()> {
        match self {
            Reel::Gif(gif, delay) => gif.frame(image, *delay),
            Reel::Video(video, _) => video.frame(image),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Reel::Gif(gif, _) => gif.finish().map(drop),
            Reel::Video(mut video, mut out) => {
                video.wait()?;
                io::copy(
                    &mut File::open(video.folder.path().join("video"))?,
                    &mut out,
                )
                .map(drop)
            }
        }
    }
}

/// A running `ffmpeg`. It writes a file of its own, since it goes back to fill in the header.
pub(crate) struct Video {
    ffmpeg: Child,
    folder: TempDir,
    /// Its standard error.
    complaints: File,
}

impl Video {
    fn start(options: &str, like: &Image, delay: Duration) -> io::Result<Video> {
        let (width, height) = like.size();
        let rate = 1.0 / delay.as_secs_f64().max(0.001);
        let input =
            format!("-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate:.3} -i -");
        let folder = tempfile::tempdir()?;
        let complaints = tempfile::tempfile()?;
        let ffmpeg = Command::new(FFMPEG)
            .args([&input, PLAYABLE, options].join(" ").split(' '))
            .arg(folder.path().join("video"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn()?;
        Ok(Video {
            ffmpeg,
            folder,
            complaints,
        })
    }

    fn frame(&mut self, image: &Image) -> io::Result<()> {
        go_on(&current_control())?;
        let input = self
            .ffmpeg
            .stdin
            .as_mut()
            .ok_or(io::ErrorKind::NotConnected)?;
        match input.write_all(&rgb_bytes(image.pixels())) {
            // The message of an `ffmpeg` that has failed says more than "broken pipe".
            Err(error) => self.wait().and(Err(io::Error::other(error))),
            written => written,
        }
    }

    /// Ends its input, and waits for it.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut said = Vec::new();
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut said)?;
        let said = String::from_utf8_lossy(&said);
        let said = said.lines().next().unwrap_or_default();
        Err(io::Error::other(format!(
            "ffmpeg ended with {status}: {said}"
        )))
    }
}

impl Drop for Video {
    /// Stops an `ffmpeg` that is still running, as after an error or a cancellation.
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
