//! Hands a document to one of Golly's scripts, and takes what comes back as one edit.

use std::path::Path;

use hashlife_engine::Control;

use super::document::Document;
use super::editing::Edited;
use super::opener::Opener;
use super::selection::Selection;
use crate::failure::Failure;
use crate::host::{Host, ScriptJob};
use crate::protocol::{Outcome, ScriptSurroundings};

/// The edit, and what else the explorer is to know.
pub(super) fn run(
    script: &Path,
    surroundings: &ScriptSurroundings,
    document: &Document,
    opener: &Opener,
    control: &Control,
    host: &mut Host,
) -> Result<(Edited, Outcome), Failure> {
    // Most scripts do not use the clipboard, so a failure to read it must not stop them.
    let clipboard = host.clipboard.read().unwrap_or_default();
    let job = ScriptJob {
        script,
        name: document.name(),
        cells: document.now(),
        start: Some(document.last_edit())
            .filter(|it| it.generation() < document.now().generation()),
        metadata: &document.notes().for_file(document.now()),
        selection: document.selection().map(Selection::area),
        surroundings,
        clipboard: &clipboard,
        options: &opener.options_beside(document, host.files),
    };
    let result = host.files.run_script(&job, control)?;
    if result.clipboard != clipboard {
        host.clipboard.write(&result.clipboard)?;
    }
    let edited = Edited {
        cells: result.cells,
        selection: result.selection.map(Selection::new),
        comments: result.is_new.then(Vec::new),
    };
    Ok((
        edited,
        Outcome::Scripted(result.surroundings, result.other_layers),
    ))
}
