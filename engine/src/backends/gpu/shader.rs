//! The program for a rule: `step.wgsl`, with the rule's circuit and a thread's rows written out.

use super::{HALO, PLANE_WORDS, ROW_WORDS, SIDE, TRAILER_WORDS};
use crate::Rule;
use crate::geometry::Topology;
use crate::kernel::RowFunction;
use crate::rule::Dynamics;

/// All that a program depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Shader {
    tables: Box<[[bool; 512]; 2]>,
    states: u16,
    /// Whether the cells outside the grid must be kept dead in every generation.
    has_walls: bool,
}

/// A row is two vectors.
const HALVES: [&str; 2] = ["low", "high"];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A row from an expression for its halves.
fn row(half: impl Fn(&str) -> String) -> String {
    format!("Row({})", HALVES.map(half).join(", "))
}

impl Shader {
    pub(super) fn of(rule: &Rule) -> Result<Shader, &'static str> {
        let Dynamics::Bits { tables, states } = rule.dynamics() else {
            return Err("its rule is neither a two-state rule of range 1 nor a Generations rule");
        };
        let has_walls = match rule.grid().map(|grid| grid.topology()) {
            None | Some(Topology::Torus) => false,
            Some(Topology::Plane) => true,
            Some(_) => return Err("its grid is neither a plane nor a torus"),
        };
        Ok(Shader {
            tables: tables.clone(),
            states: *states,
            has_walls,
        })
    }

    pub(super) fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }

    pub(super) fn tile_words(&self) -> usize {
        self.planes() * PLANE_WORDS + TRAILER_WORDS
    }

    pub(super) fn has_walls(&self) -> bool {
        self.has_walls
    }

    /// The rule for even generations, and for odd ones if it differs.
    fn functions(&self) -> Vec<RowFunction> {
        let count = 1 + usize::from(self.tables[0] != self.tables[1]);
        self.tables[..count].iter().map(RowFunction::new).collect()
    }

    /// The instructions that the circuit takes for a cell's new state, on a card whose logic has
    /// three inputs. The halo is counted; memory, barriers and Generations' ageing are not.
    pub(super) fn instructions_per_update(&self) -> f64 {
        let functions = self.functions();
        let per_row: usize = functions.iter().map(|rule| rule.instructions).sum();
        let block_rows = (32 * ROW_WORDS) as f64;
        per_row as f64 / functions.len() as f64 * block_rows / (SIDE * SIDE) as f64
    }

    /// The variable `cells_R_P` is plane `P` of the thread's row `R`.
    pub(super) fn source(&self) -> String {
        let (functions, planes) = (self.functions(), self.planes());
        // More rows need fewer exchanges, but more registers and a longer program.
        let gates: usize = functions.iter().map(|rule| rule.gates).sum();
        let rows = match (planes, gates) {
            (1, ..=64) => 4,
            (..=3, ..=128) => 2,
            _ => 1,
        };
        let rules = each(functions.len(), |parity| {
            let body = &functions[parity].body;
            format!("fn rule_{parity}(above: Row, here: Row, below: Row) -> Row {{\n{body}}}")
        });
        let declare = each(rows, |r| {
            each(planes, |p| format!("var cells_{r}_{p} = Row();"))
        });
        let gather = each(rows, |r| {
            let planes = each(planes, |p| {
                let at = p * PLANE_WORDS;
                format!("cells_{r}_{p} = gather(cells_{r}_{p}, at + {at}u, low, high);")
            });
            format!(
                "if is_within(first + {r}, vec2(0, SIDE)) {{
                 let at = tile + row_at(first + {r});\n{planes}}}"
            )
        });
        let store = each(rows, |r| {
            let planes = each(planes, |p| {
                format!(
                    "occupied |= keep(cells_{r}_{p}, at + {}u, mask);",
                    p * PLANE_WORDS
                )
            });
            format!(
                "if is_within(top + {r} - HALO, vec2(0, SIDE)) {{
                 let at = tile + row_at(top + {r} - HALO);
                 let open = vec4(select(0u, 0xffffffffu, is_within(top + {r}, rows)));
                 let mask = Row(own.low & open, own.high & open);\n{planes}}}"
            )
        });
        let parts = [
            ("$SIDE", format!("{SIDE}i")),
            ("$HALO", format!("{HALO}i")),
            ("$TILE_WORDS", format!("{}u", self.tile_words())),
            ("$ROWS", format!("{rows}u")),
            ("$RULES", rules),
            ("$DECLARE", declare),
            ("$GATHER", gather),
            ("$STEP", self.generation(rows, functions.len() == 2)),
            ("$STORE", store),
        ];
        let fill = |text: String, (name, part): (&str, String)| text.replace(name, &part);
        parts
            .into_iter()
            .fold(include_str!("step.wgsl").into(), fill)
    }

    /// `live_R` is the cells in state 1 of the row above row `R`.
    fn generation(&self, rows: usize, alternates: bool) -> String {
        let mut text = each(rows, |r| {
            let live = row(|half| {
                let higher = (1..self.planes()).map(|p| format!(" & ~cells_{r}_{p}.{half}"));
                format!("cells_{r}_0.{half}{}", String::from_iter(higher))
            });
            format!("let live_{} = {live};\nvar next_{r}: Row;", r + 1)
        });
        text += "show(turn, 0u, thread, live_1);\n";
        if rows > 1 {
            text += &format!("show(turn, 1u, thread, live_{rows});\n");
        }
        text += &format!(
            "workgroupBarrier();
             let live_0 = shown(turn, EDGES - 1u, thread + THREADS - 1u);
             let live_{} = shown(turn, 0u, thread + 1u);\n",
            rows + 1
        );
        let apply = |parity: usize| {
            each(rows, |r| {
                format!(
                    "next_{r} = rule_{parity}(live_{r}, live_{}, live_{});",
                    r + 1,
                    r + 2
                )
            })
        };
        text += &match alternates {
            true => format!("if turn == 0u {{\n{}}} else {{\n{}}}\n", apply(0), apply(1)),
            false => apply(0),
        };
        if self.has_walls {
            text += &each(rows, |r| {
                let open = format!("vec4(select(0u, 0xffffffffu, is_within(top + {r}, rows)))");
                let kept = row(|half| format!("next_{r}.{half} & inside.{half} & {open}"));
                format!("next_{r} = {kept};")
            });
        }
        text + &each(rows, |r| match self.states {
            2 => format!("cells_{r}_0 = next_{r};"),
            _ => HALVES.map(|half| self.ageing(r, half)).concat(),
        })
    }

    /// Generations: a dead cell may be born, a live one may stay, and the others count up to the last
    /// state and die.
    fn ageing(&self, r: usize, half: &str) -> String {
        let (planes, last) = (self.planes(), self.states - 1);
        let plane = |p: usize| format!("cells_{r}_{p}.{half}");
        let taken = Vec::from_iter((0..planes).map(plane)).join(" | ");
        // No state is above the last, so having all of its bits identifies it.
        let expiring = Vec::from_iter((0..planes).filter(|p| last >> p & 1 == 1).map(plane));
        let count = each(planes, |p| {
            format!(
                "let old_{p} = {0};
                 {0} = (old_{p} ^ carry) & ~expiring;
                 carry &= old_{p};",
                plane(p)
            )
        });
        format!(
            "{{ let taken = {taken};
             let expiring = {};
             let stays = live_{}.{half} & next_{r}.{half};
             var carry = (taken & ~stays) | (next_{r}.{half} & ~taken);\n{count}}}\n",
            expiring.join(" & "),
            r + 1
        )
    }
}
