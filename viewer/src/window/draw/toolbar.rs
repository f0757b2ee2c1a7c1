//! The buttons and the tabs above the picture.

use hashlife_explorer::{ACTIONS, Action, Group};
use hashlife_picture::internal::Area;

use lucide_icons::Icon;

use super::fonts::Font;
use super::menus::MENU_HEIGHT;
use super::target::Target;
use super::widgets::{BUTTON, Ui};

const MARGIN: i32 = 5;
const GROUP_GAP: i32 = 15;
/// The tabs share the last row of buttons if that leaves them this much.
const TABS_WIDTH: i32 = 300;
const WIDEST_TAB: i32 = 190;
/// Tabs that would be narrower than this are left out, the furthest from the front one first.
const NARROWEST_TAB: i32 = 64;

/// The actions of a group that have buttons.
pub(super) fn buttons(group: Group) -> impl Iterator<Item = Action> {
    let entries = ACTIONS.iter();
    let entries = entries.filter(move |entry| entry.group == group && entry.icon.is_some());
    entries.map(|entry| entry.action)
}

/// The buttons, in more rows than one if the window is narrow, and the room for the tabs.
fn layout(width: i32) -> (Vec<(Action, Area)>, Area) {
    let mut placed = Vec::new();
    let mut x = MARGIN;
    let mut y = MENU_HEIGHT;
    for group in [Group::File, Group::Edit, Group::View, Group::Show] {
        if x > MARGIN && x + buttons(group).count() as i32 * BUTTON > width {
            (x, y) = (MARGIN, y + BUTTON);
        }
        for action in buttons(group) {
            placed.push((action, Area::new(x, y, BUTTON, BUTTON)));
            x += BUTTON;
        }
        x += GROUP_GAP;
    }
    if y == MENU_HEIGHT || width - x < TABS_WIDTH {
        (x, y) = (MARGIN, y + BUTTON);
    }
    // The tabs are at the left, so the buttons that share their row go to the right.
    let room = width - x;
    for (_, area) in placed.iter_mut().filter(|(_, area)| area.y == y) {
        area.x += room + GROUP_GAP - MARGIN;
    }
    (
        placed,
        Area::new(MARGIN, y + 2, room - MARGIN, BUTTON + MARGIN - 2),
    )
}

pub(super) fn toolbar_height(width: i32) -> i32 {
    layout(width).1.bottom()
}

impl Ui<'_> {
    pub fn toolbar(&mut self) {
        let bar = Area {
            height: self.picture.y,
            ..self.window
        };
        self.bar(bar, bar.bottom() - 1);
        let (buttons, tabs) = layout(bar.width);
        for pair in buttons.windows(2) {
            let [(first, before), (second, area)] = [pair[0], pair[1]];
            if first.entry().group != second.entry().group && before.y == area.y {
                let rule = Area::new(area.x - GROUP_GAP / 2 - 1, area.y + 6, 1, BUTTON - 12);
                self.surface.fill(rule, self.colors.edge);
            }
        }
        for (action, area) in buttons {
            self.action_button(action, area);
        }
        self.tabs(tabs);
    }

    fn tabs(&mut self, strip: Area) {
        let colors = self.colors;
        let tabs = self.explorer.tabs();
        let front = self.explorer.front_tab();
        let room = strip.width - BUTTON;
        let count = (tabs.len() as i32).min(room / NARROWEST_TAB).max(1);
        let width = (room / count).min(WIDEST_TAB);
        let place = tabs.clone().position(|(id, _)| id == front).unwrap_or(0);
        let shown = tabs.skip((place + 1).saturating_sub(count as usize));
        for (x, (id, frame)) in (0..count).map(|n| strip.x + n * width).zip(shown) {
            let tab = Area::new(x, strip.y, width - 2, strip.height);
            let hovered = self.target(Target::Tab(id), tab);
            // Only its upper corners are round: it stands on the picture.
            self.surface.clip = tab.within(self.window);
            let standing = Area {
                height: tab.height + 8,
                ..tab
            };
            match id == front {
                true => self.boxed(standing, colors.well, colors.edge),
                false if hovered => self.boxed(standing, colors.raised, colors.raised),
                false => {}
            }
            self.surface.clip = self.window;
            let close = Area::new(tab.right() - 26, tab.y + 5, 22, 22);
            let closes = id == front || width > 2 * NARROWEST_TAB;
            if closes {
                let hovered = self.target(Target::CloseTab(id), close);
                self.icon(
                    Icon::X,
                    close,
                    if hovered { colors.text } else { colors.dim },
                );
            }
            let name = format!("{}{}", if frame.unsaved { "• " } else { "" }, frame.name);
            let room = if closes { close.x } else { tab.right() } - tab.x - 12;
            let name = self.surface.fonts.fitted(Font::BODY, &name, room);
            let color = if id == front { colors.text } else { colors.dim };
            self.surface
                .text(Font::BODY, &name, tab.x + 10, close.y + 11, color);
        }
        let plus = Area::new(strip.x + count * width, strip.y + 1, BUTTON, BUTTON);
        self.action_button(Action::NewTab, plus);
    }
}
