//! Runs one of Golly's scripts in a Python process.
//!
//! The two talk in lines of JSON, and pass patterns as files in a folder of their own. The other side
//! is `python/hashlife/golly/_viewer.py`. Numbers that may be huge are decimal strings.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hashlife_engine::{Control, Error, Pattern, Point, Rect};
use hashlife_explorer::protocol::{ScriptSurroundings, Source};
use hashlife_explorer::{Explorer, Failure, ScriptJob, ScriptResult, refused};
use serde::Deserialize;
use serde_json::json;

/// The environment variable that names the Python to use.
const PYTHON_VARIABLE: &str = "HASHLIFE_PYTHON";
const USUAL_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// How often a wait for the script or the user looks whether it is cancelled.
const POLL: Duration = Duration::from_millis(20);
/// How long Python has to end by itself before it is killed. The worker waits meanwhile.
const GRACE: Duration = Duration::from_secs(2);

/// What a running script has for the user.
pub(crate) enum Message {
    Show {
        text: String,
        is_error: bool,
    },
    Report(String),
    /// Holds the script up until the user has closed its reports, and is then answered with no text.
    Wait(Sender<String>),
    /// The script is stopped if the answer's sender is dropped.
    Ask {
        prompt: String,
        initial: String,
        answer: Sender<String>,
    },
}

/// A line of JSON from Python.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Line {
    Started,
    Show { text: String, is_error: bool },
    Report { text: String, waits: bool },
    Ask { prompt: String, initial: String },
    Failed,
    Done(Ending),
}

/// What a script has left, as Python sends it. It is read into a [`ScriptResult`].
#[derive(Deserialize)]
struct Ending {
    is_new: bool,
    selection: Option<[String; 4]>,
    middle: [String; 2],
    magnification: i64,
    step: String,
    clipboard: String,
    /// The names and files of the layers. The first is for the tab that the script was run in.
    layers: Vec<(String, PathBuf)>,
}

/// The front end's side: it shows the messages, and holds a prompt until that is answered.
pub(crate) struct Listener {
    messages: Receiver<Message>,
    answer: Option<Sender<String>>,
}

impl Listener {
    pub fn new() -> (Listener, Sender<Message>) {
        let (sender, messages) = mpsc::channel();
        (
            Listener {
                messages,
                answer: None,
            },
            sender,
        )
    }

    pub fn answer(&mut self, text: String) {
        self.answer.take().map(|answer| answer.send(text));
    }

    /// Shows the messages that have come, and stops a script whose prompt has been dismissed. Serve
    /// the explorer's requests first, or an answered prompt would pass for a dismissed one.
    pub fn update(&mut self, explorer: &mut Explorer) {
        self.answer.take_if(|_| !explorer.is_prompting());
        // A report stays until it has been read.
        while !explorer.is_reading()
            && let Ok(message) = self.messages.try_recv()
        {
            match message {
                Message::Show {
                    text,
                    is_error: true,
                } => explorer.complain(text),
                Message::Show { text, .. } => explorer.say(text),
                Message::Wait(answer) => _ = answer.send(String::new()),
                Message::Report(text) => explorer.report_for_script(&text),
                Message::Ask {
                    prompt,
                    initial,
                    answer,
                } => {
                    explorer.prompt_for_script(&prompt, &initial);
                    self.answer = Some(answer);
                }
            }
        }
    }
}

/// The Python process, which is ended when this is dropped.
struct Python<'a> {
    child: Child,
    lines: Receiver<Line>,
    messages: &'a Sender<Message>,
}

impl Python<'_> {
    fn tell(&mut self, line: serde_json::Value) -> io::Result<()> {
        writeln!(self.child.stdin.as_ref().expect("it is piped"), "{line}")
    }
}

impl Drop for Python<'_> {
    /// The end of its input stops a script. It gets `GRACE` to close its files and send a report.
    fn drop(&mut self) {
        self.child.stdin = None;
        let end = Instant::now() + GRACE;
        while Instant::now() < end && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(POLL);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
        while let Ok(line) = self.lines.recv_timeout(POLL) {
            if let Line::Report { text, .. } = line {
                let _ = self.messages.send(Message::Report(text));
            }
        }
    }
}

