use super::*;
use crate::rule::{Dynamics, Rule};

/// A `@TREE` rule whose layers have up to `width` nodes, joined at random.
fn random_rule(rng: &mut fastrand::Rng, states: usize, neighbours: usize, width: usize) -> Rule {
    let mut text = format!("@RULE R\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\n");
    let (mut below, mut count) = (0..states, 0);
    for depth in 1..=neighbours + 1 {
        let nodes = if depth > neighbours { 1 } else { width };
        for node in 0..nodes {
            text += &depth.to_string();
            for state in 0..states {
                let quiet = node == 0 && state == 0;
                let branch = if quiet {
                    below.start
                } else {
                    rng.usize(below.clone())
                };
                text += &format!(" {branch}");
            }
            text += "\n";
        }
        (below, count) = (count..count + nodes, count + nodes);
    }
    Rule::from_rule_file(text.as_bytes(), "R.rule").unwrap()
}

fn step_cell_by_cell(tree: &Transitions, leaves: &[[u8; 64]; 4], generations: u32) -> [u8; 64] {
    let mut cells = [[0; 16]; 16];
    for (y, x) in (0..256).map(|i| (i / 16, i % 16)) {
        cells[y][x] = leaves[y / 8 * 2 + x / 8][y % 8 * 8 + x % 8];
    }
    for _ in 0..generations {
        let old = cells;
        for (y, x) in (0..14 * 14).map(|i| (i / 14, i % 14)) {
            cells[y + 1][x + 1] = tree.next(std::array::from_fn(|i| old[y + i / 3][x + i % 3]));
        }
    }
    std::array::from_fn(|i| cells[i / 8 + 4][i % 8 + 4])
}

#[test]
fn every_way_agrees_with_the_decision_tree() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut rules: Vec<Rule> = vec!["WireWorld".parse().unwrap(), "PCA_4".parse().unwrap()];
    for states in [2, 3, 4, 5, 9, 16, 17, 64, 127, 128, 256] {
        for width in [1, 2, 4, 13, 60, 256] {
            rules.extend([4, 8].map(|neighbours| random_rule(rng, states, neighbours, width)));
        }
    }
    rules.push(random_rule(rng, 256, 4, 400));
    let (mut too_large_for_tables, mut shuffled) = (0, 0);
    for rule in rules {
        let Dynamics::Table(tree) = rule.dynamics() else {
            panic!("{rule} is not a table");
        };
        let mut kernels: Vec<TableKernel> = (Kernel::available().into_iter())
            .map(|kernel| TableKernel::new(tree, kernel))
            .collect();
        too_large_for_tables += usize::from(matches!(kernels[0].0, Way::Walk(_)));
        shuffled += usize::from(matches!(kernels[0].0, Way::Shuffle(_)));
        kernels.push(TableKernel(Way::Walk(tree.clone())));
        for (round, generations) in (1..=4).cycle().take(16).enumerate() {
            // From a few cells to a full block.
            let density = [1, 4, 20, 64][round / 4];
            let mut cell = || rng.u16(..tree.states()) as u8 * u8::from(rng.u8(..64) < density);
            let leaves = [(); 4].map(|_| [(); 64].map(|_| cell()));
            let expected = step_cell_by_cell(tree, &leaves, generations);
            for (i, kernel) in kernels.iter().enumerate() {
                let found = kernel.step(leaves.each_ref(), generations);
                assert_eq!(found, expected, "{} states, kernel {i}", tree.states());
            }
        }
    }
    assert!(too_large_for_tables > 0);
    assert!(shuffled > 20 || Kernel::available() == [Kernel::Portable]);
}
