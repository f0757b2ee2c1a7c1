//! What each action does.

use hashlife_engine::internal::{Look, rule_file};
use hashlife_engine::{BigInt, BigUint, Point, Transform};
use hashlife_picture::Theme;
use hashlife_picture::internal::grid_cells;

use super::dialogs::{Dialog, Editor, Leaving, Purpose};
use super::outbox::Pending;
use super::tools::{LEAP, Tool};
use super::{Action, Explorer, Group, Request};
use crate::protocol::{Command, Edit, SelectionEdit, Source};
use crate::rects;
use crate::shapes::Shape;

/// With no selection and no grid, a random fill covers the view, up to this many cells a side.
const OPEN_FILL_SIDE: u32 = 512;
/// What a key changes the size of the controls by.
const CONTROLS_STEP: f64 = 0.25;
/// The degrees that a key turns the view by.
const TURN: f64 = 45.0;

impl Explorer {
    pub fn perform(&mut self, action: Action) {
        if !self.offers(action) {
            return self.say(format!("\"{}\" cannot be done here", action.entry().label));
        }
        if self.delegated.contains(&action) {
            return self.requests.push(Request::Perform(action));
        }
        // An action from a menu or a script may put another dialog in the place of the open one.
        self.commit_typing();
        self.changed = true;
        let pasting = self.tools.is_pasting();
        let one = BigUint::from(1u32);
        let is_on = self.is_on(action);
        let tab = self.tabs.front_mut();
        let view = &mut tab.view;
        let snapshot = tab.document.snapshot();
        let frame = view.camera().frame();
        let zoom = view.zoom().round();
        let stride = (frame.width.min(frame.height) / 8).max(1);
        let step = tab.pace.step().clone();
        let mut zoom_to = |zoom| view.zoom_to(zoom, None, (!pasting).then_some(snapshot));
        match action {
            Action::New => self.ask(Purpose::New),
            Action::Open => self.ask(Purpose::Open),
            Action::Recent => self.requests.push(Request::ListRecent),
            Action::OpenClipboard => self.open(Source::Clipboard, None),
            Action::RunScript => self.ask(Purpose::Script),
            Action::Save => self.save(None),
            Action::SaveAs => self.ask(Purpose::Save(None)),
            Action::CopyLink => self.requests.push(Request::CopyLink),
            Action::Browse => self.requests.push(Request::Browse),
            Action::SavePicture => self.requests.push(Request::SavePicture),
            Action::Record => self.requests.push(Request::Record { controls: false }),
            Action::RecordWindow => self.requests.push(Request::Record { controls: true }),
            Action::Film => self.ask_about_film(),
            Action::NewTab => self.open_in_new_tab(self.empty_source()),
            Action::NextTab => self.show_tab(self.tabs.neighbour(1)),
            Action::PreviousTab => self.show_tab(self.tabs.neighbour(-1)),
            Action::SideBySide => _ = self.pair_tabs(!is_on),
            Action::Link if is_on => self.tabs.set_linked(None),
            Action::Link => {
                if self.tabs.is_paired() || self.pair_tabs(true) {
                    self.tabs.set_linked(Some(self.outbox.new_gesture()));
                    self.say("The two tabs now show the same place, and keep step");
                }
            }
            Action::CloseTab => self.leave(Leaving::Close, None),
            Action::Quit => self.quit(),

            Action::DrawTool => self.tools.choose(Tool::Draw),
            Action::LineTool => self.tools.choose(Tool::Shape(Shape::Line)),
            Action::RectangleTool => self.tools.choose(Tool::Shape(Shape::Rectangle)),
            Action::FloodTool => self.tools.choose(Tool::Flood),
            Action::SelectTool => self.tools.choose(Tool::Select),
            Action::MoveTool => self.tools.choose(Tool::Move),
            Action::Undo => _ = self.pause_and(Command::Undo),
            Action::Redo => _ = self.pause_and(Command::Redo),
            Action::Paste => self.pick_up(Source::Clipboard),
            Action::PasteMode => {
                self.tools.next_mode();
                self.say(format!("Paste mode: {}", self.paste_mode()));
            }
            Action::RandomFill => self.fill(),
            Action::SetDensity => self.ask(Purpose::Fill),
            Action::Clear => _ = self.pause_and(Command::Edit(Edit::Clear)),
            Action::SetRule => self.ask(Purpose::Rule),
            Action::KeepRule if snapshot.rule().is_embedded() => {
                self.requests
                    .push(Request::KeepRule(snapshot.rule().with_grid(None)));
            }
            Action::KeepRule => {
                let said = match rule_file(snapshot.rule()) {
                    Some(file) => format!("This rule is kept already, in {}", file.display()),
                    None => "This rule needs no file, so every pattern finds it".into(),
                };
                self.say(said);
            }
            Action::History => _ = self.send(Command::Edit(Edit::SwitchHistory)),
            Action::NextState => self.set_pen(self.pen().saturating_add(1)),
            Action::PreviousState => self.set_pen(self.pen() - 1),
            // What was typed for this document would go to the one that is replacing it.
            Action::AddLabel | Action::EditComments
                if (self.outbox).awaits(tab.id, |it| matches!(it, Command::Open { .. })) =>
            {
                self.say(
                    "Another pattern is being opened in this tab. Wait for it, or press Escape",
                )
            }
            Action::AddLabel => {
                let at = self.tools.aimed_cell(tab);
                self.ask(Purpose::Label(at));
            }
            Action::EditComments => {
                let comments = &tab.document.frame().notes.metadata.comments;
                self.dialogs.show(Dialog::Comments(Editor::new(comments)));
            }

            Action::SelectAll if snapshot.is_empty() => {
                self.say("There are no live cells to select")
            }
            Action::SelectAll => tab.select(snapshot.bounds().cloned(), &mut self.outbox),
            Action::SelectObject => {
                let near = self.tools.aimed_cell(tab);
                self.send(Command::SelectObject(near));
            }
            Action::NextObject => match tab.sought.take() {
                Some(mut sought) => {
                    sought.passed += 1;
                    self.seek(sought);
                }
                None => {
                    let key = self.keymap.name(Action::Identify);
                    self.say(format!(
                        "Choose an object first, from the census that {key} gives"
                    ));
                }
            },
            Action::Cut => self.edit_selection(SelectionEdit::Cut),
            Action::Copy => self.on_selection(Command::Copy),
            Action::Delete => self.edit_selection(SelectionEdit::Delete),
            Action::Crop => self.edit_selection(SelectionEdit::Crop),
            Action::RotateLeft => self.turn(Transform::RotateCcw),
            Action::RotateRight => self.turn(Transform::RotateCw),
            Action::FlipX => self.turn(Transform::FlipX),
            Action::FlipY => self.turn(Transform::FlipY),
            Action::NudgeLeft => self.nudge(Point::new(-1, 0)),
            Action::NudgeRight => self.nudge(Point::new(1, 0)),
            Action::NudgeUp => self.nudge(Point::new(0, -1)),
            Action::NudgeDown => self.nudge(Point::new(0, 1)),
            // While a paste floats, the keys that step the pattern step the paste instead.
            Action::Next | Action::AdvanceInside if pasting => self.advance_clip(one.into()),
            Action::Step | Action::StepInside if pasting => self.advance_clip(step.into()),
            Action::Previous if pasting => self.advance_clip((-1).into()),
            Action::AdvanceInside => self.edit_selection(SelectionEdit::AdvanceInside(one)),
            Action::StepInside => self.edit_selection(SelectionEdit::AdvanceInside(step)),
            Action::AdvanceOutside => self.edit_selection(SelectionEdit::AdvanceOutside(one)),
            Action::Deselect => {
                self.tools.let_go(tab);
                tab.select(None, &mut self.outbox);
            }

            Action::Reset => {
                tab.pace.set_hyperspeed(false);
                self.pause_and(Command::Reset);
            }
            Action::Previous if snapshot.generation().bits() == 0 => {
                self.say("This is generation 0")
            }
            Action::Previous => {
                let before = snapshot.generation() - one;
                self.pause_and(Command::GoTo(before));
            }
            Action::Run if is_on => tab.pause(&mut self.outbox),
            Action::Run => tab.pace.start(self.outbox.new_gesture()),
            Action::Next => _ = self.pause_and(Command::Advance { step: one, most: 1 }),
            Action::Step => _ = self.pause_and(Command::Advance { step, most: 1 }),
            Action::GoToGeneration => self.ask(Purpose::Generation),
            Action::MakeStart => _ = self.pause_and(Command::Edit(Edit::MakeStart)),
            Action::Faster => tab.take_over_pace().faster(),
            Action::Slower => tab.take_over_pace().slower(),
            Action::MoreSteps => tab.take_over_pace().change_rate(true),
            Action::FewerSteps => tab.take_over_pace().change_rate(false),
            Action::SetStep => self.ask(Purpose::Step),
            Action::Hyperspeed => {
                tab.take_over_pace().set_hyperspeed(!is_on);
                if !is_on && !tab.pace.is_running() {
                    tab.pace.start(self.outbox.new_gesture());
                }
            }
            Action::StepWithZoom => {
                tab.take_over_pace().set_follows_zoom(!is_on);
                tab.pace.follow_zoom(zoom);
            }
            Action::Stop => self.stop(),
            Action::KeepReached => _ = self.pause_and(Command::KeepReached),

            Action::ZoomIn => zoom_to(zoom + 1.0),
            Action::ZoomOut => zoom_to(zoom - 1.0),
            Action::LeapIn => zoom_to(zoom + f64::from(LEAP)),
            Action::LeapOut => zoom_to(zoom - f64::from(LEAP)),
            Action::Scale1 => zoom_to(0.0),
            Action::Scale2 => zoom_to(1.0),
            Action::Scale4 => zoom_to(2.0),
            Action::Scale8 => zoom_to(3.0),
            Action::Scale16 => zoom_to(4.0),
            Action::PanLeft => view.glide_by(-stride, 0),
            Action::PanRight => view.glide_by(stride, 0),
            Action::PanUp => view.glide_by(0, -stride),
            Action::PanDown => view.glide_by(0, stride),
            Action::TurnLeft => view.turn(Some(-TURN)),
            Action::TurnRight => view.turn(Some(TURN)),
            Action::Upright => view.turn(None),
            Action::Fit => view.fit_pattern(snapshot),
            Action::FitSelection => match tab.document.selection() {
                Some(selection) => view.fit(selection),
                None => _ = self.needs_selection(),
            },
            Action::AutoFit | Action::Follow if is_on => view.stop_tracking(),
            Action::AutoFit => view.keep_fitted(snapshot),
            Action::Follow => self.follow(),
            Action::Origin => view.look_at(Point::default(), None),
            Action::GoToCell => self.ask(Purpose::Cell),
            Action::Dive => {
                if !view.dive(snapshot, self.tools.cursor().unwrap_or(view.middle())) {
                    self.say("There are no live cells");
                }
            }
            Action::Tour => self.tour_on(),
            Action::Back | Action::Forward => {
                if !view.walk_trail(action == Action::Back, snapshot) {
                    self.say("There is no other view that way");
                }
            }
            Action::AddBookmark => self.ask(Purpose::Bookmark),
            Action::Bookmarks => self.list_bookmarks(0),

            Action::Identify => _ = self.pause_and(Command::Identify),
            Action::Describe => _ = self.send(Command::Describe),
            Action::Graph => self.preferences.graph ^= true,
            Action::Ages => {
                self.preferences.style.ages = !is_on;
                self.preferences.activity = false;
            }
            Action::Activity => {
                self.preferences.activity = !is_on;
                self.preferences.style.ages = false;
                if !is_on && self.frame().before.is_none() {
                    self.say("Take a step, or run, to see what changes");
                }
            }
            Action::Icons => self.preferences.style.icons ^= true,
            Action::GridLines => {
                tab.overrides_grid_lines = true;
                self.preferences.style.grid_lines = !is_on;
            }
            Action::Minimap => self.preferences.minimap ^= true,
            Action::Loupe => self.preferences.loupe ^= true,
            // If the file's script has chosen colours, the first press only drops those.
            Action::Theme
                if (Look {
                    grid: None,
                    ..tab.look()
                }) != Look::default() =>
            {
                tab.overrides_colors = true;
                self.say("Your own colours, in place of the file's");
            }
            Action::Theme => {
                let theme = &mut self.preferences.style.theme;
                *theme = if *theme == Theme::Dark {
                    Theme::Light
                } else {
                    Theme::Dark
                };
            }
            Action::LargerControls => self.preferences.resize_controls(CONTROLS_STEP),
            Action::SmallerControls => self.preferences.resize_controls(-CONTROLS_STEP),
            Action::Menu => self.open_menu(Group::File),
            Action::Palette => self.list_commands(),
            Action::Help => self.dialogs.show(Dialog::Help),
        }
    }