pub(crate) fn run(
    job: &ScriptJob,
    messages: &Sender<Message>,
    control: &Control,
) -> Result<ScriptResult, Failure> {
    let failed = |error: io::Error| refused(format!("{}: {error}", job.script.display()));
    let script = dunce::canonicalize(job.script).map_err(failed)?;
    let folder = tempfile::tempdir().map_err(failed)?;
    let pattern = folder.path().join("given.mc");
    let errors = folder.path().join("errors.txt");
    job.cells.save(&pattern, None, job.metadata)?;
    let start = job.start.map(|_| folder.path().join("start.mc"));
    if let Some((cells, path)) = job.start.zip(start.as_ref()) {
        cells.save(path, None, job.metadata)?;
    }

    let program = env::var_os(PYTHON_VARIABLE).unwrap_or(USUAL_PYTHON.into());
    // Python looks for modules in the current folder, which must not be a stranger's.
    let mut child = Command::new(&program)
        .args(["-m", "hashlife.golly._viewer"])
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(fs::File::create(&errors).map_err(failed)?)
        .spawn()
        .map_err(|error| no_python(&program, &error.to_string()))?;
    let output = BufReader::new(child.stdout.take().expect("it is piped"));
    let (sender, lines) = mpsc::channel();
    let mut python = Python {
        child,
        lines,
        messages,
    };
    // Whatever starts Python may print something else first.
    let read = move || {
        (output.lines().map_while(Result::ok))
            .filter_map(|line| serde_json::from_str(&line).ok())
            .all(|line| sender.send(line).is_ok())
    };
    thread::Builder::new().spawn(read).map_err(failed)?;
    let answer_to = |question: &dyn Fn(Sender<String>) -> Message| {
        let (answer, answered) = mpsc::channel();
        let _ = messages.send(question(answer));
        let text = wait(&answered, control)?;
        text.ok_or_else(|| refused("The script was stopped, with nothing changed"))
    };

    let mut has_started = false;
    while let Some(line) = wait(&python.lines, control)? {
        match line {
            Line::Started => {
                has_started = true;
                python
                    .tell(job_as_json(job, &script, &pattern, start.as_deref()))
                    .map_err(failed)?;
            }
            Line::Show { text, is_error } => _ = messages.send(Message::Show { text, is_error }),
            Line::Report { text, waits } => {
                let _ = messages.send(Message::Report(text));
                if waits {
                    python
                        .tell(answer_to(&Message::Wait)?.into())
                        .map_err(failed)?;
                }
            }
            Line::Ask { prompt, initial } => {
                let text = answer_to(&|answer| Message::Ask {
                    prompt: prompt.clone(),
                    initial: initial.clone(),
                    answer,
                })?;
                python.tell(text.into()).map_err(failed)?;
            }
            Line::Failed => return Err(refused("The script failed, with nothing changed")),
            Line::Done(ending) => return ending.read(job),
        }
    }
    let errors = fs::read(&errors).map_err(failed)?;
    let errors = String::from_utf8_lossy(&errors);
    let reason = errors.lines().next_back().unwrap_or("it said nothing");
    Err(match has_started {
        true => refused(format!("Python ended before the script did: {reason}")),
        false => no_python(&program, reason),
    })
}

fn no_python(program: &OsString, reason: &str) -> Failure {
    refused(format!(
        "Scripts need Python 3.10 or later with the package hashlife: \"pip install\" a release's wheel or \
         this project's folder, or set {PYTHON_VARIABLE} to a Python that has it. {}: {reason}",
        program.display()
    ))
}

/// The next value, or `None` if the sender has gone. It fails once `control` is cancelled.
fn wait<T>(receiver: &Receiver<T>, control: &Control) -> Result<Option<T>, Error> {
    loop {
        control.check()?;
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            other => return Ok(other.ok()),
        }
    }
}

fn job_as_json(
    job: &ScriptJob,
    script: &Path,
    pattern: &Path,
    start: Option<&Path>,
) -> serde_json::Value {
    let ScriptSurroundings {
        middle,
        magnification,
        step,
        pen,
    } = job.surroundings;
    let sides = |it: &Rect| {
        [
            it.x.to_string(),
            it.y.to_string(),
            it.width.to_string(),
            it.height.to_string(),
        ]
    };
    let absolute = |path: &Path| {
        Some(
            std::path::absolute(path)
                .ok()?
                .to_string_lossy()
                .into_owned(),
        )
    };
    json!({
        "script": absolute(script),
        "pattern": absolute(pattern),
        "start": start.and_then(absolute),
        "folder": absolute(Path::new(".")),
        "rule_dirs": Vec::from_iter(job.options.rule_dirs.iter().filter_map(|it| absolute(&Path::new(".").join(it)))),
        "name": job.name,
        "selection": job.selection.map(sides),
        "middle": [middle.x.to_string(), middle.y.to_string()],
        "magnification": magnification,
        "step": step.to_string(),
        "pen": pen,
        "clipboard": job.clipboard,
    })
}

impl Ending {
    fn read(self, job: &ScriptJob) -> Result<ScriptResult, Failure> {
        fn number<T: std::str::FromStr>(text: &str) -> Result<T, Failure> {
            (text.parse())
                .map_err(|_| refused(format!("The script left {text} for a whole number")))
        }
        let mut layers = self.layers.into_iter();
        let (_, first) = layers
            .next()
            .ok_or_else(|| refused("The script left no layer"))?;
        let layer = |(name, path)| match fs::read_to_string(path) {
            Ok(text) => Ok(Source::Layer {
                name,
                text: text.into(),
            }),
            Err(error) => Err(refused(format!("The layer {name}: {error}"))),
        };
        let selection = match &self.selection {
            Some([x, y, width, height]) => Some(Rect {
                x: number(x)?,
                y: number(y)?,
                width: number(width)?,
                height: number(height)?,
            }),
            None => None,
        };
        Ok(ScriptResult {
            cells: Pattern::open(&first, job.options)?
                .universe
                .try_snapshot()?,
            is_new: self.is_new,
            selection,
            surroundings: ScriptSurroundings {
                middle: Point {
                    x: number(&self.middle[0])?,
                    y: number(&self.middle[1])?,
                },
                magnification: self.magnification,
                step: number(&self.step)?,
                pen: job.surroundings.pen,
            },
            clipboard: self.clipboard,
            other_layers: layers.map(layer).collect::<Result<_, _>>()?,
        })
    }
}
