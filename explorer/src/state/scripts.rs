//! Starting one of Golly's scripts, and what it says, asks and leaves.

use std::path::PathBuf;

use super::Explorer;
use super::dialogs::{Dialog, Form, Purpose};
use crate::protocol::{Command, ScriptSurroundings, TabId};
use crate::words;

impl Explorer {
    /// Shows a running script's prompt. Its answer comes as [`AnswerScript`](super::Request::AnswerScript).
    pub fn prompt_for_script(&mut self, prompt: &str, initial: &str) {
        self.commit_typing();
        let form = Form::new(
            Purpose::Prompt,
            initial,
            &words::plain(&prompt.replace('\n', " ")),
        );
        self.dialogs.show(Dialog::Form(form));
    }

    /// Whether a script's prompt is open: false once the user has answered or dismissed it.
    pub fn is_prompting(&self) -> bool {
        matches!(self.dialog(), Some(Dialog::Form(form)) if form.purpose == Purpose::Prompt)
    }

    /// Shows a script's long message, or its traceback.
    pub fn report_for_script(&mut self, text: &str) {
        self.commit_typing();
        let text = Vec::from_iter(text.lines().map(words::plain)).join("\n");
        self.dialogs.show(Dialog::Report {
            title: "The script",
            text,
        });
    }

    pub(super) fn run_script(&mut self, script: PathBuf) {
        let (x, y) = self.tabs.front().view.middle();
        let surroundings = ScriptSurroundings {
            middle: self.camera().cell_at(x, y),
            magnification: self.camera().zoom().round() as i64,
            step: self.pace().step().clone(),
            pen: self.pen(),
        };
        self.pause_and(Command::RunScript(script, surroundings.into()));
    }

    /// Takes the view and the step that a script has ended with. It started with `given`.
    pub(super) fn follow_script(
        &mut self,
        id: TabId,
        ended: ScriptSurroundings,
        given: &ScriptSurroundings,
    ) {
        let Some(tab) = self.tabs.get_mut(id) else {
            return;
        };
        if (&ended.middle, ended.magnification) != (&given.middle, given.magnification) {
            tab.view
                .look_at(ended.middle, Some(ended.magnification as f64));
        }
        if ended.step != given.step {
            tab.pace.set_step(ended.step);
        }
    }
}
