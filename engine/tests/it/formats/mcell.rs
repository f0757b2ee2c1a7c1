//! MCell's families, against a plain reading of their definitions.

use super::{after, cells, open, open_with, picture, read, refused, under, warned};

const SIDE: i64 = 12;

/// Checks some generations of a soup on a torus. `next` takes the nine cells in reading order.
fn agrees(game: &str, rule: &str, states: u8, next: impl Fn([u8; 9]) -> u8) {
    let mut random = fastrand::Rng::with_seed(3);
    let mut board: Vec<u8> = (0..SIDE * SIDE).map(|_| random.u8(..states)).collect();
    // With a cell in each corner, the board is not moved.
    (board[0], board[(SIDE * SIDE - 1) as usize]) = (1, 1);
    let letter = |&state: &u8| {
        if state == 0 {
            '.'
        } else {
            char::from(b'@' + state)
        }
    };
    let row = |row: &[u8]| format!("#L {}$\n", String::from_iter(row.iter().map(letter)));
    let rows = String::from_iter(board.chunks(SIDE as usize).map(row));
    let (head, tail) = rule.split_at(rule.len() / 2);
    let text = format!(
        "#MCell 4.00\n#GAME {game}\n#RULE {head}\n#RULE {tail}\n#BOARD 12x12\n#WRAP 1\n{rows}"
    );
    let places = || (0..SIDE * SIDE).map(|n| (n % SIDE, n / SIDE));
    for generation in 1..=4 {
        let at = |x: i64, y: i64| board[(y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize];
        let around =
            |(x, y)| std::array::from_fn(|i| at(x + i as i64 % 3 - 1, y + i as i64 / 3 - 1));
        board = places().map(around).map(&next).collect();
        let live = places().zip(&board).filter(|(_, state)| **state != 0);
        let wanted = live.map(|((x, y), &state)| (x - SIDE / 2, y - SIDE / 2, state));
        assert!(board.contains(&1));
        assert_eq!(
            cells(&after(open(&text), generation)),
            Vec::from_iter(wanted),
            "{rule}"
        );
    }
}

fn aged(state: u8, states: u8, is_born: bool, survives: bool) -> u8 {
    match state {
        0 => is_born.into(),
        1 if survives => 1,
        _ => (state + 1) % states,
    }
}

#[test]
fn vote_counts_all_nine_cells() {
    let square = open("#MCell 4.00\n#GAME Vote for Life\n#RULE 56789\n#L 3A$3A$3A");
    assert_eq!(picture(&after(square, 1)), ".o. ooo .o.");
    agrees("Vote for Life", "46789", 2, |cells| {
        [4, 6, 7, 8, 9].contains(&cells.iter().sum::<u8>()).into()
    });
}

#[test]
fn weighted_life_takes_a_negative_sum_for_zero() {
    let weights = [-3, 1, 2, 5, 1, -1, 0, 4, 2];
    for states in [2, 5] {
        let rule = format!("NW-3,NN1,NE2,WW5,ME1,EE-1,SW0,SS4,SE2,HI{states},RS0,RS5,RS7,RB2,RB4");
        agrees("Weighted Life", &rule, states, |cells| {
            let live = weights.iter().zip(cells).filter(|&(_, state)| state == 1);
            let sum = live.map(|(weight, _)| weight).sum::<i32>().max(0);
            aged(
                cells[4],
                states,
                [2, 4].contains(&sum),
                [0, 5, 7].contains(&sum),
            )
        });
    }
}

#[test]
fn weighted_generations_multiplies_the_weights_of_state_and_place() {
    let (by_state, by_place) = ([0, 2, 1, 3], [1, 2, 1, 3, 0, 1, 0, 1, 2]);
    let rule = "WeightedGen,C4,SW0;2;1;3,PW1;2;1;3;1;0;1;2,RS4;9;12;15;999,RB6;10;13;14";
    agrees("Weighted Generations", rule, 4, |cells| {
        let weigh = |(place, state): (&u32, u8)| place * by_state[usize::from(state)];
        let sum: u32 = by_place.iter().zip(cells).map(weigh).sum();
        aged(
            cells[4],
            4,
            [6, 10, 13, 14].contains(&sum),
            [4, 9, 12, 15].contains(&sum),
        )
    });
}

#[test]
fn larger_than_life_counts_the_middle_if_it_says_so() {
    agrees("Larger than Life", "R1,C3,M1,S2..3,B2..2,NM", 3, |cells| {
        let count = cells.iter().filter(|&&state| state == 1).count();
        aged(cells[4], 3, count == 2, (2..=3).contains(&count))
    });
}

#[test]
fn margolus_blocks_start_in_the_corner_of_the_board() {
    // Billiard balls: a lone cell crosses its block.
    let file = |side, cells| {
        let rule = "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15";
        format!(
            "#MCell 4.00\n#GAME Margolus\n#RULE {rule}\n#BOARD {side}x{side}\n#WRAP 1\n#L {cells}"
        )
    };
    // The ball is in column 6 of 12, the first of a block, and in column 7 of 14, the second.
    for (side, step) in [(12, 2), (14, -2)] {
        let (x, y, _) = cells(&read(file(side, "A")))[0];
        assert_eq!(
            cells(&after(open(file(side, "A")), 2)),
            [(x + step, y + step, 1)]
        );
    }
    refused(file(12, "AC"), "walls");
}

#[test]
fn the_history_table_is_life_history() {
    let table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let file =
        |rest, cells| format!("#MCell 4.00\n#GAME Rules table\n#RULE {table}{rest}\n#L {cells}");
    assert_eq!(picture(&read(file("", "AB"))), "o2");
    let marked = read(file(",0,1", "ABCEH"));
    assert_eq!(
        (picture(&marked), marked.rule().to_string()),
        ("o2534".into(), "LifeHistory".into())
    );
}

#[test]
fn what_does_not_fit_its_family_is_named() {
    refused(
        "#MCell 4.00\n#GAME Weighted Life\n#RULE 23/3\n#L A",
        "has no rule \"23/3\"",
    );
    let stray = warned(
        "#MCell 4.00\n#GAME Generations\n#RULE /2/3\n#L BC",
        "no state 3",
    );
    assert_eq!(picture(&stray), "2o");
}

#[test]
fn a_diversity_that_is_switched_on_is_refused_by_name() {
    let file = |system: u8, line: &str| {
        format!("#MCell 4.20\n#RULE 23/3\n#DIV #SYSTEM,act={system}\n#DIV {line}\n#L 3A")
    };
    for (line, name) in [
        ("#BHOLE,act=1,x=0,y=0,size=10", "black hole"),
        ("#NOISE,act=1,cycl=1,cell=1,stt=1", "noise"),
        ("#SNOVA, ACT=1", "supernova"),
        ("#STRIN,act=1,rep=1,x=0,y=-40,str=1,0", "stream injection"),
    ] {
        refused(file(1, line), &format!("line 4: MCell's {name} (#DIV)"));
        for off in [file(0, line), file(1, &line.replacen("=1", "=0", 1))] {
            assert_eq!(picture(&read(off)), "ooo");
        }
        assert!(open_with(file(1, line), &under("Life")).warnings[0].contains(name));
    }
}
