//! History, Super and Investigator: a two-state rule with more states, which mark its cells.
//!
//! `kernel::marked` says what each state does.

use ahash::AHashSet;

use super::hensel::CENTRE;
use super::notation::Spelled;
use super::{DecisionTree, Definition, Dynamics, Rule, Transitions};

/// One of the forms that every two-state rule of range 1 has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// The two-state rule itself.
    Plain,
    /// Seven states: trails, marks and walls. The odd ones are alive.
    History,
    /// History, with more trails, colours that are inherited, and labels: 26 states.
    Super,
    /// 21 states, of which those from 2 up are fixed devices that act on their neighbours.
    Investigator,
}

use Variant::{History, Investigator, Plain, Super};

const HISTORY_COLORS: [u32; 6] = [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER_COLORS: [u32; 25] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff,
    0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3,
    0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR_COLORS: [u32; 20] = [
    0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000,
    0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8,
    0x00987f, 0x00493b,
];

/// History's are the first seven.
const SUPER_NAMES: &str = "empty; alive; trail; marked, alive; marked, dead; alive from the start; \
    wall; trail stop, alive; trail stop, dead; alive 2; trail 2; alive 3; trail 3; no trail 1; \
    fading label; no trail 2; erasable label; no trail 3; cycling label 1; no trail 4; \
    cycling label 2; no trail 5; cycling label 3; no trail 6; hidden label; no trail 7";
const INVESTIGATOR_NAMES: &str = "empty; alive; killer, on; killer, off; fixed on; fixed off; \
    blinking killer, on; blinking killer, off; egg, on; egg, off; blinking, on; blinking, off; \
    blinking egg, on; blinking egg, off; inverter; catalyst; killing catalyst; on for births; \
    on for survival; blinking, on for births; blinking, on for survival";

impl Variant {
    pub(crate) fn states(self) -> u16 {
        match self {
            Plain => 2,
            History => 7,
            Super => 26,
            Investigator => 21,
        }
    }

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Plain => "",
            History => "History",
            Super => "Super",
            Investigator => "Investigator",
        }
    }

    /// This form of a rule. The error is the cause alone.
    pub(super) fn over(self, base: Spelled) -> Result<Definition, String> {
        let (colors, names): (&[u32], _) = match self {
            Plain => return Ok(base.definition()),
            History => (&HISTORY_COLORS, SUPER_NAMES),
            Super => (&SUPER_COLORS, SUPER_NAMES),
            Investigator => (&INVESTIGATOR_COLORS, INVESTIGATOR_NAMES),
        };
        let suffix = self.suffix();
        if base.states != 2 || base.name.contains('W') && !base.name.contains("MAP") {
            return Err(format!(
                "{suffix} goes with a B/S or MAP rule of two states"
            ));
        }
        if base.strobes {
            return Err(format!(
                "{suffix} takes birth on 0 neighbours only with survival on all"
            ));
        }
        let name = match base.name.as_str() {
            "B3/S23" => format!("Life{suffix}"),
            name => name.replace('|', &format!("{suffix}|")) + suffix,
        };
        let dynamics = Dynamics::Marked {
            tables: Box::new(base.tables),
            neighbours: base.neighbours,
            variant: self,
        };
        let mut appearance = base.definition().appearance;
        appearance.set_live_colors(colors);
        let names = names.split("; ").take(self.states().into());
        appearance.names = names.map(|name| Some(name.into())).collect();
        Ok(Definition {
            appearance,
            ..Definition::new(name, dynamics)
        })
    }

    /// The state of `to` that is most like one of this form.
    fn convert(self, state: u8, to: Variant) -> u8 {
        match (self, to, state) {
            (Plain, ..) | (History, Super, _) => state,
            _ if self == to => state,
            (Super, History, 0..=6) => state,
            (Super, History, 7 | 8) => state - 4,
            (Super, History, 10 | 12) => 2,
            // A wall is a killer that counts as dead.
            (Investigator, History | Super, 3) => 6,
            (History | Super, Investigator, 6) => 3,
            (Investigator, ..) => u8::from(state == 1),
            _ => state % 2,
        }
    }
}

