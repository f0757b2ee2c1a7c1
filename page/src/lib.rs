//! One web page that holds a pattern and the explorer, and asks for nothing else.
//!
//! This crate exists for the `hashlife` binary and the Python package, and has no stable interface.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use hashlife_engine::internal::rule_block;
use hashlife_engine::{Format, FormatError, Metadata, Rule, Snapshot};
use html_escape::encode_double_quoted_attribute;

/// Empty if `web/build` had not been run.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/hashlife.js"));
/// Names a script to use in place of the one that is built in.
const VARIABLE: &str = "HASHLIFE_SCRIPT";

/// Why no page was written.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    /// The explorer's script is not built in, and `HASHLIFE_SCRIPT` names none.
    #[error(
        "this build does not hold the explorer for web pages. Use a released one, or set {VARIABLE} to \
         the path of a release's hashlife.js, or run web/build and then build again"
    )]
    NoScript,
    /// The script that is named cannot be read.
    #[error("{VARIABLE}: {}: {}", .0.display(), .1)]
    Script(PathBuf, io::Error),
    /// The pattern cannot be written.
    #[error(transparent)]
    Pattern(#[from] FormatError),
    /// The page cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The explorer's script.
pub struct Script(Cow<'static, str>);

impl Script {
    /// The one that `HASHLIFE_SCRIPT` names, or else the one that is built in.
    pub fn find() -> Result<Script, PageError> {
        Script::among(std::env::var_os(VARIABLE), BUILT_IN)
    }

    /// As [`find`](Self::find), for a page that can do without a script. It is still an error if
    /// `HASHLIFE_SCRIPT` names one that cannot be read.
    pub fn find_if_any() -> Result<Option<Script>, PageError> {
        match Script::find() {
            Err(PageError::NoScript) => Ok(None),
            found => found.map(Some),
        }
    }

    /// What goes into a `<script>` element.
    pub fn text(&self) -> &str {
        &self.0
    }

    fn among(named: Option<OsString>, built_in: &'static str) -> Result<Script, PageError> {
        match named.filter(|path| !path.is_empty()) {
            Some(path) => match std::fs::read_to_string(&path) {
                Ok(text) => Ok(Script(text.into())),
                Err(error) => Err(PageError::Script(path.into(), error)),
            },
            None if built_in.is_empty() => Err(PageError::NoScript),
            None => Ok(Script(built_in.into())),
        }
    }

    /// Writes a page that opens on `cells`, under a name.
    pub fn write_page(
        &self,
        cells: &Snapshot,
        metadata: &Metadata,
        name: &str,
        mut out: impl Write,
    ) -> Result<(), PageError> {
        let name = encode_double_quoted_attribute(name);
        write!(
            out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{name}</title>\n\
             <hashlife-viewer page name=\"{name}\" src=\"data:application/gzip;base64,"
        )?;
        let mut packed = GzEncoder::new(
            EncoderWriter::new(out, &BASE64_STANDARD),
            Compression::default(),
        );
        with_own_rule(cells)?.write(&mut packed, Format::Macrocell, metadata)?;
        let mut out = packed.finish()?.finish()?;
        Ok(write!(
            out,
            "\"></hashlife-viewer>\n<script>{}</script>\n</html>\n",
            self.0
        )?)
    }
}

/// A page cannot look for a rule's file, so that goes into the pattern. The rule is read again from
/// its text, since `internal::embedded` leaves a rule unchanged while a snapshot shares it.
fn with_own_rule(cells: &Snapshot) -> Result<Snapshot, io::Error> {
    let rule = cells.rule();
    let Some(block) = rule_block(rule) else {
        return Ok(cells.clone());
    };
    let name = rule.with_grid(None).to_string();
    let own =
        Rule::find_embedded(&rule.to_string(), &block, &name, 1, &[]).map_err(io::Error::other)?;
    cells.with_rule(own).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use hashlife_engine::Config;

    use super::*;

    #[test]
    fn a_build_without_the_script_says_how_to_get_it() {
        let refusal = Script::among(None, "").err().unwrap().to_string();
        assert!(refusal.contains("web/build") && refusal.contains(VARIABLE));
        let refusal = Script::among(Some("absent.js".into()), "built in")
            .err()
            .unwrap();
        assert!(refusal.to_string().contains("absent.js"));
    }

    #[test]
    fn a_name_stays_text() {
        let cells = Snapshot::empty(Rule::life(), &Config::default()).unwrap();
        let mut page = Vec::new();
        let name = "\"></title><script>x()</script>";
        (Script("run()".into()).write_page(&cells, &Metadata::default(), name, &mut page)).unwrap();
        let page = String::from_utf8(page).unwrap();
        assert_eq!(page.matches("<script>").count(), 1);
        assert!(page.contains("name=\"&quot;&gt;&lt;/title&gt;"));
    }
}
