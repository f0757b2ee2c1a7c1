//! A rule's circuit in the shading language of graphics cards.

use super::lowering::{Gates, lower};
use super::network::{Kind, Network};
use super::synthesis::synthesize;

/// Some milliseconds, which is far less than a driver takes to compile the result.
const EFFORT: usize = 1_000_000;

/// One generation of a row of 256 cells.
///
/// It takes the rows `above`, `here` and `below`, and returns a `Row`. That is eight words in the
/// vectors `low` and `high`, with column `x` in bit `x / 8` of word `x % 8`.
pub(crate) struct RowFunction {
    pub(crate) body: String,
    pub(crate) gates: usize,
    /// For the row, once a compiler has merged the gates into those of three inputs.
    pub(crate) instructions: usize,
}

impl RowFunction {
    pub(crate) fn new(table: &[bool; 512]) -> RowFunction {
        let mut net = Network::default();
        net.gates = synthesize(table, Gates::TwoInputs, EFFORT);
        let (mut body, last) = (String::new(), net.gates.len() - 1);
        for (wire, gate) in net.gates.iter().enumerate() {
            let [a, b, _] = gate.wires;
            let logic =
                |operator| ["low", "high"].map(|half| format!("{half}{a} {operator}{half}{b}"));
            let [low, high] = match gate.kind {
                Kind::Row(row) => {
                    let name = ["above", "here", "below"][usize::from(row)];
                    [format!("{name}.low"), format!("{name}.high")]
                }
                Kind::West => [
                    format!("vec4(high{a}.w << 1u, low{a}.xyz)"),
                    format!("vec4(low{a}.w, high{a}.xyz)"),
                ],
                Kind::East => [
                    format!("vec4(low{a}.yzw, high{a}.x)"),
                    format!("vec4(high{a}.yzw, low{a}.x >> 1u)"),
                ],
                Kind::And => logic("& "),
                Kind::Or => logic("| "),
                Kind::Xor => logic("^ "),
                Kind::Without => logic("& ~"),
                Kind::Copy | Kind::Ternary(_) => {
                    unreachable!("there are no registers to copy, and gates have two inputs")
                }
            };
            body += &format!("let low{wire} = {low};\nlet high{wire} = {high};\n");
        }
        let merged = lower(&net, 0, last, Gates::ThreeInputs);
        let instructions = merged.iter().map(|gate| match gate.kind {
            Kind::Row(_) => 0,
            Kind::West | Kind::East => 1,
            _ => 8,
        });
        RowFunction {
            body: body + &format!("return Row(low{last}, high{last});\n"),
            gates: net.gates.len(),
            instructions: instructions.sum(),
        }
    }
}