/// What stands before a suffix such as `History`, and the form that it names.
pub(super) fn split(text: &str) -> (&str, Option<Variant>) {
    let text = text.trim_end();
    for variant in [History, Super, Investigator] {
        let at = text.len().saturating_sub(variant.suffix().len());
        if let Some((base, suffix)) = text.split_at_checked(at)
            && suffix.eq_ignore_ascii_case(variant.suffix())
        {
            // One hyphen joins the suffix on. Two are part of a name, as in `Conway--`.
            let base = base.trim_end_matches([' ', '_']);
            let joined = base.strip_suffix('-').filter(|rest| !rest.ends_with('-'));
            return (joined.map_or(base, str::trim_end), Some(variant));
        }
    }
    (text, None)
}

/// A rule that was found in a file, unless it is the History rule that its name spells. Golly 3
/// ships a LifeHistory.rule, which must not take LifeHistory off the bit-parallel path.
pub(super) fn faster_of(mut found: Definition, spelled: Definition) -> Definition {
    if let Dynamics::Marked {
        tables,
        neighbours,
        variant: History,
    } = &spelled.dynamics
        && let Dynamics::Table(transitions) = &found.dynamics
        && let Transitions::Tree(tree) = &**transitions
        && tables[0] == tables[1]
        && is_history(tree, &tables[0], neighbours.cells())
    {
        found.appearance.fill_from(spelled.appearance);
        (found.name, found.dynamics) = (spelled.name, spelled.dynamics);
    }
    found
}

/// Whether `tree` is History over `table`. It follows every path, keeping only what History looks
/// at: the live cells, the centre's state, and whether one of the `neighbours` is a wall.
fn is_history(tree: &DecisionTree, table: &[bool; 512], neighbours: usize) -> bool {
    let bit = |cell: usize| 256 >> cell;
    let read: usize = tree.layers().iter().map(|layer| bit(layer.cell)).sum();
    if tree.states() != 7 || read != neighbours | CENTRE {
        return false;
    }
    let mut paths = AHashSet::from_iter([(0, 0, 0, false)]);
    for layer in tree.layers() {
        let cell = bit(layer.cell);
        let longer = paths.iter().flat_map(|&(node, live, centre, walled)| {
            (0..7).map(move |state| {
                let node = layer.branches[node * 7 + state] as usize;
                let live = live | (state % 2 * cell);
                match cell {
                    CENTRE => (node, live, state, walled),
                    _ => (node, live, centre, walled || state == 6),
                }
            })
        });
        paths = longer.collect();
        // A table that is History has no two nodes for one of its 512 x 7 x 2 cases.
        if paths.len() > 512 * 7 * 2 {
            return false;
        }
    }
    paths.into_iter().all(|(next, live, centre, walled)| {
        let lives = table[live] && !(walled && centre % 2 == 1);
        next == [[0, 2, 2, 4, 4, 4, 6], [1, 1, 1, 3, 3, 5, 6]][usize::from(lives)][centre]
    })
}

impl Rule {
    /// Which form of a two-state rule of range 1 this is, if any.
    pub fn variant(&self) -> Option<Variant> {
        match self.dynamics() {
            Dynamics::Bits { states: 2, .. } => Some(Plain),
            Dynamics::Marked { variant, .. } => Some(*variant),
            _ => None,
        }
    }

    /// What a cell in `state` becomes when its pattern is put under the rule `to`.
    ///
    /// From History, Super or Investigator it is the state of another form that is most like it,
    /// and under any other rule of two states 1 if it is alive. Otherwise it is `state`.
    pub fn convert_state(&self, state: u8, to: &Rule) -> u8 {
        let form = to.variant().or((to.states() == 2).then_some(Plain));
        (self.variant().zip(form)).map_or(state, |(from, to)| from.convert(state, to))
    }
}
