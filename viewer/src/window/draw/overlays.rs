//! What floats over the cells: the tabs' names, the loupe, the states to draw with, and the
//! selection's bar.

use hashlife_explorer::stage::Loupe;
use hashlife_explorer::{Action, Group, words};
use hashlife_picture::internal::{Area, Palette};

use super::fonts::Font;
use super::target::Target;
use super::toolbar::buttons;
use super::widgets::{BUTTON, Ui};

const SWATCH: i32 = 20;
const MODE_WIDTH: i32 = 54;
/// The selection's label widens in steps of this many points. Larger ones move the buttons less often,
/// and leave more empty room.
const LABEL_STEP: i32 = 90;
/// A whole pattern that has shrunk to this many pixels gets a box around it, to be found by.
const SPECK: i32 = 3;
const LOUPE_SIDE: i32 = 168;
/// The loupe stands this far above the picture's foot, which leaves room for the scale bar.
const LOUPE_LIFT: i32 = 56;

impl Ui<'_> {
    /// The points that show the tab in front.
    pub fn front_area(&self) -> Area {
        self.points(self.explorer.front_area())
    }

    /// The points of an area of the picture's pixels.
    fn points(&self, pixels: Area) -> Area {
        let [x, y, width, height] = [pixels.x, pixels.y, pixels.width, pixels.height]
            .map(|it| self.surface.scale.points(it));
        Area::new(x, self.picture.y + y, width, height)
    }

    /// A box around a pattern that has shrunk to a speck, and the names of tabs that are side by side.
    pub fn panes(&mut self) {
        let explorer = self.explorer;
        let colors = self.colors;
        for pane in explorer.panes() {
            let area = self.points(pane.area);
            self.surface.clip = area.within(self.window);
            let cells = pane
                .frame
                .snapshot
                .bounds()
                .map(|it| pane.camera.area_of(it));
            if let Some(speck) = cells.filter(|it| it.width.max(it.height) <= SPECK)
                && pane.camera.zoom() < 0.0
            {
                let speck = self.points(Area::new(pane.area.x + speck.x, speck.y, 1, 1));
                self.surface.outline(speck.inset(-8), colors.dim);
            }
            if explorer.is_on(Action::SideBySide) {
                let generation = words::count(pane.frame.snapshot.generation());
                let text = format!("{}, generation {generation}", pane.frame.name);
                let width = self.surface.fonts.width(Font::SMALL, &text) + 20;
                let plate = Area::new(area.x + 8, area.bottom() - 34, width, 26);
                let (edge, ink) = match pane.is_front {
                    true => (colors.accent, colors.text),
                    false => (colors.edge, colors.dim),
                };
                self.boxed(plate, colors.panel, edge);
                self.surface.centred(Font::SMALL, &text, plate, ink);
            }
        }
        self.surface.clip = self.window;
    }

    /// Draws the loupe in a bottom corner. It moves to the other one when the mouse comes near.
    pub fn loupe(&mut self, loupe: &mut Loupe) {
        let pane = self.front_area();
        let top = pane.bottom() - LOUPE_LIFT - LOUPE_SIDE;
        let mut area = Area::new(pane.right() - LOUPE_SIDE - 16, top, LOUPE_SIDE, LOUPE_SIDE);
        if self
            .mouse
            .is_some_and(|(x, y)| area.inset(-24).contains(x, y))
        {
            area.x = pane.x + 16;
        }
        let side = self.surface.scale.pixels(LOUPE_SIDE);
        if pane.width.min(pane.height) > 2 * LOUPE_SIDE
            && let Some(pixels) = loupe.paint(self.explorer, side as u32)
        {
            self.boxed(area.inset(-4), self.colors.well, self.colors.edge);
            self.surface.blit(area, pixels, side as usize);
        }
    }

    /// The states of a many-state rule, to draw with.
    pub fn state_picker(&mut self) {
        let explorer = self.explorer;
        let rule = self.explorer.snapshot().rule();
        let count = i32::from(rule.states()) - 1;
        if count < 2 || !explorer.tool_in_effect().draws() {
            return;
        }
        let rows = count.min(((self.picture.height - 170) / SWATCH).clamp(4, 16));
        let columns = (count + rows - 1) / rows;
        let card = Area::new(
            10,
            self.picture.y + 10,
            (columns * SWATCH).max(28) + 12,
            rows * SWATCH + 32,
        );
        self.card(card);
        self.surface.centred(
            Font::SMALL,
            &explorer.pen().to_string(),
            Area { height: 28, ..card },
            self.colors.text,
        );
        let palette =
            Palette::with_look(explorer.preferences().style.theme, rule, &explorer.look());
        let left = card.x + (card.width - columns * SWATCH) / 2;
        for index in 0..count {
            let state = index as u8 + 1;
            let area = Area::new(
                left + index / rows * SWATCH,
                card.y + 26 + index % rows * SWATCH,
                SWATCH,
                SWATCH,
            );
            if state == explorer.pen() {
                self.surface.rounded(area, 5, self.colors.text);
            }
            // A rule's colours are made for its own background, and may be lost on the panel's.
            self.surface.rounded(area.inset(2), 3, palette.background());
            self.surface.rounded(area.inset(3), 2, palette.state(state));
            if self.target(Target::Pen(state), area) {
                let keys = self.keys_for([Action::PreviousState, Action::NextState]);
                self.tooltip = Some((
                    format!("Draw {}", explorer.describe_state(state)),
                    keys,
                    area,
                ));
            }
        }
    }

    /// The size of the selection, or of the pattern that is about to be pasted, and its buttons.
    pub fn selection_bar(&mut self) {
        let explorer = self.explorer;
        let colors = self.colors;
        let Some(label) = explorer.describe_selection() else {
            return;
        };
        let pasting = explorer.floating().is_some();
        let back = pasting.then_some(Action::Previous);
        let actions = buttons(Group::Selection).flat_map(|action| {
            back.filter(|_| action == Action::AdvanceInside)
                .into_iter()
                .chain([action])
        });
        let actions: Vec<Action> = actions
            .filter(|&action| explorer.is_useful(action) && !explorer.is_dragging())
            .collect();
        let mode = if pasting { MODE_WIDTH } else { 0 };
        let controls = actions.len() as i32 * BUTTON + mode + 26;
        let label =
            (self.surface.fonts).fitted(Font::SMALL, &label, self.picture.width - controls - 8);
        // The buttons stay put as the figures change.
        let room = (self.surface.fonts.width(Font::SMALL, &label) / LABEL_STEP + 1) * LABEL_STEP;
        let width = (room + controls).min(self.picture.width);
        let card = Area::new(
            (self.picture.width - width) / 2,
            self.picture.y + 10,
            width,
            BUTTON + 8,
        );
        self.card(card);
        (self.surface).text(
            Font::SMALL,
            &label,
            card.x + 12,
            card.y + card.height / 2,
            colors.text,
        );
        let first = Area::new(card.right() - controls + 22, card.y + 4, mode, BUTTON);
        if pasting {
            self.button(
                &explorer.paste_mode(),
                first.inset(2),
                Target::Action(Action::PasteMode),
                false,
            );
            if matches!(self.hover, Some((Target::Action(Action::PasteMode), _))) {
                self.explain(Action::PasteMode, first);
            }
        }
        for (x, action) in (first.right()..).step_by(BUTTON as usize).zip(actions) {
            self.action_button(action, Area::new(x, first.y, BUTTON, BUTTON));
        }
    }
}