    pub(super) fn pause_and(&mut self, command: Command) -> &mut Pending {
        self.tabs.front_mut().pause(&mut self.outbox);
        self.send(command)
    }

    /// Goes to the next place of the tour, or asks the workspace to find the places first.
    pub(super) fn tour_on(&mut self) {
        let Some((number, count)) = self.tabs.front_mut().tour_on(&mut self.outbox) else {
            self.send(Command::FindActivity);
            return;
        };
        let [next, back] = [Action::Tour, Action::Back].map(|it| self.keymap.name(it));
        self.say(format!(
            "Place {number} of {count}. {next} goes on, and {back} back"
        ));
    }

    fn ask_about_film(&mut self) {
        if self.bookmarks().is_empty() {
            let key = self.keymap.name(Action::AddBookmark);
            return self.say(format!(
                "A film goes from bookmark to bookmark. {key} makes one"
            ));
        }
        self.ask(Purpose::Film);
    }

    /// False if there is only one tab.
    fn pair_tabs(&mut self, on: bool) -> bool {
        let is_done = self.tabs.set_paired(on);
        self.point_again();
        if !is_done {
            let key = self.keymap.name(Action::NewTab);
            self.say(format!("There is only one tab. {key} opens another"));
        }
        is_done
    }

    /// Ends the most recent thing that is still going on.
    fn stop(&mut self) {
        self.notices.clear();
        self.hints = false;
        let tab = self.tabs.front_mut();
        let fetching = self.outbox.awaits(tab.id, |command| {
            matches!(
                command,
                Command::PickUp(_) | Command::AdvanceClip(_) | Command::TurnClip(_)
            )
        });
        if self.tools.let_go(tab) && !fetching {
            return;
        }
        let is_idle = |command: &Command| matches!(command, Command::Pause | Command::Stop);
        let working = self.outbox.awaits_any(|order| !is_idle(&order.command));
        let id = tab.id;
        let was_running = tab.pace.halt();
        let only_steps = !self.outbox.awaits(id, |it| !is_idle(it) && !it.is_step());
        let has_own_steps = only_steps && (was_running || self.outbox.awaits(id, Command::is_step));
        if has_own_steps
            && !self.tabs.is_linked()
            && self.outbox.awaits_any(|order| order.tab != id)
        {
            // The other tabs' work goes on.
            self.send(Command::Pause);
        } else if was_running || working {
            self.send(Command::Stop);
        } else {
            self.tabs.front_mut().select(None, &mut self.outbox);
        }
    }

    /// Whether there is a selection, or one on its way.
    fn has_selection(&self) -> bool {
        let is_coming = |command: &Command| matches!(command, Command::SelectObject(_));
        self.selection().is_some() || self.outbox.awaits(self.tabs.front().id, is_coming)
    }

    /// Says how to make a selection, if there is none.
    fn needs_selection(&mut self) -> bool {
        let lacking = !self.has_selection();
        if lacking {
            let [tool, object, all] = [Action::SelectTool, Action::SelectObject, Action::SelectAll]
                .map(|action| self.keymap.name(action));
            self.say(format!(
                "Nothing is selected. Press {tool} and drag, {object} for an object, or {all} for everything"
            ));
        }
        lacking
    }

    fn edit_selection(&mut self, edit: SelectionEdit) {
        self.on_selection(Command::Edit(Edit::Selection(edit)));
    }

    fn on_selection(&mut self, command: Command) {
        if !self.needs_selection() {
            self.send(command);
        }
    }

    /// Turns the floating paste, or else the selection, about its middle.
    fn turn(&mut self, transform: Transform) {
        match self.tools.is_pasting() {
            true => _ = self.send(Command::TurnClip(transform)),
            false => self.edit_selection(SelectionEdit::Turn(transform)),
        }
    }

    fn nudge(&mut self, by: Point) {
        match self.tools.is_pasting() {
            true => self.tools.nudge_paste(&by, self.tabs.front()),
            false => self.edit_selection(SelectionEdit::Shift(by)),
        }
    }

    fn advance_clip(&mut self, by: BigInt) {
        self.send(Command::AdvanceClip(by));
    }

    fn fill(&mut self) {
        let sight = self.camera().visible();
        let side =
            |length: &BigUint| (length * 3u32 / 4u32).clamp(1u32.into(), OPEN_FILL_SIDE.into());
        let middle = rects::around(
            &rects::middle(&sight),
            side(&sight.width),
            side(&sight.height),
        );
        let grid = self
            .snapshot()
            .rule()
            .grid()
            .map(|grid| grid_cells(grid, &middle));
        self.seed = self.seed.wrapping_add(1);
        self.send(Command::Edit(Edit::Fill {
            cells: self.selection().cloned().or(grid).unwrap_or(middle),
            density: self.preferences.density / 100.0,
            symmetry: self.preferences.symmetry,
            seed: self.seed,
        }));
    }

    fn follow(&mut self) {
        match self.snapshot().bounds().cloned() {
            _ if self.has_selection() => _ = self.send(Command::Track),
            Some(bounds) => {
                self.front_view().follow_pattern(&bounds);
                self.say("Following the whole pattern. To follow one spaceship, select it first");
            }
            None => self.say("There are no live cells to follow"),
        }
    }
}
